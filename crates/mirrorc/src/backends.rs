//! The back ends that this program is built with.

use mirrorc_emit::Backend;

/// The order decides the rows of the audit, and the order of the back ends' code in a shard.
pub const ALL: &[&dyn Backend] = &[
    &mirrorc_emit_cpp::CppBackend,
    &mirrorc_emit_capi::CAbi,
    &mirrorc_emit_csharp::CSharp,
    &mirrorc_emit_luau::LuauBackend,
    &mirrorc_emit_bridge::Bridge,
    &mirrorc_emit_godot::Godot,
    &mirrorc_emit_templates::TemplateBackend,
];
