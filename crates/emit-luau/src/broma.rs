//! What Luau needs to know of a Broma class beyond its type.

use mirrorc_emit::{cpp::fields::Fields, escape::c_string};
use mirrorc_model::{Origin, TypeDef, broma::HIDES};

/// The rows that keep a base's members from answering for those that are left out. The index of
/// such a row is 1 for a field.
pub fn absent_rows(def: &TypeDef) -> impl Iterator<Item = Fields> {
    let names = def.metadata.value(HIDES).filter(|_| def.origin == Origin::Broma);
    names.into_iter().flat_map(|names| names.split(',')).map(|name| {
        let (name, index) = name.strip_suffix("()").map_or((name, 1), |method| (method, 0));
        Fields::default()
            .required("name", c_string(name))
            .required("kind", "mirrorc::luau::Method::Absent")
            .required("index", index.to_string())
    })
}
