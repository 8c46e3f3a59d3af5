//! Makes the models of a project's other targets, and applies the policy, which may need them.

use crate::analysis::{Analysis, Run, analyse};
use crate::options::{RunOptions, RunReport, StageFailure};
use mirrorc_check::{Checked, stale_entries};
use mirrorc_diagnostics::{Code, Diagnostic};

/// Returns the model of `target`, before any policy. `target` is written as for `--target`.
pub fn model(run: &Run, target: &str) -> Result<(Analysis, Checked), StageFailure> {
    let mut options = RunOptions { deny_warnings: false, ..run.options.clone() };
    (options.overrides.target, options.overrides.default_levels) = (Some(target.to_owned()), true);
    let mut report = RunReport::default();
    let errors = match analyse(&Run { options: &options, ..run.clone() }, &mut report) {
        Ok((analysis, Some(model))) => return Ok((analysis, model)),
        Ok((_, None)) => report.diagnostics,
        Err(failure) => failure,
    };
    let errors = errors.into_iter().filter(Diagnostic::is_error);
    Err(errors.map(|error| error.note(format!("for the target `{target}`"))).collect())
}

/// Applies `[policy]` to `model`. The result may depend on the parses of other targets, so their
/// inputs are added to `analysis`.
pub fn apply_policy(
    analysis: &mut Analysis,
    model: &mut Checked,
    run: &Run,
) -> Result<(), StageFailure> {
    let sources = analysis.sources.clone();
    let policy = &sources.project.settings.policy;
    if policy.deny.is_empty() && policy.prefer.is_empty() && policy.common_only.is_none() {
        return Ok(());
    }
    if let Some(asked) = policy.common_only.as_ref().filter(|_| policy.targets.is_empty()) {
        let problem = Diagnostic::new(Code::InvalidProject, "`common_only` needs targets");
        return Err(vec![problem.at(asked.clone()).help("add a `[[target]]` for each build")]);
    }
    let mut stale = stale_entries(policy, model, &[]);
    let mut others = Vec::new();
    for target in &policy.targets {
        // An entry may name what only another target has.
        if stale.is_empty() && policy.common_only.is_none() {
            break;
        }
        let (read, other) = self::model(run, &target.name)?;
        analysis.add_external_inputs(read.external_inputs);
        others.push(other);
        if !stale.is_empty() {
            stale = stale_entries(policy, model, &others);
        }
    }
    if !stale.is_empty() {
        return Err(stale);
    }
    model.restrict(policy, if policy.common_only.is_some() { &others } else { &[] });
    Ok(())
}
