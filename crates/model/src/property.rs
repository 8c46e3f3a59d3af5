use crate::{Access, CppSpelling, Function, Metadata, Spelling, Type, keys};
use borsh::{BorshDeserialize, BorshSerialize};
use mirrorc_diagnostics::Span;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Property {
    /// The name that reflection, saves and scripts use.
    pub name: String,
    /// The C++ member's name, which is the getter's if there is no field.
    pub cpp_name: String,
    #[serde(skip)]
    pub span: Span,
    /// The offset in bytes from the start of the owner. For a bit-field, it is the offset of the
    /// byte that contains the first bit.
    pub offset: u64,
    #[serde(rename = "type")]
    pub ty: Type,
    /// The C++ type of `type`. With `ReflectAs`, that is not the member's own type.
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
    /// For a static property, the functions through which scripts access it.
    #[serde(skip)]
    pub static_accessors: Vec<Function>,
}

impl Property {
    /// The editor specifiers that bindings also obey, and that every profile therefore keeps.
    pub const ACCESS: [&str; 3] =
        [keys::EDITABLE.name(), keys::READ_ONLY.name(), keys::HIDDEN.name()];

    /// Returns whether a static property may have no definition, as with `static const int Most =
    /// 8;`. Code can use the value of such a member, but not its address.
    pub fn may_lack_an_address(&self) -> bool {
        self.is_const && matches!(self.ty, Type::Scalar { .. } | Type::Enum { .. })
    }

    /// Returns whether the property is stored in each object of its class.
    pub fn is_field(&self) -> bool {
        !matches!(self.storage, Storage::Computed { .. } | Storage::Static { .. })
    }

    /// Returns whether the property is accessed only by copying or through functions, and never by
    /// its address.
    pub fn is_indirect(&self) -> bool {
        matches!(
            self.storage,
            Storage::Unaligned | Storage::BitField { .. } | Storage::Static { .. }
        ) || self.getter.is_some()
            || self.setter.is_some()
    }
}

/// How a property's value is stored.
#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
#[serde(tag = "storage", rename_all = "snake_case")]
pub enum Storage {
    /// A member of the property's type, perhaps inside anonymous unions and structs.
    Field,
    /// A member that packing leaves less aligned than its type, so that no reference may bind to
    /// it.
    Unaligned,
    BitField {
        /// The index of the first bit, counted from the least significant bit of the byte at
        /// `offset`.
        first_bit: u32,
        bits: u32,
    },
    /// The member has `ReflectAs`, and its bytes are read as the type `cpp`.
    Reinterpreted { cpp: CppSpelling },
    /// A member of a type whose origin is `stub`. A value of the type `cpp` is at `offset`, and the
    /// compiler may know no member with this name.
    Stub { cpp: CppSpelling },
    /// There is no field, only a getter that returns a `cpp` and perhaps a setter.
    Computed { cpp: CppSpelling },
    /// A static field or a constant of the type `cpp`.
    Static {
        cpp: CppSpelling,
        /// The constant is an enumerator of an unnamed enum, and `cpp` is an integer type.
        enumerator: bool,
    },
}

impl Type {
    /// Returns whether a value of this type points to text or elements that it does not own.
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
    /// Returns whether a property's specifiers prevent scripts from changing it.
    pub fn forbids_script_writes(&self) -> bool {
        self.has(keys::SCRIPT_READ_ONLY)
            || (self.has(keys::READ_ONLY) && !self.has(keys::SCRIPT_WRITABLE))
    }
}
