//! Finds libclang and its built-in headers, without loading it.

use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_scan::canonical;

pub const OLDEST_CLANG: u32 = 19;

pub(crate) const INSTALL: &str = "install libclang 19 or later with its built-in headers (Debian and \
    Ubuntu: `apt install libclang1-19 libclang-common-19-dev`; Fedora: `dnf install clang-libs`; \
    macOS: `brew install llvm`; Windows: `winget install LLVM.LLVM`), or set LIBCLANG_PATH to it";

/// The libclang shared library that the workers load.
#[derive(Clone, Debug)]
pub struct Libclang {
    pub path: Utf8PathBuf,
    /// The folders in which a new file could change the choice.
    pub searched: Vec<Utf8PathBuf>,
}

impl Libclang {
    /// Returns the library that `LIBCLANG_PATH` names, or else the newest one that has its built-in
    /// headers. In a tie the system's copy loses, since the other was installed on purpose.
    pub fn find() -> Result<Self> {
        let chosen = std::env::var("LIBCLANG_PATH").ok().filter(|path| !path.is_empty());
        let chosen = chosen.map(Utf8PathBuf::from);
        if let Some(path) = chosen.as_deref().filter(|path| path.is_file()).and_then(canonical) {
            // The path may be a link that an upgrade redirects, so it is watched.
            return Ok(Self { path, searched: chosen.into_iter().collect() });
        }
        let searched = chosen.clone().map_or_else(usual_folders, |folder| vec![folder]);
        let named = searched.iter().flat_map(|folder| entries(folder, is_libclang));
        let mut found: Vec<_> = named.filter_map(|path| canonical(&path)).collect();
        found.sort();
        found.dedup();
        // A library of unknown version is accepted. The worker checks the version after loading it.
        let version = |path: &Utf8Path| version_in_name(path).or_else(|| version_of_headers(path));
        let rank = |path: &Utf8PathBuf| match version(path) {
            Some(old) if old < OLDEST_CLANG => None,
            Some(version) => {
                Some((resource_dir(path, version).is_some(), version, !path.starts_with("/usr")))
            }
            None => Some((true, 0, false)),
        };
        if let Some((_, path)) = found.iter().filter_map(|path| Some((rank(path)?, path))).max() {
            return Ok(Self { path: path.clone(), searched });
        }

        let message = format!("found no libclang of version {OLDEST_CLANG} or later");
        let mut diagnostic = Diagnostic::new(Code::LibclangFailed, message).help(INSTALL);
        for path in found {
            diagnostic = diagnostic.note(format!("`{path}` is too old"));
        }
        let tried: Vec<_> = searched.iter().map(|folder| folder.as_str()).collect();
        let source = if chosen.is_some() { ", which LIBCLANG_PATH names" } else { "" };
        Err(diagnostic.note(format!("looked in {}{source}", tried.join(", "))).into())
    }
}

fn entries(folder: &Utf8Path, wanted: impl Fn(&str) -> bool) -> Vec<Utf8PathBuf> {
    let entries = folder.read_dir_utf8().into_iter().flatten().flatten();
    let mut paths: Vec<_> =
        entries.filter(|entry| wanted(entry.file_name())).map(|entry| entry.into_path()).collect();
    paths.sort();
    paths
}

fn is_libclang(name: &str) -> bool {
    let Some(rest) = name.strip_prefix("libclang") else { return false };
    let rest = rest.trim_start_matches(|c: char| c == '-' || c == '.' || c.is_ascii_digit());
    rest == "dll" || rest == "dylib" || rest == "so" || rest.starts_with("so.")
}

fn version_in_name(path: &Utf8Path) -> Option<u32> {
    let mut numbers = path.file_name()?.split(|c: char| !c.is_ascii_digit());
    // 1 and 13 are ABI versions, which every later release still has in its file name.
    numbers.find_map(|number| number.parse().ok()).filter(|version| ![1, 13].contains(version))
}

/// Returns the version in the name of the built-in headers' folder. On macOS, on Windows and in
/// conda, the library's own name has no version.
fn version_of_headers(library: &Utf8Path) -> Option<u32> {
    let bases = ["clang", "../lib/clang"].map(|base| library.with_file_name(base));
    let folders = bases.iter().flat_map(|base| entries(base, |_| true));
    folders.filter_map(|folder| folder.file_name()?.split('.').next()?.parse().ok()).max()
}

/// Returns the folder of shared libraries of an installation whose programs are in `bin`.
fn libraries_beside(bin: &Utf8Path) -> Utf8PathBuf {
    bin.with_file_name(if cfg!(windows) { "bin" } else { "lib" })
}

fn usual_folders() -> Vec<Utf8PathBuf> {
    let mut folders: Vec<Utf8PathBuf> = Vec::new();
    if cfg!(windows) {
        let programs = std::env::var("ProgramFiles").unwrap_or("C:/Program Files".into());
        folders.push(Utf8Path::new(&programs).join("LLVM/bin"));
    } else if cfg!(target_os = "macos") {
        for base in ["/opt/homebrew/opt", "/usr/local/opt"] {
            let kegs = entries(base.into(), |name| name.starts_with("llvm"));
            folders.extend(kegs.iter().map(|keg| keg.join("lib")));
        }
    } else {
        folders.extend(["/usr/lib", "/usr/lib64", "/usr/local/lib"].map(Into::into));
        folders.push(format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH).into());
        for base in ["/usr/lib", "/usr/lib64", "/opt"] {
            let installs = entries(base.into(), |name| name.starts_with("llvm"));
            folders.extend(installs.iter().map(|install| install.join("lib")));
        }
    }
    // A package manager puts libclang beside the programs that need it. The copy of mirrorc in an
    // SDK finds that folder through the original on `PATH`.
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::split_paths(&path).filter_map(|path| Utf8PathBuf::try_from(path).ok());
    let names = ["clang", "mirrorc"].map(|name| format!("{name}{}", std::env::consts::EXE_SUFFIX));
    let programs = path.flat_map(|folder| names.clone().map(|name| folder.join(name)));
    let own = std::env::current_exe().ok().and_then(|own| Utf8PathBuf::try_from(own).ok());
    for program in programs.chain(own).filter_map(|program| canonical(&program)) {
        let beside = program.parent().map(libraries_beside);
        folders.extend(beside.filter(|folder| folder.is_dir() && !folders.contains(folder)));
    }
    folders
}

/// Returns the folder whose `include` has `stddef.h` and the compiler's other built-in headers.
pub(crate) fn resource_dir(library: &Utf8Path, version: u32) -> Option<Utf8PathBuf> {
    let folder = library.parent()?;
    let debian = format!("../llvm-{version}/lib/clang");
    let bases = ["clang", "../lib/clang", &debian].map(|base| folder.join(base));
    let matches = |name: &str| name.split('.').next() == Some(&version.to_string());
    let mut candidates = bases.iter().flat_map(|base| entries(base, matches));
    canonical(&candidates.find(|folder| folder.join("include/stddef.h").is_file())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tell_the_library_and_its_version() {
        for (name, version) in [
            ("libclang-19.so.19", Some(19)),
            ("libclang.so.20.1.3", Some(20)),
            ("libclang-14.so.14.0.6", Some(14)),
            ("libclang.so.13", None),
            ("libclang.dll", None),
        ] {
            assert!(is_libclang(name), "{name}");
            assert_eq!(version_in_name(name.into()), version, "{name}");
        }
        for name in ["libclang-cpp.so.19", "libclangAST.a", "libclang_rt.asan.so"] {
            assert!(!is_libclang(name), "{name}");
        }
    }
}
