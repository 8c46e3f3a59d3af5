mod human;
mod json;
mod line;
mod sarif;
mod sources;

use crate::Diagnostic;
use camino::Utf8Path;
use sources::Sources;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// With source snippets, and with ANSI colours for the caller's stream to keep or strip.
    Human,
    Gcc,
    Msbuild,
    Json,
    Sarif,
}

/// Prints diagnostics, reading the files that they point into. People see paths below `here` as
/// relative ones; programs always get absolute ones.
pub fn render(diagnostics: &[Diagnostic], format: Format, here: &Utf8Path) -> String {
    let sources = Sources::read(diagnostics);
    let each = |one: &dyn Fn(&Diagnostic) -> String| diagnostics.iter().map(one).collect();
    match format {
        Format::Human => each(&|diagnostic| human::render(diagnostic, &sources, here)),
        Format::Gcc => each(&|diagnostic| line::gcc(diagnostic, &sources)),
        Format::Msbuild => each(&|diagnostic| line::msbuild(diagnostic, &sources)),
        Format::Json => each(&|diagnostic| json::render(diagnostic, &sources)),
        Format::Sarif => sarif::render(diagnostics, &sources),
    }
}

/// The message with its remedy, for formats that have one place for both.
fn message_with_help(diagnostic: &Diagnostic) -> String {
    match &diagnostic.help {
        Some(help) => format!("{}; {help}", diagnostic.message),
        None => diagnostic.message.clone(),
    }
}
