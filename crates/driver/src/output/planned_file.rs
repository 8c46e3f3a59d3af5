//! One output file, before it is written.

use camino::Utf8PathBuf;
use mirrorc_cache::Watched;
use mirrorc_emit::OutputFile;
use mirrorc_scan::{Digest, digest};

pub struct PlannedFile {
    pub path: Utf8PathBuf,
    /// This is `None` if the file was not generated again, because it is the same as in the last
    /// run.
    pub text: Option<String>,
    pub digest: Digest,
    /// The files that this shard includes. It gets a new time when one of them is written.
    pub includes: Vec<Utf8PathBuf>,
}

impl PlannedFile {
    pub fn new(path: Utf8PathBuf, text: String) -> Self {
        Self {
            path: mirrorc_scan::native(path),
            digest: digest(text.as_bytes()),
            text: Some(text),
            includes: Vec::new(),
        }
    }

    /// Returns `None` if the back end did not generate the file again.
    pub fn printed(file: OutputFile) -> Option<Self> {
        let includes = file.includes.into_iter().map(mirrorc_scan::native).collect();
        Some(Self { includes, ..Self::new(file.path, file.text?) })
    }

    pub fn unprinted(file: &Watched) -> Option<Self> {
        Some(Self {
            path: file.path.clone(),
            text: None,
            digest: file.digest()?,
            includes: Vec::new(),
        })
    }

    pub fn bytes(&self) -> &[u8] {
        self.text.as_deref().unwrap_or_default().as_bytes()
    }
}
