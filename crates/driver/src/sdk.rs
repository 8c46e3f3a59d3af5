//! Writes the C++ runtime, the CMake package and the tool itself into one folder.

use crate::options::StageFailure;
use crate::output::{replace, write_failed};
use camino::Utf8Path;
use mirrorc_emit::Backend;
use std::fs;

/// Writes only the files that differ, because a new time would make the user's build recompile.
pub fn write_sdk(folder: &Utf8Path, backends: &[&dyn Backend]) -> Result<(), StageFailure> {
    let texts = texts(backends);
    let tool = folder.join(format!("bin/mirrorc{}", std::env::consts::EXE_SUFFIX));
    let running =
        std::env::current_exe().and_then(|path| Ok((fs::read(&path)?, fs::metadata(&path)?)));
    let (program, metadata) = running.map_err(|error| write_failed(&tool, &error))?;

    // This file marks the folder as an SDK, so it is written first.
    const PACKAGE_FILE: &str = "mirrorcConfig.cmake";
    let mut files: Vec<_> =
        texts.iter().map(|(path, text)| (folder.join(path), text.as_bytes())).collect();
    files.sort_by_key(|(path, _)| !path.ends_with(PACKAGE_FILE));
    files.push((tool.clone(), &program));
    files.retain(|(path, bytes)| !fs::read(path).is_ok_and(|found| found == *bytes));
    if !folder.join(PACKAGE_FILE).exists() {
        crate::output::refuse_existing(files.iter().map(|(path, _)| path.clone()))?;
    }
    files.iter().try_for_each(|(path, bytes)| replace(path, bytes))?;
    fs::set_permissions(&tool, metadata.permissions()).map_err(|error| write_failed(&tool, &error))
}

/// Returns the path and the text of every file of the SDK but the tool.
fn texts(backends: &[&dyn Backend]) -> Vec<(String, String)> {
    let unchanged = mirrorc_embedded::runtime().into_iter().chain(mirrorc_embedded::packs());
    let mut texts: Vec<_> = unchanged.map(|file| (file.path, file.text.to_owned())).collect();
    let of_backends = backends.iter().flat_map(|backend| backend.sdk_files());
    texts.extend(of_backends.map(|&(path, text)| (path.into(), text.into())));
    for file in mirrorc_embedded::build_files() {
        texts.push((file.path, file.text.replace("@MIRRORC_VERSION@", env!("CARGO_PKG_VERSION"))));
    }
    texts.extend(crate::schemas::all().into_iter().map(|(path, text)| (path.into(), text)));
    texts
}
