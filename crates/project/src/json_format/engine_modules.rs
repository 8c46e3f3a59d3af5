//! Adds the engine's modules to the file of a game. A game has a workspace of its own, so the
//! Premake build lists only their include folders.

use super::JsonProject;
use super::engine_flags::runtime_folder;
use crate::paths::TrackedPaths;
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::BTreeSet;

/// Each module that a game may include, and the path to its headers relative to those of `Runtime`.
const MODULES: [(&str, &str); 2] = [("Runtime", "."), ("Editor", "../../Editor/Source")];

/// Returns a reference-only project for each engine module that `listed` can include but lacks.
pub fn missing(listed: &[JsonProject], base: &Utf8Path, links: &TrackedPaths) -> Vec<JsonProject> {
    if listed.iter().any(|project| project.name == "Runtime") {
        return Vec::new();
    }
    // The file's order is not fixed, and must not decide whose flags the engine is parsed with.
    let mut by_name: Vec<_> = listed.iter().collect();
    by_name.sort_by_key(|project| &project.name);
    let runtime = by_name.iter().find_map(|it| runtime_folder(&it.include_dirs, base, links));
    let Some(runtime) = runtime else { return Vec::new() };
    let header_dirs = header_dirs(listed, base);
    let is_listed = |folder: &Utf8Path| header_dirs.iter().any(|it| it.starts_with(folder));
    if is_listed(&runtime) {
        return Vec::new();
    }

    let folders = MODULES.map(|(_, path)| crate::real_path(&runtime, path));
    let mut missing = Vec::new();
    for (index, (name, _)) in MODULES.into_iter().enumerate() {
        let folder = &folders[index];
        let include_dirs = |project: &JsonProject| -> Vec<Utf8PathBuf> {
            project.include_dirs.iter().map(|it| links.follow(base, it)).collect()
        };
        let Some(user) = by_name.iter().find(|it| include_dirs(it).contains(folder)) else {
            continue;
        };
        if is_listed(folder) || listed.iter().any(|it| it.name.eq_ignore_ascii_case(name)) {
            continue;
        }

        // The module must not be able to include the game's headers, or those of later engine
        // modules.
        let mut own_dirs = include_dirs(user);
        own_dirs.retain(|it| !is_listed(it) && !folders[index + 1..].contains(it));
        let generated_dir = own_dirs.iter().find(|it| it.ends_with(format!("Reflection/{name}")));
        missing.push(JsonProject {
            name: name.to_owned(),
            path: folder.to_string(),
            is_searched: true,
            include_dirs: own_dirs.iter().map(ToString::to_string).collect(),
            definitions: user.definitions.clone(),
            force_includes: user.force_includes.clone(),
            generated_dir: generated_dir.map(ToString::to_string),
            reference_only: Some(true),
            ..JsonProject::default()
        });
    }
    missing
}

/// Returns the folders that contain the projects' headers, with symbolic links resolved.
fn header_dirs(projects: &[JsonProject], base: &Utf8Path) -> Vec<Utf8PathBuf> {
    let files = projects.iter().flat_map(|project| &project.files);
    let folders: BTreeSet<_> =
        files.map(|file| file.rsplit_once(['/', '\\']).map_or(".", |(folder, _)| folder)).collect();
    folders.into_iter().map(|folder| crate::real_path(base, folder)).collect()
}
