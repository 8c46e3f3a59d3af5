//! Checks the directives of marked headers.

use crate::module::Checker;
use mirrorc_diagnostics::{Code, Diagnostic, Edit, text_start};
use mirrorc_model::parsed::{ParsedHeader, TypeForm};
use mirrorc_scan::{DirectiveKind, HeaderId, Include, IncludeTarget, MarkerKind, ScannedHeader};
use std::ops::Range;

impl<'a> Checker<'a, '_> {
    pub fn check_includes(&mut self, parsed: &'a ParsedHeader) {
        let Some(id) = self.input.headers.find(&parsed.path) else { return };
        let header = &self.input.headers[id];
        let is_active = |range: &Range<usize>| {
            !parsed.inactive.iter().any(|skipped| skipped.contains(&range.start))
        };
        let stem = header.path.file_stem().unwrap_or_default();
        let own_name = Include::generated_name(stem);
        let includes: Vec<_> =
            header.scan.includes().filter(|(range, _)| is_active(range)).collect();
        let own =
            includes.iter().copied().rfind(|(_, include)| include.generated_stem() == Some(stem));
        let foreign = includes
            .iter()
            .copied()
            .filter(|(_, name)| name.generated_stem().is_some_and(|other| other != stem));
        let directive = format!("#include \"{own_name}\"");
        let mut problems = Vec::new();

        for (range, include) in foreign.clone() {
            let message = format!("{include} is the generated header of another file");
            let is_misnamed = own.is_none() && foreign.clone().count() == 1;
            let diagnostic = Diagnostic::new(Code::ForeignGeneratedInclude, message)
                .at(header.span(range.clone()));
            problems.push(match is_misnamed {
                true => diagnostic
                    .help(format!("write `{directive}`"))
                    .fix([Edit::replace(name_range(header, range), &own_name)]),
                false => diagnostic.help("include that file's own header instead"),
            });
        }

        let bodies = parsed.classes.iter().filter_map(|class| Some(&class.body.as_ref()?.1));
        let definitions = parsed.types.iter().filter(|marked| {
            !marked.is_alias
                && !matches!(marked.form, TypeForm::Template)
                && !self.is_stub(&marked.qualified)
        });
        let users: Vec<_> = definitions.map(|marked| &marked.declared.span).chain(bodies).collect();
        let (first, last) = (users.iter().min(), users.iter().max());
        let place = |before: usize| {
            insertion_point(header, before).map(|at| insert_line(header, at, &directive))
        };
        match (own, first.zip(last)) {
            (None, Some((&first, _))) if problems.is_empty() => {
                let message =
                    format!("this header has reflected types, but does not include `{own_name}`");
                let diagnostic =
                    Diagnostic::new(Code::MissingGeneratedInclude, message).at(first.clone());
                problems.push(
                    diagnostic
                        .help(format!("add `{directive}` after its other includes"))
                        .fix(place(first.start)),
                );
            }
            (Some((range, _)), Some((first, last))) => {
                // An include after the last body, such as a file of inline functions, is harmless.
                let later = includes.iter().rfind(|(other, _)| {
                    (range.end..last.start).contains(&other.start)
                        && !self.is_harmless_fragment(id, other)
                });
                if later.is_some() || first.start < range.start {
                    let message =
                        format!("`{own_name}` must be the last include before the reflected types");
                    let mut diagnostic = Diagnostic::new(Code::GeneratedIncludeNotLast, message)
                        .at(header.span(range.clone()))
                        .help(
                            "move it below the other includes, and above the first reflected type",
                        );
                    let insertion = place(first.start)
                        .filter(|edit| later.is_none_or(|(later, _)| later.end <= edit.start));
                    if let Some(insertion) = insertion {
                        diagnostic = diagnostic
                            .fix([Edit::replace(whole_line(header, range), ""), insertion]);
                    }
                    problems.push(diagnostic);
                }
            }
            _ => {}
        }

        if let (Some(&first), false) = (first, header.scan.is_guarded()) {
            let diagnostic = Diagnostic::new(
                Code::MissingIncludeGuard,
                "this header has no include guard",
            )
            .at(first.clone())
            .help("add `#pragma once`: the parse includes every marked header, and others may too");
            problems
                .push(diagnostic.fix([Edit::insert(text_start(&header.text), "#pragma once\n")]));
        }
        self.state.diagnostics.extend(problems);
    }

    /// Whether an include cannot be moved, such as a list of enumerators, and includes no other
    /// generated header.
    fn is_harmless_fragment(&self, id: HeaderId, directive: &Range<usize>) -> bool {
        let (headers, graph) = (self.input.headers, self.unit.graph);
        let scan = &headers[id].scan;
        let mut includes = scan.includes().zip(graph.edges(id));
        let Some(((_, include), edge)) = includes.find(|((at, _), _)| *at == directive) else {
            return false;
        };
        if !scan.nested_includes.contains(&directive.start) && !include.is_named_like_a_fragment() {
            return false;
        }
        match *edge {
            IncludeTarget::Header(part) => !graph.includes_a_generated_header(part),
            IncludeTarget::External(_) | IncludeTarget::Unresolved => true,
            IncludeTarget::Generated => false,
        }
    }

    pub fn check_macros(&mut self) {
        let headers = self.input.headers;
        for header in
            self.module.headers.iter().filter_map(|path| Some(&headers[headers.find(path)?]))
        {
            for marker in
                header.scan.markers_in_macros.iter().filter(|m| m.kind != MarkerKind::GeneratedBody)
            {
                let message = format!("`{}()` inside a macro marks nothing", marker.kind);
                let help = "write the marker where the macro is used";
                self.report(Code::MarkerInMacro, &header.span(marker.range.clone()), message, help);
            }
        }
    }

    /// Reports marked headers that are included inside braces. mirrorc parses each marked header at
    /// file scope, where a fragment of a class means nothing.
    pub fn check_fragments(&mut self) {
        let (headers, graph) = (self.input.headers, self.unit.graph);
        for id in self.module.headers.iter().filter_map(|path| headers.find(path)) {
            let includes = headers[id].scan.includes().zip(graph.edges(id));
            for ((range, name), edge) in
                includes.filter(|((at, _), _)| headers[id].scan.nested_includes.contains(&at.start))
            {
                if matches!(edge, IncludeTarget::Header(part) if headers[*part].is_marked() && !headers[*part].scan.is_guarded())
                {
                    let message = format!(
                        "cannot reflect the markers in {name}, which is included inside braces"
                    );
                    let help = "move the marked declarations into this header";
                    self.report(
                        Code::NotReflectable,
                        &headers[id].span(range.clone()),
                        message,
                        help,
                    );
                }
            }
        }
    }

    pub fn check_cycles(&mut self) {
        let (headers, graph) = (self.input.headers, self.unit.graph);
        for group in &self.parsed.cycles {
            let start = group
                .iter()
                .copied()
                .find(|&id| headers[id].is_marked() && self.input.owners[id] == self.id);
            let Some(cycle) = start.and_then(|start| graph.shortest_path(start, start)) else {
                continue;
            };
            let names: Vec<_> =
                cycle.iter().filter_map(|&id| headers[id].path.file_name()).collect();
            let message = format!("headers include each other: {}", names.join(" -> "));
            let help = "replace one include with a forward declaration: what each header sees depends on which comes first";
            let Some(range) = self.include_of(cycle[0], cycle[1]) else { continue };
            self.report(Code::IncludeCycle, &headers[cycle[0]].span(range), message, help);
        }
    }

    fn include_of(&self, from: HeaderId, to: HeaderId) -> Option<Range<usize>> {
        let mut includes =
            self.input.headers[from].scan.includes().zip(self.unit.graph.edges(from));
        includes
            .find(|(_, edge)| **edge == IncludeTarget::Header(to))
            .map(|((range, _), _)| range.clone())
    }
}

