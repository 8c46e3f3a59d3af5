//! Helpers for the back ends that write C++. Generated code names the type that it describes
//! `MirrorcType`.

pub mod confirm;
mod conversions;
pub mod definitions;
pub mod fields;
pub mod forms;
pub mod library;
pub mod patterns;
pub mod table_names;
pub mod thunk;

use crate::{Writer, put};
use mirrorc_model::{Function, Property, Receiver, Storage, Value};

/// Writes an `#include`. `path` may have its own quotes or angle brackets.
pub fn include(out: &mut Writer, path: &str) {
    if path.starts_with(['<', '"']) {
        put!(out, "#include {path}");
    } else {
        put!(out, "#include \"{path}\"");
    }
}

/// Writes `code` with macros such as `new` and `min` undefined. The user's headers must be included
/// before it, since they may need those macros.
pub fn without_macros(out: &mut Writer, code: impl FnOnce(&mut Writer)) {
    out.gap();
    out.line("#include <mirrorc/detail/hide_macros.h>");
    out.gap();
    code(out);
    out.gap();
    out.line("#include <mirrorc/detail/restore_macros.h>");
    out.gap();
}

/// Returns the qualifiers that follow a function's parameters, each with a space before it.
pub fn qualifiers(function: &Function) -> String {
    let all = [
        (" const", function.receiver == Receiver::Const),
        (" &", function.is_lvalue_qualified),
        (" noexcept", function.is_noexcept),
    ];
    all.into_iter().filter(|(_, holds)| *holds).map(|(text, _)| text).collect()
}

/// Spells the type as it is declared. A function or array type is wrapped in an alias, so that a
/// name can follow it.
pub fn spelled(Value { cpp, passing, .. }: &Value) -> String {
    let cpp = match cpp.as_str().contains(['(', '[']) {
        true => format!("std::enable_if_t<true, {cpp}>"),
        false => cpp.to_string(),
    };
    cpp + passing.suffix()
}

/// Spells a function type without qualifiers, such as `float(int, bool)`.
fn function_type<'a>(
    result: Option<&Value>,
    parameters: impl Iterator<Item = &'a Value>,
) -> String {
    let result = result.map_or("void".to_owned(), spelled);
    let parameters: Vec<_> = parameters.map(spelled).collect();
    format!("{result}({})", parameters.join(", "))
}

/// Returns an expression that selects exactly this overload of the function `qualified`, on
/// `object` unless it is static.
fn exact_callee(
    function: &Function,
    (result, parameters): (&str, &[String]),
    qualified: &str,
    object: &str,
) -> String {
    let is_static = function.receiver == Receiver::None;
    let pointer = if is_static { "*" } else { "MirrorcType::*" };
    let ty = format!("{result} ({pointer})({}){}", parameters.join(", "), qualifiers(function));
    let cast = format!("static_cast<{ty}>(&{qualified})");
    if is_static { cast } else { format!("({object}.*{cast})") }
}

pub fn cpp_type(property: &Property) -> String {
    match &property.storage {
        Storage::Reinterpreted { cpp }
        | Storage::Stub { cpp }
        | Storage::Computed { cpp }
        | Storage::Static { cpp, .. } => cpp.to_string(),
        Storage::Field | Storage::Unaligned | Storage::BitField { .. } => {
            format!("decltype(MirrorcType::{})", property.cpp_name)
        }
    }
}

pub fn offset(property: &Property) -> String {
    match property.storage {
        // The runtime uses a bit-field's accessors, so its offset is only for information.
        Storage::BitField { .. } | Storage::Stub { .. } => property.offset.to_string(),
        Storage::Computed { .. } | Storage::Static { .. } => "0".to_owned(),
        Storage::Field | Storage::Unaligned | Storage::Reinterpreted { .. } => {
            format!("offsetof(MirrorcType, {})", property.cpp_name)
        }
    }
}
