//! The lock of the output folder. It makes runs write one after the other, and tells each whether
//! the one before it finished.

use camino::Utf8Path;
use std::fs::{self, File};
use std::io;

pub const NAME: &str = ".mirrorc-lock";

/// The lock file is empty, except while a run is writing and after one that was interrupted.
pub struct Lock(File);

impl Lock {
    pub fn take(root: &Utf8Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        let file =
            File::options().create(true).truncate(false).write(true).open(root.join(NAME))?;
        file.lock().map(|()| Self(file))
    }

    pub fn is_marked(&self) -> bool {
        self.0.metadata().is_ok_and(|file| file.len() > 0)
    }

    /// Setting a file's length allocates no space, so this works on a full disk too.
    pub fn mark(&self, is_writing: bool) -> io::Result<()> {
        self.0.set_len(is_writing.into())
    }
}
