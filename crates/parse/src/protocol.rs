//! The messages between a [`Worker`](crate::Worker) and its process.

use crate::{EarlierSections, ParseOutput};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Code, Diagnostic};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::io::{self, Read, Write};
use std::ops::Range;

/// A folder that does not exist, for files that only the parse sees.
pub const VIRTUAL_ROOT: &str = if cfg!(windows) { "C:/.mirrorc" } else { "/.mirrorc" };

/// A file that the parse reads from memory. It has no modification time, so touching it on disk
/// does not invalidate a precompiled header.
#[derive(Serialize, Deserialize)]
pub struct InMemoryFile<'a> {
    pub path: Utf8PathBuf,
    #[serde(serialize_with = "as_bytes")]
    pub text: &'a [u8],
    /// The ranges of the includes of generated headers, which are replaced with spaces.
    pub blank: Vec<Range<usize>>,
    pub marked: bool,
    /// The file includes the headers of a `[[bind]]` library, all of whose declarations are read.
    pub binds_library: bool,
    pub names: mirrorc_scan::MarkerNames,
}

fn as_bytes<S: serde::Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// A request to parse some consecutive sections of a main file.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ParseJob {
    pub arguments: Vec<String>,
    pub first_section: usize,
    pub sections: Vec<String>,
    /// The precompiled header of the earlier sections.
    pub after: Option<Utf8PathBuf>,
    /// The `-D` and `-U` arguments to apply after the precompiled header. Those in `arguments` are
    /// ignored if there is one.
    pub macros: Vec<String>,
    /// The context from the earlier sections.
    pub context: EarlierSections,
    /// More sections follow these.
    pub is_partial: bool,
    /// The path at which to save the result as a precompiled header.
    pub save: Option<Utf8PathBuf>,
    /// The sections include no marked header, so clang needs no preprocessing record.
    pub unmarked: bool,
}

/// A worker's reply to a [`ParseJob`].
pub struct ParseReply {
    pub output: ParseOutput,
    /// The folders from which clang chose its include folders, and then the include folders in
    /// search order.
    pub searched: Vec<Utf8PathBuf>,
    pub saved: bool,
}

/// The result of preprocessing a text without parsing it.
#[derive(Serialize, Deserialize)]
pub struct Preprocessed {
    pub includes: Vec<TakenInclude>,
    /// The watched identifiers that the text uses, whether spelt out or pasted together.
    pub used: Vec<String>,
}

/// An `#include` in a branch that is taken.
#[derive(Serialize, Deserialize)]
pub struct TakenInclude {
    pub includer: Utf8PathBuf,
    pub offset: usize,
    /// The included name, after macro expansion.
    pub name: String,
    pub found: Option<Utf8PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// The reply is a [`ParseOutput`], and whether the precompiled header was saved.
    Parse(Box<ParseJob>),
    /// The reply is a [`Preprocessed`].
    Preprocess { arguments: Vec<String>, text: String, watched: Vec<String> },
}

pub(crate) type Reply<T> = Result<T, WorkerFailure>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum WorkerFailure {
    Refused(Box<Diagnostic>),
    Crashed,
}

impl WorkerFailure {
    pub fn of_setup(message: impl Into<String>, help: &str) -> Self {
        Self::Refused(Diagnostic::new(Code::LibclangFailed, message).help(help).into())
    }
}

pub(crate) fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(message).map_err(io::Error::other)
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(bytes).map_err(io::Error::other)
}

pub(crate) fn write_message(to: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    to.write_all(&(bytes.len() as u64).to_le_bytes())?;
    to.write_all(bytes)?;
    to.flush()
}

pub(crate) fn read_message(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    from.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize)?;
    match from.take(length).read_to_end(&mut bytes)? as u64 == length {
        true => Ok(bytes),
        false => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}
