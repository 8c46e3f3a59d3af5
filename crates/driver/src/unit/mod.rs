//! Turns modules into translation units, and parses each as cheaply as the cache allows.
//!
//! One canonical text defines a unit's result. Its step 0 holds the forced includes and the
//! external includes that can be hoisted; each further step includes one marked header. A
//! checkpoint is a precompiled header of the first steps, stored with what they were found to hold.

mod checkpoint;
mod common;
mod explain;
mod hidden;
mod hoist;
mod influence;
mod needs;
mod order;
mod outside;
mod packing;
mod parse;
mod pasting;
mod patch;
mod plan;
mod route;
mod schedule;
mod segment;
mod steps;
mod stops;
mod verify;
mod workers;

pub use explain::History;
pub use parse::UnitResult;
pub use plan::{Unit, plan};
pub use schedule::parse_all;
pub use workers::Workers;

use crate::cache::{Clock, Footprint, Key, Status, Store, Surveyed};
use crate::{Progress, Sources};
use camino::{Utf8Path, Utf8PathBuf};
use checkpoint::Link;
use influence::Outlines;
use mirrorc_diagnostics::Result;
use mirrorc_parse::{Job, Names, Parsed, Worker};
use mirrorc_scan::DirectiveKind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// What the parses of one run share.
pub struct Context<'a> {
    sources: &'a Sources,
    store: Option<&'a Store>,
    workers: &'a Workers,
    history: &'a History,
    clock: Clock,
    progress: Progress<'a>,
    /// Every macro that a header of the project defines or undefines.
    macros: FxHashSet<&'a [u8]>,
    /// Those, and the other words that a survey looks for.
    asked: FxHashSet<&'a [u8]>,
    outlines: Outlines,
    surveys: Memo<String, Arc<Surveyed>>,
    /// By [`Footprint::id`].
    changes: Memo<u64, (Status, Option<Utf8PathBuf>)>,
    commons: Memo<Key, Arc<OnceLock<Option<Link>>>>,
}

impl<'a> Context<'a> {
    pub fn new(
        sources: &'a Sources,
        store: Option<&'a Store>,
        workers: &'a Workers,
        history: &'a History,
        clock: Clock,
        progress: Progress<'a>,
    ) -> Self {
        let directives = sources.headers.iter().flat_map(|header| &header.scan.directives);
        let macros = directives.filter_map(|directive| match &directive.kind {
            DirectiveKind::Define { name, .. } | DirectiveKind::Undefine { name } => {
                Some(name.as_bytes())
            }
            _ => None,
        });
        let macros: FxHashSet<_> = macros.collect();
        Self {
            sources,
            store,
            workers,
            history,
            clock,
            progress,
            outlines: Outlines::new(sources, &macros, store),
            asked: macros.iter().copied().chain(common::words_to_survey(sources)).collect(),
            macros,
            surveys: Mutex::default(),
            changes: Mutex::default(),
            commons: Mutex::default(),
        }
    }

    fn root(&self) -> &'a Utf8Path {
        &self.sources.project.root
    }

    /// Of the names that clang has found in each header, it keeps only those that the outline lacks.
    fn parse(&self, worker: &mut Worker, job: &Job) -> Result<Parsed> {
        let mut parsed = worker.parse(job)?;
        for file in &mut parsed.findings.entered {
            let Names { declared, functions, has_nameless, .. } = &mut file.names;
            match self.sources.headers.find(&file.path) {
                Some(id) => self.outlines.of(id).drop_listed(declared),
                None => declared.clear(),
            }
            // A template may find a function by its arguments.
            *has_nameless |= functions.drain(..).any(|it| declared.binary_search(&it).is_ok());
        }
        Ok(parsed)
    }

    fn survey(&self, path: &Utf8Path) -> Arc<Surveyed> {
        let read = || Arc::new(Surveyed::read(path, &self.asked, self.root()));
        remembered(&self.surveys, path.to_string(), read)
    }

    /// The greatest change in a footprint, and a path that has it.
    fn change_in(&self, footprint: &Footprint) -> (Status, Option<Utf8PathBuf>) {
        remembered(&self.changes, footprint.id, || {
            // A file that has joined a module is read with its markers now.
            let mut files = footprint.files.iter().map(|file| &*file.path);
            let (status, path) = match files.find(|path| self.sources.headers.find(path).is_some())
            {
                Some(joined) => (Status::Changed, Some(joined)),
                None => footprint.status(),
            };
            (status, path.map(Utf8Path::to_owned))
        })
    }
}

type Memo<K, V> = Mutex<FxHashMap<K, V>>;

/// The lock is not held while `make` runs.
fn remembered<K: Eq + Hash, V: Clone>(memo: &Memo<K, V>, key: K, make: impl FnOnce() -> V) -> V {
    let lock = || memo.lock().unwrap_or_else(PoisonError::into_inner);
    let known = lock().get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = make();
        lock().entry(key).or_insert(value).clone()
    })
}
