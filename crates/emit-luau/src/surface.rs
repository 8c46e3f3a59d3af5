//! What the plan leaves to Luau: names, operators, and the specifiers that only it reads.

use crate::hooks;
use crate::operators::{self, Operator};
use crate::shards::Host;
use mirrorc_emit::position;
use mirrorc_lower::{Class, Direction, Export, Method, Plan, Skip, Types};
use mirrorc_model::{
    AdaptedKind, Function, LuauStack, Passing, Receiver, ReflectedName, Type, TypeDef, Value, keys,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// What scripts see of the modules that have bindings.
pub struct Surface<'p> {
    pub plan: &'p Plan<'p>,
    pub enums: Vec<&'p TypeDef>,
    pub classes: Vec<&'p Class<'p>>,
    pub exports: Vec<(&'p Export<'p>, Callable<'p>)>,
    pub skipped: Vec<Skip>,
    callables: FxHashMap<&'p ReflectedName, Vec<Callable<'p>>>,
}

pub struct Callable<'p> {
    pub name: &'p str,
    pub kind: Kind,
    pub function: &'p Function,
    /// Among the functions or the constructors of its class.
    pub index: usize,
    pub method: &'p Method<'p>,
    pub roles: Vec<Role>,
    /// The id that scripts hook it by, if they can.
    pub hook: Option<String>,
}

/// As the binder's `Method::Kind`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Member,
    Static,
    Constructor,
    Operator,
    FreeOperator,
    Raw,
    RawStatic,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Role {
    In = b'i',
    Nullable = b'n',
    Out = b'o',
    InOut = b'b',
    Variadic = b'v',
    State = b's',
    Raw = b'a',
    RawRest = b'r',
}

impl Kind {
    pub fn is_static(self) -> bool {
        matches!(self, Self::Static | Self::Constructor | Self::RawStatic)
    }
}

impl<'p> Surface<'p> {
    pub fn new(plan: &'p Plan<'p>, hosts: &[Host]) -> Self {
        let carried = hosts.iter().flat_map(|host| &host.carried);
        let modules: FxHashSet<_> = carried.map(|module| module.name.as_str()).collect();
        let is_bound = |def: &TypeDef| modules.contains(def.module.as_str());
        let mut skipped = plan.skipped.clone();
        let types = &plan.types;
        let callables =
            plan.classes.iter().map(|it| (&it.def.name, callables(types, it, &mut skipped)));
        let callables = callables.collect();
        let exports = plan.exports.iter().filter(|it| modules.contains(it.export.module.as_str()));
        let exports = exports.filter_map(|export| {
            let is_rival = |it: &&Export| it.class == export.class;
            let rivals = plan.exports.iter().filter(is_rival).map(|it| it.method.function);
            let scope = Scope { types, owner: &export.class.join("::"), siblings: rivals };
            Some((export, scope.callable(&export.method, 0, Kind::Static, &mut skipped)?))
        });
        let exports = exports.collect();
        let unbound = plan.classes.iter().filter(|class| !is_bound(class.def));
        let unbound: FxHashSet<_> = unbound.map(|class| class.def.name.as_str()).collect();
        skipped.retain(|skip| !unbound.contains(skip.owner.as_str()));
        Self {
            plan,
            enums: plan.enums.iter().copied().filter(|def| is_bound(def)).collect(),
            classes: plan.classes.iter().filter(|class| is_bound(class.def)).collect(),
            exports,
            skipped,
            callables,
        }
    }

    pub fn callables(&self, class: &Class) -> &[Callable<'p>] {
        &self.callables[&class.def.name]
    }
}

fn callables<'p>(
    types: &Types,
    class: &'p Class<'p>,
    skipped: &mut Vec<Skip>,
) -> Vec<Callable<'p>> {
    let def = class.def;
    let siblings = class.methods.iter().map(|method| method.function);
    let scope = Scope { types, owner: def.name.as_str(), siblings };
    let mut all = Vec::new();
    for method in class.constructors.iter().filter(|_| !def.never_constructed()) {
        let index = position(&def.constructors, method.function);
        all.extend(scope.callable(method, index, Kind::Constructor, skipped));
    }
    for method in &class.methods {
        let is_static = method.function.receiver == Receiver::None;
        let kind = if is_static { Kind::Static } else { Kind::Member };
        let index = position(&def.functions, method.function);
        all.extend(scope.callable(method, index, kind, skipped));
    }
    hooks::assign_ids(types, def, &mut all, skipped);
    all
}

/// A class, or the free functions that are exported into one table.
struct Scope<'s, Siblings> {
    types: &'s Types<'s>,
    owner: &'s str,
    siblings: Siblings,
}

