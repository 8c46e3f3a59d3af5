//! The wrapper of a class that is a reference type in C#.

use crate::calls::MemberWriter;
use crate::context::CSharpContext;
use crate::members::{self, CsharpMember};
use crate::{components, dispatch, names, natives, operators};
use mirrorc_emit::{Writer, put};
use mirrorc_lower::abi::Action;
use mirrorc_lower::{BoundClass, BoundField, Wire};
use mirrorc_model::TypeDef;
use rustc_hash::FxHashSet;

const UNATTACHED: &str = " : base(default(mc::Unattached))";

pub fn write<'a>(
    out: &mut Writer,
    writer: &MemberWriter<'a>,
    class: &'a BoundClass<'a>,
    members: &[CsharpMember<'a>],
) {
    let (context, def, holder) = (writer.context, class.def, &writer.holder);
    let (name, own) = (names::identifier(names::simple(def)), context.types.named(def));
    let root = if def.is_world() { "mc::World" } else { "mc::NativeObject" };
    let mut bases = vec![class.parent().map_or(root.to_owned(), |it| context.types.named(it))];
    bases.push(format!("mc::INativeClass<{own}>"));
    bases.extend(components::interface(context, class));
    let sealed = if def.is_final { "sealed " } else { "" };
    // Listing the parents' members is slow, and few classes need it.
    let inherited = match class.parent() {
        Some(parent) if def.polymorphic || !class.other_bases().is_empty() => {
            all_members(context, parent)
        }
        _ => Vec::new(),
    };

    names::summary(out, &def.metadata);
    put!(out, "public {sealed}unsafe partial class {name} : {}", bases.join(", "));
    out.block("{", "}", |out| {
        put!(out, "static mc::NativeClass mc::INativeClass<{own}>.Class => {holder}.the_class;");
        out.gap();
        put!(out, "internal {name}(mc::Unattached unattached) : base(unattached) {{ }}");
        for member in members {
            if let Some(field) = member.field() {
                property(out, writer, class, member, field);
            } else if member.is_constructor() {
                let access = if def.never_constructed() { "protected" } else { "public" };
                writer.method(out, member, "this", [&format!("{access} {name}"), UNATTACHED]);
            } else {
                let modifiers = modifiers(context, class, member, &inherited);
                let head = format!("{modifiers} {} {}", member.ty, member.name);
                writer.method(out, member, "this", [&head, ""]);
            }
        }
        seal(out, context, class, members);
        let forwarded = other_bases(out, writer, class, members, &inherited);
        operators::write(out, writer, class, members.iter().chain(&forwarded));
        components::write(out, writer, class);
        dispatch::write(out, writer, class, members);
    });
}

/// Returns the members of `def` and of its bases, nearest first, without constructors.
pub fn all_members<'a>(context: &CSharpContext<'a>, def: &TypeDef) -> Vec<CsharpMember<'a>> {
    let Some(table) = context.table(def) else { return Vec::new() };
    let mut all = members::of_class(context, table, &mut Vec::new());
    all.retain(|member| !member.is_constructor() && !member.shadowed);
    for base in table.class().into_iter().flat_map(|class| &class.bases) {
        let hiding: FxHashSet<_> = all.iter().map(|member| member.name.clone()).collect();
        all.extend(all_members(context, base).into_iter().filter(|it| !hiding.contains(&it.name)));
    }
    all
}

fn modifiers(
    context: &CSharpContext,
    class: &BoundClass,
    member: &CsharpMember,
    inherited: &[CsharpMember],
) -> &'static str {
    // A scriptable parent declares every virtual function that it has, inherited or not.
    let parent = class.parent().and_then(|it| context.plan.class(&it.name));
    let overrides = |it: &CsharpMember| {
        it.key == member.key && it.ty == member.ty && matches!(it.call.action, Action::Virtual(_))
    };
    let overrides = parent.is_some_and(|it| it.scriptable) && inherited.iter().any(overrides);
    match member.call.action {
        _ if member.is_static() => "public static",
        _ if member.shadowed => "private",
        _ if member.key == "ToString(" && member.ty == "string" => "public override",
        Action::Virtual(_) if overrides => "public override",
        Action::Virtual(_) => "public virtual",
        _ if overrides => "public sealed override",
        _ => "public",
    }
}

/// Seals the parent's virtual functions that this class cannot override, since C++ would never call
/// an override of them.
fn seal<'a>(
    out: &mut Writer,
    context: &'a CSharpContext<'a>,
    class: &BoundClass,
    members: &[CsharpMember],
) {
    let Some(table) = class.parent().and_then(|it| context.table(it)).filter(|_| class.scriptable)
    else {
        return;
    };
    let writer = MemberWriter { always_virtual: true, ..MemberWriter::new(context, table) };
    let offered = members::of_class(context, table, &mut Vec::new());
    let offered =
        offered.iter().filter(|it| matches!(it.call.action, Action::Virtual(_)) && !it.shadowed);
    for member in offered.filter(|it| members.iter().all(|own| own.key != it.key)) {
        let CsharpMember { name, ty, .. } = member;
        writer.method(out, member, "this", [&format!("public sealed override {ty} {name}"), ""]);
    }
}

