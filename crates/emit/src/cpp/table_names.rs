//! The names of the definitions in `Foo.generated.cpp` that other back ends refer to.

use crate::header_group::HeaderGroup;
use mirrorc_model::{Symbol, TypeDef};

/// Names the incomplete tag type that identifies `def`. It is in an unnamed namespace of its shard.
pub fn tag(def: &TypeDef) -> Symbol {
    Symbol::from_segments(["MirrorcTag"].into_iter().chain(def.name.segments()))
}

/// Names the struct that contains the tables and the thunks of `def`.
pub fn holder(def: &TypeDef) -> String {
    format!("MirrorcAccess<{}>", tag(def))
}

/// Names the struct, inside the [`holder`], that contains the thunk of the method at `index`.
pub fn method(name: &str, index: usize) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        format!("method_{index}_{name}")
    } else {
        format!("operator_{index}")
    }
}

/// Names that struct for the constructor at `index`.
pub fn constructor(index: usize) -> String {
    format!("constructor_{index}")
}

/// Names the function that returns a group's types by position, for a source that does not include
/// the group's headers.
pub fn type_at(group: &HeaderGroup) -> Symbol {
    Symbol::from_segments(["mirrorc", "type", "in", &group.module.name, group.stem])
}
