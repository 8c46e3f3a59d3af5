//! The fields of a class that are no properties, as a reload of its library sees them.

use crate::Access;
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct Unmarked {
    /// Without those that cannot change, and those that have no state, such as a mutex.
    pub members: Vec<UnmarkedMember>,
    /// The class has a destructor that is not defaulted.
    pub has_destructor: bool,
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct UnmarkedMember {
    pub name: String,
    /// It is public too where generated code is a friend of its class.
    pub access: Access,
    /// No reference can bind to it, as to a bit-field.
    pub is_indirect: bool,
    pub role: UnmarkedRole,
    /// How its value goes to another build of the library, if it can.
    pub carrier: Option<Carrier>,
    /// It changes with the definition of any type that the carrier copies.
    pub digest: u64,
}

/// What a member may mean to the other members of its object. Each includes those before it.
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
    /// Text, or a number with a fraction. It says nothing of the others.
    Value,
    /// A `bool` or an enum, which may say that another member is ready for use.
    Flag,
    /// An integer or a list, which may count or index the elements of another member.
    Count,
    /// A function or constant text, which may lie in the library itself.
    Code,
    /// A pointer or a standard container that holds what cannot be carried.
    Holder,
    /// A class that cannot be carried, and that cannot be asked whether it holds anything.
    Opaque,
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub enum Carrier {
    /// Numbers, or plain structs and arrays of those.
    Bytes,
    /// A raw pointer to a class. It is carried if it leads to one of the host's objects.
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
