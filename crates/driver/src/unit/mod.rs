//! Turns modules into translation units, and parses each as cheaply as the cache allows.
//!
//! One canonical text defines a unit's result. Its step 0 holds the forced includes and the
//! external includes that can be hoisted; each further step includes one marked header. A
//! checkpoint is a precompiled header of the first steps, stored with what they were found to hold.

mod checkpoint;
mod explain;
mod hoist;
mod influence;
mod parse;
mod patch;
mod plan;
mod route;
mod segment;
mod steps;
mod stops;
mod verify;
mod workers;

pub use explain::History;
pub use parse::{UnitResult, parse_all};
pub use plan::{Unit, plan};
pub use workers::Workers;

use crate::cache::{Clock, Store, Surveyed};
use crate::{Progress, Sources};
use camino::Utf8Path;
use influence::Outlines;
use mirrorc_scan::DirectiveKind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex, PoisonError};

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
    outlines: Outlines,
    surveys: Mutex<FxHashMap<String, Arc<Surveyed>>>,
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
        Self {
            sources,
            store,
            workers,
            history,
            clock,
            progress,
            macros: macros.collect(),
            outlines: Outlines::new(sources, store),
            surveys: Mutex::default(),
        }
    }

    fn survey(&self, path: &Utf8Path) -> Arc<Surveyed> {
        let surveys = || self.surveys.lock().unwrap_or_else(PoisonError::into_inner);
        let known = surveys().get(path.as_str()).cloned();
        known.unwrap_or_else(|| {
            let surveyed = Arc::new(Surveyed::read(path, &self.macros));
            surveys().insert(path.to_string(), surveyed.clone());
            surveyed
        })
    }
}
