//! Chooses the marked headers that a translation unit includes, and lists what each one includes.

use crate::plan::TranslationUnit;
use crate::sources::Sources;
use mirrorc_scan::HeaderId;

pub struct Order {
    /// The header of each section after the preamble.
    pub roots: Vec<HeaderId>,
    /// For each section, the headers that it is the first to include, directly or not, in any `#if`
    /// branch.
    pub reached: Vec<Vec<HeaderId>>,
}

impl Order {
    /// Selects the translation unit's own marked headers, and the marked headers of dependencies
    /// that those include.
    pub fn of_included(unit: &TranslationUnit, sources: &Sources) -> Self {
        let own = unit.roots.iter().filter(|&&id| unit.modules.contains(&sources.owners[id]));
        let mut is_included = vec![false; sources.headers.len()];
        reach(own.chain(&unit.forced).copied().collect(), unit, &mut is_included);
        Self::new(unit.roots.iter().copied().filter(|&id| is_included[id]).collect(), unit, sources)
    }

    /// Selects all marked headers of the translation unit's modules and of their dependencies.
    pub fn of_all(unit: &TranslationUnit, sources: &Sources) -> Self {
        Self::new(unit.roots.clone(), unit, sources)
    }

    fn new(roots: Vec<HeaderId>, unit: &TranslationUnit, sources: &Sources) -> Self {
        let mut seen = vec![false; sources.headers.len()];
        let mut reached = vec![reach(unit.forced.clone(), unit, &mut seen)];
        reached.extend(roots.iter().map(|&id| reach(vec![id], unit, &mut seen)));
        Self { roots, reached }
    }

    /// Returns the order of the preamble alone.
    pub fn front(&self) -> Self {
        Self { roots: Vec::new(), reached: self.reached[..1].to_vec() }
    }
}

/// Returns `pending` and all that they include, except the headers that are already `seen`, and
/// marks them as seen.
fn reach(mut pending: Vec<HeaderId>, unit: &TranslationUnit, seen: &mut [bool]) -> Vec<HeaderId> {
    let mut reached = Vec::new();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut seen[id], true) {
            reached.push(id);
            pending.extend(unit.graph.included_headers(id));
        }
    }
    reached
}
