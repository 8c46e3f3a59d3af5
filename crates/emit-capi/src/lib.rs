//! The flat C ABI: the C++ that defines it, and the C header that declares it.
//!
//! | File | Contains | Included by |
//! |---|---|---|
//! | `Foo.thunks.cpp` | the C functions of what `Foo.h` declares | one shard, after `Foo.generated.cpp` |
//! | `<Module>.capi.h` | their declarations, in plain C | C programs |

mod c;
mod calls;
mod header;
mod holder;
mod properties;
mod scripted;
mod shards;
mod source;

use mirrorc_emit::{Addition, Backend, BackendInput, BackendOutput, GeneratedFile, OutputFile};
use mirrorc_lower::{Coverage, Language, Skip, abi};
use mirrorc_project::{BackendName, Project};
use rayon::prelude::*;

#[derive(Debug)]
pub struct CAbi;

impl Backend for CAbi {
    fn name(&self) -> &'static str {
        "capi"
    }

    fn is_wanted(&self, project: &Project) -> bool {
        // C# calls the C functions.
        project.emit.contains(&BackendName::Capi) || project.emit.contains(&BackendName::Csharp)
    }

    fn language(&self) -> Option<Language> {
        Some(Language::CSharp)
    }

    fn emit(&self, input: &BackendInput) -> BackendOutput {
        let (files, additions) = files(input);
        BackendOutput {
            files: OutputFile::in_modules(input.project, |module| &module.generated_dir, files),
            additions,
            diagnostics: input.plan().skipped.iter().filter_map(Skip::diagnostic).collect(),
            ..BackendOutput::default()
        }
    }

    fn coverage(&self, input: &BackendInput) -> Option<Coverage> {
        Some(abi::coverage(input.model, input.plan()))
    }
}

/// Returns the files, and the additions with which the unity shards compile them.
fn files(input: &BackendInput) -> (Vec<GeneratedFile>, Vec<Addition>) {
    let BackendInput { model, catalog, due, tables, .. } = *input;
    let plan = input.plan();
    let (mut files, mut additions) = (Vec::new(), Vec::new());
    for module in model.modules.iter().filter(|module| !module.reference_only) {
        let groups = catalog.header_groups(module);
        if !due.has_any(groups.iter()) {
            continue;
        }
        let bound = mirrorc_emit::bound::by_group(&groups, tables);
        let printed = bound.par_iter().filter(|(group, _)| due.has(group));
        let sources = || printed.map(|(group, own)| source::file(group, plan, own)).collect();
        let (sources, header): (Vec<_>, _) =
            rayon::join(sources, || header::file(module, plan, tables));
        files.extend(sources.into_iter().chain([header]));
        let groups: Vec<_> = bound.iter().map(|(group, _)| *group).collect();
        additions.extend((0..module.shards).map(|index| shards::addition(module, index, &groups)));
    }
    (files, additions)
}
