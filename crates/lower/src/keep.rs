//! Finds the arguments to which a function may store a pointer, so that a script's object must be
//! kept alive.

use crate::{LanguageTypes, Semantics, SkipReason};
use mirrorc_model::{Function, Ownership, Parameter, SpecifierKey, Type, Valued, keys};

/// Says whether a script's object that is passed for a parameter is kept alive after the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    No,
    /// The receiver keeps it alive, in addition to the objects of earlier calls.
    Adds,
    /// The receiver keeps it alive, in place of the object of the last call.
    Replaces,
}

pub(crate) fn of_parameter(
    types: &LanguageTypes,
    function: &Function,
    parameter: &Parameter,
) -> Keep {
    let names_it = |key| function.names_parameter(key, parameter);
    let value = &parameter.value;
    let is_object = matches!(&value.ty, Type::Struct { name }
        if types.bound(name).is_some_and(|def| types.semantics(def) == Semantics::Reference));
    let is_bound = is_object && parameter.may_be_stored;

    if !(is_bound || contains_raw_pointer(types, &value.ty)) || names_it(keys::SCRIPT_NO_KEEP) {
        Keep::No
    } else if names_it(keys::SCRIPT_REPLACES) {
        Keep::Replaces
    } else {
        Keep::Adds
    }
}

/// Refuses a specifier that names no parameter. A misspelt name would otherwise leave it without
/// effect.
pub(crate) fn check_names(function: &Function) -> Result<(), SkipReason> {
    let specifiers: [SpecifierKey<Valued>; 4] =
        [keys::SCRIPT_NO_KEEP, keys::SCRIPT_REPLACES, keys::SCRIPT_LIST, keys::SCRIPT_SINGLE];
    for specifier in specifiers {
        let is_known = |name: &&str| function.parameters.iter().any(|it| it.name == *name);
        if let Some(name) = function.listed_names(specifier).find(|name| !is_known(name)) {
            return Err(SkipReason::NoSuchParameter { specifier, parameter: name.to_owned() });
        }
    }
    Ok(())
}

fn contains_raw_pointer(types: &LanguageTypes, ty: &Type) -> bool {
    match ty {
        Type::Object { name, ownership: Ownership::Borrowed, .. } => {
            types.bound(name).is_some_and(|def| types.semantics(def) == Semantics::Reference)
        }
        Type::Function { .. } => false,
        _ => ty.children().into_iter().any(|child| contains_raw_pointer(types, child)),
    }
}
