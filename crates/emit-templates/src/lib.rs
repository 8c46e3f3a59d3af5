//! Renders template packs over the model. A template sees the model and its pack, and nothing else:
//! no file, no clock and no environment. So a pack is a pure function, like every other emitter.

mod bodies;
mod engine;
mod errors;
mod helpers;
mod macro_text;
mod outputs;
mod paths;
mod placement;
mod reads;
mod strict_filters;
mod view;

use engine::TemplateEngine;
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_emit::{Backend, BackendInput, BackendOutput, CppReplacement, Due, RenderMemo};
use mirrorc_lower::Coverage;
use mirrorc_project::{BackendName, Project};
use outputs::Rendered;
use std::sync::Arc;
use view::View;

/// The stack is large because a template can nest values as deeply as its fuel allows, and dropping
/// them is recursive.
const STACK_SIZE: usize = 512 << 20;

#[derive(Default)]
struct RenderedPack {
    files: Vec<Rendered>,
    /// The pack's replacement for the built-in `GENERATED_BODY()`.
    replacement: Option<CppReplacement>,
    /// If one of these is an error, the other fields are incomplete.
    diagnostics: Vec<Diagnostic>,
    memo: RenderMemo,
}

#[derive(Debug)]
pub struct TemplateBackend;

impl Backend for TemplateBackend {
    fn name(&self) -> &'static str {
        "packs"
    }

    fn is_wanted(&self, project: &Project) -> bool {
        !project.packs.is_empty()
    }

    fn emit(&self, input: &BackendInput) -> BackendOutput {
        let RenderedPack { files, mut replacement, diagnostics, memo } =
            render_on_deep_stacks(input);
        if let Some(replacement) = &mut replacement {
            replacement.tables |= input.project.emit.iter().any(|it| *it != BackendName::Cpp)
                || !input.model.broma.is_empty()
                || input.model.has_hookable_function();
        }
        BackendOutput {
            additions: placement::additions(&files),
            files: files.into_iter().map(|file| placement::place(input.project, file)).collect(),
            replacement,
            diagnostics,
            skipped_in_print: Vec::new(),
            memo: Some(memo),
        }
    }

    /// Reports no coverage, because only a pack's author knows what it is meant to bind.
    fn coverage(&self, _input: &BackendInput) -> Option<Coverage> {
        None
    }
}

fn render_on_deep_stacks(input: &BackendInput) -> RenderedPack {
    let mut emitted = RenderedPack::default();
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build();
    let pool = pool.map_err(|error| {
        let message = format!("cannot start the threads that render templates: {error}");
        Diagnostic::new(Code::LimitExceeded, message).help("raise the process's limits").into()
    });
    let render_all = || render(input, &mut emitted);
    if let Err(error) = pool.and_then(|pool| pool.install(render_all)) {
        emitted.diagnostics.push(*error);
    }
    emitted
}

fn render(input: &BackendInput, emitted: &mut RenderedPack) -> Result<()> {
    let BackendInput { project, model, catalog, due, earlier, .. } = *input;
    let groups: Vec<_> =
        model.modules.iter().flat_map(|module| catalog.header_groups(module)).collect();
    let view = Arc::new(View::new(model, &groups, &project.settings.specifiers));
    if let Due::Stems(due) = due {
        let kept = earlier.by_stem.iter().filter(|(stem, _)| !due.contains(stem.as_str()));
        emitted.memo.by_stem = kept.map(|(stem, it)| (stem.clone(), it.clone())).collect();
    }
    for pack in &project.packs {
        let engine = TemplateEngine::new(pack, &view)?;
        if let Some(cpp) = &pack.manifest.cpp {
            let replacement = bodies::render(&engine, cpp.get_ref(), &groups, due, emitted);
            emitted.replacement = Some(replacement?);
        }
        outputs::render(&engine, model, &groups, (due, earlier), emitted)?;
    }
    Ok(())
}
