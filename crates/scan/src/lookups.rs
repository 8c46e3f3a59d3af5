//! Collects the file names that directives can make clang look up.
//!
//! libclang lists the files that it read, but not the lookups that failed. The cache therefore
//! takes the names from the directives, in every `#if` branch, and watches each folder in which one
//! could appear. If a name is not spelt out, this module reports that and does not guess.

use crate::directive::{Include, directive_keyword};
use crate::lexer::{Lexer, Token, TokenKind};
use crate::macro_hazards::{MacroHazards, operator_substring};
use serde::{Deserialize, Serialize};

/// The names that `__has_include`, `__has_embed` and `#embed` look up in one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileLookups {
    /// The operands of `__has_include`.
    pub probed: Vec<String>,
    /// The operand of some `__has_include` comes from a macro, so it may be any name.
    pub probes_any_name: bool,
    pub hazards: MacroHazards,
    /// The operands of `#embed` and `__has_embed`.
    pub embedded: Vec<String>,
    /// The operand of some `#embed` or `__has_embed` comes from a macro.
    pub embeds_any_name: bool,
}

/// Returns whether `word` is the operator, or a wrapper macro such as `FMT_HAS_INCLUDE`.
fn is_named_like(word: &[u8], operator: &[u8]) -> bool {
    let Some(ending) = operator_substring(word).map(str::as_bytes) else { return false };
    let without_next = ending.strip_suffix(b"_next").or(ending.strip_suffix(b"_NEXT"));
    without_next.unwrap_or(ending).eq_ignore_ascii_case(operator)
}

const HAS_INCLUDE: &[u8] = b"has_include";
const HAS_EMBED: &[u8] = b"has_embed";

/// The name and parameters of a `#define`. They are empty for any other directive.
#[derive(Default)]
struct MacroHead<'t> {
    name: &'t [u8],
    parameters: Vec<&'t [u8]>,
}

impl<'t> MacroHead<'t> {
    /// Removes the name and parameters from the start of the tokens that follow `define`.
    fn take(tokens: &mut &[Token], text: &'t [u8]) -> Self {
        let Some(name) = tokens.split_off_first() else { return Self::default() };
        let mut head = Self { name: name.text(text), parameters: Vec::new() };
        if text.get(name.end) == Some(&b'(') {
            while let Some(token) = tokens.split_off_first().filter(|token| !token.is(b')')) {
                head.parameters
                    .extend((token.kind == TokenKind::Identifier).then(|| token.text(text)));
            }
            head.parameters.push(b"__VA_ARGS__");
        }
        head
    }
}

impl FileLookups {
    /// Adds the lookups of one directive.
    pub(crate) fn add(&mut self, line: Token, text: &[u8]) {
        let tokens = Lexer::within(text, line.start + 1..line.end).code();
        if directive_keyword(line, text) == b"define"
            && let Some(name) = tokens.clone().nth(1)
        {
            self.hazards.add_macro(name.text(text));
        }
        // The keyword `embed` passes this test too. An `#include` is handled elsewhere.
        let is_substring = |token: Token| operator_substring(token.text(text)).is_some();
        if directive_keyword(line, text) == b"include" || !tokens.clone().any(is_substring) {
            return;
        }
        let tokens: Vec<_> = tokens.collect();
        let Some((keyword, mut rest)) = tokens.split_first() else { return };
        let head = match keyword.text(text) {
            b"embed" => {
                let name =
                    rest.first().and_then(|first| Include::read(&text[first.start..line.end]));
                return self.add_name(HAS_EMBED, name);
            }
            b"define" => MacroHead::take(&mut rest, text),
            b"if" | b"elif" => MacroHead::default(),
            _ => return,
        };
        for (index, token) in rest.iter().enumerate() {
            let word = token.text(text);
            match [HAS_INCLUDE, HAS_EMBED].into_iter().find(|it| is_named_like(word, it)) {
                Some(operator) => self.add_use(operator, rest, index, &head, &text[..line.end]),
                None if head.parameters.contains(&word) => {}
                None => self.hazards.add(word),
            }
        }
    }

