//! An implicit move assignment moves a virtual base once for each path to it, and the second move
//! leaves it empty. The tables therefore assign such a class by copying.

use crate::header_group::HeaderGroup;
use mirrorc_model::{ReflectedName, Type, TypeDef};
use std::collections::BTreeSet;

/// Returns true if `def`, or a base or a member of it, has a virtual base with data.
pub fn any_has_data<'a>(group: &HeaderGroup<'a>, def: &'a TypeDef) -> bool {
    let visible = |name: &ReflectedName| {
        let module = group.module;
        group
            .find(name)
            .filter(|it| it.module == module.name || module.depends.contains(&it.module))
    };
    let (mut pending, mut seen) = (vec![def], BTreeSet::new());
    while let Some(def) = pending.pop() {
        let shared = def.bases.iter().filter(|base| base.is_virtual);
        if shared.filter_map(|base| visible(&base.name)).any(has_data) {
            return true;
        }
        let mut parts: Vec<_> = def.bases.iter().map(|base| &base.name).collect();
        def.properties
            .iter()
            .filter(|it| it.is_field())
            .for_each(|property| add_assigned_classes(&property.ty, &mut parts));
        pending.extend(parts.into_iter().filter(|name| seen.insert(*name)).filter_map(visible));
    }
    false
}

/// An interface consists only of the pointer to its virtual table, which does not count as data.
fn has_data(def: &TypeDef) -> bool {
    def.size > if def.polymorphic { def.align } else { 1 }
}

/// Adds the classes that a move assignment of a `ty` assigns in place.
fn add_assigned_classes<'a>(ty: &'a Type, found: &mut Vec<&'a ReflectedName>) {
    match ty {
        Type::Struct { name } => found.push(name),
        Type::Array { .. }
        | Type::Optional { .. }
        | Type::Pair { .. }
        | Type::Tuple { .. }
        | Type::Variant { .. } => {
            ty.children().into_iter().for_each(|child| add_assigned_classes(child, found));
        }
        _ => {}
    }
}
