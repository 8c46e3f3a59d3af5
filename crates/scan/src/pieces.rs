//! Tells whether `##` could build the name `__has_include` from the words in some directives.
//!
//! The directive that uses such a name shows no operator, so nothing tells which file it asks about.
//! But each piece of the name must stand as an identifier in some `#define` or `#if`.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How the names of the operators end, and those of the macros that wrap them. Each comes with the
/// length that it has without `_next`.
const ENDINGS: [(&str, usize); 4] =
    [("has_include_next", 11), ("HAS_INCLUDE_NEXT", 11), ("has_embed", 9), ("HAS_EMBED", 9)];

/// The parts of those endings that have been seen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pieces(BTreeSet<String>);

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
        self.0.extend(piece_in(identifier).map(str::to_owned));
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn can_spell_an_operator(&self) -> bool {
        ENDINGS.iter().any(|&(ending, shortest)| {
            // These are the lengths of the starts of the ending that can be built.
            let mut built = vec![0];
            for end in 1..=ending.len() {
                if built.iter().any(|&start| self.0.contains(&ending[start..end])) {
                    built.push(end);
                }
            }
            built.last().is_some_and(|&longest| longest >= shortest)
        })
    }
}
