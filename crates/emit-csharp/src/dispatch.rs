//! How C++ calls the overrides of a scriptable class.

use crate::calls::MemberWriter;
use crate::members::CsharpMember;
use crate::names::{self, INTEROP};
use crate::{codecs, natives};
use mirrorc_emit::{Writer, put};
use mirrorc_lower::abi::{AbiResult, Action};
use mirrorc_lower::{BoundClass, Direction, Wire};
use mirrorc_model::Passing;

pub fn write(
    out: &mut Writer,
    writer: &MemberWriter,
    class: &BoundClass,
    members: &[CsharpMember],
) {
    if !class.scriptable {
        return;
    }
    let own = writer.context.types.named(class.def);
    native_half(out, writer);
    entry(out, "private static mc::Error* MirrorcInvoke", |out| {
        if !class.overrides.is_empty() {
            put!(out, "var __self = mc::Scripts.ObjectOf<{own}>(__context);");
            out.line("switch (__slot)");
            out.block("{", "}", |out| cases(out, writer, class, members));
        }
    });
}

/// Writes the method that each constructor calls first, since the derived class may be a reflected
/// script class.
fn native_half(out: &mut Writer, writer: &MemberWriter) {
    let (module, table) = (names::identifier(writer.table.module), &writer.table.name);
    let arguments = [
        "this".to_owned(),
        format!("{}.the_class", writer.holder),
        "&MirrorcInvoke".to_owned(),
        format!("mc::Modules.{module}"),
        format!("\"{table}\"u8"),
        "passesArguments".to_owned(),
    ];
    out.gap();
    out.line("private bool MirrorcMakeNativeHalf(bool passesArguments) =>");
    out.indented(|out| out.list("mc::ScriptClass.MakeNativeHalf(", &arguments, ");"));
}

/// Writes the function of a `mirrorc_script`. `head` is the text before its parameters.
pub fn entry(out: &mut Writer, head: &str, body: impl FnOnce(&mut Writer)) {
    out.gap();
    put!(out, "[{INTEROP}.UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]");
    put!(out, "{head}(nint __context, uint __slot, byte** __arguments, byte* __result)");
    out.block("{", "}", |out| {
        out.line("try");
        out.block("{", "}", |out| {
            body(out);
            out.line("return null;");
        });
        out.line("catch (global::System.Exception __exception)");
        out.block("{", "}", |out| out.line("return mc::Errors.From(__exception);"));
    });
}

fn cases(out: &mut Writer, writer: &MemberWriter, class: &BoundClass, members: &[CsharpMember]) {
    for (slot, it) in class.overrides.iter().enumerate() {
        let is_it = |member: &&CsharpMember| matches!(member.call.action, Action::Virtual(other) if std::ptr::eq(other, it));
        let Some(member) = members.iter().find(is_it) else { continue };
        put!(out, "case {slot}:");
        out.block("{", "}", |out| {
            case(out, writer, member);
            out.line("break;");
        });
    }
}

fn case(out: &mut Writer, writer: &MemberWriter, member: &CsharpMember) {
    let (types, call) = (writer.context.types, member.call);
    let scoped = call.arguments.iter().any(|it| {
        !matches!(it.crossing.wire, Wire::Pointer { .. })
            && codecs::may_be_view(types, it.crossing.ty)
    });
    // A script that only receives arguments must still free the wrappers of earlier calls.
    if call
        .arguments
        .iter()
        .any(|it| matches!(it.crossing.wire, Wire::Pointer { .. } | Wire::Boxed))
    {
        out.line("mc::Reaper.Poll();");
    }
    let scope = if scoped { "__scope" } else { "null" };
    if scoped {
        out.line("using var __scope = new mc::Scope();");
    }
    let (mut passed, mut after) = (Vec::new(), Vec::new());
    for (index, (argument, parameter)) in call.arguments.iter().zip(&member.parameters).enumerate()
    {
        let (address, modifier, ty) =
            (format!("__arguments[{index}]"), parameter.modifier, &parameter.ty);
        let read_only = argument.crossing.passing == Passing::ConstReference;
        passed.push(match argument.crossing.wire {
            Wire::Number(_) | Wire::Plain(_) | Wire::Pointer { target: None, .. } => {
                format!("{modifier}*({ty}*){address}")
            }
            Wire::Pointer { target: Some(def), .. } if !types.is_class(def) => {
                format!("{modifier}**({ty}**){address}")
            }
            Wire::Pointer { target: Some(def), is_const } => {
                format!(
                    "({ty}){}.Borrow(*(void**){address}, {is_const}, null)",
                    natives::class_of(def)
                )
            }
            Wire::Object(def) => {
                format!("({ty}){}.Wrap(__scope.At({address}), {read_only})", natives::class_of(def))
            }
            Wire::Text | Wire::Boxed => {
                let codec = writer.codec(call, Some(index));
                let value = format!("{codec}.Argument({address}, {scope}, {read_only})");
                if argument.direction == Direction::In {
                    value
                } else {
                    put!(out, "{ty} __{index} = {value};");
                    after.push(format!("{codec}.Return({address}, __{index}, __self);"));
                    format!("{modifier}__{index}")
                }
            }
        });
    }
    let Some(AbiResult::Value(result)) = call.result else {
        out.list(&format!("__self.{}(", member.name), &passed, ");");
        return after.iter().for_each(|line| out.line(line));
    };
    let ty = &member.ty;
    out.list(&format!("{ty} __value = __self.{}(", member.name), &passed, ");");
    match result.wire {
        Wire::Number(_) | Wire::Plain(_) | Wire::Pointer { target: None, .. } => {
            put!(out, "*({ty}*)__result = __value;");
        }
        Wire::Pointer { target: Some(def), is_const } => {
            put!(
                out,
                "*(void**)__result = {}.Pointer(__value, {});",
                natives::class_of(def),
                !is_const
            );
            put!(out, "new mc::Site(__self, null).Keep({}, __value);", natives::class_of(def));
        }
        Wire::Object(def) => {
            put!(out, "{}.Assign(__result, __value, {});", natives::class_of(def), !def.may_copy());
            if writer.context.with_pointers.has(&def.name) {
                out.line("new mc::Site(__self, null).Inherit(__value);");
            }
        }
        Wire::Text | Wire::Boxed => {
            put!(out, "{}.Return(__result, __value, __self);", writer.codec(call, None))
        }
    }
    after.iter().for_each(|line| out.line(line));
}
