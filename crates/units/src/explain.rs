//! Explains why each header was parsed, for `--explain`.

use crate::history::History;
use crate::plan::UnitPlan;
use crate::session::ParseSession;
use crate::text::UnitText;
use camino::Utf8Path;
use mirrorc_scan::HeaderId;
use rustc_hash::FxHashMap;

/// Returns a line for each marked header from the section `start` on. `outdated` is the path that
/// invalidated the cache, if it is known.
pub fn reasons(
    unit: &UnitPlan,
    text: &UnitText,
    start: usize,
    outdated: Option<&Utf8Path>,
    history: &History,
    session: &ParseSession,
) -> Vec<String> {
    let sources = &session.sources;
    let show =
        |path: &Utf8Path| path.strip_prefix(&sources.project.root).unwrap_or(path).to_string();
    let name = |id: HeaderId| show(&sources.headers[id].path);
    let change = |id: HeaderId| history.change_in(&sources.headers[id]);
    let parsed = || {
        let sections = text.included.iter().enumerate().skip(start);
        sections.flat_map(|(section, included)| included.iter().map(move |&id| (section, id)))
    };
    let changed: Vec<_> =
        parsed().filter_map(|(section, id)| Some((section, id, change(id)?))).collect();

    let everything = match outdated {
        _ if session.store().is_none() => Some("the cache is off".to_owned()),
        _ if history.is_empty() => Some("the cache has no earlier run of this project".to_owned()),
        _ if !history.has(text.setup) => Some("the flags, libclang or mirrorc changed".to_owned()),
        Some(path) if path.is_dir() => Some(format!("a header came or went in {}", show(path))),
        Some(path) => Some(format!("{} changed", show(path))),
        None => None,
    };
    // A changed header is the cause for every header that includes it, directly or not.
    let mut includers = vec![Vec::new(); sources.headers.len()];
    for (_, id) in parsed() {
        unit.graph.included_headers(id).for_each(|included| includers[included].push(id));
    }
    let mut causes = FxHashMap::default();
    let mut pending: Vec<_> = changed.iter().map(|&(_, id, how)| (id, (id, how))).collect();
    while let Some((id, cause)) = pending.pop() {
        let affected = includers[id]
            .iter()
            .filter(|&&includer| *causes.entry(includer).or_insert(cause) == cause);
        let next: Vec<_> = affected.map(|&includer| (includer, cause)).collect();
        includers[id].clear();
        pending.extend(next);
    }

    let marked = parsed().filter(|&(_, id)| sources.headers[id].is_reflected());
    let lines = marked.map(|(section, id)| {
        let reason = match (&everything, change(id), causes.get(&id), changed.first()) {
            (Some(reason), ..) => reason.clone(),
            (_, Some(how), ..) => format!("it {how}"),
            (_, _, Some(&(cause, how)), _) => format!("it includes {}, which {how}", name(cause)),
            _ if !history.has(text.keys[0]) => "the external or forced includes changed".to_owned(),
            (.., Some(&(first, cause, how))) if first <= section => {
                format!("it is parsed after {}, which {how}", name(cause))
            }
            (.., Some(&(_, cause, how))) => {
                format!("it lies between the last checkpoint and {}, which {how}", name(cause))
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
