//! The files that tell a build system when to run mirrorc again: a rule in Make's syntax, and the
//! tracking logs of Visual Studio.

use super::planned_file::PlannedFile;
use crate::analysis::Analysis;
use crate::options::RunOptions;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_project::real_path;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

pub const NAME: &str = "mirrorc.d";

/// Returns every file that the run read, in no particular order.
fn input_files(analysis: &Analysis, options: &RunOptions) -> Vec<Utf8PathBuf> {
    let project = &analysis.sources.project;
    // Ninja removes `..` from a path without following links, and the paths of clang's own headers
    // have both `..` and links.
    let mut folders: FxHashMap<&str, Utf8PathBuf> = FxHashMap::default();
    let externals = analysis.external_inputs.iter().flat_map(|inputs| &inputs.files).map(|file| {
        let (folder, name) = file.path.as_str().rsplit_once(['/', '\\']).unwrap_or_default();
        let resolved = || match folder.contains("..") {
            true => real_path(&options.overrides.current_dir, folder),
            false => options.overrides.current_dir.join(folder),
        };
        folders.entry(folder).or_insert_with(resolved).join(name)
    });
    let own = project.files.iter().map(|(path, _)| path);
    let headers = analysis.sources.headers.iter().filter(|header| !header.binds_library);
    let headers = headers.map(|header| &header.path);
    let library = analysis.library.iter().map(|library| &library.path);
    externals.chain(own.chain(headers).chain(library).cloned()).collect()
}

/// Returns the folders to depend on. A folder's time changes when a header is added to it, or when
/// an output in it is deleted.
fn input_folders(analysis: &Analysis, options: &RunOptions) -> Vec<Utf8PathBuf> {
    let project = &analysis.sources.project;
    // A folder that contains the output folder changes with every build, so it is left out.
    let listed =
        project.listed.iter().filter(|folder| !project.out.starts_with(folder) && folder.is_dir());
    let written =
        project.modules.iter().filter(|module| !module.reference_only && options.stamp.is_some());
    listed.chain(written.map(|module| &module.generated_dir)).cloned().collect()
}

fn sorted(paths: &[Utf8PathBuf]) -> Vec<&str> {
    let mut paths: Vec<_> = paths.iter().map(|path| path.as_str()).collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

/// Visual Studio builds a project if a file in a read log is newer than one in a write log. Each
/// log starts with a caret and the source that it is about.
pub fn tracking_logs(analysis: &Analysis, options: &RunOptions) -> Vec<PlannedFile> {
    let (Some(folder), Some(stamp)) = (&options.tracking_logs, &options.stamp) else {
        return Vec::new();
    };
    let source = &analysis.sources.project.files[0].0;
    let log = |name: &str, paths: &[&str]| {
        PlannedFile::new(folder.join(name), format!("^{source}\r\n{}\r\n", paths.join("\r\n")))
    };
    let mut inputs = input_files(analysis, options);
    inputs.extend(std::env::current_exe().ok().and_then(|tool| tool.try_into().ok()));
    vec![
        log("mirrorc.read.1.tlog", &sorted(&inputs)),
        log("mirrorc.write.1.tlog", &[stamp.as_str()]),
    ]
}

pub fn text(analysis: &Analysis, files: &[PlannedFile], options: &RunOptions) -> String {
    let mut inputs = input_files(analysis, options);
    if !options.depfile_without_folders {
        inputs.extend(input_folders(analysis, options));
    }
    let base = Some(options.overrides.current_dir.as_path()).filter(|_| options.relative_depfile);
    for input in &mut inputs {
        if let Some(relative) = base.and_then(|base| pathdiff::diff_utf8_paths(&input, base)) {
            *input = relative;
        }
    }
    let shards =
        files.iter().map(|file| &*file.path).filter(|path| path.as_str().ends_with(".gen.cpp"));
    let targets: Vec<&Utf8Path> =
        options.stamp.as_deref().map_or_else(|| shards.collect(), |stamp| vec![stamp]);
    // A build system names a target outside its own folder by its full path.
    let targets =
        targets.iter().map(|it| base.and_then(|base| it.strip_prefix(base).ok()).unwrap_or(it));
    let targets: Vec<_> = targets.map(|path| escaped(path.as_str())).collect();
    let inputs: Vec<_> = sorted(&inputs).into_iter().map(escaped).collect();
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
            // This colon follows a drive letter, which every build tool accepts without an escape.
            ':' if index == 1 => text.push(c),
            ' ' | '#' | ':' => text.extend(['\\', c]),
            '$' => text.push_str("$$"),
            '\\' => text.push('/'),
            _ => text.push(c),
        }
    }
    // Make would read a folder such as `Art (old)` as the member `old` of an archive.
    if path.ends_with(')') && Utf8Path::new(path).is_dir() {
        text += "/.";
    }
    text.into()
}
