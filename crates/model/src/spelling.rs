use crate::CppSpelling;
use borsh::{BorshDeserialize, BorshSerialize};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Which C++ type has a shape, at each depth of that shape. It tells apart what a
/// [`Type`](crate::Type) does not, such as a name from a string or one smart pointer from another.
#[derive(
    Clone,
    Debug,
    Default,
    PartialEq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    BorshSerialize,
    BorshDeserialize,
)]
pub struct Spelling {
    /// With aliases resolved, and without the outermost `const`.
    pub cpp: CppSpelling,
    /// The class template that the type is an instance of, such as `std::vector`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    /// The types directly inside this one: the element, the target of a pointer, the key and the
    /// value, or the two of a pair. For a `handle`, they are its template's type arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Spelling>,
}

impl Spelling {
    /// The spelling of a type that has no parts, or whose parts are not known.
    pub fn plain(cpp: impl Into<String>) -> Self {
        Self { cpp: CppSpelling::new(cpp), template: None, parts: Vec::new() }
    }
}
