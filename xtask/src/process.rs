use anyhow::{Context, Result, ensure};
use std::process::{Command, Stdio};

pub trait Exec {
    /// Runs the command, which must succeed, and returns its standard output.
    fn read(&mut self) -> Result<String>;

    /// Runs the command, which must succeed, with its output on our terminal.
    fn exec(&mut self) -> Result<()>;
}

impl Exec for Command {
    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start {self:?}"))?;
        ensure!(output.status.success(), "{self:?} ended with {}", output.status);
        Ok(String::from_utf8(output.stdout)?)
    }

    fn exec(&mut self) -> Result<()> {
        self.stdin(Stdio::inherit()).stdout(Stdio::inherit()).read().map(drop)
    }
}

pub fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}
