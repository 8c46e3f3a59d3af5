use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_scan::{canonical, normalize};
use std::{cell::RefCell, collections::BTreeSet};

/// `path` from `base`, with either kind of slash, and with the symbolic links followed in as much
/// of it as exists. So a folder has the same name before and after it is made.
pub fn real_path(base: &Utf8Path, path: &str) -> Utf8PathBuf {
    let path = base.join(path.replace('\\', "/"));
    let real = path
        .ancestors()
        .find_map(|ancestor| Some(canonical(ancestor)?.join(path.strip_prefix(ancestor).ok()?)));
    normalize(real.as_deref().unwrap_or(&path))
}

/// The paths of a project that lead through a symbolic link.
#[derive(Default)]
pub struct Links(RefCell<BTreeSet<Utf8PathBuf>>);

impl Links {
    /// As [`real_path`], noting the path if that is another.
    pub fn follow(&self, base: &Utf8Path, path: &str) -> Utf8PathBuf {
        let (written, real) = (base.join(path.replace('\\', "/")), real_path(base, path));
        if normalize(&written) != real {
            self.0.borrow_mut().insert(written);
        }
        real
    }

    pub fn into_paths(self) -> Vec<Utf8PathBuf> {
        self.0.into_inner().into_iter().collect()
    }
}
