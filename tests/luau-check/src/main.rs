//! `mirrorc-luau-check DEFINITIONS [SCRIPT]...` prints `script:line: message` for each type error.

use luau_analyze::Checker;
use std::{env, error::Error, fs, process::ExitCode};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut paths = env::args().skip(1);
    let definitions = paths.next().ok_or("name a .d.luau, and then the scripts")?;
    let mut checker = Checker::new()?;
    checker.add_definitions(&fs::read_to_string(definitions)?)?;
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        for error in checker.check(&fs::read_to_string(&path)?)?.errors() {
            println!("{path}:{}: {}", error.line + 1, error.message.replace('\n', " "));
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
