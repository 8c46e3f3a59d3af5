//! Finds the hoisted includes whose meaning changes in the preamble, and pins them to their
//! original places.

use crate::hoist::HoistCandidates;
use crate::library_macros::{HoistedLibraries, text_of};
use crate::segment::ParsedSegment;
use crate::session::ParseSession;
use crate::text::UnitText;
use camino::Utf8Path;
use mirrorc_cache::{CacheHit, CacheKey, SharedKey, Status, portable};
use mirrorc_parse::EnteredFile;
use mirrorc_scan::digest;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use tracing::info_span;

/// The indices of the candidates that must not be hoisted. It is empty if the preamble is correct.
pub type PinnedIncludes = BTreeSet<usize>;

/// The pinned includes in the cache. They are valid while the preamble's files are unchanged.
#[derive(Serialize, Deserialize)]
struct CachedPins {
    pins: PinnedIncludes,
    /// A key that identifies the content of those files.
    preamble: CacheKey,
    /// The inputs of the preamble, if any include is pinned. An empty set is only used together
    /// with a segment, which is validated anyway.
    segment: Option<ParsedSegment>,
}

fn key<'a>(text: &UnitText, candidates: &HoistCandidates, root: &'a Utf8Path) -> SharedKey<'a> {
    // Anything after the last candidate affects none of them, and most edits are there.
    let in_time = |after: usize| after < candidates.list.len();
    let names = [&candidates.defined_after, &candidates.tested_after].map(|names| {
        let mut names: Vec<_> = names.iter().filter(|&(_, &after)| in_time(after)).collect();
        names.sort_unstable();
        names
    });
    let left = candidates.left_after.iter().filter(|&(_, &after)| in_time(after));
    let left =
        left.map(|(path, after)| (portable(path.as_str(), root), after, digest(&text_of(path))));
    let (left, hoisted): (Vec<_>, Vec<_>) =
        (left.collect(), text.hoisted.iter().map(|it| it.1).collect());
    SharedKey {
        root,
        portable: CacheKey::of(&("verdict", text.portable_preamble, hoisted, names, left)),
    }
}

/// Returns the includes that an earlier run pinned, which saves the parse that found them.
pub fn cached_pins(
    text: &UnitText,
    candidates: &HoistCandidates,
    session: &ParseSession,
) -> Option<PinnedIncludes> {
    let (store, key) = (session.store()?, key(text, candidates, session.root()));
    let CacheHit { value: mut cached, is_borrowed } = store.get_shared::<CachedPins>(key)?;
    let segment = cached.segment.as_mut()?;
    if is_borrowed {
        segment.adopt(session.clock);
    }
    if segment.outdated(Status::Touched, session).is_some() {
        return None;
    }
    if is_borrowed {
        store.put_shared(key, &cached, false);
    }
    Some(cached.pins)
}

/// Returns the includes to pin. `first` is the segment that contains the preamble.
pub fn find_pins(
    first: &ParsedSegment,
    text: &UnitText,
    candidates: &HoistCandidates,
    session: &ParseSession,
) -> PinnedIncludes {
    let _span = info_span!("verify hoisting").entered();
    let (root, key) = (session.root(), key(text, candidates, session.root()));
    let files = first.preamble_inputs.iter().flat_map(|inputs| &inputs.files);
    let files = files.map(|file| (portable(file.path.as_str(), root), file.digest()));
    let preamble = CacheKey::of(&files.collect::<Vec<_>>());
    let cached =
        session.store().and_then(|store| store.get_shared::<CachedPins>(key)).map(|it| it.value);
    if cached.is_some_and(|cached| cached.preamble == preamble && cached.pins.is_empty()) {
        return PinnedIncludes::new();
    }
    let pins = find_misplaced(first, text, candidates, session);
    if let Some(store) = session.store().filter(|_| first.can_be_stored()) {
        let segment = (!pins.is_empty()).then(|| first.preamble());
        let cached = CachedPins { pins: pins.clone(), preamble, segment };
        store.put_shared(key, &cached, first.is_shareable(&session.sources));
    }
    pins
}

