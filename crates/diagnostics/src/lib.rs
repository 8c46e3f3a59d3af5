//! One diagnostic type, its stable codes, and the formats that it is printed in.

mod code;
mod levels;
mod render;
pub mod stored;

pub use code::Code;
pub use levels::{Level, Levels};
pub use render::{DiagnosticFormat, render};

use borsh::{BorshDeserialize, BorshSerialize};
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use stored::{read_path, write_path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    Warning,
    Error,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A range of bytes in a file. Lines and columns are computed when it is printed.
#[derive(
    Clone,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    BorshSerialize,
    BorshDeserialize,
)]
pub struct Span {
    #[borsh(serialize_with = "write_path", deserialize_with = "read_path")]
    pub file: Utf8PathBuf,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(file: impl Into<Utf8PathBuf>, range: Range<usize>) -> Self {
        Self { file: file.into(), start: range.start, end: range.end }
    }

    /// Returns the start of a file, for a diagnostic about all of it.
    pub fn file(file: impl Into<Utf8PathBuf>) -> Self {
        Self::new(file, 0..0)
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Note {
    pub span: Option<Span>,
    pub message: String,
}

/// Replaces a range of bytes in the diagnostic's own file. `\n` in `text` becomes that file's line
/// ending.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edit {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

impl Edit {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { start: range.start, end: range.end, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(offset..offset, text)
    }
}

/// An error or a warning, with its place and its remedy. Diagnostics sort by place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Diagnostic {
    pub span: Option<Span>,
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    pub notes: Vec<Note>,
    /// The edits that `--fix` applies together. A diagnostic has them only if they cannot be wrong.
    pub fix: Vec<Edit>,
    /// The function that is left out of the model because of this warning. The audit lists it.
    pub left_out: Option<Box<LeftOutFunction>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeftOutFunction {
    pub name: String,
    /// A sentence, with any names between backticks.
    pub reason: String,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            span: None,
            code,
            severity: code.default_severity(),
            message: message.into(),
            help: None,
            notes: Vec::new(),
            fix: Vec::new(),
            left_out: None,
        }
    }

    pub fn function_left_out(name: &str, reason: &str) -> Self {
        let left_out = LeftOutFunction { name: name.to_owned(), reason: reason.to_owned() };
        let warning = Self::new(Code::NotBindable, format!("`{name}` is left out: {reason}"));
        Self { left_out: Some(Box::new(left_out)), ..warning }
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = Some(span);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn note(mut self, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: None, message: message.into() });
        self
    }

    pub fn note_at(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: Some(span), message: message.into() });
        self
    }

    pub fn fix(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.fix.extend(edits);
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The result of a stage that stops with one diagnostic.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// Converts `bytes` to UTF-8 if a byte-order mark says that they are UTF-16, which is how Visual
/// Studio saves a `resource.h`. The offsets of a span count the bytes of the converted text.
pub fn from_utf16(bytes: &[u8]) -> Option<Vec<u8>> {
    encoding_rs::Encoding::for_bom(bytes)
        .filter(|(encoding, _)| *encoding != encoding_rs::UTF_8)?;
    Some(encoding_rs::UTF_8.decode(bytes).0.into_owned().into_bytes())
}

/// Returns the offset of a file's first character, which is after any byte-order mark.
pub fn text_start(file: &[u8]) -> usize {
    if file.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 }
}

/// Returns the offset of each line of a file. A line ends with LF, CR or both.
pub fn line_starts(file: &[u8]) -> Vec<usize> {
    let ends =
        memchr::memchr2_iter(b'\n', b'\r', file).filter(|&at| !file[at..].starts_with(b"\r\n"));
    [text_start(file)].into_iter().chain(ends.map(|at| at + 1)).collect()
}

/// Counts the line endings in `text`.
pub fn line_ends(text: &[u8]) -> usize {
    let bare = memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', text).count() + bare.count()
}

/// Formats `count` and `noun`, with the noun in the plural unless the count is 1.
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}
