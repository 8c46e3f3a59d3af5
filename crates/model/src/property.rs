use crate::{Access, CppSpelling, Metadata, Spelling, Type, keys};
use borsh::{BorshDeserialize, BorshSerialize};
use mirrorc_diagnostics::Span;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Property {
    /// What reflection, saves and scripts call it.
    pub name: String,
    /// The C++ member's name.
    pub cpp_name: String,
    #[serde(skip)]
    pub span: Span,
    /// In bytes from the start of its owner; for a bit-field, of the byte that holds its first bit.
    pub offset: u64,
    #[serde(rename = "type")]
    pub ty: Type,
    /// The C++ of `type`. With `ReflectAs`, that is not the member's own type.
    pub spelling: Spelling,
    pub access: Access,
    #[serde(flatten)]
    pub storage: Storage,
    #[serde(rename = "const")]
    pub is_const: bool,
    /// The method that reads it. It takes no argument and returns the property's type, by value
    /// or by reference. It may lack `const`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub getter: Option<String>,
    /// The method that writes it. It takes the property's type, by value or by reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setter: Option<String>,
    pub metadata: Metadata,
}

impl Property {
    /// The editor's specifiers that bindings obey too, so that every profile has them.
    pub const ACCESS: [&str; 3] =
        [keys::EDITABLE.name(), keys::READ_ONLY.name(), keys::HIDDEN.name()];

    /// It is reached only by copying or through functions, never by its address.
    pub fn is_indirect(&self) -> bool {
        matches!(self.storage, Storage::Unaligned | Storage::BitField { .. })
            || self.getter.is_some()
            || self.setter.is_some()
    }
}

/// How the bytes of a property are reached.
#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
#[serde(tag = "storage", rename_all = "snake_case")]
pub enum Storage {
    /// A member of the property's type, perhaps inside anonymous unions and structs.
    Field,
    /// Such a member that packing leaves less aligned than its type: no reference may bind to it.
    Unaligned,
    BitField {
        /// Counted from the least significant bit of the byte at `offset`.
        first_bit: u32,
        bits: u32,
    },
    /// `ReflectAs`: the member's bytes are read as `cpp`.
    Reinterpreted { cpp: CppSpelling },
    /// A member of an [`Origin::Stub`](crate::Origin::Stub): a `cpp` lies at `offset`, and the
    /// compiler may know no member of this name.
    Stub { cpp: CppSpelling },
}
