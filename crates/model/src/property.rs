use crate::{Access, CppSpelling, Function, Metadata, Spelling, Type, keys};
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
    /// The C++ member's name, which is the getter's if there is no field.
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
    /// The functions through which scripts reach a static one.
    #[serde(skip)]
    pub static_accessors: Vec<Function>,
}

impl Property {
    /// The editor's specifiers that bindings obey too, so that every profile has them.
    pub const ACCESS: [&str; 3] =
        [keys::EDITABLE.name(), keys::READ_ONLY.name(), keys::HIDDEN.name()];

    /// A static one that C++ lets go undefined, as in `static const int Most = 8;`, so that code
    /// may use its value but not refer to it.
    pub fn may_lack_an_address(&self) -> bool {
        self.is_const && matches!(self.ty, Type::Scalar { .. } | Type::Enum { .. })
    }

    /// Some bytes of each object of its class belong to it.
    pub fn is_field(&self) -> bool {
        !matches!(self.storage, Storage::Computed { .. } | Storage::Static { .. })
    }

    /// It is reached only by copying or through functions, never by its address.
    pub fn is_indirect(&self) -> bool {
        matches!(
            self.storage,
            Storage::Unaligned | Storage::BitField { .. } | Storage::Static { .. }
        ) || self.getter.is_some()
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
    /// A member of an [`TypeOrigin::Stub`](crate::TypeOrigin::Stub): a `cpp` lies at `offset`, and the
    /// compiler may know no member of this name.
    Stub { cpp: CppSpelling },
    /// There is no field, only a getter that returns a `cpp` and perhaps a setter.
    Computed { cpp: CppSpelling },
    /// A static field or a constant of the type `cpp`.
    Static {
        cpp: CppSpelling,
        /// It is an enumerator of an enum without a name, and `cpp` an integer type.
        enumerator: bool,
    },
}

impl Type {
    /// Whether a value of this type points into text or elements that it does not own.
    pub fn borrows_text(&self) -> bool {
        match self {
            Self::String { view, .. } => *view,
            Self::Converted { view: true, .. } => true,
            Self::Function { .. } => false,
            _ => self.children().into_iter().any(Self::borrows_text),
        }
    }
}

impl Metadata {
    /// Whether the specifiers of a property keep scripts from changing it.
    pub fn forbids_script_writes(&self) -> bool {
        self.has(keys::SCRIPT_READ_ONLY)
            || (self.has(keys::READ_ONLY) && !self.has(keys::SCRIPT_WRITABLE))
    }
}
