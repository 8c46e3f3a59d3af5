//! Finds the hoisted includes whose meaning changes in the preamble, and pins them to their
//! original places.

use crate::hoist::Candidates;
use crate::library_macros::{Libraries, text_of};
use crate::segment::Segment;
use crate::session::Session;
use crate::text::UnitText;
use camino::Utf8Path;
use mirrorc_cache::{CacheHit, CacheKey, SharedKey, Status, portable};
use mirrorc_parse::Entered;
use mirrorc_scan::digest;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use tracing::info_span;

/// The indices of the candidates that must not be hoisted. It is empty if the preamble is correct.
pub type Verdict = BTreeSet<usize>;

/// The pinned includes in the cache. They are valid while the preamble's files are unchanged.
#[derive(Serialize, Deserialize)]
struct Kept {
    verdict: Verdict,
    /// A key that identifies the content of those files.
    front: CacheKey,
    /// The inputs of the preamble, if any include is pinned. An empty set is only used together
    /// with a segment, which is validated anyway.
    segment: Option<Segment>,
}

fn key<'a>(text: &UnitText, candidates: &Candidates, root: &'a Utf8Path) -> SharedKey<'a> {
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
        portable: CacheKey::of(&("verdict", text.portable_front, hoisted, names, left)),
    }
}

/// Returns the includes that an earlier run pinned, which saves the parse that found them.
pub fn remembered(text: &UnitText, candidates: &Candidates, session: &Session) -> Option<Verdict> {
    let (store, key) = (session.store()?, key(text, candidates, session.root()));
    let CacheHit { value: mut kept, is_borrowed } = store.get_shared::<Kept>(key)?;
    let segment = kept.segment.as_mut()?;
    if is_borrowed {
        segment.adopt(session.clock);
    }
    if segment.outdated(Status::Touched, session).is_some() {
        return None;
    }
    if is_borrowed {
        store.put_shared(key, &kept, false);
    }
    Some(kept.verdict)
}

/// Returns the includes to pin. `first` is the segment that contains the preamble.
pub fn verdict(
    first: &Segment,
    text: &UnitText,
    candidates: &Candidates,
    session: &Session,
) -> Verdict {
    let _span = info_span!("verify hoisting").entered();
    let (root, key) = (session.root(), key(text, candidates, session.root()));
    let files = first.front_footprints.iter().flat_map(|footprint| &footprint.files);
    let files = files.map(|file| (portable(file.path.as_str(), root), file.digest()));
    let front = CacheKey::of(&files.collect::<Vec<_>>());
    let kept = session.store().and_then(|store| store.get_shared::<Kept>(key)).map(|it| it.value);
    if kept.is_some_and(|kept| kept.front == front && kept.verdict.is_empty()) {
        return Verdict::new();
    }
    let verdict = judge(first, text, candidates, session);
    if let Some(store) = session.store().filter(|_| first.can_be_stored()) {
        let segment = (!verdict.is_empty()).then(|| first.front());
        let kept = Kept { verdict: verdict.clone(), front, segment };
        store.put_shared(key, &kept, first.can_be_lent(&session.sources));
    }
    verdict
}

fn judge(first: &Segment, text: &UnitText, candidates: &Candidates, session: &Session) -> Verdict {
    let entered = first.findings.entered.iter().take_while(|file| file.step == 0);
    let hoisted: Vec<_> =
        entered.filter_map(|file| Some((file, text.candidate_at(file.offset)?))).collect();
    let errors = first.findings.declarations.errors.iter().filter(|error| error.step == 0);

    // An error without a location is in the main file: in a condition, or a missing include.
    let mut verdict = Verdict::new();
    for error in errors.clone().filter(|error| error.span.is_none()) {
        verdict.extend(text.hoisted.iter().map(|&(_, index)| index).filter(|&index| {
            let candidate = &candidates.list[index];
            match error.message.ends_with("file not found") {
                true => error.message.starts_with(&format!("'{}'", candidate.include.name)),
                false => !candidate.conditions.is_empty(),
            }
        }));
    }

    let broken: FxHashSet<_> =
        errors.filter_map(|error| Some(&error.span.as_ref()?.file)).collect();
    let misplaced = |&&(file, index): &&(&Entered, usize)| {
        if !session.sources.is_external(&file.path) {
            return session.sources.headers.find(&file.path).is_some();
        }
        let survey = &session.survey(&file.path).survey;
        let is_defined_before = |name: &String| {
            candidates.defined_after.get(name.as_str()).is_some_and(|&n| n <= index)
        };
        broken.contains(&file.path)
            || (survey.repeats
                && candidates.list[index].path.is_some()
                && is_first_of(file, index, &hoisted))
            || survey.mentions.iter().any(is_defined_before)
    };
    let mut misplaced: Vec<_> = hoisted.par_iter().filter(misplaced).copied().collect();
    let libraries = Libraries::read(&hoisted, candidates, &session.sources);
    misplaced.extend(libraries.defining_what_was_tested(text));
    verdict.extend(misplaced.iter().map(|&(_, index)| index));

    let indices = || text.hoisted.iter().map(|&(_, index)| index);
    let is_among = |paths: &FxHashSet<&Utf8Path>, index: usize| {
        paths.iter().any(|path| is_named(path, &candidates.list[index].include.name))
    };
    if let Some(earliest) = misplaced.iter().map(|&(_, index)| index).min() {
        // Once these are pinned, a later hoisted include could enter the same files, so it is
        // pinned too.
        let leading = leading_to(misplaced.iter().map(|(file, _)| &*file.path), &hoisted, session);
        verdict.extend(indices().filter(|&index| index > earliest && is_among(&leading, index)));
    }

    // It is not known how far the effect of a header such as `<pshpack1.h>` extends.
    let stateful = hoisted.iter().map(|(file, _)| *file).filter(|file| {
        session.sources.is_external(&file.path) && session.survey(&file.path).survey.only_sets_state
    });
    let stateful: FxHashSet<_> = stateful.map(|file| &*file.path).collect();
    let packed = indices().skip_while(|&index| !is_among(&stateful, index));
    verdict
        .extend(packed.filter(|&it| candidates.list[it].path.is_some() || is_among(&stateful, it)));

    libraries.add_readers_of_what_stays(text, &mut verdict);
    verdict
}

fn is_first_of(file: &Entered, index: usize, hoisted: &[(&Entered, usize)]) -> bool {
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
fn leading_to<'a>(
    targets: impl Iterator<Item = &'a Utf8Path>,
    files: &[(&'a Entered, usize)],
    session: &Session,
) -> FxHashSet<&'a Utf8Path> {
    let mut includers: FxHashMap<String, Vec<(String, &Utf8Path)>> = FxHashMap::default();
    for (file, _) in files.iter().filter(|(file, _)| session.sources.is_external(&file.path)) {
        for name in &session.survey(&file.path).survey.includes {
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
