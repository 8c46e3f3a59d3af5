//! Decides how Luau scripts call each function, and by which name.

use super::hooks;
use super::operators::{self, OperatorBinding};
use super::roles::{ParameterRole, roles};
use crate::abi::names::operator;
use crate::{
    BoundClass, BoundExport, BoundMethod, Language, LanguageTypes, Plan, Skip, SkipEffect,
    SkipReason,
};
use mirrorc_model::{Accessor, Function, Parameter, Receiver, Type, TypeDef, keys};

pub struct Callable<'p> {
    pub name: &'p str,
    pub kind: CallableKind,
    pub function: &'p Function,
    pub method: &'p BoundMethod<'p>,
    pub roles: Vec<ParameterRole>,
    /// The id that scripts hook it by, if they can.
    pub hook: Option<String>,
}

/// It has the same variants as the binder's `Method::Kind`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallableKind {
    Member,
    Static,
    Constructor,
    Operator,
    FreeOperator,
    Raw,
    RawStatic,
    // These three access a static field, a constant or a variable.
    Getter,
    ConstantGetter,
    Setter,
}

impl CallableKind {
    pub fn is_static(self) -> bool {
        matches!(self, Self::Static | Self::Constructor | Self::RawStatic) || self.is_accessor()
    }

    pub fn is_accessor(self) -> bool {
        matches!(self, Self::Getter | Self::ConstantGetter | Self::Setter)
    }

    /// Classifies a function that is not a constructor.
    fn of(function: &Function) -> Self {
        match (function.accessor, function.receiver) {
            (Some(Accessor::Read), _) => Self::Getter,
            (Some(Accessor::ReadConstant), _) => Self::ConstantGetter,
            (Some(Accessor::Write), _) => Self::Setter,
            (None, Receiver::None) => Self::Static,
            (None, Receiver::Const | Receiver::Mutable) => Self::Member,
        }
    }
}

pub fn of_class<'p>(
    types: &LanguageTypes,
    class: &'p BoundClass<'p>,
    skipped: &mut Vec<Skip>,
) -> Vec<Callable<'p>> {
    let def = class.def;
    let siblings = class.methods.iter().map(|method| method.function);
    let scope = CallableOwner { types, owner: def.name.as_str(), siblings };
    let mut all = Vec::new();
    for method in class.constructors.iter().filter(|_| !def.never_constructed()) {
        all.extend(scope.callable(method, CallableKind::Constructor, skipped));
    }
    for method in &class.methods {
        if types.is_vector(def) && !suits_vector(def, method.function, skipped) {
            continue;
        }
        all.extend(scope.callable(method, CallableKind::of(method.function), skipped));
    }
    hooks::assign_ids(types, def, &mut all, skipped);
    all
}

/// Returns true if this method should be bound, for a class that is Luau's own `vector`.
fn suits_vector(def: &TypeDef, function: &Function, skipped: &mut Vec<Skip>) -> bool {
    let is_own_or_number = |parameter: &Parameter| match &parameter.value.ty {
        Type::Struct { name } => *name == def.name,
        ty => matches!(ty, Type::Scalar { .. }),
    };
    let reason = match (operator(&function.name), function.receiver) {
        (Some("+" | "-" | "*" | "/" | "+=" | "-=" | "*=" | "/=" | "==" | "!=" | "="), _)
            if function.parameters.iter().all(is_own_or_number) =>
        {
            return false;
        }
        (Some(_), _) => SkipReason::OperatorOfVector,
        (None, Receiver::Mutable) => SkipReason::ChangesVector,
        (None, Receiver::Const | Receiver::None) => return true,
    };
    let skip = Skip::of_function(&def.name, function, SkipEffect::LeftOut(Language::Luau), reason);
    skipped.push(skip.help("hide it from Luau with `NoLua`"));
    false
}

pub fn of_export<'p>(
    plan: &'p Plan<'p>,
    export: &'p BoundExport<'p>,
    skipped: &mut Vec<Skip>,
) -> Option<Callable<'p>> {
    let is_rival = |it: &&BoundExport| it.class == export.class;
    let siblings = plan.exports.iter().filter(is_rival).map(|it| it.method.function);
    let scope = CallableOwner { types: &plan.types, owner: &export.class.join("::"), siblings };
    scope.callable(&export.method, CallableKind::of(export.method.function), skipped)
}

/// A class, or the free functions that are exported into one table.
struct CallableOwner<'s, Siblings> {
    types: &'s LanguageTypes<'s>,
    owner: &'s str,
    siblings: Siblings,
}

impl<'p, Siblings: Iterator<Item = &'p Function> + Clone> CallableOwner<'_, Siblings> {
    fn callable(
        &self,
        method: &'p BoundMethod<'p>,
        kind: CallableKind,
        skipped: &mut Vec<Skip>,
    ) -> Option<Callable<'p>> {
        let function = method.function;
        let named = match operators::classify(self.types, function, self.siblings.clone()) {
            OperatorBinding::Implied => return None,
            OperatorBinding::Missing(reason) => Err(reason),
            OperatorBinding::Metamethod(name) if kind.is_static() => {
                Ok((name, CallableKind::FreeOperator))
            }
            OperatorBinding::Metamethod(name) => Ok((name, CallableKind::Operator)),
            OperatorBinding::None => self.named(function, kind),
        };
        match named.and_then(|named| Ok((named, roles(self.types, method)?))) {
            Ok(((name, kind), roles)) => {
                Some(Callable { name, kind, function, method, roles, hook: None })
            }
            Err(reason) => {
                let effect = SkipEffect::LeftOut(Language::Luau);
                let skip = Skip::of_function(self.owner, function, effect, reason);
                skipped
                    .push(skip.help("change its declaration, or hide it from Luau with `NoLua`"));
                None
            }
        }
    }

    fn named(
        &self,
        function: &'p Function,
        kind: CallableKind,
    ) -> Result<(&'p str, CallableKind), SkipReason> {
        let is_factory = function.metadata.has(keys::SCRIPT_FACTORY);
        let is_raw = function.is_raw_luau();
        let name =
            if is_factory || kind == CallableKind::Constructor { "new" } else { &function.name };
        if is_factory && (!kind.is_static() || function.result.is_none()) {
            Err(SkipReason::FactoryNotStatic)
        } else if !is_raw {
            Ok((name, kind))
        } else if self.siblings.clone().filter(|it| it.name == function.name).count() > 1 {
            Err(SkipReason::RawWithOverloads)
        } else {
            Ok((name, if kind.is_static() { CallableKind::RawStatic } else { CallableKind::Raw }))
        }
    }
}
