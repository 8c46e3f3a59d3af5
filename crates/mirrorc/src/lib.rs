//! The `mirrorc` command.

use std::process::ExitCode;

pub fn main() -> ExitCode {
    eprintln!("error: this build of mirrorc has no commands");
    ExitCode::from(2)
}
