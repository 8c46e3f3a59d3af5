//! The output that a back end returns to the driver.

use crate::{Addition, CppReplacement, GeneratedFile, RenderMemo};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Diagnostic, Span};
use mirrorc_lower::Skip;
use mirrorc_project::{Project, ProjectModule};

#[derive(Default)]
pub struct BackendOutput {
    pub files: Vec<OutputFile>,
    /// The code that the shards need in order to compile those files.
    pub additions: Vec<Addition>,
    /// The replacement for the built-in `GENERATED_BODY()`.
    pub replacement: Option<CppReplacement>,
    /// If one is an error, the rest of the output is incomplete.
    pub diagnostics: Vec<Diagnostic>,
    /// The skipped members that the back end discovers only while it prints their header's files.
    /// The driver warns of them, and prints those headers again in every run.
    pub skipped_in_print: Vec<Skip>,
    /// Only a back end that may read the members of any type has a memo.
    pub memo: Option<RenderMemo>,
}

/// A generated file with its absolute path.
pub struct OutputFile {
    pub path: Utf8PathBuf,
    /// The text is `None` if it is the same as in the last run.
    pub text: Option<String>,
    /// The absolute paths of [`GeneratedFile::includes`].
    pub includes: Vec<Utf8PathBuf>,
    /// This is present if the user chose the path, which may then collide with that of another
    /// file.
    pub chosen: Option<ChosenPath>,
}

/// The origin of a path that the user chose, for diagnostics.
pub struct ChosenPath {
    /// The path as it was rendered, without the folder that it is relative to.
    pub path: String,
    /// The place where the user wrote it.
    pub origin: Span,
    /// A description of the thing that it was rendered for.
    pub subject: String,
}

impl OutputFile {
    pub fn new(path: Utf8PathBuf, text: String) -> Self {
        Self { path, text: Some(text), includes: Vec::new(), chosen: None }
    }

    /// Puts each file, given by its path and its text, below `folder` in the output folder.
    pub fn below(project: &Project, folder: &str, files: Vec<(String, String)>) -> Vec<Self> {
        let folder = project.out.join(folder);
        files.into_iter().map(|(path, text)| Self::new(folder.join(path), text)).collect()
    }

    /// Puts each file into the `folder` of its module.
    pub fn in_modules(
        project: &Project,
        folder: fn(&ProjectModule) -> &Utf8PathBuf,
        files: Vec<GeneratedFile>,
    ) -> Vec<Self> {
        let place = |file: GeneratedFile| {
            let folder = folder(project.modules.iter().find(|it| it.name == file.module)?);
            let includes = file.includes.iter().map(|path| folder.join(path)).collect();
            Some(Self { includes, ..Self::new(folder.join(file.path), file.text) })
        };
        files.into_iter().filter_map(place).collect()
    }
}
