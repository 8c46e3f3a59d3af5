//! The record of what templates have read, from which a later run tells what to render again.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What a run has rendered. It serves a later run whose model differs only in the members of types.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RenderMemo {
    /// The path that each rendering of each output gave, in order, or `None` where `when` was false.
    pub paths: Vec<Option<String>>,
    pub by_stem: BTreeMap<String, Rendering>,
}

/// All that was rendered for the headers with one stem.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rendering {
    pub read: BTreeSet<String>,
    /// Only rendering it again repeats its warnings.
    pub has_warned: bool,
}

impl RenderMemo {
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
