//! Enums, and the structs that are value types in C#.

use crate::calls::MemberWriter;
use crate::members::CsharpMember;
use crate::names::{self, INTEROP};
use crate::{components, operators};
use mirrorc_emit::{Writer, put};
use mirrorc_lower::{BoundClass, BoundField, Semantics};
use mirrorc_model::{Receiver, Scalar, Type, TypeDef, keys};

pub fn enumeration(out: &mut Writer, def: &TypeDef) {
    names::summary(out, &def.metadata);
    if def.metadata.has(keys::BIT_MASK) {
        out.line("[global::System.Flags]");
    }
    let underlying = names::blittable(def.underlying.unwrap_or(Scalar::I32));
    put!(out, "public enum {} : {underlying}", names::identifier(names::simple(def)));
    out.block("{", "}", |out| {
        for enumerator in def.script_enumerators() {
            names::summary(out, &enumerator.metadata);
            put!(out, "{} = {},", names::identifier(&enumerator.name), enumerator.value);
        }
    });
}

pub fn structure<'a>(
    out: &mut Writer,
    writer: &MemberWriter<'a>,
    class: &'a BoundClass<'a>,
    members: &[CsharpMember],
) {
    let def = class.def;
    let (name, size, pack) = (names::identifier(names::simple(def)), def.size, def.align.min(8));
    names::summary(out, &def.metadata);
    put!(
        out,
        "[{INTEROP}.StructLayout({INTEROP}.LayoutKind.Explicit, Size = {size}, Pack = {pack})]"
    );
    let interface = components::interface(writer.context, class).map(|it| format!(" : {it}"));
    put!(out, "public unsafe partial struct {name}{}", interface.unwrap_or_default());
    out.block("{", "}", |out| {
        for member in members {
            let (ty, own) = (&member.ty, &member.name);
            match (member.field(), member.call.receiver) {
                (Some(field), _) if field.is_stored() => stored(out, writer, member, field),
                (Some(_), _) => {
                    member.document(out);
                    put!(out, "public {ty} {own}");
                    out.block("{", "}", |out| {
                        let settable = member.field().is_some_and(|field| field.assignable);
                        writer.accessor(out, member, if settable { "readonly get" } else { "get" });
                        writer.accessor(out, member, "set");
                    });
                }
                _ if member.is_constructor() => {
                    writer.method(out, member, "this", [&format!("public {name}"), ""])
                }
                (_, Receiver::None) => {
                    writer.method(out, member, "", [&format!("public static {ty} {own}"), ""])
                }
                (_, Receiver::Const) => {
                    writer.method(
                        out,
                        member,
                        "this",
                        [&format!("public readonly {ty} {own}"), ""],
                    );
                }
                (_, Receiver::Mutable) => {}
            }
        }
        operators::write(out, writer, class, members.iter());
        components::write(out, writer, class);
    });
}

fn stored(out: &mut Writer, writer: &MemberWriter, member: &CsharpMember, field: &BoundField) {
    let ty = inline_type(out, writer, &field.property.ty, &field.property.name);
    let modifier = if field.assignable { "" } else { "readonly " };
    member.document(out);
    put!(out, "[{INTEROP}.FieldOffset({})]", field.property.offset);
    put!(out, "public {modifier}{ty} {};", member.name);
}

/// Returns the type of a field. For an array, it first declares that type.
fn inline_type(out: &mut Writer, writer: &MemberWriter, ty: &Type, name: &str) -> String {
    let Type::Array { element, length } = ty else { return writer.context.types.general(ty) };
    let name = format!("{name}_Array");
    let element = inline_type(out, writer, element, &name);
    out.gap();
    put!(out, "[InlineArray({length})]");
    put!(out, "public struct {name} {{ private {element} element; }}");
    name
}

/// Writes a value struct's extension methods. A method that changes its struct takes it by `ref`,
/// so that calling it on a property's copy does not compile. A mirror gets all its methods here.
/// The class is global, so that it needs no `using`.
pub fn extensions(
    out: &mut Writer,
    writer: &MemberWriter,
    class: &BoundClass,
    members: &[CsharpMember],
) {
    let is_mirror = matches!(class.semantics, Semantics::Mirror(_));
    let methods = members.iter().filter(|member| member.call.action.method().is_some());
    let (changing, mut others): (Vec<_>, Vec<_>) =
        methods.partition(|member| member.call.receiver == Receiver::Mutable);
    others.retain(|_| is_mirror);
    if changing.is_empty() && others.is_empty() {
        return;
    }
    let own = writer.context.types.named(class.def);
    out.gap();
    put!(out, "public static unsafe class {}_extensions", writer.holder);
    out.block("{", "}", |out| {
        for (modifier, group) in
            [("ref ", changing), ("", others)].iter().filter(|it| !it.1.is_empty())
        {
            out.gap();
            put!(out, "extension({modifier}{own} __self)");
            out.block("{", "}", |out| {
                for member in group {
                    let CsharpMember { ty, name, .. } = member;
                    let (head, this) = match member.is_static() {
                        _ if member.is_constructor() => (format!("public static {own} Create"), ""),
                        true => (format!("public static {ty} {name}"), ""),
                        false => (format!("public {ty} {name}"), "__self"),
                    };
                    writer.method(out, member, this, [&head, ""]);
                }
            });
        }
    });
}
