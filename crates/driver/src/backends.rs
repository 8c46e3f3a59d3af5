//! Runs a project's back ends in parallel, and lowers the model once for each language among them.

use mirrorc_emit::{Backend, BackendInput};
use mirrorc_lower::{abi, lower};
use mirrorc_project::Project;
use rayon::prelude::*;
use std::collections::BTreeMap;
use tracing::info_span;

pub struct Backends(Vec<&'static dyn Backend>);

impl Backends {
    pub fn wanted(all: &[&'static dyn Backend], project: &Project) -> Self {
        Self(all.iter().copied().filter(|backend| backend.is_wanted(project)).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static dyn Backend> {
        self.0.iter().copied()
    }

    /// Calls `job` for each back end, with that back end's plan added to `input`. The results are
    /// in the order of the back ends.
    pub fn run<T: Send>(
        &self,
        input: &BackendInput,
        job: impl Fn(&dyn Backend, &BackendInput) -> T + Sync,
    ) -> Vec<T> {
        let mut by_language: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, backend) in self.iter().enumerate() {
            by_language.entry(backend.language()).or_default().push((index, backend));
        }
        let results = by_language.into_par_iter().flat_map_iter(|(language, group)| {
            let plan = language.map(|it| info_span!("lower").in_scope(|| lower(input.model, it)));
            let flat = plan.as_ref().filter(|_| language.is_some_and(|it| it.calls_c_abi()));
            let tables = flat.map(|plan| info_span!("tables").in_scope(|| abi::tables(plan)));
            let tables = tables.as_deref().unwrap_or_default();
            let input = BackendInput { plan: plan.as_ref(), tables, ..*input };
            let group = group.into_par_iter();
            group.map(|(index, backend)| (index, job(backend, &input))).collect::<Vec<_>>()
        });
        let mut results: Vec<_> = results.collect();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
