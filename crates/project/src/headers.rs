//! Finds the headers of each module.

use crate::ProjectModule;
use crate::Spanned;
use crate::draft::ProjectDraft;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic};
use rustc_hash::FxHashMap;
use std::path::{MAIN_SEPARATOR, Path};
use walkdir::WalkDir;

const EXTENSIONS: [&str; 10] = ["h", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tpp", "inc", "bro"];

/// The search finds these too, but only so that a marker in one can be refused.
const MODULE_INTERFACES: [&str; 7] = ["cppm", "ixx", "ccm", "cxxm", "c++m", "mpp", "mxx"];

/// The rank of a header that a module lists in `headers`. It beats every folder and `exclude`.
const NAMED: usize = usize::MAX;

/// Whether the search treats a file of this name as a header.
pub fn is_header_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(stem, extension)| {
        EXTENSIONS
            .iter()
            .chain(&MODULE_INTERFACES)
            .any(|known| known.eq_ignore_ascii_case(extension))
            && !stem.ends_with(".generated")
    })
}

pub fn is_module_interface(path: &Utf8Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    MODULE_INTERFACES.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

struct HeaderSearch<'a> {
    draft: &'a ProjectDraft,
    real_folders: FxHashMap<String, Utf8PathBuf>,
    listed: Vec<Utf8PathBuf>,
    problems: Vec<Diagnostic>,
}

/// Fills in [`ProjectModule::headers`], and returns the folders that were searched. A header goes
/// to the first module that lists it, or else to the module with the nearest folder above it.
pub fn assign(
    draft: &ProjectDraft,
    modules: &mut [ProjectModule],
) -> Result<Vec<Utf8PathBuf>, Vec<Diagnostic>> {
    let mut search = HeaderSearch {
        draft,
        real_folders: FxHashMap::default(),
        listed: vec![],
        problems: vec![],
    };
    let mut owners: FxHashMap<String, (usize, usize)> = FxHashMap::default();
    for (id, (written, module)) in draft.modules.iter().zip(&*modules).enumerate() {
        let excluded = written.exclude.iter().filter(|path| !path.is_empty());
        let excluded: Vec<_> = excluded.map(|path| draft.path(path)).collect();
        let mut claim = |header: Utf8PathBuf, rank: usize| {
            if rank == NAMED || !excluded.iter().any(|path| header.starts_with(path)) {
                let owner = owners.entry(header.into_string()).or_insert((id, rank));
                *owner = if rank > owner.1 { (id, rank) } else { *owner };
            }
        };
        for header in written.headers.iter().filter_map(|name| search.named(name)) {
            claim(header, NAMED);
        }
        if let (Some(folder), Some(name), true) = (&module.path, &written.path, written.searched) {
            let earlier = modules[..id].iter().find(|other| other.path == module.path);
            let shared = earlier.filter(|_| excluded.is_empty());
            for header in search.below(name, folder, shared, &excluded) {
                claim(header, folder.as_str().len());
            }
        }
        for name in written.header_dirs.iter().filter(|name| !name.get_ref().is_empty()) {
            let folder = draft.path(name.get_ref());
            if folder.is_dir() {
                for header in search.below(name, &folder, None, &excluded) {
                    claim(header, folder.as_str().len());
                }
            } else {
                search.listed.push(folder);
            }
        }
    }
    if !search.problems.is_empty() {
        return Err(search.problems);
    }
    for (header, (id, _)) in owners {
        modules[id].headers.push(header.into());
    }
    for module in modules {
        // The order decides the text of the translation unit, so it must be the same on every
        // system.
        module.headers.sort_by_cached_key(|path| path.as_str().replace(MAIN_SEPARATOR, "/"));
    }
    Ok(search.listed)
}

impl HeaderSearch<'_> {
    fn named(&mut self, name: &Spanned<String>) -> Option<Utf8PathBuf> {
        let written = name.get_ref().replace('\\', "/");
        let (folder, file) = written.split_at(written.rfind('/').map_or(0, |slash| slash + 1));
        if file.is_empty() || file.ends_with(".generated.h") {
            return None;
        }
        let real = self.real_folders.entry(folder.to_owned());
        let path = real.or_insert_with(|| self.draft.path(folder)).join(file);
        match path.symlink_metadata() {
            Ok(metadata) if metadata.is_symlink() => Some(self.draft.path(path.as_str())),
            Ok(_) if mirrorc_scan::FOLDS_CASE => mirrorc_scan::canonical(&path),
            Ok(_) => Some(path),
            Err(error) => {
                self.cannot_read(name, &path, &error);
                None
            }
        }
    }

    fn below(
        &mut self,
        written: &Spanned<String>,
        folder: &Utf8Path,
        shared_with: Option<&ProjectModule>,
        excluded: &[Utf8PathBuf],
    ) -> Vec<Utf8PathBuf> {
        let mut headers = Vec::new();
        let problem = match shared_with {
            Some(other) => Some(format!("module `{}` has the same `path`", other.name)),
            None => folder.is_file().then(|| format!("`{folder}` is a file, not a folder")),
        };
        if let Some(problem) = problem {
            let help = "give each module a folder of its own, or list its `headers`";
            self.problems.push(self.draft.invalid(written, problem).help(help));
            return headers;
        }
        let out = &self.draft.out;
        let wanted = |entry: &walkdir::DirEntry| {
            let skipped = is_hidden(entry.path())
                || (entry.file_type().is_dir()
                    && [out].into_iter().chain(excluded).any(|path| entry.path() == path));
            entry.depth() == 0 || !skipped
        };
        let mut met_link = false;
        for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(wanted) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.walk_failed(written, &error);
                    continue;
                }
            };
            met_link |= entry.path_is_symlink();
            let is_folder = entry.file_type().is_dir();
            if !is_folder && !is_header_name(&entry.file_name().to_string_lossy()) {
                continue;
            }
            match Utf8PathBuf::try_from(entry.into_path()) {
                Ok(path) if is_folder => self.listed.push(path),
                Ok(path) if met_link => headers.push(self.draft.path(path.as_str())),
                Ok(path) => headers.push(path),
                Err(_) if is_folder => {}
                Err(error) => {
                    let message = format!("the name `{}` is not UTF-8", error.as_path().display());
                    let problem = Diagnostic::new(Code::UnreadableInput, message).help("rename it");
                    self.problems.push(problem.at(self.draft.file.locate(written)));
                }
            }
        }
        headers
    }

    /// Reports an error of the search. A cycle of links hides no header, and neither does a
    /// dangling link that is not named like one, so those are ignored.
    fn walk_failed(&mut self, written: &Spanned<String>, error: &walkdir::Error) {
        let (Some(path), Some(cause)) = (error.path(), error.io_error()) else { return };
        let name = path.to_string_lossy();
        let dangles = error.depth() > 0 && cause.kind() == std::io::ErrorKind::NotFound;
        if !dangles || (is_header_name(&name) && !is_hidden(path)) {
            self.cannot_read(written, Utf8Path::new(&name), cause);
        }
    }

    fn cannot_read(&mut self, written: &Spanned<String>, path: &Utf8Path, error: &std::io::Error) {
        let problem = match error.kind() {
            std::io::ErrorKind::NotFound => {
                Diagnostic::new(Code::MissingInput, format!("`{path}` does not exist"))
                    .help("correct the path; a relative one starts at the project file's folder")
            }
            _ => Diagnostic::new(Code::UnreadableInput, format!("cannot read `{path}`: {error}"))
                .help("make it readable, or leave it out with `exclude`"),
        };
        self.problems.push(problem.at(self.draft.file.locate(written)));
    }
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
