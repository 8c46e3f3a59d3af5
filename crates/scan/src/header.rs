//! Reads and scans the headers of a project's modules.

use crate::directive::directive_keyword;
use crate::double_byte::doubtful_backslash;
use crate::{
    Digest, Directive, DirectiveKind, FileLookups, Include, LazyText, Lexer, Marker, MarkerNames,
    TokenKind, digest,
};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span, from_utf16};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::io::{ErrorKind, Read};
use std::ops::Range;

/// The size in bytes of the largest header that mirrorc accepts.
pub const MAX_FILE_SIZE: u64 = 64 << 20;

/// The result of lexing one header.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Scan {
    pub markers: Vec<Marker>,
    /// Markers in the text of a `#define`, which mark nothing.
    pub markers_in_macros: Vec<Marker>,
    pub directives: Vec<Directive>,
    /// The offsets of the includes that are inside braces or parentheses.
    pub nested_includes: Vec<usize>,
    /// The offsets of the includes whose name comes from a macro. They are not in `directives`.
    pub computed_includes: Vec<usize>,
    /// The offset of the first code, not counting macros that silence warnings.
    pub first_code: Option<usize>,
    pub lookups: FileLookups,
    /// The first two directives and the last form an include guard around all the code.
    pub has_guard_macro: bool,
    /// The offsets of backslashes that continue a comment for some compilers and not for others.
    pub doubtful_backslashes: Vec<usize>,
}

impl Scan {
    /// Scans for the markers' standard names.
    pub fn new(text: &[u8]) -> Self {
        Self::named(text, &MarkerNames::default())
    }

    pub fn named(text: &[u8], names: &MarkerNames) -> Self {
        let mut scan = Self::default();
        let mut lexer = Lexer::new(text);
        let mut depth = 0_i32;
        let mut code: Option<Range<usize>> = None;
        while let Some(token) = lexer.next() {
            match token.kind {
                TokenKind::Comment => {
                    scan.doubtful_backslashes.extend(doubtful_backslash(token, text));
                    continue;
                }
                TokenKind::Directive => {
                    if !token.text(text).is_ascii() {
                        let parts = Lexer::within(text, token.range());
                        let found = parts.filter_map(|part| doubtful_backslash(part, text));
                        scan.doubtful_backslashes.extend(found);
                    }
                    if let Some(directive) = Directive::read(token, text) {
                        scan.add(directive, depth, text, names);
                    } else if directive_keyword(token, text).starts_with(b"include") {
                        scan.computed_includes.push(token.start);
                    }
                    scan.lookups.add(token, text);
                    continue;
                }
                TokenKind::Identifier => {
                    scan.markers.extend(Marker::read(token, text, &mut lexer, names))
                }
                TokenKind::Punctuation(b'{' | b'(') => depth += 1,
                TokenKind::Punctuation(b'}' | b')') => depth -= 1,
                TokenKind::Punctuation(_) | TokenKind::Number | TokenKind::Literal => {}
            }
            code.get_or_insert(token.range()).end = token.end;
        }
        scan.first_code = code.as_ref().and_then(|code| first_code(text, code.start));
        scan.has_guard_macro = scan.guard().is_some_and(|guarded| {
            code.is_none_or(|code| guarded.start < code.start && code.end <= guarded.end)
        });
        scan
    }

    fn add(&mut self, directive: Directive, depth: i32, text: &[u8], names: &MarkerNames) {
        match &directive.kind {
            DirectiveKind::Include(_) if depth != 0 => {
                self.nested_includes.push(directive.range.start);
            }
            // A marker macro may be defined in terms of another.
            DirectiveKind::Define { name, rest } if names.find(name.as_bytes()).is_none() => {
                let mut lexer = Lexer::within(text, rest.clone());
                while let Some(token) = lexer.next() {
                    self.markers_in_macros.extend(Marker::read(token, text, &mut lexer, names));
                }
            }
            _ => {}
        }
        self.directives.push(directive);
    }

