//! `LuauUnity_N.gen.cpp`.

use crate::{LuauFile, bindings::BindingsWriter};
use mirrorc_emit::cpp::{definitions, include, table_names, without_macros};
use mirrorc_emit::header_group::{Catalog, HeaderGroup};
use mirrorc_emit::{Due, Writer, hash, put, start_from};
use mirrorc_lower::luau::LuauSurface;
use mirrorc_model::{Header, Model, Module};
use rayon::prelude::*;

/// A module that has an entry point.
pub struct Host<'a> {
    pub module: &'a Module,
    /// Itself, and those that it depends on which have no entry point and come with no other.
    pub carried: Vec<&'a Module>,
    /// Those that it depends on which have one.
    opened: Vec<&'a Module>,
}

pub fn hosts<'a>(model: &'a Model, wanted: &[String]) -> Vec<Host<'a>> {
    let with_code = || model.modules.iter().filter(|module| !module.reference_only);
    let is_host = |module: &&Module| wanted.is_empty() || wanted.contains(&module.name);
    let host = |module: &'a Module| {
        let needed = with_code().filter(|other| module.depends.contains(&other.name));
        let (opened, mut carried): (Vec<_>, Vec<_>) = needed.partition(is_host);
        carried.retain(|it| !opened.iter().any(|other: &&Module| other.depends.contains(&it.name)));
        carried.push(module);
        Host { module, carried, opened }
    };
    with_code().filter(is_host).map(host).collect()
}

pub fn all<'a>(
    catalog: &'a Catalog<'a>,
    surface: &LuauSurface,
    hosts: &[Host<'a>],
    due: &Due,
) -> Vec<LuauFile> {
    let mut files = Vec::new();
    for host in hosts {
        let Module { name, shards, .. } = host.module;
        let groups: Vec<_> =
            host.carried.iter().flat_map(|module| catalog.header_groups(module)).collect();
        files.par_extend((0..*shards).into_par_iter().filter_map(|index| {
            let own = groups.iter().filter(|group| hash::shard(group.stem, *shards) == index);
            let path = format!("{name}/LuauUnity_{index}.gen.cpp");
            due.has_any(own.clone()).then(|| (path, shard(surface, host, index, own)))
        }));
        let mut header = start_from(&format!("the module {name}"));
        put!(header, "#pragma once\n\nstruct lua_State;\n\n{};", entry_point(host.module, ""));
        files.push((format!("{name}/{name}.luau.h"), header.finish()));
    }
    files
}

fn entry_point(module: &Module, export: &str) -> String {
    format!("extern \"C\" {export}void mirrorc_open_luau_{}(lua_State* L)", module.name)
}

/// Its shards, for the modules that depend on it.
fn shard_list(module: &Module, export: &str) -> String {
    let name = &module.name;
    format!("{export}mirrorc::Span<mirrorc::luau::Shard> mirrorc_luau_shards_{name}()")
}

fn shard_function(module: &Module, index: u32) -> String {
    format!("mirrorc_luau_shard_{index}_{}", module.name)
}

fn shard_head(function: &str) -> String {
    format!("MIRRORC_HIDDEN mirrorc::Span<const mirrorc::luau::Binding*> {function}()")
}

fn shard<'a>(
    surface: &LuauSurface,
    host: &Host,
    index: u32,
    groups: impl Iterator<Item = &'a HeaderGroup<'a>>,
) -> String {
    let mut out = start_from(&format!("the module {}", host.module.name));
    out.gap();
    host.module.precompiled_header.iter().for_each(|header| include(&mut out, header));
    out.line("#include <mirrorc/luau/rows.h>");
    if index == 0 {
        // Before the headers, since MSVC wants `dllexport` on a function's first declaration.
        opening(&mut out, host);
    }

    let mut all = Vec::new();
    for group in groups {
        all.extend(unit_bindings(&mut out, surface, group, all.len()));
    }

    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    out.block(shard_head(&shard_function(host.module, index)) + " {", "}", |out| {
        if all.is_empty() {
            return out.line("return {};");
        }
        out.list("static constexpr const mirrorc::luau::Binding* all[] = {", &all, "};");
        out.line("return all;");
    });
    out.line("MIRRORC_QUIET_END");
    out.finish()
}

/// Gives the address of each binding. `earlier` counts those that the shard has already.
fn unit_bindings(
    out: &mut Writer,
    surface: &LuauSurface,
    group: &HeaderGroup,
    earlier: usize,
) -> Vec<String> {
    let mut bindings = BindingsWriter::new(surface, group, earlier);
    for (index, def) in group.types.iter().enumerate() {
        surface
            .plan
            .types
            .bound(&def.name)
            .into_iter()
            .for_each(|def| bindings.add_type(def, index));
    }
    let has_types = !bindings.addresses.is_empty();
    let mut functions = Vec::new();
    for (export, callable) in &surface.exports {
        let is_its_header = |header: &&Header| header.path == export.export.header;
        if export.export.module == group.module.name && group.headers.iter().any(is_its_header) {
            bindings.add_export(export, callable);
            functions.push(callable.function);
        }
    }
    if bindings.addresses.is_empty() {
        return Vec::new();
    }

    out.gap();
    if bindings.needs_headers {
        out.line("#include <mirrorc/luau/tables.h>");
        if surface.plan.types.all_adapted().next().is_some() {
            out.line("#include <mirrorc/luau/adapters.h>");
        }
    } else if earlier == 0 {
        out.line("#include <mirrorc/luau/shortcuts.h>");
    }
    out.line("MIRRORC_QUIET_BEGIN");
    if bindings.needs_headers {
        group.headers.iter().for_each(|header| include(out, &header.include));
        definitions::include_all(out, group, &functions);
        group.module.adaptors.iter().for_each(|header| include(out, header));
    }
    if has_types {
        put!(out, "const mirrorc::Type* {}(std::size_t position);", table_names::type_at(group));
    }
    out.gap();
    let rows = |out: &mut Writer| out.line(bindings.out.finish().trim_end());
    if bindings.needs_headers {
        without_macros(out, rows)
    } else {
        rows(out)
    }
    out.gap();
    out.line("MIRRORC_QUIET_END");
    bindings.addresses
}

fn opening(out: &mut Writer, host: &Host) {
    let Module { name, shards, .. } = host.module;
    let shards: Vec<_> = (0..*shards).map(|index| shard_function(host.module, index)).collect();
    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    put!(out, "extern \"C\" MIRRORC_DECLARE_EXPORT void mirrorc_register_{name}();");
    host.opened.iter().for_each(|module| put!(out, "{};", shard_list(module, "")));
    shards.iter().for_each(|function| put!(out, "{};", shard_head(function)));
    out.gap();
    out.block(shard_list(host.module, "MIRRORC_EXPORT ") + " {", "}", |out| {
        out.list("static constexpr mirrorc::luau::Shard shards[] = {", &shards, "};");
        out.line("return shards;");
    });
    out.gap();
    out.block(entry_point(host.module, "MIRRORC_EXPORT ") + " {", "}", |out| {
        put!(out, "mirrorc_register_{name}();");
        let modules = host.opened.iter().chain([&host.module]);
        let lists: Vec<_> =
            modules.map(|it| format!("mirrorc_luau_shards_{}()", it.name)).collect();
        out.list("const mirrorc::Span<mirrorc::luau::Shard> modules[] = {", &lists, "};");
        out.line("mirrorc::luau::open(L, modules);");
    });
    out.line("MIRRORC_QUIET_END");
}
