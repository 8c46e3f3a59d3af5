//! The tables of a type's methods and constructors, and a thunk for each.

use super::rows::{self, EMPTY, array, named, table, text, without_defaults};
use crate::{forms, unit::Unit};
use mirrorc_emit::{Writer, put};
use mirrorc_model::{Function, Passing, Receiver, TypeDef};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Method,
    Constructor,
}

/// Gives the initialiser of the table.
pub fn methods(out: &mut Writer, unit: &Unit, def: &TypeDef) -> String {
    let rows = describe_all(out, unit, &def.functions, Role::Method);
    table(out, "Function", "function", &rows)
}

/// Gives the initialiser of the table.
pub fn constructors(out: &mut Writer, unit: &Unit, def: &TypeDef) -> String {
    if def.constructors.is_empty() || super::is_abstract(def) {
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
        let is_identifier = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let scope = match role {
            Role::Constructor => format!("constructor_{index}"),
            Role::Method if is_identifier => format!("method_{index}_{name}"),
            Role::Method => format!("operator_{index}"),
        };
        out.gap();
        let named = named(out, name, &function.metadata, &format!("specifiers_of_{scope}"));
        out.block(format_args!("struct {scope} {{"), "};", |out| {
            let signature = signature(out, unit, function, role, &scope);
            let fields = [named, signature, "&type_table".to_owned(), flags(function)];
            rows.push((name, without_defaults(&fields, 3).to_vec()));
        });
        out.gap();
    }
    rows
}

/// Writes the members of `scope`, and gives the initialiser of the function's `Signature`.
fn signature(
    out: &mut Writer,
    unit: &Unit,
    function: &Function,
    role: Role,
    scope: &str,
) -> String {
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
    thunk(out, function, role);

    let (result, passing) = match (&function.result, role) {
        (_, Role::Constructor) => ("&type_table".to_owned(), None),
        (Some(result), _) => (format!("{scope}::returned::shape()"), Some(result.passing)),
        (None, _) => ("nullptr".to_owned(), None),
    };
    let by_reference = passing.is_some_and(|passing| passing != Passing::Value);
    let signature = [
        format!("{scope}::thunk"),
        if parameters.is_empty() { EMPTY.to_owned() } else { format!("{scope}::parameter_table") },
        required(function).to_string(),
        result,
        if by_reference { format!("{scope}::returned::declared") } else { EMPTY.to_owned() },
    ];
    format!("{{{}}}", without_defaults(&signature, 1).join(", "))
}

fn required(function: &Function) -> usize {
    let last = function.parameters.iter().rposition(|parameter| parameter.default.is_none());
    last.map_or(0, |last| last + 1)
}

fn flags(function: &Function) -> String {
    let facts = [
        ("Static", function.receiver == Receiver::None),
        ("Const", function.receiver == Receiver::Const),
        ("Virtual", function.is_virtual),
        ("Pure", function.is_pure),
        ("Noexcept", function.is_noexcept),
    ];
    let specified = rows::specified(&function.metadata, ["PostLoad", "PropertyChanged"]);
    rows::flags("mirrorc::Function", facts.into_iter().chain(specified))
}

fn thunk(out: &mut Writer, function: &Function, role: Role) {
    let (least, most) = (required(function), function.parameters.len());
    let name_if = |used: bool, name: &'static str| if used { name } else { "" };
    let head = format!(
        "static void thunk(void*{}, void* const*{}, std::size_t{}, void*{}) {{",
        name_if(function.receiver != Receiver::None, " object"),
        name_if(most > 0, " arguments"),
        name_if(least < most, " count"),
        name_if(function.result.is_some() || role == Role::Constructor, " result"),
    );
    out.block(head, "}", |out| {
        match function.receiver {
            Receiver::None => {}
            Receiver::Const => out.line("auto& self = *static_cast<const Reflected*>(object);"),
            Receiver::Mutable => out.line("auto& self = *static_cast<Reflected*>(object);"),
        }
        if least == most {
            return call(out, function, role, most);
        }
        // The compiler supplies the default arguments that each call leaves out.
        for count in least..=most {
            match count {
                _ if count == least => put!(out, "if (count == {count})"),
                _ if count < most => put!(out, "else if (count == {count})"),
                _ => out.line("else"),
            }
            out.indented(|out| call(out, function, role, count));
        }
    });
}

fn call(out: &mut Writer, function: &Function, role: Role, count: usize) {
    let argument = |index| format!("argument_{index}::from(arguments[{index}])");
    let arguments: Vec<_> = (0..count).map(argument).collect();
    let owner = if function.receiver == Receiver::None { "Reflected::" } else { "self." };
    let callee = format!("{owner}{}", function.name);
    let (open, close) = match (role, function.result.as_ref().map(|result| result.passing)) {
        (Role::Constructor, _) => ("::new (result) Reflected(".to_owned(), ");"),
        (Role::Method, None) => (format!("{callee}("), ");"),
        (Role::Method, Some(Passing::Value)) => {
            (format!("::new (result) returned::Cpp({callee}("), "));")
        }
        (Role::Method, Some(_)) => (format!("mirrorc::tables::refer(result, {callee}("), "));"),
    };
    out.list(&open, &arguments, close);
}
