//! The project under measurement.

use anyhow::{Context, Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_project::{Overrides, Project, is_header_name};
use mirrorc_scan::ScannedHeader;
use std::{env, fs};
use walkdir::WalkDir;

pub struct Input {
    pub project: Project,
    pub clang_args: Vec<String>,
    /// The headers that carry markers, by module and then by path.
    pub marked: Vec<Utf8PathBuf>,
}

impl Input {
    pub fn load(file: &Utf8Path, clang_args: &[String]) -> Result<Self> {
        let current_dir = env::current_dir()?.try_into()?;
        let overrides =
            Overrides { current_dir, clang_args: clang_args.to_vec(), ..Default::default() };
        let project = Project::load(file, &overrides)
            .map_err(|problems| anyhow!("cannot load {file}: {}", problems[0].message))?;
        let mut marked = Vec::new();
        for path in project.modules.iter().flat_map(|module| &module.headers) {
            if ScannedHeader::read(path, &project.settings.markers)
                .map_err(|problem| anyhow!(problem.message))?
                .is_marked()
            {
                marked.push(path.clone());
            }
        }
        ensure!(!marked.is_empty(), "no header of {file} carries a marker");
        Ok(Self { project, clang_args: clang_args.to_vec(), marked })
    }

    pub fn file(&self) -> &Utf8Path {
        &self.project.files[0].0
    }

    pub fn headers(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        self.project.modules.iter().flat_map(|module| &module.headers)
    }

    /// The folder that mirrorc writes to.
    pub fn outputs(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        let modules = self.project.modules.iter();
        modules.flat_map(|m| [&m.generated_dir, &m.csharp_dir]).chain([&self.project.out])
    }

    /// The same project in `folder`, where it can be edited at no risk to the original.
    pub fn copy_to(&self, folder: &Utf8Path) -> Result<Self> {
        let text = fs::read_to_string(self.file())?;
        let base = self.base(&text)?;
        let skipped = |entry: &walkdir::DirEntry| {
            (entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b"."))
                || [folder, &self.project.out].iter().any(|path| entry.path() == *path)
        };
        let entries = WalkDir::new(base).follow_links(true).into_iter();
        // A file that cannot be read here is one that mirrorc cannot read in the original either.
        for entry in entries.filter_entry(|entry| !skipped(entry)).flatten() {
            let to = folder.as_std_path().join(entry.path().strip_prefix(base)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(to)?;
            } else if entry.file_type().is_file() && may_be_read(entry.file_name().to_str()) {
                // `fs::copy` would keep a header read-only.
                fs::write(to, fs::read(entry.path())?)?;
            }
        }
        let name = self.file().file_name().unwrap_or_default();
        let file = folder.join(self.file().strip_prefix(base).unwrap_or(name.into()));
        fs::write(&file, relocate(&text, base, folder))?;

        let copy = Self::load(&file, &self.clang_args)?;
        if let Some(path) = copy.headers().chain(copy.outputs()).find(|p| !p.starts_with(folder)) {
            return Err(anyhow!("cannot work on a copy: the project still refers to {path}"));
        }
        Ok(copy)
    }

    /// Finds the folder that contains the root, the headers, and the targets of relative paths in
    /// `text`.
    fn base(&self, text: &str) -> Result<&Utf8Path> {
        let ups = (1..).take_while(|count| text.contains(&"../".repeat(*count))).count();
        let reach = self.file().ancestors().nth(ups + 1).filter(|_| ups > 0);
        let holds_all = |folder: &&Utf8Path| {
            let mut paths = self.headers().map(|path| path.as_path()).chain(reach);
            folder.parent().is_some() && paths.all(|path| path.starts_with(folder))
        };
        let base = self.project.root.ancestors().find(holds_all);
        base.context("cannot work on a copy: no one folder holds the project's headers")
    }
}

/// Leaves out assets and binaries.
fn may_be_read(name: Option<&str>) -> bool {
    name.is_some_and(|name| {
        let extension = Utf8Path::new(name).extension();
        is_header_name(name) || matches!(extension, None | Some("c" | "cpp" | "def" | "toml"))
    })
}

/// Replaces the folder `from` in the paths of a project file, but not a longer name that starts so.
fn relocate(text: &str, from: &Utf8Path, to: &Utf8Path) -> String {
    ['/', '"', '\''].iter().fold(text.to_owned(), |text, end| {
        text.replace(&format!("{from}{end}"), &format!("{to}{end}"))
    })
}
