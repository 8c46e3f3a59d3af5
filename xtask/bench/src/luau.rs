//! The Luau bindings beside their peers, which are a package of their own.

use crate::{Bench, process};
use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use std::process::Command;

/// Prints the tables.
pub fn run(bench: &Bench) -> Result<()> {
    let package = concat!(env!("CARGO_MANIFEST_DIR"), "/luau");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--release", "--locked", "--target-dir", "../../../target/bench-luau"]);
    cargo.current_dir(package).env("MIRRORC_EXECUTABLE", bench.mirrorc).env("CXX", bench.cxx);
    ensure!(cargo.status()?.success(), "the Luau benchmark failed");
    Ok(())
}

/// The folder with the VM's headers, of the Luau that the tests use.
pub(crate) fn headers() -> Result<Utf8PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let metadata = process::output(&mut cargo)?;
    let mut texts = metadata.split('"');
    let manifest = texts.find(|text| text.contains("luau0-src-") && text.ends_with("Cargo.toml"));
    Ok(Utf8Path::new(manifest.context("no luau0-src")?).with_file_name("luau/VM/include"))
}