impl<'p, Siblings: Iterator<Item = &'p Function> + Clone> Scope<'_, Siblings> {
    fn callable(
        &self,
        method: &'p Method<'p>,
        index: usize,
        kind: Kind,
        skipped: &mut Vec<Skip>,
    ) -> Option<Callable<'p>> {
        let function = method.function;
        let named = match operators::classify(self.types, function, self.siblings.clone()) {
            Operator::Implied => return None,
            Operator::Missing(reason) => Err(reason),
            Operator::Metamethod(name) if kind.is_static() => Ok((name, Kind::FreeOperator)),
            Operator::Metamethod(name) => Ok((name, Kind::Operator)),
            Operator::None => self.named(function, kind),
        };
        match named.map_err(str::to_owned).and_then(|named| Ok((named, roles(self.types, method)?)))
        {
            Ok(((name, kind), roles)) => {
                Some(Callable { name, kind, function, index, method, roles, hook: None })
            }
            Err(reason) => {
                let message = format!("is left out of Luau: {reason}");
                let help = "change its declaration, or hide it from Luau with `NoLua`";
                let skip = Skip::new(self.owner, &function.name, &function.span, message);
                skipped.push(Skip { help, ..skip });
                None
            }
        }
    }

    fn named(&self, function: &'p Function, kind: Kind) -> Result<(&'p str, Kind), &'static str> {
        let is_factory = function.metadata.has(keys::SCRIPT_FACTORY);
        let is_raw = function.is_raw_luau();
        let name = if is_factory || kind == Kind::Constructor { "new" } else { &function.name };
        if is_factory && (!kind.is_static() || function.result.is_none()) {
            Err("`ScriptFactory` needs a static function with a result")
        } else if !is_raw {
            Ok((name, kind))
        } else if self.siblings.clone().filter(|it| it.name == function.name).count() > 1 {
            Err("it reads its own arguments, and has overloads")
        } else {
            Ok((name, if kind.is_static() { Kind::RawStatic } else { Kind::Raw }))
        }
    }
}

fn roles(types: &Types, method: &Method) -> Result<Vec<Role>, String> {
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
        return Err(format!("`ScriptNullable` names `{name}`, which is no pointer that it takes"));
    }
    let roles = parameters.iter().zip(&method.parameters).map(|(parameter, argument)| {
        let is_null = matches!(parameter.default.as_deref(), Some("nullptr" | "NULL" | "{}"));
        let nullable =
            may_be_null(&parameter.value.ty) && (is_null || listed.contains(&argument.name));
        match (parameter.value.luau_stack(), argument.direction) {
            (Some(LuauStack::State), _) => Role::State,
            (Some(LuauStack::RawRest), _) => Role::RawRest,
            (Some(LuauStack::Raw | LuauStack::RawResults), _) => Role::Raw,
            (None, Direction::In) if nullable => Role::Nullable,
            (None, Direction::In) => Role::In,
            (None, Direction::InOut) => Role::InOut,
            (None, Direction::Out) => Role::Out,
        }
    });
    let mut roles: Vec<_> = roles.collect();
    if metadata.has(keys::SCRIPT_VARIADIC) {
        match (parameters.last().map(|it| &it.value), roles.last_mut()) {
            (Some(value), Some(role))
                if matches!(value.ty, Type::Vector { .. })
                    && value.passing != Passing::Reference =>
            {
                *role = Role::Variadic;
            }
            _ => return Err("`ScriptVariadic` needs a vector as the last parameter".to_owned()),
        }
    }
    let mut after_rest = roles.iter().skip_while(|role| **role != Role::RawRest).skip(1);
    if after_rest.any(|role| !matches!(role, Role::State | Role::Out)) {
        return Err("a `RawRest` leaves no argument for the parameters after it".to_owned());
    }
    let is_counted = |it: &Value| it.luau_stack() == Some(LuauStack::RawResults);
    let gives_more = roles.iter().any(|role| matches!(role, Role::Out | Role::InOut));
    if gives_more && method.function.result.as_ref().is_some_and(is_counted) {
        return Err("it pushes its own results, and has out-parameters too".to_owned());
    }
    Ok(roles)
}

/// The keys under which a script's table overrides functions.
pub fn override_names<'p>(class: &Class<'p>) -> BTreeSet<&'p str> {
    class.overrides.iter().map(|it| it.method.function.name.as_str()).collect()
}

pub fn is_handle_pointer(types: &Types, ty: &Type) -> bool {
    matches!(ty, Type::Opaque { cpp } if cpp.as_str().ends_with('*'))
        && types.adapted(ty).is_some_and(|it| it.kind == AdaptedKind::Handle)
}
