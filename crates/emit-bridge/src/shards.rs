//! Writes `BridgeUnity_N.gen.cpp`.

use crate::{BridgeFile, rows, signals};
use mirrorc_emit::cpp::{definitions, include, without_macros};
use mirrorc_emit::header_group::{Catalog, HeaderGroup};
use mirrorc_emit::{Writer, escape::c_string, put, start_from};
use mirrorc_lower::host::{HostSurface, Hosted, signals_of};
use mirrorc_model::{Model, Module, Type, TypeDef};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Returns the shards of every module. Any module may be built as a game library, which then
/// includes the modules that it depends on.
pub fn all<'a>(
    model: &'a Model,
    catalog: &'a Catalog<'a>,
    surface: &HostSurface,
) -> Vec<BridgeFile> {
    let with_code = || model.modules.iter().filter(|module| !module.reference_only);
    let mut files = Vec::new();
    for module in with_code() {
        let carried =
            with_code().filter(|it| it.name == module.name || module.depends.contains(&it.name));
        let mut seen = BTreeSet::new();
        let mut groups: Vec<_> = carried.flat_map(|module| catalog.header_groups(module)).collect();
        for group in &mut groups {
            group.types.retain(|def| is_wanted(surface, def) && seen.insert(&def.name));
        }
        files.par_extend((0..module.shards).into_par_iter().map(|index| {
            let is_its = |it: &&HeaderGroup| {
                !it.types.is_empty() && mirrorc_emit::hash::shard(it.stem, module.shards) == index
            };
            let text = shard(surface, module, index, groups.iter().filter(is_its));
            (format!("{}/BridgeUnity_{index}.gen.cpp", module.name), text)
        }));
    }
    files
}

fn as_type(def: &TypeDef) -> Type {
    Type::Struct { name: def.name.clone() }
}

fn is_wanted(surface: &HostSurface, def: &TypeDef) -> bool {
    surface.is_hosted(&def.name)
        || (def.public && surface.packing(&as_type(def)).is_some())
        || signals_of(def).next().is_some()
}

fn shard_head(module: &Module, index: u32) -> (String, String) {
    let function = format!("mirrorc_bridge_shard_{index}_{}", module.name);
    let span = "mirrorc::Span<const mirrorc_rows::Binding*>";
    (format!("MIRRORC_HIDDEN {span} {function}()"), function)
}

fn shard<'a>(
    surface: &HostSurface,
    module: &Module,
    index: u32,
    groups: impl Iterator<Item = &'a HeaderGroup<'a>>,
) -> String {
    let mut out = start_from(&format!("the module {}", module.name));
    out.gap();
    module.precompiled_header.iter().for_each(|header| include(&mut out, header));
    out.line("#include <mirrorc/bridge/shard.h>");
    out.gap();
    out.line("namespace mirrorc_rows = mirrorc::bridge::rows;");
    if index == 0 {
        entry_point(&mut out, surface, module);
    }
    let mut all = Vec::new();
    for group in groups {
        out.gap();
        out.line("#include <mirrorc/bridge/rows.h>");
        out.line("MIRRORC_QUIET_BEGIN");
        includes(&mut out, surface, group);
        without_macros(&mut out, |out| {
            for def in &group.types {
                let packing = surface.packing(&as_type(def)).filter(|_| def.public);
                if packing.is_some() || surface.is_hosted(&def.name) {
                    all.push(rows::binding(out, surface, def, packing));
                }
                signals_of(def).for_each(|signal| signals::define(out, surface, def, signal));
            }
        });
        out.gap();
        out.line("MIRRORC_QUIET_END");
    }
    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    out.block(shard_head(module, index).0 + " {", "}", |out| {
        if !all.is_empty() {
            out.list("static constexpr const mirrorc_rows::Binding* all[] = {", &all, "};");
        }
        put!(out, "return {};", if all.is_empty() { "{}" } else { "all" });
    });
    out.line("MIRRORC_QUIET_END");
    out.finish()
}

fn includes(out: &mut Writer, surface: &HostSurface, group: &HeaderGroup) {
    group.headers.iter().for_each(|header| include(out, &header.include));
    definitions::include_all(out, group, &[]);
    // A direct call constructs each vector, even one that its function takes by reference, so it
    // needs the definition.
    let classes = group.types.iter().filter_map(|def| surface.classes.get(&def.name));
    let packed = classes.flat_map(Hosted::types).filter(|ty| surface.packing(ty).is_some());
    let headers = packed.filter_map(|ty| group.catalog.header_of(surface.struct_of(ty)?));
    let headers = headers.filter(|header| !group.headers.contains(header)).map(|it| &it.include);
    headers.collect::<BTreeSet<_>>().into_iter().for_each(|header| {
        // Another module's header may be in a folder that only that module searches.
        put!(out, "#if __has_include(\"{header}\")\n#include \"{header}\"\n#endif");
    });
}

fn entry_point(out: &mut Writer, surface: &HostSurface, module: &Module) {
    let shards = (0..module.shards).map(|index| shard_head(module, index));
    let (heads, shards): (Vec<_>, Vec<_>) = shards.unzip();
    let register = format!("mirrorc_register_{}", module.name);
    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    put!(out, "extern \"C\" MIRRORC_DECLARE_EXPORT void {register}();");
    heads.iter().for_each(|head| put!(out, "{head};"));
    out.gap();
    out.block("extern \"C\" MIRRORC_EXPORT const mcb_game* mirrorc_game_table() {", "}", |out| {
        out.list("static constexpr mirrorc_rows::Shard shards[] = {", &shards, "};");
        let hidden_by = c_string(surface.language.hidden_by().name());
        put!(out, "return mirrorc_rows::table({{{register}, shards, {hidden_by}}});");
    });
    out.line("MIRRORC_QUIET_END");
}
