//! The text of a header, which is read from disk on first use.

use camino::Utf8PathBuf;
use mirrorc_cache::{Digest, digest};
use mirrorc_diagnostics::from_utf16;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Debug, Default)]
pub struct LazyText {
    bytes: OnceLock<Vec<u8>>,
    /// The file to read on first use. `length` and `digest` describe its expected content.
    path: Utf8PathBuf,
    length: usize,
    digest: Digest,
    has_changed: AtomicBool,
}

impl LazyText {
    /// Creates the text of a file whose length and digest are known from an earlier run.
    pub fn unread(path: Utf8PathBuf, length: usize, digest: Digest) -> Self {
        Self { path, length, digest, ..Self::default() }
    }

    /// Returns the size in bytes, without reading the file.
    pub fn size(&self) -> usize {
        self.length
    }

    /// Returns whether the file had been edited by the time that it was read. The text is then all
    /// spaces, so that offsets into it stay valid, and the run must start again.
    pub fn has_changed(&self) -> bool {
        self.has_changed.load(Ordering::Relaxed)
    }
}

impl From<Vec<u8>> for LazyText {
    fn from(bytes: Vec<u8>) -> Self {
        Self { length: bytes.len(), bytes: bytes.into(), ..Self::default() }
    }
}

impl std::ops::Deref for LazyText {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bytes.get_or_init(|| {
            let read = std::fs::read(&self.path).ok().filter(|read| digest(read) == self.digest);
            self.has_changed.store(read.is_none(), Ordering::Relaxed);
            let read = read.map(|bytes| from_utf16(&bytes).unwrap_or(bytes));
            read.unwrap_or_else(|| vec![b' '; self.length])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_has_been_edited_is_not_taken_for_the_one_that_was_scanned() {
        let path = Utf8PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
        let bytes = std::fs::read(&path).unwrap();
        let same = LazyText::unread(path.clone(), bytes.len(), digest(&bytes));
        assert_eq!((&*same, same.has_changed()), (&bytes[..], false));

        let edited = LazyText::unread(path, 3, digest(b"old"));
        assert_eq!((&*edited, edited.has_changed()), (&b"   "[..], true));
    }
}
