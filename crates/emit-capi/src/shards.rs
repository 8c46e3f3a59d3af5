//! The additions to each unity shard. The first shard also gets the module's one entry point.

use mirrorc_emit::{
    Addition, Writer, cpp::include, escape::c_string, header_group::HeaderGroup, put,
};
use mirrorc_model::{Module, Symbol};

pub fn source_file(stem: &str) -> String {
    format!("{stem}.thunks.cpp")
}

/// The array of the tables in one source.
pub fn table_list(stem: &str) -> Symbol {
    Symbol::from_segments(["mirrorc", "tables", stem])
}

fn shard_function(module: &Module, index: u32) -> String {
    format!("mirrorc_thunks_{index}_{}", module.name)
}

pub fn addition(module: &Module, index: u32, groups: &[&HeaderGroup]) -> Addition {
    let stems: Vec<_> = groups.iter().filter(|it| it.shard() == index).map(|it| it.stem).collect();
    let sources: Vec<_> = stems.iter().map(|stem| source_file(stem)).collect();
    let mut out = Writer::default();
    out.line("#include <mirrorc/bindings.h>");
    out.gap();
    sources.iter().for_each(|source| include(&mut out, source));
    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    let (function, add) =
        (shard_function(module, index), if stems.is_empty() { "" } else { " add" });
    let head = format!("MIRRORC_HIDDEN void {function}(mirrorc::capi::TableSink{add}) {{");
    out.block(head, "}", |out| stems.iter().for_each(|it| put!(out, "add({});", table_list(it))));
    if index == 0 {
        entry_point(&mut out, module);
    }
    out.line("MIRRORC_QUIET_END");
    let includes = sources.into_iter().map(Into::into).collect();
    Addition { module: module.name.clone(), shard: index, text: out.finish(), includes }
}

fn entry_point(out: &mut Writer, module: &Module) {
    let shards: Vec<_> = (0..module.shards).map(|index| shard_function(module, index)).collect();
    out.gap();
    for function in &shards[1..] {
        put!(out, "MIRRORC_HIDDEN void {function}(mirrorc::capi::TableSink add);");
    }
    out.gap();
    let name = &module.name;
    // The module's own export macro is empty in a static build, but this must be found by name.
    let head =
        format!("extern \"C\" MIRRORC_EXPORT const mirrorc_bindings* mirrorc_bindings_{name}() {{");
    out.block(head, "}", |out| {
        put!(out, "mirrorc_register_{name}();");
        out.list("static constexpr mirrorc::capi::Shard shards[] = {", &shards, "};");
        let common = format!("{{MIRRORC_CAPI_VERSION, {}, mirrorc::capi::api()}}", c_string(name));
        out.list("static const mirrorc::capi::Bindings bindings = {", &[&*common, "shards"], "};");
        out.line("return &bindings;");
    });
}
