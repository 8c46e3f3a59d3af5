use super::sources::SourceTexts;
use crate::{Diagnostic, Severity, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use camino::Utf8Path;

pub fn render(diagnostic: &Diagnostic, sources: &SourceTexts, here: &Utf8Path) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let located = |group: Group<'static>, span: &Span| {
        let path = span.file.strip_prefix(here).unwrap_or(&span.file).to_string();
        let place = sources.place(span);
        if span.end == 0 || place.text.is_empty() {
            return group.element(Origin::path(path).line(place.line));
        }
        let snippet = Snippet::source(place.text).path(path).line_start(place.line);
        group.element(snippet.annotation(AnnotationKind::Primary.span(place.range)))
    };

    let title = level.primary_title(diagnostic.message.clone()).id(diagnostic.code.to_string());
    let mut first = Group::with_title(title);
    if let Some(span) = &diagnostic.span {
        first = located(first, span);
    }
    let mut later = Vec::new();
    for note in &diagnostic.notes {
        let message = note.message.clone();
        match &note.span {
            Some(span) => {
                later.push(located(Group::with_title(Level::NOTE.primary_title(message)), span));
            }
            None => first = first.element(Level::NOTE.message(message)),
        }
    }
    if let Some(help) = &diagnostic.help {
        first = first.element(Level::HELP.message(help.clone()));
    }
    later.insert(0, first);
    Renderer::styled().render(&later) + "\n\n"
}
