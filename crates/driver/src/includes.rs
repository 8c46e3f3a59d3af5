//! The include report. Clang's preprocessor finds the active includes, and this module adds them
//! up.

use crate::options::{RunOptions, StageFailure};
use crate::sources::{load_project, read_headers};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_cache::Clock;
use mirrorc_diagnostics::{line_ends, line_starts};
use mirrorc_emit_reports::{IncludeReport, IncludeSite, IncludedFile, MissingInclude, Size};
use mirrorc_parse::{Libclang, TakenInclude, VIRTUAL_ROOT};
use mirrorc_scan::canonical;
use mirrorc_units::{ProjectSources, Workers, taken_includes};
use pathfinding::prelude::strongly_connected_components;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Makes the report. A header is a candidate for the precompiled header if at least `threshold`
/// percent of the project's headers include it, directly or indirectly.
pub fn include_report(options: &RunOptions, threshold: f64) -> Result<IncludeReport, StageFailure> {
    let workers = Libclang::find().map(|library| Workers::new(library, true));
    let mut project = load_project(options)?;
    crate::broma::read(&mut project)?;
    let sources = read_headers(project, None, Clock::start())?;
    let taken = workers.and_then(|workers| taken_includes(&sources, &workers));
    let taken = taken.map_err(|error| vec![*error])?;
    let (paths, edges) = number_files(&sources, &taken);
    Ok(report(&sources, &paths, edges, threshold))
}

/// An `#include` that no `#if` disables. `from` and `to` are indices of the report's files.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ActiveInclude<'a> {
    from: usize,
    offset: usize,
    to: Option<usize>,
    name: &'a str,
}

/// Returns the project's headers followed by all the files that they include, and the sorted
/// includes among them. It leaves out the runtime's headers, which are not part of the project.
fn number_files<'a>(
    sources: &ProjectSources,
    taken: &'a [TakenInclude],
) -> (Vec<Utf8PathBuf>, Vec<ActiveInclude<'a>>) {
    // Clang spells a path as the include and the search path did, so one file may have several
    // spellings.
    let mut real_paths = FxHashMap::default();
    for path in taken.iter().flat_map(|it| it.found.iter().chain([&it.includer])) {
        real_paths.entry(path.as_str()).or_insert_with(|| canonical(path).unwrap_or(path.clone()));
    }
    let real = |path: &Utf8Path| real_paths[path.as_str()].as_path();
    let mut by_includer: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for include in taken {
        if include.found.as_ref().is_none_or(|path| !path.starts_with(VIRTUAL_ROOT)) {
            by_includer.entry(real(&include.includer).as_str()).or_default().push(include);
        }
    }

    let mut paths: Vec<_> = sources.headers.iter().map(|header| &*header.path).collect();
    let mut numbers: FxHashMap<_, _> = paths.iter().map(|path| path.as_str()).zip(0..).collect();
    let (mut edges, mut from) = (Vec::new(), 0);
    while let Some(path) = paths.get(from) {
        for include in by_includer.remove(path.as_str()).unwrap_or_default() {
            let to = include.found.as_deref().map(real).map(|found| {
                *numbers.entry(found.as_str()).or_insert_with(|| {
                    paths.push(found);
                    paths.len() - 1
                })
            });
            edges.push(ActiveInclude { from, offset: include.offset, to, name: &include.name });
        }
        from += 1;
    }
    edges.sort_unstable();
    edges.dedup();
    (paths.into_iter().map(Utf8Path::to_owned).collect(), edges)
}

/// Returns an include's name with its quotes or brackets. A name that comes from a macro gets
/// quotes.
fn as_written(edge: &ActiveInclude, sources: &ProjectSources) -> String {
    let mut includes = sources.headers[edge.from].scan.includes();
    let written = includes.find(|(range, _)| range.start == edge.offset);
    written.map_or_else(|| format!("\"{}\"", edge.name), |(_, include)| include.to_string())
}

