//! The C# signatures of a class's members. Some that differ in C++ are one in C#.

use crate::context::CSharpContext;
use crate::names::{self, identifier};
use mirrorc_emit::Writer;
use mirrorc_lower::abi::{self, AbiCall, AbiEntry, AbiResult, AbiTable, Action};
use mirrorc_lower::{BoundField, Language, Semantics, Skip, SkipEffect, SkipReason};
use mirrorc_model::{Accessor, Receiver, Type};
use rustc_hash::FxHashSet;

/// The name of every constructor, which no C++ member can have.
pub const CONSTRUCTOR: &str = "new";

pub struct CsharpMember<'a> {
    pub name: String,
    /// This is equal for two members that C# cannot tell apart. A property's key is its name.
    pub key: String,
    /// The type of a property, or of a method's result.
    pub ty: String,
    pub parameters: Vec<CsharpParameter>,
    /// The C function to call. For a property, it is the getter.
    pub entry: &'a AbiEntry<'a>,
    pub call: &'a AbiCall<'a>,
    /// It is an override that C# cannot tell from another, so it only forwards to C++.
    pub shadowed: bool,
    /// The `const` overload with the same signature, which a read-only object calls in its place.
    pub const_twin: Option<(&'a AbiEntry<'a>, &'a AbiCall<'a>)>,
}

pub struct CsharpParameter {
    pub modifier: &'static str,
    pub ty: String,
    pub name: String,
}

impl<'a> CsharpMember<'a> {
    pub fn field(&self) -> Option<&'a BoundField<'a>> {
        match self.call.action {
            Action::Get(field) => Some(field),
            _ => None,
        }
    }

    /// Whether it is a property for a static field, a constant or a variable.
    pub fn is_variable(&self) -> bool {
        accessor(self.call).is_some()
    }

    pub fn is_constructor(&self) -> bool {
        matches!(self.call.action, Action::Construct(_))
    }

    pub fn is_static(&self) -> bool {
        self.call.receiver == Receiver::None
    }

    pub fn declared(&self) -> String {
        let each = self.parameters.iter().map(|it| format!("{}{} {}", it.modifier, it.ty, it.name));
        each.collect::<Vec<_>>().join(", ")
    }

    pub fn is_event(&self) -> bool {
        let Some(AbiResult::Value(read)) = self.call.result else { return false };
        matches!(read.ty, Type::Event { .. })
    }

    fn has_const_twin(&self, other: &Self) -> bool {
        let is_plain = |it: &Self| matches!(it.call.action, Action::Method(_));
        [self.call.receiver, other.call.receiver] == [Receiver::Mutable, Receiver::Const]
            && self.const_twin.is_none()
            && is_plain(self)
            && is_plain(other)
            && (&self.key, &self.ty) == (&other.key, &other.ty)
            && self
                .parameters
                .iter()
                .map(|it| it.modifier)
                .eq(other.parameters.iter().map(|it| it.modifier))
    }

    pub fn passed(&self) -> String {
        let each = self.parameters.iter().map(|it| format!("{}{}", it.modifier, it.name));
        each.collect::<Vec<_>>().join(", ")
    }

    /// Writes the blank line and the doc comment that precede its declaration.
    pub fn document(&self, out: &mut Writer) {
        out.gap();
        self.field().into_iter().for_each(|field| names::summary(out, &field.property.metadata));
        let Some(method) = self.call.action.method() else { return };
        names::summary(out, &method.function.metadata);
        let omitted = method.function.parameters[self.parameters.len()..].iter();
        let defaults =
            omitted.filter_map(|it| Some(format!("{} = {}", it.name, it.default.as_ref()?)));
        let defaults: Vec<_> = defaults.collect();
        if !defaults.is_empty() {
            names::document(out, "remarks", &format!("C++ supplies {}.", defaults.join(", ")));
        }
    }
}

pub fn of_class<'a>(
    context: &CSharpContext<'a>,
    table: &'a AbiTable<'a>,
    skipped: &mut Vec<Skip>,
) -> Vec<CsharpMember<'a>> {
    let Some(class) = table.class() else { return Vec::new() };
    let is_overridable = |call: &AbiCall| {
        let Action::Method(method) = call.action else { return false };
        call.arguments.len() == method.parameters.len()
            && class.overrides.iter().any(|it| std::ptr::eq(it.method.function, method.function))
    };
    let mut calls: Vec<_> =
        table.calls().filter(|(_, call)| !is_overridable(call) && !is_setter(call)).collect();
    // Of overloads that are the same in C#, the one that C++ would pick for a non-const object
    // comes first.
    calls.sort_by_key(|(_, call)| match call.action {
        Action::Construct(_) => (0, false),
        Action::Get(_) => (1, false),
        Action::Virtual(_) => (2, call.receiver == Receiver::Const),
        _ => (
            3,
            call.receiver == Receiver::Const
                && call.action.method().is_some_and(|it| it.overload.has_rivals),
        ),
    });
    calls
        .sort_by_key(|(_, call)| call.action.method().is_some_and(|it| it.function.is_outranked()));
    let (mut members, mut keys) = (Vec::new(), FxHashSet::default());
    for (entry, call) in calls {
        let mut member = match call.action {
            Action::Get(field) => property(context, &table.name, entry, call, field),
            Action::Construct(_) | Action::Method(_) | Action::Virtual(_) => {
                method(context, &table.name, entry, call)
            }
            Action::Copy
            | Action::Delete
            | Action::DeleteScripted
            | Action::Set(_)
            | Action::Base(_)
            | Action::Free(_) => continue,
        };
        if !keys.insert(member.key.clone()) {
            let twin = members.iter_mut().find(|it: &&mut CsharpMember| it.has_const_twin(&member));
            if let Some(twin) = twin.filter(|_| matches!(class.semantics, Semantics::Reference)) {
                twin.const_twin = Some((entry, call));
                continue;
            }
            skipped.extend(merged(&table.name, call));
            if !matches!(call.action, Action::Virtual(_)) {
                continue;
            }
            (member.name, member.shadowed) = (format!("Mirrorc_{}", entry.name), true);
        }
        members.push(member);
    }
    members
}

