//! Builds generated C# with the real .NET SDK.

use crate::{CLANG, Runnable, Sandbox};
use camino::Utf8PathBuf;
use std::{env, process::Command};

const NO_FEED: &str = "<configuration><packageSources><clear /></packageSources></configuration>";

impl Sandbox {
    /// The `dotnet` in `DOTNET_ROOT`, or else on the path.
    pub fn dotnet(&self) -> Command {
        let root = env::var("DOTNET_ROOT").unwrap_or_default();
        let mut command = self.command(Utf8PathBuf::from(root).join("dotnet"));
        // The last variable lets .NET run without an ICU library.
        let switches = ["CLI_TELEMETRY_OPTOUT", "NOLOGO", "SYSTEM_GLOBALIZATION_INVARIANT"];
        command.envs(switches.map(|switch| (format!("DOTNET_{switch}"), "1")));
        command.env("DOTNET_CLI_HOME", self.root().with_file_name("dotnet"));
        command.env("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false").env("DOTNET_LTTNG", "0");
        command
    }

    /// Returns a command with .NET's environment, for a program that may start `dotnet`, such as
    /// CMake.
    pub fn command_with_dotnet(&self, program: &str) -> Command {
        let mut command = self.command(program);
        command.envs(self.dotnet().get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }

    /// Writes a `nuget.config` that names no package feed.
    pub fn write_nuget_config(&self, path: &str) {
        self.write(path, NO_FEED);
    }

    /// Returns a `dotnet` command for a program whose library Clang built with AddressSanitizer.
    /// .NET handles its own faults and frees little at exit, so the leak check is off.
    pub fn dotnet_with_sanitizer(&self) -> Command {
        let name = format!("-print-file-name=libclang_rt.asan-{}.so", env::consts::ARCH);
        let library = self.command(CLANG).arg(name).run().success().stdout.trim().to_owned();
        let mut dotnet = self.dotnet();
        dotnet.env("LD_PRELOAD", library);
        dotnet.env("ASAN_OPTIONS", "detect_leaks=0:handle_segv=0:use_sigaltstack=0");
        dotnet
    }

    /// Builds a `.csproj` with warnings as errors and no package feed, into the folder `output`. It
    /// leaves no build server running.
    pub fn dotnet_build(&self, project: &str, output: &str) -> crate::Run {
        self.write_nuget_config("nuget.config");
        let mut build = self.dotnet();
        build.args(["build", project, "-c", "Release", "-warnaserror", "--disable-build-servers"]);
        build.args(["-p:UseAppHost=false", "-o", output]).run()
    }
}