/// Returns a file's entry without its includes, and the offset of each of its lines.
fn measure(path: &Utf8Path, sources: &ProjectSources) -> (IncludedFile, Vec<usize>) {
    let (project, text) = (&sources.project, std::fs::read(path).unwrap_or_default());
    let is_unended = text.last().is_some_and(|last| !b"\r\n".contains(last));
    let owner = sources.headers.find(path).map(|id| &project.modules[sources.owners[id]]);
    let shown = path.strip_prefix(&project.root).unwrap_or(path);
    let node = IncludedFile {
        path: shown.as_str().replace(std::path::MAIN_SEPARATOR, "/"),
        module: owner.map(|module| module.name.clone()),
        size: Size {
            files: 1,
            lines: line_ends(&text) + usize::from(is_unended),
            bytes: text.len(),
        },
        ..IncludedFile::default()
    };
    (node, line_starts(&text))
}

/// Returns `start` and every file that it includes, directly or indirectly.
fn included_files(start: usize, next: &[Vec<usize>]) -> Vec<usize> {
    let mut seen = vec![false; next.len()];
    seen[start] = true;
    let (mut found, mut done) = (vec![start], 0);
    while let Some(&at) = found.get(done) {
        found.extend(next[at].iter().filter(|&&to| !std::mem::replace(&mut seen[to], true)));
        done += 1;
    }
    found
}

fn report(
    sources: &ProjectSources,
    paths: &[Utf8PathBuf],
    edges: Vec<ActiveInclude>,
    threshold: f64,
) -> IncludeReport {
    let own = sources.headers.len();
    let (mut nodes, line_starts): (Vec<_>, Vec<_>) =
        paths.par_iter().map(|path| measure(path, sources)).unzip();

    let mut missing = Vec::new();
    let mut next = vec![Vec::new(); nodes.len()];
    for edge @ &ActiveInclude { from, offset, to, .. } in &edges {
        let line = line_starts[from].partition_point(|&start| start <= offset);
        match to {
            Some(to) if to == from || next[from].contains(&to) => {}
            Some(to) => {
                next[from].push(to);
                nodes[from].includes.push(IncludeSite { header: to, line });
                if from < own {
                    nodes[to].included_by += 1;
                    nodes[to].written.get_or_insert_with(|| as_written(edge, sources));
                }
            }
            None if from < own => {
                missing.push(MissingInclude { from, line, written: as_written(edge, sources) })
            }
            None => {}
        }
    }

    let sizes: Vec<_> = nodes.iter().map(|node| node.size).collect();
    let closures = nodes.par_iter_mut().enumerate().filter_map(|(id, node)| {
        let closure = included_files(id, &next);
        node.weight = closure.iter().map(|&file| sizes[file]).sum();
        (id < own).then_some(closure)
    });
    for closure in closures.collect::<Vec<_>>() {
        closure[1..].iter().for_each(|&file| nodes[file].fan_in += 1);
    }
    for node in &mut nodes {
        // A header cannot count towards its own fan-in.
        let others = own - usize::from(node.module.is_some());
        node.fan_in_percent = (node.fan_in * 100) as f64 / others.max(1) as f64;
        node.candidate = node.included_by > 0 && node.fan_in_percent >= threshold;
    }

    let ids: Vec<_> = (0..own).collect();
    let groups = strongly_connected_components(&ids, |&id| next[id].iter().copied());
    let firsts = groups.iter().filter(|group| group.len() > 1).filter_map(|g| g.iter().min());
    let mut firsts: Vec<_> = firsts.copied().filter(|&id| id < own).collect();
    firsts.sort_unstable();
    let mut report =
        IncludeReport { threshold, project_headers: own, headers: nodes, cycles: vec![], missing };
    report.cycles = firsts.into_iter().filter_map(|id| report.chain(id, id)).collect();
    report
}
