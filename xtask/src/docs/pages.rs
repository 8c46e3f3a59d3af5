//! Makes the copy of `docs/` that mdBook reads.
//!
//! The pages are written to be read in the repository too, so they link to files outside `docs/`.
//! In the book, a link to a public header opens its API reference. Any other file or folder gets a
//! page under `repository/`.

use super::{files_in, read, write};
use crate::repository;
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

/// The address in the book of each path of the repository that the API reference documents.
pub type ApiPages = BTreeMap<Utf8PathBuf, String>;

pub fn copy_to(destination: &Utf8Path, api_pages: &ApiPages) -> Result<()> {
    let mut linker = Linker { api_pages, outside: BTreeSet::new(), pending: Vec::new() };
    for file in files_in(&repository().join("docs"))? {
        let path = file.strip_prefix(repository())?;
        if path.extension() == Some("md") {
            linker.pending.push(path.to_owned());
        } else {
            write(&destination.join(address_of(path)), fs::read(&file)?)?;
        }
    }
    while let Some(path) = linker.pending.pop() {
        let page = markdown_of(&path)?;
        let page = if path.extension() == Some("md") { linker.relink(&path, &page)? } else { page };
        // The highlighter knows Lua, but not Luau.
        write(&destination.join(address_of(&path)), page.replace("```luau\n", "```lua\n"))?;
    }

    let summary_path = destination.join("SUMMARY.md");
    let mut summary = read(&summary_path)? + "- [Files that the manual links to]()\n";
    for path in &linker.outside {
        summary += &format!("  - [{path}]({})\n", address_of(path));
    }
    write(&summary_path, summary)
}

/// Returns the address among the book's sources of a path of the repository.
fn address_of(path: &Utf8Path) -> String {
    match path.strip_prefix("docs") {
        Ok(inside) => inside.to_string(),
        // mdBook would rename a `README.md`, and takes any `.md` in a link for the extension.
        Err(_) => format!("repository/{}.page.md", path.as_str().trim_end_matches(".md")),
    }
}

/// Shows a source file as one listing, and a folder as the list of its files.
fn markdown_of(path: &Utf8Path) -> Result<String> {
    let file = repository().join(path);
    if file.is_dir() {
        let mut page = format!("# {path}\n\nThis folder of the repository has these files:\n\n");
        for inner in files_in(&file)? {
            page += &format!("- `{}`\n", inner.strip_prefix(&file)?);
        }
        return Ok(page);
    }
    let text = read(&file)?;
    Ok(match path.extension().unwrap_or("text") {
        "md" => text,
        language => format!("# {path}\n\n````{language}\n{}\n````\n", text.trim_end()),
    })
}

struct Linker<'a> {
    api_pages: &'a ApiPages,
    /// The paths outside `docs/` that some page links to.
    outside: BTreeSet<Utf8PathBuf>,
    /// The paths whose pages are still to be written.
    pending: Vec<Utf8PathBuf>,
}

impl Linker<'_> {
    fn relink(&mut self, page: &Utf8Path, text: &str) -> Result<String> {
        let mut result = String::new();
        let mut is_in_listing = false;
        for line in text.split_inclusive('\n') {
            is_in_listing ^= line.trim_start().starts_with("```");
            let mut copied = 0;
            for (bracket, _) in line.match_indices("](") {
                let is_code = is_in_listing || line[..bracket].matches('`').count() % 2 == 1;
                let start = bracket + "](".len();
                let Some((link, _)) = line[start..].split_once(')') else { continue };
                if is_code || link.is_empty() || link.contains("://") || link.starts_with('#') {
                    continue;
                }
                result += &line[copied..start];
                result += &self.link_in_book(page, link)?;
                copied = start + link.len();
            }
            result += &line[copied..];
        }
        Ok(result)
    }

    fn link_in_book(&mut self, page: &Utf8Path, link: &str) -> Result<String> {
        let (file, anchor) = link.split_at(link.find('#').unwrap_or(link.len()));
        let target = repository().join(page).with_file_name(file).canonicalize_utf8();
        let target = target.with_context(|| format!("{page} has a broken link: {link}"))?;
        let target = target.strip_prefix(repository().canonicalize_utf8()?)?;

        let to_root = "../".repeat(address_of(page).matches('/').count());
        if let Some(api_page) = self.api_pages.get(target) {
            return Ok(format!("{to_root}{api_page}"));
        }
        if !target.starts_with("docs") && self.outside.insert(target.to_owned()) {
            self.pending.push(target.to_owned());
        }
        Ok(format!("{to_root}{}{anchor}", address_of(target)))
    }
}
