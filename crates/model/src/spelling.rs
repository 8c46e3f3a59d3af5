use crate::CppSpelling;
use borsh::{BorshDeserialize, BorshSerialize};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The C++ type of a value, and of each type inside it. It distinguishes types of the same kind,
/// such as a name and a string, or two smart pointers.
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
    /// The C++ type, with aliases resolved and without the outermost `const`.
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
    /// Creates the spelling of a type that has no parts, or whose parts are not known.
    pub fn plain(cpp: impl Into<String>) -> Self {
        Self { cpp: CppSpelling::new(cpp), template: None, parts: Vec::new() }
    }
}
