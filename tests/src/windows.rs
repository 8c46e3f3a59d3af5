//! Builds for Windows with MinGW, and runs the result under Wine.

use crate::shared::{self, once};
use crate::{Run, Runnable, Sandbox};
use camino::Utf8PathBuf;
use std::{fs, process::Command};

pub const MINGW: &str = "x86_64-w64-mingw32-g++-posix";

/// The folders of MinGW's own DLLs, as Wine names them.
fn runtime_path() -> String {
    let folder = |library: &str| {
        let run = Command::new(MINGW).arg(format!("-print-file-name={library}")).run();
        format!("Z:{}", Utf8PathBuf::from(run.success().stdout.trim()).parent().unwrap())
    };
    ["libstdc++-6.dll", "libwinpthread-1.dll"].map(folder).join(";")
}

impl Sandbox {
    /// Runs a Windows program, whose output gets plain line ends.
    pub fn wine(&self, program: &str, args: &[&str]) -> Run {
        let prefix = shared::path("wine");
        let wine = || {
            let mut wine = self.command("wine");
            wine.env("WINEPREFIX", &prefix).env("WINEDEBUG", "-all,err+module");
            wine.env("WINEPATH", runtime_path());
            wine
        };
        once(&prefix.with_extension("made"), |made| {
            // Wine would offer to download Mono and Gecko for these two DLLs, which the tests do
            // not need.
            wine()
                .env("WINEDLLOVERRIDES", "mscoree,mshtml=")
                .args(["wineboot", "--init"])
                .run()
                .success();
            fs::write(made, "").unwrap();
        });
        let mut run = wine().arg(self.path(program)).args(args).run();
        run.stdout = run.stdout.replace("\r\n", "\n");
        run
    }
}
