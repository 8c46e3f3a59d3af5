//! Tells whether macros could make clang look for a file that no directive names.
//!
//! There are two ways. `##` can build the name `__has_include`, and then the directive that uses it
//! shows no operator; but each piece of that name must stand as an identifier in some `#define` or
//! `#if`. And in a `#define`, clang expands the words of a name such as `<sdk/config.h>`.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How the names of the operators end, and those of the macros that wrap them. Each comes with the
/// length that it has without `_next`.
const ENDINGS: [(&str, usize); 4] =
    [("has_include_next", 11), ("HAS_INCLUDE_NEXT", 11), ("has_embed", 9), ("HAS_EMBED", 9)];

/// The only macros that clang defines by itself with a name that could be any user's.
const PREDEFINED: [&str; 7] = ["i386", "linux", "mc68000", "mips", "sparc", "sun", "unix"];

/// What some files contribute to either way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pieces {
    /// The parts of those endings that have been seen.
    of_operators: BTreeSet<String>,
    /// The words of the probed names in which clang expands macros.
    expanded_words: BTreeSet<String>,
    /// The names after `#define`, but for those that [`always_counts_as_macro`].
    macros: BTreeSet<String>,
}

/// Nearly all macros are in capitals or have a reserved name, so these need no record.
fn always_counts_as_macro(word: &str) -> bool {
    word.starts_with('_') || !word.contains(char::is_lowercase) || PREDEFINED.contains(&word)
}

/// The part of an ending that an identifier could supply, as `__has_` supplies `has_`.
pub(crate) fn piece_in(identifier: &[u8]) -> Option<&str> {
    let identifier = str::from_utf8(identifier).ok()?;
    let endings = || ENDINGS.iter().map(|(ending, _)| ending);
    if endings().any(|ending| ending.contains(identifier)) {
        return Some(identifier);
    }
    let mut tails = identifier.match_indices('_').map(|(at, _)| &identifier[at + 1..]);
    tails.find(|tail| !tail.is_empty() && endings().any(|ending| ending.starts_with(tail)))
}

impl Pieces {
    pub(crate) fn add(&mut self, identifier: &[u8]) {
        self.of_operators.extend(piece_in(identifier).map(str::to_owned));
    }

    pub(crate) fn add_expanded_word(&mut self, word: &[u8]) {
        self.expanded_words.insert(String::from_utf8_lossy(word).into());
    }

    pub(crate) fn add_macro(&mut self, name: &[u8]) {
        let name = String::from_utf8_lossy(name);
        if !always_counts_as_macro(&name) {
            self.macros.insert(name.into());
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.of_operators.extend(other.of_operators.iter().cloned());
        self.expanded_words.extend(other.expanded_words.iter().cloned());
        self.macros.extend(other.macros.iter().cloned());
    }

    /// Whether a word of a probed name may be a macro, so that the name is not what it seems.
    pub fn can_change_a_name(&self) -> bool {
        let mut words = self.expanded_words.iter();
        words.any(|word| always_counts_as_macro(word) || self.macros.contains(word))
    }

    pub fn can_spell_an_operator(&self) -> bool {
        ENDINGS.iter().any(|&(ending, shortest)| {
            // These are the lengths of the starts of the ending that can be built.
            let mut built = vec![0];
            for end in 1..=ending.len() {
                if built.iter().any(|&start| self.of_operators.contains(&ending[start..end])) {
                    built.push(end);
                }
            }
            built.last().is_some_and(|&longest| longest >= shortest)
        })
    }
}
