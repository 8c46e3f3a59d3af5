//! Everything outside the project that a parse depended on: the files that it read, and the folders
//! in which a new file would have been found first.

use super::{Clock, Status, Watched, name_hash};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use mirrorc_scan::{Digest, Survey, digest};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::{fs::Metadata, sync::Arc};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Footprint {
    pub files: Vec<Watched>,
    folders: Vec<Watched>,
    /// Sorted hashes of each part of each included name. No other name in a folder matters.
    names: Vec<u64>,
    /// A file changed or went during the parse, so that this may not describe what was parsed.
    pub is_racing: bool,
    /// The text of one of the files holds the path of the project's root.
    pub names_root: bool,
    /// Its copies share this, so that a run need check only one of them.
    pub id: u64,
}

/// One reading of a file that is in no module.
pub struct Surveyed {
    /// From before it was read.
    metadata: Option<Metadata>,
    pub digest: Digest,
    pub survey: Survey,
    /// Its text holds the path of the project's root.
    pub names_root: bool,
}

impl Surveyed {
    /// One that is gone reads as empty, and makes its footprint a racing one.
    pub fn read(path: &Utf8Path, macros: &FxHashSet<&[u8]>, root: &Utf8Path) -> Self {
        let metadata = path.metadata().ok();
        let text = std::fs::read(path).unwrap_or_default();
        let names_root = memchr::memmem::find(&text, root.as_str().as_bytes()).is_some();
        Self { metadata, digest: digest(&text), survey: Survey::new(&text, macros), names_root }
    }
}

/// The folders that included names go through.
#[derive(Default)]
struct Tree(FxHashMap<u64, Tree>);

impl Footprint {
    /// `includes` gives each included name with the file that it stands in.
    pub fn new<'a>(
        files: &[(&'a Utf8Path, Arc<Surveyed>)],
        includes: impl Iterator<Item = (&'a Utf8Path, &'a str)>,
        searched: &[Utf8PathBuf],
        clock: Clock,
    ) -> Self {
        let mut bases: FxHashSet<&str> = searched.iter().map(|folder| folder.as_str()).collect();
        let mut climbed = FxHashSet::default();
        let (mut tree, mut names, mut seen) =
            (Tree::default(), FxHashSet::default(), FxHashSet::default());
        // A name that a macro makes is in no survey, but the file that it led to is known.
        let found = files.iter().flat_map(|&(path, _)| {
            let below = searched
                .iter()
                .filter_map(move |folder| path.as_str().strip_prefix(folder.as_str()));
            below.filter_map(move |name| Some((path, name.strip_prefix(['/', '\\'])?)))
        });
        for (file, name) in includes.chain(found) {
            let beside = file.as_str().rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder);
            bases.insert(beside);
            let path = Utf8Path::new(name);
            if name.contains("..") || path.has_root() {
                let from = searched.iter().map(|folder| folder.as_path()).chain([beside.into()]);
                climbed.extend(from.filter_map(|from| Some(from.join(path.parent()?))));
            }
            if seen.insert(name) {
                let parts =
                    path.components().filter(|part| matches!(part, Utf8Component::Normal(_)));
                let parts: Vec<_> = parts.map(|part| name_hash(part.as_str())).collect();
                names.extend(&parts);
                let folders = &parts[..parts.len().saturating_sub(1)];
                folders.iter().fold(&mut tree, |tree, &part| tree.0.entry(part).or_default());
            }
        }

        let names_root = files.iter().any(|(_, read)| read.names_root);
        let files = files
            .iter()
            .map(|(path, it)| Watched::read(path, it.metadata.as_ref(), it.digest, clock));
        let mut footprint = Self {
            files: files.collect(),
            names: names.into_iter().collect(),
            names_root,
            ..Self::default()
        };
        footprint.id = fastrand::u64(..);
        footprint.names.sort_unstable();
        let leaf = Tree::default();
        let bases = bases.into_iter().map(|base| (Utf8PathBuf::from(base), &tree));
        let mut pending: Vec<_> =
            bases.chain(climbed.into_iter().map(|path| (path, &leaf))).collect();
        let mut listed: FxHashMap<String, Vec<String>> = FxHashMap::default();
        while let Some((folder, tree)) = pending.pop() {
            let entries = listed.entry(folder.to_string()).or_insert_with(|| {
                let (watched, entries) =
                    Watched::folder(folder.clone(), &|name, _| footprint.matters(name), clock);
                footprint.folders.push(watched);
                entries
            });
            let below = entries
                .iter()
                .filter_map(|name| Some((folder.join(name), tree.0.get(&name_hash(name))?)));
            pending.extend(below.filter(|(path, _)| path.is_dir()));
        }
        // A folder that is busy with other things, such as a build's, does not count.
        let gained = |folder: &Watched| {
            let entries = listed[folder.path.as_str()].iter().map(|name| folder.path.join(name));
            entries
                .filter(|path| path.is_file())
                .any(|path| Watched::by_stamp(path, clock).is_racing(clock))
        };
        footprint.is_racing =
            footprint.files.iter().any(|file| file.is_racing(clock) || !file.exists())
                || footprint.folders.iter().any(|folder| folder.is_racing(clock) && gained(folder));
        footprint
    }

    fn matters(&self, name: &str) -> bool {
        matters(&self.names, name)
    }

    /// The greatest change, and a path that has it.
    pub fn status(&self) -> (Status, Option<&Utf8Path>) {
        let watched = self.files.par_iter().chain(&self.folders);
        let statuses = watched
            .map(|watched| (watched.status(&|name, _| self.matters(name)), Some(&*watched.path)));
        statuses.max_by_key(|&(status, _)| status).unwrap_or((Status::Same, None))
    }

    /// As [`Watched::renew`], and gives the greatest change.
    pub fn renew(&mut self, clock: Clock) -> Status {
        let watched = self.files.par_iter_mut().chain(&mut self.folders);
        let statuses = watched.map(|it| it.renew(&|name, _| matters(&self.names, name), clock));
        let status = statuses.max().unwrap_or(Status::Same);
        if status != Status::Same {
            self.id = fastrand::u64(..);
        }
        status
    }
}

/// A folder of numbered versions, as GCC has, matters whatever is included.
fn matters(names: &[u64], name: &str) -> bool {
    names.binary_search(&name_hash(name)).is_ok() || name.bytes().all(|b| b.is_ascii_digit())
}