fn find_misplaced(
    first: &ParsedSegment,
    text: &UnitText,
    candidates: &HoistCandidates,
    session: &ParseSession,
) -> PinnedIncludes {
    let entered = first.output.entered.iter().take_while(|file| file.section == 0);
    let hoisted: Vec<_> =
        entered.filter_map(|file| Some((file, text.candidate_at(file.offset)?))).collect();
    let errors = first.output.declarations.errors.iter().filter(|error| error.section == 0);

    // An error without a location is in the main file: in a condition, or a missing include.
    let mut pins = PinnedIncludes::new();
    for error in errors.clone().filter(|error| error.span.is_none()) {
        pins.extend(text.hoisted.iter().map(|&(_, index)| index).filter(|&index| {
            let candidate = &candidates.list[index];
            match error.message.ends_with("file not found") {
                true => error.message.starts_with(&format!("'{}'", candidate.include.name)),
                false => !candidate.conditions.is_empty(),
            }
        }));
    }

    let broken: FxHashSet<_> =
        errors.filter_map(|error| Some(&error.span.as_ref()?.file)).collect();
    let misplaced = |&&(file, index): &&(&EnteredFile, usize)| {
        if !session.sources.is_external(&file.path) {
            return session.sources.headers.find(&file.path).is_some();
        }
        let scan = &session.external_file(&file.path).scan;
        let is_defined_before = |name: &String| {
            candidates.defined_after.get(name.as_str()).is_some_and(|&n| n <= index)
        };
        broken.contains(&file.path)
            || (scan.repeats
                && candidates.list[index].path.is_some()
                && is_first_of(file, index, &hoisted))
            || scan.mentions.iter().any(is_defined_before)
    };
    let mut misplaced: Vec<_> = hoisted.par_iter().filter(misplaced).copied().collect();
    let libraries = HoistedLibraries::read(&hoisted, candidates, &session.sources);
    misplaced.extend(libraries.defining_tested_macros(text));
    pins.extend(misplaced.iter().map(|&(_, index)| index));

    let indices = || text.hoisted.iter().map(|&(_, index)| index);
    let is_among = |paths: &FxHashSet<&Utf8Path>, index: usize| {
        paths.iter().any(|path| is_named(path, &candidates.list[index].include.name))
    };
    if let Some(earliest) = misplaced.iter().map(|&(_, index)| index).min() {
        // Once these are pinned, a later hoisted include could enter the same files, so it is
        // pinned too.
        let including =
            files_including(misplaced.iter().map(|(file, _)| &*file.path), &hoisted, session);
        pins.extend(indices().filter(|&index| index > earliest && is_among(&including, index)));
    }

    // It is not known how far the effect of a header such as `<pshpack1.h>` extends.
    let stateful = hoisted.iter().map(|(file, _)| *file).filter(|file| {
        session.sources.is_external(&file.path)
            && session.external_file(&file.path).scan.only_sets_state
    });
    let stateful: FxHashSet<_> = stateful.map(|file| &*file.path).collect();
    let packed = indices().skip_while(|&index| !is_among(&stateful, index));
    pins.extend(packed.filter(|&it| candidates.list[it].path.is_some() || is_among(&stateful, it)));

    libraries.pin_users_of_unhoisted_macros(text, &mut pins);
    pins
}

fn is_first_of(file: &EnteredFile, index: usize, hoisted: &[(&EnteredFile, usize)]) -> bool {
    hoisted
        .iter()
        .find(|&&(_, other)| other == index)
        .is_some_and(|(first, _)| first.path == file.path)
}

fn is_named(path: &Utf8Path, include: &str) -> bool {
    path.ends_with(include.rsplit("./").next().unwrap_or(include))
}

/// Returns the files that include one of `targets`, directly or not, judging by the names of
/// includes.
fn files_including<'a>(
    targets: impl Iterator<Item = &'a Utf8Path>,
    files: &[(&'a EnteredFile, usize)],
    session: &ParseSession,
) -> FxHashSet<&'a Utf8Path> {
    let mut includers: FxHashMap<String, Vec<(String, &Utf8Path)>> = FxHashMap::default();
    for (file, _) in files.iter().filter(|(file, _)| session.sources.is_external(&file.path)) {
        for name in &session.external_file(&file.path).scan.includes {
            let last = Utf8Path::new(name).file_name().unwrap_or_default();
            includers.entry(last.to_owned()).or_default().push((name.clone(), &file.path));
        }
    }
    let mut pending: Vec<_> = targets.collect();
    let mut found = FxHashSet::default();
    while let Some(path) = pending.pop() {
        if found.insert(path) {
            let named = includers.get(path.file_name().unwrap_or_default()).into_iter().flatten();
            pending.extend(
                named.filter(|(name, _)| is_named(path, name)).map(|&(_, includer)| includer),
            );
        }
    }
    found
}
