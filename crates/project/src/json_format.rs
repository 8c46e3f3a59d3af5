//! `Reflection_Files.json`, as the build tool of the Lumina engine writes it.

use crate::draft::{Draft, ModuleDraft};
use crate::file::ProjectFile;
use crate::{Backend, Settings, real_path};
use mirrorc_diagnostics::Result;
use serde::Deserialize;
use serde_json::error::Category;
use toml::Spanned;

const SHAPE: &str = "the file needs the text `WorkspacePath` and the list `Projects`; each project \
    needs the texts `Name` and `Path`, and the lists of texts `Files` and `IncludeDirs`";

/// Keys that are not known are let through: the file belongs to another tool.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Workspace {
    workspace_path: String,
    projects: Vec<Project>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Project {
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
}

pub fn read(file: ProjectFile) -> Result<Draft> {
    let workspace: Workspace = serde_json::from_str(&file.text).map_err(|error| {
        let lines = file.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let end = (lines.map(str::len).sum::<usize>() + error.column()).min(file.text.len());
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let help = match error.classify() {
            Category::Data => SHAPE,
            _ if message.contains("escape") => "write a path with `/`, or double each `\\`",
            _ => "write strict JSON, without comments or trailing commas",
        };
        file.invalid(end.saturating_sub(1)..end, message).help(help)
    })?;
    let mut settings = Settings::standard()?;
    settings.add_preset("lumina")?;

    let root = real_path(file.folder(), &workspace.workspace_path);
    let unplaced = |text: String| Spanned::new(0..0, text);
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    let mut modules: Vec<ModuleDraft> = Vec::new();
    let mut blanked = Vec::new();
    for project in workspace.projects {
        let export_macro = format!("{}_API", project.name.to_uppercase());
        blanked.push(export_macro.clone());
        modules.push(ModuleDraft {
            name: Some(unplaced(project.name)),
            path: Some(unplaced(project.path)),
            headers: project.files.into_iter().map(unplaced).collect(),
            private_include_dirs: project.include_dirs,
            defines: project.definitions.unwrap_or_default(),
            force_includes: project.force_includes.unwrap_or_default(),
            depends: modules.iter().filter_map(|earlier| earlier.name.clone()).collect(),
            export_macro: Some(unplaced(export_macro)),
            precompiled_header: given(project.precompiled_header),
            reference_only: project.reference_only.unwrap_or_default(),
            generated_dir: given(project.generated_dir),
            csharp_dir: given(project.csharp_bindings_dir),
            ..ModuleDraft::default()
        });
    }
    Ok(Draft {
        out: real_path(&root, "Intermediates"),
        root,
        emit: vec![Backend::Cpp],
        standard: "c++23",
        blanked,
        modules,
        settings,
        files: vec![(file.path.clone(), file.digest)],
        problems: Vec::new(),
        file,
    })
}
