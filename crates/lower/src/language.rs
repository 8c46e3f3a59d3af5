//! The script languages, and which specifiers and shapes each one takes.

use crate::SkipReason;
use mirrorc_model::{Flag, Metadata, SpecifierKey, Type, Valued, keys};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    /// It calls the flat C functions, so the C ABI has this plan too.
    CSharp,
    Luau,
    /// Any host that uses the loader of game libraries directly.
    Host,
    Godot,
}

impl Language {
    /// The specifier that leaves a type or a member out of it.
    pub fn hidden_by(self) -> SpecifierKey<Flag> {
        match self {
            Self::CSharp => keys::NO_C_SHARP,
            Self::Luau => keys::NO_LUA,
            Self::Host => keys::SCRIPT_HIDDEN,
            Self::Godot => keys::NO_GODOT,
        }
    }

    /// It reaches C++ through the functions of [`abi`](crate::abi).
    pub fn calls_c_abi(self) -> bool {
        self == Self::CSharp
    }

    pub(crate) fn hides(self, metadata: &Metadata) -> bool {
        metadata.has(keys::SCRIPT_HIDDEN) || metadata.has(self.hidden_by())
    }

    /// The specifier that names a hand-written value type, if it has one.
    pub(crate) fn mirrored_by(self) -> Option<SpecifierKey<Valued>> {
        (self == Self::CSharp).then_some(keys::C_SHARP_VALUE_MIRROR)
    }

    /// It can use the adapted types of the model, and those of Luau's stack.
    pub(crate) fn adapts(self) -> bool {
        self == Self::Luau
    }

    pub(crate) fn has_signals(self) -> bool {
        matches!(self, Self::Host | Self::Godot)
    }

    /// Why it cannot express a shape. It is asked about each shape inside another too.
    pub(crate) fn refuses(self, ty: &Type) -> Option<SkipReason> {
        match (self, ty) {
            (Self::CSharp, Type::Optional { element } | Type::Pointer { element, .. }) => {
                element.is_nullable().then_some(SkipReason::NestedNull)
            }
            (Self::CSharp, Type::Function { parameters, .. }) => {
                (parameters.len() > 16).then_some(SkipReason::TooManyDelegateParameters)
            }
            (Self::Host | Self::Godot, Type::Function { .. }) => Some(SkipReason::Callback),
            (Self::Host | Self::Godot, Type::Pointer { .. }) => {
                Some(SkipReason::PointerToNonObject)
            }
            (Self::Host | Self::Godot, Type::Variant { .. }) => Some(SkipReason::Variant),
            _ => None,
        }
    }
}

/// Its name in messages.
impl fmt::Display for Language {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::CSharp => "C#",
            Self::Luau => "Luau",
            Self::Host => "the host's table",
            Self::Godot => "Godot",
        })
    }
}
