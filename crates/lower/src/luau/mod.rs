//! The decisions that only Luau needs: names, operators, and the specifiers that only it reads.

mod callables;
mod hooks;
mod operators;
mod roles;

pub use callables::{Callable, CallableKind};
pub use operators::{SUBSCRIPT, operands};
pub use roles::{ParameterRole, is_handle_pointer};

use crate::{BoundClass, BoundExport, Coverage, Plan, Semantics, Skip, SkipReason};
use mirrorc_model::{Item, Model, Module, ReflectedName, TypeDef};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The types and functions that Luau scripts see, in the modules that have bindings.
pub struct LuauSurface<'p> {
    pub plan: &'p Plan<'p>,
    pub enums: Vec<&'p TypeDef>,
    pub classes: Vec<&'p BoundClass<'p>>,
    pub exports: Vec<(&'p BoundExport<'p>, Callable<'p>)>,
    pub skipped: Vec<Skip>,
    callables: FxHashMap<&'p ReflectedName, Vec<Callable<'p>>>,
    modules: FxHashSet<&'p str>,
}

impl<'p> LuauSurface<'p> {
    /// `carried` lists the modules that some entry point opens.
    pub fn new(plan: &'p Plan<'p>, carried: impl Iterator<Item = &'p Module>) -> Self {
        let modules: FxHashSet<_> = carried.map(|module| module.name.as_str()).collect();
        let is_bound = |def: &TypeDef| modules.contains(def.module.as_str());
        let mut skipped = plan.skipped.clone();
        let types = &plan.types;
        let callables = plan
            .classes
            .iter()
            .map(|it| (&it.def.name, callables::of_class(types, it, &mut skipped)));
        let callables = callables.collect();
        let exports = plan.exports.iter().filter(|it| modules.contains(it.export.module.as_str()));
        let exports =
            exports.filter_map(|it| Some((it, callables::of_export(plan, it, &mut skipped)?)));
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
            modules,
        }
    }

    /// Returns true if some entry point opens the module of this type.
    pub fn binds(&self, def: &TypeDef) -> bool {
        self.modules.contains(def.module.as_str())
    }

    pub fn callables(&self, class: &BoundClass) -> &[Callable<'p>] {
        &self.callables[&class.def.name]
    }

    /// Returns true if the binder gives the class a `new` that calls its default constructor.
    pub fn adds_new(&self, class: &BoundClass) -> bool {
        let replaces_new = |it: &Callable| match it.kind {
            CallableKind::Constructor => it.method.overload.required == 0,
            kind => kind.is_static() && it.name == "new",
        };
        let def = class.def;
        def.constructible
            && !def.never_constructed()
            && !self.callables(class).iter().any(replaces_new)
    }

    /// Returns true if the binder gives the class a `Clone` that calls its copy constructor.
    pub fn adds_clone(&self, class: &BoundClass) -> bool {
        let has_own = self.plan.lineage(class.def).into_iter().any(|BoundClass { def, .. }| {
            def.functions.iter().any(|it| it.name == "Clone")
                || def.properties.iter().any(|it| it.name == "Clone")
        });
        class.semantics == Semantics::Reference
            && !has_own
            && class.def.may_copy()
            && !class.def.never_constructed()
    }

    pub fn coverage(&self, model: &Model) -> Coverage {
        Coverage::new(model, self.plan, self.skipped.clone(), |item| match item {
            _ if !self.modules.contains(item.module()) => Some(SkipReason::NoLuauEntryPoint),
            Item::Constructor(def, _) if def.never_constructed() => Some(SkipReason::AbstractClass),
            _ => None,
        })
    }
}

/// Returns the keys under which a script's table overrides functions.
pub fn override_names<'p>(class: &BoundClass<'p>) -> BTreeSet<&'p str> {
    class.overrides.iter().map(|it| it.method.function.name.as_str()).collect()
}
