//! `Reflection_Files.json`, as the build tool of the Lumina engine writes it.

mod dependencies;
mod engine_flags;
mod engine_modules;

use crate::Spanned;
use crate::draft::{ModuleDraft, ProjectDraft};
use crate::file::ProjectFile;
use crate::toml_format::{SettingsReader, Toml};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Diagnostic, Result};
use mirrorc_specifiers::closest;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::error::Category;
use std::collections::BTreeMap;

/// The name, without an extension, that the build tool gives the file.
const USUAL_STEM: &str = "Reflection_Files";

/// The pack that this format turns on.
const PACK: &str = "lumina";

const REQUIRED_KEYS_HELP: &str = "the file needs the text `WorkspacePath` and the list `Projects`; each project \
    needs the texts `Name` and `Path`, and the lists of texts `Files` and `IncludeDirs`";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Workspace {
    workspace_path: String,
    projects: Vec<JsonProject>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct JsonProject {
    name: String,
    path: String,
    files: Vec<String>,
    include_dirs: Vec<String>,
    definitions: Option<Vec<String>>,
    force_includes: Option<Vec<String>>,
    generated_dir: Option<String>,
    #[serde(rename = "CSharpBindingsDir")]
    csharp_bindings_dir: Option<String>,
    precompiled_header: Option<String>,
    reference_only: Option<bool>,
    route_type_bindings: Option<bool>,
    /// Whether its headers are found by searching `path`.
    #[serde(skip)]
    is_searched: bool,
}

/// The file belongs to another tool, so an unknown key is accepted unless it is a typo for one of
/// these.
const OPTIONAL_KEYS: [&str; 7] = [
    "Definitions",
    "ForceIncludes",
    "GeneratedDir",
    "CSharpBindingsDir",
    "PrecompiledHeader",
    "ReferenceOnly",
    "RouteTypeBindings",
];

fn misspelt_keys(file: &ProjectFile) -> Vec<Diagnostic> {
    #[derive(Default, Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Keys {
        projects: Vec<BTreeMap<String, IgnoredAny>>,
    }
    let Keys { projects } = serde_json::from_str(&file.text).unwrap_or_default();
    let typos = projects.into_iter().flat_map(BTreeMap::into_keys).filter_map(|key| {
        let (meant, _) =
            closest(&key, OPTIONAL_KEYS).filter(|&(meant, sure)| sure && meant != key)?;
        let message = format!("unknown key `{key}`");
        let range = file.locate(&Spanned::new(0..0, key)).range();
        Some(file.invalid(range, message).help(format!("did you mean `{meant}`?")))
    });
    typos.collect()
}

pub fn read(file: ProjectFile) -> Result<ProjectDraft> {
    let workspace: Workspace = serde_json::from_str(&file.text).map_err(|error| {
        let lines = file.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let end = (lines.map(str::len).sum::<usize>() + error.column()).min(file.text.len());
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let help = match error.classify() {
            Category::Data => REQUIRED_KEYS_HELP,
            _ if message.contains("escape") => "write a path with `/`, or double each `\\`",
            _ => "write strict JSON, without comments or trailing commas",
        };
        file.malformed(end.saturating_sub(1)..end, message, help)
    })?;
    let mut reader = SettingsReader::new()?;
    reader.settings.add_preset("lumina")?;
    reader.files.push((file.path.clone(), file.digest));
    reader.problems.extend(misspelt_keys(&file));
    let root = reader.links.follow(file.folder(), &workspace.workspace_path);
    let (settings_file, toml) = read_settings(&mut reader, &file, &root)?.unzip();
    let toml = toml.unwrap_or_default();
    if let Some(own) = &settings_file {
        share_pack_options(&mut reader, own, &root)?;
    }

    let mut projects = workspace.projects;
    projects.extend(engine_modules::missing(&projects, file.folder(), &reader.links));
    // Only the engine's own workspace compiles `Intermediates/CSharpBindings`.
    let is_game = projects.iter().any(|it| it.name == "Runtime" && it.reference_only == Some(true));
    let mut modules = Vec::new();
    for mut project in projects {
        project.route_type_bindings.get_or_insert(is_game);
        let lists_definitions = project.definitions.is_some();
        let mut module = module_of(project);
        engine_flags::add(&mut module, lists_definitions, file.folder(), &reader.links);
        modules.push(module);
    }
    dependencies::infer(&mut modules, file.folder(), &reader.links);

    let export_macros = modules.iter().filter_map(|module| module.export_macro.as_ref());
    let from_root = pathdiff::diff_utf8_paths(&file.path, &root).unwrap_or(file.path.clone());
    let is_only_target = from_root == format!("{USUAL_STEM}.json");
    Ok(ProjectDraft {
        out: reader.links.follow(&root, "Intermediates"),
        root,
        build_target: (!is_only_target).then(|| from_root.as_str().replace('\\', "/")),
        emit: toml.emit.unwrap_or_default(),
        default_pack: Some(PACK),
        profile: toml.profile,
        compile_commands: None,
        standard: "c++23",
        export_macros: export_macros.map(|name| name.get_ref().clone()).collect(),
        shared_flags: settings_file.map(|it| (it.folder().to_owned(), toml.flags)),
        modules,
        settings: reader.settings,
        files: reader.files,
        problems: reader.problems,
        links: reader.links,
        file,
    })
}

