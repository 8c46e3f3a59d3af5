//! Asks each back end of a project what it binds.

use crate::backends::Backends;
use camino::Utf8PathBuf;
use mirrorc_check::Checked;
use mirrorc_diagnostics::{Diagnostic, Span, line_starts};
use mirrorc_emit::{BackendInput, Due, RenderMemo, header_group::Catalog};
use mirrorc_emit_reports::{Audit, Verdicts};
use mirrorc_project::Project;
use rustc_hash::FxHashMap;

pub fn audit(
    backends: &Backends,
    project: &Project,
    model: &Checked,
    warnings: &[Diagnostic],
    samples: usize,
) -> Audit {
    let (catalog, due, earlier) = (&Catalog::new(model), &Due::All, &RenderMemo::default());
    let input = BackendInput { project, model, catalog, due, earlier, plan: None, tables: &[] };
    let audits = backends.run(&input, |backend, input| {
        let coverage = backend.coverage(input)?;
        Some(Verdicts::new(backend.name(), model, input.plan, &coverage))
    });
    let back_ends = audits.into_iter().flatten().collect();

    let mut lines: FxHashMap<Utf8PathBuf, _> = FxHashMap::default();
    Audit::new(model, back_ends, warnings, samples, &mut |Span { file, start, .. }| {
        let read = || line_starts(&std::fs::read(file).unwrap_or_default());
        let starts = lines.entry(file.clone()).or_insert_with(read);
        let path = pathdiff::diff_utf8_paths(file, &project.root);
        let path = path.as_ref().unwrap_or(file).as_str().replace('\\', "/");
        (path, starts.partition_point(|line| line <= start).max(1))
    })
}
