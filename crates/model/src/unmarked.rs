//! Describes the fields of a class that are not properties, for reloading its library.

use crate::Access;
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

/// The members of a class that are not properties.
#[derive(
    Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct Unmarked {
    /// The members, except those that cannot change and those without state, such as a mutex.
    pub members: Vec<UnmarkedMember>,
    /// The class has a destructor that is not defaulted.
    pub has_destructor: bool,
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct UnmarkedMember {
    pub name: String,
    /// The access level. It also counts as public if generated code is a friend of the class.
    pub access: Access,
    /// No reference can bind to the member, as with a bit-field.
    pub is_indirect: bool,
    pub role: UnmarkedRole,
    /// How the value is copied to another build of the library, if it can be.
    pub carrier: Option<Carrier>,
    /// A hash that changes with the definition of any type that the carrier copies.
    pub digest: u64,
}

/// How a member may relate to the other members of its object. Each role includes those before it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    BorshSerialize,
    BorshDeserialize,
)]
pub enum UnmarkedRole {
    /// Text or a floating-point number, which says nothing about other members.
    Value,
    /// A `bool` or an enum, which may say that another member is ready for use.
    Flag,
    /// An integer or a list, which may count or index the elements of another member.
    Count,
    /// A function or constant text, which may be stored in the library itself.
    Code,
    /// A pointer or a standard container whose content cannot be copied across a reload.
    Holder,
    /// A class that cannot be copied across a reload, and cannot be tested for being empty.
    Opaque,
}

/// How a member's value is copied from one build of a library to the next.
#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub enum Carrier {
    /// Numbers, or plain structs and arrays of those.
    Bytes,
    /// A raw pointer to a class. It is copied if it points to one of the host's objects.
    Pointer,
    /// A `mirrorc::bridge::Object` or a `Handle`.
    Handle,
    Atomic,
    /// A standard string or container. The elements of a map are pairs.
    List(Box<Carrier>),
    Array(Box<Carrier>),
    Optional(Box<Carrier>),
    Pair(Box<Carrier>, Box<Carrier>),
}
