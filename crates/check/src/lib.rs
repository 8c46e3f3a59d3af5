//! Resolves references between parsed declarations and validates them.

mod adapted;
mod broma;
mod clang_errors;
mod classes;
mod completeness;
mod copying;
mod declare;
mod former_names;
mod functions;
mod hookable;
mod includes;
mod instances;
mod leaks;
mod limits;
mod marker_names;
mod module;
mod policy;
mod properties;
mod records;
mod resolve;
mod shared_types;
mod shipping;

pub use broma::BromaFiles;
pub use policy::stale_entries;

use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::Diagnostic;
use mirrorc_model::parsed::Declarations;
use mirrorc_model::{MODEL_VERSION, Model};
use mirrorc_project::{ModuleId, Project};
use mirrorc_scan::{HeaderId, Headers, IncludeGraph};

/// A model in which every reference resolves and every rule holds. Emitters accept no other.
#[derive(Debug)]
pub struct Checked(Model);

impl std::ops::Deref for Checked {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.0
    }
}

pub struct Input<'a> {
    pub project: &'a Project,
    pub headers: &'a Headers,
    /// The module of each header.
    pub owners: &'a [ModuleId],
    pub units: Vec<Unit<'a>>,
    pub broma: &'a BromaFiles,
    /// How generated code includes each marked header.
    pub include_names: &'a dyn Fn(HeaderId) -> String,
    /// Every clang error is fatal.
    pub strict: bool,
}

/// One parse.
pub struct Unit<'a> {
    /// Those that are seen with its flags. Each module is in one unit.
    pub modules: &'a [ModuleId],
    pub declarations: &'a Declarations,
    pub graph: &'a IncludeGraph,
    /// The headers that its forced includes bring in directly.
    pub forced: &'a [HeaderId],
}

impl Input<'_> {
    fn owner(&self, path: &Utf8Path) -> Option<ModuleId> {
        self.headers.find(path).map(|id| self.owners[id])
    }

    fn is_reference_only(&self, path: &Utf8Path) -> bool {
        self.owner(path).is_some_and(|id| self.project.modules[id].reference_only)
    }

    /// As the model gives a path.
    fn relative(&self, path: &Utf8Path) -> Utf8PathBuf {
        let relative = pathdiff::diff_utf8_paths(path, &self.project.root);
        relative.as_deref().unwrap_or(path).as_str().replace(std::path::MAIN_SEPARATOR, "/").into()
    }
}

/// Gives every diagnostic, at the levels that the project sets, and the model if none is an error.
pub fn check(input: &Input) -> (Option<Checked>, Vec<Diagnostic>) {
    let mut state = module::State::default();
    let indexes: Vec<_> = input.units.iter().map(module::Index::new).collect();
    for id in 0..input.project.modules.len() {
        for (unit, index) in input.units.iter().zip(&indexes) {
            if unit.modules.contains(&id) {
                module::Checker::new(input, id, unit, index, &mut state).run();
            }
        }
    }
    classes::check_owners(&mut state);
    classes::check_bodies(&mut state);
    let disagreements = shared_types::check(input, &state.known, &indexes);

    let module::State { mut diagnostics, taints, modules, types, exports, adapted, .. } = state;
    diagnostics.retain(|d| !d.span.as_ref().is_some_and(|at| input.is_reference_only(&at.file)));
    // These count in a reference-only module too, since it is its user that gets the type wrong.
    diagnostics.extend(disagreements);
    let mut model =
        Model { version: MODEL_VERSION, modules, types, exports, adapted, broma: Vec::new() };
    clang_errors::add(input, &taints, &mut diagnostics);
    input.headers.rename_markers(&mut diagnostics);
    diagnostics.extend(leaks::check(input));
    marker_names::check(input, &mut diagnostics);
    broma::add(input, &mut model, &mut diagnostics);
    diagnostics.extend(limits::check(&model));
    input.project.settings.levels.apply(&mut diagnostics);
    diagnostics.sort();
    diagnostics.dedup();
    if input.project.profile == mirrorc_project::Profile::Shipping {
        shipping::strip(&mut model, &input.project.settings);
    }
    ((!diagnostics.iter().any(Diagnostic::is_error)).then_some(Checked(model)), diagnostics)
}
