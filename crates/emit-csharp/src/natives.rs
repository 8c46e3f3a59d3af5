//! The class that has one table's functions, offsets and codecs. They are `static readonly`, which
//! the JIT turns into constants.

use crate::context::CSharpContext;
use crate::{codecs, components, names};
use mirrorc_emit::{Writer, put};
use mirrorc_lower::abi::{self, AbiCall, AbiEntryKind, AbiResult, AbiTable, Action, CType};
use mirrorc_lower::{BoundClass, BoundField, Semantics, Wire};
use mirrorc_model::{Receiver, Type, TypeDef};

pub fn holder(table: &AbiTable) -> String {
    match table.class() {
        Some(class) => abi::names::of_type(class.def),
        None => format!("mc_{}", abi::names::mangled([table.module, "functions of", table.stem])),
    }
}

pub fn class_of(def: &TypeDef) -> String {
    abi::names::of_type(def) + ".the_class"
}

pub fn offset(field: &BoundField) -> String {
    abi::names::of_property("at", &field.property.name)
}

pub fn upcast(base: &TypeDef) -> String {
    format!("as_{}", abi::names::mangled(base.name.segments()))
}

/// Whether C# reads the property, and whether it writes it, without its C function.
pub fn is_direct(class: &BoundClass, field: &BoundField) -> (bool, bool) {
    match field.crossing.wire {
        _ if class.semantics != Semantics::Reference => (field.is_stored(), field.is_stored()),
        _ if field.property.is_indirect() => (false, false),
        Wire::Text => (false, false),
        Wire::Object(_) => (true, false),
        Wire::Number(_) | Wire::Plain(_) | Wire::Pointer { .. } | Wire::Boxed => (true, true),
    }
}

pub fn write(out: &mut Writer, context: &CSharpContext, table: &AbiTable) {
    out.gap();
    put!(out, "internal static unsafe class {}", holder(table));
    out.block("{", "}", |out| {
        let (module, name) = (names::identifier(table.module), &table.name);
        put!(out, "private static readonly mc::Table* the_table = mc::Modules.{module}.Find(\"{name}\"u8);");
        if let Some(class) = table.class().filter(|it| it.semantics == Semantics::Reference) {
            describe(out, context, table, class);
        }
        if let Some(class) = table.class().filter(|it| components::is_component(it)) {
            let its_class = if class.semantics == Semantics::Reference { ", the_class" } else { "" };
            let shape = function(table, "typeid");
            put!(out, "public static readonly mc::ComponentType the_component = new(\"{name}\", {shape}{its_class});");
        }
        for (index, entry) in table.entries.iter().enumerate() {
            let (name, function) = (names::identifier(&entry.name), format!("the_table->Functions[{index}]"));
            let pointer = match &entry.kind {
                AbiEntryKind::Address(_) => {
                    put!(out, "public static readonly void* {name} = ((delegate* unmanaged[Cdecl]<void*>){function})();");
                    continue;
                }
                AbiEntryKind::Call(call @ AbiCall { result: Some(AbiResult::Value(result)), .. }) if is_constant(call) => {
                    let ty = context.types.exact(result.ty);
                    put!(out, "public static readonly {ty} {name} = mc::Api.Constant<{ty}>({function});");
                    continue;
                }
                AbiEntryKind::Call(call) if is_called(table, call) => signature(call),
                AbiEntryKind::Upcast(_) => "delegate* unmanaged[Cdecl]<void*, void*>".to_owned(),
                AbiEntryKind::FieldShape(field) => {
                    codec(out, context, &name, &field.property.ty, &function);
                    continue;
                }
                AbiEntryKind::ValueShape(value) => {
                    codec(out, context, &name, abi::copied_span(value).unwrap_or(&value.ty), &function);
                    continue;
                }
                AbiEntryKind::Type | AbiEntryKind::Call(_) => continue,
            };
            put!(out, "public static readonly {pointer} {name} = ({pointer}){function};");
        }
    });
}

fn function(table: &AbiTable, name: &str) -> String {
    match table.entries.iter().position(|entry| entry.name == name) {
        Some(index) => format!("the_table->Functions[{index}]"),
        None => "null".to_owned(),
    }
}

fn describe(out: &mut Writer, context: &CSharpContext, table: &AbiTable, class: &BoundClass) {
    let function = |name: &str| function(table, name);
    let make =
        format!("static () => new {}(default(mc::Unattached))", context.types.named(class.def));
    let mut arguments = vec![make];
    arguments.extend(["typeid", "new_copy", "delete", "delete_scripted"].map(function));
    arguments
        .extend(class.parent().into_iter().flat_map(|it| [class_of(it), function(&upcast(it))]));
    let facts = [
        ("MayPoint = true", context.with_pointers.has(&class.def.name)),
        ("IsWorld = true", context.lineage(class.def).any(TypeDef::is_world)),
    ];
    let facts: Vec<_> =
        facts.into_iter().filter_map(|(fact, holds)| holds.then_some(fact)).collect();
    let close =
        &if facts.is_empty() { ");".to_owned() } else { format!(") {{ {} }};", facts.join(", ")) };
    out.list("public static readonly mc::NativeClass the_class = new(", &arguments, close);
    let mut from_root = "";
    if class.parent().is_some() {
        out.line("public static readonly nint root_offset = the_class.RootOffset;");
        from_root = " - root_offset";
    }
    for (index, field) in table.placed().enumerate().filter(|(_, it)| is_direct(class, it).0) {
        let name = offset(field);
        put!(
            out,
            "public static readonly nint {name} = (nint)the_table->Offsets[{index}]{from_root};"
        );
    }
}

fn codec(out: &mut Writer, context: &CSharpContext, name: &str, ty: &Type, function: &str) {
    let made = codecs::new(
        context.types,
        ty,
        &format!("((delegate* unmanaged[Cdecl]<nint>){function})()"),
    );
    put!(out, "public static readonly {} {name} =", codecs::declared(context.types, ty));
    out.indented(|out| format!("{made};").lines().for_each(|line| out.line(line)));
}

/// Whether the call reads a constant. It is then made once, and the field stores the value.
pub fn is_constant(call: &AbiCall) -> bool {
    call.action.method().is_some_and(|method| method.is_constant())
}

fn is_called(table: &AbiTable, call: &AbiCall) -> bool {
    match (call.action, table.class()) {
        (Action::Get(field), Some(class)) => !is_direct(class, field).0,
        (Action::Set(field), Some(class)) => !is_direct(class, field).1,
        (action, _) => !matches!(action, Action::Copy | Action::Delete | Action::DeleteScripted),
    }
}

fn signature(call: &AbiCall) -> String {
    let mut types = Vec::from_iter((call.receiver != Receiver::None).then_some("void*"));
    types.extend(call.takes_script.then_some("mc::Script*"));
    types.extend(call.arguments.iter().map(|argument| match argument.crossing.as_argument() {
        CType::Number(kind) => names::blittable(kind),
        CType::Text => "mc::Text",
        CType::NumberAddress(_) | CType::Bytes(_) | CType::Address { .. } => "void*",
    }));
    types.extend(call.result.map(|_| "void*"));
    types.push("mc::Error*");
    // On 32-bit Windows the default would be `stdcall`.
    let convention = if call.fast { "Cdecl, SuppressGCTransition" } else { "Cdecl" };
    format!("delegate* unmanaged[{convention}]<{}>", types.join(", "))
}
