mod human;
mod json;
mod line;
mod sarif;
mod sources;

use crate::Diagnostic;
use camino::Utf8Path;
use sources::SourceTexts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticFormat {
    /// With source snippets, and with ANSI colours for the caller's stream to keep or strip.
    Human,
    Gcc,
    Msbuild,
    Json,
    Sarif,
}

/// Prints diagnostics, reading the files that they point into. People see paths below `here` as
/// relative ones; programs always get absolute ones.
pub fn render(diagnostics: &[Diagnostic], format: DiagnosticFormat, here: &Utf8Path) -> String {
    let sources = SourceTexts::read(diagnostics);
    let each = |one: &dyn Fn(&Diagnostic) -> String| diagnostics.iter().map(one).collect();
    match format {
        DiagnosticFormat::Human => each(&|diagnostic| human::render(diagnostic, &sources, here)),
        DiagnosticFormat::Gcc => each(&|diagnostic| line::gcc(diagnostic, &sources)),
        DiagnosticFormat::Msbuild => each(&|diagnostic| line::msbuild(diagnostic, &sources)),
        DiagnosticFormat::Json => each(&|diagnostic| json::render(diagnostic, &sources)),
        DiagnosticFormat::Sarif => sarif::render(diagnostics, &sources),
    }
}

/// The message with its remedy, for formats that have one place for both.
fn message_with_help(diagnostic: &Diagnostic) -> String {
    match &diagnostic.help {
        Some(help) => format!("{}; {help}", diagnostic.message),
        None => diagnostic.message.clone(),
    }
}
