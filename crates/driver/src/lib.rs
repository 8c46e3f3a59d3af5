//! Runs the stages. It owns the cache and every write.
//!
//! The law: a cached run and a run without the cache give the same bytes and the same diagnostics.

mod analysis;
mod broma;
mod cache;
mod doctor;
mod fix;
mod includes;
mod init;
mod inputs;
mod output;
mod report;
mod schemas;
mod sdk;
mod sources;
mod state;
mod targets;
mod unit;

pub use doctor::doctor;
pub use includes::include_report;
pub use init::{BuildSystem, init};
pub use inputs::Inputs;
pub use mirrorc_parse::serve_if_worker;
pub use report::{api_diff, audit_and_parity};
pub use sdk::write_sdk;
pub use sources::Sources;

use analysis::{Analysis, analyse};
use cache::{Clock, Known, Store};
use camino::Utf8PathBuf;
use mirrorc_check::Checked;
use mirrorc_diagnostics::Diagnostic;
use mirrorc_project::Overrides;
use output::{Earlier, Output, Refusal};
use serde::{Deserialize, Serialize};
use state::State;

/// Why a stage stopped. At least one of them is an error.
pub type Failure = Vec<Diagnostic>;

/// Whatever is serialised here bears on the result.
#[derive(Clone, Debug, Serialize)]
pub struct Options {
    pub project: Utf8PathBuf,
    pub overrides: Overrides,
    pub strict_parse: bool,
    pub deny_warnings: bool,
    /// A file to touch after every successful run, which is the target in the depfile.
    pub stamp: Option<Utf8PathBuf>,
    pub no_depfile: bool,
    /// `None` turns the cache off.
    #[serde(skip)]
    pub cache_dir: Option<Utf8PathBuf>,
    /// In MiB.
    #[serde(skip)]
    pub cache_size: u64,
    /// Compare the output instead of writing it.
    #[serde(skip)]
    pub check: bool,
    #[serde(skip)]
    pub fix: bool,
}

/// Hears what a run is about to spend time on.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

#[derive(Debug, Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// `None` after an error in the input.
    pub counts: Option<Counts>,
    /// Why each header was parsed again, a line each.
    pub reasons: Vec<String>,
    pub written: usize,
    pub removed: usize,
    pub fixed: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counts {
    pub modules: usize,
    pub types: usize,
    pub properties: usize,
    pub functions: usize,
}

/// The cache of this user, shared by all projects.
pub fn default_cache_dir() -> Option<Utf8PathBuf> {
    dirs::cache_dir()?.join("mirrorc").try_into().ok()
}

/// Brings the output up to date, or leaves it as it was if there is an error.
pub fn generate(options: &Options, progress: Progress) -> Report {
    let mut report = Report::default();
    let clock = Clock::start();
    let store = options.cache_dir.as_deref().map(|folder| Store::new(folder, options.cache_size));
    let mut run = || -> Result<(), Failure> {
        let mut last =
            store.as_ref().filter(|_| !options.fix).and_then(|s| State::last(s, options));
        let is_current =
            |state: &mut State| store.iter().all(|s| state.is_current(s, options, clock));
        if let Some(state) = last.take_if(is_current) {
            (report.diagnostics, report.counts) = (state.diagnostics, Some(state.counts));
        } else if let Some((analysis, model)) =
            model_of(options, store.as_ref(), progress, &mut report)
        {
            progress("writing");
            let known = last.as_ref().map(State::known).unwrap_or_default();
            let mut put = |earlier| put(&analysis, &model, options, earlier, &known, &mut report);
            let output = match put(last.as_ref().and_then(State::earlier)) {
                Err(Refusal::LacksText) => put(None),
                output => output,
            };
            let Some(mut output) = output.map_err(Refusal::into_failure)? else { return Ok(()) };
            if let Some(store) = &store {
                State::save(store, options, &analysis, &mut output, &report, &known);
            }
            discard((analysis.end(), model, output, last));
        } else {
            return Ok(());
        }
        options.stamp.iter().filter(|_| !options.check).try_for_each(|stamp| output::touch(stamp))
    };
    if let Err(failure) = run() {
        report.diagnostics.extend(failure);
    }
    report
}

/// Writes the output or checks it. It gives the output only if it wrote it.
fn put(
    analysis: &Analysis,
    model: &Checked,
    options: &Options,
    earlier: Option<Earlier>,
    known: &Known,
    report: &mut Report,
) -> Result<Option<Output>, Refusal> {
    let (output, mut warnings) = Output::new(analysis, model, options, earlier);
    analysis.sources.project.settings.levels.apply(&mut warnings);
    report.diagnostics.extend(warnings);
    report.diagnostics.sort();
    report.diagnostics.dedup();
    if report.diagnostics.iter().any(Diagnostic::is_error) {
        report.counts = None;
        return Ok(None);
    }
    if options.check {
        return output.check(known).map(|()| None);
    }
    (report.written, report.removed) = output.write(known)?;
    Ok(Some(output))
}

/// Freeing a large model takes a while, and the process usually ends first.
fn discard(value: impl Send + 'static) {
    rayon::spawn(|| drop(value));
}

/// Writes nothing but the cache, and the fixes that `options` asks for.
pub fn model(options: &Options, progress: Progress) -> (Report, Option<Checked>) {
    let mut report = Report::default();
    let store = options.cache_dir.as_deref().map(|folder| Store::new(folder, options.cache_size));
    let model = model_of(options, store.as_ref(), progress, &mut report).map(|(_, model)| model);
    (report, model)
}

fn model_of(
    options: &Options,
    store: Option<&Store>,
    progress: Progress,
    report: &mut Report,
) -> Option<(Analysis, Checked)> {
    // One fix can call for another: a class that gains its body needs the generated include.
    const MOST_FIX_ROUNDS: usize = 4;
    let mut rounds = if options.fix { MOST_FIX_ROUNDS } else { 0 };
    loop {
        let analysed = analyse(options, store, progress, report);
        let (analysis, model) = analysed.map_err(|failure| report.diagnostics = failure).ok()?;
        let fixed =
            if rounds > 0 { fix::apply(&report.diagnostics, &analysis.sources) } else { Ok(0) };
        match fixed.map_err(|failure| report.diagnostics.extend(failure)).ok()? {
            0 => {
                let (mut analysis, mut model) = (analysis, model?);
                let applied =
                    targets::apply_policy(&mut analysis, &mut model, options, store, progress);
                applied.map_err(|failure| report.diagnostics.extend(failure)).ok()?;
                return Some((analysis, model));
            }
            fixed => (report.fixed, rounds) = (report.fixed + fixed, rounds - 1),
        }
    }
}
