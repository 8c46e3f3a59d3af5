//! The headers of the project, and those outside it as they are met.

use crate::Sources;
use camino::Utf8Path;
use mirrorc_scan::{Header, Include, Resolver, Scan, SearchPath};
use rustc_hash::FxHashMap;
use typed_arena::Arena;

/// An index into [`Files::all`]. For a header of the project it is its `HeaderId`.
pub type FileId = usize;

pub struct Files<'a> {
    pub sources: &'a Sources,
    pub all: Vec<&'a Header>,
    externals: &'a Arena<Header>,
    by_path: FxHashMap<&'a str, FileId>,
    resolver: Resolver<'a>,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a Sources, externals: &'a Arena<Header>) -> Self {
        let all: Vec<_> = sources.headers.iter().collect();
        let by_path = all.iter().enumerate().map(|(id, file)| (file.path.as_str(), id)).collect();
        Self { sources, all, externals, by_path, resolver: Resolver::new(&sources.headers) }
    }

    /// The file that an include in the folder `beside` leads to, if it can be read.
    pub fn find(
        &mut self,
        include: &Include,
        beside: Option<&Utf8Path>,
        search: &SearchPath,
    ) -> Option<FileId> {
        let path = self.resolver.resolve(include, beside, search)?;
        if let Some(&id) = self.by_path.get(path.as_str()) {
            return Some(id);
        }
        let text = std::fs::read(&path).ok()?;
        let file = Header { path, digest: Default::default(), scan: Scan::new(&text), text };
        let file = &*self.externals.alloc(file);
        self.by_path.insert(file.path.as_str(), self.all.len());
        self.all.push(file);
        Some(self.all.len() - 1)
    }
}
