//! The Godot emitter. The extension in `runtime/godot` registers a game library with Godot.
//!
//! | File | Contains | Part of |
//! |---|---|---|
//! | `<Module>/BridgeUnity_N.gen.cpp` | the classes | the game library |
//! | `<Module>/<Module>.extension.cpp` | the entry point | the extension |
//! | `<Module>/<Module>.gdextension` | where Godot finds both | the Godot project |
//!
//! [`typed_calls`] writes the header through which a game calls Godot. The game's own headers
//! include it, so a separate command writes it before they are parsed.

mod api;
mod files;

pub use api::typed_calls;

use mirrorc_emit::{Backend, BackendInput, BackendOutput, OutputFile};
use mirrorc_emit_bridge::game_library;
use mirrorc_lower::host::{HostSurface, godot_doubts};
use mirrorc_lower::{Coverage, Language};
use mirrorc_project::{BackendName, Project};

/// Godot's own header, `gdextension_interface.h`.
const INTERFACE_HEADER: &str = include_str!(concat!(env!("OUT_DIR"), "/interface.h"));

#[derive(Debug)]
pub struct Godot;

impl Backend for Godot {
    fn name(&self) -> &'static str {
        "godot"
    }

    fn is_wanted(&self, project: &Project) -> bool {
        project.emit.contains(&BackendName::Godot)
    }

    fn language(&self) -> Option<Language> {
        Some(Language::Godot)
    }

    fn prints_by_header(&self) -> bool {
        false
    }

    fn emit(&self, input: &BackendInput) -> BackendOutput {
        let surface = HostSurface::new(input.model, input.plan());
        let mut files = game_library(input, &surface);
        for module in input.model.modules.iter().filter(|module| !module.reference_only) {
            let name = &module.name;
            files.push((format!("{name}/{name}.extension.cpp"), files::entry_point(name)));
            files.push((format!("{name}/{name}.gdextension"), files::configuration(name)));
        }
        let doubts = godot_doubts(input.model, &surface);
        let skipped = surface.skipped.into_iter().chain(doubts);
        BackendOutput {
            files: OutputFile::below(input.project, "Godot", files),
            diagnostics: skipped.filter_map(|skip| skip.diagnostic()).collect(),
            ..BackendOutput::default()
        }
    }

    fn coverage(&self, input: &BackendInput) -> Option<Coverage> {
        Some(HostSurface::new(input.model, input.plan()).coverage(input.model))
    }

    fn sdk_files(&self) -> &'static [(&'static str, &'static str)] {
        &[("godot/gdextension_interface.h", INTERFACE_HEADER)]
    }
}
