//! Writes files that are not in the ledger, such as reports. Only their first line shows that
//! mirrorc wrote them.

use super::stale::{foreign, has_banner, read_plain};
use super::write::{replace, write_failed};
use crate::options::StageFailure;
use camino::{Utf8Path, Utf8PathBuf};
use std::fs;

fn is_own(path: &Utf8Path) -> bool {
    read_plain(path).is_ok_and(|found| has_banner(&found))
}

/// Writes the files, or none of them if one would replace a file that mirrorc did not write.
pub fn replace_own(files: &[(Utf8PathBuf, String)]) -> Result<(), StageFailure> {
    refuse_existing(files.iter().map(|(path, _)| path.clone()).filter(|path| !is_own(path)))?;
    files.iter().try_for_each(|(path, text)| replace(path, text.as_bytes()))
}

/// Fails with an error for each of `paths` that exists.
pub fn refuse_existing(paths: impl Iterator<Item = Utf8PathBuf>) -> Result<(), StageFailure> {
    let existing = paths.filter(|path| path.symlink_metadata().is_ok());
    let in_the_way: Vec<_> = existing.map(|path| foreign(&path)).collect();
    if in_the_way.is_empty() { Ok(()) } else { Err(in_the_way) }
}

pub fn remove_own(path: &Utf8Path) -> Result<(), StageFailure> {
    if is_own(path) {
        fs::remove_file(path).map_err(|error| write_failed(path, &error))?;
    }
    Ok(())
}
