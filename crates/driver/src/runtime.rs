//! The runtime's sources, which are embedded in the program.

use mirrorc_emit::SupportFile;
use mirrorc_units::RuntimeHeaders;

pub fn files() -> impl Iterator<Item = &'static SupportFile> {
    mirrorc_emit_cpp::RUNTIME
        .iter()
        .chain(mirrorc_emit_capi::RUNTIME)
        .chain(mirrorc_emit_luau::RUNTIME)
        .chain(mirrorc_emit_bridge::RUNTIME)
        .chain(mirrorc_emit_godot::RUNTIME)
        .chain([&mirrorc_emit_godot::INTERFACE])
}

pub fn headers() -> RuntimeHeaders {
    let headers = files().filter_map(|file| Some((file.path.strip_prefix("include/")?, file.text)));
    RuntimeHeaders(headers.collect())
}
