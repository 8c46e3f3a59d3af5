//! The parts that every table has: names, specifiers, flags and an index.

use crate::hash::name_index;
use mirrorc_emit::Writer;
use mirrorc_emit::cpp::fields::{self, EMPTY, Fields, text};
use mirrorc_model::{Flag, Metadata, SpecifierKey};

/// Returns the initialiser of a `Named`, whose name has the initialiser `name`. If there are
/// specifiers, it first writes them as the array `array`.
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

/// Pairs each specifier's name, which is also the name of its flag, with whether it is present.
pub fn specified<const N: usize>(
    metadata: &Metadata,
    keys: [SpecifierKey<Flag>; N],
) -> [(&'static str, bool); N] {
    keys.map(|key| (key.name(), metadata.has(key)))
}

pub fn flags(scope: &str, all: impl IntoIterator<Item = (&'static str, bool)>) -> String {
    let set = all.into_iter().filter(|(_, set)| *set).map(|(name, _)| format!("{scope}::{name}"));
    set.reduce(|all, next| format!("{all} | {next}")).unwrap_or_else(|| "0".to_owned())
}

/// Writes an array and its index, and returns the initialiser of their `Table`.
pub fn table(out: &mut Writer, element: &str, prefix: &str, rows: &[(&str, Fields)]) -> String {
    partly_listed_table(out, element, prefix, rows, rows.len())
}

/// Does what [`table`] does, but only the first `listed` rows count as the table's members.
pub fn partly_listed_table(
    out: &mut Writer,
    element: &str,
    prefix: &str,
    rows: &[(&str, Fields)],
    listed: usize,
) -> String {
    if rows.is_empty() {
        return EMPTY.to_owned();
    }
    fields::array(out, element, &format!("{prefix}_table"), rows.iter().map(|(_, row)| row));
    let names: Vec<_> = rows[..listed].iter().map(|(name, _)| *name).collect();
    let index: Vec<_> = name_index(&names).iter().map(usize::to_string).collect();
    out.list(&format!("static constexpr std::uint32_t {prefix}_index[] = {{"), &index, "};");
    let count = if listed < rows.len() { format!(", {listed}") } else { String::new() };
    format!("{{{prefix}_table, {prefix}_index{count}}}")
}
