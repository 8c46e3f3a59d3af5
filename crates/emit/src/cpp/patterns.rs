//! Spells a type of the model as a pattern of `<mirrorc/confirm/types.h>`, which the compiler
//! compares with the type that it sees.

use super::function_type;
use crate::header_group::HeaderGroup;
use mirrorc_model::{Ownership, ReflectedName, Scalar, Type};

const PARSED: &str = "mirrorc::parsed::";

pub fn pattern(group: &HeaderGroup, ty: &Type) -> String {
    let of = |inner: &Type| pattern(group, inner);
    match ty {
        Type::Scalar { kind } => scalar(*kind).to_owned(),
        Type::String { view: false } => format!("{PARSED}String"),
        Type::String { view: true } => format!("{PARSED}StringView"),
        Type::Enum { name } | Type::Struct { name } => reflected(group, name),
        Type::Object { name, ownership, is_const } => {
            pointer(*ownership, with_const(target(group, name), *is_const))
        }
        Type::Pointer { element, ownership, is_const } => {
            pointer(*ownership, with_const(of(element), *is_const))
        }
        Type::Vector { element } => format!("{PARSED}Vector<{}>", of(element)),
        Type::Array { element, length } => format!("{PARSED}Array<{}, {length}>", of(element)),
        Type::Set { element } => format!("{PARSED}Set<{}>", of(element)),
        Type::Map { key, value } => format!("{PARSED}Map<{}, {}>", of(key), of(value)),
        Type::Optional { element } => format!("{PARSED}Optional<{}>", of(element)),
        Type::Pair { first, second } => format!("{PARSED}Pair<{}, {}>", of(first), of(second)),
        Type::Function { parameters, result } => {
            format!("{PARSED}Function<{}>", function_type(result.as_deref(), parameters.iter()))
        }
        Type::Event { handler } => of(handler).replacen("Function<", "Event<", 1),
        Type::Opaque { cpp } => cpp.to_string(),
        Type::Tuple { .. } | Type::Variant { .. } | Type::Converted { .. } => {
            standard(PARSED, ty, &of)
        }
    }
}

/// Spells a tuple, a variant or a converted type. Their forms and their patterns have the same
/// names, and differ only in `namespace`.
pub(super) fn standard(namespace: &str, ty: &Type, of: &dyn Fn(&Type) -> String) -> String {
    let all = |parts: Vec<&Type>| parts.into_iter().map(of).collect::<Vec<_>>();
    let (name, parts) = match ty {
        Type::Variant { alternatives } => {
            let none = || format!("{namespace}NoValue");
            ("Variant", alternatives.iter().map(|it| it.as_ref().map_or_else(none, of)).collect())
        }
        Type::Converted { value, view } => match &**value {
            Type::Map { key, value: list } => {
                ("MultiMap", all([&**key].into_iter().chain(list.children()).collect()))
            }
            Type::Vector { element } if *view => ("ListView", vec![of(element)]),
            Type::Vector { element } => ("MultiSet", vec![of(element)]),
            number => ("Atomic", vec![of(number)]),
        },
        _ => ("Tuple", all(ty.children())),
    };
    format!("{namespace}{name}<{}>", parts.join(", "))
}

/// The `const` goes last, so that it applies to the whole of a type such as `FHandle*`.
pub fn with_const(ty: String, is_const: bool) -> String {
    if is_const { ty + " const" } else { ty }
}

pub fn scalar(kind: Scalar) -> &'static str {
    match kind {
        Scalar::Bool => "bool",
        Scalar::I8 => "std::int8_t",
        Scalar::I16 => "std::int16_t",
        Scalar::I32 => "std::int32_t",
        Scalar::I64 => "std::int64_t",
        Scalar::U8 => "std::uint8_t",
        Scalar::U16 => "std::uint16_t",
        Scalar::U32 => "std::uint32_t",
        Scalar::U64 => "std::uint64_t",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

fn pointer(ownership: Ownership, target: String) -> String {
    format!("{PARSED}Pointer<mirrorc::Ownership::{ownership:?}, {target}>")
}

fn reflected(group: &HeaderGroup, name: &ReflectedName) -> String {
    match group.find(name).filter(|def| def.public) {
        Some(def) => def.cpp.to_string(),
        None => format!("{PARSED}Unbound"),
    }
}

/// A handle whose `[[type]]` has a `target` needs no declaration of that class, and the model does
/// not distinguish such a handle from a pointer. So a class of another header is compared by its
/// name.
fn target(group: &HeaderGroup, name: &ReflectedName) -> String {
    let Some(def) = group.find(name).filter(|def| def.public) else {
        return format!("{PARSED}Unbound");
    };
    let cpp = def.cpp.as_str();
    let is_own_header = group.headers.iter().any(|header| header.path == def.header);
    let is_instance = cpp.ends_with('>');
    if is_own_header || is_instance {
        return cpp.to_owned();
    }
    let unqualified = cpp.rsplit("::").next().unwrap_or(cpp);
    // How a compiler spells other characters in a name depends on its character set.
    if !unqualified.is_ascii() {
        return format!("{PARSED}Unbound");
    }
    format!("{PARSED}ClassNamed<mirrorc::stable_id(\"{unqualified}\")>")
}
