//! The back ends that this program is built with.

use mirrorc_emit::Backend;

/// The audit lists them in this order, and a shard holds their additions in this order.
pub const ALL: &[&dyn Backend] = &[
    &mirrorc_emit_cpp::CppBackend,
    &mirrorc_emit_capi::CAbi,
    &mirrorc_emit_csharp::CSharp,
    &mirrorc_emit_luau::LuauBackend,
    &mirrorc_emit_bridge::Bridge,
    &mirrorc_emit_godot::Godot,
    &mirrorc_emit_templates::TemplateBackend,
];
