//! `mirrorc report`: the audit, parity between targets, and the difference between two models.

mod audit;

use crate::analysis::Run;
use crate::backends::Backends;
use crate::model::model_of;
use crate::options::{RunOptions, RunReport, StageFailure};
use crate::output::{remove_own, replace_own};
use crate::targets;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_check::Checked;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_emit_reports::{ApiDiff, Audit, Parity, Printable, SavedModel, file_names};
use mirrorc_project::{BuildTarget, Project};
use mirrorc_units::{Progress, ProjectSources};
use std::sync::Arc;

const FOLDER: &str = "Reports";

/// Makes the project's current model. It ignores `[warnings]`, because a report is how a user looks
/// into the warnings.
fn current(
    options: &RunOptions,
    progress: Progress,
) -> Result<(Arc<ProjectSources>, Checked, RunReport), StageFailure> {
    let mut options = options.clone();
    options.overrides.default_levels = true;
    let mut report = RunReport::default();
    match model_of(&Run::new(&options, progress), &mut report) {
        Some((analysis, model)) => Ok((analysis.sources, model, report)),
        None => Err(report.diagnostics.into_iter().filter(Diagnostic::is_error).collect()),
    }
}

fn write(out: &Utf8Path, report: &impl Printable) -> Result<Utf8PathBuf, StageFailure> {
    let folder = out.join(FOLDER);
    let files = report.files().map(|(name, text)| (folder.join(name), text));
    replace_own(&files).map(|()| folder)
}

/// Writes the audit, and a parity report if there are several targets to compare: `asked`, or else
/// those of the project. Also returns the folder that it wrote to.
pub fn audit_and_parity(
    options: &RunOptions,
    asked: &[String],
    samples: usize,
    progress: Progress,
) -> Result<(Audit, Option<Parity>, Utf8PathBuf), StageFailure> {
    let mut audited = options.clone();
    audited.overrides.target = audited.overrides.target.or(asked.first().cloned());
    let (sources, model, report) = current(&audited, progress).map_err(|mut failure| {
        let has_targets = Project::load(&audited.project, &audited.overrides)
            .is_ok_and(|project| !project.settings.policy.targets.is_empty());
        if let Some(last) = failure.pop_if(|_| has_targets && audited.overrides.target.is_none()) {
            failure.push(
                last.note(
                    "the audit is of the project without a target, unless `--target` names one",
                ),
            );
        }
        failure
    })?;
    let project = &sources.project;
    let backends = Backends::wanted(options.backends, project);
    let audit = audit::audit(&backends, project, &model, &report.diagnostics, samples);

    let declared = project.settings.policy.targets.iter().map(|target| target.name.clone());
    let compared = if asked.is_empty() { declared.collect() } else { asked.to_vec() };
    let mut models = Vec::new();
    for target in compared.iter().filter(|_| compared.len() > 1) {
        let name = BuildTarget::name_in(target);
        models.push((name, targets::model(&Run::new(options, progress), target)?.1));
    }
    let models: Vec<_> = models.iter().map(|(name, model)| (*name, &**model)).collect();
    let parity = (!models.is_empty()).then(|| Parity::new(&models));

    let folder = write(&project.out, &audit)?;
    match &parity {
        Some(parity) => _ = write(&project.out, parity)?,
        None => file_names(Parity::NAME).iter().try_for_each(|it| remove_own(&folder.join(it)))?,
    }
    Ok((audit, parity, folder))
}

fn read_model(options: &RunOptions, path: &Utf8Path) -> Result<SavedModel, StageFailure> {
    let whole = options.overrides.current_dir.join(path);
    let text = std::fs::read_to_string(&whole).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => (Code::MissingInput, "does not exist".to_owned()),
        std::io::ErrorKind::InvalidData => (Code::WrongEncoding, "is not UTF-8".to_owned()),
        _ => (Code::UnreadableInput, format!("cannot be read: {error}")),
    });
    let not_a_model = |cause| (Code::UnreadableInput, format!("is not a model: {cause}"));
    text.and_then(|text| SavedModel::parse(&text).map_err(not_a_model)).map_err(|(code, cause)| {
        let problem = Diagnostic::new(code, format!("`{path}` {cause}"));
        vec![problem.help("save what `mirrorc model` prints, as UTF-8")]
    })
}

/// Compares two saved models, or one with the project as it is now. Also returns the folder that it
/// wrote to. It writes nothing without a project or `--out`.
pub fn api_diff(
    options: &RunOptions,
    old: &Utf8Path,
    new: Option<&Utf8Path>,
    progress: Progress,
) -> Result<(ApiDiff, Option<Utf8PathBuf>), StageFailure> {
    let old = read_model(options, old)?;
    let here = &options.overrides.current_dir;
    let (new, out) = match (new, &options.overrides.out) {
        (Some(new), Some(out)) => (read_model(options, new)?, Some(here.join(out))),
        (Some(new), None) if !here.join(&options.project).exists() => {
            (read_model(options, new)?, None)
        }
        (Some(new), None) => {
            let project = Project::load(&options.project, &options.overrides)?;
            (read_model(options, new)?, Some(project.out))
        }
        (None, _) => {
            let (sources, model, _) = current(options, progress)?;
            let model = SavedModel::of(&model).map_err(|cause| {
                let message = format!("the model cannot be compared: {cause}");
                vec![Diagnostic::new(Code::LimitExceeded, message).help("nest its types less")]
            })?;
            (model, Some(sources.project.out.clone()))
        }
    };
    let diff = ApiDiff::new(&old, &new);
    let folder = out.map(|out| write(&out, &diff)).transpose()?;
    Ok((diff, folder))
}
