//! A project as it was read from TOML or JSON, and the checks that both formats share.

use crate::Spanned;
use crate::file::ProjectFile;
use crate::pack::DefaultPack;
use crate::paths::TrackedPaths;
use crate::{
    BackendName, DEFAULT_SHARDS, MAX_SHARDS, Overrides, Profile, Project, ProjectModule, Settings,
    headers,
};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_scan::Digest;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::ops::Range;

pub struct ProjectDraft {
    pub file: ProjectFile,
    pub files: Vec<(Utf8PathBuf, Digest)>,
    /// The problems that were found while the file was read.
    pub problems: Vec<Diagnostic>,
    pub links: TrackedPaths,
    pub root: Utf8PathBuf,
    pub out: Utf8PathBuf,
    /// See [`Project::build_target`].
    pub build_target: Option<String>,
    pub emit: Vec<BackendName>,
    /// The pack that writes the C++, unless the project asks for a back end or for another pack
    /// that replaces the C++.
    pub default_pack: Option<&'static str>,
    /// The folder that relative paths start from, and the flags for every module.
    pub shared_flags: Option<(Utf8PathBuf, Vec<String>)>,
    pub profile: Profile,
    pub compile_commands: Option<String>,
    pub standard: &'static str,
    /// The export macros, which the parse defines as empty.
    pub export_macros: Vec<String>,
    pub modules: Vec<ModuleDraft>,
    pub settings: Settings,
}

/// A set of headers that are reflected and registered together. A module needs a `name`, and
/// headers from `path`, `headers`, `header_dirs` or a `[[bind]]`.
///
/// A header belongs to the first module that lists it in `headers`, or else to the module with the
/// nearest folder.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ModuleDraft {
    /// A C identifier, as in `mirrorc_register_<name>()`.
    pub name: Option<Spanned<String>>,
    /// A folder to search for headers, which is also an include folder.
    ///
    /// The search is recursive, follows links, and skips the output folder and names that begin
    /// with a dot. It finds `.h`, `.hpp`, `.hh`, `.hxx`, `.h++`, `.inl`, `.ipp`, `.tpp` and `.inc`
    /// files, and Broma's `.bro` files.
    pub path: Option<Spanned<String>>,
    /// Single header files, with any extension.
    pub headers: Vec<Spanned<String>>,
    /// More folders to search for headers. They are not include folders, and need not exist.
    pub header_dirs: Vec<Spanned<String>>,
    /// Files and folders that the search skips, without wildcards. This does not affect `headers`.
    pub exclude: Vec<String>,
    /// Include folders for this module and for those that depend on it.
    pub include_dirs: Vec<String>,
    /// Include folders for this module alone.
    pub private_include_dirs: Vec<String>,
    /// Macros to define, each as `NAME` or `NAME=value`.
    pub defines: Vec<String>,
    /// Headers to read before all others.
    pub force_includes: Vec<String>,
    /// Compiler flags: Clang's, MSVC's, or a compiler and its flags. The default standard is C++20.
    pub flags: Vec<String>,
    /// Chooses the entries of `compile_commands` whose flags the module takes. mirrorc asks for it
    /// if the module has no sources, or if their flags disagree. Give a source (`src/Game.cpp`), a
    /// folder of sources, an entry's output (`build/Debug/Game.o`) to choose among configurations,
    /// or `""` to take nothing.
    pub flags_from: Option<Spanned<String>>,
    /// The modules whose types this one uses. It inherits their dependencies, `path` and
    /// `include_dirs`, but not their `defines` or `flags`.
    pub depends: Vec<Spanned<String>>,
    /// Overrides the top-level `shards` for this module.
    pub shards: Option<Spanned<u32>>,
    /// Your macro for exported symbols, such as `GAME_API`.
    pub export_macro: Option<Spanned<String>>,
    /// A header that each generated source includes first.
    pub precompiled_header: Option<String>,
    /// Lets other modules use this one's types, but generates and reports nothing for it.
    pub reference_only: bool,
    /// The position of its table in the project file.
    #[serde(skip)]
    pub place: Range<usize>,
    /// Whether `path` is searched for headers and is an include folder.
    #[serde(skip)]
    pub searched: bool,
    #[serde(skip)]
    pub generated_dir: Option<String>,
    #[serde(skip)]
    pub csharp_dir: Option<String>,
    /// Whether `csharp_dir` gets the C# of its types, as well as that of its free functions.
    #[serde(skip)]
    pub routes_csharp_types: bool,
    /// See [`ProjectModule::assumed_macro`].
    #[serde(skip)]
    pub assumed_macro: Option<&'static str>,
}

