//! Runs clang's preprocessor without its parser, which takes about a seventh of the time.
//!
//! libclang has no such mode. But it skips a function body token by token, so text inside a body is
//! preprocessed and not parsed.

use crate::clang::{Cursor, TranslationUnit};
use crate::output::EarlierSections;
use crate::protocol::{InMemoryFile, Preprocessed, TakenInclude};
use crate::read::FileTable;
use clang_sys::CXCursor_InclusionDirective;

/// Returns the main file, in which the `watched` names are poisoned. Clang reports each use of a
/// poisoned name in a condition, a definition or code, and then continues.
pub fn wrap(text: &str, watched: &[String]) -> String {
    let poison: String =
        watched.iter().map(|name| format!("#pragma GCC poison {name}\n")).collect();
    format!("void mirrorc_skipped() {{\n{poison}{text}\n}}\n")
}

pub fn read(
    unit: &TranslationUnit,
    supplied: &[InMemoryFile],
    watched: Vec<String>,
) -> Preprocessed {
    let no_context = EarlierSections::default();
    let files = FileTable::new(unit, supplied, &no_context);
    let mut directives = unit.root().children();
    directives.retain(|cursor| cursor.kind() == CXCursor_InclusionDirective);
    let includes = directives.into_iter().filter_map(|it| taken_include(it, &files)).collect();

    let mut poisoned = unit.errors();
    poisoned.retain(|error| error.message.contains("poisoned identifier"));
    let spellings: Option<Vec<_>> =
        poisoned.iter().map(|error| unit.tokens_from(error).next()).collect();
    let mut used = watched;
    // If an error names none of the watched identifiers, all of them count as used.
    if let Some(spellings) = spellings.filter(|all| all.iter().all(|it| used.contains(it))) {
        used.retain(|name| spellings.contains(name));
    }
    Preprocessed { includes, used }
}

fn taken_include<'u>(directive: Cursor<'u>, files: &FileTable<'u>) -> Option<TakenInclude> {
    let location = directive.location()?;
    Some(TakenInclude {
        includer: files.get(location.file).path.clone(),
        offset: location.offset,
        name: directive.name(),
        found: directive.included_file().map(|file| files.get(file).path.clone()),
    })
}
