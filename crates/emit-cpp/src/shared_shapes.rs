//! Makes a module compile the code of each container, string and handle type only once.
//!
//! The `Shape` of a `std::map` instantiates hundreds of small functions, which the compiler would
//! otherwise compile again in each shard. So one of the shards that use a type instantiates its
//! shape, and the others declare that `extern`. This only saves time: a shape that is listed
//! nowhere is instantiated wherever it is used.

use crate::header_group::HeaderGroup;
use mirrorc_emit::cpp::{forms, table_names};
use mirrorc_emit::{Writer, hash, put};
use mirrorc_model::{Function, Property, Storage, Type, TypeDef};
use std::collections::BTreeMap;

/// Maps each C++ type and form to the shards that use it, and to an expression with which each of
/// those can name the type.
#[derive(Default)]
pub struct SharedShapes<'a>(BTreeMap<(&'a str, String), BTreeMap<u32, String>>);

impl<'a> SharedShapes<'a> {
    pub fn of(groups: &[HeaderGroup<'a>]) -> Self {
        let mut shapes = Self::default();
        for group in groups {
            let shard = group.shard();
            group.types.iter().for_each(|def| shapes.add_members(group, shard, def));
        }
        shapes
    }

    /// Writes the declarations and the instantiations that end a shard.
    pub fn write(&self, out: &mut Writer, shard: u32) {
        let mut used = self.0.iter().filter(|(_, users)| users.contains_key(&shard)).peekable();
        if used.peek().is_some() {
            out.line("// Of the shards that use one of these shapes, only one compiles it.");
        }
        for ((cpp, form), users) in used {
            // The choice by hash is stable. The owner changes only if it stops using the type, or a
            // new user has a lower hash.
            let owner = users.keys().min_by_key(|user| hash::digest(&format!("{user} {cpp}")));
            let linkage = if owner == Some(&shard) { "" } else { "extern " };
            put!(out, "{linkage}template struct mirrorc::tables::SharedShape<");
            out.indented(|out| put!(out, "{},", users[&shard]));
            out.indented(|out| put!(out, "{form}>;"));
        }
    }

    fn add_members(&mut self, group: &HeaderGroup, shard: u32, def: &'a TypeDef) {
        let mut add = |cpp: &'a str, ty: &Type, member: &dyn Fn() -> String| {
            // The spelling of a type without linkage has parentheses: `(anonymous
            // namespace)::FSecret`.
            let Some(form) = forms::form_if_costly(group, ty).filter(|_| !cpp.contains('(')) else {
                return;
            };
            self.0.entry((cpp, form)).or_default().entry(shard).or_insert_with(member);
        };
        for Property { cpp_name: name, ty, spelling, storage, .. } in &def.properties {
            if *storage == Storage::Field {
                let holder = || table_names::holder(def);
                let member =
                    || format!("std::remove_cv_t<decltype({}::MirrorcType::{name})>", holder());
                add(spelling.cpp.as_str(), ty, &member);
            }
        }
        for (index, Function { name, parameters, result, .. }) in def.functions.iter().enumerate() {
            let scope = || [table_names::holder(def), table_names::method(name, index)].join("::");
            for (position, value) in parameters.iter().map(|it| &it.value).enumerate() {
                add(value.cpp.as_str(), &value.ty, &|| {
                    format!("{}::argument_{position}::Cpp", scope())
                });
            }
            if let Some(value) = result {
                add(value.cpp.as_str(), &value.ty, &|| format!("{}::returned::Cpp", scope()));
            }
        }
    }
}
