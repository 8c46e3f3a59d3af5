//! One file that a run is to leave.

use camino::Utf8PathBuf;
use mirrorc_cache::Watched;
use mirrorc_scan::{Digest, digest};

pub struct Planned {
    pub path: Utf8PathBuf,
    /// `None` if it is the same as in the last run.
    pub text: Option<String>,
    pub digest: Digest,
    /// The files whose change this one must show by its time.
    pub includes: Vec<Utf8PathBuf>,
}

impl Planned {
    pub fn new(path: Utf8PathBuf, text: String) -> Self {
        Self {
            path: mirrorc_scan::native(path),
            digest: digest(text.as_bytes()),
            text: Some(text),
            includes: Vec::new(),
        }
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
