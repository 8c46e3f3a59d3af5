//! Precompiles, once, the external headers that several translation units begin with.
//!
//! Modules differ in their definitions and include folders, but mostly in ways that do not affect
//! libraries. The shared preamble is parsed with the flags that most of the translation units have.
//! One of them uses it only if its own flags would give the same result. That means that the
//! preamble uses no macro which the translation unit defines differently, and that every lookup
//! finds the same files.

use crate::checkpoint::{ChainedPch, Checkpoint};
use crate::collect_inputs::DirectiveNames;
use crate::external_inputs::{ExternalInputs, LookupNames};
use crate::hoist::HoistCandidate;
use crate::order::IncludeOrder;
use crate::plan::UnitPlan;
use crate::session::{ParseSession, SharedMemo, remembered};
use crate::text::UnitText;
use crate::workers::Urgency;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_cache::CacheKey;
use mirrorc_project::Compile;
use mirrorc_scan::{IncludeResolver, SearchPath};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use tracing::info_span;

/// Translation units that may share a preamble.
pub struct UnitGroup {
    compile: Compile,
    /// The number of hoisting candidates that they all begin with.
    candidates: usize,
    /// The macros that they do not all define in the same way.
    varied: Vec<String>,
    /// The shared preambles, by the key of their text. The text depends on which includes are
    /// pinned.
    preambles: SharedMemo<CacheKey, Arc<SharedPreamble>>,
}

/// The common start of several preambles, as a translation unit of its own.
pub struct SharedPreamble {
    compile: Compile,
    varied: Vec<String>,
    text: UnitText,
    precompiled: OnceLock<Option<SharedPch>>,
    /// The macros of `varied` that this preamble uses.
    used: OnceLock<Vec<String>>,
}

struct SharedPch {
    link: ChainedPch,
    looked_up: LookupNames,
}

/// Returns the group of each translation unit that has one. The members of a group begin with the
/// same module.
pub fn groups(units: &[(&UnitPlan, &[HoistCandidate])]) -> Vec<Option<Arc<UnitGroup>>> {
    let kind = |unit: &UnitPlan| {
        let Compile { standard, flags, force_includes, .. } = unit.compile;
        CacheKey::of(&(standard, flags, force_includes, &unit.forced, unit.roots.first()))
    };
    let kinds: Vec<_> = units.iter().map(|(unit, _)| kind(unit)).collect();
    let mut groups = vec![None; units.len()];
    for kind in kinds.iter().collect::<FxHashSet<_>>() {
        let members = || (0..units.len()).filter(|&index| kinds[index] == *kind);
        let group = UnitGroup::new(&members().map(|index| units[index]).collect::<Vec<_>>());
        let group = group.map(Arc::new);
        members().for_each(|index| groups[index].clone_from(&group));
    }
    groups
}

impl UnitGroup {
    fn new(members: &[(&UnitPlan, &[HoistCandidate])]) -> Option<Self> {
        let [(first, list), _, ..] = members else { return None };
        // An `-imacros` file is read before the main file, so its uses of macros cannot be
        // detected.
        if first.compile.flags.iter().any(|flag| flag == "-imacros") {
            return None;
        }
        let all: Vec<_> = members.iter().map(|(unit, _)| unit.compile).collect();
        let folders = |of: fn(&SearchPath) -> &Vec<Utf8PathBuf>| {
            in_majority(all.iter().map(|it| of(&it.search).iter())).into_iter().cloned().collect()
        };
        let defines = in_majority(all.iter().map(|compile| compile.defines.iter())).into_iter();
        let compile = Compile {
            search: SearchPath {
                quoted: folders(|it| &it.quoted),
                user: folders(|it| &it.user),
                system: folders(|it| &it.system),
            },
            defines: defines.map(|(name, value)| (name.clone(), value.clone())).collect(),
            ..first.compile.clone()
        };

        let varied = all.iter().flat_map(|own| differing(own, &compile)).map(|name| bare(name));
        let varied: BTreeSet<_> = varied.map(str::to_owned).collect();
        let is_shared = |&(index, candidate): &(usize, &HoistCandidate)| {
            members.iter().all(|(_, theirs)| theirs.get(index) == Some(candidate))
                && !candidate.conditions.iter().any(|it| varied.iter().any(|v| it.contains(v)))
        };
        let candidates = list.iter().enumerate().take_while(is_shared).count();
        let is_empty = candidates == 0 && compile.force_includes.is_empty();
        let (varied, preambles) = (varied.into_iter().collect(), SharedMemo::default());
        (!is_empty).then_some(Self { compile, candidates, varied, preambles })
    }

