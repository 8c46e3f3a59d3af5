//! Files that are built once, for all tests and for later runs.

use camino::{Utf8Path, Utf8PathBuf};
use std::fs;

/// A path in `target/tmp`.
pub fn path(name: &str) -> Utf8PathBuf {
    crate::profile_dir().with_file_name("tmp").join(name)
}

/// Calls `make` to write `path` unless it exists, while other threads and processes wait.
pub fn once(path: &Utf8Path, make: impl FnOnce(&Utf8Path)) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let lock = fs::File::create(format!("{path}.lock")).unwrap();
    lock.lock().unwrap();
    if !path.exists() {
        let partial = Utf8PathBuf::from(format!("{path}.partial"));
        make(&partial);
        fs::rename(partial, path).unwrap();
    }
}

pub fn digest(parts: &[impl AsRef<str>]) -> String {
    let parts: Vec<_> = parts.iter().map(AsRef::as_ref).collect();
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..16].to_owned()
}
