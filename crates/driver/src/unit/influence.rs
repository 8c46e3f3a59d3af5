//! Finds the headers that can tell an edit inside some declarations.
//!
//! An edit that keeps a header's frame changes only what its names mean. Code can tell that only by
//! mentioning one of them, or the name of another declaration that can. Three things are assumed:
//! a macro that does more than stand for a value is written in capitals, it pastes whole words, and
//! a template means the same wherever it is instantiated, which C++ requires.

use crate::Sources;
use crate::cache::{Key, Store};
use mirrorc_scan::{Declaration, Digest, HeaderId, Lexer, Outline, Role, Word, word};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tracing::info_span;

/// Past this many names an edit reaches nearly everything, and to follow it further is a waste.
const MOST_NAMES: usize = 400;

/// The outline of each header. There are none without a cache.
#[derive(Default)]
pub struct Outlines(Vec<Outline>);

pub struct Influence {
    pub headers: FxHashSet<HeaderId>,
    names: FxHashSet<Word>,
}

impl Outlines {
    pub fn new(sources: &Sources, store: Option<&Store>) -> Self {
        /// To store them all takes as long as to make a few again.
        const WORTH_STORING: usize = 24;
        let _span = info_span!("outline").entered();
        let Some(store) = store else { return Self::default() };
        let key =
            Key::of(&("outlines", crate::cache::tool_identity(), &sources.project.files[0].0));
        let mut kept: FxHashMap<Digest, Outline> = store.get(key).unwrap_or_default();
        let known: Vec<_> =
            sources.headers.iter().map(|header| kept.remove(&header.digest)).collect();
        let missing = known.iter().filter(|outline| outline.is_none()).count();
        let outlines = known.into_par_iter().zip(&sources.headers[..]);
        let outlines: Vec<_> = outlines
            .map(|(known, header)| known.unwrap_or_else(|| Outline::new(&header.text)))
            .collect();
        if missing > WORTH_STORING {
            let digests = sources.headers.iter().map(|header| header.digest);
            store.put(key, &digests.zip(&outlines).collect::<FxHashMap<_, _>>());
        }
        Self(outlines)
    }

    pub fn frame(&self, id: HeaderId) -> Option<Digest> {
        self.0.get(id).map(|outline| outline.frame)
    }

    /// Of any edit to `edited` that keeps their frames, among the headers `within`. `None` if it
    /// may reach any of them.
    pub fn influence(&self, edited: &[HeaderId], within: &[HeaderId]) -> Option<Influence> {
        let all =
            within.iter().flat_map(|&id| self.0[id].declarations.iter().map(move |it| (id, it)));
        let mut pending: Vec<_> = all.collect();
        let is_harmless = harmless_macros(&pending);
        let pasted = |declaration: &Declaration, names: &[&str]| {
            let mut parts =
                declaration.arguments.iter().filter(|(called, _)| !is_harmless.contains(called));
            parts.any(|(_, part)| {
                part.contains(char::is_alphanumeric)
                    && names.iter().any(|name| can_be_part(part, name))
            })
        };

        let own = || edited.iter().flat_map(|&id| &self.0[id].declarations);
        let mut found =
            Influence { headers: edited.iter().copied().collect(), names: FxHashSet::default() };
        // To instantiate a template before it is specialised is an error at the specialisation.
        let said: FxHashSet<_> = own().flat_map(|declaration| &declaration.words).collect();
        for (id, declaration) in &pending {
            if let Role::Specialises(arguments) = &declaration.role
                && declaration.names.iter().any(|name| said.contains(&word(name.as_bytes())))
                && arguments.iter().any(|argument| said.contains(argument))
            {
                found.headers.insert(*id);
            }
        }

        let declared = own().filter(|declaration| !matches!(declaration.role, Role::Macro { .. }));
        let mut names: Vec<&str> =
            declared.flat_map(|declaration| &declaration.names).map(String::as_str).collect();
        while !names.is_empty() {
            names.retain(|name| found.names.insert(word(name.as_bytes())));
            let words: Vec<_> = names.iter().map(|name| word(name.as_bytes())).collect();
            let mentions = |(_, declaration): &mut (_, &Declaration)| {
                words.iter().any(|word| declaration.words.binary_search(word).is_ok())
                    || pasted(declaration, &names)
            };
            let reached: Vec<_> = pending.extract_if(.., mentions).collect();
            names.clear();
            for (id, declaration) in reached {
                // A macro without parameters can stand at namespace scope unnoticed.
                let is_unbounded = matches!(
                    declaration.role,
                    Role::Unknown | Role::Macro { has_parameters: false, .. }
                );
                if is_unbounded || found.names.len() + names.len() > MOST_NAMES {
                    return None;
                }
                found.headers.insert(id);
                names.extend(declaration.names.iter().map(String::as_str));
            }
        }
        Some(found)
    }
}

impl Influence {
    /// Whether some C++ mentions a name whose meaning may have changed.
    pub fn reaches(&self, text: &str) -> bool {
        let text = text.as_bytes();
        Lexer::within(text, 0..text.len()).any(|token| self.names.contains(&word(token.text(text))))
    }
}

/// Names are pasted together from whole words, as `F##Name##Component` or `get_##name`.
fn can_be_part(part: &str, name: &str) -> bool {
    let bytes = name.as_bytes();
    let is_seam = |at: usize| {
        at == 0 || at == bytes.len() || !bytes[at].is_ascii_lowercase() || bytes[at - 1] == b'_'
    };
    part.len() < name.len()
        && name
            .match_indices(part)
            .any(|(at, _)| (is_seam(at) || at == 1) && is_seam(at + part.len()))
}

/// The macros of the project that paste no tokens together, and pass none to one that may.
fn harmless_macros(declarations: &[(HeaderId, &Declaration)]) -> FxHashSet<Word> {
    let macros = declarations.iter().filter_map(|(_, declaration)| match declaration.role {
        Role::Macro { pastes, .. } => {
            Some((word(declaration.names[0].as_bytes()), pastes, declaration))
        }
        _ => None,
    });
    let mut macros: Vec<_> = macros.collect();
    let mut harmless: FxHashSet<_> = macros.iter().map(|&(name, ..)| name).collect();
    loop {
        let may_paste = |(_, pastes, declaration): &mut (Word, bool, &&Declaration)| {
            *pastes || declaration.arguments.iter().any(|(called, _)| !harmless.contains(called))
        };
        let pasting: Vec<_> = macros.extract_if(.., may_paste).collect();
        if pasting.is_empty() {
            return harmless;
        }
        harmless.retain(|name| !pasting.iter().any(|(other, ..)| other == name));
    }
}
