//! The C++ emitter. Its output uses the runtime in `runtime/reflect`.
//!
//! | File | Holds | Included by |
//! |---|---|---|
//! | `Foo.generated.h` | each `GENERATED_BODY()` | `Foo.h` |
//! | `Foo.generated.cpp` | the tables of the types in `Foo.h` | one shard |
//! | `Foo.fields.h` | their fields, for `for_each_field` | whoever wants it |
//! | `<Module>.types.h` | the module's types, for `for_each_type` | whoever wants it |
//! | `ReflectionUnity_N.gen.cpp` | some of the sources; the first, registration too | the build |
//!
//! If a template pack replaces this back end, the pack writes the bodies. The shards are still
//! written, but the other files are written only if bindings need the tables.

mod bodies;
mod body_checks;
mod broma;
mod names;
mod shards;
mod shared_shapes;
mod tables;
mod visitors;

use mirrorc_emit::cpp::{forms, include};
use mirrorc_emit::{
    Addition, Backend, BackendInput, BackendOutput, Contributions, CppReplacement, GeneratedFile,
    OutputFile, Writer, file, hash, header_group, put, start, start_from,
};
use mirrorc_lower::Coverage;
use mirrorc_model::Module;
use mirrorc_project::Project;
use rayon::prelude::*;

#[derive(Debug)]
pub struct CppBackend;

impl Backend for CppBackend {
    fn name(&self) -> &'static str {
        "cpp"
    }

    fn is_wanted(&self, _project: &Project) -> bool {
        // Whether a template pack needs the shards is known only in `finish`.
        true
    }

    /// This prints nothing. All the C++ is printed by `finish`, since a template pack may replace
    /// the bodies.
    fn emit(&self, _input: &BackendInput) -> BackendOutput {
        BackendOutput::default()
    }

    fn finish(&self, input: &BackendInput, contributions: &Contributions) -> Vec<OutputFile> {
        let Contributions { additions, replacement } = contributions;
        if input.project.emit.is_empty() && additions.is_empty() && replacement.is_none() {
            return Vec::new();
        }
        let files = files(input, additions, replacement.as_ref());
        OutputFile::in_modules(input.project, |module| &module.generated_dir, files)
    }

    fn coverage(&self, _input: &BackendInput) -> Option<Coverage> {
        Some(Coverage::default())
    }
}

/// Prints the C++ of every module that is not reference-only.
fn files(
    input: &BackendInput,
    additions: &[Addition],
    replacement: Option<&CppReplacement>,
) -> Vec<GeneratedFile> {
    let BackendInput { model, catalog, due, .. } = *input;
    let (mut files, stand_ins) = broma::emit(model);
    let additions = &[&stand_ins, additions].concat();
    for module in model.modules.iter().filter(|module| !module.reference_only) {
        let groups = catalog.header_groups(module);
        if replacement.is_some_and(|it| !it.tables) {
            let due_groups = groups.par_iter().filter(|group| due.has(group));
            files.par_extend(due_groups.map(|group| bodies::header(group, replacement)));
            files.push(visitors::no_types(module));
            files.extend(shards::without_tables(module, additions));
            continue;
        }
        files.par_extend(groups.par_iter().filter(|group| due.has(group)).flat_map_iter(|group| {
            let source = tables::source(group, replacement.is_some());
            [Some(bodies::header(group, replacement)), Some(source), visitors::fields(group)]
                .into_iter()
                .flatten()
        }));
        if due.has_any(groups.iter()) {
            files.push(visitors::types(module, &groups));
            files.extend(shards::all(catalog, module, &groups, additions));
        }
    }
    files
}

/// Calls `body` with the name of a macro that exports a function from `module`.
fn exporting(out: &mut Writer, module: &Module, body: impl FnOnce(&mut Writer, &str)) {
    let Some(own) = &module.export_macro else {
        return body(out, "MIRRORC_EXPORT");
    };
    // The module's macro may be defined in a header that this file does not include. On Windows a
    // definition must agree with its declaration, which cannot know the macro.
    put!(out, "#if defined({own}) && !defined(_WIN32)\n#define MIRRORC_MODULE_API {own}");
    out.line("#else\n#define MIRRORC_MODULE_API MIRRORC_EXPORT\n#endif");
    out.gap();
    body(out, "MIRRORC_MODULE_API");
    out.gap();
    out.line("#undef MIRRORC_MODULE_API");
}
