//! Which headers the benchmark edits, and how.

use crate::input::Input;
use anyhow::{Context, Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_scan::{DirectiveKind, Headers, IncludeGraph, IncludeResolver, ScannedHeader};
use std::fs;

const BODY: &str = "GENERATED_BODY()";

/// Picks headers evenly from the first to the last, since the cost of an edit may depend on its
/// place.
pub fn spread(input: &Input, count: usize) -> Result<Vec<&Utf8Path>> {
    let generated = input.project.modules.iter().filter(|module| !module.reference_only);
    let mut suitable = Vec::new();
    for path in generated.flat_map(|module| &module.headers) {
        let text = fs::read(path)?;
        // A new member would break an assertion about the type's size.
        let text = String::from_utf8(text).ok().filter(|text| !text.contains("static_assert"));
        let text = text.filter(|text| text.contains(".generated.h"));
        if input.marked.contains(path) && text.as_deref().and_then(after_body).is_some() {
            suitable.push(path.as_path());
        }
    }
    ensure!(!suitable.is_empty(), "no header has a {BODY} on a line of its own to edit below");
    let pick = |n| suitable[(2 * n + 1) * suitable.len() / (2 * count)];
    Ok((0..count).map(pick).collect())
}

/// Finds the header that the most marked headers include, directly or not, with their count. It
/// returns one among the headers that no forced include depends on, and one among the others.
pub fn most_included(input: &Input) -> Result<[Option<(Utf8PathBuf, usize)>; 2]> {
    let names = &input.project.settings.markers;
    let read = input
        .headers()
        .map(|path| ScannedHeader::read(path, names).map_err(|it| anyhow!(it.message)));
    let headers = Headers::new(read.collect::<Result<_>>()?, names.clone());
    let (mut resolver, mut users) = (IncludeResolver::new(&headers), vec![0; headers.len()]);
    let mut is_forced = vec![false; headers.len()];
    for module in &input.project.modules {
        let search = &module.compile.search;
        let forced = resolver.forced_headers(&module.compile.force_includes, search);
        let graph = IncludeGraph::new(&headers, forced, search, &mut resolver);
        graph.reachable().for_each(|id| is_forced[id] = true);
        let own = module.headers.iter().filter_map(|path| headers.find(path));
        for id in own.filter(|&id| headers[id].is_marked()) {
            let graph = IncludeGraph::new(&headers, [id], search, &mut resolver);
            graph.reachable().for_each(|reached| users[reached] += 1);
        }
    }
    let guarded = (0..headers.len()).filter(|&id| after_guard(&headers[id]).is_some());
    Ok([false, true].map(|forced| {
        let id =
            guarded.clone().filter(|&id| is_forced[id] == forced).max_by_key(|&id| users[id])?;
        Some((headers[id].path.clone(), users[id]))
    }))
}

pub fn add_property(path: &Utf8Path, name: &str) -> Result<()> {
    let mut text = fs::read_to_string(path)?;
    let place = after_body(&text).with_context(|| format!("{path} lost its {BODY}"))?;
    text.insert_str(place, &format!("    PROPERTY()\n    float {name};\n"));
    Ok(fs::write(path, text)?)
}

/// Adds a struct after the include of the generated header.
pub fn add_type(path: &Utf8Path, name: &str) -> Result<()> {
    let mut text = fs::read_to_string(path)?;
    let include =
        text.find(".generated.h").with_context(|| format!("{path} has no generated header"))?;
    let place = text[include..].find('\n').map_or(text.len(), |end| include + end + 1);
    let members = format!("    {BODY}\n    PROPERTY()\n    float Value;\n");
    text.insert_str(place, &format!("\nREFLECT()\nstruct F{name} {{\n{members}}};\n"));
    Ok(fs::write(path, text)?)
}

pub fn add_macro(path: &Utf8Path, name: &str) -> Result<()> {
    let header = ScannedHeader::read(path, &Default::default())
        .map_err(|problem| anyhow!(problem.message))?;
    let place = after_guard(&header).with_context(|| format!("{path} lost its guard"))?;
    let (before, after) = header.text.split_at(place);
    Ok(fs::write(path, [before, format!("\n#define {name} 1\n").as_bytes(), after].concat())?)
}

/// Finds the start of the line after the first line that is only `GENERATED_BODY()`.
fn after_body(text: &str) -> Option<usize> {
    let mut end = 0;
    text.split_inclusive('\n').find_map(|line| {
        end += line.len();
        (line.trim().trim_end_matches(';') == BODY).then_some(end)
    })
}

fn after_guard(ScannedHeader { scan, .. }: &ScannedHeader) -> Option<usize> {
    let once = scan.directives.iter().find(|it| it.kind == DirectiveKind::PragmaOnce);
    once.or_else(|| scan.has_guard_macro.then(|| &scan.directives[1])).map(|it| it.range.end)
}
