//! Runs the emitters that a project asks for.

use super::{packs::Packs, planned::Planned};
use camino::Utf8PathBuf;
use mirrorc_check::Checked;
use mirrorc_diagnostics::Diagnostic;
use mirrorc_emit::{Due, File};
use mirrorc_lower::{Skip, abi, lower};
use mirrorc_project::{Backend, Module, Project};
use rayon::prelude::*;
use tracing::info_span;

#[derive(Default)]
pub struct Emitted {
    pub files: Vec<Planned>,
    /// One for each member that bindings leave out.
    pub warnings: Vec<Diagnostic>,
    /// Those that are found only as their header's files are printed.
    pub found_in_print: Vec<Skip>,
}

pub fn all(project: &Project, model: &Checked, packs: Packs, due: &Due) -> Emitted {
    let (mut all, luau) =
        rayon::join(|| cpp_and_csharp(project, model, &packs, due), || luau(project, model, due));
    let Emitted { files, warnings, .. } = &mut all;
    files.extend(luau.files);
    warnings.extend(luau.warnings);
    super::game::add(project, model, files, warnings);
    warnings.extend(packs.place(project, files));
    all
}

fn cpp_and_csharp(project: &Project, model: &Checked, packs: &Packs, due: &Due) -> Emitted {
    let csharp = project.emit.contains(&Backend::Csharp);
    let capi = csharp || project.emit.contains(&Backend::Capi);
    let (mut cpp, mut additions, mut emitted): (_, _, Emitted) = Default::default();
    if capi {
        // C# calls the C functions, so the two have one plan.
        let plan = info_span!("lower").in_scope(|| lower(model, mirrorc_emit_csharp::LANGUAGE));
        let tables = info_span!("tables").in_scope(|| abi::tables(&plan));
        let (native, managed) = rayon::join(
            || mirrorc_emit_capi::emit(model, &plan, &tables, due),
            || csharp.then(|| mirrorc_emit_csharp::emit(model, &plan, &tables, due)),
        );
        (cpp, additions) = native;
        let (files, skipped) = managed.unwrap_or_default();
        emitted = Emitted {
            files: place(project, files, |module| &module.csharp_dir),
            warnings: plan.skipped.iter().chain(&skipped).filter_map(Skip::diagnostic).collect(),
            found_in_print: skipped,
        };
    }
    if !project.emit.is_empty() || packs.need_shards() {
        additions.extend(packs.additions());
        cpp.extend(mirrorc_emit_cpp::emit(model, &additions, packs.replacement(), due));
        emitted.files.extend(place(project, cpp, |module| &module.generated_dir));
    }
    if csharp {
        let (folder, support) =
            (project.out.join("CSharpBindings"), mirrorc_emit_csharp::support());
        emitted
            .files
            .extend(support.into_iter().map(|(path, text)| Planned::new(folder.join(path), text)));
    }
    emitted
}

fn luau(project: &Project, model: &Checked, due: &Due) -> Emitted {
    if !project.emit.contains(&Backend::Luau) {
        return Emitted::default();
    }
    let _span = info_span!("luau").entered();
    let (settings, folder) = (&project.settings, project.out.join("Luau"));
    let (modules, appended) = (&settings.luau_modules, &settings.luau_definitions);
    let (files, skipped) =
        mirrorc_emit_luau::emit(model, modules, appended, settings.luau_mark_read_only, due);
    let planned = files.into_iter().map(|(path, text)| Planned::new(folder.join(path), text));
    let warnings = skipped.iter().filter_map(Skip::diagnostic).collect();
    Emitted { files: planned.collect(), warnings, found_in_print: Vec::new() }
}

fn place(project: &Project, files: Vec<File>, folder: fn(&Module) -> &Utf8PathBuf) -> Vec<Planned> {
    let placed = files.into_par_iter().filter_map(|file| {
        let folder = folder(project.modules.iter().find(|module| module.name == file.module)?);
        let includes =
            file.includes.iter().map(|it| mirrorc_scan::native(folder.join(it))).collect();
        Some(Planned { includes, ..Planned::new(folder.join(file.path), file.text) })
    });
    placed.collect()
}
