//! Turns byte offsets into lines and columns.

use crate::{Diagnostic, Span, from_utf16, line_starts};
use camino::Utf8Path;
use std::collections::BTreeMap;
use std::ops::Range;

pub struct SourceTexts<'a>(BTreeMap<&'a Utf8Path, SourceText>);

struct SourceText {
    bytes: Vec<u8>,
    line_starts: Vec<usize>,
}

/// The start of a span. Both numbers count from 1, and the column counts characters.
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
    /// The text of that line, without its line ending.
    pub text: String,
    /// The part of `text` that the span covers.
    pub range: Range<usize>,
}

impl<'a> SourceTexts<'a> {
    pub fn read(diagnostics: &'a [Diagnostic]) -> Self {
        let mut sources = BTreeMap::new();
        for diagnostic in diagnostics {
            let notes = diagnostic.notes.iter().map(|note| &note.span);
            for span in notes.chain([&diagnostic.span]).flatten() {
                sources.entry(span.file.as_path()).or_insert_with(|| SourceText::read(&span.file));
            }
        }
        Self(sources)
    }

    pub fn place(&self, span: &Span) -> LineColumn {
        let SourceText { bytes, line_starts } = &self.0[span.file.as_path()];
        let line = line_starts.partition_point(|&start| start <= span.start).max(1);
        let first = line_starts[line - 1];
        let last = line_starts.get(line).copied().unwrap_or(bytes.len());
        let whole = bytes[first..last].trim_ascii_end();
        let cut = |offset: usize| offset.saturating_sub(first).min(whole.len());
        let (start, end) = (cut(span.start), cut(span.end.max(span.start)));
        let [before, inside, after] =
            [&whole[..start], &whole[start..end], &whole[end..]].map(String::from_utf8_lossy);
        LineColumn {
            line,
            column: before.chars().count() + 1,
            range: before.len()..before.len() + inside.len(),
            text: [before, inside, after].concat(),
        }
    }
}

impl SourceText {
    /// A file that cannot be read is shown as an empty one.
    fn read(path: &Utf8Path) -> Self {
        // The diagnostic may be about a file that is a pipe, or far too large to read.
        let is_readable =
            path.metadata().is_ok_and(|file| file.is_file() && file.len() <= 64 << 20);
        let bytes = is_readable.then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
        let bytes = from_utf16(&bytes).unwrap_or(bytes);
        Self { line_starts: line_starts(&bytes), bytes }
    }
}
