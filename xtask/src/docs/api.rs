//! The API reference, which Doxygen makes from the doc comments of the runtime.

use super::{files_in, pages::ApiPages, read, write};
use crate::{process::Exec, repository};
use anyhow::{Result, ensure};
use camino::Utf8Path;
use std::{mem, ops::Range, process::Command};

/// The headers and folders under `mirrorc/` that only generated code and the runtime include.
#[rustfmt::skip]
const INTERNAL_HEADERS: &[&str] = &[
    "detail", "form", "confirm", "confirm.h", "config.h", "body.h", "instance.h", "shard.h",
    "tables.h", "fast_paths.h", "library.h", "glm.h", "hook.h", "broma", "broma.h",
    "script/components.h", "script/convert.h", "script/instance.h", "script/keep.h",
    "script/lifetime.h", "script/number.h", "script/overload.h", "script/walk.h",
    "bindings.h", "capi", "guard.h", "link.h", "thunks.h",
    "bridge/direct.h", "bridge/rows.h", "bridge/shard.h", "bridge/unmarked.h",
    "gd/calls.h", "gd/interface.h", "gd/listeners.h",
    "luau/adapters.h", "luau/box.h", "luau/ranges.h", "luau/rows.h", "luau/shortcuts.h",
    "luau/tables.h", "luau/versions.h",
];

const CSHARP_FOLDER: &str = "runtime/csharp";
const CSHARP_INDEX: &str = "api/csharp/annotated.html";

pub struct Reference {
    pub pages: ApiPages,
    /// Doxygen's warnings about missing and malformed comments.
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
    let mut pages = ApiPages::from([(CSHARP_FOLDER.into(), CSHARP_INDEX.into())]);
    let mut csharp_files = Vec::new();
    for file in files_in(&repository().join("runtime"))? {
        let path = file.strip_prefix(repository())?;
        if let Some(header) = public_header(path) {
            write(&work.join("cpp/mirrorc").join(header), with_file_comment(&read(&file)?))?;
            let name = header.file_stem().unwrap_or_default().replace('_', "__");
            pages.insert(path.to_owned(), format!("api/cpp/{name}_8h.html"));
        } else if path.parent() == Some(CSHARP_FOLDER.into()) && path.extension() == Some("cs") {
            let copy = work.join("csharp").join(path.strip_prefix(CSHARP_FOLDER)?);
            write(&copy, public_part_of(&read(&file)?))?;
            csharp_files.push(path.to_owned());
        }
    }
    let warnings = document(doxygen, work, "cpp", "mirrorc for C++")?
        + &document(doxygen, work, "csharp", "mirrorc for C#")?;
    for path in csharp_files {
        let page = csharp_page(work, path.file_stem().unwrap_or_default());
        pages.insert(path, page);
    }
    Ok(Reference { pages, warnings })
}

/// Returns the page of the C# class `name`, or the list of classes if there is no such class.
fn csharp_page(work: &Utf8Path, name: &str) -> String {
    // Doxygen adds the number of a generic class's parameters to the name of its page.
    let pages =
        ["", "-1-g", "-2-g"].map(|it| format!("api/csharp/classMirrorc_1_1{name}{it}.html"));
    pages.into_iter().find(|page| work.join(page).exists()).unwrap_or(CSHARP_INDEX.to_owned())
}

/// Returns the name of a public header, as it follows `mirrorc/` in an `#include`.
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

/// Blanks out each declaration that a script's author does not see, with its body. Doxygen would
/// list some of them, and cannot parse others. This relies on the layout that `dotnet format` gives.
fn public_part_of(source: &str) -> String {
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    let mut is_hidden_from_editors = false;
    for start in 0..lines.len() {
        let code = lines[start].trim_start();
        if code.starts_with('[') {
            is_hidden_from_editors |= code.contains("EditorBrowsableState.Never");
        } else if mem::take(&mut is_hidden_from_editors)
            || ["private ", "internal ", "file "].iter().any(|access| code.starts_with(access))
            || code.contains(" IEnumerator.Current")
        {
            let declaration = extent_of_declaration(&lines, start);
            lines[declaration].fill(String::new());
        } else if lines[start].starts_with("public ") {
            // Doxygen knows neither records nor types without a body.
            lines[start] = lines[start].replace(" record ", " class ").replace(';', " {}");
        }
    }
    lines.join("\n") + "\n"
}

/// The lines of the declaration that begins at `start`, with its comment and its attributes.
fn extent_of_declaration(lines: &[String], start: usize) -> Range<usize> {
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let belongs_above = |line: &&String| line.trim_start().starts_with(['/', '[']);
    let belongs_below = |line: &&String| {
        let (own, outer) = (indent_of(line), indent_of(&lines[start]));
        line.is_empty() || own > outer || (own == outer && line[own..].starts_with(['{', '}', ']']))
    };
    let above = lines[..start].iter().rev().take_while(belongs_above).count();
    let below = lines[start + 1..].iter().take_while(belongs_below).count();
    start - above..start + 1 + below
}

/// Runs Doxygen on the folder `language` in `work`, and returns its warnings.
fn document(doxygen: &Utf8Path, work: &Utf8Path, language: &str, title: &str) -> Result<String> {
    let (sources, log) = (work.join(language), work.join(format!("{language}.log")));
    let settings = format!(
        "{}PROJECT_NAME = \"{title}\"\nOUTPUT_DIRECTORY = ../api\nHTML_OUTPUT = {language}\n\
         WARN_LOGFILE = \"{log}\"\n",
        include_str!("Doxyfile")
    );
    write(&sources.join("Doxyfile"), settings)?;
    Command::new(doxygen).current_dir(&sources).exec()?;
    // Doxygen takes a template that derives from another instance of itself for a cycle.
    let log = read(&log)?.replace(&format!("{sources}/"), "");
    Ok(log.split_inclusive('\n').filter(|line| !line.contains("recursive class")).collect())
}
