//! Prints the headers for `for_each_field` and `for_each_type`. No shard includes them, so only
//! code that uses a visitor is rebuilt when they change.

use crate::tables::{may_repeat, properties};
use crate::{file, header_group::HeaderGroup, include, names, start, start_from};
use mirrorc_emit::{GeneratedFile, Writer, escape::c_string, put};
use mirrorc_model::{Module, Property, Storage, TypeDef, keys};
use std::collections::{BTreeMap, BTreeSet};

const VISITOR_TEMPLATE: &str = "template <class MirrorcObject, class MirrorcVisitor>";

/// Prints `Foo.fields.h`, if the group has a public struct or class.
pub fn fields(group: &HeaderGroup) -> Option<GeneratedFile> {
    let records: Vec<_> = group.public_records().map(|def| (def, ancestors(group, def))).collect();
    if records.is_empty() {
        return None;
    }
    let bases = records.iter().flat_map(|(_, ancestors)| ancestors.iter().map(|(base, _)| *base));
    let others: BTreeSet<_> = bases.filter_map(|base| fields_header(group, base)).collect();

    let mut out = start(group);
    out.line("#pragma once");
    out.gap();
    out.line("#include <mirrorc/tables.h>\n#include <mirrorc/visit.h>");
    out.gap();
    group.headers.iter().for_each(|header| include(&mut out, &header.include));
    others.iter().for_each(|header| include(&mut out, header));
    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    for (def, ancestors) in &records {
        out.gap();
        let guard = may_repeat(def).then(|| names::of_type("MirrorcFields", def));
        guard.iter().for_each(|guard| put!(out, "#ifndef {guard}\n#define {guard}"));
        record(&mut out, def, ancestors);
        guard.iter().for_each(|_| out.line("#endif"));
    }
    out.gap();
    out.line("MIRRORC_QUIET_END");
    Some(file(group.module, names::fields_file(group.stem), out))
}

/// Returns the header to include for the fields of `base`, unless they are in this file or are not
/// generated.
fn fields_header(group: &HeaderGroup, base: &TypeDef) -> Option<String> {
    let stem = base.header.file_stem()?;
    if base.module == group.module.name {
        return (stem != group.stem).then(|| names::fields_file(stem));
    }
    // If two modules have a file of this name, only the module's own list of types includes the
    // right one.
    let unique = group.catalog.namesakes(stem).iter().all(|(module, _)| module.name == base.module);
    let header = if unique { names::fields_file(stem) } else { names::types_file(&base.module) };
    group.links_to(base).then_some(header)
}

/// Returns every base in the order of visiting, each with the expression that casts to it.
fn ancestors<'a>(group: &HeaderGroup<'a>, def: &'a TypeDef) -> Vec<(&'a TypeDef, String)> {
    fn walk<'a>(
        group: &HeaderGroup<'a>,
        def: &'a TypeDef,
        object: &str,
        shared: &mut BTreeSet<&'a str>,
        found: &mut Vec<(&'a TypeDef, String)>,
    ) {
        for base in &def.bases {
            let first_time = !base.is_virtual || shared.insert(base.name.as_str());
            if let Some(base) = group.find(&base.name).filter(|_| first_time) {
                let part = format!("mirrorc::detail::base_of<{}>({object})", base.cpp);
                walk(group, base, &part, shared, found);
                found.push((base, part));
            }
        }
    }
    let mut found = Vec::new();
    walk(group, def, "object", &mut BTreeSet::new(), &mut found);
    found
}

