//! Reports each clang error that affects the result, and a count of the rest.

use crate::CheckInput;
use mirrorc_diagnostics::{Code, Diagnostic, Edit, Note, counted};
use mirrorc_model::parsed::{ClangError, ErrorEffect, Taint};
use mirrorc_scan::{DirectiveKind, MarkerKind};
use mirrorc_specifiers::closest;
use std::collections::BTreeMap;

/// The most additional locations that one diagnostic shows.
const SAMPLES: usize = 3;

/// Adds clang's errors to `diagnostics`, and removes the diagnostics that are only their
/// consequences.
pub fn add(input: &CheckInput, taints: &[(String, &Taint)], diagnostics: &mut Vec<Diagnostic>) {
    let file = |diagnostic: &Diagnostic| diagnostic.span.as_ref().map(|span| span.file.clone());
    let errors = report(input, taints);
    // If clang has dropped a declaration, a stray marker is only a symptom.
    let drops = |error: &&Diagnostic| {
        error.code == Code::ClangError
            && ["expected ", "redefinition"].iter().any(|it| error.message.contains(it))
    };
    let broken: Vec<_> = errors.iter().filter(drops).map(file).collect();
    diagnostics.retain(|other| other.code != Code::StrayMarker || !broken.contains(&file(other)));
    diagnostics.extend(errors);
    for undefined in undefined_markers(input) {
        diagnostics.retain(|other| file(other) != file(&undefined));
        diagnostics.push(undefined);
    }
}

fn report(input: &CheckInput, taints: &[(String, &Taint)]) -> Vec<Diagnostic> {
    // Several translation units, or several instances of one template, can report the same error.
    let mut errors: BTreeMap<_, (&ClangError, Vec<&(String, &Taint)>)> = BTreeMap::new();
    let mut all: Vec<_> = input.units.iter().flat_map(|unit| &unit.declarations.errors).collect();
    all.sort_by_key(|error| (&error.effect, &error.notes));
    for error in all {
        errors.entry((&error.span, &error.message)).or_insert((error, Vec::new()));
    }
    for tainted @ (_, Taint { error, .. }) in taints {
        errors.entry((&error.span, &error.message)).or_insert((error, Vec::new())).1.push(tainted);
    }

    let mut diagnostics = Vec::new();
    let mut ignored = Vec::new();
    for (error, tainted) in errors.into_values() {
        let in_reference_only =
            error.span.as_ref().is_some_and(|at| input.is_reference_only(&at.file));
        if !tainted.is_empty() {
            diagnostics.push(suggesting_marker(
                at_tainted_declaration(error, &tainted),
                error,
                input,
            ));
        } else if error.effect == ErrorEffect::Unknown || (input.strict && !in_reference_only) {
            diagnostics.push(suggesting_marker(plain(error), error, input));
        } else if !in_reference_only {
            ignored.push(error);
        }
    }
    if let [first, rest @ ..] = &ignored[..] {
        let message = format!(
            "clang reports {} that nothing reflected depends on, beginning with: {}",
            counted(ignored.len(), "error"),
            first.message
        );
        let mut diagnostic = Diagnostic::new(Code::IgnoredClangErrors, message);
        diagnostic.span = first.span.clone();
        let help = if rest.is_empty() {
            "fix it, or allow this warning"
        } else {
            "`--strict-parse` shows them all"
        };
        diagnostics.push(diagnostic.help(help));
    }
    diagnostics
}

