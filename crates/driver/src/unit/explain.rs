//! Compares a run with the one before, to place its checkpoint and to say why it parses.

use super::{Context, Unit, UnitResult, steps::Steps};
use crate::cache::{Key, Store};
use crate::{Options, Sources};
use camino::Utf8Path;
use mirrorc_scan::{Digest, HeaderId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// The last run on the same project file and target. It only says where to look.
#[derive(Default, Serialize, Deserialize)]
pub struct History {
    digests: FxHashMap<String, Digest>,
    /// The setup of each unit, and the key of each of its steps.
    keys: FxHashSet<Key>,
    /// The frames of each unit's steps, and the key of its result.
    units: Vec<(Vec<Key>, Key)>,
}

fn key(options: &Options) -> Key {
    let overrides = &options.overrides;
    Key::of(&("history", overrides.current_dir.join(&options.project), &overrides.target))
}

impl History {
    pub fn load(store: Option<&Store>, options: &Options) -> Self {
        store.and_then(|store| store.get(key(options))).unwrap_or_default()
    }

    pub fn save(
        store: Option<&Store>,
        options: &Options,
        sources: &Sources,
        results: &[UnitResult],
    ) {
        let Some(store) = store else { return };
        let root = &sources.project.root;
        let digests = sources.headers.iter().map(|header| (header.path.to_string(), header.digest));
        let keys =
            results.iter().flat_map(|result| result.steps.keys.iter().chain([&result.steps.setup]));
        store.put(
            key(options),
            &Self {
                digests: digests.collect(),
                keys: keys.copied().collect(),
                units: results
                    .iter()
                    .map(|it| (it.steps.frames.clone(), it.steps.result_key(root).own()))
                    .collect(),
            },
        );
    }

    /// The key of the result whose unit begins most like this one, and how many steps have the
    /// same frames in both.
    pub(super) fn last_result(&self, steps: &Steps) -> Option<(Key, usize)> {
        let alike =
            |frames: &[Key]| frames.iter().zip(&steps.frames).take_while(|(a, b)| a == b).count();
        // A unit that has lost its last steps differs in the last that it still has.
        let units = self.units.iter().map(|(frames, key)| {
            (*key, alike(frames).min(steps.len() - usize::from(frames.len() > steps.len())))
        });
        units.max_by_key(|&(_, alike)| alike).filter(|&(_, alike)| alike > 0)
    }

    pub(super) fn first_change(&self, steps: &Steps) -> Option<usize> {
        steps.keys.iter().position(|key| !self.keys.contains(key))
    }
}

/// A line for each marked header in the steps that were `parsed`. `outdated` is what has spoilt the
/// cache, if that is known.
pub fn reasons(
    unit: &Unit,
    steps: &Steps,
    parsed: &[usize],
    outdated: Option<&Utf8Path>,
    context: &Context,
) -> Vec<String> {
    let Context { sources, history, .. } = context;
    if parsed.is_empty() {
        return Vec::new();
    }
    let show =
        |path: &Utf8Path| path.strip_prefix(&sources.project.root).unwrap_or(path).to_string();
    let name = |id: HeaderId| show(&sources.headers[id].path);
    let change = |id: HeaderId| match history.digests.get(sources.headers[id].path.as_str()) {
        None => Some("is new"),
        Some(digest) => (*digest != sources.headers[id].digest).then_some("changed"),
    };
    let parsed =
        || parsed.iter().flat_map(|&step| steps.reached[step].iter().map(move |&id| (step, id)));
    let changed: Vec<_> = parsed().filter_map(|(step, id)| Some((step, id, change(id)?))).collect();

    let everything = match outdated {
        _ if context.store.is_none() => Some("the cache is off".to_owned()),
        _ if history.keys.is_empty() => {
            Some("the cache has no earlier run of this project".to_owned())
        }
        _ if !history.keys.contains(&steps.setup) => {
            Some("the flags, libclang or mirrorc changed".to_owned())
        }
        Some(path) if path.is_dir() => Some(format!("a header came or went in {}", show(path))),
        Some(path) => Some(format!("{} changed", show(path))),
        None => None,
    };
    // Each changed header is blamed for those that include it, however indirectly.
    let mut includers = vec![Vec::new(); sources.headers.len()];
    for (_, id) in parsed() {
        unit.graph.included_headers(id).for_each(|included| includers[included].push(id));
    }
    let mut blamed = FxHashMap::default();
    let mut pending: Vec<_> = changed.iter().map(|&(_, id, how)| (id, (id, how))).collect();
    while let Some((id, cause)) = pending.pop() {
        let unblamed = includers[id]
            .iter()
            .filter(|&&includer| *blamed.entry(includer).or_insert(cause) == cause);
        let next: Vec<_> = unblamed.map(|&includer| (includer, cause)).collect();
        includers[id].clear();
        pending.extend(next);
    }

    let marked = parsed().filter(|&(_, id)| sources.headers[id].is_marked());
    let lines = marked.map(|(step, id)| {
        let reason = match (&everything, change(id), blamed.get(&id), changed.first()) {
            (Some(reason), ..) => reason.clone(),
            (_, Some(how), ..) => format!("it {how}"),
            (_, _, Some(&(cause, how)), _) => format!("it includes {}, which {how}", name(cause)),
            _ if !history.keys.contains(&steps.keys[0]) => {
                "the external or forced includes changed".to_owned()
            }
            (.., Some(&(first, cause, how))) if first <= step => {
                format!("it is parsed after {}, which {how}", name(cause))
            }
            (.., Some(&(_, cause, how))) => {
                format!("no checkpoint holds it, and it may bear on {}, which {how}", name(cause))
            }
            _ => "a header before it is gone, or the cache has dropped its result".to_owned(),
        };
        let is_guest = !unit.modules.contains(&sources.owners[id]);
        let host = unit.modules.last().filter(|_| is_guest).map(|&it| &sources.project.modules[it]);
        let host = host.map_or(String::new(), |module| format!(" (for {})", module.name));
        format!("{}{host}: {reason}", name(id))
    });
    lines.collect()
}
