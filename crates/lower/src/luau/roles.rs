//! Decides how a Luau script passes or receives each parameter of a function.

use crate::{BoundMethod, Direction, LanguageTypes, SkipReason};
use mirrorc_model::{AdaptedKind, Function, LuauStack, Passing, Type, Value, keys};

/// The role of a parameter. Each variant's value is the letter by which the binder knows it.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum ParameterRole {
    In = b'i',
    Nullable = b'n',
    Out = b'o',
    InOut = b'b',
    Variadic = b'v',
    State = b's',
    Raw = b'a',
    RawRest = b'r',
}

pub fn roles(
    types: &LanguageTypes,
    method: &BoundMethod,
) -> Result<Vec<ParameterRole>, SkipReason> {
    let Function { parameters, metadata, .. } = method.function;
    let listed =
        metadata.value(keys::SCRIPT_NULLABLE).into_iter().flat_map(|names| names.split(','));
    let listed: Vec<_> = listed.map(str::trim).collect();
    let may_be_null = |ty: &Type| {
        matches!(ty, Type::Object { .. } | Type::Pointer { .. } | Type::Function { .. })
            || is_handle_pointer(types, ty)
    };
    let is_known = |name| parameters.iter().any(|it| it.name == name && may_be_null(&it.value.ty));
    if let Some(name) = listed.iter().find(|name| !is_known(**name)) {
        return Err(SkipReason::NullableNotPointer { parameter: name.to_string() });
    }
    let roles = parameters.iter().zip(&method.parameters).map(|(parameter, argument)| {
        let is_null = matches!(parameter.default.as_deref(), Some("nullptr" | "NULL" | "{}"));
        let nullable =
            may_be_null(&parameter.value.ty) && (is_null || listed.contains(&argument.name));
        match (parameter.value.luau_stack(), argument.direction) {
            (Some(LuauStack::State), _) => ParameterRole::State,
            (Some(LuauStack::RawRest), _) => ParameterRole::RawRest,
            (Some(LuauStack::Raw | LuauStack::RawResults), _) => ParameterRole::Raw,
            (None, Direction::In) if nullable => ParameterRole::Nullable,
            (None, Direction::In) => ParameterRole::In,
            (None, Direction::InOut) => ParameterRole::InOut,
            (None, Direction::Out) => ParameterRole::Out,
        }
    });
    let mut roles: Vec<_> = roles.collect();
    if metadata.has(keys::SCRIPT_VARIADIC) {
        match (parameters.last().map(|it| &it.value), roles.last_mut()) {
            (Some(value), Some(role))
                if matches!(value.ty, Type::Vector { .. })
                    && value.passing != Passing::Reference =>
            {
                *role = ParameterRole::Variadic;
            }
            _ => return Err(SkipReason::VariadicNotVector),
        }
    }
    let mut after_rest = roles.iter().skip_while(|role| **role != ParameterRole::RawRest).skip(1);
    if after_rest.any(|role| !matches!(role, ParameterRole::State | ParameterRole::Out)) {
        return Err(SkipReason::ParameterAfterRawRest);
    }
    let is_counted = |it: &Value| it.luau_stack() == Some(LuauStack::RawResults);
    let gives_more =
        roles.iter().any(|role| matches!(role, ParameterRole::Out | ParameterRole::InOut));
    if gives_more && method.function.result.as_ref().is_some_and(is_counted) {
        return Err(SkipReason::RawResultsWithOutParameters);
    }
    Ok(roles)
}

pub fn is_handle_pointer(types: &LanguageTypes, ty: &Type) -> bool {
    matches!(ty, Type::Opaque { cpp } if cpp.as_str().ends_with('*'))
        && types.adapted(ty).is_some_and(|it| it.kind == AdaptedKind::Handle)
}
