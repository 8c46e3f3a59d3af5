//! The compiler of the .NET SDK, which the stand-in's source generator plugs into.

use mirrorc_tests::{Runnable, Sandbox};
use std::process::Command;

/// What the project of LuminaSharp compiles beside its own sources.
pub const BINDINGS: &str = "-recurse:Intermediates/CSharpBindings/*.generated.cs";

pub struct Csharp {
    version: String,
    roslyn: String,
    references: Vec<String>,
}

impl Csharp {
    /// Builds the generator.
    pub fn new(sandbox: &Sandbox) -> Self {
        let listed = sandbox.dotnet().arg("--list-sdks").run();
        let newest = listed.success().stdout.lines().last().unwrap();
        let (version, sdks) = newest.trim_end_matches(']').split_once(" [").unwrap();
        let framework = walkdir::WalkDir::new(format!("{sdks}/../packs/Microsoft.NETCore.App.Ref"));
        let framework = framework.into_iter().map(|it| it.unwrap().path().display().to_string());
        let references = framework
            .filter(|path| path.contains("/ref/net") && path.ends_with(".dll"))
            .map(|path| format!("-r:{path}"))
            .collect();
        let roslyn = format!("{sdks}/{version}/Roslyn/bincore");
        let csharp = Self { version: version.to_owned(), roslyn, references };

        let generator = ["-t:library", "-out:Generator.dll", "LuminaSharp/Generator.cs"];
        let analysis = format!("-r:{}/Microsoft.CodeAnalysis.dll", csharp.roslyn);
        csharp.bare_compiler(sandbox).args(generator).arg(analysis).run().success();
        csharp
    }

    fn bare_compiler(&self, sandbox: &Sandbox) -> Command {
        let mut command = sandbox.dotnet();
        command.arg(format!("{}/csc.dll", self.roslyn)).args(&self.references);
        command.args(["-unsafe", "-nullable:enable", "-warnaserror", "-optimize"]);
        command
    }

    pub fn compiler(&self, sandbox: &Sandbox) -> Command {
        let mut command = self.bare_compiler(sandbox);
        command.arg("-analyzer:Generator.dll");
        command
    }

    /// What a program needs beside it in order to run.
    pub fn runtime_config(&self) -> String {
        let major = self.version.split('.').next().unwrap();
        let framework =
            serde_json::json!({"name": "Microsoft.NETCore.App", "version": format!("{major}.0.0")});
        serde_json::json!({"runtimeOptions": {"framework": framework}}).to_string()
    }
}
