//! `mirrorc generate`: from the last run's state to the new output.

use crate::analysis::{Analysis, Run};
use crate::model::model_of;
use crate::options::{RunOptions, RunReport, StageFailure};
use crate::output::{self, EarlierOutput, OutputRefusal, PlannedOutput};
use crate::state::{InputChange, LastRun};
use mirrorc_cache::{Clock, KnownFiles};
use mirrorc_check::Checked;
use mirrorc_diagnostics::Diagnostic;
use mirrorc_units::Progress;

/// Brings the output up to date, or leaves it as it was if there is an error.
pub fn generate(options: &RunOptions, progress: Progress) -> RunReport {
    let mut report = RunReport::default();
    if let Err(failure) = update(Run::new(options, progress), &mut report) {
        report.diagnostics.extend(failure);
    }
    report
}

fn update(mut run: Run, report: &mut RunReport) -> Result<(), StageFailure> {
    let (options, clock) = (run.options, Clock::start());
    let store = run.store.clone();
    let mut last =
        store.as_ref().filter(|_| !options.fix).and_then(|it| LastRun::last(it, options));
    let change =
        last.as_mut().zip(store.as_ref()).map(|(it, store)| it.change(store, options, clock));

    if let Some(state) = last.take_if(|_| change == Some(InputChange::Nothing)) {
        (report.diagnostics, report.counts) = (state.diagnostics, Some(state.counts));
    } else {
        run.expects_parse |= change == Some(InputChange::Inputs);
        let Some((analysis, model)) = model_of(&run, report) else { return Ok(()) };
        (run.progress)("writing");
        let known = last.as_ref().map(LastRun::known).unwrap_or_default();
        // If only the output has changed, all of it must be generated again to restore it.
        let earlier = last.as_ref().filter(|_| change == Some(InputChange::Inputs));
        let mut write_or_check =
            |earlier| write_or_check(&analysis, &model, options, earlier, &known, report);
        let output = match write_or_check(earlier.and_then(LastRun::earlier)) {
            Err(OutputRefusal::NeedsAllFiles) => write_or_check(None),
            output => output,
        };
        let Some(mut output) = output.map_err(OutputRefusal::into_failure)? else { return Ok(()) };
        if let Some(store) = &store {
            LastRun::save(store, options, &analysis, &mut output, report, &known);
        }
        discard((analysis.end(), model, output, last));
    }
    options.stamp.iter().filter(|_| !options.check).try_for_each(|stamp| output::touch(stamp))
}

/// Writes the output, or compares it for `--check`. Returns the output only if it was written.
fn write_or_check(
    analysis: &Analysis,
    model: &Checked,
    options: &RunOptions,
    earlier: Option<EarlierOutput>,
    known: &KnownFiles,
    report: &mut RunReport,
) -> Result<Option<PlannedOutput>, OutputRefusal> {
    let (output, mut warnings) = PlannedOutput::new(analysis, model, options, earlier);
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

/// Frees a value on another thread. That takes a while for a large model, and the process usually
/// ends first.
fn discard(value: impl Send + 'static) {
    rayon::spawn(|| drop(value));
}
