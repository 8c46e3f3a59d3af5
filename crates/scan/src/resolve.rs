//! Finds the file that an `#include` names, as a compiler would.

use crate::{
    FOLDS_CASE, HeaderId, Headers, Include, IncludeTarget, ScannedHeader, canonical, native,
};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::sync::Arc;

/// The include folders that a project names. The compiler's own folders come after them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SearchPath {
    /// The folders of `-iquote`.
    pub quoted: Vec<Utf8PathBuf>,
    /// The folders of `-I`.
    pub user: Vec<Utf8PathBuf>,
    /// The folders of `-isystem`.
    pub system: Vec<Utf8PathBuf>,
}

impl SearchPath {
    pub fn folders(&self, angled: bool) -> impl Iterator<Item = &Utf8PathBuf> {
        let quoted = if angled { &[] } else { self.quoted.as_slice() };
        quoted.iter().chain(&self.user).chain(&self.system)
    }
}

/// Resolves includes. It caches what it reads from the disk, so it is valid for one run only.
pub struct IncludeResolver<'a> {
    headers: &'a Headers,
    /// The lower-case file names in each folder. Most lookups fail, and this answers them without a
    /// system call.
    listings: FxHashMap<String, FxHashSet<String>>,
    files: FxHashMap<String, Option<Utf8PathBuf>>,
    folders: FxHashMap<String, Option<Utf8PathBuf>>,
    /// For each header, its includes as far as they can be resolved without a search path.
    partial_targets: Vec<Option<Vec<PartialTarget>>>,
    /// An index for each distinct include that needs a search path.
    searched_includes: FxHashMap<&'a Include, usize>,
    /// Each search path seen so far, with the targets of those includes by index.
    searches: Vec<(Arc<SearchPath>, FxHashMap<usize, IncludeTarget>)>,
}

/// An include that is resolved, or the index of one that needs a search path.
#[derive(Clone)]
enum PartialTarget {
    Resolved(IncludeTarget),
    NeedsSearch(usize),
}

impl<'a> IncludeResolver<'a> {
    pub fn new(headers: &'a Headers) -> Self {
        Self {
            headers,
            listings: FxHashMap::default(),
            files: FxHashMap::default(),
            folders: FxHashMap::default(),
            partial_targets: vec![None; headers.len()],
            searched_includes: FxHashMap::default(),
            searches: Vec::new(),
        }
    }

    /// Returns the real path of the included file, or `None` if it is missing or is one of the
    /// compiler's own. `beside` is the folder of the including file.
    pub fn resolve(
        &mut self,
        include: &Include,
        beside: Option<&Utf8Path>,
        search: &SearchPath,
    ) -> Option<Utf8PathBuf> {
        let beside = beside.filter(|_| !include.angled);
        let folders = search.folders(include.angled).map(Utf8PathBuf::as_path);
        beside.into_iter().chain(folders).find_map(|folder| self.within(folder, &include.name))
    }

    /// Returns the real path of the file `name` in one folder.
    pub fn within(&mut self, folder: &Utf8Path, name: &str) -> Option<Utf8PathBuf> {
        let is_listed = match Utf8Path::new(name).components().next()? {
            Utf8Component::Normal(first) => self.lists(folder, &first.to_lowercase()),
            _ => true,
        };
        is_listed.then(|| self.real_file(native(folder.join(name)))).flatten()
    }

    /// Returns the index by which [`Self::edges`] identifies a search path.
    pub(crate) fn search_index(&mut self, search: &SearchPath) -> usize {
        self.searches.iter().position(|(known, _)| **known == *search).unwrap_or_else(|| {
            self.searches.push((search.clone().into(), FxHashMap::default()));
            self.searches.len() - 1
        })
    }

    /// Resolves each include of a header.
    pub(crate) fn edges(&mut self, id: HeaderId, search: usize) -> Vec<IncludeTarget> {
        let header = &self.headers[id];
        let includes = || header.scan.includes().map(|(_, include)| include);
        let partial_targets = self.partial_targets[id].take();
        let partial_targets = partial_targets
            .unwrap_or_else(|| includes().map(|it| self.partial_target(it, header)).collect());
        let edges = partial_targets.iter().zip(includes()).map(|(partial_target, include)| {
            match *partial_target {
                PartialTarget::Resolved(ref edge) => edge.clone(),
                PartialTarget::NeedsSearch(search_index) => {
                    self.searches[search].1.get(&search_index).cloned().unwrap_or_else(|| {
                        let found = self.resolve(include, None, &self.searches[search].0.clone());
                        let edge =
                            found.map_or(IncludeTarget::Unresolved, |path| self.edge_to(path));
                        self.searches[search].1.entry(search_index).or_insert(edge).clone()
                    })
                }
            }
        });
        let edges = edges.collect();
        self.partial_targets[id] = Some(partial_targets);
        edges
    }

    fn partial_target(&mut self, include: &'a Include, includer: &ScannedHeader) -> PartialTarget {
        if include.generated_stem().is_some() {
            return PartialTarget::Resolved(IncludeTarget::Generated);
        }
        let beside = includer.path.parent().filter(|_| !include.angled);
        let next = self.searched_includes.len();
        match beside.and_then(|folder| self.within(folder, &include.name)) {
            Some(path) => PartialTarget::Resolved(self.edge_to(path)),
            None => {
                PartialTarget::NeedsSearch(*self.searched_includes.entry(include).or_insert(next))
            }
        }
    }

    fn edge_to(&self, path: Utf8PathBuf) -> IncludeTarget {
        self.header(&path).map_or(IncludeTarget::External(path), IncludeTarget::Header)
    }

    pub fn header(&self, path: &Utf8Path) -> Option<HeaderId> {
        self.headers.find(path)
    }

    /// Returns the project's headers that are forced includes, or that a forced include includes.
    pub fn forced_headers(&mut self, paths: &[String], search: &SearchPath) -> Vec<HeaderId> {
        let mut forced = Vec::new();
        for path in paths.iter().map(Utf8Path::new) {
            if let Some(id) = self.header(path) {
                forced.push(id);
            } else if let Ok(outside) = ScannedHeader::read(path, &self.headers.names) {
                for (_, include) in outside.scan.includes() {
                    let found = self.resolve(include, path.parent(), search);
                    forced.extend(found.and_then(|path| self.header(&path)));
                }
            }
        }
        forced
    }

    fn lists(&mut self, folder: &Utf8Path, name: &str) -> bool {
        if let Some(listing) = self.listings.get(folder.as_str()) {
            return listing.contains(name);
        }
        let entries = folder.read_dir_utf8().into_iter().flatten().flatten();
        let listing = entries.map(|entry| entry.file_name().to_lowercase()).collect();
        self.listings.entry(folder.to_string()).or_insert(listing).contains(name)
    }

    fn real_file(&mut self, path: Utf8PathBuf) -> Option<Utf8PathBuf> {
        if self.headers.find(&path).is_some() {
            return Some(path);
        }
        let folders = &mut self.folders;
        let real = self.files.entry(path.into_string()).or_insert_with_key(|path| {
            let path = Utf8Path::new(path);
            let metadata = path.symlink_metadata().ok()?;
            if metadata.is_symlink() || FOLDS_CASE {
                return canonical(path).filter(|real| real.is_file());
            }
            let folder = path.parent().filter(|_| metadata.is_file())?;
            let folder = folders.entry(folder.to_string()).or_insert_with(|| canonical(folder));
            Some(folder.as_ref()?.join(path.file_name()?))
        });
        real.clone()
    }
}
