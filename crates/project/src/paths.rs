use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_scan::{Digest, canonical, digest, normalize};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// Resolves `path`, which may use either slash, against `base`. It follows symbolic links in as
/// much of the path as exists, so a folder has the same name before and after it is created.
pub fn real_path(base: &Utf8Path, path: &str) -> Utf8PathBuf {
    let path = base.join(path.replace('\\', "/"));
    let real = path
        .ancestors()
        .find_map(|ancestor| Some(canonical(ancestor)?.join(path.strip_prefix(ancestor).ok()?)));
    normalize(real.as_deref().unwrap_or(&path))
}

/// Records the paths of a project that go through a symbolic link, and the build system's files
/// that were read. The project must be loaded again if one of them changes.
#[derive(Default)]
pub struct TrackedPaths {
    followed: RefCell<BTreeSet<Utf8PathBuf>>,
    files: RefCell<BTreeMap<Utf8PathBuf, Digest>>,
}

impl TrackedPaths {
    /// Like [`real_path`], but records the path if it goes through a symbolic link.
    pub fn follow(&self, base: &Utf8Path, path: &str) -> Utf8PathBuf {
        let (written, real) = (base.join(path.replace('\\', "/")), real_path(base, path));
        if normalize(&written) != real {
            self.followed.borrow_mut().insert(written);
        }
        real
    }

    /// Records a path at which a new file would change the project. It is watched like a link,
    /// because what it resolves to changes when the file appears.
    pub fn note_absent(&self, path: Utf8PathBuf) {
        self.followed.borrow_mut().insert(path);
    }

    /// Reads and records a file that a build system wrote. MSBuild writes UTF-16, so that is
    /// accepted.
    pub fn read(&self, path: &Utf8Path, what: &str) -> Result<String> {
        let bytes = std::fs::read(path).map_err(|error| {
            let code = if path.exists() { Code::UnreadableInput } else { Code::MissingInput };
            Diagnostic::new(code, format!("cannot read {what} `{path}`: {error}"))
                .help("correct the path, or have the build system write the file first")
        })?;
        self.files.borrow_mut().insert(path.to_owned(), digest(&bytes));
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            _ => Err(Diagnostic::new(Code::WrongEncoding, format!("{what} `{path}` is not UTF-8"))
                .help("write it as UTF-8, or as UTF-16 with a byte-order mark")
                .into()),
        }
    }

    pub fn files(&self) -> BTreeMap<Utf8PathBuf, Digest> {
        self.files.take()
    }

    pub fn into_paths(self) -> Vec<Utf8PathBuf> {
        self.followed.into_inner().into_iter().collect()
    }
}
