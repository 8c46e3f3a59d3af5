//! The C++ runtime, embedded so that it cannot differ in version from the code that uses it.

use mirrorc_emit::SupportFile;

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(SupportFile { path: $path, text: include_str!(concat!("../runtime/", $path)) }),*]
    };
}

/// Every header and source of the runtime. A build compiles those that end in `.cpp`, of which only
/// `src/json.cpp` needs a library: nlohmann/json.
pub const RUNTIME: &[SupportFile] = embed![
    "include/mirrorc/adaptor.h",
    "include/mirrorc/body.h",
    "include/mirrorc/config.h",
    "include/mirrorc/fast_paths.h",
    "include/mirrorc/form/callable.h",
    "include/mirrorc/form/container.h",
    "include/mirrorc/form/deduce.h",
    "include/mirrorc/form/pointer.h",
    "include/mirrorc/form/value.h",
    "include/mirrorc/function.h",
    "include/mirrorc/id.h",
    "include/mirrorc/markers.h",
    "include/mirrorc/named.h",
    "include/mirrorc/path.h",
    "include/mirrorc/property.h",
    "include/mirrorc/ref.h",
    "include/mirrorc/registry.h",
    "include/mirrorc/result.h",
    "include/mirrorc/runtime.h",
    "include/mirrorc/shape.h",
    "include/mirrorc/shard.h",
    "include/mirrorc/tables.h",
    "include/mirrorc/type.h",
    "include/mirrorc/value.h",
    "include/mirrorc/views.h",
    "include/mirrorc/visit.h",
    "src/runtime.cpp",
    "src/runtime/call.inl",
    "src/runtime/container.inl",
    "src/runtime/convert.inl",
    "src/runtime/enum.inl",
    "src/runtime/equal.inl",
    "src/runtime/index.h",
    "src/runtime/internal.h",
    "src/runtime/named.inl",
    "src/runtime/number.inl",
    "src/runtime/object.inl",
    "src/runtime/path.inl",
    "src/runtime/pointer.inl",
    "src/runtime/property.inl",
    "src/runtime/registry.inl",
    "src/runtime/result.inl",
    "src/runtime/shape.inl",
    "src/runtime/type.inl",
    "src/runtime/value.inl",
];