fn accessor(call: &AbiCall) -> Option<Accessor> {
    call.action.method()?.function.accessor
}

/// Whether the call assigns a variable, and so belongs to the member that reads it.
pub fn is_setter(call: &AbiCall) -> bool {
    accessor(call) == Some(Accessor::Write)
}

/// Reports a member that C# cannot tell from another. A form with fewer arguments is not reported,
/// since the other overload replaces it.
pub fn merged(owner: &str, call: &AbiCall) -> Option<Skip> {
    let effect = SkipEffect::LeftOut(Language::CSharp);
    if let Action::Get(BoundField { property, .. }) = call.action {
        return Some(Skip::of_property(owner, property, effect, SkipReason::SameName));
    }
    let method = call.action.method().filter(|it| it.parameters.len() == call.arguments.len())?;
    let skip = Skip::of_function(owner, method.function, effect, SkipReason::SameSignature);
    let skip = skip.help("rename one of the two, or mark this one `NoCSharp`");
    Some(Skip { reported: method.function.is_outranked(), ..skip })
}

/// Returns a name that is neither that of the member's class nor that of a type inside it.
fn free_name(context: &CSharpContext, owner: &str, name: &str) -> String {
    let taken =
        owner.rsplit("::").next() == Some(name) || context.has_type(&format!("{owner}::{name}"));
    if taken { format!("{name}_") } else { identifier(name) }
}

fn property<'a>(
    context: &CSharpContext,
    owner: &str,
    entry: &'a AbiEntry<'a>,
    call: &'a AbiCall<'a>,
    field: &BoundField,
) -> CsharpMember<'a> {
    let name = free_name(context, owner, &field.property.name);
    let ty = match field.property.is_indirect() {
        true => context.types.general(&field.property.ty),
        false => context.types.exact(&field.property.ty),
    };
    CsharpMember {
        key: name.clone(),
        name,
        ty,
        parameters: Vec::new(),
        entry,
        call,
        shadowed: false,
        const_twin: None,
    }
}

pub fn method<'a>(
    context: &CSharpContext<'a>,
    owner: &str,
    entry: &'a AbiEntry<'a>,
    call: &'a AbiCall<'a>,
) -> CsharpMember<'a> {
    let types = context.types;
    let overridable = matches!(call.action, Action::Virtual(_));
    let name = match (call.action, call.action.method()) {
        (Action::Construct(_), _) | (_, None) => CONSTRUCTOR.to_owned(),
        (_, Some(method)) => {
            let name = abi::names::identifier(&method.function.name);
            // C# gives these names to a property's accessors.
            let property = name.strip_prefix("get_").or(name.strip_prefix("set_"));
            let mut fields = context.declared(owner).into_iter().flat_map(|class| &class.fields);
            match property.is_some_and(|it| fields.any(|field| field.property.name == it)) {
                true => format!("{name}_"),
                false => free_name(context, owner, &name),
            }
        }
    };
    let mut key = format!("{name}(");
    let parameters = call.arguments.iter().enumerate().map(|(index, argument)| {
        let (modifier, ty) = types.parameter(argument, overridable);
        let bare = if ty.contains('?') {
            &types.unannotated().parameter(argument, overridable).1
        } else {
            &ty
        };
        key.extend([if modifier.is_empty() { "" } else { "&" }, bare, ","]);
        let name = match argument.name {
            // The names of generated locals start with two underscores.
            name if name.is_empty() || name.starts_with("__") => format!("argument_{}", index + 1),
            name => identifier(name),
        };
        CsharpParameter { modifier, ty, name }
    });
    let parameters = parameters.collect();
    let ty = match call.result {
        Some(AbiResult::Value(result)) if overridable => types.general(result.ty),
        Some(AbiResult::Value(result)) => types.exact(result.ty),
        Some(AbiResult::Made(_)) | None => "void".to_owned(),
    };
    let key = if accessor(call).is_some() { name.clone() } else { key };
    CsharpMember { name, key, ty, parameters, entry, call, shadowed: false, const_twin: None }
}
