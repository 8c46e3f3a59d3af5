//! Reads a `mirrorc.toml`.
//!
//! The doc comments of the keys, here and in the tables' own modules, are the descriptions in the
//! JSON Schema and in `docs/project-keys.md`.

use crate::Spanned;
use crate::draft::{ModuleDraft, ProjectDraft};
use crate::file::ProjectFile;
use crate::paths::TrackedPaths;
use crate::{BackendName, Settings, TypeRule};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Diagnostic, Level, Result};
use mirrorc_scan::Digest;
use mirrorc_specifiers::Row;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A project file, or a file of settings that a project extends. The top-level keys go above the
/// first table.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Toml {
    /// The back ends to run. Each turns on those that it needs. The default is `["cpp"]`.
    pub emit: Option<Vec<BackendName>>,
    /// Whether the generated code is for an editor or for a game that ships.
    pub profile: crate::Profile,
    /// Compiler flags for every module. They go before the module's own `flags`.
    pub flags: Vec<String>,
    pub shipping: crate::profile::Shipping,
    /// A compilation database, or its folder, to take the modules' flags from.
    ///
    /// Each module takes the flags of the C++ sources in its folders, except those in a nearer
    /// module or under `exclude`. Its own keys and the command line add to these flags. A command
    /// that names no standard counts as `gnu++17`. mirrorc never runs the commands. It generates
    /// again when the database or one of its response files changes.
    compile_commands: Option<String>,
    /// The folder that paths in the output are relative to. The default is this file's folder.
    root: Option<String>,
    /// The output folder. The default is `intermediates`. Give each project its own.
    out: Option<String>,
    /// How many source files each module's generated code is spread over, from 1 to 1024. The
    /// default is 8.
    shards: Option<Spanned<u32>>,
    /// Other project files to import settings from.
    ///
    /// mirrorc imports their `preset`, `stub_specifier`, `strip_prefixes`, `packs` and `extends`,
    /// and all their tables except `[[module]]` and the `modules` of `[luau]`.
    ///
    /// It reads the extended files first, then the preset, then this file's own settings. A later
    /// type or warning level replaces an earlier one. Declaring a specifier or a target twice is an
    /// error.
    extends: Vec<Spanned<String>>,
    #[serde(rename = "module")]
    modules: Vec<Spanned<ModuleDraft>>,
    /// Built-in settings for an engine. The only one is `lumina`, which declares that engine's
    /// types and specifiers.
    pub preset: Option<Spanned<String>>,
    #[serde(rename = "type")]
    pub types: Vec<Spanned<TypeRule>>,
    #[serde(rename = "bind")]
    pub(crate) binds: Vec<crate::bind::BindTable>,
    #[serde(rename = "specifier")]
    pub specifiers: Vec<Spanned<Row>>,
    /// The table `[warnings]` sets the level of a warning by its code, as in `LRT1009 = "deny"`.
    /// The levels are `allow`, `warn` and `deny`. You cannot lower an error.
    pub warnings: BTreeMap<Spanned<String>, Level>,
    /// A `REFLECT` specifier for stand-in types that only the parser sees. Such a type needs no
    /// `GENERATED_BODY()`.
    pub stub_specifier: Option<String>,
    /// Prefixes to remove from the names of properties, such as `m_`. The first that ends at a word
    /// boundary applies.
    pub strip_prefixes: Vec<Spanned<String>>,
    pub policy: crate::policy::PolicyTable,
    #[serde(rename = "target")]
    pub targets: Vec<Spanned<crate::BuildTarget>>,
    pub markers: crate::markers::Markers,
    /// Template packs to render for all modules. Each is a folder with a `pack.toml`, or a built-in
    /// pack: `markdown` or `lumina`. To change a built-in pack, copy it from the SDK's `packs`
    /// folder and name the copy, such as `./markdown`.
    pub packs: Vec<Spanned<String>>,
    /// The table `[pack.<name>]` overrides the options of the template pack with that name. Each
    /// value must have the same type as the pack's default.
    pub pack: crate::pack::PackOptions,
    luau: LuauTable,
    broma: crate::broma::BromaTable,
}

impl Toml {
    pub(crate) fn read(file: &ProjectFile) -> Result<Self> {
        file.as_toml(&[
            "emit",
            "profile",
            "compile_commands",
            "root",
            "out",
            "shards",
            "extends",
            "preset",
            "stub_specifier",
            "strip_prefixes",
            "packs",
        ])
    }

