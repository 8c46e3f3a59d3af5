//! A recursive-descent parser, which stops at the first error of a file.

mod enums;
mod header;
mod items;
mod members;
mod types;

pub use header::enums_of_header;

use crate::MAX_NESTING;
use crate::syntax::{BromaFile, Platforms};
use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic, Result, line_ends};
use mirrorc_scan::{Lexer, Token, TokenKind};
use std::ops::Range;

/// Reads all of `text`, or the part of a project file that holds declarations.
pub fn parse(path: &Utf8Path, text: &[u8], part: Option<Range<usize>>) -> Result<BromaFile> {
    let lexer = part.map_or_else(|| Lexer::new(text), |part| Lexer::within(text, part));
    let mut parser = Parser::new(path, text, lexer);
    parser.check_tokens()?;
    while parser.peek().is_some() {
        parser.item("", Platforms::ALL)?;
    }
    Ok(parser.file)
}

struct Parser<'a> {
    text: &'a [u8],
    tokens: Vec<Token>,
    comments: Vec<Token>,
    next: usize,
    depth: usize,
    /// The last access label of the class is not `public:`.
    is_private: bool,
    /// The offset that `line_of` was last asked about, and its line.
    counted: (usize, usize),
    file: BromaFile,
}

impl<'a> Parser<'a> {
    fn new(path: &Utf8Path, text: &'a [u8], lexer: Lexer) -> Self {
        let (comments, tokens) = lexer.partition(|token| token.kind == TokenKind::Comment);
        let file = BromaFile { path: path.to_owned(), ..BromaFile::default() };
        Self { text, tokens, comments, next: 0, depth: 0, is_private: false, counted: (0, 1), file }
    }

    /// The lexer accepts anything, since it leaves complaints about headers to clang.
    fn check_tokens(&self) -> Result<()> {
        if let Some(last) = self.comments.last()
            && let Some(rest) = last.text(self.text).strip_prefix(b"/*")
            && !rest.ends_with(b"*/")
        {
            let at = last.start..last.start + 2;
            return Err(self.error(at, "this comment has no end", "close it with `*/`"));
        }
        for comment in self.comments.iter().filter(|it| it.text(self.text).starts_with(b"//")) {
            let mut lines = comment.text(self.text).split(|byte| b"\r\n".contains(byte));
            let end = comment.start + lines.next().unwrap_or_default().len();
            if lines
                .map(<[u8]>::trim_ascii)
                .any(|line| !line.is_empty() && !line.starts_with(b"//"))
            {
                let message = "the `\\` at the end of this comment would hide the next line";
                return Err(self.error(
                    comment.start..end,
                    message,
                    "delete it, or write a word after it",
                ));
            }
        }
        let is_broken = |token: &&Token| {
            token.kind == TokenKind::Identifier && str::from_utf8(token.text(self.text)).is_err()
        };
        self.tokens.iter().find(is_broken).map_or(Ok(()), |token| {
            let problem = Diagnostic::new(Code::WrongEncoding, "this name is not UTF-8");
            Err(problem.at(self.file.span(&token.range())).help("save the file as UTF-8").into())
        })
    }

    fn ahead(&self, count: usize) -> Option<Token> {
        self.tokens.get(self.next + count).copied()
    }

    fn peek(&self) -> Option<Token> {
        self.ahead(0)
    }

    fn slice(&self, range: Range<usize>) -> String {
        String::from_utf8_lossy(&self.text[range]).into_owned()
    }

