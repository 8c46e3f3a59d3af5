//! The cache folder. No failure here is an error: an entry that cannot be read counts as absent,
//! and one that cannot be written is dropped.

use crate::key::{CacheKey, digest};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Serialize, de::DeserializeOwned};
use std::fs::{self, File, FileTimes};
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

/// Each entry costs a system call in every run that adds one, and small projects make many small
/// entries, so the size limit is not enough.
const MAX_ENTRIES: usize = 2000;

pub struct Store {
    folder: Utf8PathBuf,
    /// The size limit, in bytes.
    limit: u64,
    scratch: OnceLock<Option<TempDir>>,
    has_grown: AtomicBool,
}

impl Store {
    pub fn new(cache_dir: &Utf8Path, mebibytes: u64) -> Self {
        Self {
            folder: cache_dir.join("entries"),
            limit: mebibytes.saturating_mul(1 << 20),
            scratch: OnceLock::new(),
            has_grown: false.into(),
        }
    }

    pub fn path(&self, key: CacheKey) -> Utf8PathBuf {
        self.folder.join(key.name())
    }

    /// Whether no run has written to it yet.
    pub fn is_unused(&self) -> bool {
        !self.folder.exists()
    }

    pub fn has(&self, key: CacheKey) -> bool {
        self.path(key).exists()
    }

    pub fn get<T: DeserializeOwned>(&self, key: CacheKey) -> Option<T> {
        postcard::from_bytes(&self.encoded(key)?).ok()
    }

    /// Returns an entry's bytes if its checksum is right, for a value that borrows from them.
    pub fn encoded(&self, key: CacheKey) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.path(key)).ok()?;
        let (payload, checksum) = bytes.split_last_chunk()?;
        let (is_whole, length) = (digest(payload) == *checksum, payload.len());
        self.mark_used(key);
        bytes.truncate(length);
        is_whole.then_some(bytes)
    }

    pub fn put(&self, key: CacheKey, value: &impl Serialize) {
        _ = postcard::to_stdvec(value).map(|bytes| self.put_encoded(key, &bytes));
    }

    pub fn put_encoded(&self, key: CacheKey, bytes: &[u8]) {
        let write = || {
            let path = self.draft(key)?;
            let mut file = File::create(&path).ok()?;
            file.write_all(bytes).and_then(|()| file.write_all(&digest(bytes))).ok()?;
            self.publish(&path, key)
        };
        write();
    }

    /// Returns a temporary path to write an entry to before it is published. A file that is never
    /// published is deleted when the run ends.
    pub fn draft(&self, key: CacheKey) -> Option<Utf8PathBuf> {
        let create =
            || fs::create_dir_all(&self.folder).and_then(|()| TempDir::new_in(&self.folder)).ok();
        let scratch = self.scratch.get_or_init(create).as_ref()?;
        Some(Utf8Path::from_path(scratch.path())?.join(key.name()))
    }

    pub fn publish(&self, draft: &Utf8Path, key: CacheKey) -> Option<()> {
        let (size, path) = (fs::metadata(draft).ok()?.len(), self.path(key));
        let grows = !path.metadata().is_ok_and(|old| old.len() >= size);
        self.has_grown.fetch_or(grows, Ordering::Relaxed);
        fs::rename(draft, path).ok()
    }

    pub fn remove(&self, key: CacheKey) {
        _ = fs::remove_file(self.path(key));
    }

    /// Sets only the access time. Clang checks the modification time of the precompiled header that
    /// another one is built on.
    pub fn mark_used(&self, key: CacheKey) {
        let file = File::options().append(true).open(self.path(key));
        _ = file.and_then(|file| file.set_times(FileTimes::new().set_accessed(SystemTime::now())));
    }

    /// Removes the entries that were used longest ago, until the rest fit.
    fn trim(&self) {
        let mut entries = Vec::new();
        for entry in self.folder.read_dir_utf8().into_iter().flatten().flatten() {
            let Ok((size, time)) =
                entry.metadata().and_then(|m| Ok((m.len(), m.accessed()?.max(m.modified()?))))
            else {
                continue;
            };
            let name = entry.file_name();
            if name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                entries.push((time, size, entry.into_path()));
            } else if name.starts_with(".tmp")
                && time.elapsed().is_ok_and(|age| age > Duration::from_secs(3600))
            {
                // This is the scratch folder of a run that was killed.
                _ = fs::remove_dir_all(entry.path());
            }
        }
        entries.sort_unstable_by(|a, b| b.cmp(a));
        let mut total = 0;
        for (rank, (_, size, path)) in entries.into_iter().enumerate() {
            if total + size <= self.limit && rank < MAX_ENTRIES {
                total += size;
            } else {
                _ = fs::remove_file(path);
            }
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if *self.has_grown.get_mut() {
            self.trim();
        }
    }
}
