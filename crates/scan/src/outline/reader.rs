//! Splits a header into its statements at namespace scope, and notes what each mentions.

use super::roles::ATTRIBUTES;
use super::{Declaration, Outline, Role};
use crate::word::packs;
use crate::{Lexer, Marker, MarkerNames, Token, TokenKind, Word, digest, looks_like_macro, word};
use rustc_hash::FxHashSet;

pub(super) struct Reader<'t> {
    pub text: &'t [u8],
    odd_macros: &'t FxHashSet<&'t [u8]>,
    names: &'t MarkerNames,
    pub frame: Vec<u8>,
    declarations: Vec<Declaration>,
    pub announced: Vec<(Word, Word)>,
    /// One word for each namespace that is open, which stands for those around it too.
    namespaces: Vec<Word>,
}

pub fn read(text: &[u8], odd_macros: &FxHashSet<&[u8]>, names: &MarkerNames) -> Outline {
    let (frame, declarations, announced, namespaces) = Default::default();
    let mut reader = Reader { text, odd_macros, names, frame, declarations, announced, namespaces };
    if reader.read().is_none() {
        // Its brackets do not match, as where two branches of an `#if` each open one.
        reader.frame = text.to_vec();
        let tokens: Vec<_> = Lexer::new(text).code().collect();
        reader.declare(Role::Unknown, &[], &tokens);
    }
    let Reader { frame, declarations, announced, .. } = reader;
    Outline { frame: digest(&frame), declarations, announced }
}

pub(super) fn bracket(token: &Token) -> i32 {
    match token.kind {
        TokenKind::Punctuation(b'(' | b'[' | b'{') => 1,
        TokenKind::Punctuation(b')' | b']' | b'}') => -1,
        _ => 0,
    }
}

/// The length of the brackets that `tokens` starts with, or 0.
pub(super) fn group(tokens: &[Token], depth_of: fn(&Token) -> i32) -> usize {
    if tokens.first().is_none_or(|first| depth_of(first) != 1) {
        return 0;
    }
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += depth_of(token);
        depth == 0
    });
    close.map_or(tokens.len(), |close| close + 1)
}

pub(super) fn angle(token: &Token) -> i32 {
    i32::from(token.is(b'<')) - i32::from(token.is(b'>'))
}

