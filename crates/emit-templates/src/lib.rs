//! Renders template packs over the model. A template sees the model and its pack, and nothing else:
//! no file, no clock and no environment. So a pack is a pure function, like every other emitter.

mod bodies;
mod engine;
mod errors;
mod helpers;
mod keys;
mod macro_text;
mod outputs;
mod paths;
mod reads;
mod view;

pub use outputs::Rendered;
pub use paths::collisions;
pub use reads::Memo;

use engine::Engine;
use mirrorc_check::Checked;
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_emit::{Due, Replacement, unit::Catalog};
use mirrorc_project::Project;
use std::sync::Arc;
use view::View;

/// A template can nest values as deeply as its fuel lasts, and they are dropped by recursion.
const STACK_SIZE: usize = 512 << 20;

#[derive(Default)]
pub struct Emitted {
    pub files: Vec<Rendered>,
    /// What a pack puts in place of the built-in `GENERATED_BODY()`.
    pub replacement: Option<Replacement>,
    /// If one is an error, the rest is incomplete.
    pub diagnostics: Vec<Diagnostic>,
    pub memo: Memo,
}

/// `earlier` is the memo of the run whose output stands for the headers that are not `due`.
pub fn emit(model: &Checked, project: &Project, due: &Due, earlier: &Memo) -> Emitted {
    let mut emitted = Emitted::default();
    if project.packs.is_empty() {
        return emitted;
    }
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build();
    let pool = pool.map_err(|error| {
        let message = format!("cannot start the threads that render templates: {error}");
        Diagnostic::new(Code::LimitExceeded, message).help("raise the process's limits").into()
    });
    let render_all = || render(model, project, (due, earlier), &mut emitted);
    if let Err(error) = pool.and_then(|pool| pool.install(render_all)) {
        emitted.diagnostics.push(*error);
    }
    emitted
}

fn render(
    model: &Checked,
    project: &Project,
    (due, earlier): (&Due, &Memo),
    emitted: &mut Emitted,
) -> Result<()> {
    let catalog = Catalog::new(model);
    let units: Vec<_> = model.modules.iter().flat_map(|module| catalog.units(module)).collect();
    let view = Arc::new(View::new(model, &units, &project.settings.specifiers));
    if let Due::Stems(due) = due {
        let kept = earlier.by_stem.iter().filter(|(stem, _)| !due.contains(stem.as_str()));
        emitted.memo.by_stem = kept.map(|(stem, it)| (stem.clone(), it.clone())).collect();
    }
    for pack in &project.packs {
        let engine = Engine::new(pack, &view)?;
        if let Some(cpp) = &pack.manifest.cpp {
            let replacement = bodies::render(&engine, cpp.get_ref(), &units, due, emitted);
            emitted.replacement = Some(replacement?);
        }
        outputs::render(&engine, model, &units, (due, earlier), emitted)?;
    }
    Ok(())
}
