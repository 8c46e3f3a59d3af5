use crate::{Cxx, Model, Run, Runnable, Tree, executable, repository};
use camino::{Utf8Path, Utf8PathBuf};
use std::{env, ffi::OsStr, fs, process::Command, thread};
use tempfile::TempDir;

/// A project in a temporary folder, with a cache of its own beside it. Paths are relative to the
/// project.
pub struct Sandbox {
    folder: TempDir,
    root: Utf8PathBuf,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// A project with the one module `Game`, in `src`.
    pub fn new() -> Self {
        let sandbox = Self::empty();
        sandbox.write("mirrorc.toml", "[[module]]\nname = \"Game\"\npath = \"src\"\n");
        fs::create_dir(sandbox.path("src")).unwrap();
        sandbox
    }

    pub fn empty() -> Self {
        let folder = tempfile::Builder::new().prefix("mirrorc-test-").tempdir().unwrap();
        let root = Utf8Path::from_path(folder.path()).unwrap().join("project");
        fs::create_dir(&root).unwrap();
        Self { folder, root }
    }

    /// A copy of a folder of the repository, such as `tests/fixtures/shapes`.
    pub fn copy_of(fixture: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.copy(fixture, ".");
        sandbox
    }

    /// Copies a folder of the repository, but not what a run by hand left in it.
    #[track_caller]
    pub fn copy(&self, fixture: &str, to: &str) -> &Self {
        let source = repository().join(fixture);
        assert!(source.is_dir(), "{source} is not a folder");
        let output = |name: &str| name.starts_with("intermediates/") || name.starts_with("build/");
        for (name, bytes) in Tree::of(&source).files().filter(|(name, _)| !output(name)) {
            self.write(&format!("{to}/{name}"), bytes);
        }
        self
    }

    pub fn root(&self) -> &Utf8Path {
        &self.root
    }

    pub fn path(&self, path: &str) -> Utf8PathBuf {
        self.root.join(path)
    }

    pub fn cache_dir(&self) -> Utf8PathBuf {
        self.root.with_file_name("cache")
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Writes `snippet` as a whole header: `#pragma once`, the markers, `<cstdint>`, the includes
    /// that the snippet opens with, the generated header, and the rest of the snippet.
    pub fn header(&self, path: &str, snippet: &str) -> &Self {
        let preamble = |line: &&str| line.trim().is_empty() || line.trim().starts_with("#include");
        let length = snippet.split_inclusive('\n').take_while(preamble).map(str::len).sum();
        let (includes, body) = snippet.split_at(length);
        let stem = Utf8Path::new(path).file_stem().unwrap();
        let text = format!(
            "#pragma once\n#include <mirrorc/markers.h>\n#include <cstdint>\n{}\n\
             #include \"{stem}.generated.h\"\n{body}\n",
            includes.trim()
        );
        self.write(path, text)
    }

    /// Writes `body` as a header that includes no standard header, so that it parses in no time and
    /// for any triple. The body starts on line 4.
    pub fn bare_header(&self, path: &str, body: &str) -> &Self {
        let stem = Utf8Path::new(path).file_stem().unwrap();
        let includes = format!("#include <mirrorc/markers.h>\n#include \"{stem}.generated.h\"");
        self.write(path, format!("#pragma once\n{includes}\n{body}\n"))
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect(path)
    }

    /// Replaces the one occurrence of `old`.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert_eq!(text.matches(old).count(), 1, "occurrences of `{old}` in {path}");
        self.write(path, text.replace(old, new))
    }

    #[track_caller]
    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.path(path)).expect(path);
        self
    }

    /// The first line that holds `needle`, counted from 1.
    #[track_caller]
    pub fn line_of(&self, path: &str, needle: &str) -> usize {
        self.read(path).lines().position(|line| line.contains(needle)).expect(needle) + 1
    }

    pub fn tree(&self, folder: &str) -> Tree {
        Tree::of(&self.path(folder))
    }

    /// Returns a command for any program, which runs in the project and uses its cache.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("MIRRORC_CACHE_DIR", self.cache_dir());
        command
    }

    /// `mirrorc` with `args`. Add to it, then [`run`](Runnable::run) it.
    pub fn mirrorc(&self, args: &[&str]) -> Command {
        let mut command = self.command(executable());
        command.args(args);
        command
    }

    /// Runs `mirrorc generate --message-format json`.
    pub fn generate(&self) -> Run {
        self.mirrorc(&["generate", "--message-format", "json"]).run()
    }

    /// Runs `mirrorc model`, which must succeed.
    #[track_caller]
    pub fn model(&self) -> Model {
        self.mirrorc(&["model"]).run().model()
    }

    /// A C++ build of what was generated, by [`GCC`](crate::GCC) or [`CLANG`](crate::CLANG).
    pub fn cxx(&self, compiler: &'static str) -> Cxx<'_> {
        Cxx::new(self, compiler)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if thread::panicking() && env::var_os("KEEP_SANDBOX").is_some() {
            self.folder.disable_cleanup(true);
            eprintln!("kept {}", self.root);
        }
    }
}
