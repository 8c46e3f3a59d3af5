//! Prints the shards, `ReflectionUnity_N.gen.cpp`, which are the sources that a build compiles.

use crate::header_group::{Catalog, HeaderGroup};
use crate::shared_shapes::SharedShapes;
use crate::{exporting, file, include, names, start_from};
use mirrorc_emit::{Addition, GeneratedFile, Writer, escape::c_string, put};
use mirrorc_model::Module;

pub fn all(
    catalog: &Catalog,
    module: &Module,
    groups: &[HeaderGroup],
    additions: &[Addition],
) -> Vec<GeneratedFile> {
    let shapes = SharedShapes::of(groups);
    let shard = |index| {
        let filled =
            groups.iter().filter(|group| !group.types.is_empty() && group.shard() == index);
        let stems: Vec<_> = filled.map(|group| group.stem).collect();
        with_additions(shard(catalog, module, index, &stems, &shapes), index, additions)
    };
    (0..module.shards).map(shard).collect()
}

/// Makes shards that contain only the code of template packs, and do not need the runtime.
pub fn without_tables(module: &Module, additions: &[Addition]) -> Vec<GeneratedFile> {
    let shard = |index| {
        with_additions(file(module, names::shard_file(index), open(module)), index, additions)
    };
    (0..module.shards).map(shard).collect()
}

fn with_additions(mut file: GeneratedFile, index: u32, additions: &[Addition]) -> GeneratedFile {
    for addition in additions.iter().filter(|it| it.shard == index && it.module == file.module) {
        file.text.extend(["\n", &addition.text]);
        file.includes.extend_from_slice(&addition.includes);
    }
    file
}

fn open(module: &Module) -> Writer {
    let mut out = start_from(&format!("the module {}", module.name));
    out.gap();
    module.precompiled_header.iter().for_each(|header| include(&mut out, header));
    out
}

fn shard(
    catalog: &Catalog,
    module: &Module,
    index: u32,
    stems: &[&str],
    shapes: &SharedShapes,
) -> GeneratedFile {
    let mut out = open(module);
    if index == 0 {
        // This comes before the sources, since MSVC needs `dllexport` on a function's first
        // declaration.
        registration(&mut out, catalog, module);
    } else {
        out.line("#include <mirrorc/shard.h>");
    }
    out.gap();
    let sources: Vec<_> = stems.iter().map(|stem| names::source_file(stem)).collect();
    sources.iter().for_each(|source| include(&mut out, source));

    out.gap();
    let function = names::shard_function(module, index);
    let parameter = if stems.is_empty() { "" } else { " add" };
    out.line("MIRRORC_QUIET_BEGIN");
    shapes.write(&mut out, index);
    out.gap();
    let head = format!("MIRRORC_HIDDEN void {function}(mirrorc::detail::TypeSink{parameter}) {{");
    out.block(head, "}", |out| {
        stems.iter().for_each(|stem| put!(out, "add({});", names::type_list(stem)));
    });
    out.line("MIRRORC_QUIET_END");
    let includes = sources.into_iter().map(Into::into).collect();
    GeneratedFile { includes, ..file(module, names::shard_file(index), out) }
}

fn registration(out: &mut Writer, catalog: &Catalog, module: &Module) {
    let dependencies = module.depends.iter().filter(|name| catalog.has_code(name));
    let registers: Vec<_> = dependencies.clone().map(|it| names::register_function(it)).collect();
    let dependencies: Vec<_> = dependencies.map(|name| c_string(name)).collect();
    let shards: Vec<_> = (0..module.shards).map(|it| names::shard_function(module, it)).collect();

    out.line("#include <mirrorc/registry.h>");
    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    out.gap();
    registers.iter().for_each(|function| put!(out, "extern \"C\" void {function}();"));
    for function in &shards {
        put!(out, "MIRRORC_HIDDEN void {function}(mirrorc::detail::TypeSink add);");
    }
    out.gap();
    out.list("static constexpr mirrorc::detail::Shard mirrorc_shards[] = {", &shards, "};");
    let mut fields = [c_string(&module.name), "{}".to_owned(), "mirrorc_shards".to_owned()];
    if !dependencies.is_empty() {
        out.list("static constexpr std::string_view mirrorc_needs[] = {", &dependencies, "};");
        fields[1] = "mirrorc_needs".to_owned();
    }
    out.list("static constexpr mirrorc::Module mirrorc_module = {", &fields, "};");
    out.gap();

    exporting(out, module, |out, export| {
        let head = |function| format!("extern \"C\" {export} void {function}() {{");
        out.block(head(names::register_function(&module.name)), "}", |out| {
            registers.iter().for_each(|function| put!(out, "{function}();"));
            out.line("mirrorc::detail::register_module(mirrorc_module);");
            out.line("static const mirrorc::detail::Registration until_unload{mirrorc_module};");
        });
        out.gap();
        out.block(head(names::unregister_function(&module.name)), "}", |out| {
            out.line("mirrorc::detail::unregister_module(mirrorc_module);");
        });
    });
    out.gap();
    out.line("MIRRORC_QUIET_END");
}
