//! Records the files that the last successful run read and wrote. The next run can then see that it
//! has nothing to do, before it reads the project or loads libclang.
//!
//! The inputs are the project files, every header of every module, every other file that clang
//! read, the flags, libclang, mirrorc itself, and the variables `LIBCLANG_PATH`, `CPATH`,
//! `CPLUS_INCLUDE_PATH`, `SDKROOT` and `INCLUDE`.

use crate::analysis::Analysis;
use crate::options::{RunCounts, RunOptions, RunReport};
use crate::output::{EarlierOutput, PlannedOutput, WrittenModel};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_cache::{CacheKey, Clock, KnownFiles, Status, Store, Watched};
use mirrorc_diagnostics::Diagnostic;
use mirrorc_project::is_header_name;
use mirrorc_units::{ExternalInputs, LookupNames, ProjectSources, tool_identity};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tracing::info_span;

#[derive(Serialize, Deserialize)]
pub struct LastRun {
    /// The project's files and folders, and libclang.
    inputs: Vec<Watched>,
    /// The generated files, and then the bookkeeping files such as the depfile and the ledger.
    outputs: [Vec<Watched>; 2],
    printed: Option<WrittenModel>,
    external_inputs: Vec<Arc<ExternalInputs>>,
    pub diagnostics: Vec<Diagnostic>,
    pub counts: RunCounts,
}

/// The kind of change since the last run.
#[derive(Clone, Copy, PartialEq)]
pub enum InputChange {
    Nothing,
    OnlyOutputs,
    Inputs,
}

fn key(options: &RunOptions) -> CacheKey {
    // `PATH` affects which libclang is found.
    CacheKey::of(&("state", tool_identity(), std::env::var_os("PATH"), options))
}

/// Selects the entries of a folder that matter. Sources and editors' temporary files do not.
fn is_header_or_folder(name: &str, is_file: bool) -> bool {
    !name.starts_with('.') && (!is_file || is_header_name(name))
}

/// Records the places where a new file matters although no parse looked there. Such a file could
/// take the name by which generated code includes a header, or become the target of a forced
/// include.
fn watched_names(sources: &ProjectSources, options: &RunOptions, clock: Clock) -> ExternalInputs {
    let project = &sources.project;
    let compiles = || project.modules.iter().map(|module| &module.compile);
    let searched: FxHashSet<_> = compiles()
        .flat_map(|compile| compile.search.folders(false))
        .map(|it| it.as_str())
        .collect();
    let mut looked_up = LookupNames::default();
    let marked = sources.headers.iter().filter(|header| header.is_marked());
    let names = marked.flat_map(|header| {
        let below = searched.iter().filter_map(|folder| header.path.as_str().strip_prefix(folder));
        below.filter_map(|name| name.strip_prefix(['/', '\\']))
    });
    looked_up.add(mirrorc_parse::VIRTUAL_ROOT.into(), names);
    let unlisted =
        searched.iter().filter(|&folder| project.listed.iter().all(|it| it.as_str() != *folder));
    let unlisted: Vec<_> = unlisted.map(Utf8PathBuf::from).collect();

    let forced = compiles().flat_map(|compile| &compile.force_includes);
    let forced = forced.filter(|name| Utf8Path::new(name).is_relative());
    // A forced include on the command line is looked for in the current folder.
    let forced: Vec<_> = forced.map(String::as_str).collect();
    if !forced.is_empty() {
        looked_up.add(&project.files[0].0, forced.iter().copied());
        looked_up.add(&options.overrides.current_dir.join("command line"), forced);
    }
    ExternalInputs::new(Vec::new(), &looked_up, &unlisted, &project.out, clock)
}

impl LastRun {
    pub fn last(store: &Store, options: &RunOptions) -> Option<Self> {
        store.get(key(options))
    }

    pub fn known(&self) -> KnownFiles<'_> {
        KnownFiles::new(self.outputs.iter().flatten())
    }

    pub fn earlier(&self) -> Option<EarlierOutput<'_>> {
        Some(EarlierOutput { printed: self.printed.as_ref()?, files: &self.outputs[0] })
    }

    pub fn change(&mut self, store: &Store, options: &RunOptions, clock: Clock) -> InputChange {
        let _span = info_span!("look for changes").entered();
        let renewed = AtomicBool::new(false);
        let is_unchanged = |status| {
            renewed.fetch_or(status != Status::Same, Ordering::Relaxed);
            status != Status::Changed
        };
        let is_same = |item: &mut Watched| is_unchanged(item.renew(&is_header_or_folder, clock));
        let has_same_inputs = self.inputs.par_iter_mut().all(is_same)
            && self
                .external_inputs
                .iter_mut()
                .all(|it| is_unchanged(Arc::make_mut(it).renew(clock)));
        if !has_same_inputs {
            return InputChange::Inputs;
        }
        if !self.outputs.par_iter_mut().flatten().all(is_same) {
            return InputChange::OnlyOutputs;
        }
        if renewed.into_inner() {
            store.put(key(options), self);
        }
        InputChange::Nothing
    }

    pub fn save(
        store: &Store,
        options: &RunOptions,
        analysis: &Analysis,
        output: &mut PlannedOutput,
        report: &RunReport,
        known: &KnownFiles,
    ) {
        let _span = info_span!("save state").entered();
        let Analysis { sources, library, external_inputs, clock, .. } = analysis;
        let Some(counts) = report.counts else { return };
        let outputs = output.digests().map(|files| {
            files.into_par_iter().map(|(path, digest)| known.file(path, digest, *clock)).collect()
        });
        let project = sources.project.files.iter();
        let mut watched: Vec<_> =
            project.map(|(path, digest)| Watched::unstamped(path, *digest, *clock)).collect();
        watched.extend_from_slice(&sources.files);

        let is_new = |path: Utf8PathBuf| {
            !sources.project.out.starts_with(&path)
                && sources.headers.find(&path).is_none()
                && (path.is_dir() || is_header_name(path.as_str()))
                && Watched::by_stamp(path, *clock).is_racing(*clock)
        };
        for folder in &sources.project.listed {
            let (item, names) = Watched::folder(folder.clone(), &is_header_or_folder, *clock);
            // The run may have missed a header that appeared while it ran, so its state is not
            // saved.
            if item.is_racing(*clock) && names.iter().any(|name| is_new(folder.join(name))) {
                return;
            }
            watched.push(item);
        }
        let project_file = options.overrides.current_dir.join(&options.project);
        let links = sources.project.links.iter().cloned().chain([project_file]);
        watched.extend(links.map(|path| Watched::link(path, *clock)));
        let tools = library.iter().flat_map(|it| it.searched.iter().chain([&it.path]));
        watched.extend(tools.map(|path| Watched::by_stamp(path.clone(), *clock)));

        let mut external_inputs = external_inputs.clone();
        external_inputs.push(Arc::new(watched_names(sources, options, *clock)));
        if !external_inputs.iter().any(|inputs| inputs.is_unreliable) {
            let diagnostics = report.diagnostics.clone();
            let (inputs, printed) = (watched, output.printed.take());
            let state = Self { inputs, outputs, printed, external_inputs, diagnostics, counts };
            store.put(key(options), &state);
        }
    }
}
