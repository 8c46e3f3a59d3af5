//! Writes `<Module>.capi.h`.

use crate::c::{self, CTypeSpeller};
use mirrorc_emit::escape::{c_string, line_comment};
use mirrorc_emit::{GeneratedFile, Writer, bound, put, start_from};
use mirrorc_lower::abi::{AbiCall, AbiEntryKind, AbiTable, AbiTableOwner, Action, names};
use mirrorc_lower::{BoundClass, Plan, Semantics};
use mirrorc_model::{Metadata, Module, Scalar, Type, TypeDef, keys};
use rayon::prelude::*;

pub fn file(module: &Module, plan: &Plan, tables: &[AbiTable]) -> GeneratedFile {
    let name = &module.name;
    let own: Vec<_> = tables.iter().filter(|table| table.module == name).collect();
    let (sections, structs): (Vec<_>, Vec<_>) = own.par_iter().map(|it| functions(it)).unzip();
    let mut structs = structs.concat();
    structs.sort_unstable();
    structs.dedup();
    // C99 allows no second typedef, so the structs that a dependency declares are left out.
    let needed = plan.classes.iter().map(|class| class.def);
    for declared in needed.filter(|def| module.depends.contains(&def.module)).map(names::of_type) {
        structs.binary_search(&declared).into_iter().for_each(|found| _ = structs.remove(found));
    }

    let mut out = start_from(&format!("the module {name}"));
    put!(out, "#ifndef MIRRORC_CAPI_OF_{name}\n#define MIRRORC_CAPI_OF_{name}");
    out.gap();
    out.line("#include <mirrorc/capi.h>");
    for dependency in &module.depends {
        put!(out, "#include \"{dependency}.capi.h\"");
    }
    out.gap();
    out.line("#ifdef __cplusplus\nextern \"C\" {\n#endif");
    out.gap();
    structs.iter().for_each(|name| put!(out, "typedef struct {name} {name};"));
    let mut defined = Vec::new();
    for table in &own {
        match table.subject {
            AbiTableOwner::Enum(def) => enumeration(&mut out, def),
            AbiTableOwner::Class(class) => value_struct(&mut out, plan, class, &mut defined),
            AbiTableOwner::Exports => {}
        }
    }
    for section in sections.iter().filter(|section| !section.is_empty()) {
        out.gap();
        out.line(section.trim_end());
    }
    check(&mut out, module, &own);
    out.gap();
    out.line("#ifdef __cplusplus\n}\n#endif\n\n#endif");
    mirrorc_emit::file(module, format!("{name}.capi.h"), out)
}

fn document(out: &mut Writer, metadata: &Metadata) {
    for line in metadata.value(keys::TOOL_TIP).into_iter().flat_map(|text| text.lines()) {
        // C99 would read `??/` as a backslash.
        put!(out, "/// {}", line_comment(line).replace("??", "? ?").trim_end());
    }
}

fn enumeration(out: &mut Writer, def: &TypeDef) {
    let name = names::of_type(def);
    out.gap();
    document(out, &def.metadata);
    put!(out, "typedef {} {name};", c::scalar(def.underlying.unwrap_or(Scalar::I32)));
    for enumerator in def.script_enumerators() {
        let value = match enumerator.value {
            value if value == i128::from(i64::MIN) => "INT64_MIN".to_owned(),
            value if value > i128::from(i64::MAX) => format!("{value}u"),
            value => value.to_string(),
        };
        put!(out, "#define {name}_{} (({name}){value})", names::mangled([&*enumerator.name]));
    }
}

