//! The initialisers of the runtime's structs. C++17 has no designated initialisers, so a comment
//! names each field.

use crate::{Writer, escape::c_string};

/// The initialiser of an empty member.
pub const EMPTY: &str = "{}";

/// Returns the initialiser of a `std::string_view`.
pub fn text(text: &str) -> String {
    if text.contains('\0') { counted(text) } else { c_string(text) }
}

/// Returns such an initialiser with an explicit length, so that the compiler need not count.
pub fn counted(text: &str) -> String {
    format!("{{{}, {}}}", c_string(text), text.len())
}

/// The fields of one initialiser, in order.
#[derive(Default)]
pub struct Fields {
    named: Vec<String>,
    /// The number of fields that must be written. The later ones equal the struct's defaults.
    needed: usize,
}

impl Fields {
    /// Adds a field for which the struct has no default.
    pub fn required(mut self, name: &str, value: impl AsRef<str>) -> Self {
        self.named.push(["/*", name, "=*/", value.as_ref()].concat());
        self.needed = self.named.len();
        self
    }

    /// Adds a field that has a default. It is omitted if it and all later fields are empty, zero or
    /// null.
    pub fn optional(self, name: &str, value: impl AsRef<str>) -> Self {
        let needed = self.needed;
        let is_default = matches!(value.as_ref(), EMPTY | "0" | "false" | "nullptr" | "\"\"");
        let longer = self.required(name, value);
        if is_default { Self { needed, ..longer } } else { longer }
    }

    pub fn write(&self, out: &mut Writer, open: &str, close: &str) {
        out.list(open, &self.named[..self.needed], close);
    }

    /// Returns the whole initialiser on one line, for use inside another.
    pub fn braced(&self) -> String {
        format!("{{{}}}", self.named[..self.needed].join(", "))
    }
}

/// Writes `rows` as the constant array `name` of the type `element`, unless there are none. Returns
/// the initialiser of a `Span` of them.
pub fn array<'r>(
    out: &mut Writer,
    element: &str,
    name: &str,
    rows: impl ExactSizeIterator<Item = &'r Fields>,
) -> String {
    if rows.len() == 0 {
        return EMPTY.to_owned();
    }
    out.block(format_args!("static constexpr {element} {name}[] = {{"), "};", |out| {
        rows.for_each(|row| row.write(out, "{", "},"));
    });
    name.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_defaults_at_the_end_are_left_out() {
        let fields = Fields::default().required("offset", "0").optional("flags", "0");
        let fields = fields.optional("read", "read_Level").optional("write", "nullptr");
        assert_eq!(fields.braced(), "{/*offset=*/0, /*flags=*/0, /*read=*/read_Level}");
    }
}
