//! `cargo xtask dist`: the SDK, with what a release owes its users.

use crate::{cargo, process::Exec, repository};
use anyhow::{Context, Result};
use camino::Utf8Path;
use std::{collections::BTreeMap, fs, process::Command};

const COPIED: [&str; 5] = ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE", "docs"];

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "mirrorc.bash"),
    ("zsh", "_mirrorc"),
    ("fish", "mirrorc.fish"),
    ("powershell", "mirrorc.ps1"),
];

/// Prints the path of the archive.
pub fn run(debug: bool) -> Result<()> {
    let mirrorc = cargo::build("mirrorc", if debug { "dev" } else { "release" })?;
    let version = Command::new(&mirrorc).arg("--version").read()?.trim().replace(' ', "-");
    let about = cargo::command("-vV").read()?;
    let host = about.lines().find_map(|line| line.strip_prefix("host: ")).context("no host")?;
    let name = format!("{version}-{host}");
    let dist = mirrorc.ancestors().nth(2).context("no target folder")?.join("dist");
    let folder = dist.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }

    Command::new(&mirrorc).arg("sdk").arg(&folder).exec()?;
    COPIED.iter().try_for_each(|path| copy(&repository().join(path), &folder.join(path)))?;
    fs::write(folder.join("LICENSE-THIRD-PARTY"), notices(host)?)?;
    fs::create_dir(folder.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        let script = Command::new(&mirrorc).args(["completions", shell]).read()?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    let archive = format!("{name}.tar.gz");
    Command::new("tar").args(["-czf", &archive, &name]).current_dir(&dist).exec()?;
    println!("{}", dist.join(archive));
    Ok(())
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
fn notices(host: &str) -> Result<String> {
    let tree = ["--package", "mirrorc", "--edges", "normal,no-proc-macro", "--prefix", "none"];
    let tree = cargo::command("tree").args(tree).read()?;
    let packages = cargo::packages(&["--filter-platform", host])?;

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
