//! A minimal C++ lexer, which only has to tell code from comments and literals.

use memchr::{memchr2, memmem};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Identifier,
    Number,
    /// A string or character literal, with its prefix.
    Literal,
    Comment,
    /// A whole preprocessor directive, from its `#` to the end of its line.
    Directive,
    /// One byte of anything else.
    Punctuation(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn text(self, source: &[u8]) -> &[u8] {
        &source[self.range()]
    }

    pub fn is(self, punctuation: u8) -> bool {
        self.kind == TokenKind::Punctuation(punctuation)
    }

    /// Returns whether this is one of the two colons of a `::`.
    pub fn is_in_scope_operator(self, source: &[u8]) -> bool {
        source[self.start..].starts_with(b"::") || source[..=self.start].ends_with(b"::")
    }

    /// Returns whether this is neither a comment nor a directive.
    pub fn is_code(self) -> bool {
        !matches!(self.kind, TokenKind::Comment | TokenKind::Directive)
    }
}

/// An iterator over tokens. It accepts any bytes, and leaves it to clang to report invalid C++.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    at_line_start: bool,
}

const WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] =
            matches!(byte as u8, b'_' | b'$' | 0x80..) || (byte as u8).is_ascii_alphanumeric();
        byte += 1;
    }
    table
};

