//! Writes the specifier tables as C++. The runtime checks a script's declarations against them.

use super::{Row, Table};

const HEAD: &str = r"// Generated from specifiers/*.toml by `cargo xtask codegen`. Do not edit.
#pragma once

#include <cstdint>
#include <string_view>

// clang-format off
namespace mirrorc::script::vocabulary {

enum class Form : std::uint8_t { Flag, Value, Number, Either };

enum Target : std::uint32_t {
    Record = 1 << 0,
    Enum = 1 << 1,
    Alias = 1 << 2,
    Enumerator = 1 << 3,
    Field = 1 << 4,
    Bool = 1 << 5,
    Number = 1 << 6,
    String = 1 << 7,
    Object = 1 << 8,
    Container = 1 << 9,
};

struct Row {
    std::string_view name;
    Form form;
    /// It changes the code that mirrorc generates.
    bool needs_compiler;
    /// Zero means anything.
    std::uint32_t applies_to;
    /// Separated by commas.
    std::string_view conflicts;
};
";

pub fn vocabulary(markers: &[Table]) -> String {
    let mut text = HEAD.to_owned();
    for (stem, name) in [("reflect", "of_classes"), ("property", "of_fields")] {
        text += &format!("\ninline constexpr Row {name}[] = {{\n");
        let tables = markers.iter().filter(|table| table.stem == stem);
        text.extend(tables.flat_map(|table| &table.rows).map(row));
        text += "};\n";
    }
    text + "\n} // namespace mirrorc::script::vocabulary\n// clang-format on\n"
}

fn row(row: &Row) -> String {
    let targets: Vec<_> = row.applies_to.iter().map(|target| capitalised(target)).collect();
    let targets = if targets.is_empty() { "0".to_owned() } else { targets.join(" | ") };
    let (name, form, conflicts) = (&row.name, capitalised(&row.form), row.conflicts.join(","));
    let needs_compiler = row.consumer == "reflector";
    format!("    {{\"{name}\", Form::{form}, {needs_compiler}, {targets}, \"{conflicts}\"}},\n")
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
