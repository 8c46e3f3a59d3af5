//! The emitter of a game library's flat table. `runtime/bridge` is the game's side of it.
//!
//! `<Module>/BridgeUnity_N.gen.cpp` says which classes of the module and its dependencies a host
//! sees, and defines their signals. The first holds the library's entry point too.

mod members;
mod packing;
mod rows;
mod shards;
mod signals;
mod surface;
mod values;

pub use surface::Surface;
pub use values::HOST_OBJECT;

use mirrorc_emit::{Backend, Input, Output, OutputFile};
use mirrorc_lower::{Coverage, Language, Skip};
use mirrorc_model::{Function, Type, TypeDef, keys};
use mirrorc_project::{BackendName, Project};

/// What a kind of host says of itself.
pub struct Engine {
    pub language: Language,
    /// The specifier that messages advise. Each engine takes every other's too.
    pub marked_by: &'static str,
    /// What it calls a class. No two may share that.
    pub class_name: fn(&TypeDef) -> &str,
    /// Why it cannot have a class, given the topmost of its bases that it has, or else itself.
    pub refuses_class: fn(&TypeDef, root: &TypeDef) -> Option<String>,
    pub refuses_method: fn(&Function, root: &TypeDef) -> Option<String>,
    /// The functions that it calls by itself, if they are marked.
    pub callbacks: &'static [&'static str],
}

/// Any host that uses the loader directly.
pub const ANY_ENGINE: Engine = Engine {
    language: Language { name: "the host's table", ..LANGUAGE },
    marked_by: keys::HOSTED.name(),
    class_name: |def| def.name.as_str(),
    refuses_class: |_, _| None,
    refuses_method: |_, _| None,
    callbacks: &[],
};

/// What every engine's language has in common.
pub const LANGUAGE: Language = Language {
    name: "",
    hidden_by: keys::SCRIPT_HIDDEN,
    mirrored_by: None,
    adapts: false,
    calls_c_abi: false,
    refuses,
};

/// A path in the back end's folder, and the text of that file.
pub type File = (String, String);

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
        Some(ANY_ENGINE.language)
    }

    fn prints_by_header(&self) -> bool {
        false
    }

    fn emit(&self, input: &Input) -> Output {
        let surface = Surface::new(input.model, input.plan(), &ANY_ENGINE);
        Output {
            files: OutputFile::below(input.project, "Bridge", game_library(input, &surface)),
            diagnostics: surface.skipped.iter().filter_map(Skip::diagnostic).collect(),
            ..Output::default()
        }
    }

    fn coverage(&self, input: &Input) -> Option<Coverage> {
        Some(Surface::new(input.model, input.plan(), &ANY_ENGINE).coverage(input.model))
    }
}

/// The sources that make each module a game library with the classes of `surface`.
pub fn game_library(input: &Input, surface: &Surface) -> Vec<File> {
    shards::all(input.model, input.catalog, surface)
}

fn refuses(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Function { .. } => Some("a function cannot cross; use a `FUNCTION(Signal)`"),
        Type::Pointer { .. } => Some("it is a pointer to what is no object of the engine"),
        _ => None,
    }
}
