//! Computes all the output files of a model, without writing any.

use super::emit::{self, EmittedOutput};
use super::ledger::{self, Ledger};
use super::planned_file::PlannedFile;
use super::reuse::WrittenModel;
use super::{depfile, lock};
use crate::analysis::Analysis;
use crate::backends::Backends;
use crate::options::{RunOptions, StageFailure};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_cache::Watched;
use mirrorc_check::Checked;
use mirrorc_diagnostics::Diagnostic;
use mirrorc_emit::{BackendInput, Due, RenderMemo, header_group::Catalog};
use mirrorc_scan::Digest;
use tracing::info_span;

/// The output files of a model.
pub struct PlannedOutput {
    pub(super) root: Utf8PathBuf,
    pub(super) files: Vec<PlannedFile>,
    /// The depfile contains this machine's paths, so `--check` never reports it as stale.
    pub(super) depfile: Option<PlannedFile>,
    /// `--check` ignores these too.
    pub(super) tracking_logs: Vec<PlannedFile>,
    pub(super) ledger: PlannedFile,
    /// The lock file, which a finished run leaves empty.
    pub(super) lock: PlannedFile,
    /// The files of reference-only modules, which another project may have written.
    pub(super) reference_only_files: Ledger,
    /// In these folders, a file that is no longer needed is deleted even if another target wrote
    /// it.
    pub(super) owned_folders: Vec<Utf8PathBuf>,
    pub printed: Option<WrittenModel>,
}

/// The output of the last run.
#[derive(Clone, Copy)]
pub struct EarlierOutput<'a> {
    pub printed: &'a WrittenModel,
    pub files: &'a [Watched],
}

/// The reason why the output could not be written or checked.
pub enum OutputRefusal {
    Failed(StageFailure),
    /// A file that was not generated again has changed on disk, so everything must be generated.
    NeedsAllFiles,
}

impl OutputRefusal {
    /// Returns the diagnostics. `NeedsAllFiles` has none, and cannot occur once everything is
    /// generated.
    pub fn into_failure(self) -> StageFailure {
        match self {
            Self::Failed(failure) => failure,
            Self::NeedsAllFiles => StageFailure::new(),
        }
    }
}

impl From<StageFailure> for OutputRefusal {
    fn from(failure: StageFailure) -> Self {
        Self::Failed(failure)
    }
}

impl PlannedOutput {
    /// Runs the back ends, and also returns their diagnostics. With `earlier`, it generates only
    /// the files that can have changed.
    pub fn new(
        analysis: &Analysis,
        model: &Checked,
        options: &RunOptions,
        earlier: Option<EarlierOutput>,
    ) -> (Self, Vec<Diagnostic>) {
        let _span = info_span!("emit").entered();
        let project = &analysis.sources.project;
        let backends = Backends::wanted(options.backends, project);
        let may_reuse =
            options.cache_dir.is_some() && backends.iter().all(|it| it.prints_by_header());
        let (mut printed, catalog) = rayon::join(
            || may_reuse.then(|| WrittenModel::new(project, model)).flatten(),
            || Catalog::new(model),
        );
        let print = |due: &Due, earlier: &RenderMemo| {
            let catalog = &catalog;
            let input =
                BackendInput { project, model, catalog, due, earlier, plan: None, tables: &[] };
            emit::all(&backends, &input)
        };
        let partial = printed.as_ref().zip(earlier).and_then(|(now, then)| {
            let due = now.due(then.printed, model)?;
            let _span = info_span!("print what is due").entered();
            let emitted = print(&due, &then.printed.memo);
            // If the packs write a different set of files, the shards and the ledger change too.
            emitted.memo.has_same_files(&then.printed.memo).then_some((emitted, then.files))
        });
        let (emitted, unprinted) =
            partial.unwrap_or_else(|| (print(&Due::All, &RenderMemo::default()), &[]));
        let EmittedOutput { mut files, mut diagnostics, skipped_in_print, memo } = emitted;
        diagnostics.extend(ledger::clash_of_targets(project));
        if let Some(printed) = &mut printed {
            printed.note_warnings(&skipped_in_print, model);
            printed.memo = memo;
        }
        files.extend(unprinted.iter().filter_map(PlannedFile::unprinted));
        files.sort_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
        files.dedup_by(|later, first| {
            later.text.is_none() && later.path.as_str() == first.path.as_str()
        });
        let root = project.out.clone();
        let reference_only = project.modules.iter().filter(|module| module.reference_only);
        let reference_only: Vec<_> = reference_only.flat_map(|it| it.output_dirs()).collect();
        let ledger_path = ledger::path(project);
        let mut reference_only_files = if reference_only.is_empty() {
            Ledger::new()
        } else {
            ledger::read_own(&root, &ledger_path)
        };
        reference_only_files
            .retain(|path, _| reference_only.iter().any(|it| Utf8Path::new(path).starts_with(it)));
        let entries = files.iter().map(|file| (file.path.as_str(), file.digest));
        let entries = entries.chain(ledger::entries(&reference_only_files));
        let rule =
            || PlannedFile::new(root.join(depfile::NAME), depfile::text(analysis, &files, options));
        let (depfile, ledger) = rayon::join(
            || (!options.no_depfile).then(rule),
            || PlannedFile::new(ledger_path, ledger::text(&root, entries)),
        );
        let lock = PlannedFile::new(root.join(lock::NAME), String::new());
        let owned_folders = ledger::owned_folders(project);
        let tracking_logs = depfile::tracking_logs(analysis, options);
        let output = Self {
            root,
            files,
            depfile,
            tracking_logs,
            ledger,
            lock,
            reference_only_files,
            owned_folders,
            printed,
        };
        (output, diagnostics)
    }

    /// Returns the paths and digests of the generated files, and then those of the bookkeeping
    /// files.
    pub fn digests(&self) -> [Vec<(&Utf8PathBuf, Digest)>; 2] {
        fn digests<'a>(
            files: impl Iterator<Item = &'a PlannedFile>,
        ) -> Vec<(&'a Utf8PathBuf, Digest)> {
            files.map(|file| (&file.path, file.digest)).collect()
        }
        let records = self.dependency_files().chain([&self.ledger, &self.lock]);
        [digests(self.files.iter()), digests(records)]
    }

    pub(super) fn dependency_files(&self) -> impl Iterator<Item = &PlannedFile> {
        self.depfile.iter().chain(&self.tracking_logs)
    }
}
