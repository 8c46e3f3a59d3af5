//! Detects whether a file or folder has changed. Its content decides, and its metadata only serves
//! to avoid reading it.
//!
//! The target of each symbolic link counts too. A header with several hard links counts as changed
//! whenever it gets a new time, or one of its links is added, moved or removed.

use crate::key::{Digest, digest};
use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::fs::{self, Metadata};
use std::time::{Instant, SystemTime, UNIX_EPOCH};

const SECOND: i64 = 1_000_000_000;

/// The time at which a run started, before it read anything.
#[derive(Clone, Copy)]
pub struct Clock(i64, Instant);

fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64)
}

impl Clock {
    pub fn start() -> Self {
        Self(nanoseconds(SystemTime::now()), Instant::now())
    }

    /// Returns the earliest and the latest time that a file can have if it changed during the run,
    /// even if the system's clock has been set meanwhile.
    fn since(self) -> (i64, i64) {
        let (elapsed, now) = (self.1.elapsed().as_nanos() as i64, Self::start().0);
        (self.0.min(now - elapsed), now.max(self.0 + elapsed))
    }

    /// Whether the stamp is old enough to trust. A file that changed within the last tick of the
    /// file system's clock can change again and keep its time.
    fn has_settled(self, stamp: &Stamp) -> bool {
        stamp.changed + stamp.rounding().max(SECOND / 50) < self.since().0
    }

    fn saw_change(self, stamp: &Stamp) -> bool {
        let (first, last) = self.since();
        (first - stamp.rounding()..=last).contains(&stamp.changed)
    }
}

/// The metadata of a file that changes when the file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp {
    size: u64,
    modified: i64,
    /// On Unix, the time of the last status change, which no program can set back.
    changed: i64,
    inode: u64,
    /// Whether it is a file with more than one hard link.
    is_hard_linked: bool,
}

/// Identifies the set of hard links to a file. It changes when one is added, moved or removed.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct HardLink {
    inode: u64,
    changed: i64,
}

impl Stamp {
    fn of(path: &Utf8Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::new)
    }

    fn hard_link(self) -> Option<HardLink> {
        self.is_hard_linked.then_some(HardLink { inode: self.inode, changed: self.changed })
    }

    /// Returns how far the time may be off. Some file systems store whole seconds, and FAT only
    /// even ones.
    fn rounding(&self) -> i64 {
        if self.changed % SECOND == 0 { 2 * SECOND } else { 0 }
    }

    #[cfg(unix)]
    fn new(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let modified = metadata.modified().map_or(0, nanoseconds);
        let changed = metadata.ctime().saturating_mul(SECOND) + metadata.ctime_nsec();
        let is_hard_linked = metadata.is_file() && metadata.nlink() > 1;
        Self { size: metadata.len(), modified, changed, inode: metadata.ino(), is_hard_linked }
    }

    #[cfg(not(unix))]
    fn new(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, nanoseconds);
        Self { size: metadata.len(), modified, changed: modified, inode: 0, is_hard_linked: false }
    }
}

/// A record of a file, a folder or a symbolic link as a run saw it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watched {
    pub path: Utf8PathBuf,
    /// `None` if there was nothing at the path.
    stamp: Option<Stamp>,
    /// Whether the stamp is old enough that an equal stamp proves equal content.
    settled: bool,
    content: WatchedContent,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum WatchedContent {
    Bytes(Digest),
    /// The bytes of an input. Its [`HardLink`] counts too, because clang can tell two links to one
    /// file from two files.
    Input(Digest),
    /// The names in a folder that pass the caller's filter.
    Names(Digest),
    /// The path with its symbolic links resolved.
    Target(Digest),
    /// The content is not recorded, so any change of the stamp counts.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Same,
    /// The content had to be compared, and is the same.
    Compared,
    /// The file has the same content, but a new modification time.
    Touched,
    Changed,
}

/// Selects entries of a folder, by their name and by whether they are plain files.
type EntryFilter<'a> = &'a dyn Fn(&str, bool) -> bool;

