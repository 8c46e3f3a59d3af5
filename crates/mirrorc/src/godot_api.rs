//! `mirrorc godot-api`.

use crate::console::{Console, Exit};
use camino::Utf8PathBuf;
use clap::Args;
use mirrorc_diagnostics::{Code, Diagnostic};
use std::fs;

#[derive(Args)]
pub struct GodotApiArguments {
    /// The file that `godot --headless --dump-extension-api` writes
    #[arg(value_name = "EXTENSION_API_JSON")]
    description: Utf8PathBuf,
    /// The classes whose methods the game calls, such as `Node2D`. Their base classes are added
    #[arg(value_name = "CLASS", required = true)]
    classes: Vec<String>,
    /// The header to write
    #[arg(long, value_name = "FILE", default_value = "godot_classes.h")]
    out: Utf8PathBuf,
}

pub fn write(arguments: &GodotApiArguments, console: &Console) -> Exit {
    let GodotApiArguments { description, classes, out } = arguments;
    let json = match fs::read_to_string(description) {
        Ok(json) => json,
        Err(error) => {
            let help = "run `godot --headless --dump-extension-api`";
            return console.cannot_read(description, &error, help);
        }
    };
    let header = match mirrorc_emit_godot::typed_calls(&json, classes) {
        Ok(header) => header,
        Err(problem) => {
            let message = format!("cannot write typed calls from `{description}`: {problem}");
            return console.report(&[Diagnostic::new(Code::UnreadableInput, message)]);
        }
    };
    // Most of the game includes this header, so it must keep its time if it has not changed.
    if fs::read_to_string(out).is_ok_and(|known| known == header) {
        return Exit::Done;
    }
    let folder = out.parent().map_or(Ok(()), fs::create_dir_all);
    match folder.and_then(|()| fs::write(out, header)) {
        Ok(()) => Exit::Done,
        Err(error) => console.cannot_write(&format!("`{out}`"), &error),
    }
}
