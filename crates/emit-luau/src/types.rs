//! Spells shapes and signatures as Luau types.

use crate::names;
use mirrorc_lower::luau::{Callable, CallableKind, LuauSurface, ParameterRole, is_handle_pointer};
use mirrorc_lower::{BoundClass, Semantics};
use mirrorc_model::{
    AdaptedKind, Function, LuauStack, Parameter, Property, ReflectedName, Scalar, Type, Value,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub struct LuauTypeSpeller<'p> {
    pub surface: &'p LuauSurface<'p>,
    names: FxHashMap<&'p ReflectedName, String>,
    /// For each class, those that derive from it through a base other than their first. An extern
    /// type has one base, so the checker does not know of these.
    side_descendants: FxHashMap<&'p ReflectedName, Vec<&'p ReflectedName>>,
}

/// A function's parameters after its object, and its results.
pub struct LuauSignature {
    /// The name of a variadic one is `...`.
    pub parameters: Vec<(String, String)>,
    pub results: String,
}

impl LuauSignature {
    pub fn as_type(&self, receiver: Option<&str>) -> String {
        let parameters = self.parameters.iter().map(|(name, ty)| match name.as_str() {
            "..." => format!("...({ty})"),
            _ => format!("{name}: {ty}"),
        });
        let all: Vec<_> =
            receiver.map(|it| format!("self: {it}")).into_iter().chain(parameters).collect();
        format!("({}) -> {}", all.join(", "), self.results)
    }
}

fn optional(ty: String) -> String {
    match (ty.ends_with('?') && !ty.contains("->"), ty.contains(['|', '>'])) {
        (true, _) => ty,
        (false, true) => format!("({ty})?"),
        (false, false) => ty + "?",
    }
}

/// The type of a variant.
fn union(variant: &Type, spell: impl Fn(&Type) -> String) -> String {
    let bracketed = |ty: String| if ty.contains("->") { format!("({ty})") } else { ty };
    let all: BTreeSet<_> = variant.children().into_iter().map(spell).map(bracketed).collect();
    let all = Vec::from_iter(all).join(" | ");
    match variant.is_nullable() {
        _ if all.is_empty() => "nil".to_owned(),
        true => optional(all),
        false => all,
    }
}

impl<'p> LuauTypeSpeller<'p> {
    pub fn new(surface: &'p LuauSurface<'p>) -> Self {
        let defs =
            surface.classes.iter().map(|class| class.def).chain(surface.enums.iter().copied());
        let names = defs.map(|def| (&def.name, names::of_type(def))).collect();
        let mut speller = Self { surface, names, side_descendants: FxHashMap::default() };
        for class in &surface.classes {
            for base in speller.side_bases(class) {
                speller.side_descendants.entry(&base.def.name).or_default().push(&class.def.name);
            }
        }
        speller
    }

    /// Returns the bases whose members `extends` does not inherit, nearest first.
    pub fn side_bases(&self, class: &'p BoundClass<'p>) -> Vec<&'p BoundClass<'p>> {
        class.bases.iter().skip(1).flat_map(|base| self.surface.plan.lineage(base)).collect()
    }

    pub fn name(&self, name: &ReflectedName) -> &str {
        self.names.get(name).map_or("unknown", String::as_str)
    }

    /// Spells the type of a value that a script receives.
    pub fn received(&self, ty: &Type) -> String {
        let types = &self.surface.plan.types;
        match ty {
            Type::Scalar { kind: Scalar::Bool } => "boolean".to_owned(),
            Type::Scalar { .. } => "number".to_owned(),
            Type::String { .. } => "string".to_owned(),
            Type::Enum { name } | Type::Struct { name } => self.name(name).to_owned(),
            Type::Object { name, .. } => format!("{}?", self.name(name)),
            Type::Pointer { element, .. } | Type::Optional { element } => {
                optional(self.received(element))
            }
            Type::Vector { element } | Type::Array { element, .. } => {
                format!("{{ {} }}", self.received(element))
            }
            Type::Set { element } => format!("{{ [{}]: boolean }}", self.received(element)),
            Type::Map { key, value } => {
                format!("{{ [{}]: {} }}", self.received(key), self.received(value))
            }
            Type::Pair { first, second } => {
                format!("{{ first: {}, second: {} }}", self.received(first), self.received(second))
            }
            // Luau has no type for a table with a different type at each position.
            Type::Tuple { .. } => "{ any }".to_owned(),
            Type::Variant { .. } => union(ty, |it| self.received(it)),
            Type::Converted { value, .. } => self.received(value),
            Type::Function { .. } => optional(self.accepted(ty)),
            Type::Event { handler } => format!("mirrorc_Event<{}>", self.accepted(handler)),
            Type::Opaque { .. } if is_handle_pointer(types, ty) => optional(self.accepted(ty)),
            Type::Opaque { .. } => match types.adapted(ty).map(|it| (&it.value, &it.class)) {
                Some((Some(value), _)) => self.received(&value.ty),
                Some((None, class)) => names::of_handle(class),
                None => "any".to_owned(),
            },
        }
    }

