//! The paths whose changes make `mirrorc watch` run again.

use crate::options::RunOptions;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::Diagnostic;
use mirrorc_project::{Project, is_header_name, real_path};
use std::collections::BTreeSet;

/// The paths to watch. Too many are better than too few, because a run with nothing to do costs
/// little. No input is ever removed, so the headers are still watched while the project file is
/// broken.
#[derive(Default)]
pub struct RunInputs {
    /// Files and folders, some of which may not exist.
    paths: BTreeSet<Utf8PathBuf>,
    /// The folders that runs write to.
    outputs: BTreeSet<Utf8PathBuf>,
    /// The files that the last run wrote.
    written: BTreeSet<Utf8PathBuf>,
}

impl RunInputs {
    /// Adds the project's current inputs, and those of the run that reported `diagnostics`.
    pub fn update(&mut self, options: &RunOptions, diagnostics: &[Diagnostic]) {
        let here = &options.overrides.current_dir;
        self.paths.insert(here.join(&options.project));
        self.paths.insert(real_path(here, options.project.as_str()));
        self.outputs.extend(options.cache_dir.iter().map(|it| real_path(here, it.as_str())));

        let errors = diagnostics.iter().filter(|it| it.is_error());
        let notes = errors.clone().flat_map(|it| &it.notes).map(|note| &note.span);
        let blamed =
            errors.clone().map(|it| &it.span).chain(notes).flatten().map(|span| &*span.file);
        // A message names a missing file between backticks.
        let missed = errors.clone().flat_map(|it| it.message.split('`')).map(Utf8Path::new);
        let named = blamed.chain(missed).filter(|path| path.is_absolute());
        self.paths.extend(named.map(|path| real_path(here, path.as_str())));

        let unfound: Vec<_> = errors.filter_map(unfound_include).collect();
        let beside = unfound.iter().map(|(name, includer)| includer.with_file_name(name));
        self.paths.extend(beside.map(|path| real_path(here, path.as_str())));

        let Ok(project) = Project::load(&options.project, &options.overrides) else { return };
        self.paths.extend(read_by_last_run(&project.out).iter().map(|path| here.join(path)));
        self.written = crate::output::written(&project.out).into_keys().map(Into::into).collect();
        self.paths.extend(project.files.into_iter().map(|(path, _)| path));
        self.paths.extend(project.listed.into_iter().chain(project.links));
        for module in project.modules {
            for folder in module.compile.search.folders(false) {
                self.paths.extend(unfound.iter().map(|(name, _)| real_path(folder, name)));
                self.paths.insert(folder.clone());
            }
            self.paths.extend(module.headers);
            self.outputs.extend([module.generated_dir, module.csharp_dir, module.csharp_types_dir]);
        }
        // The output folder may also contain the sources, and must then be watched like any other.
        self.outputs.insert(project.out);
        self.outputs.retain(|out| !self.paths.iter().any(|it| it.starts_with(out) && it.is_file()));
    }

    /// Returns the folders to watch. A watch on a file itself would be lost when an editor saves by
    /// renaming.
    pub fn folders(&self) -> BTreeSet<&Utf8Path> {
        let own = self.paths.iter().filter(|path| !self.is_output(path)).chain(&self.written);
        own.filter_map(|path| path.ancestors().find(|it| it.is_dir())).collect()
    }

    /// Whether a change at `path` may require another run.
    pub fn is_affected_by(&self, path: &Utf8Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        let is_or_contains = |known: &BTreeSet<Utf8PathBuf>| {
            known.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path))
        };
        let is_likely = || {
            is_header_name(name)
                || matches!(path.extension(), Some("toml" | "jinja" | "bro"))
                || path.is_dir()
        };
        // An output that someone edits, as in a debugger, is left to the next run.
        let is_lost =
            (is_or_contains(&self.written) || is_or_contains(&self.outputs)) && !path.exists();
        let is_input = || is_or_contains(&self.paths) || (!name.starts_with('.') && is_likely());
        is_lost || (!self.is_output(path) && is_input())
    }

    fn is_output(&self, path: &Utf8Path) -> bool {
        path.ancestors().skip(1).any(|folder| self.outputs.contains(folder))
    }
}

/// Returns the name that clang could not find, and the file that includes it.
fn unfound_include(error: &Diagnostic) -> Option<(&str, &Utf8Path)> {
    let (before, _) = error.message.split_once("' file not found")?;
    Some((before.rsplit_once('\'')?.1, &error.span.as_ref()?.file))
}

/// Returns the inputs in the depfile, which is the only record of the third-party headers. It ends
/// with an empty rule for each input.
fn read_by_last_run(out: &Utf8Path) -> Vec<String> {
    let text = std::fs::read_to_string(out.join(crate::output::DEPFILE_NAME)).unwrap_or_default();
    let rules = text.lines().filter_map(|line| line.strip_suffix(':'));
    rules.map(|path| path.replace('\\', "").replace("$$", "$")).collect()
}
