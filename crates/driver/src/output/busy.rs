//! Retries operations on files that another program has open. Windows neither replaces nor deletes
//! those, and editors, indexers and virus scanners all open a file for a moment after it changes.

use camino::Utf8Path;
use std::io;
use std::time::Duration;
use tempfile::NamedTempFile;

/// The pauses double from a millisecond, so these take four seconds in all.
const PAUSES: u32 = 12;

fn is_busy(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const USER_MAPPED_FILE: i32 = 1224;
    cfg!(windows)
        && matches!(
            error.raw_os_error(),
            Some(ACCESS_DENIED | SHARING_VIOLATION | USER_MAPPED_FILE)
        )
}

pub fn retry_while_busy<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in 0..PAUSES {
        match attempt() {
            Err(error) if is_busy(&error) => std::thread::sleep(Duration::from_millis(1 << pause)),
            done => return done,
        }
    }
    attempt().map_err(|error| match is_busy(&error) {
        true => io::Error::other(format!("it is read-only, or open in another program: {error}")),
        false => error,
    })
}

/// Renames the temporary file `draft` to `path`.
pub fn persist(draft: NamedTempFile, path: &Utf8Path) -> io::Result<()> {
    let mut draft = draft.into_temp_path();
    retry_while_busy(|| std::fs::rename(&draft, path))?;
    draft.disable_cleanup(true);
    Ok(())
}