/// Returns a diagnostic for each header in which clang reports an error at a marker. That happens
/// only if the marker's macro is not defined.
fn undefined_markers(input: &CheckInput) -> Vec<Diagnostic> {
    let errors = input.units.iter().flat_map(|unit| &unit.declarations.errors);
    let errors = errors.filter(|error| !error.message.contains("macro"));
    let mut spans: Vec<_> = errors.filter_map(|error| error.span.as_ref()).collect();
    spans.sort();
    let mut markers: Vec<_> = spans
        .into_iter()
        .filter_map(|span| {
            let header = &input.headers[input.headers.find(&span.file)?];
            Some((
                header,
                span,
                header
                    .scan
                    .markers
                    .iter()
                    .find(|marker| marker.range.start == span.start)?
                    .name(&header.text),
            ))
        })
        .collect();
    markers.dedup_by_key(|(header, ..)| &header.path);
    let diagnostics = markers.into_iter().map(|(header, span, marker)| {
        let include = "#include <mirrorc/markers.h>";
        // An engine with marker macros of its own includes something else.
        let uses_ours = MarkerKind::named(marker.as_bytes()).is_some() && input.headers.iter().flat_map(|it| &it.scan.directives).all(|directive| {
            !matches!(&directive.kind, DirectiveKind::Define { name, .. } if name == marker)
        });
        let generated = header.scan.includes().find(|(_, name)| name.generated_stem().is_some());
        let fix = generated
            .filter(|_| uses_ours)
            .map(|(at, _)| Edit::insert(at.start, format!("{include}\n")));
        Diagnostic::new(Code::ClangError, format!("`{marker}` is not defined here"))
            .at(span.clone())
            .help(match MarkerKind::named(marker.as_bytes()) {
                Some(_) => format!("add `{include}`, or the header that has your engine's own marker macros"),
                None => "include the header that has your engine's marker macros".to_owned(),
            })
            .fix(fix)
    });
    diagnostics.collect()
}

/// Adds a hint if the error is at a misspelt marker, or at a name that a module defines as a macro.
fn suggesting_marker(diagnostic: Diagnostic, error: &ClangError, input: &CheckInput) -> Diagnostic {
    let word = error.span.as_ref().and_then(|span| {
        str::from_utf8(input.headers[input.headers.find(&span.file)?].text.get(span.range())?).ok()
    });
    let mut modules = input.project.modules.iter();
    let definer = word.and_then(|word| modules.find(|it| it.compile.defines.contains_key(word)));
    if let Some((word, module)) = word.zip(definer) {
        return diagnostic
            .note(format!("`{word}` is a macro, from the definitions of `{}`", module.name));
    }
    let capitals = word.filter(|word| !word.contains(char::is_lowercase));
    match capitals.and_then(|word| closest(word, input.headers.names.all().map(|it| it.0))) {
        Some((meant, _)) if Some(meant) != word => {
            diagnostic.help(format!("did you mean `{meant}`?"))
        }
        _ => diagnostic,
    }
}

fn plain(error: &ClangError) -> Diagnostic {
    let help = match error.message.strip_suffix("' file not found") {
        Some(name) if name.ends_with(".generated.h") => {
            "the header that includes it is in no module: add it to one"
        }
        Some(_) => {
            "correct the name, add its folder to the module's include folders, or exclude this header"
        }
        None if error.span.is_none() => "check the module's flags and forced includes",
        None => {
            "fix it; if your compiler accepts it, the module lacks an include, a definition or a flag"
        }
    };
    let mut diagnostic = Diagnostic::new(Code::ClangError, &error.message).help(help);
    diagnostic.span = error.span.clone();
    let is_elsewhere = |note: &&Note| note.span != error.span;
    diagnostic.notes.extend(error.notes.iter().filter(is_elsewhere).take(SAMPLES).cloned());
    diagnostic
}

/// Reports an error at the first reflected declaration that it taints, with the error as the cause.
fn at_tainted_declaration(error: &ClangError, tainted: &[&(String, &Taint)]) -> Diagnostic {
    let mut diagnostic = plain(error);
    let depends = |name: &str, member: &str| match name.rsplit("::").next() == Some(member) {
        true => format!("`{name}` depends on"),
        false => format!("`{name}` depends, through `{member}`, on"),
    };
    let mut through: Vec<_> =
        tainted.iter().filter_map(|(name, taint)| Some((taint.through.as_ref()?, name))).collect();
    through.sort_by_key(|((_, span), _)| span);
    through.dedup_by_key(|((_, span), _)| span);
    let mut through = through.into_iter();
    if let Some((name, _)) = tainted.iter().find(|(_, taint)| taint.through.is_none()) {
        diagnostic.message = format!("cannot reflect `{name}`: {}", error.message);
    } else if let Some(((member, span), name)) = through.next() {
        diagnostic.message = format!("{} a clang error: {}", depends(name, member), error.message);
        let cause = Note { span: error.span.clone(), message: "the error is here".to_owned() };
        diagnostic.notes.insert(0, cause);
        diagnostic.span = Some(span.clone());
    }
    through.take(SAMPLES).fold(diagnostic, |diagnostic, ((member, span), name)| {
        diagnostic.note_at(span.clone(), format!("{} it too", depends(name, member)))
    })
}
