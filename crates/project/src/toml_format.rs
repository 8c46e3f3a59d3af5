//! `mirrorc.toml`

use crate::Spanned;
use crate::draft::{ModuleDraft, ProjectDraft};
use crate::file::ProjectFile;
use crate::paths::Links;
use crate::{BackendName, Settings, TypeRule};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Diagnostic, Level, Result};
use mirrorc_scan::Digest;
use mirrorc_specifiers::Row;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A project file, a file that one extends, or a preset.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Toml {
    /// What to generate. The default is `["cpp"]`.
    pub emit: Option<Vec<BackendName>>,
    pub profile: crate::Profile,
    /// Compiler flags for every module, before its own.
    pub flags: Vec<String>,
    pub shipping: crate::profile::Shipping,
    /// A compilation database to take the modules' flags from.
    compile_commands: Option<String>,
    /// What paths in the output are relative to. The default is this file's folder.
    root: Option<String>,
    /// Where output goes. The default is `intermediates`.
    out: Option<String>,
    /// How many unity sources each module gets. The default is 8.
    shards: Option<Spanned<u32>>,
    /// Files to take settings from.
    extends: Vec<Spanned<String>>,
    #[serde(rename = "module")]
    modules: Vec<Spanned<ModuleDraft>>,
    /// Built-in settings for an engine: `lumina`.
    pub preset: Option<Spanned<String>>,
    /// The engine's own strings, containers and handles.
    #[serde(rename = "type")]
    pub types: Vec<Spanned<TypeRule>>,
    /// Libraries whose headers are bound without markers.
    #[serde(rename = "bind")]
    pub(crate) binds: Vec<crate::bind::BindTable>,
    /// The engine's own specifiers.
    #[serde(rename = "specifier")]
    pub specifiers: Vec<Spanned<Row>>,
    /// The level of a warning, by its code.
    pub warnings: BTreeMap<Spanned<String>, Level>,
    /// A `REFLECT` specifier that marks a stand-in which only the parser sees.
    pub stub_specifier: Option<String>,
    /// What the names of properties lose, such as `m_`.
    pub strip_prefixes: Vec<Spanned<String>>,
    pub policy: crate::policy::PolicyTable,
    #[serde(rename = "target")]
    pub targets: Vec<Spanned<crate::BuildTarget>>,
    pub markers: crate::markers::Markers,
    /// Template packs: folders that hold a `pack.toml`, `markdown` or `lumina`.
    pub packs: Vec<Spanned<String>>,
    /// The options of each pack, by its name.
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

    /// The first key that it has of those which say where the modules and the output are.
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

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
struct LuauTable {
    modules: Vec<Spanned<String>>,
    definitions: Vec<Spanned<String>>,
    mark_read_only: bool,
}

/// Gathers the settings of a project from its files.
#[derive(Default)]
pub struct SettingsReader {
    pub settings: Settings,
    pub files: Vec<(Utf8PathBuf, Digest)>,
    pub problems: Vec<Diagnostic>,
    pub links: Links,
}

impl SettingsReader {
    pub fn new() -> Result<Self> {
        Ok(Self { settings: Settings::standard()?, ..Self::default() })
    }

    /// Adds the settings of a file, after those of the files that it extends. Each counts once.
    pub fn add(&mut self, file: &ProjectFile) -> Result<Toml> {
        self.files.push((file.path.clone(), file.digest));
        let toml = Toml::read(file)?;
        for name in toml.extends.iter().filter(|name| !name.get_ref().is_empty()) {
            let path = self.links.follow(file.folder(), name.get_ref());
            if self.files.iter().all(|(known, _)| *known != path) {
                // A whole project file may serve, so that CMake and the command line can share one.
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
    let blanked = modules.iter().filter_map(|module| module.export_macro.as_ref());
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
        blanked: blanked.map(|name| name.get_ref().clone()).collect(),
        modules,
        settings: reader.settings,
        files: reader.files,
        problems: reader.problems,
        links: reader.links,
        file,
    })
}
