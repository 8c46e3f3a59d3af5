//! The extra code of a `REFLECT(Component)` type: the interface through which a world takes it, and
//! a `Ref` that accesses the component without a wrapper.

use crate::calls::MemberWriter;
use crate::context::CSharpContext;
use crate::members::{self, CsharpMember};
use crate::names::{self, UNSAFE};
use crate::{classes, natives};
use mirrorc_emit::{Writer, put};
use mirrorc_lower::{BoundClass, Semantics, Wire};
use mirrorc_model::{Type, keys};

const INLINED: &str = "[MethodImpl(MethodImplOptions.AggressiveInlining)]";

/// The greatest depth of a `Ref`'s nested structs. A deeper member returns its wrapper.
const MAX_DEPTH: usize = 4;

/// Whether the class is a component in C#. A mirror is not, because nothing can be added to the
/// user's own struct.
pub fn is_component(class: &BoundClass) -> bool {
    class.def.metadata.has(keys::COMPONENT)
        && !matches!(class.semantics, Semantics::Mirror(_))
        && !class.def.never_constructed()
}

pub fn interface(context: &CSharpContext, class: &BoundClass) -> Option<String> {
    is_component(class).then(|| format!("mc::IComponent<{}>", context.types.named(class.def)))
}

/// A struct whose members a `Ref` shows: the component, or a struct inside it.
struct ComponentStruct<'a> {
    class: &'a BoundClass<'a>,
    /// The name of the `ref struct`.
    name: String,
    /// The terms of its offset in the component.
    offset: Vec<String>,
    /// The expression for its wrapper, or for a copy if it is a value struct.
    whole: String,
    depth: usize,
}

pub fn write<'a>(out: &mut Writer, writer: &MemberWriter<'a>, class: &'a BoundClass<'a>) {
    if !is_component(class) {
        return;
    }
    let (context, own) = (writer.context, writer.context.types.named(class.def));
    let (whole, store) = match class.semantics {
        Semantics::Reference => (format!("Wrapper<{own}>()"), "StoreObject"),
        _ => (format!("Read<{own}>(0)"), "StoreValue"),
    };
    let implement = |out: &mut Writer, ty: &str, from_slot: &str, value: &str| {
        let (interface, holder) = (format!("mc::IComponent<{ty}>"), &writer.holder);
        out.gap();
        put!(out, "static mc::ComponentType {interface}.MirrorcType => {holder}.the_component;");
        put!(out, "static {ty} {interface}.MirrorcIn(mc::Slot slot) => {from_slot};");
        put!(
            out,
            "static void {interface}.MirrorcStore(mc::ComponentPool pool, mc::Entity entity, {ty} value) => pool.{store}(entity, {value});"
        );
    };
    implement(out, &own, &format!("slot.{whole}"), "value");

    let members = shown(context, class);
    let name = free_name(context, class, &members, "Ref".to_owned());
    let whole = format!("__slot.{whole}");
    let part = ComponentStruct { class, name: name.clone(), offset: Vec::new(), whole, depth: 0 };
    out.gap();
    names::document(out, "summary", "An entity's component, reached without a wrapper.");
    put!(out, "public readonly ref struct {name} : mc::IComponent<{name}>");
    out.block("{", "}", |out| {
        body(out, context, &part, &members);
        implement(out, &name, "new(slot)", &format!("({own})value"));
    });
}

/// The members that a `Ref` has. The methods of a value struct would work on a copy.
fn shown<'a>(context: &CSharpContext<'a>, class: &BoundClass) -> Vec<CsharpMember<'a>> {
    let is_stored = |member: &CsharpMember| {
        member
            .field()
            .is_some_and(|it| it.is_stored() && !matches!(it.crossing.ty, Type::Array { .. }))
    };
    let mut members = classes::all_members(context, class.def);
    members
        .retain(|it| !it.is_static() && (class.semantics == Semantics::Reference || is_stored(it)));
    members
}

fn free_name(
    context: &CSharpContext,
    class: &BoundClass,
    members: &[CsharpMember],
    mut name: String,
) -> String {
    let statics =
        context.table(class.def).map(|it| members::of_class(context, it, &mut Vec::new()));
    while members.iter().chain(statics.iter().flatten()).any(|it| it.name == name)
        || names::simple(class.def) == name
        || context.has_type(&format!("{}::{name}", class.def.name))
    {
        name.push('_');
    }
    name
}

