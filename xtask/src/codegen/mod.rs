//! Generates the Rust, the C++ and the manual's page that derive from `specifiers/*.toml`.
//!
//! The rows are read as plain strings, and the compiler checks them when it builds the generated
//! file. So this task does not depend on the crate that it writes, and can repair that crate.

mod cpp;
mod page;
mod rust;

use crate::repository;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::{collections::BTreeSet, fs};

const MARKERS: [&str; 4] = ["reflect", "property", "function", "script_export"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// The file's stem, which is the marker's name in lower case.
    #[serde(skip)]
    stem: &'static str,
    #[serde(rename = "specifier")]
    rows: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: String,
    form: String,
    consumer: String,
    doc: String,
    #[serde(default)]
    applies_to: Vec<String>,
    #[serde(default)]
    conflicts: Vec<String>,
    #[serde(default)]
    requires: Vec<String>,
    #[serde(default)]
    required: bool,
}

impl Table {
    fn load(stem: &'static str) -> Result<Self> {
        let path = repository().join(format!("specifiers/{stem}.toml"));
        let load = || Self::parse(stem, &fs::read_to_string(&path)?);
        load().with_context(|| format!("cannot load {path}"))
    }

    fn parse(stem: &'static str, text: &str) -> Result<Self> {
        let table = Self { stem, ..toml::from_str(text)? };
        let mut names = BTreeSet::new();
        for Row { name, .. } in &table.rows {
            ensure!(syn::parse_str::<syn::Ident>(name).is_ok(), "`{name}` is not an identifier");
            ensure!(names.insert(name), "`{name}` is listed twice");
        }
        for row in &table.rows {
            for other in row.conflicts.iter().chain(&row.requires) {
                ensure!(names.contains(other), "`{}` refers to the unknown `{other}`", row.name);
            }
        }
        Ok(table)
    }
}

pub fn run(check: bool) -> Result<()> {
    let markers = MARKERS.into_iter().map(Table::load).collect::<Result<Vec<_>>>()?;
    let run_time = Table::load("run_time")?;
    for (name, text) in [
        ("crates/specifiers/src/generated.rs", rust::rows(&markers, &run_time)?),
        ("crates/model/src/keys.rs", rust::keys(&markers)?),
        ("docs/specifiers.md", page::render(&markers, &run_time)),
        ("runtime/script/classes/vocabulary.h", cpp::vocabulary(&markers)),
    ] {
        let path = repository().join(name);
        if fs::read_to_string(&path).is_ok_and(|old| old.lines().eq(text.lines())) {
            continue;
        }
        ensure!(!check, "{name} is stale: run `cargo xtask codegen`");
        fs::write(&path, text).with_context(|| format!("cannot write {path}"))?;
        eprintln!("wrote {name}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_files_are_current() {
        run(true).unwrap();
    }

    #[test]
    fn a_table_that_contradicts_itself_is_refused() {
        let row = "[[specifier]]\nname = 'A'\nform = 'flag'\nconsumer = 'editor'\ndoc = ''\n";
        let problem = |text: String| Table::parse("reflect", &text).err().unwrap().to_string();
        assert_eq!(problem(row.repeat(2)), "`A` is listed twice");
        assert_eq!(problem(format!("{row}conflicts = ['B']")), "`A` refers to the unknown `B`");
    }

    #[test]
    fn a_name_that_is_a_flag_of_one_marker_and_a_value_of_another_is_refused() {
        let row = "[[specifier]]\nname = 'A'\nform = 'flag'\nconsumer = 'editor'\ndoc = ''\n";
        let flag = Table::parse("reflect", row).unwrap();
        let value = Table::parse("property", &row.replace("flag", "value")).unwrap();
        let problem = rust::keys(&[flag, value]).unwrap_err().to_string();
        assert_eq!(problem, "`A` is a flag of only some markers");
    }
}
