//! Picks the entry points of `<mirrorc/luau/shortcuts.h>` for members that have only numbers and
//! `bool`s. Each function returns an initialiser, which is empty if the member needs the general
//! path.

use crate::NULL;
use mirrorc_emit::cpp::{fields::EMPTY, patterns::scalar};
use mirrorc_lower::luau::{Callable, CallableKind};
use mirrorc_lower::{BoundClass, Semantics};
use mirrorc_model::{CppSpelling, Passing, Property, Scalar, Type, TypeOrigin, Value};

/// Uses the offset that libclang reported. The binder takes the shortcut only if the compiler
/// agrees.
pub fn of_field(class: &BoundClass, property: &Property) -> String {
    let is_in_place = class.semantics == Semantics::Reference && !property.is_indirect();
    match number(&property.ty, &property.spelling.cpp).filter(|_| is_in_place) {
        Some(number) => format!("mirrorc::luau::plain_field<{number}, {}>", property.offset),
        None => NULL.to_owned(),
    }
}

pub fn of_method(class: &BoundClass, callable: &Callable) -> String {
    let is_eligible = callable.kind == CallableKind::Member
        && class.semantics == Semantics::Reference
        && class.def.origin != TypeOrigin::Stub
        && !callable.method.overload.has_rivals;
    match signature(callable).filter(|_| is_eligible) {
        Some(types) => format!("mirrorc::luau::plain_method<{}>", types.join(", ")),
        None => NULL.to_owned(),
    }
}

/// `tag` is a type that belongs to this class alone.
pub fn of_constructor(class: &BoundClass, tag: &str) -> String {
    let def = class.def;
    match class.semantics == Semantics::Reference && def.constructible && !def.never_constructed() {
        true => format!("mirrorc::luau::constructor<{tag}>"),
        false => EMPTY.to_owned(),
    }
}

/// The type of the result, and then those of the parameters.
fn signature(Callable { function, .. }: &Callable) -> Option<Vec<String>> {
    let copied = |value: &Value| {
        let is_copied = matches!(value.passing, Passing::Value | Passing::ConstReference);
        number(&value.ty, &value.cpp).filter(|_| is_copied)
    };
    let result = match &function.result {
        None => "void".to_owned(),
        Some(result) if result.passing == Passing::Value => copied(result)?.to_owned(),
        Some(result) => format!("const {}&", copied(result)?),
    };
    let parameters = function.parameters.iter().map(|it| copied(&it.value).map(str::to_owned));
    [Some(result)].into_iter().chain(parameters).collect()
}

/// Returns the built-in type for `ty`, if a Luau number can represent all its values.
fn number(ty: &Type, cpp: &CppSpelling) -> Option<&'static str> {
    match (ty, cpp.as_str()) {
        // The compiler's flags decide whether these have a sign.
        (Type::Scalar { .. }, "char") => Some("char"),
        (Type::Scalar { .. }, "wchar_t") => Some("wchar_t"),
        (Type::Scalar { kind: Scalar::I64 | Scalar::U64 }, _) => None,
        (Type::Scalar { kind }, _) => Some(scalar(*kind)),
        _ => None,
    }
}
