//! The names under which the other back ends find what `Foo.generated.cpp` defines.

use crate::header_group::HeaderGroup;
use mirrorc_model::{Symbol, TypeDef};

/// The empty type that stands for `def`. It lies in an unnamed namespace of its shard.
pub fn tag(def: &TypeDef) -> Symbol {
    Symbol::from_segments(["MirrorcTag"].into_iter().chain(def.name.segments()))
}

/// The struct that has the tables and the thunks of `def`.
pub fn holder(def: &TypeDef) -> String {
    format!("MirrorcAccess<{}>", tag(def))
}

/// The struct in the holder that has the thunk of the method at `index`.
pub fn method(name: &str, index: usize) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        format!("method_{index}_{name}")
    } else {
        format!("operator_{index}")
    }
}

/// The same for a constructor.
pub fn constructor(index: usize) -> String {
    format!("constructor_{index}")
}

/// The function that gives a group's types by position, to a source that does not see its headers.
pub fn type_at(group: &HeaderGroup) -> Symbol {
    Symbol::from_segments(["mirrorc", "type", "in", &group.module.name, group.stem])
}