fn record(out: &mut Writer, def: &TypeDef, ancestors: &[(&TypeDef, String)]) {
    out.line("template <>");
    out.block(format_args!("struct MirrorcAccess<{}> {{", def.cpp), "};", |out| {
        put!(out, "using MirrorcType = {};", def.cpp);
        let accessors: Vec<_> =
            def.properties.iter().map(|property| properties::accessors(out, property)).collect();

        out.gap();
        out.line(VISITOR_TEMPLATE);
        let (object, visit) = if accessors.is_empty() { ("", "") } else { (" object", " visit") };
        let head =
            format!("static constexpr void visit_own_fields(MirrorcObject&{object}, MirrorcVisitor&{visit}) {{");
        out.block(head, "}", |out| {
            for (property, accessors) in def.properties.iter().zip(accessors) {
                field(out, property, accessors);
            }
        });

        out.gap();
        out.line(VISITOR_TEMPLATE);
        out.block(
            "static constexpr void visit_fields(MirrorcObject& object, MirrorcVisitor& visit) {",
            "}",
            |out| {
                for (_, part) in ancestors {
                    out.list("mirrorc::detail::visit_own_fields(", &[part.as_str(), "visit"], ");");
                }
                out.line("visit_own_fields(object, visit);");
            },
        );
    });
}

fn field(out: &mut Writer, property: &Property, [read, write]: [String; 2]) {
    let name = &property.name;
    let field = format!("mirrorc::Field<{}>{{{}}}", properties::flags(property), c_string(name));
    let (cpp, offset) = (properties::cpp_type(property), properties::offset(property));
    if property.is_indirect() {
        let arguments = ["object", "visit", &field, &offset, &read, &write];
        out.list(&format!("mirrorc::detail::visit_indirect<{cpp}>("), &arguments, ");");
    } else if property.storage == Storage::Field {
        out.list("visit(", &[field, format!("object.{}", property.cpp_name)], ");");
    } else {
        let member = format!("mirrorc::detail::member_at<{cpp}>(object, {offset})");
        out.list("visit(", &[field, member], ");");
    }
}

/// Prints `<Module>.types.h` for a module whose tables a template pack replaces. A build system
/// expects the file.
pub fn no_types(module: &Module) -> GeneratedFile {
    let mut out = start_from(&format!("the module {}", module.name));
    out.line(
        "#error \"A template pack replaces mirrorc's tables, so there are no types to visit.\"",
    );
    file(module, names::types_file(&module.name), out)
}

/// Prints `<Module>.types.h`.
pub fn types(module: &Module, groups: &[HeaderGroup]) -> GeneratedFile {
    let mut out = start_from(&format!("the module {}", module.name));
    out.line("#pragma once");
    out.gap();
    out.line("#include <mirrorc/visit.h>");
    out.gap();
    for group in groups.iter().filter(|group| !group.types.is_empty()) {
        match group.public_records().next() {
            Some(_) => include(&mut out, &names::fields_file(group.stem)),
            None => group.headers.iter().for_each(|header| include(&mut out, &header.include)),
        }
    }
    out.gap();
    names::entry_points(&module.name).iter().for_each(|line| out.line(line));

    let all: Vec<_> =
        groups.iter().flat_map(|group| &group.types).filter(|def| def.public).collect();
    let mut filters = BTreeMap::new();
    for def in &all {
        // `ToolTip` is no filter, so that a change to a doc comment does not rebuild the code that
        // visits the module.
        for (specifier, _) in def.metadata.iter().filter(|(name, _)| *name != keys::TOOL_TIP.name())
        {
            let filter = format!("mirrorc::with({})", c_string(specifier));
            filters.entry(filter).or_insert_with(Vec::new).push(*def);
        }
    }

    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    out.gap();
    out.block(format_args!("struct {} {{", names::module_visitor(module)), "};", |out| {
        out.line("template <std::uint64_t mirrorc_filter, class MirrorcVisitor>");
        let head = "static constexpr void visit_types([[maybe_unused]] MirrorcVisitor& visit) {";
        out.block(head, "}", |out| {
            for (filter, types) in
                [("mirrorc::every_type".to_owned(), all)].into_iter().chain(filters)
            {
                out.block(
                    format_args!("if constexpr (mirrorc_filter == {filter}) {{"),
                    "}",
                    |out| {
                        types
                            .iter()
                            .for_each(|def| put!(out, "visit(mirrorc::Tag<{}>{{}});", def.cpp));
                    },
                );
            }
        });
    });
    out.gap();
    out.line("MIRRORC_QUIET_END");
    file(module, names::types_file(&module.name), out)
}