    /// Returns the first key that this file sets, among those that locate the modules and the
    /// output.
    pub(crate) fn layout_key(&self) -> Option<&'static str> {
        let keys = [
            ("[[module]]", !self.modules.is_empty()),
            ("root", self.root.is_some()),
            ("out", self.out.is_some()),
            ("shards", self.shards.is_some()),
            ("compile_commands", self.compile_commands.is_some()),
        ];
        keys.into_iter().find(|(_, is_given)| *is_given).map(|(key, _)| key)
    }

    pub(crate) fn luau_modules(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.luau.modules.iter()
    }
}

/// Settings of the Luau back end.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
struct LuauTable {
    /// The modules that get a `mirrorc_open_luau_<Module>` function. By default every module gets
    /// one. A module that is not listed is bound inside the modules that depend on it.
    modules: Vec<Spanned<String>>,
    /// Luau definition files to append to `Bindings.d.luau`. Declare hand-written members there.
    definitions: Vec<Spanned<String>>,
    /// Makes the type checker reject assignment to a read-only property. It also lets the checker
    /// accept a string for a 64-bit property, and a table that leaves fields out.
    ///
    /// It is off by default, because an older checker would reject the whole file. Luau 0.744
    /// accepts the syntax. Luau 0.710 needs the flag `LuauExternReadWriteAttributes`, which the
    /// generated `luau-lsp.jsonc` then sets.
    mark_read_only: bool,
}

/// Gathers the settings of a project from its files.
#[derive(Default)]
pub struct SettingsReader {
    pub settings: Settings,
    pub files: Vec<(Utf8PathBuf, Digest)>,
    pub problems: Vec<Diagnostic>,
    pub links: TrackedPaths,
}

impl SettingsReader {
    pub fn new() -> Result<Self> {
        Ok(Self { settings: Settings::standard()?, ..Self::default() })
    }

    /// Adds the settings of a file, after those of the files that it extends. A file that is
    /// extended twice is read once.
    pub fn add(&mut self, file: &ProjectFile) -> Result<Toml> {
        self.files.push((file.path.clone(), file.digest));
        let toml = Toml::read(file)?;
        for name in toml.extends.iter().filter(|name| !name.get_ref().is_empty()) {
            let path = self.links.follow(file.folder(), name.get_ref());
            if self.files.iter().all(|(known, _)| *known != path) {
                // The extended file may be a whole project, so that CMake and the command line can
                // share one.
                self.add(&ProjectFile::read(&path, Some(file.locate(name)))?)?;
            }
        }
        for name in &toml.luau.definitions {
            let path = self.links.follow(file.folder(), name.get_ref());
            let definitions = ProjectFile::read(&path, Some(file.locate(name)))?;
            self.files.push((path, definitions.digest));
            self.settings.luau_definitions.push(definitions.text);
        }
        self.settings.luau_mark_read_only |= toml.luau.mark_read_only;
        self.settings.broma.add(&toml.broma, file, &self.links)?;
        self.problems.extend(self.settings.add(&toml, file));
        Ok(toml)
    }
}

pub fn read(file: ProjectFile) -> Result<ProjectDraft> {
    let mut reader = SettingsReader::new()?;
    let toml = reader.add(&file)?;
    let modules = toml.modules.into_iter().map(|module| {
        let (place, module) = (module.span(), module.into_inner());
        let shards = module.shards.or(toml.shards.clone());
        ModuleDraft { place, shards, searched: module.path.is_some(), ..module }
    });
    let modules: Vec<_> = modules.collect();
    for name in &toml.luau.modules {
        if modules.iter().all(|module| module.name.as_ref() != Some(name)) {
            let problem = file.invalid(name.span(), format!("there is no module `{name}`"));
            reader.problems.push(problem.help("name a `[[module]]` of this file"));
        }
        reader.settings.luau_modules.push(name.get_ref().clone());
    }
    let export_macros = modules.iter().filter_map(|module| module.export_macro.as_ref());
    Ok(ProjectDraft {
        root: reader.links.follow(file.folder(), toml.root.as_deref().unwrap_or(".")),
        out: reader.links.follow(file.folder(), toml.out.as_deref().unwrap_or("intermediates")),
        emit: toml.emit.unwrap_or(vec![BackendName::Cpp]),
        build_target: None,
        default_pack: None,
        shared_flags: Some((file.folder().to_owned(), toml.flags)),
        profile: toml.profile,
        compile_commands: toml.compile_commands,
        standard: "c++20",
        export_macros: export_macros.map(|name| name.get_ref().clone()).collect(),
        modules,
        settings: reader.settings,
        files: reader.files,
        problems: reader.problems,
        links: reader.links,
        file,
    })
}
