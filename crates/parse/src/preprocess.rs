//! Runs clang's preprocessor without its parser, which takes about a seventh of the time.
//!
//! libclang has no such mode. But it skips a function body token by token, so text inside a body is
//! preprocessed and not parsed.

use crate::clang::{Cursor, TranslationUnit};
use crate::findings::EarlierSteps;
use crate::protocol::{Preprocessed, Supplied, TakenInclude};
use crate::read::Files;
use clang_sys::CXCursor_InclusionDirective;

/// Returns the main file, in which the `watched` names are poisoned. Clang reports each use of a
/// poisoned name in a condition, a definition or code, and then continues.
pub fn wrap(text: &str, watched: &[String]) -> String {
    let poison: String =
        watched.iter().map(|name| format!("#pragma GCC poison {name}\n")).collect();
    format!("void mirrorc_skipped() {{\n{poison}{text}\n}}\n")
}

pub fn read(unit: &TranslationUnit, supplied: &[Supplied], watched: Vec<String>) -> Preprocessed {
    let no_earlier_steps = EarlierSteps::default();
    let files = Files::new(unit, supplied, &no_earlier_steps);
    let mut directives = unit.root().children();
    directives.retain(|cursor| cursor.kind() == CXCursor_InclusionDirective);
    let includes = directives.into_iter().filter_map(|it| taken_include(it, &files)).collect();

    let mut poisoned = unit.errors();
    poisoned.retain(|error| error.message.contains("poisoned identifier"));
    let spellings: Option<Vec<_>> =
        poisoned.iter().map(|error| unit.tokens_from(error).next()).collect();
    let mut met = watched;
    // If an error names none of the watched identifiers, all of them count as used.
    if let Some(spellings) = spellings.filter(|all| all.iter().all(|it| met.contains(it))) {
        met.retain(|name| spellings.contains(name));
    }
    Preprocessed { includes, met }
}

fn taken_include<'u>(directive: Cursor<'u>, files: &Files<'u>) -> Option<TakenInclude> {
    let place = directive.place()?;
    Some(TakenInclude {
        includer: files.get(place.file).path.clone(),
        offset: place.offset,
        name: directive.name(),
        found: directive.included_file().map(|file| files.get(file).path.clone()),
    })
}