    /// Returns the range inside the directives that look like an include guard.
    fn guard(&self) -> Option<Range<usize>> {
        let [open, define, inner @ .., close] = self.directives.as_slice() else { return None };
        let (DirectiveKind::If(condition), DirectiveKind::Define { name, .. }) =
            (&open.kind, &define.kind)
        else {
            return None;
        };
        let mut depth = 0;
        let closes_early = inner.iter().any(|directive| {
            match directive.kind {
                DirectiveKind::If(_) => depth += 1,
                DirectiveKind::EndIf => depth -= 1,
                DirectiveKind::Else | DirectiveKind::ElseIf(_) => return depth == 0,
                _ => {}
            }
            depth < 0
        });
        let tests_name = condition.replace([' ', '(', ')'], "") == format!("!defined{name}");
        (tests_name && !closes_early && close.kind == DirectiveKind::EndIf)
            .then_some(open.range.start..close.range.start)
    }

    /// Returns whether an offset is in a branch that no build takes, such as `#if 0`.
    pub fn is_commented_out(&self, offset: usize) -> bool {
        /// The current branch of an `#if` that is still open.
        #[derive(Default)]
        struct Branch {
            is_never_taken: bool,
            /// The condition of this branch or of an earlier one is always true.
            is_decided: bool,
        }
        let mut open: Vec<Branch> = Vec::new();
        for directive in self.directives.iter().take_while(|it| it.range.start < offset) {
            let (before, condition) = match &directive.kind {
                DirectiveKind::If(condition) => (Branch::default(), condition.as_str()),
                DirectiveKind::ElseIf(condition) => (open.pop().unwrap_or_default(), &**condition),
                DirectiveKind::Else => (open.pop().unwrap_or_default(), "1"),
                DirectiveKind::EndIf => {
                    open.pop();
                    continue;
                }
                _ => continue,
            };
            let condition = condition.trim_matches(['(', ')', ' ']);
            open.push(Branch {
                is_never_taken: before.is_decided || matches!(condition, "0" | "false"),
                is_decided: before.is_decided || matches!(condition, "1" | "true"),
            });
        }
        open.iter().any(|branch| branch.is_never_taken)
    }

    /// Returns whether the header has an include guard or `#pragma once`.
    pub fn is_guarded(&self) -> bool {
        self.has_guard_macro || self.directives.iter().any(|d| d.kind == DirectiveKind::PragmaOnce)
    }

    /// Returns the directives, except those of the include guard.
    pub fn unguarded_directives(&self) -> &[Directive] {
        if self.has_guard_macro {
            &self.directives[2..self.directives.len() - 1]
        } else {
            &self.directives
        }
    }

    pub fn includes(&self) -> impl Iterator<Item = (&Range<usize>, &Include)> {
        self.directives.iter().filter_map(|directive| match &directive.kind {
            DirectiveKind::Include(include) => Some((&directive.range, include)),
            _ => None,
        })
    }
}

/// Returns the offset of the first code. It skips macros such as `PRAGMA_DISABLE_WARNINGS`, which
/// engines put around the includes of their libraries.
fn first_code(text: &[u8], start: usize) -> Option<usize> {
    let mut tokens = Lexer::within(text, start..text.len()).code().peekable();
    loop {
        let token = tokens.next()?;
        let says = |word: &str| memchr::memmem::find(token.text(text), word.as_bytes()).is_some();
        if !says("WARNING") && !says("DIAGNOSTIC") {
            return Some(token.start);
        }
        if tokens.next_if(|next| next.is(b'(')).is_some() {
            tokens.find(|next| next.is(b')'));
        }
    }
}

/// An index into [`Headers`].
pub type HeaderId = usize;

/// A header of a module, with its text and its scan.
#[derive(Debug)]
pub struct ScannedHeader {
    pub path: Utf8PathBuf,
    pub text: LazyText,
    pub digest: Digest,
    pub scan: Scan,
    /// The file's metadata from just before this run read it, or `None` if this run has not.
    pub metadata: Option<Metadata>,
    /// The header exists only in memory, and includes the headers of a `[[bind]]` library.
    pub binds_library: bool,
}

impl ScannedHeader {
    pub fn new(path: Utf8PathBuf, text: Vec<u8>, names: &MarkerNames) -> Self {
        let (digest, scan) = (digest(&text), Scan::named(&text, names));
        Self { path, text: text.into(), digest, scan, metadata: None, binds_library: false }
    }

