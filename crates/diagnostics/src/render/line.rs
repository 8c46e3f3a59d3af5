//! The one-line formats that IDEs and build tools pick out of a log.

use super::{message_with_help, sources::SourceTexts};
use crate::{Diagnostic, Span};

pub fn gcc(diagnostic: &Diagnostic, sources: &SourceTexts) -> String {
    let Diagnostic { severity, code, .. } = diagnostic;
    let message = format!("{}: {} [{code}]", severity.as_str(), message_with_help(diagnostic));
    lines(diagnostic, message, |span| {
        let place = sources.place(span);
        format!("{}:{}:{}", span.file, place.line, place.column)
    })
}

pub fn msbuild(diagnostic: &Diagnostic, sources: &SourceTexts) -> String {
    let Diagnostic { severity, code, .. } = diagnostic;
    let message = format!("{} {code}: {}", severity.as_str(), message_with_help(diagnostic));
    lines(diagnostic, message, |span| {
        let place = sources.place(span);
        format!("{}({},{})", span.file, place.line, place.column)
    })
}

fn lines(diagnostic: &Diagnostic, message: String, origin: impl Fn(&Span) -> String) -> String {
    let line = |span: Option<&Span>, text: &str| {
        let origin = span.map_or_else(|| "mirrorc".to_owned(), &origin);
        format!("{origin}: {}\n", text.replace(['\r', '\n'], " "))
    };
    let mut text = line(diagnostic.span.as_ref(), &message);
    for note in &diagnostic.notes {
        let span = note.span.as_ref().or(diagnostic.span.as_ref());
        text += &line(span, &format!("note: {}", note.message));
    }
    text
}
