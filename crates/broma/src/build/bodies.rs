//! Finds the inline bodies that would not compile in a stand-in, or would behave differently there.

use super::classes::ClassDraft;
use super::members::MethodBinding;
use super::reasons::{self, OmissionReason};
use crate::syntax;
use mirrorc_model::broma::{self, BromaCall, BromaFieldContent, MethodRole};
use mirrorc_scan::{Lexer, TokenKind};
use rustc_hash::FxHashSet;

/// The names that a body in a class, or in one derived from it, cannot use as the library does.
#[derive(Clone, Default)]
pub struct UnusableNames<'a> {
    pub absent: FxHashSet<&'a str>,
    /// A stand-in calls these functions virtually, even after `Base::`.
    pub virtuals: FxHashSet<&'a str>,
}

impl UnusableNames<'_> {
    fn first_in(&self, method: &broma::BromaMethod) -> Option<String> {
        let body = method.body.as_deref()?;
        let words = Lexer::new(body.as_bytes()).filter(|token| token.kind == TokenKind::Identifier);
        let mut words = words.map(|token| (&body[token.range()], body[..token.start].trim_end()));
        let found = words.find(|(word, before)| {
            let is_member_access = before.ends_with('.') || before.ends_with("->");
            let is_of_another = is_member_access && !before.ends_with("this->");
            let is_parameter = method.parameters.iter().any(|it| it.name == *word);
            (self.absent.contains(word) && !is_of_another && !is_parameter)
                || (self.virtuals.contains(word) && before.ends_with("::"))
        });
        found.map(|(word, _)| word.to_owned())
    }
}

/// Leaves out each body that uses an unusable name. This repeats, since leaving out one body may
/// break another.
pub fn drop_broken_bodies<'a>(
    draft: &ClassDraft<'a>,
    present: &[(&'a syntax::FunctionSyntax, usize)],
    bound: &mut [MethodBinding],
    names: &mut UnusableNames<'a>,
) {
    for field in &draft.entry.structure.0.fields {
        let is_its = |it: &broma::BromaField| matches!(&it.content, BromaFieldContent::Member { name, .. } if *name == field.head.name);
        let is_left_out = draft.left_out.iter().any(|it| it.2.at == field.head.at);
        if is_left_out && !draft.class.fields.iter().any(is_its) {
            names.absent.insert(&field.head.name);
        }
    }
    loop {
        let failed = present
            .iter()
            .zip(&*bound)
            .filter(|it| it.1.is_err() && it.0.0.role == MethodRole::Function);
        names.absent.extend(failed.map(|it| it.0.0.head.name.as_str()));
        let mut changed = false;
        for entry in bound.iter_mut() {
            let Ok((_, method @ broma::BromaMethod { role: MethodRole::Function, .. })) = entry
            else {
                continue;
            };
            match names.first_in(method) {
                Some(name) if method.call == BromaCall::Body => {
                    (*entry, changed) = (Err(OmissionReason::about(reasons::BODY, name)), true)
                }
                Some(_) => method.body = None,
                None => {}
            }
        }
        if !changed {
            return;
        }
    }
}