    /// Returns the part of the preamble that is common to the members with the same pinned
    /// includes.
    pub fn preamble(
        &self,
        candidates: &[HoistCandidate],
        pinned: &BTreeSet<usize>,
        order: &IncludeOrder,
        session: &ParseSession,
    ) -> Arc<SharedPreamble> {
        let candidates = &candidates[..self.candidates];
        let text = UnitText::new(&self.compile, candidates, pinned, &order.preamble(), session);
        remembered(&self.preambles, text.keys[0], || {
            let (compile, varied) = (self.compile.clone(), self.varied.clone());
            let (precompiled, used) = Default::default();
            Arc::new(SharedPreamble { compile, varied, text, precompiled, used })
        })
    }
}

/// Returns the items that are in more than half of the lists, in order of first appearance.
fn in_majority<T: PartialEq>(
    lists: impl ExactSizeIterator<Item = impl Iterator<Item = T>>,
) -> Vec<T> {
    let (half, mut counts) = (lists.len() / 2, Vec::<(T, usize)>::new());
    for item in lists.flatten() {
        match counts.iter_mut().find(|(known, _)| *known == item) {
            Some((_, count)) => *count += 1,
            None => counts.push((item, 1)),
        }
    }
    counts.into_iter().filter(|&(_, count)| count > half).map(|(item, _)| item).collect()
}

/// Returns the macros that `a` and `b` define differently. Each name includes its parameters.
fn differing<'c>(a: &'c Compile, b: &'c Compile) -> BTreeSet<&'c String> {
    let names = a.defines.keys().chain(b.defines.keys());
    names.filter(|name| a.defines.get(*name) != b.defines.get(*name)).collect()
}

/// Removes the parameters from a macro's name.
fn bare(name: &str) -> &str {
    name.split('(').next().unwrap_or(name)
}

impl SharedPreamble {
    pub fn key(&self) -> CacheKey {
        self.text.keys[0]
    }

    /// Precompiles the preamble now, unless the cache has it.
    pub fn prepare(&self, session: &ParseSession) {
        self.precompiled(session);
    }

    /// Returns the precompiled preamble. It blocks if another thread is building it.
    fn precompiled(&self, session: &ParseSession) -> Option<&SharedPch> {
        let text = &self.text;
        let make = || {
            let mut found = Checkpoint::best(text, session, &mut None);
            if found.links.is_empty() || !found.is_intact(session.store()?) {
                found = Checkpoint::default();
                let headers = text.included[0].iter().copied();
                _ = session.with_worker(Urgency::Awaited, headers, |worker| {
                    found.extend(1, worker, text, session)
                });
            }
            let link = found.links.pop()?;
            let entered = &link.segment.output.entered;
            let mut looked_up = DirectiveNames::new(entered, &[], text, session).looked_up;
            // The compiler's own folders are not known here, so any suffix of a path may be its
            // name.
            for path in entered.iter().map(|file| &file.path) {
                let folders: Vec<_> = path.ancestors().skip(1).map(Utf8Path::to_owned).collect();
                looked_up.add_names_of(path, &folders);
            }
            Some(SharedPch { link, looked_up })
        };
        self.precompiled.get_or_init(make).as_ref()
    }

