//! Spells a type of the model as a type of `mirrorc::form`.

use crate::header_group::HeaderGroup;
use mirrorc_model::{Ownership, Passing, ReflectedName, Scalar, Type, TypeDef, Value};

const FORM: &str = "mirrorc::form::";

/// Returns the expression for the address of the `Shape` of the C++ type `cpp`.
pub fn shape(group: &HeaderGroup, cpp: &str, ty: &Type) -> String {
    match ty {
        Type::Scalar { .. } => format!("mirrorc::tables::shape<{cpp}>"),
        _ => format!("mirrorc::tables::shape<{cpp}, {}>", form(group, ty)),
    }
}

/// Returns the form of `ty`, if its shape is slow enough to compile that a module should do it
/// once.
pub fn form_if_costly(group: &HeaderGroup, ty: &Type) -> Option<String> {
    match ty {
        Type::Scalar { .. } | Type::Enum { .. } | Type::Struct { .. } => None,
        // Their forms depend on how they are passed, and on the back end.
        Type::Opaque { .. } | Type::Function { .. } | Type::Event { .. } => None,
        _ => Some(form(group, ty)),
    }
}

/// Returns the `mirrorc::form::Pass` of a parameter or a result.
pub fn pass(group: &HeaderGroup, Value { ty, cpp, passing, is_move_only, .. }: &Value) -> String {
    let reference = match passing {
        Passing::Value if matches!(ty, Type::Scalar { .. }) => return format!("{FORM}Pass<{cpp}>"),
        Passing::Value if *is_move_only => return format!("{FORM}Pass<{cpp}, {FORM}NoCopyOpaque>"),
        Passing::Value => return format!("{FORM}Pass<{cpp}, {}>", form(group, ty)),
        Passing::ConstReference => "ConstReference",
        Passing::Reference => "Reference",
        Passing::RvalueReference => "Move",
    };
    format!("{FORM}Pass<{cpp}, {}, mirrorc::Passing::{reference}>", indirect(group, ty))
}

fn form(group: &HeaderGroup, ty: &Type) -> String {
    let of = |inner: &Type| match inner {
        Type::Scalar { kind: Scalar::Bool } => format!("{FORM}Number<mirrorc::Kind::Boolean>"),
        Type::Scalar { kind } => format!("{FORM}Number<mirrorc::Kind::{kind:?}>"),
        _ => form(group, inner),
    };
    match ty {
        Type::Scalar { .. } => format!("{FORM}Scalar"),
        Type::String { view: false } => format!("{FORM}String"),
        Type::String { view: true } => format!("{FORM}StringView"),
        Type::Enum { name } => format!("{FORM}{}Enum", foreign_prefix(group, name)),
        Type::Struct { name } => record(group, name),
        Type::Object { name, ownership, .. } => handle(*ownership, &record(group, name)),
        Type::Pointer { element, ownership, .. } => handle(*ownership, &indirect(group, element)),
        Type::Vector { element } => format!("{FORM}Vector<{}>", of(element)),
        Type::Array { element, length } => format!("{FORM}Array<{}, {length}>", of(element)),
        Type::Set { element } => format!("{FORM}Set<{}>", of(element)),
        Type::Map { key, value } => format!("{FORM}Map<{}, {}>", of(key), of(value)),
        Type::Optional { element } => format!("{FORM}Optional<{}>", of(element)),
        Type::Pair { first, second } => format!("{FORM}Pair<{}, {}>", of(first), of(second)),
        Type::Function { parameters, result } => {
            let result = result.as_ref().map_or(format!("{FORM}Nothing"), |it| pass(group, it));
            let parameters = parameters.iter().map(|it| format!(", {}", pass(group, it)));
            format!("{FORM}Callable<{result}{}>", parameters.collect::<String>())
        }
        Type::Event { handler } => format!("{FORM}Event<{}>", form(group, handler)),
        Type::Opaque { .. } => format!("{FORM}Opaque"),
        Type::Tuple { .. } | Type::Variant { .. } | Type::Converted { .. } => {
            super::patterns::standard(FORM, ty, &of)
        }
    }
}

/// Returns the form of a type behind a pointer or a reference, where an opaque type may be
/// incomplete.
fn indirect(group: &HeaderGroup, ty: &Type) -> String {
    match ty {
        Type::Opaque { .. } => format!("{FORM}Unknown"),
        _ => form(group, ty),
    }
}

fn foreign_prefix(group: &HeaderGroup, name: &ReflectedName) -> &'static str {
    if group.find(name).is_some_and(|def| group.links_to(def)) { "" } else { "Foreign" }
}

fn record(group: &HeaderGroup, name: &ReflectedName) -> String {
    let copying = if group.find(name).is_none_or(TypeDef::may_copy) { "" } else { "NoCopy" };
    format!("{FORM}{copying}{}Struct", foreign_prefix(group, name))
}

fn handle(ownership: Ownership, target: &str) -> String {
    let kind = match ownership {
        Ownership::Borrowed => "Borrowed",
        Ownership::Unique => "Unique",
        Ownership::Shared => "Shared",
        Ownership::Weak => "Weak",
    };
    format!("{FORM}{kind}<{target}>")
}
