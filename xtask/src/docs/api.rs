//! The API reference, which Doxygen makes from the doc comments of the runtime.

use super::{files_in, pages::ApiPages, read, write};
use crate::{process::Exec, repository};
use anyhow::{Result, ensure};
use camino::Utf8Path;
use std::process::Command;

/// The headers and folders under `mirrorc/` that only generated code and the runtime include.
#[rustfmt::skip]
const INTERNAL_HEADERS: &[&str] = &[
    "detail", "form", "confirm", "confirm.h", "config.h", "body.h", "instance.h", "shard.h",
    "tables.h", "fast_paths.h", "shape.h", "library.h", "hook.h", "broma", "broma.h", "callback.h",
    "script",
    "bindings.h", "capi", "guard.h", "link.h", "thunks.h", "managed.h",
    "bridge/direct.h", "bridge/rows.h", "bridge/shard.h", "bridge/unmarked.h",
    "luau/adapters.h", "luau/box.h", "luau/ranges.h", "luau/rows.h", "luau/shortcuts.h",
    "luau/tables.h", "luau/versions.h",
];

const CSHARP_FOLDER: &str = "runtime/csharp";

pub struct Reference {
    pub pages: ApiPages,
    /// What Doxygen has to say about missing and malformed comments.
    warnings: String,
}

impl Reference {
    pub fn check(&self) -> Result<()> {
        ensure!(self.warnings.is_empty(), "the API reference is incomplete:\n{}", self.warnings);
        Ok(())
    }
}

/// Writes the reference to `api/cpp` and `api/csharp` in `work`.
pub fn build(doxygen: &Utf8Path, work: &Utf8Path) -> Result<Reference> {
    let mut pages = ApiPages::from([(CSHARP_FOLDER.into(), "api/csharp/annotated.html".into())]);
    for file in files_in(&repository().join("runtime"))? {
        let path = file.strip_prefix(repository())?;
        if let Some(header) = public_header(path) {
            write(&work.join("cpp/mirrorc").join(header), with_file_comment(&read(&file)?))?;
            let name = header.file_stem().unwrap_or_default().replace('_', "__");
            pages.insert(path.to_owned(), format!("api/cpp/{name}_8h.html"));
        } else if path.parent() == Some(CSHARP_FOLDER.into()) && path.extension() == Some("cs") {
            let copy = work.join("csharp").join(path.strip_prefix(CSHARP_FOLDER)?);
            write(&copy, without_hidden_members(&read(&file)?))?;
        }
    }
    let warnings = document(doxygen, work, "cpp", "mirrorc for C++")?
        + &document(doxygen, work, "csharp", "mirrorc for C#")?;
    Ok(Reference { pages, warnings })
}

/// Gives the name of a public header, as it follows `mirrorc/` in an `#include`.
fn public_header(path: &Utf8Path) -> Option<&Utf8Path> {
    let header = Utf8Path::new(path.as_str().split_once("/include/mirrorc/")?.1);
    let is_internal = INTERNAL_HEADERS.iter().any(|internal| header.starts_with(internal));
    (!is_internal).then_some(header)
}

/// Repeats the comment that opens a header as its description. That goes at the end, so that every
/// line keeps its number.
fn with_file_comment(header: &str) -> String {
    let description = match header.strip_prefix("/*").and_then(|rest| rest.split_once("*/")) {
        Some((comment, _)) => comment.to_owned(),
        None => {
            header.lines().map_while(|line| line.strip_prefix("//")).collect::<Vec<_>>().join("\n")
        }
    };
    format!("{header}\n/** @file\n{description}\n*/\n")
}

/// Makes private what is public only for the sake of generated code, since Doxygen does not know
/// the attribute that says so.
fn without_hidden_members(source: &str) -> String {
    let mut result = String::new();
    let mut is_hidden = false;
    for line in source.split_inclusive('\n') {
        is_hidden |= line.contains("EditorBrowsableState.Never");
        match ["public ", "protected "].into_iter().find(|access| line.contains(access)) {
            Some(access) if is_hidden => {
                result += &line.replacen(access, "private ", 1);
                is_hidden = false;
            }
            _ => result += line,
        }
    }
    result
}

/// Runs Doxygen on the folder `language` in `work`, and gives its warnings.
fn document(doxygen: &Utf8Path, work: &Utf8Path, language: &str, title: &str) -> Result<String> {
    let (sources, log) = (work.join(language), work.join(format!("{language}.log")));
    let settings = format!(
        "{}PROJECT_NAME = \"{title}\"\nOUTPUT_DIRECTORY = ../api\nHTML_OUTPUT = {language}\n\
         WARN_LOGFILE = \"{log}\"\n",
        include_str!("Doxyfile")
    );
    write(&sources.join("Doxyfile"), settings)?;
    Command::new(doxygen).current_dir(&sources).exec()?;
    Ok(read(&log)?.replace(&format!("{sources}/"), ""))
}
