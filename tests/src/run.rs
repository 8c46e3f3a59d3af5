use crate::Model;
use serde::Deserialize;
use std::process::Command;

/// A process that has ended.
#[derive(Debug)]
#[must_use = "check how it ended"]
pub struct Run {
    /// The exit status, or `None` if a signal ended the process.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    command: String,
}

/// One line of `--message-format json`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Diagnostic {
    pub code: String,
    pub severity: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
    pub help: Option<String>,
    pub notes: Vec<serde_json::Value>,
    pub fixable: bool,
}

pub trait Runnable {
    fn run(&mut self) -> Run;
}

impl Runnable for Command {
    #[track_caller]
    fn run(&mut self) -> Run {
        let command = format!("{self:?}");
        let output = match self.output() {
            Ok(output) => output,
            Err(error) => panic!("cannot start {command}: {error}\n`cargo xtask test` installs it"),
        };
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Run { status: output.status.code(), stdout, stderr, command }
    }
}

impl Run {
    /// Asserts that it exited with `status`.
    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        let Self { command, stdout, stderr, .. } = self;
        assert_eq!(self.status, Some(status), "\n{command}\n{stdout}\n{stderr}");
        self
    }

    #[track_caller]
    pub fn success(&self) -> &Self {
        self.exits(0)
    }

    /// Parses standard error, every line of which must be a diagnostic in JSON.
    #[track_caller]
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let parsed: Result<_, _> = self.stderr.lines().map(serde_json::from_str).collect();
        parsed.expect(&self.stderr)
    }

    /// Parses the standard output of a `mirrorc model` that succeeded.
    #[track_caller]
    pub fn model(&self) -> Model {
        Model(serde_json::from_str(&self.success().stdout).expect(&self.stdout))
    }
}
