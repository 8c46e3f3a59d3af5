//! What passes between a [`Worker`](crate::Worker) and its process.

use crate::{EarlierSteps, Findings};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Code, Diagnostic};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::io::{self, Read, Write};
use std::ops::Range;

/// A folder that does not exist, for files that only the parse sees.
pub const VIRTUAL_ROOT: &str = if cfg!(windows) { "C:/.mirrorc" } else { "/.mirrorc" };

/// A file whose text the parse takes from memory. Such a file has no time, so a precompiled header
/// stays good when it is touched.
#[derive(Serialize, Deserialize)]
pub struct Supplied<'a> {
    pub path: Utf8PathBuf,
    #[serde(serialize_with = "as_bytes")]
    pub text: &'a [u8],
    /// The includes of generated headers, which clang gets as spaces.
    pub blank: Vec<Range<usize>>,
    pub marked: bool,
    /// All that it includes of a library is to be read.
    pub binds_library: bool,
    pub names: mirrorc_scan::MarkerNames,
}

fn as_bytes<S: serde::Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// Some consecutive steps of a unit. A step is a few lines of its main file.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    pub arguments: Vec<String>,
    pub first_step: usize,
    pub steps: Vec<String>,
    /// The precompiled header of the steps before these.
    pub after: Option<Utf8PathBuf>,
    /// The `-D` and `-U` that apply on top of it. Those among the arguments do not.
    pub macros: Vec<String>,
    /// What those steps found.
    pub context: EarlierSteps,
    /// More steps follow these.
    pub is_partial: bool,
    /// Where to save them as a precompiled header.
    pub save: Option<Utf8PathBuf>,
    /// They enter no marked header, so the preprocessor need keep no record.
    pub unmarked: bool,
}

pub struct Parsed {
    pub findings: Findings,
    /// The folders that clang chose its include folders from, then those in the order of search.
    pub searched: Vec<Utf8PathBuf>,
    pub saved: bool,
}

/// What the preprocessor alone makes of a text.
#[derive(Serialize, Deserialize)]
pub struct Preprocessed {
    pub includes: Vec<TakenInclude>,
    /// Those of the watched identifiers that it met, spelt out or pasted together.
    pub met: Vec<String>,
}

/// An `#include` in a branch that is taken.
#[derive(Serialize, Deserialize)]
pub struct TakenInclude {
    pub includer: Utf8PathBuf,
    pub offset: usize,
    /// After macros have been expanded.
    pub name: String,
    pub found: Option<Utf8PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// The answer is its findings, and whether they were saved.
    Parse(Box<Job>),
    /// The answer is a [`Preprocessed`].
    Preprocess { arguments: Vec<String>, text: String, watched: Vec<String> },
}

pub(crate) type Reply<T> = Result<T, Failure>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Failure {
    Refused(Box<Diagnostic>),
    Crashed,
}

impl Failure {
    pub fn of_setup(message: impl Into<String>, help: &str) -> Self {
        Self::Refused(Diagnostic::new(Code::LibclangFailed, message).help(help).into())
    }
}

pub(crate) fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(message).map_err(io::Error::other)
}

pub(crate) fn decode<T: DeserializeOwned>(frame: &[u8]) -> io::Result<T> {
    postcard::from_bytes(frame).map_err(io::Error::other)
}

pub(crate) fn write_frame(to: &mut impl Write, frame: &[u8]) -> io::Result<()> {
    to.write_all(&(frame.len() as u64).to_le_bytes())?;
    to.write_all(frame)?;
    to.flush()
}

pub(crate) fn read_frame(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    from.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let mut frame = Vec::new();
    frame.try_reserve_exact(length as usize)?;
    match from.take(length).read_to_end(&mut frame)? as u64 == length {
        true => Ok(frame),
        false => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}
