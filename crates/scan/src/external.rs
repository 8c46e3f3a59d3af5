//! Scans an external file, which is one that a parse read and that belongs to no module.

use crate::directive::{Directive, DirectiveKind};
use crate::lexer::{Lexer, Token, TokenKind};
use crate::lookups::FileLookups;
use rustc_hash::FxHashSet;

/// The result of lexing an external file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExternalScan {
    /// The names after `#include`, in every `#if` branch.
    pub includes: Vec<String>,
    pub lookups: FileLookups,
    /// The identifiers of `asked` that the file uses.
    pub mentions: Vec<String>,
    /// The file declares nothing, and either changes the packing as `<pshpack1.h>` does, or pushes
    /// or pops macros.
    pub only_sets_state: bool,
    /// The file has a declaration outside any guard, which is repeated each time it is included.
    pub repeats: bool,
}

impl ExternalScan {
    pub fn new(text: &[u8], asked: &FxHashSet<Box<[u8]>>) -> Self {
        let mut scan = Self::default();
        let (mut declares, mut sets_state, mut once, mut depth) = (false, false, false, 0);
        let mut mentions = FxHashSet::default();
        let mut see = |token: Token| {
            if token.kind == TokenKind::Identifier && asked.contains(token.text(text)) {
                mentions.insert(token.text(text));
            }
        };
        for token in Lexer::new(text) {
            if token.kind != TokenKind::Directive {
                declares |= token.is(b';');
                scan.repeats |= token.is(b';') && depth == 0 && !once;
                see(token);
                continue;
            }
            match Directive::read(token, text).map(|directive| directive.kind) {
                Some(DirectiveKind::Include(include)) => {
                    scan.includes.push(include.name);
                    continue;
                }
                Some(kind) if kind.is_state_pragma() => {
                    let is_unguarded = depth == 0 && !once;
                    sets_state |=
                        is_unguarded || memchr::memmem::find(token.text(text), b"pack").is_some();
                }
                Some(DirectiveKind::PragmaOnce) => once = true,
                Some(DirectiveKind::If(_)) => depth += 1,
                Some(DirectiveKind::EndIf) => depth -= 1,
                _ => {}
            }
            Lexer::within(text, token.start + 1..token.end).code().skip(1).for_each(&mut see);
            scan.lookups.add(token, text);
        }
        scan.only_sets_state = sets_state && !declares;
        scan.mentions = mentions.iter().map(|n| String::from_utf8_lossy(n).into()).collect();
        scan.mentions.sort();
        scan
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_probed_headers_and_macros_in_conditions() {
        let text = b"#if __has_include(<a/b.h>) && ONE\n#include <TWO>\n#endif\n// THREE\nFOUR";
        let asked = [&b"ONE"[..], b"TWO", b"THREE", b"FOUR"].into_iter().map(Box::from).collect();
        let scan = ExternalScan::new(text, &asked);
        assert_eq!(scan.includes, ["TWO"]);
        assert_eq!(scan.lookups.probed, ["a/b.h"]);
        assert_eq!(scan.mentions, ["FOUR", "ONE"]);
    }
}
