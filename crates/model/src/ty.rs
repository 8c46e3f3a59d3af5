use crate::{CppSpelling, ReflectedName, Value};
use borsh::{BorshDeserialize, BorshSerialize};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The type of a property, a parameter or a result, independent of C++.
///
/// Several C++ types can have the same kind. A `vector` may be a `std::vector` or a container that
/// the project declared. An integer may be a character type, an enum without a marker, or the count
/// of a `std::chrono::duration`.
#[derive(
    Clone,
    Debug,
    PartialEq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    BorshSerialize,
    BorshDeserialize,
)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Type {
    /// Text in UTF-8 or in wider code units, or a path. A view (`const char*`, `std::string_view`)
    /// does not own it.
    String {
        view: bool,
    },
    Enum {
        name: ReflectedName,
    },
    /// A reflected struct or class, by value.
    Struct {
        name: ReflectedName,
    },
    /// A pointer or handle to a reflected struct or class, or to a `foreign` class, which is not in
    /// `types`.
    Object {
        name: ReflectedName,
        ownership: Ownership,
        #[serde(rename = "const")]
        is_const: bool,
    },
    /// A smart pointer to any other type.
    Pointer {
        element: Box<Type>,
        ownership: Ownership,
        #[serde(rename = "const")]
        is_const: bool,
    },
    Vector {
        element: Box<Type>,
    },
    /// A built-in array, a `std::array`, a `std::bitset` or the like.
    Array {
        element: Box<Type>,
        length: u64,
    },
    Set {
        element: Box<Type>,
    },
    Map {
        key: Box<Type>,
        value: Box<Type>,
    },
    Optional {
        element: Box<Type>,
    },
    Pair {
        first: Box<Type>,
        second: Box<Type>,
    },
    Tuple {
        elements: Vec<Type>,
    },
    Variant {
        /// The alternatives, with `null` for a `std::monostate`.
        alternatives: Vec<Option<Type>>,
    },
    /// A type that is read and written as a whole `value`: an atomic as its number, a multimap as
    /// a map of vectors, and a multiset or a span as a vector. Only a span is a `view`.
    Converted {
        value: Box<Type>,
        view: bool,
    },
    /// A `std::function` or the like.
    Function {
        parameters: Vec<Value>,
        result: Option<Box<Value>>,
    },
    /// A `mirrorc::Event`, which can only be the whole type of a property.
    Event {
        /// The function type of a subscriber.
        handler: Box<Type>,
    },
    /// A parameter or result type that reflection cannot describe, or any type in the model's
    /// `adapted`. C++ can still pass such a value. If it is passed by reference, the type may be
    /// incomplete.
    Opaque {
        cpp: CppSpelling,
    },
    #[serde(untagged)]
    Scalar {
        kind: Scalar,
    },
}

impl Type {
    /// Returns the types directly inside this one.
    pub fn children(&self) -> Vec<&Type> {
        match self {
            Self::Pointer { element, .. }
            | Self::Vector { element }
            | Self::Array { element, .. }
            | Self::Set { element }
            | Self::Optional { element } => vec![element],
            Self::Map { key: a, value: b } | Self::Pair { first: a, second: b } => vec![a, b],
            Self::Tuple { elements } => elements.iter().collect(),
            Self::Variant { alternatives } => alternatives.iter().flatten().collect(),
            Self::Converted { value, .. } | Self::Event { handler: value } => vec![value],
            Self::Function { parameters, result } => {
                parameters.iter().chain(result.as_deref()).map(|value| &value.ty).collect()
            }
            Self::Scalar { .. }
            | Self::String { .. }
            | Self::Enum { .. }
            | Self::Struct { .. }
            | Self::Object { .. }
            | Self::Opaque { .. } => Vec::new(),
        }
    }

    /// Returns whether a value of this type may be empty, which a script sees as null.
    pub fn is_nullable(&self) -> bool {
        match self {
            Self::Object { .. }
            | Self::Pointer { .. }
            | Self::Optional { .. }
            | Self::Function { .. } => true,
            Self::Variant { alternatives } => {
                alternatives.iter().any(|it| it.as_ref().is_none_or(Self::is_nullable))
            }
            _ => false,
        }
    }

    /// Calls `visit` on this type and on every type inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Type)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    BorshSerialize,
    BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Scalar {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
}

impl Scalar {
    pub fn integer(bytes: u64, signed: bool) -> Option<Self> {
        Some(match (bytes, signed) {
            (1, true) => Self::I8,
            (2, true) => Self::I16,
            (4, true) => Self::I32,
            (8, true) => Self::I64,
            (1, false) => Self::U8,
            (2, false) => Self::U16,
            (4, false) => Self::U32,
            (8, false) => Self::U64,
            _ => return None,
        })
    }

    pub fn size(self) -> u64 {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}

/// How a pointer or handle affects the lifetime of its target.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    BorshSerialize,
    BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Ownership {
    /// A raw pointer, or a handle to an object that something else owns.
    #[default]
    Borrowed,
    Unique,
    Shared,
    Weak,
}
