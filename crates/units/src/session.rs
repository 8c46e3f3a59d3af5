//! The state that all parses of one run share.

use crate::external_inputs::ExternalInputs;
use crate::sources::ProjectSources;
use crate::workers::{Urgency, Workers, lock};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_cache::{Clock, Status, Store, Watched, digest};
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_parse::{ParseReply, Worker};
use mirrorc_scan::{DirectiveKind, ExternalScan, HeaderId, canonical};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

/// An external file's state and scan, both from the same read.
pub(crate) struct ExternalFile {
    pub file: Watched,
    pub scan: ExternalScan,
    /// The file contains the path of the project's root.
    pub names_root: bool,
}

pub struct ParseSession {
    pub sources: Arc<ProjectSources>,
    store: Option<Arc<Store>>,
    pub workers: Workers,
    pub(crate) clock: Clock,
    /// Every macro that a header of the project defines or undefines.
    pub(crate) macros: FxHashSet<Box<[u8]>>,
    external_files: SharedMemo<String, Arc<ExternalFile>>,
    /// The results of [`Self::change_in`], by [`ExternalInputs::id`].
    changes: SharedMemo<u64, (Status, Option<Utf8PathBuf>)>,
    /// The threads that are still writing to the cache.
    background: Mutex<Vec<JoinHandle<()>>>,
}

impl ParseSession {
    /// Creates a session. The caller must call [`Self::finish`] before the run ends.
    pub fn new(
        sources: Arc<ProjectSources>,
        store: Option<Arc<Store>>,
        workers: Workers,
        clock: Clock,
    ) -> Arc<Self> {
        let directives = sources.headers.iter().flat_map(|header| &header.scan.directives);
        let macros = directives.filter_map(|directive| match &directive.kind {
            DirectiveKind::Define { name, .. } | DirectiveKind::Undefine { name } => {
                Some(name.as_bytes().into())
            }
            _ => None,
        });
        let macros = macros.collect();
        let (external_files, changes, background) = Default::default();
        Arc::new(Self {
            sources,
            store,
            workers,
            clock,
            macros,
            external_files,
            changes,
            background,
        })
    }

    /// Waits until the background threads have written their cache entries.
    pub fn finish(&self) {
        let _span = tracing::info_span!("wait for the cache").entered();
        for thread in std::mem::take(&mut *lock(&self.background)) {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }

    /// Runs work that only benefits later runs on another thread, while this run writes its output.
    pub(crate) fn in_background(self: &Arc<Self>, work: impl FnOnce(&Self) + Send + 'static) {
        let session = self.clone();
        let thread = std::thread::Builder::new().spawn(move || work(&session));
        lock(&self.background).extend(thread);
    }

    pub(crate) fn store(&self) -> Option<&Store> {
        self.store.as_deref()
    }

    pub(crate) fn root(&self) -> &Utf8Path {
        &self.sources.project.root
    }

    /// Runs `work` on a worker that reads `headers` from memory.
    pub(crate) fn with_worker<T>(
        &self,
        urgency: Urgency,
        headers: impl IntoIterator<Item = HeaderId>,
        work: impl FnOnce(&mut Worker) -> Result<T>,
    ) -> Result<T> {
        let files = self.sources.supplied(headers);
        if self.sources.have_changed() {
            return Err(Diagnostic::new(Code::UnreadableInput, "a header has just changed").into());
        }
        self.workers.with(urgency, &files, work)
    }

    /// Returns whether clang read a header of the project from disk, under any path.
    pub(crate) fn has_read_a_header_from_disk(&self, parsed: &ParseReply) -> bool {
        let headers = &self.sources.headers;
        let from_disk = parsed.output.entered.par_iter().filter(|file| file.seen.is_some());
        let read: Vec<_> = from_disk.map(|file| self.external_file(&file.path)).collect();
        // Comparing digests first is faster than resolving the links in every path.
        let digests: FxHashSet<_> = headers.iter().map(|header| Some(header.digest)).collect();
        read.iter().any(|it| {
            headers.find(&it.file.path).is_some()
                || (digests.contains(&it.file.digest())
                    && canonical(&it.file.path).is_some_and(|real| headers.find(&real).is_some()))
        })
    }

    /// Reads and scans an external file once. A missing file counts as empty, and makes the inputs
    /// that contain it unreliable.
    pub(crate) fn external_file(&self, path: &Utf8Path) -> Arc<ExternalFile> {
        remembered(&self.external_files, path.to_string(), || {
            let before = path.metadata().ok();
            let text = std::fs::read(path).unwrap_or_default();
            Arc::new(ExternalFile {
                file: Watched::read(path, before.as_ref(), digest(&text), self.clock),
                scan: ExternalScan::new(&text, &self.macros),
                names_root: memchr::memmem::find(&text, self.root().as_str().as_bytes()).is_some(),
            })
        })
    }

    /// Returns the greatest change among the inputs, and a path that has that change.
    pub(crate) fn change_in(&self, inputs: &ExternalInputs) -> (Status, Option<Utf8PathBuf>) {
        remembered(&self.changes, inputs.id, || {
            // A file that has joined a module counts as changed, because its markers now apply.
            let mut files = inputs.files.iter().map(|file| &*file.path);
            let (status, path) = match files.find(|path| !self.sources.is_external(path)) {
                Some(joined) => (Status::Changed, Some(joined)),
                None => inputs.status(),
            };
            (status, path.map(Utf8Path::to_owned))
        })
    }
}

pub type SharedMemo<K, V> = Mutex<FxHashMap<K, V>>;

/// Returns the memoised value, or computes it. The lock is not held while `make` runs.
pub fn remembered<K: Eq + Hash, V: Clone>(
    memo: &SharedMemo<K, V>,
    key: K,
    make: impl FnOnce() -> V,
) -> V {
    let known = lock(memo).get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = make();
        lock(memo).entry(key).or_insert(value).clone()
    })
}
