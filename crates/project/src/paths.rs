use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_scan::{Digest, canonical, digest, normalize};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// `path` from `base`, with either kind of slash, and with the symbolic links followed in as much
/// of it as exists. So a folder has the same name before and after it is made.
pub fn real_path(base: &Utf8Path, path: &str) -> Utf8PathBuf {
    let path = base.join(path.replace('\\', "/"));
    let real = path
        .ancestors()
        .find_map(|ancestor| Some(canonical(ancestor)?.join(path.strip_prefix(ancestor).ok()?)));
    normalize(real.as_deref().unwrap_or(&path))
}

/// The paths of a project that lead through a symbolic link, and the build's files that it reads.
#[derive(Default)]
pub struct Links {
    followed: RefCell<BTreeSet<Utf8PathBuf>>,
    files: RefCell<BTreeMap<Utf8PathBuf, Digest>>,
}

impl Links {
    /// As [`real_path`], noting the path if that is another.
    pub fn follow(&self, base: &Utf8Path, path: &str) -> Utf8PathBuf {
        let (written, real) = (base.join(path.replace('\\', "/")), real_path(base, path));
        if normalize(&written) != real {
            self.followed.borrow_mut().insert(written);
        }
        real
    }

    /// Notes a path at which a new file would change the project. As with a link, what matters
    /// is where the path leads.
    pub fn note_absent(&self, path: Utf8PathBuf) {
        self.followed.borrow_mut().insert(path);
    }

    /// The text of a file that a build system wrote, as UTF-16 if it is MSBuild.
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
