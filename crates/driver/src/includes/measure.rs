//! Works out the figures of the report from the includes that are taken.

use super::{files::FileId, files::Files, walk::Taken};
use mirrorc_diagnostics::line_ends;
use mirrorc_emit_reports::{Directive, IncludeReport, Missing, Node, Size};
use pathfinding::prelude::strongly_connected_components;
use rayon::prelude::*;

/// `start` and all that it leads to.
fn reached(start: usize, next: &[Vec<usize>]) -> Vec<usize> {
    let mut seen = vec![false; next.len()];
    seen[start] = true;
    let (mut found, mut done) = (vec![start], 0);
    while let Some(&at) = found.get(done) {
        found.extend(next[at].iter().filter(|&&to| !std::mem::replace(&mut seen[to], true)));
        done += 1;
    }
    found
}

/// The project's headers and all that they lead to, with `taken` renumbered to match. A walk also
/// reads files in branches that later turn out not to be taken.
fn in_use(files: &Files, taken: &mut Vec<Taken>) -> Vec<FileId> {
    let root = files.all.len();
    let mut next = vec![Vec::new(); root];
    taken.iter().for_each(|taken| next[taken.from].extend(taken.to));
    next.push((0..files.sources.headers.len()).collect());
    let used = &reached(root, &next)[1..];
    let mut renumbered = vec![None; root];
    used.iter().enumerate().for_each(|(new, &old)| renumbered[old] = Some(new));
    taken.retain_mut(|taken| {
        taken.to = taken.to.and_then(|to| renumbered[to]);
        renumbered[taken.from].map(|from| taken.from = from).is_some()
    });
    used.to_vec()
}

pub fn report(files: &Files, mut taken: Vec<Taken>, threshold: f64) -> IncludeReport {
    let (project, own) = (&files.sources.project, files.sources.headers.len());
    let used = in_use(files, &mut taken);
    taken.sort_unstable_by_key(|taken| (taken.from, taken.offset, taken.to));
    taken.dedup_by_key(|taken| (taken.from, taken.offset, taken.to));
    let nodes = used.iter().map(|&id| {
        let file = files.all[id];
        let path = file.path.strip_prefix(&project.root).unwrap_or(&file.path);
        let is_unended = file.text.last().is_some_and(|last| !b"\r\n".contains(last));
        let lines = line_ends(&file.text) + usize::from(is_unended);
        Node {
            path: path.as_str().replace(std::path::MAIN_SEPARATOR, "/"),
            module: files.sources.owners.get(id).map(|&owner| project.modules[owner].name.clone()),
            size: Size { files: 1, lines, bytes: files.bytes[id] },
            ..Node::default()
        }
    });
    let mut nodes: Vec<_> = nodes.collect();

    let mut missing = Vec::new();
    let mut next = vec![Vec::new(); nodes.len()];
    // In each file, the offset and the line of the include before.
    let mut places = vec![(0, 1); nodes.len()];
    for Taken { from, offset, include, to } in taken {
        let (before, line) = places[from];
        let line = line + line_ends(&files.all[used[from]].text[before..offset]);
        places[from] = (offset, line);
        match to {
            Some(to) if to == from || next[from].contains(&to) => {}
            Some(to) => {
                next[from].push(to);
                nodes[from].includes.push(Directive { header: to, line });
                if from < own {
                    nodes[to].included_by += 1;
                    nodes[to].written.get_or_insert_with(|| include.to_string());
                }
            }
            // The runtime's headers come with the build, not with the project.
            None if from >= own || include.name.starts_with("mirrorc/") => {}
            None => missing.push(Missing { from, line, written: include.to_string() }),
        }
    }

    let sizes: Vec<_> = nodes.iter().map(|node| node.size).collect();
    let closures = nodes.par_iter_mut().enumerate().filter_map(|(id, node)| {
        let closure = reached(id, &next);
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