    /// Adds one use of an operator. `tokens[index]` is the operator, or a wrapper macro.
    fn add_use(
        &mut self,
        operator: &[u8],
        tokens: &[Token],
        index: usize,
        head: &MacroHead,
        text: &[u8],
    ) {
        // The definition of a wrapper needs no entry, because each use of it gets one.
        let is_in_wrapper = is_named_like(head.name, operator);
        let is_parameter = |token: &Token| head.parameters.contains(&token.text(text));
        match &tokens[index + 1..] {
            [open, operand @ ..] if open.is(b'(') => {
                let operand = operand.split(|token| token.is(b')')).next().unwrap_or_default();
                if is_in_wrapper && matches!(operand, [only] if is_parameter(only)) {
                    return;
                }
                let is_built = operand.iter().any(|token| is_parameter(token) || token.is(b'#'));
                let first = operand.first().filter(|_| !is_built);
                let include = first.and_then(|first| Include::read(&text[first.start..]));

                let is_direct = head.name.is_empty() && tokens[index].text(text).starts_with(b"__");
                if !is_direct && include.as_ref().is_some_and(|include| include.angled) {
                    let words = operand.iter().filter(|token| token.kind == TokenKind::Identifier);
                    words.for_each(|word| self.hazards.add_expanded_word(word.text(text)));
                }
                self.add_name(operator, include);
            }
            // Without an operand, the operator is either tested with `defined` or given another
            // name, under which it can get any operand.
            _ => {
                let before = tokens[..index].iter().rfind(|token| !token.is(b'('));
                let is_tested = before.is_some_and(|token| token.text(text) == b"defined");
                if !is_tested && !is_in_wrapper {
                    self.add_name(operator, None);
                }
            }
        }
    }

    fn add_name(&mut self, operator: &[u8], include: Option<Include>) {
        let (names, is_any) = match operator {
            HAS_EMBED => (&mut self.embedded, &mut self.embeds_any_name),
            _ => (&mut self.probed, &mut self.probes_any_name),
        };
        *is_any |= include.is_none();
        names.extend(include.map(|include| include.name));
    }
}

#[cfg(test)]
mod tests {
    use crate::Scan;

    #[test]
    fn a_name_is_either_listed_or_said_to_be_unknown() {
        for (text, probed, is_any) in [
            ("#if defined(__has_include) && __has_include(<a/b.h>)", &["a/b.h"][..], false),
            ("#if __has_include_next ( \"c.h\" )", &["c.h"], false),
            ("#define __has_include(x) 0\n#ifdef __has_include", &[], false),
            (
                "#define FMT_HAS_INCLUDE(x) __has_include(x)\n#if FMT_HAS_INCLUDE(<d>)",
                &["d"],
                false,
            ),
            ("#if LIB_HAS_INCLUDE_AVAILABLE", &[], false),
            ("#if __has_include(STRINGIFY(config.h))", &[], true),
            ("#if LIB_HAS_INCLUDE(NAME)", &[], true),
            ("#define EXISTS(x) __has_include(x)", &[], true),
            ("#define LIB_HAS_INCLUDE(x) __has_include(<lib/x.h>)", &[], true),
            ("#define EXISTS __has_include", &[], true),
            ("#define EXISTS LIB_HAS_INCLUDE", &[], true),
            ("#define FOUND __has_include(<con ## fig.h>)", &[], true),
        ] {
            let lookups = Scan::new(text.as_bytes()).lookups;
            assert_eq!(lookups.probed, probed, "{text}");
            assert_eq!(lookups.probes_any_name, is_any, "{text}");
        }
    }

    #[test]
    fn the_pieces_of_a_pasted_operator_are_found() {
        for (text, can_spell) in [
            ("#if JOIN(__has_, include)(<a.h>)", true),
            ("#define ASK(x) __h ## as ## x\n#if ASK(_include_next)(<a.h>)", true),
            ("#if JOIN(LIB_HAS, _INCLUDE)(<a.h>)", true),
            ("#define TEST(include) __has_ ## include\n#if TEST(builtin)(x)", false),
            ("#if __has_include(<a.h>) && LIB_HAS_INCLUDE(<b.h>)\n#include <c.h>", false),
        ] {
            let hazards = Scan::new(text.as_bytes()).lookups.hazards;
            assert_eq!(hazards.can_spell_an_operator(), can_spell, "{text}");
        }
    }
}
