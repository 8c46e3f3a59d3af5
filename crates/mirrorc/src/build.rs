//! `mirrorc generate` and `mirrorc model`.

use crate::arguments::BuildArguments;
use crate::console::{Console, Exit};
use indicatif::ProgressBar;
use mirrorc_diagnostics::{DiagnosticFormat, counted};
use mirrorc_driver::{Progress, RunCounts, RunOptions, RunReport};
use std::io::{IsTerminal, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use tracing_subscriber::layer::SubscriberExt;

pub fn generate(arguments: &BuildArguments, console: &Console) -> Exit {
    let start = Instant::now();
    let ran = run(arguments, console, |options, progress| {
        (mirrorc_driver::generate(options, progress), ())
    });
    let (exit, Some((report, ()))) = ran else { return ran.0 };
    exit.max(console.print(&outcome(arguments, &report, start.elapsed())))
}

/// Returns the text for standard output: the lines of `--explain`, and then the summary.
pub fn outcome(arguments: &BuildArguments, report: &RunReport, time: Duration) -> String {
    let text = if arguments.explain { explanation(report) } else { String::new() };
    text + &summary(report, time)
}

pub fn model(arguments: &BuildArguments, console: &Console) -> Exit {
    let (exit, result) = run(arguments, console, mirrorc_driver::model);
    let Some((report, Some(model))) = result else { return exit };
    // Standard output is reserved for the model. Standard error is free only in the human format.
    if arguments.explain && console.format == DiagnosticFormat::Human {
        _ = std::io::stderr().write_all(explanation(&report).as_bytes());
    }
    match serde_json::to_string_pretty(&*model) {
        Ok(json) => console.print(&(json + "\n")),
        Err(error) => console.cannot_write("the model", &error.into()),
    }
}

/// Runs the driver with the trace and the progress display set up, and prints its diagnostics.
fn run<T>(
    arguments: &BuildArguments,
    console: &Console,
    driver: impl FnOnce(&RunOptions, Progress) -> (RunReport, T),
) -> (Exit, Option<(RunReport, T)>) {
    let _trace = match arguments.trace.as_ref().map(|path| (path, std::fs::File::create(path))) {
        Some((path, Err(error))) => {
            return (console.cannot_write(&format!("`{path}`"), &error), None);
        }
        Some((_, Ok(file))) => {
            let (layer, guard) = tracing_chrome::ChromeLayerBuilder::new()
                .writer(file)
                .include_args(true)
                .include_locations(false)
                .build();
            _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer));
            Some(guard)
        }
        None => None,
    };
    let options = arguments.options(&console.here);
    let shows_progress =
        console.format == DiagnosticFormat::Human && std::io::stderr().is_terminal();
    let spinner = OnceLock::new();
    let progress = |stage: &str| {
        if shows_progress {
            let start = || {
                let spinner = ProgressBar::new_spinner();
                spinner.enable_steady_tick(Duration::from_millis(80));
                spinner
            };
            spinner.get_or_init(start).set_message(stage.to_owned());
        }
    };
    let result = tracing::info_span!("run").in_scope(|| driver(&options, &progress));
    spinner.get().inspect(|spinner| spinner.finish_and_clear());
    let exit = console.report_on(&options.project, &result.0.diagnostics);
    (exit, Some(result))
}

fn explanation(report: &RunReport) -> String {
    match report.reasons.is_empty() {
        true => "No header was parsed: nothing that the parse reads has changed.\n".to_owned(),
        false => report.reasons.iter().map(|reason| format!("parsed {reason}\n")).collect(),
    }
}

fn summary(report: &RunReport, time: Duration) -> String {
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let warnings = report.diagnostics.len() - errors;
    let mut parts = Vec::new();
    if let Some(RunCounts { modules, types, properties, functions }) =
        report.counts.filter(|_| errors == 0)
    {
        let found = [(types, "type"), (properties, "property"), (functions, "function")];
        let found = found.map(|(count, noun)| counted(count, noun)).join(", ");
        parts.push(format!("{found} in {}", counted(modules, "module")));
    }
    let fixable = report.diagnostics.iter().filter(|diagnostic| !diagnostic.fix.is_empty()).count();
    let counts = [
        (errors, "error", ""),
        (warnings, "warning", ""),
        (fixable, "problem", " that `--fix` can fix"),
        (report.fixed, "problem", " fixed"),
        (report.reasons.len() * usize::from(errors == 0), "header", " parsed"),
        (report.written, "file", " written"),
        (report.removed, "file", " removed"),
    ];
    let counts = counts.iter().filter(|(count, ..)| *count > 0);
    parts.extend(counts.map(|&(count, noun, what)| counted(count, noun) + what));
    if report.written + report.removed == 0 {
        parts.push(if errors == 0 { "up to date" } else { "nothing written" }.to_owned());
    }
    if let Some(first) = report.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        parts.push(format!("see `mirrorc explain {}`", first.code));
    }
    format!("mirrorc: {} ({:.2} s)\n", parts.join("; "), time.as_secs_f64())
}
