//! Decides which functions Luau scripts can hook, and by which ids.

use super::Callable;
use crate::{LanguageTypes, Skip, SkipEffect, SkipReason};
use mirrorc_model::{Function, Receiver, TypeDef, keys};

fn id(def: &TypeDef, function: &Function) -> String {
    let separator = if function.receiver == Receiver::None { '.' } else { ':' };
    let path = def.name.as_str().replace("::", ".");
    format!("{path}{separator}{}/{}", function.name, function.parameters.len())
}

pub fn assign_ids(
    types: &LanguageTypes,
    def: &TypeDef,
    all: &mut [Callable],
    skipped: &mut Vec<Skip>,
) {
    let hookable = all.iter_mut().filter(|it| it.function.metadata.has(keys::HOOKABLE));
    let hookable: Vec<_> = hookable.collect();
    let ids: Vec<_> = hookable.iter().map(|callable| id(def, callable.function)).collect();
    for (callable, id) in hookable.into_iter().zip(&ids) {
        let function = callable.function;
        let is_shared = ids.iter().filter(|other| *other == id).count() > 1;
        let shared = is_shared.then_some(SkipReason::SharedHookId);
        match types.only_from_scripts(function).or(shared) {
            None => callable.hook = Some(id.clone()),
            Some(reason) => {
                let skip = Skip::of_function(&def.name, function, SkipEffect::NotHookable, reason);
                skipped.push(skip.help("change its declaration, or delete `Hookable`"));
            }
        }
    }
}