    pub fn read(path: &Utf8Path, names: &MarkerNames) -> Result<Self> {
        let failure = |code, message: String| Diagnostic::new(code, message).at(Span::file(path));
        let mut text = Vec::new();
        let read = path.metadata().and_then(|file| {
            // Opening a pipe would block, and a device may never end.
            if !file.is_file() {
                return Err(std::io::Error::other("it is not a plain file"));
            }
            let read = || {
                // `File::read_to_end` would query the size a second time.
                text.reserve_exact(file.len() as usize + 1);
                std::fs::File::open(path)?.take(u64::MAX).read_to_end(&mut text)
            };
            Ok((file.len() <= MAX_FILE_SIZE).then(read).transpose()?.and(Some(file)))
        });
        match read {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(failure(Code::MissingInput, format!("header `{path}` does not exist"))
                    .help("restore it, or take it out of the project")
                    .into())
            }
            Err(error) => {
                Err(failure(Code::UnreadableInput, format!("cannot read `{path}`: {error}"))
                    .help("make it a readable file, or take it out of the project")
                    .into())
            }
            Ok(None) => {
                let message = format!("`{path}` is larger than {} MiB", MAX_FILE_SIZE >> 20);
                let help = "leave it out of its module with `exclude`";
                Err(failure(Code::LimitExceeded, message).help(help).into())
            }
            Ok(metadata) => Ok(Self { metadata, ..Self::decode(path, text, names)? }),
        }
    }

    /// Decodes UTF-16. Such a header must have no markers, since `--fix` could not edit it.
    fn decode(path: &Utf8Path, bytes: Vec<u8>, names: &MarkerNames) -> Result<Self> {
        let refuse = |problem: &str| {
            let problem = Diagnostic::new(Code::WrongEncoding, format!("`{path}` {problem}"));
            Err(problem.at(Span::file(path)).help("save it as UTF-8").into())
        };
        let decoded = from_utf16(&bytes);
        // Other wide encodings have zero bytes in their first characters. Without this check they
        // would look like headers without markers.
        if decoded.as_ref().unwrap_or(&bytes).iter().take(64).any(|&byte| byte == 0) {
            return refuse("is UTF-32, UTF-16 without a byte-order mark, or binary");
        }
        let Some(text) = decoded else { return Ok(Self::new(path.to_owned(), bytes, names)) };
        let header = Self { digest: digest(&bytes), ..Self::new(path.to_owned(), text, names) };
        if header.is_marked() { refuse("has markers, and is UTF-16") } else { Ok(header) }
    }

    pub fn is_marked(&self) -> bool {
        !self.scan.markers.is_empty()
    }

    pub fn is_reflected(&self) -> bool {
        self.is_marked() || self.binds_library
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(&self.path, range)
    }
}

/// One snapshot of every header. All later stages use it, so that an edit during a run cannot give
/// two stages different texts.
#[derive(Debug, Default)]
pub struct Headers {
    headers: Vec<ScannedHeader>,
    by_path: FxHashMap<String, HeaderId>,
    /// The marker names that the headers were scanned for.
    pub names: MarkerNames,
}

impl Headers {
    /// Assigns ids in the order of `headers`.
    pub fn new(headers: Vec<ScannedHeader>, names: MarkerNames) -> Self {
        let by_path = headers.iter().enumerate().map(|(id, h)| (h.path.to_string(), id)).collect();
        Self { headers, by_path, names }
    }

    pub fn find(&self, path: &Utf8Path) -> Option<HeaderId> {
        self.by_path.get(path.as_str()).copied()
    }
}

impl std::ops::Deref for Headers {
    type Target = [ScannedHeader];

    fn deref(&self) -> &[ScannedHeader] {
        &self.headers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_count_only_in_code() {
        let text =
            "#define REFLECT(...)\n// PROPERTY()\n\"FUNCTION()\" PROPERTY (A = \")\") PROPERTY;";
        let scan = Scan::new(text.as_bytes());
        let found: Vec<_> = scan.markers.iter().map(|m| &text[m.arguments.clone()]).collect();
        assert_eq!(found, ["A = \")\""]);
        assert!(scan.markers_in_macros.is_empty());
    }

    #[test]
    fn a_guard_must_hold_all_the_code() {
        let guarded = |text: &str| Scan::new(text.as_bytes()).is_guarded();
        assert!(guarded("// c\n#ifndef A\n#define A\n#if B\n#else\n#endif\nint a;\n#endif\n"));
        assert!(guarded("#if !defined A\n#define A\n#endif"));
        assert!(!guarded("#ifndef A\n#define A\n#endif\nint a;"));
        assert!(!guarded("#ifndef A\n#define A\n#endif\n#if B\n#endif"));
        assert!(!guarded("#ifndef A\n#define B\nint a;\n#endif"));
    }
}
