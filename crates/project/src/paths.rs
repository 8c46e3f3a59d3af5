use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_scan::normalize;

/// `path` from `base`, with either kind of slash, and with the symbolic links followed in as much
/// of it as exists. So a folder has the same name before and after it is made.
pub fn real_path(base: &Utf8Path, path: &str) -> Utf8PathBuf {
    let path = base.join(path.replace('\\', "/"));
    let real = path.ancestors().find_map(|ancestor| {
        let real = Utf8PathBuf::try_from(dunce::canonicalize(ancestor).ok()?).ok()?;
        Some(real.join(path.strip_prefix(ancestor).ok()?))
    });
    normalize(real.as_deref().unwrap_or(&path))
}