fn body<'a>(
    out: &mut Writer,
    context: &CSharpContext<'a>,
    part: &ComponentStruct<'a>,
    members: &[CsharpMember<'a>],
) {
    let ComponentStruct { name, whole, .. } = part;
    let own = context.types.named(part.class.def);
    out.line("private readonly mc::Slot __slot;");
    out.gap();
    put!(out, "internal {name}(mc::Slot slot) => __slot = slot;");
    out.gap();
    put!(out, "public static implicit operator {own}({name} value) => value.{whole};");
    for member in members {
        match (member.field(), offset_of(context, part, member)) {
            (Some(field), Some(offset)) => match field.crossing.wire {
                Wire::Number(_) | Wire::Plain(_) => direct(out, member, &offset.join(" + ")),
                Wire::Object(def) if field.mutable && part.depth < MAX_DEPTH => {
                    let Some(class) = context.table(def).and_then(|it| it.class()) else {
                        continue;
                    };
                    let inner_members = shown(context, class);
                    let mut name = format!("{}_Ref", member.name.trim_start_matches('@'));
                    while members.iter().chain(&inner_members).any(|it| it.name == name)
                        || name == part.name
                    {
                        name.push('_');
                    }
                    let whole = format!("{whole}.{}", member.name);
                    let inner =
                        ComponentStruct { class, name, offset, whole, depth: part.depth + 1 };
                    nested(out, context, part, member, (&inner, &inner_members));
                }
                _ => classes::forward(out, member, whole),
            },
            _ => classes::forward(out, member, whole),
        }
    }
}

/// The terms of a field's offset in the component, if C# reads it directly from memory.
fn offset_of(
    context: &CSharpContext,
    part: &ComponentStruct,
    member: &CsharpMember,
) -> Option<Vec<String>> {
    let field = member.field()?;
    let mut lineage =
        std::iter::successors(Some(part.class), |it| context.plan.class(&it.parent()?.name));
    let owner = lineage.find(|it| it.fields.iter().any(|own| std::ptr::eq(own, field)))?;
    if !natives::is_direct(owner, field).0 {
        return None;
    }

    let mut terms = part.offset.clone();
    if owner.semantics != Semantics::Reference {
        terms.push(field.property.offset.to_string());
        return Some(terms);
    }
    // A wrapper's offsets count from the topmost base that C# inherits from.
    if part.class.parent().is_some() {
        terms.push(format!("{}.root_offset", natives::holder(context.table(part.class.def)?)));
    }
    terms.push(format!(
        "{}.{}",
        natives::holder(context.table(owner.def)?),
        natives::offset(field)
    ));
    Some(terms)
}

fn direct(out: &mut Writer, member: &CsharpMember, offset: &str) {
    let CsharpMember { name, ty, .. } = member;
    member.document(out);
    put!(out, "public {ty} {name}");
    out.block("{", "}", |out| {
        put!(out, "{INLINED} get => __slot.Read<{ty}>({offset});");
        if member.field().is_some_and(|field| field.takes_copies()) {
            put!(out, "{INLINED} set => __slot.Write({offset}, value);");
        }
    });
}

/// Writes the property and the struct for a member that is itself a struct. C# allows assigning to
/// a member of a property's result only if that is returned by reference. Both structs contain only
/// the slot, so one can be cast to the other.
fn nested<'a>(
    out: &mut Writer,
    context: &CSharpContext<'a>,
    outer: &ComponentStruct,
    member: &CsharpMember,
    (inner, members): (&ComponentStruct<'a>, &[CsharpMember<'a>]),
) {
    let name = &inner.name;
    member.document(out);
    out.line("[global::System.Diagnostics.CodeAnalysis.UnscopedRef]");
    put!(
        out,
        "public ref readonly {name} {} => ref {UNSAFE}.As<{}, {name}>(ref {UNSAFE}.AsRef(in this));",
        member.name,
        outer.name
    );
    out.gap();
    put!(out, "public readonly ref struct {name}");
    out.block("{", "}", |out| body(out, context, inner, members));
}