impl ModuleDraft {
    pub fn name(&self) -> &str {
        self.name.as_ref().map_or("", |name| name.get_ref())
    }
}

impl ProjectDraft {
    pub fn finish(
        mut self,
        overrides: &Overrides,
    ) -> std::result::Result<Project, Vec<Diagnostic>> {
        let problems = self.problems();
        if !problems.is_empty() {
            return Err(problems);
        }
        if overrides.default_levels {
            self.settings.levels.by_code.clear();
        }
        if let Some(out) = &overrides.out {
            self.out = self.links.follow(&overrides.current_dir, out.as_str());
        }
        let mut modules = self.modules(overrides).map_err(|error| vec![*error])?;
        let listed = headers::assign(&self, &mut modules)?;
        crate::broma::separate_broma_files(&mut modules);
        crate::bind::assign(std::mem::take(&mut self.settings.binds), &self.root, &mut modules)?;
        self.files.extend(self.links.files());

        let mut emit = [&self.emit[..], &overrides.emit].concat();
        let default_pack =
            self.default_pack.map(|name| DefaultPack { name, is_wanted: emit.is_empty() });
        let packs = self.settings.packs.load(overrides, default_pack, &self.links, &mut self.files);
        let packs = packs.map_err(|error| vec![*error])?;
        if let Some(default) = default_pack.filter(|default| default.is_wanted) {
            // The default pack writes C# of its own, which mirrorc's would collide with.
            let is_on = packs.iter().any(|pack| pack.name() == default.name);
            emit = if is_on {
                vec![BackendName::Cpp]
            } else {
                vec![BackendName::Cpp, BackendName::Csharp]
            };
        }

        Ok(Project {
            profile: overrides.profile.unwrap_or(self.profile),
            packs,
            files: self.files,
            root: self.root,
            out: self.out,
            build_target: self.build_target,
            emit,
            modules,
            settings: self.settings,
            listed,
            links: self.links.into_paths(),
        })
    }

    pub fn invalid(&self, value: &Spanned<String>, message: String) -> Diagnostic {
        Diagnostic::new(Code::InvalidProject, message).at(self.file.locate(value))
    }

    /// Resolves a path that is written in the project file.
    pub fn path(&self, written: &str) -> Utf8PathBuf {
        self.links.follow(self.file.folder(), written)
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = self.problems.clone();
        if self.modules.is_empty() {
            let help = "add `[[module]]` with a `name` and a `path`";
            problems.push(self.file.invalid(0..0, "the project has no module").help(help));
        }
        for (index, module) in self.modules.iter().enumerate() {
            let Some(name) = &module.name else {
                let problem = self.file.invalid(module.place.clone(), "this module has no name");
                problems.push(problem.help("add `name = \"...\"`"));
                continue;
            };
            let mut report = |value, message, help: &str| {
                problems.push(self.invalid(value, message).help(help));
            };
            for value in [name].into_iter().chain(&module.export_macro) {
                let text = value.get_ref();
                if !text.is_ascii() || text.contains('$') || !mirrorc_scan::is_identifier(text) {
                    let help = "use ASCII letters, digits and `_`, and do not begin with a digit";
                    report(value, format!("`{text}` is not a C identifier"), help);
                    break;
                }
            }
            // Names that differ only in case would share a folder on Windows and macOS.
            if self.modules[..index].iter().any(|m| m.name().eq_ignore_ascii_case(module.name())) {
                report(name, format!("two modules are named `{name}`"), "rename one of them");
            }
            let has_headers = module.path.is_some()
                || !module.headers.is_empty()
                || !module.header_dirs.is_empty()
                || self.settings.binds.iter().any(|bind| bind.module == module.name());
            if !has_headers {
                let help = "add `path = \"folder\"` or `headers = [...]`";
                report(name, format!("module `{name}` does not say where its headers are"), help);
            }
            for unknown in module.depends.iter().filter(|name| self.find(name).is_none()) {
                let names = self.modules.iter().map(ModuleDraft::name);
                let help = mirrorc_specifiers::suggestion(unknown.get_ref(), names)
                    .unwrap_or("add that module, or take it out of `depends`".to_owned());
                report(unknown, format!("there is no module `{unknown}`"), &help);
            }
            if let Some(shards) = &module.shards
                && !(1..=MAX_SHARDS).contains(shards.get_ref())
            {
                let problem = self.file.invalid(shards.span(), "the shard count is out of range");
                problems.push(problem.help(format!("give a number from 1 to {MAX_SHARDS}")));
            }
        }
        problems.sort();
        problems.dedup();
        problems
    }

