//! What a back end gives to the driver.

use crate::{Addition, CppReplacement, GeneratedFile, RenderMemo};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Diagnostic, Span};
use mirrorc_lower::Skip;
use mirrorc_project::{Project, ProjectModule};

#[derive(Default)]
pub struct BackendOutput {
    pub files: Vec<OutputFile>,
    /// What the unity shards must gain to compile those files.
    pub additions: Vec<Addition>,
    /// What takes the place of the built-in `GENERATED_BODY()`.
    pub replacement: Option<CppReplacement>,
    /// If one is an error, the rest of the output is incomplete.
    pub diagnostics: Vec<Diagnostic>,
    /// The members that are found to be left out only as their header's files are printed. The
    /// driver warns of them, and has those headers printed in every run.
    pub skipped_in_print: Vec<Skip>,
    /// Only a back end that may read the members of any type keeps one.
    pub memo: Option<RenderMemo>,
}

/// A generated file in its place.
pub struct OutputFile {
    /// Absolute.
    pub path: Utf8PathBuf,
    /// `None` if it is the same as in the last run.
    pub text: Option<String>,
    /// As [`GeneratedFile::includes`], but absolute.
    pub includes: Vec<Utf8PathBuf>,
    /// Present if the user chose the path, which another file may then have too.
    pub chosen: Option<ChosenPath>,
}

/// How a path that the user chose came about.
pub struct ChosenPath {
    /// As it was rendered, without the folder that it starts from.
    pub path: String,
    /// Where the user wrote it.
    pub origin: Span,
    /// What it was rendered for, in words.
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
