//! Warns of a header that tests a macro from a header that it does not include. Marked headers are
//! parsed as one translation unit, where each sees the macros of those before it. A source file
//! that includes only one of them does not, and may then see a different class.

use crate::{CheckInput, ParsedUnit};
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_scan::{Directive, DirectiveKind, HeaderId};
use rustc_hash::FxHashMap;

/// The directives that test one macro, or those that define it.
type Places<'a> = Vec<(HeaderId, &'a Directive)>;

pub fn check(input: &CheckInput) -> Vec<Diagnostic> {
    input.units.iter().flat_map(|unit| in_unit(input, unit)).collect()
}

fn in_unit(input: &CheckInput, unit: &ParsedUnit) -> Vec<Diagnostic> {
    let headers = input.headers;
    let directives = || {
        let own =
            |id: HeaderId| headers[id].scan.unguarded_directives().iter().map(move |it| (id, it));
        unit.graph.reachable().flat_map(own)
    };
    let mut macros: FxHashMap<&str, (Places, Places)> = FxHashMap::default();
    for place @ (_, directive) in directives() {
        if let DirectiveKind::If(condition) | DirectiveKind::ElseIf(condition) = &directive.kind {
            let words = condition.split(|c: char| !c.is_alphanumeric() && c != '_');
            // Names that begin with `_` belong to the compiler.
            for word in words.filter(|word| word.starts_with(char::is_alphabetic)) {
                macros.entry(word).or_default().0.push(place);
            }
        }
    }
    for place @ (_, directive) in directives() {
        if let DirectiveKind::Define { name, .. } = &directive.kind {
            macros.get_mut(name.as_str()).into_iter().for_each(|it| it.1.push(place));
        }
    }
    let is_given = |name: &str| {
        unit.modules.iter().any(|&id| input.project.modules[id].compile.defines.contains_key(name))
    };
    macros.retain(|name, (tests, definitions)| {
        tests.retain(|test| definitions.iter().all(|definition| definition.0 != test.0));
        !tests.is_empty() && !definitions.is_empty() && !is_given(name)
    });
    if macros.is_empty() {
        return Vec::new();
    }

    let mut includers = vec![Vec::new(); headers.len()];
    for id in unit.graph.reachable() {
        unit.graph.included_headers(id).for_each(|included| includers[included].push(id));
    }
    let mut warnings = Vec::new();
    for (name, (tests, definitions)) in macros {
        let mut sees = vec![false; headers.len()];
        visit_includers(definitions.iter().map(|it| it.0).collect(), &includers, &mut sees);
        if unit.forced.iter().any(|&id| sees[id]) {
            continue;
        }
        for (id, test) in tests {
            let blind = visit_includers(vec![id], &includers, &mut sees.clone());
            let is_own = |id: HeaderId| {
                let module = input.owners[id];
                unit.modules.contains(&module) && !input.project.modules[module].reference_only
            };
            let Some(marked) =
                blind.into_iter().filter(|&id| headers[id].is_marked() && is_own(id)).min()
            else {
                continue;
            };
            let (definer, definition) = definitions[0];
            let [marked, other] =
                [marked, definer].map(|id| headers[id].path.file_name().unwrap_or_default());
            let message =
                format!("`{name}` is defined in `{other}`, which `{marked}` does not include");
            let warning = Diagnostic::new(Code::LeakedMacro, message)
                .at(headers[id].span(test.range.clone()))
                .note_at(headers[definer].span(definition.range.clone()), "so what this test gives depends on the order of includes")
                .help(format!("include `{other}`, or move the macro to the module's `defines` or `force_includes`"));
            warnings.push(warning);
        }
    }
    warnings
}

/// Returns the headers in `pending` and all that include them, skipping those in `seen`. It adds
/// the returned headers to `seen`.
fn visit_includers(
    mut pending: Vec<HeaderId>,
    includers: &[Vec<HeaderId>],
    seen: &mut [bool],
) -> Vec<HeaderId> {
    let mut found = Vec::new();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut seen[id], true) {
            found.push(id);
            pending.extend(&includers[id]);
        }
    }
    found
}
