//! Writes the sources `LuauUnity_N.gen.cpp`, and each module's header.

use crate::{LuauFile, bindings::BindingsWriter};
use mirrorc_emit::cpp::{definitions, include, table_names, without_macros};
use mirrorc_emit::header_group::{Catalog, HeaderGroup};
use mirrorc_emit::{Due, Writer, hash, put, start_from};
use mirrorc_lower::luau::LuauSurface;
use mirrorc_model::{Header, Model, Module};
use rayon::prelude::*;

/// A module that has an entry point.
pub struct EntryModule<'a> {
    pub module: &'a Module,
    /// The modules whose bindings it contains: itself, and each dependency that has no entry point
    /// and is not bound in another dependency.
    pub contained: Vec<&'a Module>,
    /// The dependencies that have their own entry point.
    opened: Vec<&'a Module>,
}

pub fn entry_modules<'a>(model: &'a Model, wanted: &[String]) -> Vec<EntryModule<'a>> {
    let with_code = || model.modules.iter().filter(|module| !module.reference_only);
    let has_entry_point = |module: &&Module| wanted.is_empty() || wanted.contains(&module.name);
    let entry = |module: &'a Module| {
        let needed = with_code().filter(|other| module.depends.contains(&other.name));
        let (opened, mut contained): (Vec<_>, Vec<_>) = needed.partition(has_entry_point);
        contained
            .retain(|it| !opened.iter().any(|other: &&Module| other.depends.contains(&it.name)));
        contained.push(module);
        EntryModule { module, contained, opened }
    };
    with_code().filter(has_entry_point).map(entry).collect()
}

pub fn all<'a>(
    catalog: &'a Catalog<'a>,
    surface: &LuauSurface,
    entry_modules: &[EntryModule<'a>],
    due: &Due,
) -> Vec<LuauFile> {
    let mut files = Vec::new();
    for entry in entry_modules {
        let Module { name, shards, .. } = entry.module;
        let groups: Vec<_> =
            entry.contained.iter().flat_map(|module| catalog.header_groups(module)).collect();
        files.par_extend((0..*shards).into_par_iter().filter_map(|index| {
            let own = groups.iter().filter(|group| hash::shard(group.stem, *shards) == index);
            let path = format!("{name}/LuauUnity_{index}.gen.cpp");
            due.has_any(own.clone()).then(|| (path, shard(surface, entry, index, own)))
        }));
        let mut header = start_from(&format!("the module {name}"));
        put!(header, "#pragma once\n\nstruct lua_State;\n\n{};", entry_point(entry.module, ""));
        files.push((format!("{name}/{name}.luau.h"), header.finish()));
    }
    files
}

fn entry_point(module: &Module, export: &str) -> String {
    format!("extern \"C\" {export}void mirrorc_open_luau_{}(lua_State* L)", module.name)
}

/// Declares the function that lists a module's shards, for the modules that depend on it.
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
    entry: &EntryModule,
    index: u32,
    groups: impl Iterator<Item = &'a HeaderGroup<'a>>,
) -> String {
    let mut out = start_from(&format!("the module {}", entry.module.name));
    out.gap();
    entry.module.precompiled_header.iter().for_each(|header| include(&mut out, header));
    out.line("#include <mirrorc/luau/rows.h>");
    if index == 0 {
        // This comes before the headers, since MSVC wants `dllexport` on a function's first
        // declaration.
        opening(&mut out, entry);
    }

    let mut all = Vec::new();
    for group in groups {
        all.extend(group_bindings(&mut out, surface, group, all.len()));
    }

    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    out.block(shard_head(&shard_function(entry.module, index)) + " {", "}", |out| {
        if all.is_empty() {
            return out.line("return {};");
        }
        out.list("static constexpr const mirrorc::luau::Binding* all[] = {", &all, "};");
        out.line("return all;");
    });
    out.line("MIRRORC_QUIET_END");
    out.finish()
}

/// Writes a header group's bindings, and returns their addresses. `earlier` counts those that the
/// shard already has.
fn group_bindings(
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

fn opening(out: &mut Writer, entry: &EntryModule) {
    let Module { name, shards, .. } = entry.module;
    let shards: Vec<_> = (0..*shards).map(|index| shard_function(entry.module, index)).collect();
    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    put!(out, "extern \"C\" MIRRORC_DECLARE_EXPORT void mirrorc_register_{name}();");
    entry.opened.iter().for_each(|module| put!(out, "{};", shard_list(module, "")));
    shards.iter().for_each(|function| put!(out, "{};", shard_head(function)));
    out.gap();
    out.block(shard_list(entry.module, "MIRRORC_EXPORT ") + " {", "}", |out| {
        out.list("static constexpr mirrorc::luau::Shard shards[] = {", &shards, "};");
        out.line("return shards;");
    });
    out.gap();
    out.block(entry_point(entry.module, "MIRRORC_EXPORT ") + " {", "}", |out| {
        put!(out, "mirrorc_register_{name}();");
        let modules = entry.opened.iter().chain([&entry.module]);
        let lists: Vec<_> =
            modules.map(|it| format!("mirrorc_luau_shards_{}()", it.name)).collect();
        out.list("const mirrorc::Span<mirrorc::luau::Shard> modules[] = {", &lists, "};");
        out.line("mirrorc::luau::open(L, modules);");
    });
    out.line("MIRRORC_QUIET_END");
}