fn property(
    out: &mut Writer,
    writer: &MemberWriter,
    class: &BoundClass,
    member: &CsharpMember,
    field: &BoundField,
) {
    let (ty, read_only) = (&member.ty, !field.mutable);
    let offset = format!("{}.{}", writer.holder, natives::offset(field));
    let (reads, writes) = natives::is_direct(class, field);
    member.document(out);
    if member.is_event() {
        let codec = writer.codec(member.call, None);
        put!(out, "public event {ty} {}", member.name);
        return out.block("{", "}", |out| {
            put!(out, "add => {codec}.Add(this, {offset}, value);");
            put!(out, "remove => {codec}.Remove(this, {offset}, value);");
        });
    }
    put!(out, "public {ty} {}", member.name);
    out.block("{", "}", |out| {
        match field.crossing.wire {
            _ if !reads => writer.accessor(out, member, "get"),
            Wire::Object(def) => {
                let (class, read_only) =
                    (natives::class_of(def), if read_only { "true" } else { "MirrorcReadOnly" });
                put!(out, "get => ({ty}){class}.At(MirrorcMember({offset}), {read_only});");
            }
            Wire::Boxed => {
                put!(
                    out,
                    "get => ({ty}){}.Get(this, {offset}, {read_only});",
                    writer.codec(member.call, None)
                );
            }
            _ => put!(out, "get => MirrorcRead<{ty}>({offset});"),
        }
        match field.crossing.wire {
            _ if !field.takes_copies() => {}
            _ if !writes => writer.accessor(out, member, "set"),
            Wire::Boxed => {
                put!(out, "set => {}.Set(this, {offset}, value);", writer.codec(member.call, None))
            }
            _ => put!(out, "set => MirrorcWrite({offset}, value);"),
        }
    });
}

/// Writes a conversion to each base but the first, and forwards its members, since C# has one base
/// class. It returns the forwarded members.
fn other_bases<'a>(
    out: &mut Writer,
    writer: &MemberWriter<'a>,
    class: &BoundClass,
    members: &[CsharpMember],
    inherited: &[CsharpMember],
) -> Vec<CsharpMember<'a>> {
    let mut all_forwarded = Vec::new();
    let (context, holder) = (writer.context, &writer.holder);
    let own = context.types.named(class.def);
    let mut taken: FxHashSet<_> = FxHashSet::default();
    if !class.other_bases().is_empty() {
        // A base's virtual function is declared here already, but not its overloads with fewer
        // arguments.
        let is_theirs = |it: &CsharpMember| matches!(it.call.action, Action::Virtual(it) if it.owner.name != class.def.name);
        let name_or_key =
            |it: &CsharpMember| if is_theirs(it) { it.key.clone() } else { it.name.clone() };
        taken.extend(
            members.iter().map(name_or_key).chain(inherited.iter().map(|it| it.name.clone())),
        );
        taken.insert(names::identifier(names::simple(class.def)));
    }
    for &base in class.other_bases() {
        let ty = context.types.named(base);
        let mut method = format!("As{}", names::simple(base));
        while !taken.insert(method.clone()) {
            method.push('_');
        }
        let root = class.parent().map_or("0".to_owned(), |_| format!("{holder}.root_offset"));
        let (its_class, upcast) = (natives::class_of(base), natives::upcast(base));
        out.gap();
        put!(out, "private mc::NativeObject? __{method};");
        out.gap();
        names::document(out, "summary", &format!("This object as its base {}.", base.name));
        put!(
            out,
            "public {ty} {method}() => ({ty})MirrorcBase(ref __{method}, {its_class}, {root}, {holder}.{upcast});"
        );
        if !context.lineage(class.def).any(|parent| parent.name == base.name) {
            out.gap();
            out.line(
                "[return: global::System.Diagnostics.CodeAnalysis.NotNullIfNotNull(nameof(value))]",
            );
            put!(out, "public static implicit operator {ty}?({own}? value) => value?.{method}();");
        }
        let mut forwarded = all_members(context, base);
        // A static field is used through the class that declares it.
        forwarded.retain(|member| !member.is_variable());
        forwarded.retain(|member| !taken.contains(&member.name) && !taken.contains(&member.key));
        for member in &forwarded {
            forward(
                out,
                member,
                &if member.is_static() { ty.clone() } else { format!("{method}()") },
            );
        }
        taken.extend(forwarded.iter().map(|member| member.name.clone()));
        all_forwarded.extend(forwarded);
    }
    all_forwarded
}

pub fn forward(out: &mut Writer, member: &CsharpMember, to: &str) {
    let CsharpMember { name, ty, .. } = member;
    member.document(out);
    match member.field() {
        Some(_) if member.is_event() => {
            put!(
                out,
                "public event {ty} {name} {{ add => {to}.{name} += value; remove => {to}.{name} -= value; }}"
            );
        }
        Some(field) if field.takes_copies() => {
            put!(out, "public {ty} {name} {{ get => {to}.{name}; set => {to}.{name} = value; }}");
        }
        Some(_) => put!(out, "public {ty} {name} => {to}.{name};"),
        None => {
            let modifier = if member.is_static() { "static " } else { "" };
            put!(
                out,
                "public {modifier}{ty} {name}({}) => {to}.{name}({});",
                member.declared(),
                member.passed()
            );
        }
    }
}
