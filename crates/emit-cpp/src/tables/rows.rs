//! What every table has: names, specifiers, flags and an index.

use crate::hash::name_index;
use mirrorc_emit::{Writer, escape::c_string};
use mirrorc_model::{Flag, Key, Metadata};

/// The initialiser of a member that has nothing in it.
pub const EMPTY: &str = "{}";

/// The initialiser of a `std::string_view`.
pub fn text(text: &str) -> String {
    if text.contains('\0') { counted(text) } else { c_string(text) }
}

/// The same, without the compiler having to look for the end.
pub fn counted(text: &str) -> String {
    format!("{{{}, {}}}", c_string(text), text.len())
}

/// The initialiser of a `Named`, from that of its name. Any specifiers are written first as `array`.
pub fn named(out: &mut Writer, name: &str, metadata: &Metadata, array: &str) -> String {
    if metadata.is_empty() {
        return format!("{{{name}}}");
    }
    let specifier = |(key, value): (&str, &str)| match value {
        "" => format!("{{{}}}", text(key)),
        _ => format!("{{{}, {}}}", text(key), text(value)),
    };
    let specifiers: Vec<_> = metadata.iter().map(specifier).collect();
    out.list(&format!("static constexpr mirrorc::Specifier {array}[] = {{"), &specifiers, "};");
    format!("{{{name}, {array}}}")
}

/// Flags that are set by the specifier of the same name.
pub fn specified<const N: usize>(
    metadata: &Metadata,
    keys: [Key<Flag>; N],
) -> [(&'static str, bool); N] {
    keys.map(|key| (key.name(), metadata.has(key)))
}

pub fn flags(scope: &str, all: impl IntoIterator<Item = (&'static str, bool)>) -> String {
    let set = all.into_iter().filter(|(_, set)| *set).map(|(name, _)| format!("{scope}::{name}"));
    set.reduce(|all, next| format!("{all} | {next}")).unwrap_or_else(|| "0".to_owned())
}

/// Leaves off the trailing initialisers that say what the runtime's defaults do.
pub fn without_defaults(fields: &[String], required: usize) -> &[String] {
    let last = fields.iter().rposition(|field| !matches!(field.as_str(), EMPTY | "0" | "nullptr"));
    &fields[..required.max(last.map_or(0, |last| last + 1))]
}

/// Writes the array `<prefix>_table`.
pub fn array(out: &mut Writer, element: &str, prefix: &str, rows: &[(&str, Vec<String>)]) {
    out.block(
        format_args!("static constexpr mirrorc::{element} {prefix}_table[] = {{"),
        "};",
        |out| {
            rows.iter().for_each(|(_, fields)| out.list("{", fields, "},"));
        },
    );
}

/// Writes an array and its index, and gives the initialiser of their `Table`.
pub fn table(
    out: &mut Writer,
    element: &str,
    prefix: &str,
    rows: &[(&str, Vec<String>)],
) -> String {
    if rows.is_empty() {
        return EMPTY.to_owned();
    }
    array(out, element, prefix, rows);
    let names: Vec<_> = rows.iter().map(|(name, _)| *name).collect();
    let index: Vec<_> = name_index(&names).iter().map(usize::to_string).collect();
    out.list(&format!("static constexpr std::uint32_t {prefix}_index[] = {{"), &index, "};");
    format!("{{{prefix}_table, {prefix}_index}}")
}
