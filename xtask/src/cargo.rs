use crate::{process::Exec, repository};
use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use serde::Deserialize;
use std::process::Command;

pub fn command(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.arg(subcommand).current_dir(repository());
    command
}

/// Builds the optimised binary of `package`, and returns its path.
pub fn release(package: &str) -> Result<Utf8PathBuf> {
    build(package, "release")
}

pub fn build(package: &str, profile: &str) -> Result<Utf8PathBuf> {
    executable_of(&mut command("build"), package, profile)
}

/// Runs `build`, which is `cargo build` or takes its options, and returns the path of the binary.
pub fn executable_of(build: &mut Command, package: &str, profile: &str) -> Result<Utf8PathBuf> {
    #[derive(Deserialize)]
    struct Artifact {
        executable: Utf8PathBuf,
    }
    let args =
        ["--profile", profile, "--message-format=json-render-diagnostics", "--package", package];
    let messages = build.args(args).read()?;
    let artifact = messages.lines().find_map(|line| serde_json::from_str::<Artifact>(line).ok());
    Ok(artifact.with_context(|| format!("{package} has no binary"))?.executable)
}

pub fn mirrorc() -> Result<Utf8PathBuf> {
    release("mirrorc")
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    pub manifest_path: Utf8PathBuf,
}

/// The workspace's packages and their dependencies. `args` are for `cargo metadata`.
pub fn packages(args: &[&str]) -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    let text = command("metadata").arg("--format-version=1").args(args).read()?;
    Ok(serde_json::from_str::<Metadata>(&text)?.packages)
}

/// A file or folder among the sources of a dependency.
pub fn path_in_package(name: &str, path: &str) -> Result<Utf8PathBuf> {
    let package = packages(&[])?.into_iter().find(|package| package.name == name);
    let package = package.with_context(|| format!("no crate depends on {name}"))?;
    Ok(package.manifest_path.with_file_name(path))
}
