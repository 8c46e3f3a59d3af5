//! What a run is asked to do, and what it tells of itself.

use camino::Utf8PathBuf;
use mirrorc_cache::Store;
use mirrorc_diagnostics::Diagnostic;
use mirrorc_emit::Backend;
use mirrorc_project::Overrides;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Why a stage stopped. At least one of them is an error.
pub type StageFailure = Vec<Diagnostic>;

/// Whatever is serialised here bears on the result.
#[derive(Clone, Debug, Serialize)]
pub struct RunOptions {
    pub project: Utf8PathBuf,
    pub overrides: Overrides,
    pub strict_parse: bool,
    pub deny_warnings: bool,
    /// A file to touch after every successful run, which is the target in the depfile.
    pub stamp: Option<Utf8PathBuf>,
    pub no_depfile: bool,
    /// Visual Studio takes a folder among a step's inputs for a file that is missing.
    pub depfile_without_folders: bool,
    /// Paths in the depfile start at the current folder.
    pub relative_depfile: bool,
    /// The folder for Visual Studio's tracking logs, whose output is the stamp.
    pub tracking_logs: Option<Utf8PathBuf>,
    /// All that the program has. The project says which of them run.
    #[serde(skip)]
    pub backends: &'static [&'static dyn Backend],
    /// `None` turns the cache off.
    #[serde(skip)]
    pub cache_dir: Option<Utf8PathBuf>,
    /// In MiB.
    #[serde(skip)]
    pub cache_size: u64,
    /// Compare the output instead of writing it.
    #[serde(skip)]
    pub check: bool,
    #[serde(skip)]
    pub fix: bool,
}

impl RunOptions {
    /// `None` if the cache is off.
    pub(crate) fn open_store(&self) -> Option<Arc<Store>> {
        self.cache_dir.as_deref().map(|folder| Store::new(folder, self.cache_size).into())
    }
}

#[derive(Debug, Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// `None` after an error in the input.
    pub counts: Option<RunCounts>,
    /// Why each header was parsed again, a line each.
    pub reasons: Vec<String>,
    pub written: usize,
    pub removed: usize,
    pub fixed: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunCounts {
    pub modules: usize,
    pub types: usize,
    pub properties: usize,
    pub functions: usize,
}

/// The cache of this user, shared by all projects.
pub fn default_cache_dir() -> Option<Utf8PathBuf> {
    dirs::cache_dir()?.join("mirrorc").try_into().ok()
}