/// Returns the length of the Unicode space, such as a no-break space, that starts `text`, or 0.
/// These occur in text that is pasted from a web page, and clang treats them as spaces.
#[cold]
fn wide_space(text: &[u8]) -> usize {
    let first = text[..text.len().min(3)]
        .utf8_chunks()
        .next()
        .and_then(|chunk| chunk.valid().chars().next());
    first.filter(|c| c.is_whitespace()).map_or(0, char::len_utf8)
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: mirrorc_diagnostics::text_start(text), at_line_start: true }
    }

    /// Lexes a part of `text` that begins in the middle of a line. Offsets are relative to all of
    /// `text`.
    pub fn within(text: &'a [u8], range: Range<usize>) -> Self {
        let end = range.end.min(text.len());
        Self { text: &text[..end], at: range.start.min(end), at_line_start: false }
    }

    /// Skips comments and directives.
    pub fn code(self) -> impl Iterator<Item = Token> + Clone + 'a {
        self.filter(|token| token.is_code())
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    /// Skips a line continuation, and returns whether there was one.
    fn skip_splice(&mut self) -> bool {
        let blanks = self.text[self.at + 1..].iter().take_while(|b| b" \t".contains(b)).count();
        match (self.peek(1 + blanks), self.peek(2 + blanks)) {
            (b'\r', b'\n') => self.at += blanks + 3,
            (b'\r' | b'\n', _) => self.at += blanks + 2,
            _ => return false,
        }
        true
    }

    /// Skips white space. It stops at the end of the line if `within_line` is set.
    #[inline]
    fn skip_space(&mut self, within_line: bool) {
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                b' ' | b'\t' | 0x0b | 0x0c => self.at += 1,
                b'\n' | b'\r' if !within_line => {
                    self.at_line_start = true;
                    self.at += 1;
                }
                b'\\' if self.skip_splice() => {}
                0xc2.. if wide_space(&self.text[self.at..]) > 0 => {
                    self.at += wide_space(&self.text[self.at..])
                }
                _ => break,
            }
        }
    }

    #[inline]
    fn token(&mut self) -> TokenKind {
        let start = self.at;
        let byte = self.text[start];
        self.at += 1;
        match byte {
            b'0'..=b'9' => self.number(),
            _ if WORD[usize::from(byte)] => self.word(start),
            b'.' if self.peek(0).is_ascii_digit() => self.number(),
            b'"' | b'\'' => self.quoted(byte),
            b'/' if self.peek(0) == b'/' => self.line_comment(),
            b'/' if self.peek(0) == b'*' => {
                self.at += 1;
                self.skip_past(b"*/");
                TokenKind::Comment
            }
            _ => TokenKind::Punctuation(byte),
        }
    }

    fn skip_past(&mut self, end: &[u8]) {
        let found = memmem::find(&self.text[self.at..], end);
        self.at = found.map_or(self.text.len(), |offset| self.at + offset + end.len());
    }

    #[inline]
    fn word(&mut self, start: usize) -> TokenKind {
        while let Some(&byte) = self.text.get(self.at)
            && WORD[usize::from(byte)]
            && (byte < 0xc2 || wide_space(&self.text[self.at..]) == 0)
        {
            self.at += 1;
        }
        let quote = self.peek(0);
        if quote != b'"' && quote != b'\'' {
            return TokenKind::Identifier;
        }
        match &self.text[start..self.at] {
            b"R" | b"LR" | b"uR" | b"UR" | b"u8R" if quote == b'"' => self.raw_string(),
            b"L" | b"u" | b"U" | b"u8" => {
                self.at += 1;
                self.quoted(quote)
            }
            _ => TokenKind::Identifier,
        }
    }

    fn number(&mut self) -> TokenKind {
        loop {
            match (self.peek(0), self.peek(1)) {
                (b'e' | b'E' | b'p' | b'P', b'+' | b'-') => self.at += 2,
                (b'\'', next) if WORD[usize::from(next)] => self.at += 2,
                (byte, _) if byte == b'.' || WORD[usize::from(byte)] => self.at += 1,
                _ => return TokenKind::Number,
            }
        }
    }

    /// Lexes a literal. An unclosed one, like the apostrophe in `#error don't`, ends with its line.
    fn quoted(&mut self, quote: u8) -> TokenKind {
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                b'\n' | b'\r' => break,
                b'\\' if self.skip_splice() => {}
                b'\\' => self.at = (self.at + 2).min(self.text.len()),
                _ if byte == quote => {
                    self.at += 1;
                    break;
                }
                _ => self.at += 1,
            }
        }
        TokenKind::Literal
    }

    fn raw_string(&mut self) -> TokenKind {
        const LONGEST_DELIMITER: usize = 16;
        self.at += 1;
        let rest = &self.text[self.at..];
        match rest.iter().take(LONGEST_DELIMITER + 1).position(|&byte| byte == b'(') {
            Some(length) => {
                self.at += length;
                self.skip_past(&[b")", &rest[..length], b"\""].concat());
                TokenKind::Literal
            }
            None => self.quoted(b'"'),
        }
    }

    fn line_comment(&mut self) -> TokenKind {
        while let Some(length) = memchr2(b'\n', b'\r', &self.text[self.at..]) {
            let line = self.text[self.at..self.at + length].trim_ascii_end();
            if !line.ends_with(b"\\") {
                self.at += length;
                return TokenKind::Comment;
            }
            self.at += line.len() - 1;
            if !self.skip_splice() {
                self.at += 1;
            }
        }
        self.at = self.text.len();
        TokenKind::Comment
    }

    fn directive(&mut self) -> TokenKind {
        self.at += 1;
        loop {
            self.skip_space(true);
            if matches!(self.text.get(self.at), None | Some(b'\n' | b'\r')) {
                return TokenKind::Directive;
            }
            self.token();
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        self.skip_space(false);
        let start = self.at;
        let kind = match self.text.get(start)? {
            b'#' if self.at_line_start => self.directive(),
            _ => self.token(),
        };
        self.at_line_start &= kind == TokenKind::Comment;
        Some(Token { kind, start, end: self.at })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        Lexer::new(source.as_bytes()).map(|token| &source[token.range()]).collect()
    }

    #[test]
    fn a_digit_separator_opens_no_literal() {
        assert_eq!(texts("64'000; 0xF'Fp-2 'a'"), ["64'000", ";", "0xF'Fp-2", "'a'"]);
    }

    #[test]
    fn a_raw_string_ends_at_its_own_delimiter() {
        assert_eq!(texts("R\"q(a )\" //\n)q\" b"), ["R\"q(a )\" //\n)q\"", "b"]);
    }

    #[test]
    fn a_backslash_continues_comments_and_directives() {
        assert_eq!(texts("// a \\\r\nb\r\nc"), ["// a \\\r\nb", "c"]);
        assert_eq!(texts("#define A \\\n B /*\n*/ C\nD"), ["#define A \\\n B /*\n*/ C", "D"]);
    }

    #[test]
    fn a_directive_starts_a_line_after_a_bom_or_a_comment() {
        assert_eq!(texts("\u{feff}#a\n/**/ #b\nc #d"), ["#a", "/**/", "#b", "c", "#", "d"]);
    }

    #[test]
    fn an_open_quote_ends_with_its_line() {
        assert_eq!(texts("#error don't\nx"), ["#error don't", "x"]);
    }

    #[test]
    fn any_bytes_give_ordered_tokens_inside_the_text() {
        let pieces: [&[u8]; 16] = [
            b"\\", b"\n", b"\r", b" ", b"\"", b"'", b"R", b"(", b")", b"/", b"*", b"#", b"1", b"e",
            b"\x0c", b"\xff",
        ];
        for number in 0..16_usize.pow(5) {
            let text: Vec<u8> =
                (0..5).flat_map(|i| pieces[number >> (4 * i) & 15]).copied().collect();
            let mut end = 0;
            for token in Lexer::new(&text) {
                assert!(end <= token.start && token.start < token.end && token.end <= text.len());
                end = token.end;
            }
        }
    }
}
