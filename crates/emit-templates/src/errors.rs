//! Turns Jinja's errors into located diagnostics.

use crate::helpers;
use minijinja::{Error, ErrorKind};
use mirrorc_diagnostics::{Code, Diagnostic, Span, line_starts};
use mirrorc_project::Spanned;
use mirrorc_project::pack::Pack;
use mirrorc_specifiers::suggestion;
use std::error::Error as _;

/// Converts an error. If it is not in a template file, it is reported at `entry` in the manifest.
pub fn diagnostic(error: &Error, pack: &Pack, entry: &Spanned<String>) -> Diagnostic {
    // An error in an included template is wrapped once for each level of inclusion.
    let chain = std::iter::successors(Some(error), |&it| it.source()?.downcast_ref());
    let chain: Vec<&Error> = chain.collect();
    let cause = chain.last().copied().unwrap_or(error);
    let mut places = chain.iter().rev().filter_map(|error| place(error, pack));
    let at = places.next().unwrap_or_else(|| pack.span(entry));

    let (code, message) = match (cause.kind(), cause.detail()) {
        (ErrorKind::OutOfFuel, _) => {
            (Code::LimitExceeded, "this template has used up its fuel".to_owned())
        }
        (ErrorKind::InvalidOperation | ErrorKind::BadInclude, Some(detail)) => {
            (Code::BrokenTemplate, detail.to_owned())
        }
        (kind, Some(detail)) => (Code::BrokenTemplate, format!("{kind}: {detail}")),
        (kind, None) => (Code::BrokenTemplate, kind.to_string()),
    };
    let diagnostic = Diagnostic::new(code, message).at(at.clone()).help(remedy(cause));
    match places.next_back().filter(|outermost| *outermost != at) {
        Some(outermost) => diagnostic.note_at(outermost, "it is reached from here"),
        None => diagnostic,
    }
}

fn place(error: &Error, pack: &Pack) -> Option<Span> {
    let template = pack.templates.get(error.name()?)?.as_ref().ok()?;
    let line = || {
        let start = *line_starts(template.text().as_bytes()).get(error.line()? - 1)?;
        Some(start..start)
    };
    Some(template.span(error.range().or_else(line).unwrap_or_default()))
}

fn remedy(error: &Error) -> String {
    let detail = error.detail().unwrap_or_default();
    let line = error
        .template_source()
        .zip(error.line())
        .and_then(|(text, line)| text.lines().nth(line - 1));
    let undefined = detail.split('`').nth(1);
    let help = match error.kind() {
        ErrorKind::OutOfFuel => {
            "look for a loop or a value that keeps growing, or raise `fuel` in `pack.toml`"
        }
        ErrorKind::UndefinedError => match undefined {
            Some("type") => {
                "`type` needs `each = \"type\"`; or loop over `module.types` or `model.types`"
            }
            Some("header") => {
                "`header` needs `each = \"header\"` or `\"type\"`; or loop over `module.headers`"
            }
            Some("module") => "`each = \"project\"` has no `module`; loop over `model.modules`",
            _ if line.is_some_and(|it| it.contains("find(")) => {
                "check the spelling; `find` gives `none` unless it gets a type's whole name, such as `Game::FDoor`"
            }
            _ => {
                "check the spelling; for a key that may be absent, such as a specifier, write `\"Key\" in it` or `it.Key | default(\"\")`"
            }
        },
        ErrorKind::UnknownFilter | ErrorKind::UnknownTest | ErrorKind::UnknownFunction => {
            let meant =
                detail.split(' ').rev().nth(2).and_then(|name| suggestion(name, helpers::names()));
            return meant.unwrap_or("the manual's page on packs lists those that exist".to_owned());
        }
        ErrorKind::SyntaxError => {
            "close each tag and block; write `{{`, `{%` or `{#` as text inside `{% raw %}`"
        }
        ErrorKind::BadInclude => "name a UTF-8 `.jinja` file by its path from the pack's folder",
        ErrorKind::UnknownMethod => {
            "Python's methods do not exist here: use a filter, as in `it | items`"
        }
        _ => "`mirrorc model` shows the values that a template gets",
    };
    help.to_owned()
}
