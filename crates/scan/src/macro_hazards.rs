//! Detects whether macros could make clang look up a file that no directive names.
//!
//! This can happen in two ways:
//!
//! - `##` can build the name `__has_include`, so that the directive shows no operator. Each
//!   substring that it pastes must then be an identifier in some `#define` or `#if`.
//! - In a `#define`, clang expands macros in the words of a name such as `<sdk/config.h>`.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The suffixes of the operators' names, and of the macros that wrap them. Each is paired with its
/// length without `_next`.
const ENDINGS: [(&str, usize); 4] =
    [("has_include_next", 11), ("HAS_INCLUDE_NEXT", 11), ("has_embed", 9), ("HAS_EMBED", 9)];

/// The only predefined macros of clang whose names are not reserved.
const PREDEFINED: [&str; 7] = ["i386", "linux", "mc68000", "mips", "sparc", "sun", "unix"];

/// The identifiers in some files that could contribute to such a hidden lookup.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MacroHazards {
    /// The substrings of [`ENDINGS`] that occur as identifiers.
    operator_substrings: BTreeSet<String>,
    /// The words in those `__has_include` operands in which clang expands macros.
    expanded_words: BTreeSet<String>,
    /// The names after `#define`, except those that [`always_counts_as_macro`] accepts.
    macros: BTreeSet<String>,
}

/// Returns whether a word is assumed to be a macro. Nearly all macros are in capitals or have a
/// reserved name, so this saves recording them.
fn always_counts_as_macro(word: &str) -> bool {
    word.starts_with('_') || !word.contains(char::is_lowercase) || PREDEFINED.contains(&word)
}

/// Returns the substring of an operator that an identifier could supply, as `__has_` supplies
/// `has_`.
pub(crate) fn operator_substring(identifier: &[u8]) -> Option<&str> {
    let identifier = str::from_utf8(identifier).ok()?;
    let endings = || ENDINGS.iter().map(|(ending, _)| ending);
    if endings().any(|ending| ending.contains(identifier)) {
        return Some(identifier);
    }
    let mut tails = identifier.match_indices('_').map(|(at, _)| &identifier[at + 1..]);
    tails.find(|tail| !tail.is_empty() && endings().any(|ending| ending.starts_with(tail)))
}

impl MacroHazards {
    pub(crate) fn add(&mut self, identifier: &[u8]) {
        self.operator_substrings.extend(operator_substring(identifier).map(str::to_owned));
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
        self.operator_substrings.extend(other.operator_substrings.iter().cloned());
        self.expanded_words.extend(other.expanded_words.iter().cloned());
        self.macros.extend(other.macros.iter().cloned());
    }

    /// Returns whether a word in a `__has_include` operand may be a macro, which would change the
    /// name.
    pub fn can_change_a_name(&self) -> bool {
        let mut words = self.expanded_words.iter();
        words.any(|word| always_counts_as_macro(word) || self.macros.contains(word))
    }

    pub fn can_spell_an_operator(&self) -> bool {
        ENDINGS.iter().any(|&(ending, shortest)| {
            // These are the lengths of the prefixes of `ending` that pasting can build.
            let mut built = vec![0];
            for end in 1..=ending.len() {
                if built.iter().any(|&start| self.operator_substrings.contains(&ending[start..end]))
                {
                    built.push(end);
                }
            }
            built.last().is_some_and(|&longest| longest >= shortest)
        })
    }
}
