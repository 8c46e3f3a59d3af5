//! `mirrorc report`.

use crate::arguments::ProjectArguments;
use crate::console::{Console, Exit};
use camino::{Utf8Path, Utf8PathBuf};
use clap::{Args, ValueEnum};
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_driver::{RunOptions, StageFailure};
use mirrorc_emit_reports::{ApiChange, Printable, ReportFormat};
use mirrorc_project::BuildTarget;
use std::collections::HashSet;

#[derive(Args)]
pub struct ReportArguments {
    #[command(flatten)]
    pub project: ProjectArguments,
    /// How to print the report. The files in `Reports` always have every format
    ///
    /// Each JSON report has `"version": 1`, and may gain keys. Without `--diff` or `--since`, the
    /// command prints `{"audit": ..., "parity": ...}`.
    ///
    /// The audit has a list `back_ends`. Each entry has a `name`, as in `emit`. Its `types`,
    /// `properties`, `functions` and `enumerators` each have the counts `bound` and `skipped`. Its
    /// `bound` lists the name of everything that is bound. Its `skipped` is a list of groups, with
    /// the largest first. Its `limited` has such groups for what is bound with restrictions, like a
    /// virtual function that scripts cannot override.
    ///
    /// A group has `reason`, `count`, `causes` and `samples`. A cause has a `name`, and a `count`
    /// of how often that name stands for the `...` in the reason. A sample has `name`, `kind`,
    /// `file`, `line` and `detail`.
    ///
    /// The parity report has `targets`, with the `name` and the counts of each, and `common`, with
    /// the counts of what all have. Each entry of its `missing` has `name`, `kind`, `present_in`
    /// and `missing_in`. Each entry of its `different` has `name`, `kind`, `aspect` and `values`.
    /// The values are in the order of `targets`, with `null` where a target lacks the item.
    ///
    /// The API difference has a list `changes`. Each has `name`, `change`, `breaks_scripts` and
    /// `breaks_data`.
    #[arg(long, default_value = "text")]
    format: FormatOption,
    /// How many members the audit names for each reason
    #[arg(long, value_name = "COUNT", default_value = "25")]
    samples: usize,
    /// A target to compare, as `NAME` or `NAME=FLAGS`. Give the option once for each target
    ///
    /// The default is every `[[target]]` of the project.
    #[arg(long, value_name = "TARGET", conflicts_with = "models")]
    parity: Vec<String>,
    /// Compare two models that `mirrorc model` printed
    ///
    /// It needs no project, and writes files only if there is one or you pass `--out`.
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set, group = "models")]
    diff: Vec<Utf8PathBuf>,
    /// Compare a model that `mirrorc model` printed with the project as it is now
    #[arg(long, value_name = "OLD", group = "models")]
    since: Option<Utf8PathBuf>,
    /// Which changes between the two models make the exit status 1
    #[arg(long, value_name = "BREAKS", default_value = "any", requires = "models")]
    fail_on: FailOn,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatOption {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    /// Those that break scripts or saved data
    Any,
    /// Those that break scripts
    Scripts,
    /// Those that break saved data
    Data,
    /// None
    Never,
}

/// The text to print, the folder that has the report's files, and the errors to report.
type PrintedReport = (String, Option<Utf8PathBuf>, Vec<Diagnostic>);

pub fn report(arguments: &ReportArguments, console: &Console) -> Exit {
    let options = arguments.project.options(&console.here);
    let format = match arguments.format {
        FormatOption::Text => ReportFormat::Text,
        FormatOption::Json => ReportFormat::Json,
        FormatOption::Markdown => ReportFormat::Markdown,
    };
    let outcome = match (&arguments.diff[..], &arguments.since) {
        ([old, new], _) => diff(arguments, &options, old, Some(new), format),
        (_, Some(old)) => diff(arguments, &options, old, None, format),
        _ => audit(arguments, &options, format),
    };
    let (mut text, folder, errors) = match outcome {
        Ok(outcome) => outcome,
        // A problem that has no place in a file came from the command line.
        Err(failure) if failure.iter().all(|problem| problem.span.is_none()) => {
            return console.report(&failure).max(Exit::BadSetup);
        }
        Err(failure) => return console.report_on(&options.project, &failure),
    };
    if format == ReportFormat::Text {
        let folder = folder.as_ref().map(|it| it.strip_prefix(&console.here).unwrap_or(it));
        let written = folder.map(|folder| format!("written to {folder}"));
        let advice = errors.first().map(|error| format!("see `mirrorc explain {}`", error.code));
        let parts: Vec<_> = written.into_iter().chain(advice).collect();
        if !parts.is_empty() {
            text += &format!("\nmirrorc: {}\n", parts.join("; "));
        }
    }
    console.print(&text).max(console.report(&errors))
}

fn audit(
    arguments: &ReportArguments,
    options: &RunOptions,
    format: ReportFormat,
) -> Result<PrintedReport, StageFailure> {
    let ReportArguments { parity, samples, .. } = arguments;
    let names: HashSet<_> = parity.iter().map(|target| BuildTarget::name_in(target)).collect();
    if names.len() == 1 || names.len() < parity.len() {
        let problem = Diagnostic::new(Code::InvalidProject, "`--parity` needs different targets");
        return Err(vec![problem.help("give it twice or more, each time with another name")]);
    }
    let (audit, parity, folder) =
        mirrorc_driver::audit_and_parity(options, parity, *samples, &|_| ())?;
    let (audit, parity) = (audit.print(format), parity.map(|parity| parity.print(format)));
    let text = match (format, parity) {
        (ReportFormat::Json, parity) => {
            let parity = parity.as_deref().unwrap_or("null");
            format!("{{\"audit\": {}, \"parity\": {}}}\n", audit.trim(), parity.trim())
        }
        (_, Some(parity)) => format!("{audit}\n{parity}"),
        (_, None) => audit,
    };
    Ok((text, Some(folder), Vec::new()))
}

fn diff(
    arguments: &ReportArguments,
    options: &RunOptions,
    old: &Utf8Path,
    new: Option<&Utf8Path>,
    format: ReportFormat,
) -> Result<PrintedReport, StageFailure> {
    let (diff, folder) = mirrorc_driver::api_diff(options, old, new, &|_| ())?;
    let fails = |change: &&ApiChange| match arguments.fail_on {
        FailOn::Any => change.is_breaking(),
        FailOn::Scripts => change.breaks_scripts,
        FailOn::Data => change.breaks_data,
        FailOn::Never => false,
    };
    let failing: Vec<_> = diff.changes.iter().filter(fails).collect();
    let error = failing.first().map(|first| {
        let mut message = format!("a change to `{}` breaks {}", first.name, first.what_it_breaks());
        if failing.len() > 1 {
            message += &format!(", and {} more break something", failing.len() - 1);
        }
        let help = "undo it, or accept it by saving the new model in place of the old";
        Diagnostic::new(Code::BreakingChange, message).help(help)
    });
    Ok((diff.print(format), folder, error.into_iter().collect()))
}
