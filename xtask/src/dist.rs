//! `cargo xtask dist`: packs the SDK with the manual, the licences and the shell completions.

use crate::cross::{self, System};
use crate::{cargo, conda, docs, process::Exec, repository};
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use clap::{Args, ValueEnum};
use std::{collections::BTreeMap, fs, process::Command};

const VERSION: &str = env!("CARGO_PKG_VERSION");

const COPIED: [&str; 5] = ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE", "docs"];

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "mirrorc.bash"),
    ("zsh", "_mirrorc"),
    ("fish", "mirrorc.fish"),
    ("powershell", "mirrorc.ps1"),
];

#[derive(Args)]
pub struct Options {
    /// Build on Linux for these systems, in place of this one
    #[arg(long, value_delimiter = ',', group = "systems")]
    system: Vec<System>,
    /// Build on Linux for every system
    #[arg(long, group = "systems")]
    all: bool,
    /// Also make a conda package for each of those systems, in the channel target/dist/conda
    #[arg(long, requires = "systems")]
    conda: bool,
    /// Do not optimise the program
    #[arg(long)]
    debug: bool,
}

/// Makes the archives, and prints the path of each.
pub fn run(options: &Options) -> Result<()> {
    let profile = if options.debug { "dev" } else { "release" };
    let systems = if options.all { System::value_variants() } else { &options.system };
    // The host's own build writes the SDK and the completions, which are the same for every system.
    let local = cargo::build("mirrorc", if systems.is_empty() { profile } else { "dev" })?;
    let book = docs::build()?;
    if systems.is_empty() {
        let about = cargo::command("-vV").read()?;
        let host = about.lines().find_map(|line| line.strip_prefix("host: ")).context("no host")?;
        archive(&write_release(&local, &local, &book, host)?)?;
    }
    for &system in systems {
        let folder =
            write_release(&local, &cross::build(system, profile)?, &book, system.triple())?;
        archive(&folder)?;
        if options.conda {
            package_for_conda(&folder, system)?;
        }
    }
    Ok(())
}

/// Assembles the folder of a release around the program `shipped`, and returns it.
fn write_release(
    local: &Utf8Path,
    shipped: &Utf8Path,
    book: &Utf8Path,
    triple: &str,
) -> Result<Utf8PathBuf> {
    let dist = local.ancestors().nth(2).context("no target folder")?.join("dist");
    let folder = dist.join(format!("mirrorc-{VERSION}-{triple}"));
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }

    Command::new(local).arg("sdk").arg(&folder).exec()?;
    let in_bin =
        |program: &Utf8Path| folder.join("bin").join(program.file_name().unwrap_or("mirrorc"));
    fs::remove_file(in_bin(local))?;
    copy(shipped, &in_bin(shipped))?;
    COPIED.iter().try_for_each(|path| copy(&repository().join(path), &folder.join(path)))?;
    copy(book, &folder.join("manual"))?;
    fs::write(folder.join("LICENSE-THIRD-PARTY"), notices(triple)?)?;
    fs::create_dir(folder.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        let script = Command::new(local).args(["completions", shell]).read()?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    Ok(folder)
}

fn archive(folder: &Utf8Path) -> Result<()> {
    let (dist, name) = folder.parent().zip(folder.file_name()).context("no release folder")?;
    let archive = format!("{name}.tar.gz");
    Command::new("tar").args(["-czf", &archive, name]).current_dir(dist).exec()?;
    println!("{}", dist.join(archive));
    Ok(())
}

fn package_for_conda(folder: &Utf8Path, system: System) -> Result<()> {
    let tool = "bin/rattler-build";
    let mut build =
        Command::new(conda::environment("rattler", &["rattler-build"], tool)?.join(tool));
    build.args(["build", "--quiet", "--test=skip", "--target-platform", &system.name()]);
    build.arg("--recipe").arg(repository().join("xtask/dist/recipe.yaml"));
    build.arg("--output-dir").arg(folder.with_file_name("conda"));
    build.env("MIRRORC_VERSION", VERSION).env("MIRRORC_RELEASE", folder).read().map(drop)
}

fn copy(from: &Utf8Path, to: &Utf8Path) -> Result<()> {
    if from.is_file() {
        return Ok(fs::copy(from, to).map(drop)?);
    }
    fs::create_dir_all(to)?;
    from.read_dir_utf8()?.try_for_each(|entry| {
        let entry = entry?;
        copy(entry.path(), &to.join(entry.file_name()))
    })
}

/// The licences of the crates that are linked in, each text once.
fn notices(triple: &str) -> Result<String> {
    let tree = ["--package", "mirrorc", "--edges", "normal,no-proc-macro", "--prefix", "none"];
    let tree = cargo::command("tree").args(tree).args(["--target", triple]).read()?;
    let packages = cargo::packages(&["--filter-platform", triple])?;

    let mut list = "mirrorc holds these crates:\n\n".to_owned();
    let mut users: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for cargo::Package { name, version, license, manifest_path } in packages {
        let id = format!("{name} v{version}");
        let is_linked = tree.lines().any(|line| line.trim_end_matches(" (*)") == id);
        let Some(folder) = manifest_path.parent().filter(|_| is_linked) else { continue };
        list += &format!("{id}: {}\n", license.with_context(|| format!("{id} names no licence"))?);
        for entry in folder.read_dir_utf8()? {
            let entry = entry?;
            let file = entry.file_name().to_uppercase();
            if ["LICEN", "COPY", "NOTICE"].iter().any(|it| file.starts_with(it))
                && entry.path().is_file()
            {
                users.entry(fs::read_to_string(entry.path())?).or_default().push(name.clone());
            }
        }
    }
    let texts = users.iter().map(|(text, names)| format!("\n===== {}\n\n{text}", names.join(", ")));
    Ok(list + &texts.collect::<String>())
}
