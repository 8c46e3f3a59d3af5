//! Includes the definitions that the tables need. A header may only forward-declare a type that it
//! owns through a pointer, or passes by value, but the tables copy and destroy such values.

use super::include;
use crate::{Writer, header_group::HeaderGroup, put};
use mirrorc_model::{Function, Ownership, Passing, ReflectedName, Type, TypeOrigin, Value};
use std::collections::BTreeSet;

/// Includes the other headers that define such types, for the group's types and for `functions`.
pub fn include_all(out: &mut Writer, group: &HeaderGroup, functions: &[&Function]) {
    let mut needed = Vec::new();
    for property in group.types.iter().flat_map(|def| def.properties.iter().chain(&def.statics)) {
        if !property.is_field() || !matches!(property.ty, Type::Struct { .. }) {
            add_owned_types(&property.ty, &mut needed);
        }
    }
    let own = group.types.iter().flat_map(|def| def.functions.iter().chain(&def.constructors));
    for function in own.chain(functions.iter().copied()).flat_map(Function::with_forms) {
        let parameters = function.parameters.iter().map(|parameter| &parameter.value);
        parameters.chain(&function.result).for_each(|value| add_passed_types(value, &mut needed));
        // The header of a function template need not even declare the template's arguments.
        if let Some(argument) = &function.template_argument {
            argument.walk(&mut |part| {
                if let Type::Struct { name } | Type::Enum { name } | Type::Object { name, .. } =
                    part
                {
                    needed.push(name);
                }
            });
        }
    }
    let defs = needed.into_iter().filter_map(|name| group.find(name));
    let defs = defs.filter(|def| def.origin == TypeOrigin::Definition && group.links_to(def));
    let headers = defs.filter_map(|def| {
        let header =
            group.catalog.header_of(def).filter(|header| !group.headers.contains(header))?;
        Some((def.module != group.module.name, &header.include))
    });
    for (foreign, header) in headers.collect::<BTreeSet<_>>() {
        if foreign {
            // The include may rely on a folder that only its own module searches.
            put!(out, "#if __has_include(\"{header}\")\n#include \"{header}\"\n#endif");
        } else {
            include(out, header);
        }
    }
}

fn add_passed_types<'a>(value: &'a Value, needed: &mut Vec<&'a ReflectedName>) {
    if value.passing == Passing::Value || !matches!(value.ty, Type::Struct { .. }) {
        add_owned_types(&value.ty, needed);
    }
}

fn add_owned_types<'a>(ty: &'a Type, needed: &mut Vec<&'a ReflectedName>) {
    match ty {
        Type::Object { ownership: Ownership::Borrowed, .. } => {}
        Type::Struct { name } | Type::Object { name, .. } => needed.push(name),
        Type::Function { parameters, result } => {
            parameters
                .iter()
                .chain(result.as_deref())
                .for_each(|value| add_passed_types(value, needed));
        }
        _ => ty.children().into_iter().for_each(|child| add_owned_types(child, needed)),
    }
}
