//! Every file name and global identifier of the generated C++.

use mirrorc_model::{Module, Symbol, TypeDef};

pub fn header_file(stem: &str) -> String {
    format!("{stem}.generated.h")
}

pub fn source_file(stem: &str) -> String {
    format!("{stem}.generated.cpp")
}

pub fn fields_file(stem: &str) -> String {
    format!("{stem}.fields.h")
}

pub fn types_file(module: &str) -> String {
    format!("{module}.types.h")
}

pub fn shard_file(index: u32) -> String {
    format!("ReflectionUnity_{index}.gen.cpp")
}

/// Returns the value of `CURRENT_FILE_ID`.
pub fn file_id(stem: &str) -> Symbol {
    Symbol::from_segments(["MIRRORC", "FILE", stem])
}

/// Names the array of the types in one generated source.
pub fn type_list(stem: &str) -> Symbol {
    Symbol::from_segments(["mirrorc", "types", stem])
}

pub fn shard_function(module: &Module, index: u32) -> String {
    format!("mirrorc_shard_{index}_{}", module.name)
}

pub fn register_function(module: &str) -> String {
    format!("mirrorc_register_{module}")
}

pub fn unregister_function(module: &str) -> String {
    format!("mirrorc_unregister_{module}")
}

/// Returns the declarations of the functions that register and unregister a module.
pub fn entry_points(module: &str) -> [String; 2] {
    [register_function(module), unregister_function(module)]
        .map(|name| format!("extern \"C\" MIRRORC_DECLARE_EXPORT void {name}();"))
}

pub fn module_visitor(module: &Module) -> String {
    format!("mirrorc_module_{}", module.name)
}

/// Returns an identifier that is unique to `def`.
pub fn of_type(prefix: &str, def: &TypeDef) -> Symbol {
    Symbol::from_segments([prefix].into_iter().chain(def.name.segments()))
}
