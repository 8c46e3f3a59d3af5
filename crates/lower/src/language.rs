//! The script languages, and the specifiers and types that each one supports.

use crate::SkipReason;
use mirrorc_model::{Flag, Metadata, SpecifierKey, Type, Valued, keys};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    /// C# calls the flat C functions, so the C ABI uses this plan too.
    CSharp,
    Luau,
    /// Any host that uses the loader of game libraries directly.
    Host,
    Godot,
}

impl Language {
    /// Returns the specifier that hides a type or a member from this language.
    pub fn hidden_by(self) -> SpecifierKey<Flag> {
        match self {
            Self::CSharp => keys::NO_C_SHARP,
            Self::Luau => keys::NO_LUA,
            Self::Host => keys::SCRIPT_HIDDEN,
            Self::Godot => keys::NO_GODOT,
        }
    }

    /// Returns true if it calls C++ through the functions of [`abi`](crate::abi).
    pub fn calls_c_abi(self) -> bool {
        self == Self::CSharp
    }

    pub(crate) fn hides(self, metadata: &Metadata) -> bool {
        metadata.has(keys::SCRIPT_HIDDEN) || metadata.has(self.hidden_by())
    }

    /// Returns the specifier that names a hand-written value type, if the language has one.
    pub(crate) fn mirrored_by(self) -> Option<SpecifierKey<Valued>> {
        (self == Self::CSharp).then_some(keys::C_SHARP_VALUE_MIRROR)
    }

    /// Returns true if it can use the model's adapted types, and the types that access Luau's
    /// stack.
    pub(crate) fn adapts(self) -> bool {
        self == Self::Luau
    }

    pub(crate) fn has_signals(self) -> bool {
        matches!(self, Self::Host | Self::Godot)
    }

    /// Returns why it cannot represent a type. The caller asks about each nested type too.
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

/// Prints its name as messages use it.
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