/// Returns the offset at which to insert an include: the end of the last suitable directive before
/// `before` that is outside every `#if` and every brace.
fn insertion_point(header: &ScannedHeader, before: usize) -> Option<usize> {
    let scan = &header.scan;
    let mut depth = -i32::from(scan.has_guard_macro);
    let mut point = Some(0);
    let mut pending = false;
    for (index, directive) in scan.directives.iter().enumerate() {
        if directive.range.start > before {
            break;
        }
        match &directive.kind {
            DirectiveKind::If(_) => depth += 1,
            DirectiveKind::EndIf => depth -= 1,
            DirectiveKind::Include(_) if scan.nested_includes.contains(&directive.range.start) => {
                return None;
            }
            DirectiveKind::Include(include) => pending |= include.generated_stem().is_none(),
            DirectiveKind::PragmaOnce => pending = true,
            _ => pending |= index == 1 && scan.has_guard_macro,
        }
        if pending && depth <= 0 {
            (point, pending) = (Some(directive.range.end), false);
        }
    }
    point.filter(|_| !pending)
}

fn insert_line(header: &ScannedHeader, after: usize, line: &str) -> Edit {
    match after {
        0 => Edit::insert(text_start(&header.text), format!("{line}\n")),
        _ => Edit::insert(after, format!("\n{line}")),
    }
}

/// Returns the range of a directive, including its line ending.
fn whole_line(header: &ScannedHeader, directive: &Range<usize>) -> Range<usize> {
    let rest = &header.text[directive.end..];
    directive.start..directive.end + if rest.starts_with(b"\r\n") { 2 } else { rest.len().min(1) }
}

/// Returns the range between the quotes of an include.
fn name_range(header: &ScannedHeader, directive: &Range<usize>) -> Range<usize> {
    let text = &header.text[directive.clone()];
    let start = text.iter().position(|byte| b"\"<".contains(byte)).map_or(0, |open| open + 1);
    let length = text[start..].iter().position(|byte| b"\">".contains(byte)).unwrap_or(0);
    directive.start + start..directive.start + start + length
}
