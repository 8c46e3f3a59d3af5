//! Chooses the output folder of each rendered file, and adds the sources to the shards.

use crate::Rendered;
use mirrorc_emit::{Addition, ChosenPath, OutputFile};
use mirrorc_project::{Project, pack::FileRole};
use std::collections::BTreeMap;

/// The includes that make the shards compile the packs' sources.
pub fn additions(files: &[Rendered]) -> Vec<Addition> {
    let mut shards: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for file in files {
        if let Some(shard) = file.module.as_ref().zip(file.shard) {
            shards.entry(shard).or_default().push(&file.path);
        }
    }
    let additions = shards.into_iter().map(|((module, shard), paths)| Addition {
        module: module.clone(),
        shard,
        text: paths.iter().map(|path| format!("#include \"{path}\"\n")).collect(),
        includes: paths.into_iter().map(Into::into).collect(),
    });
    additions.collect()
}

pub fn place(project: &Project, file: Rendered) -> OutputFile {
    let module = project.modules.iter().find(|it| Some(&it.name) == file.module.as_ref());
    let folder = module.map_or(&project.out, |module| match file.role {
        FileRole::File => &project.out,
        FileRole::Include | FileRole::Source => &module.generated_dir,
        FileRole::Csharp => &module.csharp_types_dir,
        FileRole::CsharpExports => &module.csharp_dir,
    });
    let mut path = folder.clone();
    path.extend(file.path.split('/'));
    let chosen = ChosenPath { path: file.path, origin: file.origin, subject: file.subject };
    OutputFile { path, text: file.text, includes: Vec::new(), chosen: Some(chosen) }
}
