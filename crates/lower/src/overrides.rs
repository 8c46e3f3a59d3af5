//! Finds the virtual functions of a scriptable class that scripts can override.

use crate::members::member;
use crate::{
    BoundOverride, LanguageTypes, Semantics, Skip, SkipEffect, SkipReason, Wire,
    crossing::cannot_return, position,
};
use mirrorc_model::{Function, Overload, ScriptFunction, TypeDef};

pub fn all<'a>(
    types: &LanguageTypes<'a>,
    def: &'a TypeDef,
    skipped: &mut Vec<Skip>,
) -> Vec<BoundOverride<'a>> {
    let mut seen: Vec<&Function> = Vec::new();
    let mut overrides = Vec::new();
    for owner in types.lineage(def) {
        for function in owner.functions.iter().filter(|function| function.is_virtual) {
            if seen.iter().any(|nearer| nearer.overrides(function)) {
                continue;
            }
            seen.push(function);
            let nearest = def.virtuals.iter().filter(|it| {
                it.name == function.cpp_name && it.parameters == function.parameters.len()
            });
            if nearest.clone().any(|it| it.is_final) || types.language.hides(&function.metadata) {
                continue;
            }
            let effect = SkipEffect::NotOverridable(types.language);
            if !function.script_forms.is_empty() {
                skipped.push(Skip::of_function(
                    &def.name,
                    function,
                    effect,
                    SkipReason::HasScriptForm,
                ));
                continue;
            }
            let index = position(&owner.functions, function);
            let overload = Overload::new(function, &owner.functions);
            let ordinal =
                owner.functions[..index].iter().filter(|it| it.name == function.name).count();
            let itself = ScriptFunction { function, declared: function, index, overload };
            // If the function cannot be bound at all, that was reported for its own class.
            let Ok(method) = member(types, owner, &itself, ordinal) else { continue };
            let pure = function.is_pure && nearest.clone().any(|it| it.is_pure);
            let private = nearest.clone().any(|it| it.is_private && it.is_inherited);
            let problem = function.result.as_ref().and_then(cannot_return);
            let problem = problem.or(types.only_from_scripts(function));
            let points_to_value = matches!(
                method.result.map(|result| result.wire),
                Some(Wire::Pointer { target: Some(it), .. }) if types.semantics(it) != Semantics::Reference
            );
            let problem = problem.or(points_to_value.then_some(SkipReason::PointerToValue));
            match problem.or((private && !pure).then_some(SkipReason::PrivateToBase)) {
                None => {
                    let scope = scope(types, def, owner, &function.cpp_name);
                    overrides.push(BoundOverride { owner, scope, method, pure, private });
                }
                Some(reason) => {
                    skipped.push(Skip::of_function(&def.name, function, effect, reason));
                }
            }
        }
    }
    overrides
}

/// Returns the class in which C++ must look up `name`. It prefers `def`, which may override the
/// function without marking it.
fn scope<'a>(
    types: &LanguageTypes<'a>,
    def: &'a TypeDef,
    owner: &'a TypeDef,
    name: &str,
) -> &'a TypeDef {
    let behind = types.lineage(owner);
    let mut others = types.lineage(def);
    others.retain(|class| !behind.iter().any(|it| it.name == class.name));
    let mut functions = others.into_iter().flat_map(|class| &class.functions);
    if functions.any(|function| function.cpp_name == name) { owner } else { def }
}
