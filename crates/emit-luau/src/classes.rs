//! The types through which the checker understands the classes that scripts declare.

use crate::names::{self, key};
use crate::types::LuauTypeSpeller;
use mirrorc_emit::{Writer, put};
use mirrorc_lower::{BoundClass, Semantics, luau::override_names};
use mirrorc_model::{Function, Passing, Type, Value};

/// The members of the global `mirrorc` that describe fields.
pub const FIELD_FUNCTIONS: &str = "\
--- Declares a field with specifiers. The specifier `Type` names its enum, its struct, or a number type
--- such as \"u8\" or \"f32\". A `vector` needs a `Type` if there are several `LuauVector` structs.
read field: <T>(default: T, specifiers: { [string]: any }?) -> T,
--- Declares an `int32_t` field.
read integer: (default: number, specifiers: { [string]: any }?) -> number,
--- Declares a field that stores an entity. It starts as `world.Null`, and a load remaps it.
read entity: (specifiers: { [string]: any }?) -> number,
--- Declares a field that starts as an empty list of values like the example.
read list: <T>(example: T, specifiers: { [string]: any }?) -> { T },
--- Declares state: any Luau value, which survives a reload but is not saved. Each object gets its own
--- copy of a table.
read state: <T>(default: T) -> T,";

/// The type of `Base.extend`.
pub fn extend(own: &str) -> String {
    let parameters = "name: string, fields: Fields, specifiers: { [string]: any }?";
    format!("<Fields>({parameters}) -> {own}_5Class<{own} & Fields>")
}

/// Declares the table that `extend` returns. It is sealed, so a misspelt override is an error.
pub fn declare(out: &mut Writer, speller: &LuauTypeSpeller, class: &BoundClass) {
    let own = speller.name(&class.def.name);
    put!(out, "--- A class that a script derives from `{own}`.");
    out.block(format_args!("export type {own}_5Class<Self> = {{"), "}", |out| {
        let overrides = override_names(class);
        for (name, ty) in [("new", "() -> Self"), ("cast", "(object: unknown) -> Self?")] {
            if !overrides.contains(name) {
                put!(out, "read {name}: {ty},");
            }
        }
        for name in overrides {
            let functions = class.overrides.iter().map(|it| it.method.function);
            match functions.filter(|it| it.name == name).collect::<Vec<_>>()[..] {
                [only] => put!(out, "{}: {},", key(name), signature(speller, only)),
                // One Luau function handles all the overloads.
                _ => put!(out, "{}: any,", key(name)),
            }
        }
    });
}

/// Spells an override's type. C++ is the caller, so the script receives the parameters and supplies
/// the results.
fn signature(speller: &LuauTypeSpeller, function: &Function) -> String {
    let mut parameters = vec!["self: Self".to_owned()];
    for (index, parameter) in function.parameters.iter().enumerate() {
        let ty = speller.received(&parameter.value.ty);
        parameters.push(match parameter.name.as_str() {
            name if names::is_identifier(name) && name != "self" => format!("{name}: {ty}"),
            _ => format!("_{}: {ty}", index + 1),
        });
    }
    let values = function.parameters.iter().map(|it| &it.value);
    let results = function.result.iter().chain(values.filter(|it| is_extra_result(speller, it)));
    let results: Vec<_> = results.map(|it| returned(speller, &it.ty)).collect();
    format!("({}) -> ({})", parameters.join(", "), results.join(", "))
}

fn returned(speller: &LuauTypeSpeller, ty: &Type) -> String {
    match ty {
        Type::Object { .. } | Type::Pointer { .. } | Type::Function { .. } => {
            format!("({})?", speller.accepted(ty))
        }
        _ => speller.accepted(ty),
    }
}

/// Whether the script returns a new value for a parameter, because it cannot change that in place.
fn is_extra_result(speller: &LuauTypeSpeller, value: &Value) -> bool {
    let is_viewed = match &value.ty {
        Type::Struct { name } => {
            speller.surface.plan.class(name).is_none_or(|it| it.semantics == Semantics::Reference)
        }
        Type::Vector { .. } | Type::Array { .. } | Type::Set { .. } | Type::Map { .. } => true,
        _ => false,
    };
    value.passing == Passing::Reference && !is_viewed
}
