//! Reads the enums of a C++ header without a compiler, and skips everything else.

use super::Parser;
use crate::MAX_NESTING;
use crate::syntax::{BromaFile, Platforms, join};
use mirrorc_scan::{DirectiveKind, Lexer, ScannedHeader, Token, TokenKind};
use std::ops::Range;

/// Reads the enums at namespace scope. An enum that depends on a condition or a macro counts as
/// unread.
pub fn enums_of_header(header: &ScannedHeader) -> BromaFile {
    let conditional = conditional_ranges(header);
    let is_conditional = |at: usize| {
        let before = conditional.partition_point(|range| range.start <= at);
        before > 0 && conditional[before - 1].contains(&at)
    };
    let mut parser = Parser::new(&header.path, &header.text, Lexer::new(&header.text));
    let mut scopes = vec![String::new()];
    while let Some(token) = parser.peek() {
        let scope = scopes.last().map_or("", String::as_str);
        match (parser.word_at(0), parser.word_at(1)) {
            ("enum", _) | ("typedef", "enum") => {
                parser.header_enum(scope, is_conditional(token.start))
            }
            ("namespace" | "extern", _) if scopes.len() < MAX_NESTING => {
                parser.next += 1;
                let is_linkage = parser.is_kind(TokenKind::Literal);
                parser.next += usize::from(is_linkage);
                let name = parser.qualified_name("").ok().filter(|_| !is_linkage);
                if parser.eat("{") {
                    scopes.push(name.map_or(scope.to_owned(), |name| join(scope, &name)));
                }
            }
            _ if token.is(b'{') => _ = parser.skip_brackets(b'{', b'}'),
            _ => {
                scopes.truncate((scopes.len() - usize::from(token.is(b'}'))).max(1));
                parser.next += 1;
            }
        }
    }
    parser.file
}

/// The outermost `#if`s, other than an include guard.
fn conditional_ranges(header: &ScannedHeader) -> Vec<Range<usize>> {
    let (mut ranges, mut depth) = (Vec::<Range<usize>>::new(), 0_usize);
    for directive in header.scan.unguarded_directives() {
        match (&directive.kind, ranges.last_mut()) {
            (DirectiveKind::If(_), _) => {
                ranges.extend((depth == 0).then_some(directive.range.start..usize::MAX));
                depth += 1;
            }
            (DirectiveKind::EndIf, Some(open)) if depth > 0 => {
                depth -= 1;
                open.end = if depth == 0 { directive.range.end } else { open.end };
            }
            _ => {}
        }
    }
    ranges
}

impl Parser<'_> {
    fn header_enum(&mut self, scope: &str, is_conditional: bool) {
        let first = self.next;
        let Ok(mut head) = self.head(Platforms::ALL) else { return };
        let is_typedef = self.eat_word("typedef");
        let keyword = self.next;
        let _ = self.skip_until(b";");
        let end = self.next.max(first + 1);
        let tokens = &self.tokens[keyword..end];
        let name = match is_typedef {
            true => tokens.last(),
            false => {
                tokens.iter().skip(1).find(|it| !matches!(it.text(self.text), b"class" | b"struct"))
            }
        };
        let is_defined = tokens.iter().any(|token| token.is(b'{'));
        if let Some(name @ Token { kind: TokenKind::Identifier, .. }) = name.filter(|_| is_defined)
        {
            (head.name, head.at) = (join(scope, &self.slice(name.range())), name.range());
            self.next = keyword;
            match self.enumeration(scope, head.clone()) {
                // Any token after the brace may be an attribute that packs the enum.
                Ok(Some(mut read))
                    if !is_conditional && end - self.next == usize::from(is_typedef) =>
                {
                    read.head = head;
                    self.file.enums.push(read);
                }
                _ => self.file.unread_enums.push(head),
            }
        }
        self.next = end;
    }
}
