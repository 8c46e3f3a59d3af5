//! What the cache must know about any file that a parse read.

use crate::word::packs;
use crate::{Directive, DirectiveKind, Include, Lexer, Token, TokenKind, Word, word};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// The names after `#include` and in `__has_include`, in every `#if` branch.
    pub includes: Vec<String>,
    /// Those of the identifiers asked about that it uses.
    pub mentions: Vec<String>,
    /// Each word in the text of a macro that is not its parameter, with that macro.
    pub macro_words: Vec<(Word, Word)>,
    /// Including it changes how the code after it is read, as `<pshpack1.h>` does.
    pub leaves_state: bool,
    /// It declares something again each time it is included.
    pub repeats: bool,
}

impl Survey {
    pub fn new(text: &[u8], asked: &FxHashSet<&[u8]>) -> Self {
        let mut survey = Self::default();
        let mut state_pragmas = 0;
        let (mut declares, mut once, mut depth) = (false, false, 0);
        let mut mentions = FxHashSet::default();
        let mut see = |token: Token| {
            if token.kind == TokenKind::Identifier && asked.contains(token.text(text)) {
                mentions.insert(token.text(text));
            }
        };
        for token in Lexer::new(text) {
            if token.kind != TokenKind::Directive {
                declares |= token.is(b';');
                survey.repeats |= token.is(b';') && depth == 0 && !once;
                see(token);
                continue;
            }
            match Directive::read(token, text).map(|directive| directive.kind) {
                Some(DirectiveKind::Include(include)) => {
                    survey.includes.push(include.name);
                    continue;
                }
                Some(DirectiveKind::Define { name, rest }) => {
                    let name = word(name.as_bytes());
                    survey.macro_words.extend(words_of_macro(text, rest).map(|it| (it, name)));
                }
                Some(DirectiveKind::StatePragma) => state_pragmas += 1,
                Some(DirectiveKind::PragmaOnce) => once = true,
                Some(DirectiveKind::If(_)) => depth += 1,
                Some(DirectiveKind::EndIf) => depth -= 1,
                _ => {}
            }
            Lexer::within(text, token.start + 1..token.end).code().skip(1).for_each(&mut see);
            survey.includes.extend(Include::probed(token.text(text)).map(|include| include.name));
        }
        survey.leaves_state = state_pragmas > 0 && !declares && has_pack_pragma(text);
        survey.mentions = mentions.iter().map(|n| String::from_utf8_lossy(n).into()).collect();
        survey.mentions.sort();
        survey
    }
}

/// `rest` follows its name.
fn words_of_macro(text: &[u8], rest: Range<usize>) -> impl Iterator<Item = Word> {
    let has_parameters = text.get(rest.start) == Some(&b'(');
    let mut tokens = Lexer::within(text, rest).code();
    let list = tokens.by_ref().take(if has_parameters { usize::MAX } else { 0 });
    let parameters: Vec<_> = list.take_while(|it| !it.is(b')')).map(|it| it.text(text)).collect();
    let tokens: Vec<_> = tokens.collect();
    let packs = packs(&tokens, text);
    let words = tokens.into_iter().filter(|it| it.kind == TokenKind::Identifier);
    words.map(|it| it.text(text)).filter(move |it| !parameters.contains(it)).map(word).chain(packs)
}

/// Standard libraries have files that do nothing but push and pop macros, and balance them.
fn has_pack_pragma(text: &[u8]) -> bool {
    memchr::memmem::find(text, b"pragma pack").is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_probed_headers_and_macros_in_conditions() {
        let text = b"#if __has_include(<a/b.h>) && ONE\n#include <TWO>\n#endif\n// THREE\nFOUR";
        let asked = [&b"ONE"[..], b"TWO", b"THREE", b"FOUR"].into_iter().collect();
        let survey = Survey::new(text, &asked);
        assert_eq!(survey.includes, ["a/b.h", "TWO"]);
        assert_eq!(survey.mentions, ["FOUR", "ONE"]);
    }
}
