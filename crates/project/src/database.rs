//! Reads a `compile_commands.json`.

use crate::Compile;
use crate::command::{self, FlagsFolder, Translated};
use crate::paths::{TrackedPaths, real_path};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::{cmp::Reverse, collections::BTreeMap};

/// The default standard of GCC 11 to 15, and of Clang 16 and later.
const DEFAULT_STANDARD: &str = "gnu++17";

pub struct Database {
    path: Utf8PathBuf,
    /// The entries of C++ sources, with symbolic links resolved.
    entries: Vec<DatabaseEntry>,
}

#[derive(Deserialize)]
pub struct DatabaseEntry {
    directory: Utf8PathBuf,
    pub file: Utf8PathBuf,
    pub output: Option<Utf8PathBuf>,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

pub fn is_cpp_source(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    extension == "C"
        || ["cpp", "cc", "cxx", "c++"].iter().any(|it| it.eq_ignore_ascii_case(extension))
}

impl Database {
    /// Reads a database. `path` is the file, or the folder that contains it.
    pub fn read(path: Utf8PathBuf, links: &TrackedPaths) -> Result<Self> {
        let path = if path.is_dir() { links.follow(&path, "compile_commands.json") } else { path };
        let text = links.read(&path, "the compilation database")?;
        let mut entries: Vec<DatabaseEntry> = serde_json::from_str(&text).map_err(|error| {
            Diagnostic::new(Code::InvalidProject, format!("this is no compilation database: {error}"))
                .at(Span::file(&path))
                .help("it is a JSON list of objects with `directory`, `file`, and `arguments` or `command`")
        })?;
        entries.retain(|entry| is_cpp_source(entry.file.as_str()));
        // A large build has many more sources than folders.
        let mut folders: FxHashMap<Utf8PathBuf, Utf8PathBuf> = FxHashMap::default();
        let mut real = |base: &Utf8Path, written: &Utf8Path| {
            let whole = base.join(written.as_str().replace('\\', "/"));
            let (Some(folder), Some(name)) = (whole.parent(), whole.file_name()) else {
                return whole;
            };
            folders.entry(folder.to_owned()).or_insert_with(|| real_path(folder, ".")).join(name)
        };
        let beside = path.parent().unwrap_or(&path);
        for entry in &mut entries {
            entry.directory = beside.join(&entry.directory);
            entry.file = real(&entry.directory, &entry.file);
            entry.output = entry.output.take().map(|output| real(&entry.directory, &output));
        }
        Ok(Self { path, entries })
    }

    /// Returns the flags of the `chosen` sources, or `None` if there are none. It is an error if
    /// their flags differ.
    pub fn compile(
        &self,
        module: &str,
        chosen: impl Fn(&DatabaseEntry) -> bool,
        links: &TrackedPaths,
    ) -> Result<Option<Compile>> {
        let mut distinct: BTreeMap<(&Utf8Path, Translated), &DatabaseEntry> = BTreeMap::new();
        for entry in self.entries.iter().filter(|entry| chosen(entry)) {
            let origin = FlagsFolder { folder: &entry.directory, links };
            let translated = command::translate_command(&self.words(entry)?, origin)?;
            distinct.entry((&entry.directory, translated)).or_insert(entry);
        }
        let mut first: Option<(Compile, &DatabaseEntry)> = None;
        for ((folder, translated), entry) in distinct {
            let mut compile = Compile::new(DEFAULT_STANDARD);
            compile.add_translated(FlagsFolder { folder, links }, translated)?;
            match &first {
                Some((known, _)) if *known == compile => {}
                Some((known, other)) => {
                    return Err(disagreement(module, [(known, other), (&compile, entry)]).into());
                }
                None => first = Some((compile, entry)),
            }
        }
        Ok(first.map(|(compile, _)| compile))
    }

    /// Makes the error that the database has no source `of` something. Its notes list the entries
    /// whose paths are most like `near`.
    pub fn no_source_error(&self, of: &str, near: Option<&Utf8PathBuf>) -> Diagnostic {
        let help = "set the module's `flags_from` to a source, or a folder of sources, that is \
                    compiled as its headers should be parsed; or to \"\" for none";
        let message = format!("`{}` has no C++ source {of}", self.path);
        let shared = |file: &&Utf8PathBuf| {
            let pairs =
                near.into_iter().flat_map(|near| near.as_str().bytes().zip(file.as_str().bytes()));
            Reverse(pairs.take_while(|(a, b)| a == b).count())
        };
        let mut files: Vec<_> = self.entries.iter().map(|entry| &entry.file).collect();
        files.sort_by_cached_key(shared);
        files.dedup();
        let diagnostic = Diagnostic::new(Code::InvalidProject, message).help(help);
        files.iter().take(3).fold(diagnostic, |it, file| it.note(format!("it has `{file}`")))
    }

    fn words(&self, entry: &DatabaseEntry) -> Result<Vec<String>> {
        let words = entry.arguments.clone().or_else(|| command::split(entry.command.as_ref()?));
        words.filter(|words| !words.is_empty()).ok_or_else(|| {
            let message = format!("the entry of `{}` has no command that can be read", entry.file);
            let help = "give it `arguments`, or a `command` whose quotes are closed";
            Diagnostic::new(Code::InvalidProject, message)
                .at(Span::file(&self.path))
                .help(help)
                .into()
        })
    }
}

fn disagreement(module: &str, sides: [(&Compile, &DatabaseEntry); 2]) -> Diagnostic {
    let message = format!("the sources of module `{module}` are not all compiled alike");
    let help = "set the module's `flags_from` to the source, or the `output`, whose flags count";
    let mut diagnostic = Diagnostic::new(Code::InvalidProject, message).help(help);
    let flags = sides.map(|(compile, _)| {
        let forced = compile.force_includes.iter().map(|name| format!("-include{name}"));
        compile.arguments().into_iter().chain(forced).collect::<Vec<_>>()
    });
    for (index, (_, entry)) in sides.iter().enumerate() {
        let mut own = flags[index].clone();
        own.retain(|flag| !flags[1 - index].contains(flag));
        let output = entry.output.as_ref().map(|output| format!(" (for `{output}`)"));
        let has = if own.is_empty() { "no flag of its own".into() } else { own.join(" ") };
        diagnostic =
            diagnostic.note(format!("`{}`{} has {has}", entry.file, output.unwrap_or_default()));
    }
    diagnostic
}
