//! Decides which methods of a class can be hooked.

use super::LibraryBuilder;
use super::classes::ClassDraft;
use super::methods::is_operator;
use super::reasons;
use mirrorc_model::HOOKED_THROUGH;
use mirrorc_model::broma::{self, BromaOmission, MemberKind, MethodRole, hook_key};
use rustc_hash::FxHashMap;

impl LibraryBuilder<'_> {
    /// Whether a function that has only a symbol can be hooked. Microsoft's linker merges functions
    /// that have the same code, and symbols do not reveal that. On other platforms, only Geometry
    /// Dash is known to be linked without such merging.
    fn hooks_symbols(&self) -> bool {
        self.input.is_geode && !self.input.platform.is_microsoft()
    }

    pub(super) fn add_hooks(&self, ClassDraft { def, class, unhooked, .. }: &mut ClassDraft) {
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        let keys =
            def.functions.iter().map(|it| hook_key(&it.name, it.parameters.len(), it.receiver));
        keys.clone().for_each(|key| *counts.entry(key).or_default() += 1);
        let twins: Vec<_> = keys.map(|key| counts[&key] > 1).collect();
        let methods = class.methods.iter_mut().filter(|method| method.role == MethodRole::Function);
        for ((method, function), has_twin) in methods.zip(&mut def.functions).zip(twins) {
            let reason = match method.address {
                _ if is_operator(&method.name) || !method.is_located() => continue,
                _ if method.takes_selector() => Some(reasons::HOOK_SELECTOR),
                None if !self.hooks_symbols() => Some(reasons::HOOK_EXPORTED),
                // A detour at a shared address would intercept the calls of both functions.
                Some(address) if self.addresses[&address] > 1 => Some(reasons::HOOK_SHARED),
                _ => has_twin.then_some(reasons::HOOK_OVERLOAD),
            };
            if let Some(reason) = reason {
                let (owner, member) = (def.name.to_string(), function.name.clone());
                let (kind, span) = (MemberKind::Hook, function.span.clone());
                unhooked.push(BromaOmission {
                    kind,
                    owner,
                    member,
                    reason,
                    detail: String::new(),
                    span,
                });
            } else {
                method.is_hookable = true;
                function.metadata.set(HOOKED_THROUGH, broma::DETOUR);
            }
        }
    }
}