    /// Spells the values that a script receives for a result. A result type has a value and an
    /// error.
    fn returned(&self, result: &Value) -> Vec<String> {
        let adapted = self.surface.plan.types.adapted(&result.ty);
        match adapted.map(|it| (it.kind, self.outcome(result))) {
            Some((AdaptedKind::Result, value)) => vec![optional(value), "string?".to_owned()],
            Some((AdaptedKind::Task, value)) => vec![format!("mirrorc_Task<{value}>")],
            _ if result.luau_stack() == Some(LuauStack::RawResults) => vec!["...any".to_owned()],
            _ => vec![self.received(&result.ty)],
        }
    }

    /// Spells the value of a task or a result type that succeeds.
    fn outcome(&self, value: &Value) -> String {
        match self.surface.plan.types.adapted(&value.ty) {
            Some(it) if matches!(it.kind, AdaptedKind::Task | AdaptedKind::Result) => {
                it.value.as_ref().map_or("boolean".to_owned(), |inner| self.outcome(inner))
            }
            _ => self.received(&value.ty),
        }
    }

    /// Spells the type that can be assigned to a property, if that is wider than the type that is
    /// read.
    pub fn written(&self, ty: &Type) -> Option<String> {
        match ty {
            Type::Scalar { kind: Scalar::I64 | Scalar::U64 } => Some(self.accepted(ty)),
            Type::Struct { name } => {
                let class = self.surface.plan.class(name)?;
                let is_table = class.semantics != Semantics::Reference
                    && !self.surface.plan.types.is_vector(class.def);
                is_table.then(|| format!("{{ {} }}", self.optional_fields(class).join(", ")))
            }
            _ => None,
        }
    }

    /// Spells the fields of the table that C++ accepts for a value struct.
    pub fn optional_fields(&self, class: &BoundClass) -> Vec<String> {
        let properties = class.fields.iter().map(|field| field.property);
        let spell = |it: &Property| {
            format!("read {}: {}", names::key(&it.name), optional(self.accepted(&it.ty)))
        };
        properties.map(spell).collect()
    }

    /// Spells the type that C++ accepts as an argument, apart from nil for a pointer.
    pub fn accepted(&self, ty: &Type) -> String {
        match ty {
            Type::Scalar { kind: Scalar::I64 | Scalar::U64 } => "number | string".to_owned(),
            Type::Struct { name } | Type::Object { name, .. } => {
                let own = self.name(name);
                let class = self.surface.plan.class(name).filter(|_| self.names.contains_key(name));
                if class.is_some_and(|class| class.semantics != Semantics::Reference) {
                    return format!("{own}_5Fields");
                }
                let descendants = self.side_descendants.get(name).into_iter().flatten();
                let mut all =
                    descendants.fold(own.to_owned(), |all, it| all + " | " + self.name(it));
                if class.is_some_and(|class| class.scriptable) {
                    all += &format!(" | {own}_5Script");
                }
                all
            }
            Type::Pointer { element, .. } | Type::Converted { value: element, .. } => {
                self.accepted(element)
            }
            Type::Variant { .. } => union(ty, |it| self.accepted(it)),
            Type::Optional { element } => optional(self.accepted(element)),
            Type::Vector { element }
                if matches!(**element, Type::Object { .. } | Type::Opaque { .. }) =>
            {
                format!("{{ {} }}", self.received(element).trim_end_matches('?'))
            }
            Type::Function { parameters, result } => {
                let parameters: Vec<_> =
                    parameters.iter().map(|it| self.received(&it.ty)).collect();
                let result = result.as_ref().map_or(String::new(), |it| self.received(&it.ty));
                format!("({}) -> ({result})", parameters.join(", "))
            }
            _ => match self.surface.plan.types.adapted(ty).map(|it| (&it.value, &it.class)) {
                Some((Some(value), _)) => self.accepted(&value.ty),
                Some((None, class)) => names::of_handle(class),
                None => self.received(ty),
            },
        }
    }

