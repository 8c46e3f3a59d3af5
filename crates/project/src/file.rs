//! The text of a project file, and errors that point into it.

use crate::Spanned;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span};
use mirrorc_scan::{Digest, digest};
use mirrorc_specifiers::suggestion;
use serde::de::DeserializeOwned;
use std::io::ErrorKind;
use std::ops::Range;

pub struct ProjectFile {
    pub path: Utf8PathBuf,
    /// The text, with a byte-order mark replaced by spaces so that offsets remain valid.
    pub text: String,
    /// The digest of the bytes as they were read.
    pub digest: Digest,
}

impl ProjectFile {
    /// Reads a file. `named_at` is the place in another project file that names it.
    pub fn read(path: &Utf8Path, named_at: Option<Span>) -> Result<Self> {
        let error = match std::fs::read_to_string(path) {
            Ok(mut text) => {
                let digest = digest(text.as_bytes());
                if text.starts_with('\u{feff}') {
                    text.replace_range(..3, "   ");
                }
                return Ok(Self { path: path.to_owned(), text, digest });
            }
            Err(error) => error,
        };
        let diagnostic = match error.kind() {
            ErrorKind::NotFound => {
                let help = match named_at {
                    Some(_) => "correct the path; a relative one starts at this file's folder",
                    None => "name a `mirrorc.toml` or a `Reflection_Files.json`",
                };
                Diagnostic::new(Code::MissingInput, format!("project file `{path}` does not exist"))
                    .help(help)
            }
            ErrorKind::InvalidData => {
                Diagnostic::new(Code::WrongEncoding, format!("`{path}` is not UTF-8"))
                    .help("save it as UTF-8")
            }
            _ => Diagnostic::new(Code::UnreadableInput, format!("cannot read `{path}`: {error}"))
                .help("make it a readable file"),
        };
        Err(diagnostic.at(named_at.unwrap_or_else(|| Span::file(path))).into())
    }

    pub fn folder(&self) -> &Utf8Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Parses the file. A `top_level` key that a user adds at the end of the file becomes a key of
    /// the last table, so the error then says to move it.
    pub fn as_toml<T: DeserializeOwned>(&self, top_level: &[&str]) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let (message, help) = reworded(error.message(), top_level);
            self.malformed(error.span().unwrap_or_default(), &message, &help).into()
        })
    }

    /// Makes a syntax error. If a curly quote, an unusual space or a bare CR is at the place, the
    /// help names that as the likely cause.
    pub fn malformed(&self, range: Range<usize>, message: &str, help: &str) -> Diagnostic {
        let mut near = self
            .text
            .char_indices()
            .filter(|(at, character)| at + character.len_utf8() >= range.start && *at <= range.end);
        let cause = near.find_map(|(at, character)| match character {
            '“' | '”' | '‘' | '’' => Some("use straight quotes: `\"`".to_owned()),
            '\r' if !self.text[at..].starts_with("\r\n") => {
                Some("save the file with LF or CRLF line ends".to_owned())
            }
            _ if !character.is_ascii() && character.is_whitespace() => {
                Some(format!("replace the U+{:04X} here with a plain space", u32::from(character)))
            }
            _ => None,
        });
        self.invalid(range, message).help(cause.as_deref().unwrap_or(help))
    }

    pub fn invalid(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::InvalidProject, message).at(Span::new(&self.path, range))
    }

    /// Returns the place of a value. The JSON parser records no places, so its values are searched
    /// for.
    pub fn locate(&self, value: &Spanned<String>) -> Span {
        let search = || {
            let quoted = serde_json::to_string(value.get_ref()).ok()?;
            self.text.find(&quoted).map(|start| start..start + quoted.len())
        };
        let known = Some(value.span()).filter(|span| !span.is_empty());
        Span::new(&self.path, known.or_else(search).unwrap_or_default())
    }
}

/// Rewrites the TOML parser's message for someone who edits the file, and adds a remedy.
fn reworded(message: &str, top_level: &[&str]) -> (String, String) {
    let message = message.replace(" field `", " key `").replace(" variant `", " value `");
    if let Some((unknown, expected)) = message.split_once("`, expected ") {
        let name = unknown.split_once('`').map_or(unknown, |(_, name)| name);
        let help = match top_level.contains(&name) {
            true => "move it above the first table".to_owned(),
            false => suggestion(name, expected.split('`').skip(1).step_by(2))
                .unwrap_or(format!("write {expected}")),
        };
        if unknown.starts_with("unknown") {
            return (format!("{unknown}`"), help);
        }
    }
    let helps = [
        ("missing key", "add it to this table"),
        ("map, expected a sequence", "a table that can repeat has double brackets: `[[module]]`"),
        ("expected a sequence", "write a list in brackets, even for one item: `[\"...\"]`"),
        ("expected a string", "write it in quotes"),
        ("expected a bool", "write `true` or `false`, without quotes"),
        ("expected u", "write a whole number, without quotes or a sign"),
        ("escape", "write a path with `/`, or put it in single quotes"),
        ("unicode", "write a path with `/`, or put it in single quotes"),
        ("duplicate", "give each key once"),
    ];
    let help = helps.iter().find(|(cause, _)| message.contains(cause));
    let help = help.map_or("write TOML: `key = \"text\"`, under `[[module]]`", |(_, help)| help);
    (message, help.to_owned())
}
