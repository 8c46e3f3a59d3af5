//! How a module's headers are compiled.

use crate::command::{self, FlagsFolder, Translated};
use crate::paths::TrackedPaths;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_scan::SearchPath;
use serde::Serialize;
use std::collections::BTreeMap;

/// Compiler options in a normal form, so that two modules with equivalent flags compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Compile {
    pub search: SearchPath,
    /// The value of each macro, by its name and any parameters. `None` undefines the macro.
    pub defines: BTreeMap<String, Option<String>>,
    /// Each is a path, or a name to look up on the include path if no such file exists.
    pub force_includes: Vec<String>,
    pub standard: String,
    /// All other flags that affect the parse.
    pub flags: Vec<String>,
}

/// Options with a value that is joined to them or follows them, longer names first.
const WITH_VALUE: [&str; 19] = [
    "--sysroot=",
    "--sysroot",
    "-include-pch",
    "-iframework",
    "-idirafter",
    "-isysroot",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-imsvc",
    "-MF",
    "-MT",
    "-MQ",
    "-D",
    "-F",
    "-I",
    "-U",
    "-o",
];

impl Compile {
    pub(crate) fn new(standard: &str) -> Self {
        Self {
            search: SearchPath::default(),
            defines: BTreeMap::new(),
            force_includes: Vec::new(),
            standard: standard.to_owned(),
            flags: Vec::new(),
        }
    }

    /// Interprets `flags` alone, as if they came after `--` in the folder `here`.
    pub fn of_flags(here: &Utf8Path, flags: &[String]) -> Result<Self> {
        let mut compile = Self::new("c++20");
        compile.add_flags(FlagsFolder { folder: here, links: &TrackedPaths::default() }, flags)?;
        Ok(compile)
    }

    pub(crate) fn define(&mut self, definition: &str) {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        self.defines.insert(name.trim().to_owned(), Some(value.to_owned()));
    }

    pub(crate) fn include_dir(&mut self, folder: Utf8PathBuf) {
        push_new(&mut self.search.user, folder);
    }

    pub(crate) fn force_include(&mut self, origin: FlagsFolder, name: &str) {
        let path = origin.links.follow(origin.folder, name);
        push_new(&mut self.force_includes, if path.is_file() { path.into() } else { name.into() });
    }

    /// Adds flags in any style that [`command::translate`] takes.
    pub(crate) fn add_flags(&mut self, origin: FlagsFolder, flags: &[String]) -> Result<()> {
        self.add_translated(origin, command::translate(flags, origin)?)
    }

    pub(crate) fn add_translated(
        &mut self,
        origin: FlagsFolder,
        translated: Translated,
    ) -> Result<()> {
        let mut flags = translated.flags.iter();
        while let Some(flag) = flags.next() {
            let lacking = || {
                let problem =
                    Diagnostic::new(Code::InvalidProject, format!("`{flag}` needs a value"));
                Box::new(problem.help("give the value after the flag"))
            };
            let mut next = || flags.next().ok_or_else(lacking);
            let Some(option) = WITH_VALUE.into_iter().find(|name| flag.starts_with(name)) else {
                if flag == "-target" {
                    self.flags.push(format!("--target={}", next()?));
                } else if flag == "-arch" {
                    self.add_architecture(next()?);
                } else if flag == "-Xclang" || flag == "-mllvm" {
                    self.flags.extend([flag.clone(), next()?.clone()]);
                } else if let Some(standard) = flag.strip_prefix("-std=") {
                    self.standard = standard.to_owned();
                } else if !is_irrelevant(flag) {
                    self.flags.push(flag.clone());
                }
                continue;
            };
            let value = match &flag[option.len()..] {
                "" => next()?,
                joined => joined,
            };
            let path = || origin.links.follow(origin.folder, value);
            match option {
                "-D" => self.define(value),
                "-U" => _ = self.defines.insert(value.to_owned(), None),
                "-I" => self.include_dir(path()),
                "-isystem" => push_new(&mut self.search.system, path()),
                "-iquote" => push_new(&mut self.search.quoted, path()),
                "-include" => self.force_include(origin, value),
                "-F" | "-iframework" | "-imsvc" => {
                    push_new(&mut self.flags, format!("{option}{}", path()));
                }
                "-MF" | "-MT" | "-MQ" | "-o" | "-include-pch" => {}
                _ => self.flags.extend([option.trim_end_matches('=').to_owned(), path().into()]),
            }
        }
        if !self.flags.iter().any(|flag| flag.starts_with("--target=")) {
            self.flags.extend(translated.target.map(|target| format!("--target={target}")));
        }
        let is_for_msvc = |flag: &String| flag.starts_with("--target=") && flag.contains("msvc");
        if translated.is_cl && self.flags.iter().any(is_for_msvc) {
            // `cl` defines this value in every standard, unless `/Zc:__cplusplus` is given.
            self.defines.entry("__cplusplus".to_owned()).or_insert(Some("199711L".to_owned()));
        }
        // A folder that is given with both `-I` and `-isystem` counts only as a system folder.
        let SearchPath { user, system, .. } = &mut self.search;
        user.retain(|folder| !system.contains(folder));
        Ok(())
    }