    /// Returns the group's varied macros that this preamble uses.
    fn used_macros(&self, link: &ChainedPch, session: &ParseSession) -> &[String] {
        self.used.get_or_init(|| {
            let key = CacheKey::of(&("met macros", link.identity(), &self.varied));
            let cached = session.store().and_then(|store| store.get(key));
            let asked = || {
                let used = self.ask_preprocessor(session)?;
                session.store().inspect(|store| store.put(key, &used));
                Some(used)
            };
            cached.or_else(asked).unwrap_or_else(|| self.varied.clone())
        })
    }

    fn ask_preprocessor(&self, session: &ParseSession) -> Option<Vec<String>> {
        if self.varied.is_empty() {
            return Some(Vec::new());
        }
        let _span = info_span!("watch macros").entered();
        // Clang defines the arguments' macros before any name is poisoned, so their values are
        // repeated here.
        let values = self.compile.defines.values().flatten();
        let values: String = values.map(|it| format!("#define MIRRORC_VALUE {it}\n")).collect();
        let (arguments, text) = (self.text.arguments.clone(), values + &self.text.sections[0]);
        let headers = self.text.included[0].iter().copied();
        let preprocessed = session.with_worker(Urgency::Awaited, headers, |worker| {
            worker.preprocess(arguments, text, self.varied.clone())
        });
        Some(preprocessed.ok()?.used)
    }

    /// Returns this preamble as the first link for a translation unit with the flags `own`. Returns
    /// `None` if those flags would change its meaning.
    pub fn link_for(
        &self,
        own: &Compile,
        text: &UnitText,
        session: &ParseSession,
    ) -> Option<ChainedPch> {
        let SharedPch { link, looked_up } = self.precompiled(session)?;
        let used = self.used_macros(link, session);
        let differing = differing(own, &self.compile);
        // Once an argument has replaced a predefined macro, no other argument can restore it.
        let is_lost = |name: &String| name.starts_with('_') && !own.defines.contains_key(name);
        let is_used = |name: &String| used.iter().any(|it| it == bare(name));
        if differing.iter().any(|name| is_used(name) || is_lost(name)) {
            return None;
        }

        // The folders are watched first, so that a file which appears during the comparison is
        // noticed.
        let searched: Vec<_> = own.search.folders(false).cloned().collect();
        let (names, out) = (looked_up.in_search_path_only(), &session.sources.project.out);
        let folders = ExternalInputs::new(Vec::new(), &names, &searched, out, session.clock);
        if folders.is_unreliable
            || finds_other_files(looked_up, &own.search, &self.compile.search, session)
        {
            return None;
        }

        let mut macros: Vec<_> = differing.iter().map(|name| format!("-U{}", bare(name))).collect();
        let values =
            differing.iter().filter_map(|&name| Some((name, own.defines.get(name)?.as_ref()?)));
        macros.extend(values.map(|(name, value)| format!("-D{name}={value}")));
        let _span = info_span!("on the shared front").entered();
        Some(link.clone().shared_with(text, self.text.sections[0].len(), macros, folders))
    }
}

/// Returns whether some name resolves to different files on the two search paths.
fn finds_other_files<'s>(
    looked_up: &LookupNames,
    one: &'s SearchPath,
    other: &'s SearchPath,
    session: &ParseSession,
) -> bool {
    let mut resolver = IncludeResolver::new(&session.sources.headers);
    // Every folder that has the file counts, since `#include_next` continues with the next one.
    let mut holders = |name: &str, search: &'s SearchPath| {
        [&search.quoted, &search.user, &search.system].map(|folders| {
            folders.iter().filter(|it| resolver.within(it, name).is_some()).collect::<Vec<_>>()
        })
    };
    let mut relative = looked_up.names.iter().filter(|name| Utf8Path::new(name).is_relative());
    one != other
        && (looked_up.is_open_ended()
            || relative.any(|name| holders(name, one) != holders(name, other)))
}
