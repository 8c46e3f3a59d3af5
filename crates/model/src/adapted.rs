//! Opaque types that Luau can use through an adaptor.

use crate::{Function, Passing, Type, Value};
use borsh::{BorshDeserialize, BorshSerialize};
use schemars::JsonSchema;
use serde::Serialize;

/// The `[[type]]` declaration of an opaque type.
#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Adapted {
    pub kind: AdaptedKind,
    /// The C++ class. The adapted type of a handle may be a pointer to it.
    pub class: String,
    /// The wrapped value. There is none for a handle, or for `void`.
    pub value: Option<Value>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum AdaptedKind {
    /// Scripts can only store it, compare it and pass it back.
    Handle,
    /// Scripts see the wrapped value.
    Scalar,
    /// A value or an error.
    Result,
    /// A value or an error that arrives later.
    Task,
}

/// A parameter or result type through which a function accesses Luau's stack directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LuauStack {
    State,
    Raw,
    RawRest,
    RawResults,
}

impl Value {
    pub fn luau_stack(&self) -> Option<LuauStack> {
        let by_value = matches!(self.passing, Passing::Value | Passing::ConstReference);
        match self.cpp.as_str() {
            _ if !by_value || matches!(self.ty, Type::Scalar { .. }) => None,
            "lua_State *" => Some(LuauStack::State),
            "mirrorc::luau::Raw" => Some(LuauStack::Raw),
            "mirrorc::luau::RawRest" => Some(LuauStack::RawRest),
            "mirrorc::luau::RawResults" => Some(LuauStack::RawResults),
            _ => None,
        }
    }
}

impl Function {
    /// Returns whether this is an `int F(lua_State*)`, which reads its own arguments and returns
    /// the number of its results.
    pub fn is_raw_luau(&self) -> bool {
        let is_state = |value: &Value| value.luau_stack() == Some(LuauStack::State);
        self.result.as_ref().is_some_and(|it| it.cpp.as_str() == "int")
            && matches!(&self.parameters[..], [only] if is_state(&only.value))
    }

    pub fn uses_luau_stack(&self) -> bool {
        let values = self.parameters.iter().map(|it| &it.value);
        values.chain(&self.result).any(|it| it.luau_stack().is_some())
    }
}
