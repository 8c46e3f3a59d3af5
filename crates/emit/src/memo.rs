//! The record of which types the templates have read. A later run uses it to decide what to render
//! again.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The record of one run. It is valid for a later run whose model differs only in the members of
/// types.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RenderMemo {
    /// The path that each rendering of each output produced, in order, or `None` if `when` was
    /// false.
    pub paths: Vec<Option<String>>,
    pub by_stem: BTreeMap<String, Rendering>,
}

/// The record of the renderings for the headers with one stem.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rendering {
    pub read: BTreeSet<String>,
    /// A rendering that has warned is repeated in every run, since its warnings are not stored.
    pub has_warned: bool,
}

impl RenderMemo {
    /// Returns the stems to render again, in addition to the `changed` ones.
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
