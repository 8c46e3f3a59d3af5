//! An implicit move assignment moves a virtual base once for each path to it, and the second move
//! leaves it empty. The tables assign a class that could suffer this by copying.

use crate::header_group::HeaderGroup;
use mirrorc_model::{ReflectedName, Type, TypeDef};
use std::collections::BTreeSet;

/// Whether `def`, or a base or a member of it, has a virtual base that holds data.
pub fn lie_in<'a>(group: &HeaderGroup<'a>, def: &'a TypeDef) -> bool {
    let visible = |name: &ReflectedName| {
        let module = group.module;
        group
            .find(name)
            .filter(|it| it.module == module.name || module.depends.contains(&it.module))
    };
    let (mut pending, mut seen) = (vec![def], BTreeSet::new());
    while let Some(def) = pending.pop() {
        let shared = def.bases.iter().filter(|base| base.is_virtual);
        if shared.filter_map(|base| visible(&base.name)).any(holds_data) {
            return true;
        }
        let mut parts: Vec<_> = def.bases.iter().map(|base| &base.name).collect();
        def.properties
            .iter()
            .filter(|it| it.is_field())
            .for_each(|property| in_place(&property.ty, &mut parts));
        pending.extend(parts.into_iter().filter(|name| seen.insert(*name)).filter_map(visible));
    }
    false
}

/// An interface is only the pointer to its virtual table.
fn holds_data(def: &TypeDef) -> bool {
    def.size > if def.polymorphic { def.align } else { 1 }
}

/// Adds the classes that moving a `ty` assigns.
fn in_place<'a>(ty: &'a Type, found: &mut Vec<&'a ReflectedName>) {
    match ty {
        Type::Struct { name } => found.push(name),
        Type::Array { .. }
        | Type::Optional { .. }
        | Type::Pair { .. }
        | Type::Tuple { .. }
        | Type::Variant { .. } => {
            ty.children().into_iter().for_each(|child| in_place(child, found));
        }
        _ => {}
    }
}
