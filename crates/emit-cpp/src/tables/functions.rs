//! The tables of a type's methods and constructors.

use super::rows::{self, named, table};
use crate::unit::Unit;
use mirrorc_emit::Writer;
use mirrorc_emit::cpp::fields::{self, EMPTY, Fields, text};
use mirrorc_emit::cpp::table_names;
use mirrorc_emit::cpp::thunk::{Callee, Thunk};
use mirrorc_model::{Function, Overload, Receiver, TypeDef, keys};

/// Gives the initialiser of the table.
pub fn methods(out: &mut Writer, unit: &Unit, def: &TypeDef) -> String {
    let rows = def.functions.iter().enumerate().map(|(index, function)| {
        let overload = Overload::new(function, &def.functions);
        let thunk = Thunk { function, callee: Callee::Method, overload };
        let scope = table_names::method(&function.name, index);
        (function.name.as_str(), describe(out, unit, thunk, index, &scope))
    });
    let rows: Vec<_> = rows.collect();
    table(out, "mirrorc::Function", "function", &rows)
}

/// Gives the initialiser of the table.
pub fn constructors(out: &mut Writer, unit: &Unit, def: &TypeDef) -> String {
    if def.never_constructed() {
        return EMPTY.to_owned();
    }
    let rows = def.constructors.iter().enumerate().map(|(index, function)| {
        let overload = Overload::new(function, &def.constructors);
        let thunk = Thunk { function, callee: Callee::Constructor, overload };
        describe(out, unit, thunk, index, &table_names::constructor(index))
    });
    let rows: Vec<_> = rows.collect();
    fields::array(out, "mirrorc::Function", "constructor_table", rows.iter())
}

/// Writes the struct `scope`, and gives the function's row.
fn describe(out: &mut Writer, unit: &Unit, thunk: Thunk, index: usize, scope: &str) -> Fields {
    let Function { name, metadata, .. } = thunk.function;
    out.gap();
    let named = named(out, &text(name), metadata, &format!("specifiers_of_{scope}"));
    let mut row = Fields::default();
    out.block(format_args!("struct {scope} {{"), "};", |out| {
        thunk.members(out, unit);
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
