//! The Godot emitter. The GDExtension in `runtime/godot` shows a game library's table to Godot.
//!
//! | File | Holds | Part of |
//! |---|---|---|
//! | `<Module>/BridgeUnity_N.gen.cpp` | the classes | the game library |
//! | `<Module>/<Module>.extension.cpp` | the entry point | the extension |
//! | `<Module>/<Module>.gdextension` | where Godot finds both | the Godot project |

mod files;
mod native;
mod rules;

pub use rules::ENGINE;

use mirrorc_check::Checked;
use mirrorc_emit_bridge::File;
use mirrorc_lower::Skip;

/// Godot's own header, `gdextension_interface.h`.
pub const INTERFACE_HEADER: &str = include_str!(concat!(env!("OUT_DIR"), "/interface.h"));

pub fn emit(model: &Checked) -> (Vec<File>, Vec<Skip>) {
    let (mut files, mut skipped) = mirrorc_emit_bridge::emit(model, &ENGINE);
    skipped.extend(rules::doubts(model));
    for module in model.modules.iter().filter(|module| !module.reference_only) {
        let name = &module.name;
        files.push((format!("{name}/{name}.extension.cpp"), files::entry_point(name)));
        files.push((format!("{name}/{name}.gdextension"), files::configuration(name)));
    }
    (files, skipped)
}
