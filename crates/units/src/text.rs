//! Builds the main file of a translation unit, and the cache key of each of its prefixes.

use crate::external_inputs::ExternalInputs;
use crate::hoist::HoistCandidate;
use crate::identity::tool_identity;
use crate::order::IncludeOrder;
use crate::session::ParseSession;
use crate::sources::RuntimeHeaders;
use camino::Utf8Path;
use mirrorc_cache::{CacheKey, SharedKey, portable};
use mirrorc_project::Compile;
use mirrorc_scan::HeaderId;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

/// The arguments and the main file of a translation unit, with their cache keys.
pub struct UnitText {
    pub arguments: Vec<String>,
    pub sections: Vec<String>,
    /// For each hoisted include, its offset in the preamble and its index among the candidates.
    pub hoisted: Vec<(usize, usize)>,
    /// For each section, the headers that it is the first to include, directly or not, in any `#if`
    /// branch.
    pub included: Vec<Vec<HeaderId>>,
    /// A key that identifies mirrorc, libclang and the arguments.
    pub setup: CacheKey,
    /// A key for each section. It covers the sections up to that one, and the headers that they
    /// include.
    pub keys: Vec<CacheKey>,
    /// The key of the preamble, in a form that is the same in every checkout.
    pub portable_preamble: CacheKey,
    portable_whole: CacheKey,
    /// The external inputs of the preamble, which two parses of one run may need.
    pub preamble_inputs: OnceLock<Arc<ExternalInputs>>,
}

pub fn include(path: &str) -> String {
    format!("#include \"{path}\"\n")
}

impl UnitText {
    /// Builds the text. The preamble has the forced includes, and the `candidates` that are not
    /// `pinned`.
    pub fn new(
        compile: &Compile,
        candidates: &[HoistCandidate],
        pinned: &BTreeSet<usize>,
        order: &IncludeOrder,
        session: &ParseSession,
    ) -> Self {
        let (headers, root) = (&session.sources.headers, session.root());
        let mut preamble: String =
            compile.force_includes.iter().map(|path| include(path)).collect();
        let mut hoisted = Vec::new();
        for index in (0..candidates.len()).filter(|index| !pinned.contains(index)) {
            hoisted.push((preamble.len(), index));
            preamble += &candidates[index].text();
        }
        let roots = order.roots.iter().map(|&id| include(headers[id].path.as_str()));
        let sections: Vec<_> = [preamble].into_iter().chain(roots).collect();

        // No result may depend on the checkout's location, not even through `__FILE__`.
        let mut arguments = vec![format!("-fmacro-prefix-map={root}=.")];
        arguments.extend(compile.arguments());
        arguments.push(RuntimeHeaders::search_flag());

        let library = &session.workers.library.path;
        let version = library.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        let anywhere: Vec<_> = arguments.iter().map(|it| portable(it, root)).collect();
        let setup = CacheKey::of(&(tool_identity(), library, version, anywhere, &headers.names));
        let content = |&id: &HeaderId| {
            (portable(headers[id].path.as_str(), root), session.sources.version(id))
        };
        let keys = sections.iter().zip(&order.included).scan(setup, |key, (section, included)| {
            let contents: Vec<_> = included.iter().map(content).collect();
            *key = CacheKey::of(&(*key, portable(section, root), contents));
            Some(*key)
        });
        let keys: Vec<_> = keys.collect();

        let here = |portable| SharedKey { root, portable }.own();
        Self {
            arguments,
            sections,
            hoisted,
            included: order.included.clone(),
            setup: here(setup),
            portable_preamble: keys[0],
            portable_whole: keys[keys.len() - 1],
            keys: keys.into_iter().map(here).collect(),
            preamble_inputs: OnceLock::new(),
        }
    }

    /// Returns the cache key of the whole translation unit's result.
    pub fn result_key<'a>(&self, root: &'a Utf8Path) -> SharedKey<'a> {
        SharedKey { root, portable: CacheKey::of(&("result", self.portable_whole)) }
    }

    /// Returns the candidate whose include contains an offset in the preamble.
    pub fn candidate_at(&self, offset: usize) -> Option<usize> {
        self.hoisted.iter().rfind(|&&(start, _)| start <= offset).map(|&(_, index)| index)
    }

    /// Returns the names of the macros that the arguments define.
    pub fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(|it| it.strip_prefix("-D")?.split('=').next())
    }

    /// Returns the macros that the arguments define, as directives.
    pub fn definitions(&self) -> String {
        let defined = self.arguments.iter().filter_map(|it| it.strip_prefix("-D")?.split_once('='));
        defined.map(|(name, value)| format!("#define {name} {value}\n")).collect()
    }
}
