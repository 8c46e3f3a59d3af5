//! Finds where a header changes the packing by `_Pragma`, by itself or through macros.

use super::outside::Outside;
use mirrorc_scan::{Declaration, Header, Lexer, PACKS, Role, Word, pack_pragmas, word};
use rustc_hash::FxHashSet;

/// The words whose use changes it.
pub struct Packing(FxHashSet<Word>);

impl Packing {
    pub fn new<'a>(declarations: impl Iterator<Item = &'a Declaration>, outside: &Outside) -> Self {
        let mut macros: Vec<_> =
            declarations.filter(|it| matches!(it.role, Role::Macro { .. })).collect();
        let (mut packing, mut found) = (Self(FxHashSet::default()), vec![PACKS]);
        while !found.is_empty() {
            packing.0.extend(found.iter().flat_map(|&it| outside.users(it)).chain(found.clone()));
            let users = macros.extract_if(.., |it| it.mentions_any(&packing.0));
            found = users.map(|it| word(it.names[0].as_bytes())).collect();
        }
        packing
    }

    pub fn is_changed_by(&self, declaration: &Declaration) -> bool {
        !matches!(declaration.role, Role::Macro { .. }) && declaration.mentions_any(&self.0)
    }

    /// The offset of each change, in order.
    pub fn changes(&self, header: &Header, declarations: &[Declaration]) -> Vec<usize> {
        if !declarations.iter().any(|it| self.is_changed_by(it)) {
            return Vec::new();
        }
        let tokens: Vec<_> = Lexer::new(&header.text).code().collect();
        let uses = tokens.iter().filter(|it| self.0.contains(&word(it.text(&header.text))));
        let mut changes: Vec<_> =
            uses.map(|it| it.start).chain(pack_pragmas(&tokens, &header.text)).collect();
        changes.sort_unstable();
        changes
    }
}
