//! Writes `Foo.thunks.cpp`.

use crate::c::{CSignature, CTypeSpeller};
use crate::{calls, holder::Holder, scripted, shards};
use mirrorc_emit::cpp::{definitions, fields::Fields, include, without_macros};
use mirrorc_emit::{
    GeneratedFile, Writer, escape::c_string, hash::stable_id, header_group::HeaderGroup, put, start,
};
use mirrorc_lower::Plan;
use mirrorc_lower::abi::{AbiCall, AbiEntry, AbiEntryKind, AbiTable, names};
use mirrorc_model::Type;

pub fn file<'a>(group: &HeaderGroup, plan: &Plan, tables: &[&AbiTable<'a>]) -> GeneratedFile {
    let (mut body, mut speller) = (Writer::default(), CTypeSpeller::default());
    let lists: Vec<_> =
        tables.iter().map(|it| table(&mut body, group, plan, it, &mut speller)).collect();
    body.gap();
    let list = shards::table_list(group.stem);
    body.block(format_args!("static constexpr const mirrorc_table* {list}[] = {{"), "};", |out| {
        lists.iter().for_each(|table| put!(out, "&{table},"));
    });

    let mut out = start(group);
    out.gap();
    group.module.precompiled_header.iter().for_each(|header| include(&mut out, header));
    if tables.iter().any(|table| table.class().is_some_and(|class| class.scriptable)) {
        out.line(scripted::HEADER);
    }
    if tables.iter().any(|table| calls_scripts(table)) {
        out.line("#include <mirrorc/link.h>");
    }
    out.line("#include <mirrorc/thunks.h>");
    out.gap();
    // This precedes the headers, since a warning about an implicit member points at its class.
    out.line("MIRRORC_QUIET_BEGIN");
    out.gap();
    group.headers.iter().for_each(|header| include(&mut out, &header.include));
    let calls = tables.iter().flat_map(|table| table.calls());
    let functions: Vec<_> =
        calls.filter_map(|(_, it)| Some(it.action.method()?.function)).collect();
    definitions::include_all(&mut out, group, &functions);
    group.module.adaptors.iter().for_each(|header| include(&mut out, header));

    out.gap();
    speller.structs().iter().for_each(|name| put!(out, "struct {name};"));
    without_macros(&mut out, |out| out.line(body.finish().trim_end()));
    out.line("MIRRORC_QUIET_END");
    mirrorc_emit::file(group.module, shards::source_file(group.stem), out)
}

/// Whether the table has a scriptable class or a callback. Most have neither, and need not include
/// `link.h`.
fn calls_scripts(table: &AbiTable) -> bool {
    let mut has_callback = false;
    for entry in &table.entries {
        let ty = match &entry.kind {
            AbiEntryKind::FieldShape(field) => &field.property.ty,
            AbiEntryKind::ValueShape(value) => &value.ty,
            AbiEntryKind::Type
            | AbiEntryKind::Upcast(_)
            | AbiEntryKind::Address(_)
            | AbiEntryKind::Call(_) => continue,
        };
        ty.walk(&mut |part| has_callback |= matches!(part, Type::Function { .. }));
    }
    has_callback || table.class().is_some_and(|class| class.scriptable)
}

/// Writes a table's functions and its `mirrorc_table`, and returns the name of that.
fn table<'a>(
    out: &mut Writer,
    group: &HeaderGroup,
    plan: &Plan,
    table: &AbiTable<'a>,
    speller: &mut CTypeSpeller<'a>,
) -> String {
    let id = names::mangled(table.name.split("::"));
    let (mut functions, mut offsets) = ("nullptr".to_owned(), "nullptr".to_owned());
    let mut subclass = "nullptr".to_owned();
    if !table.entries.is_empty() {
        let holder = Holder::new(table, &id);
        out.gap();
        holder.write(out, group, table, &id);
        subclass = scripted::subclass(holder.class, &holder.name);
        if table.placed().next().is_some() {
            offsets = format!("{}::offsets", holder.name);
        }
        for entry in &table.entries {
            let argument = |_: &AbiCall, index| format!("argument_{index}");
            function(out, plan, &holder, entry, speller.signature(table, entry, argument));
        }

        out.gap();
        functions = format!("mirrorc_functions_{id}");
        out.block(format_args!("static const mirrorc_function {functions}[] = {{"), "};", |out| {
            // A cast, unlike a call, needs no code at start-up.
            let cast = "reinterpret_cast<mirrorc_function>";
            table.entries.iter().for_each(|entry| put!(out, "{cast}({}),", entry.symbol));
        });
    }
    out.gap();
    let name = format!("mirrorc_table_{id}");
    out.block(format_args!("static constexpr mirrorc_table {name} = {{"), "};", |out| {
        out.line("/*manifest=*/");
        let mut lines = table.manifest.split_inclusive('\n').peekable();
        while let Some(line) = lines.next() {
            put!(out, "{}{}", c_string(line), if lines.peek().is_some() { "" } else { "," });
        }
        Fields::default()
            .required("checksum", format!("{:#018x}", stable_id(&table.manifest)))
            .required("functions", functions)
            .required("offsets", offsets)
            .required("subclass", subclass)
            .write(out, "", ",");
    });
    name
}

fn function(
    out: &mut Writer,
    plan: &Plan,
    holder: &Holder,
    entry: &AbiEntry,
    signature: CSignature,
) {
    let CSignature { result, mut parameters } = signature;
    let refusal = match &entry.kind {
        AbiEntryKind::Call(call) => calls::refusal(holder.class, call),
        _ => None,
    };
    if refusal.is_some() {
        // A parameter that has a name and no use would draw a warning.
        parameters.iter_mut().for_each(|it| it.truncate(it.rfind(' ').unwrap_or(it.len())));
    }

    out.gap();
    let open = ["extern \"C\" MIRRORC_EXPORT ", &result, " ", &entry.symbol, "("].concat();
    out.list(&open, &parameters, ") {");
    let name = &holder.name;
    out.indented(|out| match (&entry.kind, refusal) {
        (_, Some(reason)) => calls::refuse(out, &reason),
        (AbiEntryKind::Type, _) => put!(out, "return mirrorc::capi::erased(&{name}::type_table);"),
        (AbiEntryKind::FieldShape(_) | AbiEntryKind::ValueShape(_), _) => {
            put!(out, "return mirrorc::capi::erased({name}::{});", entry.name);
        }
        (AbiEntryKind::Upcast(base), _) => {
            let derived = format!("mirrorc::capi::pointer<{name}::MirrorcType*>(self)");
            put!(out, "{}* const base = {derived};", base.cpp);
            put!(out, "return mirrorc::capi::pointer<{result}>(base);");
        }
        (AbiEntryKind::Address(reader), _) => calls::address(out, holder, *reader),
        (AbiEntryKind::Call(call), _) => calls::body(out, plan, holder, call),
    });
    out.line("}");
}
