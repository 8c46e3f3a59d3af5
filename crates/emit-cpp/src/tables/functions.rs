//! The tables of a type's methods and constructors.

use super::rows::{self, named, partly_listed_table};
use crate::header_group::HeaderGroup;
use mirrorc_emit::Writer;
use mirrorc_emit::cpp::fields::{self, EMPTY, Fields, text};
use mirrorc_emit::cpp::table_names;
use mirrorc_emit::cpp::thunk::{Callee, Thunk};
use mirrorc_model::{Function, Overload, Receiver, TypeDef, keys, script_functions};

/// Writes the table of methods, and returns its initialiser.
pub fn methods(out: &mut Writer, group: &HeaderGroup, def: &TypeDef) -> String {
    let accessors = def.static_accessors().map(|(_, it)| (it.function, it.overload));
    let rows = with_forms(&def.functions).chain(accessors).enumerate().map(
        |(index, (function, overload))| {
            let thunk = Thunk { function, callee: Callee::Method, overload };
            let scope = table_names::method(&function.name, index);
            (function.name.as_str(), describe(out, group, thunk, index, &scope))
        },
    );
    let rows: Vec<_> = rows.collect();
    partly_listed_table(out, "mirrorc::Function", "function", &rows, def.functions.len())
}

/// Writes the table of constructors, and returns its initialiser.
pub fn constructors(out: &mut Writer, group: &HeaderGroup, def: &TypeDef) -> String {
    if def.never_constructed() {
        return EMPTY.to_owned();
    }
    let rows = with_forms(&def.constructors).enumerate().map(|(index, (function, overload))| {
        let thunk = Thunk { function, callee: Callee::Constructor, overload };
        describe(out, group, thunk, index, &table_names::constructor(index))
    });
    let rows: Vec<_> = rows.collect();
    let table = fields::array(out, "mirrorc::Function", "constructor_table", rows.iter());
    let listed = def.constructors.len();
    if listed < rows.len() { format!("{{{table}, {listed}}}") } else { table }
}

/// Returns the declared functions and then their script forms, which is the order of their rows.
/// Only the script back ends know of the rows of the forms.
fn with_forms(functions: &[Function]) -> impl Iterator<Item = (&Function, Overload)> {
    let declared =
        functions.iter().map(move |function| (function, Overload::new(function, functions)));
    let has_forms = functions.iter().any(|function| !function.script_forms.is_empty());
    let all = if has_forms { script_functions(functions) } else { Vec::new() };
    let forms = all.into_iter().filter(|it| it.function.stand_in.is_some());
    declared.chain(forms.map(|it| (it.function, it.overload)))
}

/// Writes the struct `scope`, and returns the function's row.
fn describe(
    out: &mut Writer,
    group: &HeaderGroup,
    thunk: Thunk,
    index: usize,
    scope: &str,
) -> Fields {
    let Function { name, metadata, .. } = thunk.function;
    out.gap();
    let named = named(out, &text(name), metadata, &format!("specifiers_of_{scope}"));
    let mut row = Fields::default();
    out.block(format_args!("struct {scope} {{"), "};", |out| {
        thunk.members(out, group);
        row = Fields::default()
            .required("name", named)
            .required("signature", thunk.signature(out, scope))
            .required("owner", "&type_table")
            .optional("flags", flags(thunk))
            .optional("hook", super::hooks::point(out, thunk.function, index, scope));
    });
    out.gap();
    row
}

fn flags(thunk: Thunk) -> String {
    let Thunk { function, overload, .. } = thunk;
    let facts = [
        ("Static", function.receiver == Receiver::None),
        ("Const", function.receiver == Receiver::Const),
        ("Virtual", function.is_virtual),
        ("Pure", function.is_pure),
        ("Noexcept", function.is_noexcept),
        ("Overloaded", overload.has_rivals),
        ("PlainResult", thunk.has_plain_result()),
    ];
    let specified = rows::specified(&function.metadata, [keys::POST_LOAD, keys::PROPERTY_CHANGED]);
    rows::flags("mirrorc::Function", facts.into_iter().chain(specified))
}
