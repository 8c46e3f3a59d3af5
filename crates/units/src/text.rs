//! The text of a unit, and the key of each of its prefixes.

use crate::footprint::Footprint;
use crate::hoist::Hoisted;
use crate::identity::tool_identity;
use crate::order::Order;
use crate::session::Session;
use crate::sources::RuntimeHeaders;
use camino::Utf8Path;
use mirrorc_cache::{CacheKey, SharedKey, portable};
use mirrorc_project::Compile;
use mirrorc_scan::HeaderId;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

pub struct UnitText {
    pub arguments: Vec<String>,
    pub steps: Vec<String>,
    /// Each hoisted include: where it starts in step 0, and which candidate it is.
    pub hoisted: Vec<(usize, usize)>,
    /// The headers that each step is the first to reach, in any `#if` branch.
    pub reached: Vec<Vec<HeaderId>>,
    /// Stands for libclang and the arguments.
    pub setup: CacheKey,
    /// Each stands for the steps up to its own, and for the text of the headers that they reach.
    pub keys: Vec<CacheKey>,
    /// The first of `keys`, as it is in any checkout.
    pub portable_front: CacheKey,
    portable_whole: CacheKey,
    /// The footprint of step 0, which two parses of one run may need.
    pub front_footprint: OnceLock<Arc<Footprint>>,
}

fn include(path: &str) -> String {
    format!("#include \"{path}\"\n")
}

impl UnitText {
    /// Step 0 has the forced includes, and the `candidates` that are not `held_back`.
    pub fn new(
        compile: &Compile,
        candidates: &[Hoisted],
        held_back: &BTreeSet<usize>,
        order: &Order,
        session: &Session,
    ) -> Self {
        let (headers, root) = (&session.sources.headers, session.root());
        let mut front: String = compile.force_includes.iter().map(|path| include(path)).collect();
        let mut hoisted = Vec::new();
        for index in (0..candidates.len()).filter(|index| !held_back.contains(index)) {
            hoisted.push((front.len(), index));
            front += &candidates[index].text();
        }
        let roots = order.roots.iter().map(|&id| include(headers[id].path.as_str()));
        let steps: Vec<_> = [front].into_iter().chain(roots).collect();

        // No result may depend on where the checkout lies, not even through `__FILE__`.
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
        let keys = steps.iter().zip(&order.reached).scan(setup, |key, (step, reached)| {
            let contents: Vec<_> = reached.iter().map(content).collect();
            *key = CacheKey::of(&(*key, portable(step, root), contents));
            Some(*key)
        });
        let keys: Vec<_> = keys.collect();

        let here = |portable| SharedKey { root, portable }.own();
        Self {
            arguments,
            steps,
            hoisted,
            reached: order.reached.clone(),
            setup: here(setup),
            portable_front: keys[0],
            portable_whole: keys[keys.len() - 1],
            keys: keys.into_iter().map(here).collect(),
            front_footprint: OnceLock::new(),
        }
    }

    /// The key under which all the unit's findings are kept.
    pub fn result_key<'a>(&self, root: &'a Utf8Path) -> SharedKey<'a> {
        SharedKey { root, portable: CacheKey::of(&("result", self.portable_whole)) }
    }

    /// The candidate whose include holds an offset of step 0.
    pub fn candidate_at(&self, offset: usize) -> Option<usize> {
        self.hoisted.iter().rfind(|&&(start, _)| start <= offset).map(|&(_, index)| index)
    }

    /// The names of the macros that the arguments define.
    pub fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(|it| it.strip_prefix("-D")?.split('=').next())
    }

    /// The macros that the arguments define, as directives.
    pub fn definitions(&self) -> String {
        let defined = self.arguments.iter().filter_map(|it| it.strip_prefix("-D")?.split_once('='));
        defined.map(|(name, value)| format!("#define {name} {value}\n")).collect()
    }
}
