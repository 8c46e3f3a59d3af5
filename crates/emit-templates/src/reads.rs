//! Notes whose types a template looks at, so that a later run can tell whether to render it again.
//!
//! A template reaches the members of a type only through that type's own value, which reports each
//! use here. One rendering stays on one thread.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// The position of a header's stem in [`View::stems`](crate::view::View::stems).
pub type StemId = usize;

thread_local! {
    static READ: RefCell<FxHashSet<StemId>> = RefCell::default();
}

pub fn note(stem: StemId) {
    READ.with_borrow_mut(|read| read.insert(stem));
}

/// Gives the stems that this thread has read since the last call.
pub fn take() -> FxHashSet<StemId> {
    READ.take()
}

/// What a run has rendered. It serves a later run whose model differs only in the members of types.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Memo {
    /// The path that each rendering of each output gave, in order, or `None` where `when` was false.
    pub(crate) paths: Vec<Option<String>>,
    pub(crate) by_stem: BTreeMap<String, Rendering>,
}

/// All that was rendered for the headers with one stem.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Rendering {
    pub read: BTreeSet<String>,
    /// Only rendering it again repeats its warnings.
    pub has_warned: bool,
}

impl Memo {
    /// The stems to render again, beside the `changed` ones.
    pub fn stale<'a>(&'a self, changed: &FxHashSet<&str>) -> Vec<&'a str> {
        let stale = self.by_stem.iter().filter(|(_, rendering)| {
            rendering.has_warned || rendering.read.iter().any(|it| changed.contains(it.as_str()))
        });
        stale.map(|(stem, _)| stem.as_str()).collect()
    }

    pub fn has_same_files(&self, other: &Self) -> bool {
        self.paths == other.paths
    }
}
