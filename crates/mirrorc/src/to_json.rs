//! `mirrorc to-json`.

use crate::console::{Console, Exit};
use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_saves::{Save, SaveFileError};
use std::io::{BufWriter, ErrorKind, Write};

const NAME_A_SAVE: &str = "name a file that `mirrorc::to_binary` wrote";

pub fn to_json(file: &Utf8Path, console: &Console) -> Exit {
    let bytes = match std::fs::read(file) {
        Ok(bytes) => bytes,
        Err(error) => return console.cannot_read(file, &error, NAME_A_SAVE),
    };
    let mut out = BufWriter::new(std::io::stdout().lock());
    let written = Save::open(&bytes).and_then(|save| {
        save.write_json(&mut out)?;
        Ok(writeln!(out).and_then(|()| out.flush())?)
    });
    let (error, help) = match written {
        Ok(()) => return Exit::Done,
        // A reader that closes the pipe early, such as `head`, is no failure.
        Err(SaveFileError::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {
            return Exit::Done;
        }
        Err(SaveFileError::Output(error)) => {
            return console.cannot_write("standard output", &error);
        }
        Err(error @ SaveFileError::NotASave { .. }) => (error, NAME_A_SAVE),
        Err(error @ SaveFileError::UnknownVersion(_)) => {
            (error, "use the mirrorc that the game was built with")
        }
        Err(error @ SaveFileError::WrongChecksum) => {
            (error, "restore it from a copy, and check that nothing handles it as text")
        }
        Err(error @ SaveFileError::Malformed { .. }) => {
            (error, "correct the program that wrote it")
        }
    };
    let message = format!("cannot turn `{file}` into JSON: {error}");
    console.report(&[Diagnostic::new(Code::UnreadableInput, message).help(help)])
}
