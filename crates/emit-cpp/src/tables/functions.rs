//! The tables of a type's methods and constructors.

use super::rows::{self, EMPTY, array, named, table, text, without_defaults};
use super::thunks::{Role, Thunk};
use crate::{forms, unit::Unit};
use mirrorc_emit::{Writer, put};
use mirrorc_model::{Function, Passing, Receiver, TypeDef, keys};

/// Gives the initialiser of the table.
pub fn methods(out: &mut Writer, unit: &Unit, def: &TypeDef) -> String {
    let rows = describe_all(out, unit, &def.functions, Role::Method);
    table(out, "Function", "function", &rows)
}

/// Gives the initialiser of the table.
pub fn constructors(out: &mut Writer, unit: &Unit, def: &TypeDef) -> String {
    if def.constructors.is_empty() || def.never_constructed() {
        return EMPTY.to_owned();
    }
    let rows = describe_all(out, unit, &def.constructors, Role::Constructor);
    array(out, "Function", "constructor", &rows);
    "constructor_table".to_owned()
}

fn describe_all<'a>(
    out: &mut Writer,
    unit: &Unit,
    functions: &'a [Function],
    role: Role,
) -> Vec<(&'a str, Vec<String>)> {
    let mut rows = Vec::new();
    for (index, function) in functions.iter().enumerate() {
        let name = function.name.as_str();
        let scope = scope(name, index, role);
        out.gap();
        let named = named(out, &text(name), &function.metadata, &format!("specifiers_of_{scope}"));
        out.block(format_args!("struct {scope} {{"), "};", |out| {
            let thunk = Thunk::new(function, role, functions);
            let signature = signature(out, unit, &thunk, &scope);
            let hook = super::hooks::point(out, function, index, &scope);
            let fields = [named, signature, "&type_table".to_owned(), flags(&thunk), hook];
            rows.push((name, without_defaults(&fields, 3).to_vec()));
        });
        out.gap();
    }
    rows
}

/// The name of the struct that describes a function.
pub fn scope(name: &str, index: usize, role: Role) -> String {
    let is_identifier = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    match role {
        Role::Constructor => format!("constructor_{index}"),
        Role::Method if is_identifier => format!("method_{index}_{name}"),
        Role::Method => format!("operator_{index}"),
    }
}

/// Writes the members of `scope`, and gives the initialiser of the function's `Signature`.
fn signature(out: &mut Writer, unit: &Unit, thunk: &Thunk, scope: &str) -> String {
    let Thunk { function, role, required, .. } = *thunk;
    let mut parameters = Vec::new();
    for (index, parameter) in function.parameters.iter().enumerate() {
        put!(out, "using argument_{index} = {};", forms::pass(unit, &parameter.value));
        let default = parameter.default.as_ref().map(|it| format!(", {}", text(it)));
        let (name, default) = (text(&parameter.name), default.unwrap_or_default());
        parameters.push(format!("argument_{index}::parameter({name}{default})"));
    }
    if let Some(result) = &function.result {
        put!(out, "using returned = {};", forms::pass(unit, result));
    }
    if !parameters.is_empty() {
        out.list("static constexpr mirrorc::Parameter parameter_table[] = {", &parameters, "};");
    }
    out.gap();
    thunk.write(out);

    let (result, passing) = match (&function.result, role) {
        (_, Role::Constructor) => ("&type_table".to_owned(), None),
        (Some(result), _) => (format!("{scope}::returned::shape()"), Some(result.passing)),
        (None, _) => ("nullptr".to_owned(), None),
    };
    let by_reference = passing.is_some_and(|passing| passing != Passing::Value);
    let signature = [
        format!("{scope}::thunk"),
        if parameters.is_empty() { EMPTY.to_owned() } else { format!("{scope}::parameter_table") },
        required.to_string(),
        result,
        if by_reference { format!("{scope}::returned::declared") } else { EMPTY.to_owned() },
    ];
    format!("{{{}}}", without_defaults(&signature, 1).join(", "))
}

fn flags(thunk: &Thunk) -> String {
    let Thunk { function, overloaded, .. } = *thunk;
    let facts = [
        ("Static", function.receiver == Receiver::None),
        ("Const", function.receiver == Receiver::Const),
        ("Virtual", function.is_virtual),
        ("Pure", function.is_pure),
        ("Noexcept", function.is_noexcept),
        ("Overloaded", overloaded),
        ("PlainResult", thunk.has_plain_result()),
    ];
    let specified = rows::specified(&function.metadata, [keys::POST_LOAD, keys::PROPERTY_CHANGED]);
    rows::flags("mirrorc::Function", facts.into_iter().chain(specified))
}
