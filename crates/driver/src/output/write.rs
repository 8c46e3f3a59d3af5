//! Writes the files that differ, each atomically, under a lock.

use super::ledger::{self, Ledger};
use super::lock::Lock;
use super::plan::{OutputRefusal, PlannedOutput};
use super::planned_file::PlannedFile;
use super::stale::{Comparison, Staleness, foreign, has_banner};
use crate::options::StageFailure;
use camino::Utf8Path;
use mirrorc_cache::KnownFiles;
use mirrorc_diagnostics::{Code, Diagnostic};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::time::SystemTime;
use tracing::info_span;

const DRAFT_PREFIX: &str = ".mirrorc-draft-";

pub fn write_failed(path: &Utf8Path, error: &io::Error) -> StageFailure {
    let diagnostic = Diagnostic::new(Code::WriteFailed, format!("cannot write `{path}`: {error}"));
    vec![diagnostic.help("check that its folder can be written, and that the disk has room")]
}

/// Calls `open`, and if that fails, creates the folder of `path` and tries again. The folder nearly
/// always exists.
fn creating_folder<T>(path: &Utf8Path, open: impl Fn() -> io::Result<T>) -> io::Result<T> {
    open().or_else(|_| fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| open()))
}

/// Writes a file atomically, so a reader sees either the old content or the new. A file that is
/// replaced keeps its permissions.
pub fn replace(path: &Utf8Path, bytes: &[u8]) -> Result<(), StageFailure> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        // A temporary file is private by default, which output must not be.
        let draft = || {
            tempfile::Builder::new()
                .prefix(DRAFT_PREFIX)
                .make_in(folder, |path| File::create_new(path))
        };
        let mut draft = creating_folder(path, draft)?;
        draft.write_all(bytes)?;
        if let Ok(old) = fs::metadata(path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        super::busy::persist(draft, path)
    };
    write().map_err(|error| write_failed(path, &error))
}

/// Sets a file's time to now, and creates the file if there is none.
pub fn touch(path: &Utf8Path) -> Result<(), StageFailure> {
    set_time(path, SystemTime::now())
}

