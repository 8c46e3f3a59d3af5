//! Chooses the marked headers that a translation unit includes, and lists what each one includes.

use crate::plan::UnitPlan;
use crate::sources::ProjectSources;
use mirrorc_scan::HeaderId;

pub struct IncludeOrder {
    /// The header of each section after the preamble.
    pub roots: Vec<HeaderId>,
    /// For each section, the headers that it is the first to include, directly or not, in any `#if`
    /// branch.
    pub included: Vec<Vec<HeaderId>>,
}

impl IncludeOrder {
    /// Selects the translation unit's own marked headers, and the marked headers of dependencies
    /// that those include.
    pub fn of_included(unit: &UnitPlan, sources: &ProjectSources) -> Self {
        let own = unit.roots.iter().filter(|&&id| unit.modules.contains(&sources.owners[id]));
        let mut is_included = vec![false; sources.headers.len()];
        collect_included(own.chain(&unit.forced).copied().collect(), unit, &mut is_included);
        Self::new(unit.roots.iter().copied().filter(|&id| is_included[id]).collect(), unit, sources)
    }

    /// Selects all marked headers of the translation unit's modules and of their dependencies.
    pub fn of_all(unit: &UnitPlan, sources: &ProjectSources) -> Self {
        Self::new(unit.roots.clone(), unit, sources)
    }

    fn new(roots: Vec<HeaderId>, unit: &UnitPlan, sources: &ProjectSources) -> Self {
        let mut seen = vec![false; sources.headers.len()];
        let mut included = vec![collect_included(unit.forced.clone(), unit, &mut seen)];
        included.extend(roots.iter().map(|&id| collect_included(vec![id], unit, &mut seen)));
        Self { roots, included }
    }

    /// Returns the order of the preamble alone.
    pub fn preamble(&self) -> Self {
        Self { roots: Vec::new(), included: self.included[..1].to_vec() }
    }
}

/// Returns `pending` and all that they include, except the headers that are already `seen`, and
/// marks them as seen.
fn collect_included(
    mut pending: Vec<HeaderId>,
    unit: &UnitPlan,
    seen: &mut [bool],
) -> Vec<HeaderId> {
    let mut included = Vec::new();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut seen[id], true) {
            included.push(id);
            pending.extend(unit.graph.included_headers(id));
        }
    }
    included
}