/// Returns the sorted names of the selected entries of a folder, and a digest of their names, kinds
/// and link targets.
fn list(folder: &Utf8Path, filter: EntryFilter) -> (Vec<String>, Digest) {
    let entries = folder.read_dir_utf8().into_iter().flatten().flatten().filter_map(|entry| {
        let kind = entry.file_type().ok()?;
        let link_text = || kind.is_symlink().then(|| entry.path().read_link_utf8().ok());
        filter(entry.file_name(), kind.is_file())
            .then(|| (entry.file_name().to_owned(), kind.is_file(), link_text()))
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_unstable();
    let digest = digest(&postcard::to_stdvec(&entries).unwrap_or_default());
    (entries.into_iter().map(|(name, ..)| name).collect(), digest)
}

fn target(link: &Utf8Path) -> Digest {
    digest(link.canonicalize_utf8().unwrap_or_default().as_str().as_bytes())
}

impl Watched {
    fn new(path: Utf8PathBuf, content: WatchedContent, clock: Clock) -> Self {
        Self::stamped(Stamp::of(&path), path, content, clock)
    }

    fn stamped(
        stamp: Option<Stamp>,
        path: Utf8PathBuf,
        content: WatchedContent,
        clock: Clock,
    ) -> Self {
        Self { settled: stamp.is_none_or(|stamp| clock.has_settled(&stamp)), path, stamp, content }
    }

    /// Records a file. `digest` is that of the bytes that were read or written since `clock`
    /// started.
    pub fn file(path: Utf8PathBuf, digest: Digest, clock: Clock) -> Self {
        Self::new(path, WatchedContent::Bytes(digest), clock)
    }

    /// Records a file whose stamp was not taken before it was read. The next run compares its
    /// content.
    pub fn unstamped(path: &Utf8Path, digest: Digest, clock: Clock) -> Self {
        Self { settled: false, ..Self::file(path.to_owned(), digest, clock) }
    }

    /// Records an input with the metadata from `before` it was read. That reveals a later edit even
    /// if the file system's clock lags behind this machine's.
    pub fn read(path: &Utf8Path, before: Option<&Metadata>, digest: Digest, clock: Clock) -> Self {
        Self::stamped(before.map(Stamp::new), path.to_owned(), WatchedContent::Input(digest), clock)
    }

    /// Records a folder, and also returns the names of the selected entries.
    pub fn folder(path: Utf8PathBuf, filter: EntryFilter, clock: Clock) -> (Self, Vec<String>) {
        let (stamp, (names, digest)) = (Stamp::of(&path), list(&path, filter));
        (Self::stamped(stamp, path, WatchedContent::Names(digest), clock), names)
    }

    pub fn link(path: Utf8PathBuf, clock: Clock) -> Self {
        let (stamp, content) = (Stamp::of(&path), WatchedContent::Target(target(&path)));
        Self::stamped(stamp, path, content, clock)
    }

    pub fn by_stamp(path: Utf8PathBuf, clock: Clock) -> Self {
        Self::new(path, WatchedContent::Unknown, clock)
    }

    pub fn digest(&self) -> Option<Digest> {
        match self.content {
            WatchedContent::Bytes(digest)
            | WatchedContent::Input(digest)
            | WatchedContent::Names(digest)
            | WatchedContent::Target(digest) => Some(digest),
            WatchedContent::Unknown => None,
        }
    }

    pub fn hard_link(&self) -> Option<HardLink> {
        self.stamp?.hard_link()
    }

    /// Whether it was last modified in this second, counted from 1970.
    pub fn was_modified_in(&self, second: i64) -> bool {
        self.stamp.is_some_and(|stamp| stamp.modified / SECOND == second.max(0))
    }

    /// Whether its stamp alone proves that it has not changed.
    pub fn is_untouched(&self) -> bool {
        self.settled && Stamp::of(&self.path) == self.stamp
    }

    pub fn exists(&self) -> bool {
        self.stamp.is_some()
    }

    /// Whether it changed during the run, so that another process may have seen other content.
    pub fn is_racing(&self, clock: Clock) -> bool {
        self.stamp.is_some_and(|stamp| clock.saw_change(&stamp))
    }

    /// Compares the record with the disk. A folder needs the filter that it was recorded with.
    pub fn status(&self, filter: EntryFilter) -> Status {
        self.status_at(Stamp::of(&self.path), filter)
    }

    /// Like [`Self::status`]. If the content had to be compared and is the same, this also stores
    /// the new stamp, so that the next run need not compare it.
    pub fn renew(&mut self, filter: EntryFilter, clock: Clock) -> Status {
        let stamp = Stamp::of(&self.path);
        let status = self.status_at(stamp, filter);
        if matches!(status, Status::Compared | Status::Touched) {
            *self = Self::stamped(stamp, std::mem::take(&mut self.path), self.content, clock);
        }
        status
    }

    fn status_at(&self, stamp: Option<Stamp>, filter: EntryFilter) -> Status {
        if self.settled && stamp == self.stamp {
            return Status::Same;
        }
        let modified = |stamp: Option<Stamp>| stamp.map(|stamp| stamp.modified);
        match self.content {
            WatchedContent::Input(_) if stamp.and_then(Stamp::hard_link) != self.hard_link() => {
                Status::Changed
            }
            WatchedContent::Bytes(known) | WatchedContent::Input(known)
                if fs::read(&self.path).is_ok_and(|bytes| digest(&bytes) == known) =>
            {
                if modified(stamp) == modified(self.stamp) {
                    Status::Compared
                } else {
                    Status::Touched
                }
            }
            WatchedContent::Names(known) if list(&self.path, filter).1 == known => Status::Compared,
            WatchedContent::Target(known) if target(&self.path) == known => Status::Compared,
            _ => Status::Changed,
        }
    }
}

/// The files for which an earlier run recorded both a trusted stamp and the content. While a file
/// has that stamp, it has that content.
#[derive(Default)]
pub struct KnownFiles<'a>(FxHashMap<&'a str, &'a Watched>);

impl<'a> KnownFiles<'a> {
    pub fn new(files: impl Iterator<Item = &'a Watched>) -> Self {
        let files = files.filter(|it| it.settled && it.exists());
        Self(files.map(|it| (it.path.as_str(), it)).collect())
    }

    fn find(&self, path: &Utf8Path, digest: Digest) -> Option<&'a Watched> {
        self.0.get(path.as_str()).copied().filter(|it| it.digest() == Some(digest))
    }

    /// Whether the file's stamp proves that it has this content.
    pub fn has_content(&self, path: &Utf8Path, digest: Digest) -> bool {
        self.find(path, digest).is_some_and(|it| Stamp::of(path) == it.stamp)
    }

    /// Like [`Watched::file`], but reuses the earlier record if that has the same content.
    pub fn file(&self, path: &Utf8Path, digest: Digest, clock: Clock) -> Watched {
        let new = || Watched::file(path.to_owned(), digest, clock);
        self.find(path, digest).cloned().unwrap_or_else(new)
    }
}
