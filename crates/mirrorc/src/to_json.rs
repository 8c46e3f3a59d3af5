//! `mirrorc to-json`.

use crate::console::{Console, Exit};
use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_saves::{Save, SaveFileError};
use std::io::{BufWriter, ErrorKind, Write};

pub fn to_json(file: &Utf8Path, console: &Console) -> Exit {
    let bytes = match std::fs::read(file) {
        Ok(bytes) => bytes,
        Err(error) => {
            let is_missing = error.kind() == ErrorKind::NotFound;
            let code = if is_missing { Code::MissingInput } else { Code::UnreadableInput };
            let diagnostic = Diagnostic::new(code, format!("cannot read `{file}`: {error}"));
            console.report(&[diagnostic.help("name a file that `mirrorc::to_binary` wrote")]);
            return Exit::BadSetup;
        }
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
        Err(error @ SaveFileError::NotASave { .. }) => {
            (error, "name a file that `mirrorc::to_binary` wrote")
        }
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
