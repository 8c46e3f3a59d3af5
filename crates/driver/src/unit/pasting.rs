//! Which names a declaration can mention without spelling them, by having a macro paste them.

use super::outside::Outside;
use mirrorc_scan::{Declaration, Role, Word, word};
use rustc_hash::FxHashSet;

pub struct Pasting<'o> {
    /// The macros of the project that paste no tokens together, and pass none to one that may.
    harmless: FxHashSet<Word>,
    /// The words in all its other macros.
    pieces: FxHashSet<Word>,
    outside: &'o Outside,
}

impl<'o> Pasting<'o> {
    pub fn new<'a>(
        declarations: impl Iterator<Item = &'a Declaration>,
        outside: &'o Outside,
    ) -> Self {
        let macros = declarations.filter_map(|declaration| match declaration.role {
            Role::Macro { pastes, .. } => {
                Some((word(declaration.names[0].as_bytes()), pastes, declaration))
            }
            _ => None,
        });
        let mut macros: Vec<_> = macros.collect();
        let mut harmless: FxHashSet<_> = macros.iter().map(|&(name, ..)| name).collect();
        let mut pieces = FxHashSet::default();
        loop {
            let may_paste = |(_, pastes, declaration): &mut (Word, bool, &Declaration)| {
                *pastes || declaration.arguments.iter().any(|(by, _)| !harmless.contains(by))
            };
            let pasting: Vec<_> = macros.extract_if(.., may_paste).collect();
            if pasting.is_empty() {
                return Self { harmless, pieces, outside };
            }
            for (name, _, declaration) in pasting {
                harmless.remove(&name);
                pieces.extend(&declaration.words);
            }
        }
    }

    /// What a declaration hands to macros that may paste it.
    fn parts<'d>(&self, declaration: &'d Declaration) -> impl Iterator<Item = &'d String> + Clone {
        let parts = declaration.arguments.iter().filter(|(by, _)| !self.harmless.contains(by));
        parts.map(|(_, part)| part).filter(|part| part.contains(char::is_alphanumeric))
    }

    pub fn is_used_by(&self, declaration: &Declaration) -> bool {
        self.parts(declaration).next().is_some()
    }

    pub fn may_make(&self, declaration: &Declaration, names: &[&str]) -> bool {
        let parts = self.parts(declaration);
        let is_piece = |piece: &[u8]| {
            self.pieces.contains(&word(piece)) || parts.clone().any(|it| it.as_bytes() == piece)
        };
        parts.clone().any(|part| {
            names.iter().filter(|name| part.len() < name.len()).any(|name| {
                name.match_indices(part.as_str()).any(|(at, _)| {
                    let name = name.as_bytes();
                    // No name begins with a number, so some macro must spell what comes before it.
                    let is_spelt = |from: usize| {
                        is_piece(&name[from..at]) || self.outside.mentions(word(&name[from..at]))
                    };
                    (!name[at].is_ascii_digit()
                        || (0..at).any(|from| {
                            is_spelt(from) && leads_to_seam(name, from, &is_piece, false)
                        }))
                        && leads_to_seam(name, at, &is_piece, false)
                        && leads_to_seam(name, at + part.len(), &is_piece, true)
                })
            })
        })
    }
}

/// Whether known pieces lead from a place in a name to the edge of a word, where a library's
/// macro, whose text is unknown, may take over: as `F##Name##Component` or `get_##name`.
fn leads_to_seam(name: &[u8], at: usize, is_piece: &dyn Fn(&[u8]) -> bool, forwards: bool) -> bool {
    let is_seam = |at: usize| {
        at <= usize::from(!forwards)
            || at == name.len()
            || !name[at].is_ascii_lowercase()
            || name[at - 1] == b'_'
    };
    let mut reached = vec![at];
    let places: Vec<_> =
        if forwards { (at + 1..=name.len()).collect() } else { (0..at).rev().collect() };
    for next in places {
        if reached.iter().any(|&from| is_piece(&name[from.min(next)..from.max(next)])) {
            reached.push(next);
        }
    }
    reached.into_iter().any(is_seam)
}
