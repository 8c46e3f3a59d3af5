//! The settings that all the benchmarks share.

use crate::process;
use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use std::{env, ffi::OsStr, process::Command};

#[derive(Clone, Copy)]
pub struct Bench<'a> {
    /// The folder in which the benchmark writes its files and runs its commands.
    pub folder: &'a Utf8Path,
    pub mirrorc: &'a Utf8Path,
    pub cxx: &'a str,
    pub rounds: usize,
}

impl Bench<'_> {
    /// Returns a command whose builds use the chosen compiler, and leave the user's cache alone.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder).env("CXX", self.cxx);
        command.env("MIRRORC_CACHE_DIR", self.folder.join("cache"));
        command
    }

    pub(crate) fn output<'s>(
        &self,
        program: impl AsRef<OsStr>,
        arguments: impl IntoIterator<Item = &'s str>,
    ) -> Result<String> {
        process::output(self.command(program).args(arguments))
    }

    pub(crate) fn write_sdk(&self) -> Result<()> {
        self.output(self.mirrorc, ["sdk", "sdk"]).map(drop)
    }
}

pub(crate) fn dotnet() -> Utf8PathBuf {
    Utf8PathBuf::from(env::var("DOTNET_ROOT").unwrap_or_default()).join("dotnet")
}
