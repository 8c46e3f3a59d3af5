//! Paths are compared as text, so each file must have one spelling: that of [`canonical`].

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

/// Whether file names on this system are usually case-insensitive.
pub const FOLDS_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// Removes `.` and `..` from a path without asking the file system.
pub fn normalize(path: &Utf8Path) -> Utf8PathBuf {
    let mut normal = Utf8PathBuf::new();
    for component in path.components() {
        match component {
            Utf8Component::CurDir => {}
            Utf8Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

/// Converts every separator to this system's own, which `join` does not do.
pub fn native(path: Utf8PathBuf) -> Utf8PathBuf {
    if cfg!(windows) { path.as_str().replace('/', "\\").into() } else { path }
}

/// Returns the path of an existing file or folder, with symbolic links resolved and with the letter
/// case that it has on disk.
pub fn canonical(path: &Utf8Path) -> Option<Utf8PathBuf> {
    let real = path.canonicalize_utf8().ok()?;
    Some(without_verbatim_prefix(real.as_str()).map_or(real, Into::into))
}

/// Removes Windows's `\\?\` prefix. Rust and clang both add it again if a path is too long.
fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.get(1..2) == Some(":")).then(|| rest.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_lose_the_verbatim_prefix() {
        for (path, plain) in [
            (r"\\?\C:\Game\A.h", Some(r"C:\Game\A.h")),
            (r"\\?\UNC\farm\src\A.h", Some(r"\\farm\src\A.h")),
            (r"\\?\Volume{1}\A.h", None),
            ("/game/A.h", None),
        ] {
            assert_eq!(without_verbatim_prefix(path).as_deref(), plain);
        }
    }
}