fn time_of(path: &Utf8Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn set_time(path: &Utf8Path, time: SystemTime) -> Result<(), StageFailure> {
    let open = || File::options().create(true).append(true).open(path);
    creating_folder(path, || super::busy::retry_while_busy(open))
        .and_then(|file| file.set_modified(time))
        .map_err(|error| write_failed(path, &error))
}

impl PlannedFile {
    fn is_there(&self) -> bool {
        fs::read(&self.path).is_ok_and(|found| found == self.bytes())
    }

    fn write(&self) -> Result<(), StageFailure> {
        replace(&self.path, self.bytes())
    }

    fn newest_include(&self) -> Option<SystemTime> {
        self.includes.iter().filter_map(|path| time_of(path)).max()
    }

    /// Makes this file at least as new as `included`. The clock may be behind that of the file
    /// system, or may have been set back.
    fn touch_after(&self, included: Option<SystemTime>) -> Result<(), StageFailure> {
        set_time(&self.path, included.into_iter().fold(SystemTime::now(), Ord::max))
    }
}

impl PlannedOutput {
    /// Returns how many files were written, and how many were deleted.
    pub fn write(&self, known: &KnownFiles) -> Result<(usize, usize), OutputRefusal> {
        let _span = info_span!("write").entered();
        let failed = |error| write_failed(&self.root, &error);
        let lock = Lock::take(&self.root).map_err(failed)?;
        let ledger = ledger::read(&self.root);
        // An interrupted run may have left a shard with an old time. Finding it needs every shard's
        // list of includes, so everything must be generated.
        let was_interrupted = lock.is_marked();
        if was_interrupted && self.files.iter().any(|file| file.text.is_none()) {
            return Err(OutputRefusal::NeedsAllFiles);
        }
        let comparison = self.compare(&ledger, known)?;
        let Comparison { different, orphans } = &comparison;
        let in_the_way = different.iter().filter(|(_, it)| *it == Staleness::Foreign);
        let in_the_way = in_the_way.map(|(file, _)| *file).chain(self.foreign_depfile(&ledger));
        let in_the_way: Vec<_> = in_the_way.map(|file| foreign(&file.path)).collect();
        if !in_the_way.is_empty() {
            return Err(in_the_way.into());
        }

        let outdated: Vec<_> = self.dependency_files().filter(|file| !file.is_there()).collect();
        let has_work = !different.is_empty() || !orphans.is_empty() || !outdated.is_empty();
        if has_work || was_interrupted || !self.ledger.is_there() {
            lock.mark(true).map_err(failed)?;
            if was_interrupted {
                self.remove_drafts(&ledger);
            }
            self.apply(&comparison, &ledger)?;
            if was_interrupted {
                self.touch_lagging_shards()?;
            }
            outdated.into_iter().chain([&self.ledger]).try_for_each(PlannedFile::write)?;
            lock.mark(false).map_err(failed)?;
        }
        Ok((different.len(), orphans.len()))
    }

    /// Deletes the temporary files that an interrupted run has left.
    fn remove_drafts(&self, ledger: &Ledger) {
        let files = self.files.iter().map(|file| file.path.as_path());
        let files = files.chain(ledger.keys().map(Utf8Path::new));
        let folders: FxHashSet<_> =
            files.filter_map(Utf8Path::parent).chain([&*self.root]).collect();
        for folder in folders {
            let entries = folder.read_dir_utf8().into_iter().flatten().flatten();
            for draft in entries.filter(|entry| entry.file_name().starts_with(DRAFT_PREFIX)) {
                _ = fs::remove_file(draft.path());
            }
        }
    }

    fn apply(&self, comparison: &Comparison, ledger: &Ledger) -> Result<(), StageFailure> {
        let Comparison { different, orphans } = comparison;
        // A file that is new or has no banner is added to the ledger before it is written.
        // Otherwise a killed run could leave a file that the next run does not recognise as its
        // own.
        let is_unknown = |file: &&PlannedFile| {
            !ledger.contains_key(file.path.as_str()) || !has_banner(file.bytes())
        };
        let mut new = different.iter().map(|(file, _)| *file).filter(is_unknown).peekable();
        if new.peek().is_some() {
            let new = new.map(|file| (file.path.as_str(), file.digest));
            let own = ledger::read_own(&self.root, &self.ledger.path);
            let text = ledger::text(&self.root, ledger::entries(&own).chain(new));
            replace(&self.ledger.path, text.as_bytes())?;
        }
        // Orphans are deleted first. After `Foo.h` is renamed to `foo.h`, some file systems treat
        // the orphan and the new file as one.
        for &path in orphans {
            super::busy::retry_while_busy(|| fs::remove_file(path))
                .map_err(|error| write_failed(path, &error))?;
            // This succeeds only for a folder that is now empty.
            _ = path.parent().map(fs::remove_dir);
        }
        different.par_iter().try_for_each(|(file, _)| file.write())?;
        let changed: FxHashSet<_> = different.iter().map(|(file, _)| file.path.as_str()).collect();
        for shard in &self.files {
            let written = shard.includes.iter().filter(|path| changed.contains(path.as_str()));
            if let Some(time) = written.filter_map(|path| time_of(path)).max() {
                shard.touch_after(Some(time))?;
            }
        }
        Ok(())
    }

    /// An interrupted run may have written a file without giving its shard a new time.
    fn touch_lagging_shards(&self) -> Result<(), StageFailure> {
        let shards = self.files.iter().map(|shard| (shard, shard.newest_include()));
        let mut lagging =
            shards.filter(|(shard, time)| time.is_some() && *time > time_of(&shard.path));
        lagging.try_for_each(|(shard, time)| shard.touch_after(time))
    }
}