    /// Spells one indexer for all the overloads of `operator[]`, since a type can have only one.
    pub fn indexer(&self, overloads: &[&Function]) -> Option<String> {
        let union = |all: BTreeSet<String>| match Vec::from_iter(all).as_slice() {
            [only] => only.clone(),
            all => format!("({})", all.join(") | (")),
        };
        let keys =
            overloads.iter().flat_map(|it| &it.parameters).map(|it| self.accepted(&it.value.ty));
        let values = overloads.iter().flat_map(|it| &it.result).map(|it| self.received(&it.ty));
        (!overloads.is_empty())
            .then(|| format!("[{}]: {}", union(keys.collect()), union(values.collect())))
    }

    /// Returns the ways to call a function. `made` is the class of a constructor.
    pub fn signatures(&self, callable: &Callable, made: Option<&str>) -> Vec<LuauSignature> {
        // An out-parameter takes a starting value only if every other parameter has its argument.
        let from_first_out = callable.roles.iter().skip_while(|role| **role != ParameterRole::Out);
        let mut later = from_first_out
            .filter(|role| !matches!(role, ParameterRole::Out | ParameterRole::State));
        let takes_rest = callable
            .roles
            .iter()
            .any(|it| matches!(it, ParameterRole::Variadic | ParameterRole::RawRest));
        let with_starts: &[bool] = match later.next() {
            _ if takes_rest => &[false],
            Some(_) => &[false, true],
            None => &[true],
        };
        with_starts.iter().map(|with| self.signature(callable, made, *with)).collect()
    }

    fn signature(
        &self,
        callable: &Callable,
        made: Option<&str>,
        with_starts: bool,
    ) -> LuauSignature {
        let method = callable.method;
        if matches!(callable.kind, CallableKind::Raw | CallableKind::RawStatic) {
            let parameters = vec![("...".to_owned(), "any".to_owned())];
            return LuauSignature { parameters, results: "...any".to_owned() };
        }
        let returned = callable.function.result.iter().flat_map(|result| self.returned(result));
        let mut results: Vec<_> = made.map(str::to_owned).into_iter().chain(returned).collect();
        let mut parameters = Vec::new();
        for (index, (Parameter { name, value, .. }, role)) in
            callable.function.parameters.iter().zip(&callable.roles).enumerate()
        {
            let is_usable = names::is_identifier(name) && name != "self";
            let name = if is_usable { name.clone() } else { format!("_{}", index + 1) };
            if matches!(role, ParameterRole::Out | ParameterRole::InOut) {
                results.push(self.received(&value.ty));
            }
            match (role, &value.ty) {
                (ParameterRole::State, _) => {}
                (ParameterRole::Out, _) if !with_starts => {}
                (ParameterRole::Out | ParameterRole::InOut, ty) => {
                    parameters.push((name, optional(self.accepted(ty))))
                }
                (ParameterRole::RawRest, _) => {
                    parameters.push(("...".to_owned(), "any".to_owned()))
                }
                (ParameterRole::Variadic, Type::Vector { element }) => {
                    parameters.push(("...".to_owned(), self.accepted(element)));
                }
                (_, ty)
                    if *role == ParameterRole::Nullable || index >= method.overload.required =>
                {
                    parameters.push((name, optional(self.accepted(ty))));
                }
                (_, ty) => parameters.push((name, self.accepted(ty))),
            }
        }
        let results = match &results[..] {
            [only] if !only.starts_with('(') => only.clone(),
            _ => format!("({})", results.join(", ")),
        };
        LuauSignature { parameters, results }
    }
}
