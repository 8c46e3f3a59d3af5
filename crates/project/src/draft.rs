//! A project as either format gives it, and the checks that both share.

use crate::Spanned;
use crate::file::ProjectFile;
use crate::pack::DefaultPack;
use crate::paths::Links;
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
    /// What its reader found wrong with it.
    pub problems: Vec<Diagnostic>,
    pub links: Links,
    pub root: Utf8PathBuf,
    pub out: Utf8PathBuf,
    /// As [`Project::build_target`].
    pub build_target: Option<String>,
    pub emit: Vec<BackendName>,
    /// The pack that writes the C++ unless a back end, or another such pack, is asked for.
    pub default_pack: Option<&'static str>,
    /// Flags for every module, and the folder that paths in them start at.
    pub shared_flags: Option<(Utf8PathBuf, Vec<String>)>,
    pub profile: Profile,
    pub compile_commands: Option<String>,
    pub standard: &'static str,
    /// Export macros, which the parse sees as empty.
    pub blanked: Vec<String>,
    pub modules: Vec<ModuleDraft>,
    pub settings: Settings,
}

/// A `[[module]]` table.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ModuleDraft {
    /// A C identifier.
    pub name: Option<Spanned<String>>,
    /// A folder to search for headers, which is also an include folder.
    pub path: Option<Spanned<String>>,
    /// Single files, with any extension.
    pub headers: Vec<Spanned<String>>,
    /// More folders to search, which are not include folders.
    pub header_dirs: Vec<Spanned<String>>,
    /// Files and folders to leave out of the searches.
    pub exclude: Vec<String>,
    /// For this module and those that depend on it.
    pub include_dirs: Vec<String>,
    /// For this module alone.
    pub private_include_dirs: Vec<String>,
    /// `NAME` or `NAME=value`.
    pub defines: Vec<String>,
    /// Headers to read before all others.
    pub force_includes: Vec<String>,
    /// Compiler flags. The default standard is C++20.
    pub flags: Vec<String>,
    pub flags_from: Option<Spanned<String>>,
    /// The modules whose types it uses.
    pub depends: Vec<Spanned<String>>,
    pub shards: Option<Spanned<u32>>,
    /// The macro that exports its symbols, such as `GAME_API`.
    pub export_macro: Option<Spanned<String>>,
    /// A header that each generated source includes first.
    pub precompiled_header: Option<String>,
    /// Its types are known, but nothing is generated for it.
    pub reference_only: bool,
    /// Where its table begins.
    #[serde(skip)]
    pub place: Range<usize>,
    /// `path` is searched for headers, and is an include folder.
    #[serde(skip)]
    pub searched: bool,
    #[serde(skip)]
    pub generated_dir: Option<String>,
    #[serde(skip)]
    pub csharp_dir: Option<String>,
    /// The C# of its types goes to `csharp_dir` too, and not only that of its free functions.
    #[serde(skip)]
    pub routes_csharp_types: bool,
    /// As [`ProjectModule::assumed_macro`].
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
        crate::broma::set_apart(&mut modules);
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

    /// The real path of one that the file gives.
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
            // Their folders would be one on Windows and macOS.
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

    /// Puts the drafts in dependency order, and gives a module without headers for each.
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
            // `--out` moves all the output, also where the file names folders of its own.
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
