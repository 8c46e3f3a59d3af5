//! `Foo.thunks.cpp`. The work is done in a specialisation of `MirrorcAccess`, which every reflected
//! class befriends, and each C function only forwards to it.

use crate::c::{Signature, Speller};
use crate::{calls, scripted, shards};
use mirrorc_emit::cpp::{confirm, cpp_type, definitions, forms, include, offset};
use mirrorc_emit::{File, Writer, escape::c_string, hash::stable_id, put, start, unit::Unit};
use mirrorc_lower::abi::{Action, Call, Entry, Kind, Table, names};
use mirrorc_lower::{Class, Plan, Semantics};
use mirrorc_model::Type;

pub fn file<'a>(unit: &Unit, plan: &Plan, tables: &[&Table<'a>]) -> File {
    let (mut body, mut speller) = (Writer::default(), Speller::default());
    let lists: Vec<_> =
        tables.iter().map(|it| table(&mut body, unit, plan, it, &mut speller)).collect();
    body.gap();
    let list = shards::table_list(unit.stem);
    body.block(format_args!("static constexpr const mirrorc_table* {list}[] = {{"), "};", |out| {
        lists.iter().for_each(|table| put!(out, "&{table},"));
    });

    let mut out = start(unit);
    out.gap();
    unit.module.precompiled_header.iter().for_each(|header| include(&mut out, header));
    out.line("#include <mirrorc/thunks.h>");
    out.gap();
    // Before the headers, since a warning about an implicit member points at its class.
    out.line("MIRRORC_QUIET_BEGIN");
    out.gap();
    unit.headers.iter().for_each(|header| include(&mut out, &header.include));
    let calls = tables.iter().flat_map(|table| table.calls());
    let functions: Vec<_> =
        calls.filter_map(|(_, it)| Some(it.action.method()?.function)).collect();
    definitions::include_all(&mut out, unit, &functions);
    unit.module.adaptors.iter().for_each(|header| include(&mut out, header));

    out.gap();
    speller.structs().iter().for_each(|name| put!(out, "struct {name};"));
    out.gap();
    out.line(body.finish());
    out.line("MIRRORC_QUIET_END");
    mirrorc_emit::file(unit.module, shards::source_file(unit.stem), out)
}

/// Gives the name of its `mirrorc_table`.
fn table<'a>(
    out: &mut Writer,
    unit: &Unit,
    plan: &Plan,
    table: &Table<'a>,
    speller: &mut Speller<'a>,
) -> String {
    let id = names::mangled(table.name.split("::"));
    let holder = format!("MirrorcAccess<MirrorcThunks_{id}>");
    let (mut functions, mut offsets) = ("nullptr".to_owned(), "nullptr".to_owned());
    if !table.entries.is_empty() {
        let argument = |_: &Call, index| format!("argument_{index}");
        let signatures = table.entries.iter().map(|it| speller.signature(table, it, argument));
        let entries: Vec<_> = table.entries.iter().zip(signatures).collect();
        out.gap();
        put!(out, "namespace {{ struct MirrorcThunks_{id}; }}");
        out.gap();
        out.line("template <>");
        out.block(format_args!("struct {holder} {{"), "};", |out| {
            table.class().into_iter().for_each(|class| class_facts(out, class));
            confirm_exports(out, table);
            let placed: Vec<_> = table.placed().map(|field| offset(field.property)).collect();
            if !placed.is_empty() {
                out.list("static constexpr std::uint32_t offsets[] = {", &placed, "};");
                offsets = format!("{holder}::offsets");
            }
            for (entry, signature) in &entries {
                out.gap();
                member(out, unit, plan, table, entry, signature);
            }
        });
        entries.iter().for_each(|(entry, signature)| forwarder(out, &holder, entry, signature));
        out.gap();
        functions = format!("mirrorc_functions_{id}");
        out.block(format_args!("static const mirrorc_function {functions}[] = {{"), "};", |out| {
            // A cast, unlike a call, is done by the linker.
            let cast = "reinterpret_cast<mirrorc_function>";
            table.entries.iter().for_each(|entry| put!(out, "{cast}({}),", entry.symbol));
        });
    }
    out.gap();
    let name = format!("mirrorc_table_{id}");
    out.block(format_args!("static constexpr mirrorc_table {name} = {{"), "};", |out| {
        table.manifest.split_inclusive('\n').for_each(|line| out.line(c_string(line)));
        put!(out, "\"\", {:#018x}, {functions}, {offsets},", stable_id(&table.manifest));
    });
    name
}

fn class_facts(out: &mut Writer, class: &Class) {
    put!(out, "using MirrorcType = {};", class.def.cpp);
    if class.scriptable {
        scripted::class(out, class);
    }
    if class.semantics == Semantics::Reference {
        return;
    }
    // Scripts copy its bytes, and have its layout built in.
    let message = c_string(&format!("the value struct {} must be plain data", class.def.name));
    put!(out, "static_assert(std::is_trivially_copyable_v<MirrorcType>, {message});");
    confirm::layout(out, class.def);
}

fn confirm_exports(out: &mut Writer, table: &Table) {
    let exports = table.calls().filter_map(|(_, call)| match call.action {
        Action::Free(free) => Some(free.export),
        _ => None,
    });
    // A function with default arguments has an entry for each count of arguments.
    let mut exports: Vec<_> = exports.collect();
    exports.dedup_by(|next, last| std::ptr::eq(*next, *last));
    exports.into_iter().for_each(|export| confirm::export(out, export));
}

/// A callable must have the form that a script can be stored in.
fn shape(unit: &Unit, cpp: &str, ty: &Type) -> String {
    forms::shape(unit, cpp, ty)
        .replace("mirrorc::form::Callable<", "mirrorc::form::ScriptCallable<")
}

fn member(
    out: &mut Writer,
    unit: &Unit,
    plan: &Plan,
    table: &Table,
    entry: &Entry,
    Signature { result, parameters }: &Signature,
) {
    out.list(&["static ", result, " thunk_", &entry.name, "("].concat(), parameters, ") {");
    out.indented(|out| {
        let shape = match &entry.kind {
            Kind::Type => "&mirrorc::type_of<MirrorcType>()".to_owned(),
            Kind::FieldShape(field) => shape(unit, &cpp_type(field.property), &field.property.ty),
            Kind::ValueShape(value) => shape(unit, value.cpp.as_str(), &value.ty),
            Kind::Upcast(base) => {
                put!(out, "{}* const base = mirrorc::capi::pointer<MirrorcType*>(self);", base.cpp);
                return put!(out, "return mirrorc::capi::pointer<{result}>(base);");
            }
            Kind::Call(call) => {
                let body = |out: &mut Writer| calls::body(out, plan, table.class(), call);
                out.block("MIRRORC_TRY {", "} MIRRORC_CATCH", body);
                return out.line("return mirrorc::capi::outcome();");
            }
        };
        put!(out, "return mirrorc::capi::erased({shape});");
    });
    out.line("}");
}

fn forwarder(out: &mut Writer, holder: &str, entry: &Entry, signature: &Signature) {
    let Signature { result, parameters } = signature;
    let arguments: Vec<_> = parameters.iter().filter_map(|it| it.rsplit(' ').next()).collect();
    out.gap();
    out.list(
        &["extern \"C\" MIRRORC_EXPORT ", result, " ", &entry.symbol, "("].concat(),
        parameters,
        ") {",
    );
    out.indented(|out| {
        out.list(&["return ", holder, "::thunk_", &entry.name, "("].concat(), &arguments, ");")
    });
    out.line("}");
}
