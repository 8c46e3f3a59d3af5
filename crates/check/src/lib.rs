//! Resolves references between parsed declarations and validates them.
//!
//! Modules are checked one at a time, in dependency order, by a `module::Checker`. Most files of
//! this crate add methods to that type. It first gives each marked type a name (`declare.rs`), and
//! then builds the definitions (`records.rs`), which can therefore refer to one another. A
//! declaration is *tainted* if it depends on a clang error.

mod adapted;
mod array_names;
mod assumed_macros;
mod broma;
mod checked_module;
mod clang_errors;
mod classes;
mod comparisons;
mod completeness;
mod copying;
mod declare;
mod enum_directives;
mod former_names;
mod functions;
mod getters;
mod hookable;
mod includes;
mod instances;
mod leaked_macros;
mod library;
mod limits;
mod lists;
mod marker_names;
mod member_names;
mod module;
mod policy;
mod properties;
mod records;
mod resolve;
mod saving;
mod shared_types;
mod shipping;
mod statics;
mod stored_references;

pub use broma::BromaFiles;
pub use checked_module::CheckedModule;
pub use policy::stale_entries;

use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_model::parsed::Declarations;
use mirrorc_model::{MODEL_VERSION, Model};
use mirrorc_project::{ModuleId, Project};
use mirrorc_scan::{HeaderId, Headers, IncludeGraph};
use std::cell::OnceCell;

/// A model in which every reference resolves and every rule is satisfied. Emitters accept no other.
#[derive(Debug)]
pub struct Checked(Model);

impl std::ops::Deref for Checked {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.0
    }
}

pub struct CheckInput<'a> {
    pub project: &'a Project,
    pub headers: &'a Headers,
    /// The module of each header.
    pub owners: &'a [ModuleId],
    pub units: Vec<ParsedUnit<'a>>,
    pub broma: &'a BromaFiles,
    /// Returns the name by which generated code includes a marked header.
    pub include_names: &'a dyn Fn(HeaderId) -> String,
    /// Receives each checked module that a later run may reuse instead of checking it again.
    pub keep: &'a dyn Fn(ModuleId, &CheckedModule),
    /// Whether every clang error is fatal.
    pub strict: bool,
}

/// The result of parsing one translation unit.
pub struct ParsedUnit<'a> {
    /// The modules that were parsed with this unit's flags. Each module is in one unit, and in one
    /// more for each library that it binds.
    pub modules: &'a [ModuleId],
    /// The parsed declarations. If none of the modules needs checking, only the errors are read.
    pub declarations: &'a Declarations,
    pub graph: &'a IncludeGraph,
    /// The project's headers that are forced includes, or that a forced include includes.
    pub forced: &'a [HeaderId],
}

impl CheckInput<'_> {
    fn owner(&self, path: &Utf8Path) -> Option<ModuleId> {
        self.headers.find(path).map(|id| self.owners[id])
    }

    fn is_reference_only(&self, path: &Utf8Path) -> bool {
        self.owner(path).is_some_and(|id| self.project.modules[id].reference_only)
    }

    /// Returns a path as the model stores it: relative to the project's root, with `/`.
    fn relative(&self, path: &Utf8Path) -> Utf8PathBuf {
        let relative = pathdiff::diff_utf8_paths(path, &self.project.root);
        relative.as_deref().unwrap_or(path).as_str().replace(std::path::MAIN_SEPARATOR, "/").into()
    }
}

/// Returns the model, unless there is an error, and every diagnostic at the level that the project
/// sets.
///
/// `kept` has each module's result from an earlier check of the same input, if there was one.
pub fn check(
    input: &CheckInput,
    kept: Vec<Option<CheckedModule>>,
) -> (Option<Checked>, Vec<Diagnostic>) {
    let modules: Vec<_> =
        kept.into_iter().map(|it| it.map_or_else(OnceCell::new, Into::into)).collect();
    let mut diagnostics = check_modules(input, &modules);
    let mut model = assemble(input, modules.into_iter().filter_map(OnceCell::into_inner));
    input.headers.rename_markers(&mut diagnostics);
    diagnostics.extend(leaked_macros::check(input));
    marker_names::check(input, &mut diagnostics);
    broma::add(input, &mut model, &mut diagnostics);
    diagnostics.extend(limits::check(&model));
    library::place_in_project(input.project, &mut diagnostics);
    input.project.settings.levels.apply(&mut diagnostics);
    diagnostics.sort();
    diagnostics.dedup();
    if input.project.profile == mirrorc_project::Profile::Shipping {
        shipping::strip(&mut model, &input.project.settings);
    }
    ((!diagnostics.iter().any(Diagnostic::is_error)).then_some(Checked(model)), diagnostics)
}

/// Checks the `modules` that have no result yet, and returns the diagnostics of all modules.
fn check_modules(input: &CheckInput, modules: &[OnceCell<CheckedModule>]) -> Vec<Diagnostic> {
    let indexes: Vec<_> = input.units.iter().map(|_| OnceCell::new()).collect();
    let mut state = module::CheckState::default();
    for (id, slot) in modules.iter().enumerate() {
        let Some(place) = input.units.iter().position(|unit| unit.modules.contains(&id)) else {
            continue;
        };
        let (unit, first_type) = (&input.units[place], state.known.len());
        match slot.get() {
            Some(kept) => state.restore(id, kept),
            None => {
                let _span = tracing::info_span!("check module").entered();
                let index = indexes[place]
                    .get_or_init(|| module::DeclarationLookup::new(unit, &input.units));
                let earlier_taints = state.taints.len();
                let checked = module::Checker::new(input, id, unit, index, &mut state).run();
                if state.taints.len() == earlier_taints {
                    (input.keep)(id, &checked);
                }
                state.finish_module(first_type, slot.get_or_init(|| checked));
            }
        }
        state.check_former_type_names(id);
    }

    let facts: Vec<_> = modules.iter().filter_map(|it| Some(&it.get()?.facts)).collect();
    let mut diagnostics = state.project_wide;
    diagnostics.extend(facts.iter().flat_map(|it| &it.diagnostics).cloned());
    diagnostics.extend(classes::check_owners(&facts));
    diagnostics.extend(classes::check_bodies(&facts));
    // A layout difference is reported in the reference-only module, but its user is at fault.
    diagnostics.retain(|it| {
        it.code == Code::LayoutsDiffer
            || !it.span.as_ref().is_some_and(|at| input.is_reference_only(&at.file))
    });
    clang_errors::add(input, &state.taints, &mut diagnostics);
    diagnostics
}

fn assemble(input: &CheckInput, modules: impl Iterator<Item = CheckedModule>) -> Model {
    let (types, exports, adapted, broma) = Default::default();
    let mut model =
        Model { version: MODEL_VERSION, modules: Vec::new(), types, exports, adapted, broma };
    for (CheckedModule { mut part, .. }, module) in modules.zip(&input.project.modules) {
        // Include names depend on which other files exist, and a cached module does not record
        // that.
        let ids = module::generated_headers(input, module);
        for (header, id) in part.module.headers.iter_mut().zip(ids) {
            header.include = (input.include_names)(id);
        }
        part.types.sort_by(|a, b| a.header.as_str().cmp(b.header.as_str()));
        model.modules.push(part.module);
        model.types.append(&mut part.types);
        model.exports.append(&mut part.exports);
        model.adapted.append(&mut part.adapted);
    }
    model
}
