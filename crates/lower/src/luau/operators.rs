//! Maps C++ operators to Luau's metamethods.

use crate::{LanguageTypes, SkipReason, abi::names::operator};
use mirrorc_model::{Function, Receiver, ReflectedName, Type};

/// The name of a subscript operator. The binder calls it for a key that is not the name of a
/// member.
pub const SUBSCRIPT: &str = "[]";

pub enum OperatorBinding {
    /// The function is not an operator.
    None,
    Metamethod(&'static str),
    /// Luau derives it from another operator.
    Implied,
    Missing(SkipReason),
}

/// Returns the classes among a function's parameters.
pub fn operands(function: &Function) -> impl Iterator<Item = &ReflectedName> {
    function.parameters.iter().filter_map(|parameter| match &parameter.value.ty {
        Type::Struct { name } => Some(name),
        _ => None,
    })
}

pub fn classify<'f>(
    types: &LanguageTypes,
    function: &Function,
    mut siblings: impl Iterator<Item = &'f Function>,
) -> OperatorBinding {
    let Some(own) = operator(&function.name) else { return OperatorBinding::None };
    let is_member = function.receiver != Receiver::None;
    let count = function.parameters.len() + usize::from(is_member);
    let classes = operands(function).filter(|name| types.bound(name).is_some()).count()
        + usize::from(is_member);
    let mut implied_by = |others: &[&'static str]| {
        let implies = |it: &Function| {
            operator(&it.name).is_some_and(|sign| others.contains(&sign))
                && operands(it).eq(operands(function))
        };
        let reason = SkipReason::BasicOperatorMissing { operator: others[0] };
        if siblings.any(implies) {
            OperatorBinding::Implied
        } else {
            OperatorBinding::Missing(reason)
        }
    };
    OperatorBinding::Metamethod(match (own, count) {
        _ if classes == 0 => return OperatorBinding::Missing(SkipReason::NoClassOperand),
        ("==" | "!=" | "<" | "<=" | ">" | ">=", 2) if classes < 2 => {
            return OperatorBinding::Missing(SkipReason::ComparesWithNonObject);
        }
        ("+", 2) => "__add",
        ("-", 2) => "__sub",
        ("-", 1) => "__unm",
        ("*", 2) => "__mul",
        ("/", 2) => "__div",
        ("%", 2) => "__mod",
        ("==", 2) => "__eq",
        ("<", 2) => "__lt",
        ("<=", 2) => "__le",
        ("()", _) if is_member => "__call",
        ("[]", 2) if is_member && function.result.is_some() => SUBSCRIPT,
        ("!=", 2) => return implied_by(&["=="]),
        (">", 2) => return implied_by(&["<"]),
        (">=", 2) => return implied_by(&["<=", "<"]),
        _ => return OperatorBinding::Missing(SkipReason::NoSuchOperator),
    })
}
