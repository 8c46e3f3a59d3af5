//! Tools from conda-forge, which are installed once.

use crate::Runnable;
use crate::shared::{self, digest, once};
use camino::Utf8PathBuf;
use std::{fs, process::Command};

/// Installs `packages` once, and returns their folder. The list may begin with options for
/// micromamba.
pub fn environment(packages: &[&str]) -> Utf8PathBuf {
    let folder = shared::path(&format!("conda-{}", digest(packages)));
    // An environment records its own path, so it cannot be made elsewhere and then renamed.
    once(&folder.with_extension("made"), |made| {
        let mut install = Command::new("micromamba");
        install.args(["create", "--yes", "--override-channels", "--channel=conda-forge"]);
        install.arg(format!("--prefix={folder}")).args(packages).run().success();
        fs::write(made, "").unwrap();
    });
    folder
}
