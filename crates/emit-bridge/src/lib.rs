//! The back end for game libraries. `runtime/bridge` turns its output into the `mcb_game` table.
//!
//! `<Module>/BridgeUnity_N.gen.cpp` lists the classes of the module and its dependencies that a
//! host sees, and defines their signals. The first of these files also has the library's entry
//! point.

mod rows;
mod shards;
mod signals;
mod unmarked;

use mirrorc_emit::{Backend, BackendInput, BackendOutput, OutputFile};
use mirrorc_lower::{Coverage, Language, Skip, host::HostSurface};
use mirrorc_project::{BackendName, Project};

/// A path in the back end's folder, and the text of that file.
pub type BridgeFile = (String, String);

#[derive(Debug)]
pub struct Bridge;

impl Backend for Bridge {
    fn name(&self) -> &'static str {
        "bridge"
    }

    fn is_wanted(&self, project: &Project) -> bool {
        project.emit.contains(&BackendName::Bridge)
    }

    fn language(&self) -> Option<Language> {
        Some(Language::Host)
    }

    fn prints_by_header(&self) -> bool {
        false
    }

    fn emit(&self, input: &BackendInput) -> BackendOutput {
        let surface = HostSurface::new(input.model, input.plan());
        BackendOutput {
            files: OutputFile::below(input.project, "Bridge", game_library(input, &surface)),
            diagnostics: surface.skipped.iter().filter_map(Skip::diagnostic).collect(),
            ..BackendOutput::default()
        }
    }

    fn coverage(&self, input: &BackendInput) -> Option<Coverage> {
        Some(HostSurface::new(input.model, input.plan()).coverage(input.model))
    }
}

/// The sources that make each module a game library with the classes of `surface`.
pub fn game_library(input: &BackendInput, surface: &HostSurface) -> Vec<BridgeFile> {
    shards::all(input.model, input.catalog, surface)
}
