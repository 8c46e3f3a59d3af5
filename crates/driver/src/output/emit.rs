//! Runs the back ends, and gathers their files and diagnostics.

use super::{collisions::collisions, planned_file::PlannedFile};
use crate::backends::Backends;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_emit::{BackendInput, Contributions, OutputFile, RenderMemo, cpp::library};
use mirrorc_lower::Skip;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tracing::info_span;

#[derive(Default)]
pub struct EmittedOutput {
    pub files: Vec<PlannedFile>,
    /// These include a warning for each member that the bindings leave out.
    pub diagnostics: Vec<Diagnostic>,
    /// The skipped members that a back end finds only while it generates their header's files.
    pub skipped_in_print: Vec<Skip>,
    pub memo: RenderMemo,
}

pub fn all(backends: &Backends, input: &BackendInput) -> EmittedOutput {
    let outputs = backends.run(input, |backend, input| {
        info_span!("print", backend = backend.name()).in_scope(|| backend.emit(input))
    });

    let mut emitted = EmittedOutput::default();
    let mut contributions = Contributions::default();
    let mut files = Vec::new();
    for output in outputs {
        files.extend(output.files);
        contributions.additions.extend(output.additions);
        contributions.replacement = output.replacement.or(contributions.replacement);
        emitted.diagnostics.extend(output.diagnostics);
        emitted.skipped_in_print.extend(output.skipped_in_print);
        emitted.memo = output.memo.unwrap_or(emitted.memo);
    }
    let finish = || backends.iter().flat_map(|backend| backend.finish(input, &contributions));
    info_span!("finish").in_scope(|| files.extend(finish()));

    emitted.diagnostics.extend(emitted.skipped_in_print.iter().filter_map(Skip::diagnostic));
    // The user did not mark a library's members, so a skipped one is no warning. `mirrorc report`
    // lists them.
    let libraries = input.model.libraries().flat_map(|(.., library)| &library.files);
    let libraries: FxHashSet<_> = libraries.map(String::as_str).collect();
    emitted.diagnostics.retain(|it| {
        it.code != Code::NotBindable
            || it.span.as_ref().is_none_or(|span| !libraries.contains(span.file.as_str()))
    });
    let headers = library::headers(input.model);
    files.extend(OutputFile::in_modules(input.project, |module| &module.generated_dir, headers));
    emitted.diagnostics.extend(collisions(&files));
    emitted.files = files.into_par_iter().filter_map(PlannedFile::printed).collect();
    emitted
}
