//! Applies the fixes that diagnostics have. Every other byte of a file is preserved.

use crate::options::StageFailure;
use crate::output::replace;
use mirrorc_diagnostics::{Code, Diagnostic, Edit};
use mirrorc_scan::HeaderId;
use mirrorc_units::ProjectSources;
use std::collections::BTreeMap;

/// Edits the headers, and returns how many diagnostics were fixed.
pub fn apply(diagnostics: &[Diagnostic], sources: &ProjectSources) -> Result<usize, StageFailure> {
    let mut by_header: BTreeMap<HeaderId, (usize, Vec<&Edit>)> = BTreeMap::new();
    for diagnostic in diagnostics.iter().filter(|diagnostic| !diagnostic.fix.is_empty()) {
        let Some(id) = diagnostic.span.as_ref().and_then(|span| sources.headers.find(&span.file))
        else {
            continue;
        };
        let (count, edits) = by_header.entry(id).or_default();
        // A fix that overlaps or touches an earlier one is left for the next round.
        let touches = |a: &Edit| edits.iter().any(|b| a.start <= b.end && b.start <= a.end);
        if !diagnostic.fix.iter().any(touches) {
            edits.extend(&diagnostic.fix);
            *count += 1;
        }
    }
    // Version control locks a file by making it read-only, and replacing the file would break the
    // lock.
    let locked = by_header.keys().map(|&id| &sources.headers[id]).filter_map(|header| {
        header.path.metadata().ok().filter(|file| file.permissions().readonly())?;
        let diagnostic = Diagnostic::new(Code::WriteFailed, "cannot fix a read-only header");
        Some(diagnostic.at(header.span(0..0)).help("check it out, or make it writable"))
    });
    let locked: StageFailure = locked.collect();
    if !locked.is_empty() {
        return Err(locked);
    }
    let mut fixed = 0;
    for (id, (count, mut edits)) in by_header {
        let header = &sources.headers[id];
        // Someone may have saved the file since it was read.
        if std::fs::read(&header.path).is_ok_and(|now| now == *header.text) {
            edits.sort_by_key(|edit| (edit.start, edit.end));
            replace(&header.path, &edited(&header.text, &edits))?;
            fixed += count;
        }
    }
    Ok(fixed)
}

fn edited(text: &[u8], edits: &[&Edit]) -> Vec<u8> {
    let line_end = match text.iter().position(|byte| b"\r\n".contains(byte)).map(|at| &text[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    };
    let mut result = Vec::new();
    let mut copied = 0;
    for edit in edits {
        result.extend(&text[copied..edit.start.max(copied)]);
        result.extend(edit.text.replace('\n', line_end).bytes());
        copied = edit.end.max(copied);
    }
    result.extend(&text[copied..]);
    result
}
