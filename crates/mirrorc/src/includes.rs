//! `mirrorc includes`.

use crate::arguments::{IncludesArguments, IncludesFormat};
use crate::console::{Console, Exit};
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_emit_reports::IncludeReport;

/// How many of the headers that match an ambiguous name are listed.
const MAX_LISTED: usize = 8;

pub fn report(arguments: &IncludesArguments, console: &Console) -> Exit {
    let options = arguments.project.options(&console.here);
    let report = match mirrorc_driver::include_report(&options, arguments.threshold) {
        Ok(report) => report,
        Err(failure) => return console.report_on(&options.project, &failure),
    };
    let text = match (arguments.why.as_slice(), arguments.format) {
        ([from, to], format) => match why(&report, from, to, format) {
            Ok(text) => Ok(text),
            Err(problem) => return console.report(&[*problem]).max(Exit::BadSetup),
        },
        (_, IncludesFormat::Table) => Ok(report.table(arguments.top)),
        (_, IncludesFormat::Json) => serde_json::to_string(&report).map(|json| json + "\n"),
        (_, IncludesFormat::Html) => report.html(),
    };
    match text {
        Ok(text) => console.print(&text),
        Err(error) => console.cannot_write("the report", &error.into()),
    }
}

fn why(report: &IncludeReport, from: &str, to: &str, format: IncludesFormat) -> Result<String> {
    let from = find(report, from)?;
    // The report has only the headers that the project includes, so an unknown `to` is no error.
    let target = if report.named(to).is_empty() { None } else { Some(find(report, to)?) };
    let path = |id: usize| &report.headers[id].path;
    Ok(match (target.and_then(|target| report.chain(from, target)), format) {
        (chain, IncludesFormat::Json) => format!("{}\n", serde_json::json!(chain)),
        (Some(chain), _) => chain.iter().map(|link| format!("{link}\n")).collect(),
        (None, _) => match target {
            Some(target) => format!("{} does not lead to {}\n", path(from), path(target)),
            None => format!("no header of the project leads to a file named {to}\n"),
        },
    })
}

fn find(report: &IncludeReport, name: &str) -> Result<usize> {
    let (message, help, found) = match report.named(name) {
        found if found.len() == 1 => return Ok(found[0]),
        found if found.is_empty() => {
            ("no header that the project reaches", "give its path, or the end of it", found)
        }
        found => ("more than one header", "give more of its path", found),
    };
    let problem = Diagnostic::new(Code::MissingInput, format!("`{name}` names {message}"));
    let paths = found.iter().take(MAX_LISTED).map(|&id| &report.headers[id].path);
    Err(paths.fold(problem.help(help), |problem, path| problem.note(path)).into())
}
