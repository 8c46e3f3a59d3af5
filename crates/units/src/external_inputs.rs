//! Records the inputs of a parse that are outside the project: the files that it read, and the
//! folders in which it looked for a file.
//!
//! A new file can hide an old one, or change the answer of a `__has_include`. The include folders
//! are therefore watched for every name that an `#include` or a `__has_include` spells out, in any
//! `#if` branch.
//!
//! Some forms spell out no name, and then any new file below the include folders causes a parse.
//! They are `__has_include(MACRO)`, words from which `##` could build `__has_include`, and `#define
//! FOUND __has_include(<sdk/config.h>)` where `sdk`, `config` or `h` may be a macro. A file with
//! `#embed MACRO` is parsed on every run.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use mirrorc_cache::{Clock, Status, Watched};
use mirrorc_scan::{FileLookups, MacroHazards};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

/// The external files and folders that a parse depended on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ExternalInputs {
    pub files: Vec<Watched>,
    /// The searched folders, and the dangling symbolic links in them.
    folders: Vec<Watched>,
    /// The sorted hashes of each component of each name that was looked up. Other names in a folder
    /// are ignored. `None` means that every name matters.
    names: Option<Vec<u64>>,
    /// This record may not describe what was parsed, as when a file changed during the parse. No
    /// result that depends on it is stored.
    pub is_unreliable: bool,
    /// One of the files contains the path of the project's root.
    pub names_root: bool,
    /// The hazards in these files and in all that were parsed before them.
    pub(crate) hazards: MacroHazards,
    /// An id that all copies share, so that a run checks only one of them.
    pub id: u64,
}

/// The file names that a parse may have looked up.
#[derive(Clone, Default)]
pub struct LookupNames {
    pub(crate) names: FxHashSet<String>,
    /// The folders of the including files, where a quoted name is looked up first.
    beside: FxHashSet<String>,
    /// Each name that is absolute or contains `..`, with the folder of the including file.
    non_local: FxHashSet<(String, String)>,
    /// Some name comes from a macro, so it may be any name.
    has_computed_name: bool,
    pub(crate) hazards: MacroHazards,
}

fn folder_of(file: &Utf8Path) -> &str {
    file.as_str().rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
}

fn insert(set: &mut FxHashSet<String>, text: &str) {
    if !set.contains(text) {
        set.insert(text.to_owned());
    }
}

impl LookupNames {
    /// Adds names that occur in `file`.
    pub fn add<'a>(&mut self, file: &Utf8Path, names: impl IntoIterator<Item = &'a str>) {
        insert(&mut self.beside, folder_of(file));
        for name in names {
            insert(&mut self.names, name);
            if name.contains("..") || Utf8Path::new(name).has_root() {
                self.non_local.insert((name.to_owned(), folder_of(file).to_owned()));
            }
        }
    }

    pub(crate) fn add_lookups(&mut self, file: &Utf8Path, lookups: &FileLookups) {
        self.add(file, lookups.probed.iter().chain(&lookups.embedded).map(String::as_str));
        self.has_computed_name |= lookups.probes_any_name;
        self.hazards.extend(&lookups.hazards);
    }

    /// Returns whether clang may have looked up any name at all.
    pub(crate) fn is_open_ended(&self) -> bool {
        self.has_computed_name
            || self.hazards.can_spell_an_operator()
            || self.hazards.can_change_a_name()
    }

    /// Adds each name by which clang may have found `file`. If a macro builds the name of an
    /// `#include`, no directive shows it, but the included file is known.
    pub fn add_names_of(&mut self, file: &Utf8Path, searched: &[Utf8PathBuf]) {
        let below = searched.iter().filter_map(|it| file.as_str().strip_prefix(it.as_str()));
        self.add(file, below.filter_map(|name| name.strip_prefix(['/', '\\'])));
    }

    /// Returns the same names, without the folders of the including files.
    pub(crate) fn in_search_path_only(&self) -> Self {
        Self { beside: FxHashSet::default(), ..self.clone() }
    }
}

/// A trie of the folder components in the names that were looked up.
#[derive(Default)]
struct FolderTree(FxHashMap<u64, FolderTree>);

/// Hashes a name without regard to case, because some file systems ignore case.
fn name_hash(name: &str) -> u64 {
    use std::hash::{Hash, Hasher};
    let mut hasher = rustc_hash::FxHasher::default();
    name.chars().flat_map(char::to_lowercase).for_each(|letter| letter.hash(&mut hasher));
    hasher.finish()
}

/// Returns whether a folder entry could affect a lookup. A numbered folder always can, because GCC
/// keeps each of its versions in one.
fn matters(names: Option<&[u64]>, name: &str) -> bool {
    names.map_or(!name.starts_with('.'), |names| {
        names.binary_search(&name_hash(name)).is_ok() || name.bytes().all(|b| b.is_ascii_digit())
    })
}

