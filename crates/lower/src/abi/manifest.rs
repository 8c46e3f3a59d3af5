//! Describes, as text, everything that a caller of a table relies on. The bindings and the library
//! each contain this text and its checksum, so that an error can say where they differ.

use super::{AbiCall, AbiEntry, AbiEntryKind, AbiResult, AbiTableOwner, Action};
use crate::{Crossing, Semantics, Wire};
use mirrorc_model::{Receiver, Type};
use std::fmt::Write;

pub fn text(name: &str, subject: AbiTableOwner, entries: &[AbiEntry]) -> String {
    let mut text = format!("{name}\n");
    let mut line = |line: std::fmt::Arguments| _ = writeln!(text, " {line}");
    match subject {
        AbiTableOwner::Enum(def) => {
            line(format_args!("enum of {} bytes", def.size));
            def.script_enumerators()
                .for_each(|it| line(format_args!("{} = {}", it.name, it.value)));
        }
        AbiTableOwner::Class(class) if class.semantics != Semantics::Reference => {
            line(format_args!("value of {} bytes", class.def.size));
            for property in class.fields.iter().map(|field| field.property) {
                line(format_args!("{} at {}", property.name, property.offset));
            }
        }
        AbiTableOwner::Class(class) => {
            class.parent().iter().for_each(|parent| line(format_args!("extends {}", parent.name)));
        }
        AbiTableOwner::Exports => {}
    }
    for entry in entries {
        match &entry.kind {
            AbiEntryKind::Upcast(base) => line(format_args!("base {}", base.name)),
            AbiEntryKind::Address(_) => line(format_args!("{}", entry.name)),
            AbiEntryKind::Call(call) => line(format_args!("{}", signature(&entry.name, call))),
            // These entries are implied by the calls.
            AbiEntryKind::Type | AbiEntryKind::FieldShape(_) | AbiEntryKind::ValueShape(_) => {}
        }
    }
    text
}

fn signature(name: &str, call: &AbiCall) -> String {
    let mut text = match call.action {
        Action::Get(field) => format!("get {}(", field.property.name),
        Action::Set(field) => format!("set {}(", field.property.name),
        _ => format!("{name}("),
    };
    for (index, argument) in call.arguments.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { ", " });
        crossing(&mut text, &argument.crossing);
    }
    text.push(')');
    if let Some(AbiResult::Value(result)) = &call.result {
        text.push_str(": ");
        crossing(&mut text, result);
    }
    let facts = [
        (" static", call.receiver == Receiver::None),
        (" const", call.receiver == Receiver::Const),
        (" scripted", call.takes_script),
        (" fast", call.fast),
    ];
    text.extend(facts.into_iter().filter(|(_, holds)| *holds).map(|(word, _)| word));
    text
}

fn crossing(text: &mut String, crossing: &Crossing) {
    shape(text, crossing.ty);
    text.push_str(if matches!(crossing.wire, Wire::Pointer { .. }) { "*" } else { "" });
    text.push_str(crossing.passing.suffix());
}

fn shape(text: &mut String, ty: &Type) {
    let constant = |is_const: &bool| if *is_const { "const " } else { "" };
    let _ = match ty {
        Type::Scalar { kind } => write!(text, "{kind:?}"),
        Type::String { .. } => write!(text, "String"),
        Type::Enum { name } | Type::Struct { name } => write!(text, "{name}"),
        Type::Object { name, ownership, is_const } => {
            write!(text, "{ownership:?}<{}{name}>", constant(is_const))
        }
        Type::Pointer { ownership, is_const, .. } => {
            write!(text, "{}{ownership:?}", constant(is_const))
        }
        Type::Vector { .. } => write!(text, "Vector"),
        Type::Array { length, .. } => write!(text, "Array{length}"),
        Type::Set { .. } => write!(text, "Set"),
        Type::Map { .. } => write!(text, "Map"),
        Type::Optional { .. } => write!(text, "Optional"),
        Type::Pair { .. } => write!(text, "Pair"),
        Type::Tuple { .. } => write!(text, "Tuple"),
        Type::Variant { alternatives } => match alternatives.iter().position(Option::is_none) {
            Some(index) => write!(text, "VariantWithNone{index}"),
            None => write!(text, "Variant"),
        },
        Type::Converted { .. } => write!(text, "Converted"),
        Type::Event { .. } => write!(text, "Event"),
        Type::Function { result: None, .. } => write!(text, "Action"),
        Type::Function { .. } => write!(text, "Function"),
        Type::Opaque { cpp } => write!(text, "{cpp}"),
    };
    let children = ty.children();
    for (index, child) in children.iter().enumerate() {
        text.push_str(if index == 0 { "<" } else { ", " });
        shape(text, child);
    }
    text.push_str(if children.is_empty() { "" } else { ">" });
}