    /// Keeps only the first `-arch`. A universal binary is compiled once for each, but there is one
    /// parse, and the compiler confirms its result for the other architectures.
    fn add_architecture(&mut self, name: &str) {
        if !self.flags.iter().any(|flag| flag == "-arch") {
            self.flags.extend(["-arch".to_owned(), name.to_owned()]);
        }
    }

    /// Returns the arguments for clang. The caller adds the forced includes.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = vec![format!("-std={}", self.standard)];
        arguments.extend(self.defines.iter().map(|(name, value)| match value {
            Some(value) => format!("-D{name}={value}"),
            None => format!("-U{name}"),
        }));
        let SearchPath { quoted, user, system } = &self.search;
        for (option, folders) in [("-iquote", quoted), ("-I", user), ("-isystem", system)] {
            arguments.extend(folders.iter().map(|folder| format!("{option}{folder}")));
        }
        arguments.extend(self.flags.iter().cloned());
        arguments
    }
}

/// Warnings, debug information and dependency files change nothing that is reflected. Nor do Clang's
/// header modules, which would hide the files in them from the cache.
fn is_irrelevant(flag: &str) -> bool {
    (flag.starts_with("-W") && !flag.starts_with("-Wp,"))
        || (flag.starts_with("-g") && !flag.starts_with("-gcc"))
        || flag.starts_with("-pedantic")
        || flag.starts_with("-fmodules")
        || flag == "-fimplicit-module-maps"
        || matches!(flag, "-c" | "-w" | "-M" | "-MM" | "-MD" | "-MMD" | "-MP" | "-pipe")
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(flags: &str) -> Result<Vec<String>> {
        let flags: Vec<_> = flags.split(' ').map(str::to_owned).collect();
        Compile::of_flags("/no/such".into(), &flags).map(|compile| compile.arguments())
    }

    #[test]
    fn spellings_of_one_meaning_give_the_same_arguments() {
        let folder = format!("-I{}", crate::real_path("/no/such".into(), "a"));
        let plain = ["-std=c++17", "-DA=1", "-UB", &folder, "-mavx"];
        assert_eq!(arguments("-DB -D A -UB -I a -Ib/../a -std=c++17 -mavx").unwrap(), plain);
        assert_eq!(arguments("-Wall -UB -o x.o -DA=1 -mavx -Ia -std=c++17 -g").unwrap(), plain);
    }

    #[test]
    fn a_flag_without_its_value_is_named() {
        assert_eq!(arguments("-DA -isystem").unwrap_err().message, "`-isystem` needs a value");
    }
}
