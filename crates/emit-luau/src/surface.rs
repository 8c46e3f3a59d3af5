//! What the plan leaves to Luau: names, operators, and the specifiers that only it reads.

use crate::names::{self, Operator};
use crate::shards::Host;
use mirrorc_lower::{Class, Direction, Export, Method, Plan, Skip};
use mirrorc_model::{Function, Passing, Receiver, ReflectedName, Type, TypeDef};
use rustc_hash::{FxHashMap, FxHashSet};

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
    /// `None` for a raw one.
    pub method: Option<&'p Method<'p>>,
    pub roles: Vec<Role>,
}

/// As the binder's `Method::Kind`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Member,
    Static,
    Constructor,
    Operator,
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
        let callables = plan.classes.iter().map(|it| (&it.def.name, callables(it, &mut skipped)));
        let callables = callables.collect();
        let exports = plan.exports.iter().filter(|it| modules.contains(it.export.module.as_str()));
        let exports = exports.filter_map(|export| {
            let owner = export.class.join("::");
            Some((export, callable(&owner, &export.method, 0, Kind::Static, &mut skipped)?))
        });
        let exports = exports.collect();
        // The check is silent about these, since Luau can bind some.
        let takes_state = skipped.iter_mut().filter(|skip| skip.message.contains("lua_State"));
        takes_state.for_each(|skip| {
            (skip.reported, skip.help) = (false, "make it a member `int Name(lua_State*)`");
        });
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

fn callables<'p>(class: &'p Class<'p>, skipped: &mut Vec<Skip>) -> Vec<Callable<'p>> {
    let def = class.def;
    let position = |all: &[Function], method: &Method| {
        all.iter().take_while(|it| !std::ptr::eq(*it, method.function)).count()
    };
    let mut all = Vec::new();
    for method in class.constructors.iter().filter(|_| !def.never_constructed()) {
        let index = position(&def.constructors, method);
        all.extend(callable(def.name.as_str(), method, index, Kind::Constructor, skipped));
    }
    for method in &class.methods {
        let is_static = method.function.receiver == Receiver::None;
        let kind = if is_static { Kind::Static } else { Kind::Member };
        let index = position(&def.functions, method);
        all.extend(callable(def.name.as_str(), method, index, kind, skipped));
    }
    for (index, function) in def.functions.iter().enumerate().filter(|(_, it)| it.is_raw_luau()) {
        // The plan cannot describe a `lua_State`, so it has left out all that are not hidden.
        let is_its = |skip: &Skip| {
            skip.owner == def.name.as_str() && skip.span == function.parameters[0].span
        };
        let Some(skip) = skipped.iter().position(is_its) else { continue };
        if def.functions.iter().filter(|it| it.name == function.name).count() > 1 {
            skipped[skip].message = "is left out of Luau: it is raw and has overloads".to_owned();
            continue;
        }
        skipped.remove(skip);
        let kind = if function.receiver == Receiver::None { Kind::RawStatic } else { Kind::Raw };
        let (name, roles) = (function.name.as_str(), Vec::new());
        all.push(Callable { name, kind, function, index, method: None, roles });
    }
    all
}

fn callable<'p>(
    owner: &str,
    method: &'p Method<'p>,
    index: usize,
    kind: Kind,
    skipped: &mut Vec<Skip>,
) -> Option<Callable<'p>> {
    let function = method.function;
    let is_factory = function.metadata.contains_key("ScriptFactory");
    let named = match names::operator(function) {
        Operator::Implied => return None,
        Operator::Missing => Err("Luau has no such operator".to_owned()),
        _ if is_factory && (!kind.is_static() || function.result.is_none()) => {
            Err("`ScriptFactory` needs a static function with a result".to_owned())
        }
        Operator::Metamethod(name) => Ok((name, Kind::Operator)),
        Operator::None if is_factory || kind == Kind::Constructor => Ok(("new", kind)),
        Operator::None => Ok((function.name.as_str(), kind)),
    };
    match named.and_then(|named| Ok((named, roles(method)?))) {
        Ok(((name, kind), roles)) => {
            Some(Callable { name, kind, function, index, method: Some(method), roles })
        }
        Err(reason) => {
            let message = format!("is left out of Luau: {reason}");
            let help = "change its declaration, or hide it from Luau with `NoLua`";
            skipped
                .push(Skip { help, ..Skip::new(owner, &function.name, &function.span, message) });
            None
        }
    }
}

fn roles(method: &Method) -> Result<Vec<Role>, String> {
    let Function { parameters, metadata, .. } = method.function;
    let listed = metadata.get("ScriptNullable").into_iter().flat_map(|names| names.split(','));
    let listed: Vec<_> = listed.map(str::trim).collect();
    let may_be_null = |ty: &Type| {
        matches!(ty, Type::Object { .. } | Type::Pointer { .. } | Type::Function { .. })
    };
    let is_known = |name| parameters.iter().any(|it| it.name == name && may_be_null(&it.value.ty));
    if let Some(name) = listed.iter().find(|name| !is_known(**name)) {
        return Err(format!("`ScriptNullable` names `{name}`, which is no pointer that it takes"));
    }
    let roles = parameters.iter().zip(&method.parameters).map(|(parameter, argument)| {
        let is_null = matches!(parameter.default.as_deref(), Some("nullptr" | "NULL" | "{}"));
        let nullable =
            may_be_null(&parameter.value.ty) && (is_null || listed.contains(&argument.name));
        match argument.direction {
            Direction::In if nullable => Role::Nullable,
            Direction::In => Role::In,
            Direction::InOut => Role::InOut,
            Direction::Out => Role::Out,
        }
    });
    let mut roles: Vec<_> = roles.collect();
    if metadata.contains_key("ScriptVariadic") {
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
    Ok(roles)
}
