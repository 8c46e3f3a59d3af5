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
    /// Source snippets with ANSI colours, which the caller's stream may keep or strip.
    Human,
    Gcc,
    Msbuild,
    Json,
    Sarif,
}

/// Formats diagnostics, and reads the files that they point into. The human format shows paths
/// below `here` as relative ones. The others use absolute paths.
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

/// Joins the message and its remedy, for formats that have one field for both.
fn message_with_help(diagnostic: &Diagnostic) -> String {
    match &diagnostic.help {
        Some(help) => format!("{}; {help}", diagnostic.message),
        None => diagnostic.message.clone(),
    }
}
