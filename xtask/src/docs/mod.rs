//! `cargo xtask docs`: builds the manual and the API reference into `target/book`.

mod api;
mod links;
mod pages;

use crate::{conda, process::Exec, repository};
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::{fs, process::Command};

pub fn run() -> Result<()> {
    println!("The manual is in {}", build()?.join("index.html"));
    Ok(())
}

/// Builds the book, and returns its folder.
pub fn build() -> Result<Utf8PathBuf> {
    let tools = conda::environment("docs-tools", &["mdbook=0.5", "doxygen=1.18"], "bin/doxygen")?;
    let (work, book) = (repository().join("target/docs"), repository().join("target/book"));
    if work.exists() {
        fs::remove_dir_all(&work)?;
    }

    let reference = api::build(&tools.join("bin/doxygen"), &work)?;
    pages::copy_to(&work.join("pages"), &reference.pages)?;
    Command::new(tools.join("bin/mdbook"))
        .args(["build", repository().as_str()])
        .env("MDBOOK_BOOK__SRC", work.join("pages"))
        .env("MDBOOK_LOG", "warn")
        .exec()?;
    fs::rename(work.join("api"), book.join("api"))?;

    links::check(&book)?;
    reference.check()?;
    Ok(book)
}

/// Lists the files in `folder` and beneath it, in order of their paths.
fn files_in(folder: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir_utf8().with_context(|| format!("cannot list {folder}"))? {
        let path = entry?.into_path();
        if path.is_dir() {
            files.extend(files_in(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn read(path: &Utf8Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {path}"))
}

fn write(path: &Utf8Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file lies in a folder")?)?;
    fs::write(path, contents).with_context(|| format!("cannot write {path}"))
}