    fn find(&self, name: &Spanned<String>) -> Option<usize> {
        self.modules.iter().position(|module| module.name() == name.get_ref())
    }

    /// Adds a module to `order` after its dependencies.
    fn visit(&self, index: usize, open: &mut Vec<usize>, order: &mut Vec<usize>) -> Result<()> {
        if order.contains(&index) {
            return Ok(());
        }
        open.push(index);
        for name in &self.modules[index].depends {
            let Some(dependency) = self.find(name) else { continue };
            if let Some(start) = open.iter().position(|&other| other == dependency) {
                let cycle: Vec<_> = open[start..].iter().map(|&i| self.modules[i].name()).collect();
                let message =
                    format!("modules depend in a circle: {} -> {name}", cycle.join(" -> "));
                return Err(self.invalid(name, message).help("take one of these out").into());
            }
            self.visit(dependency, open, order)?;
        }
        order.extend(open.pop());
        Ok(())
    }

    /// Sorts the drafts so that dependencies come first, and returns a module for each. Its headers
    /// are added later.
    fn modules(&mut self, overrides: &Overrides) -> Result<Vec<ProjectModule>> {
        let mut order = Vec::new();
        for index in 0..self.modules.len() {
            self.visit(index, &mut Vec::new(), &mut order)?;
        }
        self.modules =
            order.iter().map(|&index| std::mem::take(&mut self.modules[index])).collect();

        let database = self.database(overrides)?;
        let mut modules: Vec<ProjectModule> = Vec::new();
        for draft in &self.modules {
            let direct = draft.depends.iter().filter_map(|name| self.find(name));
            let depends: BTreeSet<_> =
                direct.flat_map(|id| modules[id].depends.iter().copied().chain([id])).collect();
            let depends: Vec<_> = depends.into_iter().collect();
            // `--out` moves all the output, even if the file names a folder for the module.
            let folder = |own: &Option<String>, default: Utf8PathBuf| match own {
                Some(own) if overrides.out.is_none() => self.path(own),
                _ => default,
            };
            let name = draft.name();
            let shared_csharp_dir = self.out.join("CSharpBindings").join(name);
            let csharp_dir = folder(&draft.csharp_dir, shared_csharp_dir.clone());
            let csharp_types_dir =
                if draft.routes_csharp_types { csharp_dir.clone() } else { shared_csharp_dir };
            modules.push(ProjectModule {
                name: name.to_owned(),
                path: draft.path.as_ref().map(|path| self.path(path.get_ref())),
                headers: Vec::new(),
                binds: Vec::new(),
                broma_files: Vec::new(),
                compile: self.compile(draft, &depends, database.as_ref(), overrides)?,
                depends,
                shards: draft.shards.as_ref().map_or(DEFAULT_SHARDS, |shards| *shards.get_ref()),
                export_macro: draft.export_macro.as_ref().map(|name| name.get_ref().clone()),
                precompiled_header: draft.precompiled_header.clone(),
                reference_only: draft.reference_only,
                generated_dir: folder(&draft.generated_dir, self.out.join("Reflection").join(name)),
                csharp_dir,
                csharp_types_dir,
                assumed_macro: draft.assumed_macro,
            });
        }
        Ok(modules)
    }
}
