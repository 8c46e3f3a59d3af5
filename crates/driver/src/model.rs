//! Makes the model that the back ends get, after any fixes and with the policy applied.

use crate::analysis::{Analysis, Run, analyse};
use crate::options::{RunOptions, RunReport};
use crate::{fix, targets};
use mirrorc_check::Checked;
use mirrorc_units::Progress;

/// Returns the model. It writes nothing but the cache, and the fixes that `options` asks for.
pub fn model(options: &RunOptions, progress: Progress) -> (RunReport, Option<Checked>) {
    let mut report = RunReport::default();
    let model = model_of(&Run::new(options, progress), &mut report).map(|(_, model)| model);
    (report, model)
}

pub fn model_of(run: &Run, report: &mut RunReport) -> Option<(Analysis, Checked)> {
    // One fix can require another: a class that gains its body needs the generated include.
    const MAX_FIX_ROUNDS: usize = 4;
    let mut rounds = if run.options.fix { MAX_FIX_ROUNDS } else { 0 };
    loop {
        let analysed = analyse(run, report);
        let (analysis, model) = analysed.map_err(|failure| report.diagnostics = failure).ok()?;
        let fixed =
            if rounds > 0 { fix::apply(&report.diagnostics, &analysis.sources) } else { Ok(0) };
        match fixed.map_err(|failure| report.diagnostics.extend(failure)).ok()? {
            0 => {
                let (mut analysis, mut model) = (analysis, model?);
                let applied = targets::apply_policy(&mut analysis, &mut model, run);
                applied.map_err(|failure| report.diagnostics.extend(failure)).ok()?;
                return Some((analysis, model));
            }
            fixed => (report.fixed, rounds) = (report.fixed + fixed, rounds - 1),
        }
    }
}
