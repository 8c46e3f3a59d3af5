//! Caches each checked module, together with a hash of everything that its check can read.
//!
//! A module has one entry, which the next check of it replaces.

use crate::options::RunOptions;
use mirrorc_cache::{CacheKey, Store};
use mirrorc_check::CheckedModule;
use mirrorc_project::ModuleId;
use mirrorc_units::{ProjectSources, UnitPlan, UnitResult, tool_identity};
use rayon::prelude::*;

pub struct ModuleCache<'a> {
    store: &'a Store,
    /// One entry for each module.
    entries: Vec<ModuleCacheEntry>,
}

struct ModuleCacheEntry {
    key_in_store: CacheKey,
    input: CacheKey,
    /// Whether its translation unit has just been parsed, so that the cache cannot have this input.
    is_new: bool,
}

impl<'a> ModuleCache<'a> {
    /// `results` has one element for each of `units`.
    pub fn new(
        store: &'a Store,
        options: &RunOptions,
        sources: &ProjectSources,
        units: &[UnitPlan],
        results: &[UnitResult],
    ) -> Self {
        let ProjectSources { project, headers, .. } = sources;
        let of_unit = |(unit, result): (&UnitPlan, &UnitResult)| {
            let reached =
                unit.graph.reachable().map(|id| (id, headers[id].digest, unit.graph.edges(id)));
            CacheKey::hashing(&(
                result.id(),
                &unit.modules,
                &unit.forced,
                reached.collect::<Vec<_>>(),
            ))
        };
        // The whole project is hashed as its debug text, so that no setting can be forgotten.
        let (of_project, of_units): (_, Vec<_>) = rayon::join(
            || CacheKey::of(&(tool_identity(), options, format!("{project:?}"))),
            || units.par_iter().zip(results).map(of_unit).collect(),
        );

        let mut entries: Vec<ModuleCacheEntry> = Vec::new();
        for (id, module) in project.modules.iter().enumerate() {
            let indices = || (0..units.len()).filter(|&index| units[index].modules.contains(&id));
            let parses: Vec<_> = indices().map(|index| of_units[index]).collect();
            let own: Vec<_> = sources.headers_of(id).map(|id| headers[id].digest).collect();
            let depends: Vec<_> =
                module.depends.iter().map(|&other| entries[other].input).collect();
            entries.push(ModuleCacheEntry {
                key_in_store: CacheKey::of(&("module", &project.root, options, &module.name)),
                input: CacheKey::of(&(of_project, id, parses, own, depends)),
                is_new: indices().any(|index| results[index].is_new()),
            });
        }
        Self { store, entries }
    }

    /// Returns each module's cached check, or `None` if its input has changed.
    pub fn load(&self) -> Vec<Option<CheckedModule>> {
        let load = |entry: &ModuleCacheEntry| {
            if entry.is_new {
                return None;
            }
            let bytes = self.store.encoded(entry.key_in_store)?;
            let (input, module) = postcard::take_from_bytes::<CacheKey>(&bytes).ok()?;
            (input == entry.input).then(|| CheckedModule::decode(module))?
        };
        self.entries.par_iter().map(load).collect()
    }

    /// Encodes a module, and returns a closure that writes it to the cache.
    pub fn save(&self, id: ModuleId, module: &CheckedModule) -> impl FnOnce() + Send + use<'a> {
        let (store, ModuleCacheEntry { key_in_store, input, .. }) = (self.store, &self.entries[id]);
        let bytes = postcard::to_stdvec(input).ok().and_then(|key| module.encode_after(key));
        let key_in_store = *key_in_store;
        move || _ = bytes.map(|bytes| store.put_encoded(key_in_store, &bytes))
    }
}
