//! SARIF 2.1.0, which code-scanning services read.

use super::{message_with_help, sources::SourceTexts};
use crate::{Diagnostic, Span};
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub fn render(diagnostics: &[Diagnostic], sources: &SourceTexts) -> String {
    let codes: BTreeSet<_> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    let rules = codes.iter().map(|code| {
        json!({
            "id": code.to_string(),
            "shortDescription": text(code.title()),
            "help": text(code.page().split("\n## Example").next().unwrap_or_default()),
            "defaultConfiguration": {"level": code.default_severity().as_str()},
        })
    });
    let results = diagnostics
        .iter()
        .map(|diagnostic| result(diagnostic, codes.range(..diagnostic.code).count(), sources));
    let log = json!({
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "mirrorc",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

/// Makes a SARIF message. Without escapes, `{0}` would be a placeholder and `[text](0)` a link.
fn text(plain: &str) -> Value {
    let mut escaped = plain.replace('{', "{{").replace('}', "}}");
    if plain.contains("](") {
        escaped = escaped.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({"text": escaped})
}

fn result(diagnostic: &Diagnostic, rule: usize, sources: &SourceTexts) -> Value {
    // SARIF readers refuse a location without a file, so a note without one joins the message.
    let mut message = message_with_help(diagnostic);
    let mut related = Vec::new();
    for note in &diagnostic.notes {
        let Some(span) = &note.span else {
            message += &format!("\nnote: {}", note.message);
            continue;
        };
        let mut location = location(span, sources);
        location["id"] = related.len().into();
        location["message"] = text(&note.message);
        related.push(location);
    }
    let mut result = json!({
        "ruleId": diagnostic.code.to_string(),
        "ruleIndex": rule,
        "level": diagnostic.severity.as_str(),
        "message": text(&message),
    });
    if let Some(span) = &diagnostic.span {
        result["locations"] = json!([location(span, sources)]);
    }
    if !related.is_empty() {
        result["relatedLocations"] = related.into();
    }
    result
}

fn location(span: &Span, sources: &SourceTexts) -> Value {
    const RESERVED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b':')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    let path = span.file.as_str().replace(std::path::MAIN_SEPARATOR, "/");
    let path = percent_encoding::utf8_percent_encode(path.trim_start_matches('/'), RESERVED);
    let place = sources.place(span);
    let end = place.column + place.text[place.range].chars().count();
    json!({"physicalLocation": {
        "artifactLocation": {"uri": format!("file:///{path}")},
        "region": {"startLine": place.line, "startColumn": place.column, "endColumn": end},
    }})
}