/// Defines a value struct, after the value structs that it contains.
fn value_struct<'a>(
    out: &mut Writer,
    plan: &'a Plan,
    class: &'a BoundClass,
    defined: &mut Vec<&'a str>,
) {
    let def = class.def;
    if class.semantics == Semantics::Reference || defined.contains(&def.name.as_str()) {
        return;
    }
    defined.push(def.name.as_str());
    let mut fields: Vec<_> = class.fields.iter().filter(|it| it.is_stored()).collect();
    fields.sort_by_key(|field| field.property.offset);
    let mut members = Vec::new();
    for property in fields.iter().map(|field| field.property) {
        let (mut ty, mut extents, mut count) = (&property.ty, String::new(), 1);
        while let Type::Array { element, length } = ty {
            (ty, extents, count) = (element, format!("{extents}[{length}]"), count * length);
        }
        let (name, size) = match (ty, plan.types.inner(ty).wire) {
            (_, mirrorc_lower::Wire::Number(kind)) => (c::scalar(kind).to_owned(), kind.size()),
            (Type::Struct { name }, _) => {
                let Some(inner) = plan.class(name) else { continue };
                if inner.def.module == def.module {
                    value_struct(out, plan, inner, defined);
                }
                (names::of_type(inner.def), inner.def.size)
            }
            _ => continue,
        };
        members.push((
            property,
            format!("{name} {}{extents};", c::name(&property.name)),
            size * count,
        ));
    }

    out.gap();
    document(out, &def.metadata);
    put!(out, "#pragma pack(push, {})", def.align.min(packing(&members)));
    out.block(format_args!("struct {} {{", names::of_type(def)), "};", |out| {
        let mut end = 0;
        let pad = |out: &mut Writer, from: u64, to: u64| {
            if to > from {
                put!(out, "unsigned char mirrorc_bytes_{from}[{}];", to - from);
            }
        };
        // Only the first member of a union is declared. C uses the others through their functions.
        for (property, declaration, size) in &members {
            if property.offset >= end {
                pad(out, end, property.offset);
                out.line(declaration);
                end = property.offset + size;
            }
        }
        pad(out, end, def.size);
    });
    out.line("#pragma pack(pop)");
}

/// Returns the widest packing that leaves each member at its C++ offset.
fn packing(members: &[(&mirrorc_model::Property, String, u64)]) -> u64 {
    let unaligned = members.iter().any(|it| it.0.storage == mirrorc_model::Storage::Unaligned);
    if unaligned { 1 } else { 8 }
}

/// Returns the declarations of a table's functions, and the structs that they name.
fn functions(table: &AbiTable) -> (String, Vec<String>) {
    let (mut out, mut speller) = (Writer::default(), CTypeSpeller::default());
    if !table.entries.is_empty() {
        put!(out, "// {}", line_comment(&table.name));
    }
    let argument = |call: &AbiCall, index: usize| match call.arguments[index].name {
        "" => format!("argument_{index}"),
        name => c::name(name),
    };
    for (slot, it) in table.class().into_iter().flat_map(|class| class.overrides.iter().enumerate())
    {
        put!(out, "// A script's slot {slot} overrides {}.", it.method.function.name);
    }
    for entry in &table.entries {
        if let AbiEntryKind::Call(call) = &entry.kind {
            match (call.action, call.action.method()) {
                (Action::Get(field), _) => document(&mut out, &field.property.metadata),
                (_, Some(method)) => document(&mut out, &method.function.metadata),
                _ => {}
            }
        }
        let c::CSignature { result, mut parameters } = speller.signature(table, entry, argument);
        if parameters.is_empty() {
            parameters.push("void".to_owned());
        }
        out.list(&[&result, " ", &entry.symbol, "("].concat(), &parameters, ");");
    }
    (out.finish(), speller.structs())
}

fn check(out: &mut Writer, Module { name: module, depends, .. }: &Module, tables: &[&AbiTable]) {
    out.gap();
    put!(out, "const mirrorc_bindings* mirrorc_bindings_{module}(void);");
    out.gap();
    out.line(
        "/// Call it first. It registers the module, and fails if the library has other functions.",
    );
    let head = format!("static inline mirrorc_status mirrorc_load_{module}(void) {{");
    out.block(head, "}", |out| {
        out.block("static const char* const manifest[] = {", "};", |out| {
            let lines = tables.iter().flat_map(|table| table.manifest.split_inclusive('\n'));
            lines.chain([""]).for_each(|line| put!(out, "{},", c_string(line)));
        });
        for dependency in depends {
            put!(out, "const mirrorc_status in_{dependency} = mirrorc_load_{dependency}();");
            put!(out, "if (in_{dependency})");
            out.indented(|out| put!(out, "return in_{dependency};"));
        }
        let checksum = bound::checksum(tables.iter().copied());
        put!(out, "return mirrorc_check(mirrorc_bindings_{module}(), {checksum:#018x}u, manifest,");
        put!(out, "                     sizeof manifest / sizeof *manifest);");
    });
}
