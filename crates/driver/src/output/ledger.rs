//! The list of the files that mirrorc wrote, which are the only ones that it replaces or deletes.
//!
//! Each line is a digest in hexadecimal, a space, and a path from the output folder. Targets
//! of one build that share an output folder each keep a list of their own there.

use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_project::Project;
use mirrorc_scan::{Digest, digest, native, normalize};
use std::{collections::BTreeMap, path::MAIN_SEPARATOR};

const NAME: &str = ".mirrorc-files";

/// The digest that each file had when it was written, by absolute path.
pub type Ledger = BTreeMap<String, Digest>;

pub fn entries(ledger: &Ledger) -> impl Iterator<Item = (&str, Digest)> {
    ledger.iter().map(|(path, digest)| (path.as_str(), *digest))
}

pub fn text<'a>(root: &Utf8Path, entries: impl Iterator<Item = (&'a str, Digest)>) -> String {
    let lines = entries.map(|(path, digest)| {
        let path = Utf8Path::new(path);
        let below = path
            .as_str()
            .strip_prefix(root.as_str())
            .and_then(|rest| rest.strip_prefix(MAIN_SEPARATOR));
        let relative =
            below.map(Utf8PathBuf::from).or_else(|| pathdiff::diff_utf8_paths(path, root));
        let relative = relative.as_deref().unwrap_or(path).as_str().replace(MAIN_SEPARATOR, "/");
        format!("{:032x} {relative}\n", u128::from_be_bytes(digest))
    });
    lines.collect()
}

/// Returns the path of a project's own list.
pub fn path(project: &Project) -> Utf8PathBuf {
    let Some(target) = &project.build_target else { return project.out.join(NAME) };
    let id = u128::from_be_bytes(digest(target.as_bytes())) as u64;
    project.out.join(format!("{NAME}-{id:016x}"))
}

/// Returns the files that any target has written.
pub fn read(root: &Utf8Path) -> Ledger {
    read_lists(root, &lists_in(root))
}

/// Returns the files in the list at `own`.
pub fn read_own(root: &Utf8Path, own: &Utf8Path) -> Ledger {
    read_lists(root, &[own.to_owned()])
}

/// Returns the files in every list but the one at `own`.
pub fn read_others(root: &Utf8Path, own: &Utf8Path) -> Ledger {
    let mut lists = lists_in(root);
    lists.retain(|list| list.file_name() != own.file_name());
    read_lists(root, &lists)
}

fn lists_in(root: &Utf8Path) -> Vec<Utf8PathBuf> {
    let entries = root.read_dir_utf8().into_iter().flatten().flatten();
    let lists = entries.filter(|entry| entry.file_name().starts_with(NAME));
    lists.map(|entry| entry.into_path()).collect()
}

fn read_lists(root: &Utf8Path, lists: &[Utf8PathBuf]) -> Ledger {
    let texts = lists.iter().filter_map(|list| std::fs::read_to_string(list).ok());
    let text: String = texts.collect();
    let entries = text.lines().filter_map(|line| {
        let (digest, path) = line.split_once(' ')?;
        let path =
            if path.starts_with('.') { normalize(&root.join(path)) } else { root.join(path) };
        Some((native(path).into_string(), u128::from_str_radix(digest, 16).ok()?.to_be_bytes()))
    });
    let mut ledger = Ledger::new();
    for (path, written) in entries {
        // A path may be listed twice, by an interrupted run or by two targets. The digest that
        // matches the file on disk wins.
        let is_there = || std::fs::read(&path).is_ok_and(|found| digest(&found) == written);
        if !ledger.contains_key(&path) || is_there() {
            ledger.insert(path, written);
        }
    }
    ledger
}

/// Returns the folders that this target owns, even if another target has also written there. They
/// are the folders of the modules that it generates, except one that all modules share.
pub fn owned_folders(project: &Project) -> Vec<Utf8PathBuf> {
    let common = ["Reflection", "CSharpBindings"].map(|name| project.out.join(name));
    let modules = project.modules.iter().filter(|module| !module.reference_only);
    let folders = modules.flat_map(|module| module.output_dirs());
    folders.filter(|folder| !common.iter().any(|it| it.starts_with(folder))).cloned().collect()
}

/// Refuses a pack option that only this target has, if another target writes one of its modules.
/// Each would rewrite the module, and delete files that the other's modules need.
pub fn clash_of_targets(project: &Project) -> Option<Diagnostic> {
    let option = project.settings.own_pack_option.clone()?;
    let (owned, others) = (owned_folders(project), read_others(&project.out, &path(project)));
    let is_shared = |file: &&String| owned.iter().any(|it| Utf8Path::new(file).starts_with(it));
    let shared = others.keys().find(is_shared)?;
    let message = "this option holds for one target, but another target writes the same files";
    let help = "set it for all targets, in the `Reflection_Files.toml` of the workspace";
    let problem = Diagnostic::new(Code::InvalidProject, message).at(option).help(help);
    Some(problem.note(format!("one of them is `{shared}`")))
}
