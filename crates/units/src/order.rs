//! Which marked headers a unit includes, and what each brings with it.

use crate::plan::TranslationUnit;
use crate::sources::Sources;
use mirrorc_scan::HeaderId;

pub struct Order {
    /// One for each step after the first.
    pub roots: Vec<HeaderId>,
    /// The headers that each step is the first to reach, in any `#if` branch.
    pub reached: Vec<Vec<HeaderId>>,
}

impl Order {
    /// The unit's own marked headers, and those of its dependencies that these include.
    pub fn of_included(unit: &TranslationUnit, sources: &Sources) -> Self {
        let own = unit.roots.iter().filter(|&&id| unit.modules.contains(&sources.owners[id]));
        let mut is_included = vec![false; sources.headers.len()];
        reach(own.chain(&unit.forced).copied().collect(), unit, &mut is_included);
        Self::new(unit.roots.iter().copied().filter(|&id| is_included[id]).collect(), unit, sources)
    }

    /// All the marked headers of the unit's modules and of their dependencies.
    pub fn of_all(unit: &TranslationUnit, sources: &Sources) -> Self {
        Self::new(unit.roots.clone(), unit, sources)
    }

    fn new(roots: Vec<HeaderId>, unit: &TranslationUnit, sources: &Sources) -> Self {
        let mut seen = vec![false; sources.headers.len()];
        let mut reached = vec![reach(unit.forced.clone(), unit, &mut seen)];
        reached.extend(roots.iter().map(|&id| reach(vec![id], unit, &mut seen)));
        Self { roots, reached }
    }

    /// Step 0 alone.
    pub fn front(&self) -> Self {
        Self { roots: Vec::new(), reached: self.reached[..1].to_vec() }
    }
}

/// Marks and gives `pending` and all that they include, but for those that have been `seen`.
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
