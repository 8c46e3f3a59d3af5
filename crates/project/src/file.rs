//! The text of a project file, and errors that point into it.

use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span};
use mirrorc_scan::{Digest, digest};
use serde::de::DeserializeOwned;
use std::io::ErrorKind;
use std::ops::Range;
use toml::Spanned;

pub struct ProjectFile {
    pub path: Utf8PathBuf,
    /// A byte-order mark is turned into spaces, so that offsets hold.
    pub text: String,
    /// Of the bytes as they were read.
    pub digest: Digest,
}

impl ProjectFile {
    pub fn read(path: &Utf8Path) -> Result<Self> {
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
                Diagnostic::new(Code::MissingInput, format!("project file `{path}` does not exist"))
                    .help("name a `mirrorc.toml` or a `Reflection_Files.json`")
            }
            ErrorKind::InvalidData => {
                Diagnostic::new(Code::WrongEncoding, format!("`{path}` is not UTF-8"))
                    .help("save it as UTF-8")
            }
            _ => Diagnostic::new(Code::UnreadableInput, format!("cannot read `{path}`: {error}"))
                .help("make it a readable file"),
        };
        Err(diagnostic.at(Span::file(path)).into())
    }

    pub fn folder(&self) -> &Utf8Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn as_toml<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let help = "docs/project.md describes every key";
            self.invalid(error.span().unwrap_or_default(), error.message()).help(help).into()
        })
    }

    pub fn invalid(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::InvalidProject, message).at(Span::new(&self.path, range))
    }

    /// Where a value stands. The JSON reader gives no places, so its values are searched for.
    pub fn locate(&self, value: &Spanned<String>) -> Span {
        let search = || {
            let quoted = serde_json::to_string(value.get_ref()).ok()?;
            self.text.find(&quoted).map(|start| start..start + quoted.len())
        };
        let known = Some(value.span()).filter(|span| !span.is_empty());
        Span::new(&self.path, known.or_else(search).unwrap_or_default())
    }
}