fn module_of(project: JsonProject) -> ModuleDraft {
    let unplaced = |text: String| Spanned::new(0..0, text);
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    ModuleDraft {
        export_macro: Some(unplaced(format!("{}_API", project.name.to_uppercase()))),
        name: Some(unplaced(project.name)),
        header_dirs: project
            .is_searched
            .then(|| unplaced(project.path.clone()))
            .into_iter()
            .collect(),
        path: Some(unplaced(project.path)),
        headers: project.files.into_iter().map(unplaced).collect(),
        private_include_dirs: project.include_dirs,
        defines: project.definitions.unwrap_or_default(),
        force_includes: project.force_includes.unwrap_or_default(),
        precompiled_header: given(project.precompiled_header),
        reference_only: project.reference_only.unwrap_or_default(),
        generated_dir: given(project.generated_dir),
        csharp_dir: given(project.csharp_bindings_dir),
        routes_csharp_types: project.route_type_bindings.unwrap_or_default(),
        ..ModuleDraft::default()
    }
}

/// Adds the settings of the TOML file beside `file`, or else of the one in the workspace. The
/// second place is for a build tool that writes its JSON files into a folder that it also cleans.
fn read_settings(
    reader: &mut SettingsReader,
    file: &ProjectFile,
    root: &Utf8Path,
) -> Result<Option<(ProjectFile, Toml)>> {
    for path in [file.path.with_extension("toml"), workspace_settings(root)] {
        if !path.is_file() {
            reader.links.note_absent(path);
            continue;
        }
        let settings_file = ProjectFile::read(&path, None)?;
        let toml = reader.add(&settings_file)?;
        if let Some(key) = toml.layout_key() {
            let message = format!("`{key}` has no effect on a JSON project");
            let help = "delete it: the JSON file says where the modules and the output are";
            reader.problems.push(settings_file.invalid(0..0, message).help(help));
        }
        reader.settings.luau_modules = toml.luau_modules().map(ToString::to_string).collect();
        return Ok(Some((settings_file, toml)));
    }
    Ok(None)
}

fn workspace_settings(root: &Utf8Path) -> Utf8PathBuf {
    root.join(format!("{USUAL_STEM}.toml"))
}

/// Targets share the pack's output, so the workspace's options for the pack also apply to a target
/// that has read its `own` TOML file.
fn share_pack_options(
    reader: &mut SettingsReader,
    own: &ProjectFile,
    root: &Utf8Path,
) -> Result<()> {
    let path = workspace_settings(root);
    if own.path == path {
        return Ok(());
    }
    let mut workspace = SettingsReader::new()?;
    if path.is_file() {
        workspace.add(&ProjectFile::read(&path, None)?)?;
    } else {
        reader.links.note_absent(path);
    }
    reader.files.extend(workspace.files);
    let shared = &workspace.settings.packs;
    reader.settings.own_pack_option = reader.settings.packs.option_unlike(shared, PACK);
    reader.settings.packs.inherit_options(shared, PACK);
    Ok(())
}
