//! The options of a run, and its report.

use camino::Utf8PathBuf;
use mirrorc_cache::Store;
use mirrorc_diagnostics::Diagnostic;
use mirrorc_emit::Backend;
use mirrorc_project::Overrides;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The diagnostics that stopped a stage. At least one of them is an error.
pub type StageFailure = Vec<Diagnostic>;

/// The options of a run. The serialized fields affect the result, and are part of the cache's keys.
#[derive(Clone, Debug, Serialize)]
pub struct RunOptions {
    pub project: Utf8PathBuf,
    pub overrides: Overrides,
    pub strict_parse: bool,
    pub deny_warnings: bool,
    /// A file to touch after every successful run, which is the target in the depfile.
    pub stamp: Option<Utf8PathBuf>,
    pub no_depfile: bool,
    /// Visual Studio treats a folder among a build step's inputs as a missing file.
    pub depfile_without_folders: bool,
    /// Whether paths in the depfile are relative to the current folder.
    pub relative_depfile: bool,
    /// The folder for Visual Studio's tracking logs, whose output is the stamp.
    pub tracking_logs: Option<Utf8PathBuf>,
    /// Every back end that the program has. The project says which of them run.
    #[serde(skip)]
    pub backends: &'static [&'static dyn Backend],
    /// `None` turns the cache off.
    #[serde(skip)]
    pub cache_dir: Option<Utf8PathBuf>,
    /// The size limit of the cache, in MiB.
    #[serde(skip)]
    pub cache_size: u64,
    /// Whether to compare the output instead of writing it.
    #[serde(skip)]
    pub check: bool,
    #[serde(skip)]
    pub fix: bool,
}

impl RunOptions {
    /// Opens the cache, or returns `None` if it is off.
    pub(crate) fn open_store(&self) -> Option<Arc<Store>> {
        self.cache_dir.as_deref().map(|folder| Store::new(folder, self.cache_size).into())
    }
}

#[derive(Debug, Default)]
pub struct RunReport {
    pub diagnostics: Vec<Diagnostic>,
    /// This is `None` after an error in the input.
    pub counts: Option<RunCounts>,
    /// One line for each header that was parsed again, with the reason.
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

/// Returns this user's cache folder, which all projects share.
pub fn default_cache_dir() -> Option<Utf8PathBuf> {
    dirs::cache_dir()?.join("mirrorc").try_into().ok()
}