impl Reader<'_> {
    pub(super) fn says(&self, token: &Token, words: &[&str]) -> bool {
        words.iter().any(|word| word.as_bytes() == token.text(self.text))
    }

    pub(super) fn is_class_key(&self, token: &Token) -> bool {
        self.says(token, &["class", "struct", "union", "enum"])
    }

    pub(super) fn is_macro(&self, token: &Token) -> bool {
        let name = token.text(self.text);
        token.kind == TokenKind::Identifier
            && (looks_like_macro(name)
                || self.odd_macros.contains(name)
                || self.says(token, &["_Pragma", "__pragma"]))
    }

    /// A function has a result before its name, so nearly any other call that begins a statement
    /// is a macro's.
    fn may_begin_macro_call(&self, token: &Token) -> bool {
        const TYPES: &[&str] = &["static_assert", "decltype", "void", "int", "bool", "auto"];
        token.kind == TokenKind::Identifier
            && !self.says(token, TYPES)
            && !self.says(token, ATTRIBUTES)
    }

    pub(super) fn scope(&self) -> Word {
        self.namespaces.last().copied().unwrap_or_default()
    }

    pub(super) fn note(&mut self, tokens: &[Token]) {
        for token in tokens {
            self.frame.extend(token.text(self.text));
            self.frame.push(0);
        }
    }

    fn read(&mut self) -> Option<()> {
        let mut lexer = Lexer::new(self.text);
        let mut statement: Vec<Token> = Vec::new();
        let mut depth = 0;
        while let Some(token) = lexer.next() {
            match token.kind {
                TokenKind::Comment => continue,
                TokenKind::Directive => {
                    self.directive(token);
                    continue;
                }
                TokenKind::Identifier
                    if Marker::read(token, self.text, &mut lexer, self.names).is_some() =>
                {
                    continue;
                }
                _ => statement.push(token),
            }
            let opens_scope = |t: &Token| self.says(t, &["namespace", "\"C\"", "\"C++\""]);
            let ends = match token.kind {
                TokenKind::Punctuation(b'{')
                    if depth == 0
                        && statement.iter().any(opens_scope)
                        && !statement.iter().any(|t| t.is(b'(')) =>
                {
                    let words = statement.iter().map(|token| word(token.text(self.text)));
                    let inner = words.fold(self.scope(), |scope, it| scope.rotate_left(5) ^ it);
                    // A namespace stays inline where it is opened again without that word.
                    let inlined = statement.iter().skip_while(|it| !self.says(it, &["inline"]));
                    let inlined = inlined.filter(|it| it.kind == TokenKind::Identifier);
                    let inlined = inlined.filter(|it| !self.says(it, &["inline", "namespace"]));
                    let inlined: Vec<_> =
                        inlined.map(|it| (inner, word(it.text(self.text)))).collect();
                    self.announced.extend(inlined);
                    self.declare(Role::Inert, &[], &std::mem::take(&mut statement));
                    self.namespaces.push(inner);
                    continue;
                }
                TokenKind::Punctuation(b'}') if depth == 0 => {
                    self.namespaces.pop()?;
                    self.declare(Role::Unknown, &[], &statement);
                    statement.clear();
                    continue;
                }
                TokenKind::Punctuation(b';') => depth == 0,
                // The braces may be those of a value, in an expression that goes on.
                TokenKind::Punctuation(b'}') => {
                    let goes_on = |next: Token| match next.kind {
                        TokenKind::Punctuation(byte) => !b"}[:".contains(&byte),
                        _ => false,
                    };
                    depth == 1
                        && self.class_head(&statement).is_none()
                        && !lexer.clone().code().next().is_some_and(goes_on)
                }
                // The use of a macro needs no semicolon.
                TokenKind::Punctuation(b')') => {
                    depth == 1
                        && self.may_begin_macro_call(&statement[0])
                        && statement[1].is(b'(')
                        && group(&statement[1..], bracket) + 1 == statement.len()
                }
                _ => false,
            };
            depth += bracket(&token);
            if depth < 0 {
                return None;
            } else if ends {
                self.statement(&statement);
                statement.clear();
            }
        }
        self.declare(Role::Unknown, &[], &statement);
        (depth == 0 && self.namespaces.is_empty()).then_some(())
    }

    fn directive(&mut self, line: Token) {
        self.note(&[line]);
        let tokens: Vec<_> = Lexer::within(self.text, line.start + 1..line.end).code().collect();
        if let [keyword, name, body @ ..] = &tokens[..]
            && self.says(keyword, &["define"])
        {
            let pastes = body.windows(3).any(|t| !t[0].is(b',') && t[1].is(b'#') && t[2].is(b'#'));
            let has_parameters = body.first().is_some_and(|open| open.start == name.end);
            let opens_class = body.iter().map(bracket).sum::<i32>() > 0
                && body.iter().any(|token| self.is_class_key(token));
            self.declare(Role::Macro { has_parameters, pastes, opens_class }, &[*name], body);
            let parameters = &body[..if has_parameters { group(body, bracket) } else { 0 }];
            let is_parameter =
                |part: &str| parameters.iter().any(|it| it.text(self.text) == part.as_bytes());
            let arguments =
                self.declarations.last_mut().into_iter().flat_map(|last| &mut last.arguments);
            arguments.filter(|(_, part)| is_parameter(part)).for_each(|(_, part)| part.clear());
        }
    }

    pub(super) fn declare(&mut self, role: Role, names: &[Token], tokens: &[Token]) {
        let text = self.text;
        let owned = |token: &Token| String::from_utf8_lossy(token.text(text)).into_owned();
        let mut arguments = Vec::new();
        self.note(if matches!(role, Role::Named | Role::Class | Role::Specialises(_)) {
            names
        } else {
            tokens
        });
        for (index, token) in
            tokens.iter().enumerate().filter(|(_, t)| t.kind == TokenKind::Identifier)
        {
            let rest = &tokens[index + 1..];
            if self.is_macro(token) {
                let call = &rest[..if rest.first().is_some_and(|next| next.is(b'(')) {
                    group(rest, bracket)
                } else {
                    0
                }];
                self.note(&tokens[index..=index + call.len()]);
                let parts = call
                    .iter()
                    .filter(|part| matches!(part.kind, TokenKind::Identifier | TokenKind::Number));
                arguments.extend(parts.map(|part| (word(token.text(text)), owned(part))));
            } else if self.says(token, &["friend"]) {
                self.note(
                    rest.split(|token| token.is(b';') || token.is(b'{')).next().unwrap_or(rest),
                );
            } else if self.is_class_key(token) {
                // `struct FLater* Next;` declares `FLater` in the namespace.
                self.note(&tokens[index..tokens.len().min(index + 2)]);
                let name = rest.first().filter(|name| !self.is_class_key(name));
                let name = name.map(|name| (self.scope(), word(name.text(text))));
                self.announced.extend(name);
            }
        }
        let words = tokens.iter().filter(|token| token.kind == TokenKind::Identifier);
        let mut words: Vec<_> = words.map(|token| word(token.text(text))).collect();
        words.extend(packs(tokens, text));
        words.sort_unstable();
        words.dedup();
        if !words.is_empty() || !names.is_empty() {
            self.declarations.push(Declaration {
                role,
                names: names.iter().map(owned).collect(),
                words,
                arguments,
            });
        }
    }
}
