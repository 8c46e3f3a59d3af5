//! The table of a type's properties, and the accessors of those that have no plain address.

use super::rows::{self, named, table};
use crate::{forms, header_group::HeaderGroup};
use mirrorc_emit::cpp::fields::{self, Fields, text};
pub use mirrorc_emit::cpp::{cpp_type, offset};
use mirrorc_emit::{Writer, put};
use mirrorc_model::{Flag, Property, SpecifierKey, Storage, TypeDef, keys};

const SPECIFIED: [SpecifierKey<Flag>; 7] = [
    keys::NO_SERIALIZE,
    keys::EDITOR_ONLY,
    keys::REPLICATED,
    keys::DUPLICATE_TRANSIENT,
    keys::EDITABLE,
    keys::READ_ONLY,
    keys::HIDDEN,
];

/// Writes the table of properties, and returns its initialiser.
pub(super) fn describe(out: &mut Writer, group: &HeaderGroup, def: &TypeDef) -> String {
    let rows = rows_of(out, group, &def.properties);
    table(out, "mirrorc::Property", "property", &rows)
}

/// Writes the array of static fields and constants, and returns its initialiser.
pub(super) fn describe_statics(out: &mut Writer, group: &HeaderGroup, def: &TypeDef) -> String {
    let rows = rows_of(out, group, &def.statics);
    fields::array(out, "mirrorc::Property", "static_table", rows.iter().map(|(_, row)| row))
}

fn rows_of<'p>(
    out: &mut Writer,
    group: &HeaderGroup,
    properties: &'p [Property],
) -> Vec<(&'p str, Fields)> {
    out.gap();
    let mut rows = Vec::new();
    for property in properties {
        let name = &property.name;
        let [read, write] = accessors(out, property);
        let bits = if let Storage::BitField { bits, .. } = property.storage { bits } else { 0 };
        let mut spelled = property.metadata.clone();
        spelled.retain(|name| !group.module.unspelled.contains(&name));
        let row = Fields::default()
            .required("name", named(out, &text(name), &spelled, &format!("specifiers_of_{name}")))
            .required("owner", "&type_table")
            .required("shape", forms::shape(group, &cpp_type(property), &property.ty))
            .required("offset", offset(property))
            .optional("flags", flags(property))
            .optional("read", read)
            .optional("write", write)
            .optional("bits", bits.to_string());
        rows.push((name.as_str(), row));
    }
    rows
}

pub fn flags(property: &Property) -> String {
    let facts = [
        ("Const", property.is_const && property.setter.is_none()),
        ("Unaligned", property.storage == Storage::Unaligned),
        ("Indirect", property.is_indirect()),
        ("Computed", matches!(property.storage, Storage::Computed { .. })),
        ("Static", matches!(property.storage, Storage::Static { .. })),
    ];
    let specified = rows::specified(&property.metadata, SPECIFIED);
    rows::flags("mirrorc::Property", specified.into_iter().chain(facts))
}

/// Writes the functions that read and write `property`, and returns their names or `nullptr`.
pub fn accessors(out: &mut Writer, property: &Property) -> [String; 2] {
    let (name, cpp) = (&property.cpp_name, cpp_type(property));
    if let Storage::Static { .. } = property.storage {
        return [static_reader(out, property), "nullptr".to_owned()];
    }
    let bit_field = matches!(property.storage, Storage::BitField { .. });
    let mut function = |verb: &str, parameter: &str, body: &dyn Fn(&mut Writer)| {
        out.gap();
        out.block(
            format_args!("static void {verb}_{name}(void* object, {parameter}) {{"),
            "}",
            |out| {
                out.line("auto& self = *static_cast<MirrorcType*>(object);");
                body(out);
            },
        );
        out.gap();
        format!("{verb}_{name}")
    };

    let getter = property.getter.as_ref().map(|getter| format!("{getter}()"));
    let read = getter.or(bit_field.then(|| name.clone())).map(|value| {
        function("read", "mirrorc::detail::Reader reader", &|out| {
            put!(out, "mirrorc::tables::show<{cpp}>(reader, self.{value});");
        })
    });
    let write = match &property.setter {
        Some(setter) => Some(function("write", "void* value", &|out| {
            let call = format!("void(self.{setter}(std::forward<decltype(given)>(given)))");
            put!(out, "mirrorc::tables::give<{cpp}>(value, [&](auto&& given)");
            out.indented(|out| put!(out, "-> decltype({call}) {{"));
            out.indented(|out| put!(out, "{call};"));
            out.line("});");
        })),
        None if bit_field && !property.is_const => Some(function("write", "void* value", &|out| {
            put!(out, "self.{name} = *static_cast<{cpp}*>(value);");
        })),
        None => None,
    };
    [read, write].map(|function| function.unwrap_or_else(|| "nullptr".to_owned()))
}

/// Writes the reader of a static field. The runtime also assigns the field through the address that
/// this reader passes.
fn static_reader(out: &mut Writer, property: &Property) -> String {
    let (name, cpp) = (&property.cpp_name, cpp_type(property));
    let value = match property.may_lack_an_address() {
        true => format!("std::enable_if_t<true, {cpp}>{{MirrorcType::{name}}}"),
        false => format!("MirrorcType::{name}"),
    };
    out.gap();
    out.block(
        format_args!("static void read_{name}(void*, mirrorc::detail::Reader reader) {{"),
        "}",
        |out| {
            put!(out, "mirrorc::tables::show<{cpp}>(reader, {value});");
        },
    );
    out.gap();
    format!("read_{name}")
}