    /// Returns the identifier that is `count` tokens ahead, or an empty string.
    fn word_at(&self, count: usize) -> &'a str {
        let word = self.ahead(count).filter(|token| token.kind == TokenKind::Identifier);
        word.and_then(|token| str::from_utf8(token.text(self.text)).ok()).unwrap_or_default()
    }

    fn is_at(&self, count: usize, mark: u8) -> bool {
        self.ahead(count).is_some_and(|token| token.is(mark))
    }

    fn is(&self, mark: u8) -> bool {
        self.is_at(0, mark)
    }

    fn is_kind(&self, kind: TokenKind) -> bool {
        self.peek().is_some_and(|token| token.kind == kind)
    }

    /// Consumes these punctuation marks, if they come next with no space between them.
    fn eat(&mut self, marks: &str) -> bool {
        let found = self.sees(marks);
        self.next += if found { marks.len() } else { 0 };
        found
    }

    fn sees(&self, marks: &str) -> bool {
        self.peek().is_some_and(|token| self.text[token.start..].starts_with(marks.as_bytes()))
            && marks.bytes().enumerate().all(|(count, mark)| self.is_at(count, mark))
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word_at(0) == word;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, marks: &str, help: &str) -> Result<()> {
        if self.eat(marks) { Ok(()) } else { Err(self.expected(&format!("`{marks}`"), help)) }
    }

    /// Returns the offset where the next token begins, or else where the last one ends.
    fn start(&self) -> usize {
        self.peek().map_or_else(|| self.end(), |token| token.start)
    }

    /// Returns the offset where the previous token ends.
    fn end(&self) -> usize {
        self.next.checked_sub(1).map_or(0, |previous| self.tokens[previous].end)
    }

    /// Returns the line of an offset. Each call must pass an offset that is not before the previous
    /// one.
    fn line_of(&mut self, offset: usize) -> usize {
        let (from, line) = self.counted;
        self.counted = (offset, line + line_ends(&self.text[from..offset]));
        self.counted.1
    }

    fn here(&self) -> Range<usize> {
        self.peek().map_or_else(|| self.end()..self.end(), Token::range)
    }

    fn error(&self, at: Range<usize>, message: impl Into<String>, help: &str) -> Box<Diagnostic> {
        Diagnostic::new(Code::BromaSyntax, message).at(self.file.span(&at)).help(help).into()
    }

    fn expected(&self, what: &str, help: &str) -> Box<Diagnostic> {
        const LONGEST_QUOTE: usize = 40;
        let found = self.peek().map_or("the end of the file".to_owned(), |token| {
            let text = self.slice(token.range());
            let text = text.chars().take(LONGEST_QUOTE).take_while(|c| !c.is_control());
            format!("`{}`", text.collect::<String>())
        });
        // A missing `;` is reported at the end of its line, and not on the next line.
        let between = &self.text[self.end().min(self.start())..self.start()];
        let ends_line = what == "`;`" && between.iter().any(|byte| b"\r\n".contains(byte));
        let at = if ends_line { self.end()..self.end() } else { self.here() };
        self.error(at, format!("expected {what}, found {found}"), help)
    }

    fn too_deep(&self) -> Box<Diagnostic> {
        let message = format!("this is nested more than {MAX_NESTING} deep");
        let problem = Diagnostic::new(Code::LimitExceeded, message).help("nest it less deeply");
        problem.at(self.file.span(&self.here())).into()
    }

    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    /// Calls `entry` until the brace that comes next is closed.
    fn block(&mut self, mut entry: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let open = self.here();
        self.expect("{", "open its members with `{`")?;
        self.nested(|parser| {
            while !parser.eat("}") {
                if parser.peek().is_none() {
                    return Err(parser.error(open, "this `{` is never closed", "add its `}`"));
                }
                entry(parser)?;
            }
            Ok(())
        })
    }

    /// Skips the bracket that comes next, with its contents.
    fn skip_brackets(&mut self, open: u8, close: u8) -> Result<()> {
        let (first, mut depth) = (self.here(), 0_usize);
        while let Some(token) = self.peek() {
            self.next += 1;
            depth = (depth + usize::from(token.is(open))).saturating_sub(token.is(close).into());
            if depth == 0 {
                return Ok(());
            }
        }
        let (open, close) = (char::from(open), char::from(close));
        Err(self.error(
            first,
            format!("this `{open}` is never closed"),
            &format!("add its `{close}`"),
        ))
    }

    /// Skips to the first of `ends` that is outside all brackets.
    fn skip_until(&mut self, ends: &[u8]) -> Result<()> {
        while let Some(token) = self.peek().filter(|it| !ends.iter().any(|&end| it.is(end))) {
            match token.kind {
                TokenKind::Punctuation(b'(') => self.skip_brackets(b'(', b')')?,
                TokenKind::Punctuation(b'{') => self.skip_brackets(b'{', b'}')?,
                _ => self.next += 1,
            }
        }
        Ok(())
    }

    fn number(&mut self, what: &str) -> Result<u64> {
        if !self.is_kind(TokenKind::Number) {
            return Err(self.expected(what, "write a number, such as `0x1a0`"));
        }
        let number = mirrorc_specifiers::to_integer(&self.slice(self.here())).ok_or_else(|| {
            let help = "write a whole number below 2^64; a hexadecimal one begins with `0x`";
            self.expected(what, help)
        })?;
        self.next += 1;
        Ok(number)
    }
}
