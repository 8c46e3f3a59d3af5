use super::sources::SourceTexts;
use crate::{Diagnostic, Span};
use serde_json::{Value, json};

pub fn render(diagnostic: &Diagnostic, sources: &SourceTexts) -> String {
    let located = |span: &Option<Span>, message: &str| {
        let place = span.as_ref().map(|span| sources.place(span));
        json!({
            "file": span.as_ref().map(|span| &span.file),
            "line": place.as_ref().map(|place| place.line),
            "column": place.as_ref().map(|place| place.column),
            "message": message,
        })
    };
    let notes = diagnostic.notes.iter().map(|note| located(&note.span, &note.message));
    let mut object = located(&diagnostic.span, &diagnostic.message);
    object["code"] = diagnostic.code.to_string().into();
    object["severity"] = diagnostic.severity.as_str().into();
    object["help"] = diagnostic.help.as_deref().into();
    object["notes"] = notes.collect::<Value>();
    object["fixable"] = (!diagnostic.fix.is_empty()).into();
    format!("{object}\n")
}
