//! Writes the C++ runtime, the CMake package and the tool itself into one folder.

use crate::options::Failure;
use crate::output::{replace, write_failed};
use camino::{Utf8Path, Utf8PathBuf};
use include_dir::{Dir, include_dir};
use std::fs;

static PACKAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/sdk");

const VERSION: &str = include_str!("../version.cmake");

/// Leaves alone each file that is as it should be, since a new time would rebuild its users.
pub fn write_sdk(folder: &Utf8Path) -> Result<(), Failure> {
    let version = VERSION.replace("@MIRRORC_VERSION@", env!("CARGO_PKG_VERSION"));
    let schemas = crate::schemas::all();
    let runtime =
        crate::runtime::files().map(|file| (Utf8PathBuf::from(file.path), file.text.as_bytes()));
    let mut files: Vec<_> = runtime.collect();
    files.push(("mirrorcConfigVersion.cmake".into(), version.as_bytes()));
    let packs = mirrorc_project::pack::SHIPPED_PACKS.iter();
    files.extend(packs.map(|(path, text)| (path.into(), text.as_bytes())));
    files.extend(schemas.iter().map(|(path, text)| (path.into(), text.as_bytes())));
    let mut pending = vec![&PACKAGE];
    while let Some(dir) = pending.pop() {
        pending.extend(dir.dirs());
        files.extend(dir.files().filter_map(|file| {
            let path = Utf8Path::from_path(file.path())?;
            Some((path.strip_prefix("root").unwrap_or(path).to_owned(), file.contents()))
        }));
    }

    let tool = folder.join(format!("bin/mirrorc{}", std::env::consts::EXE_SUFFIX));
    let running =
        std::env::current_exe().and_then(|path| Ok((fs::read(&path)?, fs::metadata(&path)?)));
    let (program, metadata) = running.map_err(|error| write_failed(&tool, &error))?;

    // The package's file says that the folder is an SDK, so it is written first.
    const PACKAGE_FILE: &str = "mirrorcConfig.cmake";
    files.sort_by_key(|(path, _)| path != PACKAGE_FILE);
    let placed = files.into_iter().map(|(path, bytes)| (folder.join(path), bytes));
    let mut files: Vec<_> = placed.chain([(tool.clone(), &*program)]).collect();
    files.retain(|(path, bytes)| !fs::read(path).is_ok_and(|found| found == *bytes));
    if !folder.join(PACKAGE_FILE).exists() {
        crate::output::refuse_existing(files.iter().map(|(path, _)| path.clone()))?;
    }
    files.iter().try_for_each(|(path, bytes)| replace(path, bytes))?;
    fs::set_permissions(&tool, metadata.permissions()).map_err(|error| write_failed(&tool, &error))
}
