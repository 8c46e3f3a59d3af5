//! Tools that Debian does not package, from conda-forge.

use crate::process::{Exec, succeeds};
use crate::repository;
use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use std::process::Command;

/// Returns `target/<name>`, in which `packages` are installed first if `proof` is not there.
/// `packages` may begin with options for micromamba.
pub fn environment(name: &str, packages: &[&str], proof: &str) -> Result<Utf8PathBuf> {
    let prefix = repository().join("target").join(name);
    if prefix.join(proof).exists() {
        return Ok(prefix);
    }
    let listed = packages.join(" ");
    ensure!(
        succeeds(Command::new("micromamba").arg("--version")),
        "install micromamba, with which this is installed for you from conda-forge: {listed}"
    );
    eprintln!("Installing with micromamba, into {prefix}:\n  {listed}");
    Command::new("micromamba")
        .args(["create", "--yes", "--quiet", "--prefix", prefix.as_str()])
        .args(["--override-channels", "--channel", "conda-forge"])
        .args(packages)
        .read()?;
    Ok(prefix)
}

/// The prefix in which EnTT is installed.
pub fn entt() -> Result<Utf8PathBuf> {
    environment("entt", &["entt=3.16"], "include/entt/entt.hpp")
}
