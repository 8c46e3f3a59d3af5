//! The rule, in Make's syntax, that tells a build system when to run mirrorc again.

use super::planned::Planned;
use crate::analysis::Analysis;
use crate::options::Options;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_project::real_path;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

pub fn text(analysis: &Analysis, files: &[Planned], options: &Options) -> String {
    let project = &analysis.sources.project;
    // Ninja removes `..` from a path without regard to links, and clang's own folders have both.
    let mut folders: FxHashMap<&str, Utf8PathBuf> = FxHashMap::default();
    let externals = analysis.footprints.iter().flat_map(|footprint| &footprint.files).map(|file| {
        let (folder, name) = file.path.as_str().rsplit_once(['/', '\\']).unwrap_or_default();
        let resolved = || match folder.contains("..") {
            true => real_path(&options.overrides.current_dir, folder),
            false => options.overrides.current_dir.join(folder),
        };
        folders.entry(folder).or_insert_with(resolved).join(name)
    });
    let externals: Vec<_> = externals.collect();

    // A folder's time tells of a header that is added, or of output that is deleted. One that holds
    // the output folder changes with every build.
    let listed =
        project.listed.iter().filter(|folder| !project.out.starts_with(folder) && folder.is_dir());
    let written =
        project.modules.iter().filter(|module| !module.reference_only && options.stamp.is_some());
    let own = project
        .files
        .iter()
        .map(|(path, _)| path)
        .chain(analysis.sources.headers.iter().map(|h| &h.path));
    let inputs =
        own.chain(&externals).chain(listed).chain(written.map(|module| &module.generated_dir));
    let mut inputs: Vec<_> =
        inputs.chain(analysis.library.iter().map(|it| &it.path)).map(|it| it.as_str()).collect();
    inputs.sort_unstable();
    inputs.dedup();

    let shards =
        files.iter().map(|file| &*file.path).filter(|path| path.as_str().ends_with(".gen.cpp"));
    let targets: Vec<&Utf8Path> =
        options.stamp.as_deref().map_or_else(|| shards.collect(), |stamp| vec![stamp]);
    let targets: Vec<_> = targets.iter().map(|path| escaped(path.as_str())).collect();
    let inputs: Vec<_> = inputs.into_iter().map(escaped).collect();
    // Without a rule of its own, an input that is deleted would stop Make.
    let (targets, needed) = (targets.join(" \\\n"), inputs.join(" \\\n  "));
    format!("{targets}: \\\n  {needed}\n\n{}:\n", inputs.join(":\n"))
}

fn escaped(path: &str) -> Cow<'_, str> {
    let is_special = |byte| matches!(byte, b' ' | b'#' | b':' | b'$' | b'\\' | b')');
    if !path.bytes().any(is_special) {
        return path.into();
    }
    let mut text = String::new();
    for (index, c) in path.char_indices() {
        match c {
            // A drive, which every reader knows as it is.
            ':' if index == 1 => text.push(c),
            ' ' | '#' | ':' => text.extend(['\\', c]),
            '$' => text.push_str("$$"),
            '\\' => text.push('/'),
            _ => text.push(c),
        }
    }
    // Make would take a folder such as `Art (old)` for the member `old` of an archive.
    if path.ends_with(')') && Utf8Path::new(path).is_dir() {
        text += "/.";
    }
    text.into()
}
