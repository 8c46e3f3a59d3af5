//! Gives the files of template packs their places among the others.

use super::planned::Planned;
use mirrorc_check::Checked;
use mirrorc_diagnostics::Diagnostic;
use mirrorc_emit::{Addition, Due, Replacement};
use mirrorc_emit_templates::{Emitted, Memo, Rendered, collisions};
use mirrorc_model::Model;
use mirrorc_project::{Backend, Project, pack::Role};
use rayon::prelude::*;
use std::collections::BTreeMap;
use tracing::info_span;

pub struct Packs(Emitted);

/// The tables hold the entry point of such a function, so a pack cannot do without them.
pub fn has_hookable_function(model: &Model) -> bool {
    let mut functions = model.types.iter().flat_map(|def| &def.functions);
    functions.any(|function| function.hookable_body().is_some())
}

impl Packs {
    /// Makes everything `due` if the packs no longer write the files that they did `earlier`, since
    /// the shards and the list of files then change too.
    pub fn render(project: &Project, model: &Checked, due: &mut Due, earlier: &Memo) -> Self {
        let _span = info_span!("packs").entered();
        let mut emitted = mirrorc_emit_templates::emit(model, project, due, earlier);
        if !matches!(due, Due::All) && !emitted.memo.has_same_files(earlier) {
            *due = Due::All;
            emitted = mirrorc_emit_templates::emit(model, project, due, earlier);
        }
        if let Some(replacement) = &mut emitted.replacement {
            replacement.tables |= project.emit.iter().any(|backend| *backend != Backend::Cpp)
                || !model.broma.is_empty()
                || has_hookable_function(model);
        }
        Self(emitted)
    }

    pub fn take_memo(&mut self) -> Memo {
        std::mem::take(&mut self.0.memo)
    }

    pub fn replacement(&self) -> Option<&Replacement> {
        self.0.replacement.as_ref()
    }

    pub fn need_shards(&self) -> bool {
        self.0.replacement.is_some() || self.0.files.iter().any(|file| file.shard.is_some())
    }

    /// The includes that make the shards compile the packs' sources.
    pub fn additions(&self) -> impl Iterator<Item = Addition> {
        let mut shards: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for file in &self.0.files {
            if let Some(shard) = file.module.as_ref().zip(file.shard) {
                shards.entry(shard).or_default().push(&file.path);
            }
        }
        shards.into_iter().map(|((module, shard), paths)| Addition {
            module: module.clone(),
            shard,
            text: paths.iter().map(|path| format!("#include \"{path}\"\n")).collect(),
            includes: paths.into_iter().map(Into::into).collect(),
        })
    }

    /// `planned` must hold the files of all other emitters.
    pub fn place(self, project: &Project, planned: &mut Vec<Planned>) -> Vec<Diagnostic> {
        let Emitted { files, mut diagnostics, .. } = self.0;
        if files.is_empty() {
            return diagnostics;
        }
        let path = |file: &Rendered| {
            let module = project.modules.iter().find(|it| Some(&it.name) == file.module.as_ref());
            let folder = module.map_or(&project.out, |module| match file.role {
                Role::File => &project.out,
                Role::Include | Role::Source => &module.generated_dir,
                Role::Csharp => &module.csharp_types_dir,
                Role::CsharpExports => &module.csharp_dir,
            });
            let mut path = folder.clone();
            path.extend(file.path.split('/'));
            path
        };
        let paths: Vec<_> = files.iter().map(path).collect();
        let own = paths.iter().map(|path| path.as_str()).zip(&files);
        diagnostics.extend(collisions(own, planned.iter().map(|file| file.path.as_str())));
        let placed = paths.into_par_iter().zip(files);
        planned.par_extend(placed.filter_map(|(path, file)| Some(Planned::new(path, file.text?))));
        diagnostics
    }
}
