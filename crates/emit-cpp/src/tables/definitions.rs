//! A header may only declare a type that it owns through a pointer, or takes or returns by value.
//! The tables copy and destroy such values, so they need its definition.

use crate::unit::Unit;
use mirrorc_model::{Origin, Ownership, Passing, ReflectedName, Type, Value};
use std::collections::BTreeSet;

/// The other headers that define such types, as an `#include` spells them.
pub fn headers<'a>(unit: &Unit<'a>) -> BTreeSet<&'a str> {
    let mut needed = Vec::new();
    for def in &unit.types {
        for property in &def.properties {
            if !matches!(property.ty, Type::Struct { .. }) {
                held(&property.ty, &mut needed);
            }
        }
        for function in def.functions.iter().chain(&def.constructors) {
            let parameters = function.parameters.iter().map(|parameter| &parameter.value);
            parameters.chain(&function.result).for_each(|value| passed(value, &mut needed));
        }
    }
    let defs = needed.into_iter().filter_map(|name| unit.find(name));
    let defs =
        defs.filter(|def| def.origin == Origin::Definition && def.module == unit.module.name);
    let headers = defs.filter_map(|def| unit.catalog.header_of(def));
    headers.filter(|it| it.stem() != unit.stem).map(|it| it.include.as_str()).collect()
}

fn passed<'a>(value: &'a Value, needed: &mut Vec<&'a ReflectedName>) {
    if value.passing == Passing::Value || !matches!(value.ty, Type::Struct { .. }) {
        held(&value.ty, needed);
    }
}

fn held<'a>(ty: &'a Type, needed: &mut Vec<&'a ReflectedName>) {
    match ty {
        Type::Object { ownership: Ownership::Borrowed, .. } => {}
        Type::Struct { name } | Type::Object { name, .. } => needed.push(name),
        Type::Function { parameters, result } => {
            parameters.iter().chain(result.as_deref()).for_each(|value| passed(value, needed));
        }
        _ => ty.children().into_iter().for_each(|child| held(child, needed)),
    }
}
