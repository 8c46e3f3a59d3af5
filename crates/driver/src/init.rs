//! Writes a small project that builds as it is.

use crate::options::StageFailure;
use crate::output::replace;
use crate::sdk::write_sdk;
use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_emit::Backend;

#[derive(Clone, Copy)]
pub enum BuildSystem {
    CMake,
    Make,
}

/// Returns the names of the files that it wrote. If one of them exists already, it writes nothing.
pub fn init(
    folder: &Utf8Path,
    system: BuildSystem,
    backends: &[&dyn Backend],
) -> Result<Vec<&'static str>, StageFailure> {
    let mut files = vec![
        match system {
            BuildSystem::CMake => ("CMakeLists.txt", include_str!("../starter/CMakeLists.txt")),
            BuildSystem::Make => ("Makefile", include_str!("../starter/Makefile")),
        },
        ("mirrorc.toml", include_str!("../starter/mirrorc.toml")),
        ("src/Health.h", include_str!("../starter/Health.h")),
        ("src/main.cpp", include_str!("../starter/main.cpp")),
    ];
    let exists = |name: &str| folder.join(name).symlink_metadata().is_ok();
    let foreign_sdk = Some("sdk").filter(|_| !exists("sdk/mirrorcConfig.cmake"));
    let taken = files.iter().map(|(name, _)| *name).chain(foreign_sdk).filter(|name| exists(name));
    let taken: Vec<_> = taken.map(|name| format!("`{name}`")).collect();
    if !taken.is_empty() {
        let message = format!("`{folder}` has {} already", taken.join(", "));
        let help = "name a new folder; to add mirrorc to a project, begin with `mirrorc sdk DIR`";
        return Err(vec![Diagnostic::new(Code::ForeignFile, message).help(help)]);
    }
    if !exists(".gitignore") {
        files.push((".gitignore", include_str!("../starter/ignored.txt")));
    }
    write_sdk(&folder.join("sdk"), backends)?;
    files.iter().try_for_each(|(name, text)| replace(&folder.join(name), text.as_bytes()))?;
    Ok(files.into_iter().map(|(name, _)| name).chain(["sdk/"]).collect())
}
