//! What the emitters share. An emitter is a pure function from the model to a list of files.

pub mod escape;
mod writer;

pub use writer::Writer;

use camino::Utf8PathBuf;

/// One generated file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// The module in whose folder it goes.
    pub module: String,
    /// Relative to that folder.
    pub path: Utf8PathBuf,
    pub text: String,
    /// The generated sources beside it that it includes, if it is a unity shard. A build system
    /// watches only the shards, so it must see one change when any of these does.
    pub includes: Vec<Utf8PathBuf>,
}

/// A file that is embedded in the tool and written as it is.
#[derive(Clone, Copy, Debug)]
pub struct SupportFile {
    /// Relative to the folder that `mirrorc sdk` writes.
    pub path: &'static str,
    pub text: &'static str,
}
