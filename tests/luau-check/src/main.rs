//! `mirrorc-luau-check [--read-marks] DEFINITIONS [SCRIPT]...` prints `script:line: message` for
//! each type error.

use luau_analyze::Checker;
use std::{env, error::Error, fs, process::ExitCode};

unsafe extern "C" {
    /// A `Luau::FValue<bool>`, which begins with its value. The crate has no way to set a flag.
    #[link_name = "_ZN5FFlag29LuauExternReadWriteAttributesE"]
    static mut READ_MARKS: bool;
    #[link_name = "_ZN4FInt20LuauTarjanChildLimitE"]
    static mut CHILD_LIMIT: i32;
    #[link_name = "_ZN5FFlag31LuauCheckFunctionStatementTypesE"]
    static mut CHECKS_FUNCTION_STATEMENTS: bool;
    #[link_name = "_ZN5FFlag34LuauExternTypesNormalizeWithShapesE"]
    static mut EXTERN_TYPES_TAKE_FIELDS: bool;
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut paths = env::args().skip(1).peekable();
    if paths.next_if_eq("--read-marks").is_some() {
        // SAFETY: there is no other thread.
        unsafe { READ_MARKS = true };
    }
    // SAFETY: there is no other thread. The generated `luau-lsp.jsonc` has these settings too.
    unsafe {
        CHILD_LIMIT = 0;
        CHECKS_FUNCTION_STATEMENTS = true;
        EXTERN_TYPES_TAKE_FIELDS = true;
    }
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