impl ExternalInputs {
    /// Watches `files`, and each place below the `searched` folders where one of the `looked_up`
    /// names could appear. It never watches the output folder `out`.
    pub fn new(
        files: Vec<Watched>,
        looked_up: &LookupNames,
        searched: &[Utf8PathBuf],
        out: &Utf8Path,
        clock: Clock,
    ) -> Self {
        let (mut tree, mut names) = (FolderTree::default(), Vec::new());
        let in_frameworks = looked_up.names.iter().flat_map(|name| names_in_frameworks(name));
        for name in looked_up.names.iter().cloned().chain(in_frameworks) {
            let parts = Utf8Path::new(&name).components();
            let parts = parts.filter(|part| matches!(part, Utf8Component::Normal(_)));
            let parts: Vec<_> = parts.map(|part| name_hash(part.as_str())).collect();
            let folders = &parts[..parts.len().saturating_sub(1)];
            folders.iter().fold(&mut tree, |tree, &part| tree.0.entry(part).or_default());
            names.extend(parts);
        }
        names.sort_unstable();
        names.dedup();
        let names = (!looked_up.is_open_ended()).then_some(names);

        let bases = searched.iter().map(|folder| folder.as_str());
        let bases: FxHashSet<_> =
            bases.chain(looked_up.beside.iter().map(String::as_str)).collect();
        let mut further = non_local_folders(looked_up, searched);
        if looked_up.is_open_ended() {
            further.extend(bases.iter().flat_map(|base| folders_below(base, out)));
        }
        let leaf = FolderTree::default();
        let bases = bases.into_iter().map(|base| (Utf8PathBuf::from(base), &tree));
        let mut pending: Vec<_> = bases.chain(further.into_iter().map(|it| (it, &leaf))).collect();

        let mut folders = Vec::new();
        let mut listed: FxHashMap<String, Vec<String>> = FxHashMap::default();
        let matters = |name: &str, _| matters(names.as_deref(), name);
        while let Some((folder, tree)) = pending.pop() {
            let entries = listed.entry(folder.to_string()).or_insert_with(|| {
                let (watched, entries) = Watched::folder(folder.clone(), &matters, clock);
                folders.push(watched);
                entries
            });
            let below = entries
                .iter()
                .filter_map(|name| Some((tree.0.get(&name_hash(name))?, folder.join(name))));
            pending
                .extend(below.filter(|(_, path)| path.is_dir()).map(|(tree, path)| (path, tree)));
        }

        // A recently modified folder counts only if a relevant file in it is recent too. A build
        // folder changes all the time.
        let gained = |folder: &Watched| {
            let entries = listed[folder.path.as_str()].iter().map(|name| folder.path.join(name));
            entries
                .filter(|path| path.is_file())
                .any(|path| Watched::by_stamp(path, clock).is_racing(clock))
        };
        let is_unreliable = files.iter().any(|file| file.is_racing(clock) || !file.exists())
            || folders.iter().any(|folder| folder.is_racing(clock) && gained(folder));
        // The target of a dangling symbolic link can appear without a change to the link's folder.
        let entries = listed.iter().flat_map(|(folder, names)| {
            names.iter().map(move |name| Utf8Path::new(folder).join(name))
        });
        folders
            .extend(entries.filter(|path| !path.exists()).map(|path| Watched::link(path, clock)));
        let (hazards, id) = (looked_up.hazards.clone(), fastrand::u64(..));
        Self { files, folders, names, is_unreliable, names_root: false, hazards, id }
    }

    /// Returns the greatest change among the inputs, and a path that has that change.
    pub fn status(&self) -> (Status, Option<&Utf8Path>) {
        let matters = |name: &str, _| matters(self.names.as_deref(), name);
        let watched = self.files.par_iter().chain(&self.folders);
        let statuses = watched.map(|watched| (watched.status(&matters), Some(&*watched.path)));
        statuses.max_by_key(|&(status, _)| status).unwrap_or((Status::Same, None))
    }

    /// Calls [`Watched::renew`] on each input, and returns the greatest change.
    pub fn renew(&mut self, clock: Clock) -> Status {
        let matters = |name: &str, _| matters(self.names.as_deref(), name);
        let watched = self.files.par_iter_mut().chain(&mut self.folders);
        let status = watched.map(|it| it.renew(&matters, clock)).max().unwrap_or(Status::Same);
        if status != Status::Same {
            self.id = fastrand::u64(..);
        }
        status
    }
}

/// Returns the paths at which clang looks for a name such as `Sound/Mixer.h` in a folder of
/// frameworks.
fn names_in_frameworks(name: &str) -> impl Iterator<Item = String> {
    name.split_once('/').into_iter().flat_map(|(framework, rest)| {
        ["Headers", "PrivateHeaders"].map(|folder| format!("{framework}.framework/{folder}/{rest}"))
    })
}

/// Returns the folders in which clang looks for the names that are absolute or contain `..`.
fn non_local_folders(looked_up: &LookupNames, searched: &[Utf8PathBuf]) -> FxHashSet<Utf8PathBuf> {
    let mut folders = FxHashSet::default();
    for (name, beside) in &looked_up.non_local {
        let starts = searched.iter().map(|folder| folder.as_path()).chain([Utf8Path::new(beside)]);
        folders.extend(starts.filter_map(|start| Some(start.join(Utf8Path::new(name).parent()?))));
    }
    folders
}

fn folders_below(base: &str, out: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> {
    let entries = WalkDir::new(base).follow_links(true).into_iter().filter_entry(move |entry| {
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.file_type().is_dir() && !is_hidden && entry.path() != out
    });
    entries.flatten().filter_map(|entry| entry.into_path().try_into().ok())
}
