//! Chooses the members of a hosted class. A host has no overloads, so each name has one member.

use super::{HostSurface, signals, values::ValueLifetime};
use crate::{BoundClass, BoundField, BoundMethod, Skip, SkipEffect, SkipReason};
use mirrorc_model::{Type, TypeDef};
use rustc_hash::FxHashMap;

/// A class as the host sees it. It inherits from its parent, and has the members of its other bases
/// as its own. Each member is paired with the class that declares it.
#[derive(Default)]
pub struct Hosted<'a> {
    pub parent: Option<&'a TypeDef>,
    pub fields: Vec<(&'a TypeDef, &'a BoundField<'a>)>,
    pub methods: Vec<(&'a TypeDef, &'a BoundMethod<'a>)>,
    pub signals: Vec<(&'a TypeDef, &'a BoundMethod<'a>)>,
    /// The properties that are events, which are signals too.
    pub events: Vec<(&'a TypeDef, &'a BoundField<'a>)>,
    /// The enums that are declared in it, and those that its members use.
    pub enums: Vec<&'a TypeDef>,
    /// The engine's callbacks that neither it nor a base has marked.
    pub unmarked: Vec<&'static str>,
    /// The signature of each of the engine's virtual functions that one of `methods` overrides.
    pub overrides: FxHashMap<&'a str, String>,
}

impl<'a> Hosted<'a> {
    /// Returns the types of its properties, parameters and results.
    pub fn types(&self) -> impl Iterator<Item = &'a Type> {
        let calls = self.methods.iter().chain(&self.signals).map(|(_, method)| method);
        let passed =
            calls.flat_map(|it| it.parameters.iter().map(|it| it.crossing).chain(it.result));
        self.fields
            .iter()
            .chain(&self.events)
            .map(|(_, field)| field.crossing)
            .chain(passed)
            .map(|it| it.ty)
    }
}

impl<'a> HostSurface<'a> {
    /// Adds the class and its bases at any depth to `all`, each once.
    fn lineage(&self, class: &'a BoundClass<'a>, all: &mut Vec<&'a BoundClass<'a>>) {
        if all.iter().all(|known| known.def.name != class.def.name) {
            all.push(class);
            self.bases(class).into_iter().for_each(|base| self.lineage(base, all));
        }
    }

    pub(super) fn members(&mut self, class: &'a BoundClass<'a>) -> Hosted<'a> {
        let parent = self.parent(class);
        let mut lineage = Vec::new();
        parent.inspect(|parent| self.lineage(parent, &mut lineage));
        let inherited = lineage.len();
        self.lineage(class, &mut lineage);

        let mut hosted = Hosted { parent: parent.map(|it| it.def), ..Hosted::default() };
        let mut taken = FxHashMap::default();
        let chain = self.with_parents(class);
        let root = chain[chain.len() - 1].def;
        for above in &chain[1..] {
            let Hosted { fields, signals, events, .. } = &self.classes[&above.def.name];
            let fields = fields.iter().chain(events).map(|(_, field)| &field.property.name);
            let names = fields.chain(signals.iter().map(|(_, signal)| &signal.function.name));
            taken.extend(names.map(|name| (name.as_str(), above.def)));
        }
        for part in &lineage[inherited..] {
            self.owners.insert(part.def.name.as_str());
            self.add_fields(part, &mut hosted, &mut taken);
            self.add_methods(part, root, &mut hosted, &taken);
        }
        for constructor in class.constructors.iter().filter(|it| !it.parameters.is_empty()) {
            let (owner, effect) = (&class.def.name, SkipEffect::LeftOut(self.language));
            let reason = SkipReason::ConstructorWithParameters;
            self.skipped.push(Skip::of_function(owner, constructor.function, effect, reason));
        }
        hosted.enums = self.enums(class.def, &hosted);
        let marked = lineage.iter().flat_map(|it| &it.def.functions);
        let is_unmarked = |name: &&str| marked.clone().all(|function| function.cpp_name != *name);
        hosted.unmarked = (self.engine.callbacks)(root).into_iter().filter(is_unmarked).collect();
        let names = hosted.methods.iter().map(|(_, method)| method.function.name.as_str());
        let signature = |name| Some((name, (self.engine.virtual_signature)(name, root)?));
        hosted.overrides = names.filter_map(signature).collect();
        hosted
    }

    fn add_fields(
        &mut self,
        part: &'a BoundClass<'a>,
        hosted: &mut Hosted<'a>,
        taken: &mut FxHashMap<&'a str, &'a TypeDef>,
    ) {
        for field in &part.fields {
            let (name, ty) = (field.property.name.as_str(), &field.property.ty);
            let twin =
                taken.get(name).map(|twin| SkipReason::MemberNameTaken { twin: twin.name.clone() });
            let (list, refusal) = match ty {
                Type::Event { handler } => (&mut hosted.events, self.why_not_emitted(handler)),
                _ => (&mut hosted.fields, self.why_not(ty, ValueLifetime::Stored, &mut Vec::new())),
            };
            match twin.or(refusal) {
                Some(reason) => {
                    let (owner, effect) = (&part.def.name, SkipEffect::LeftOut(self.language));
                    self.skipped.push(Skip::of_property(owner, field.property, effect, reason));
                }
                None => {
                    taken.insert(name, part.def);
                    list.push((part.def, field));
                }
            }
        }
    }

    fn add_methods(
        &mut self,
        part: &'a BoundClass<'a>,
        root: &TypeDef,
        hosted: &mut Hosted<'a>,
        taken: &FxHashMap<&'a str, &'a TypeDef>,
    ) {
        for method in part.methods.iter().filter(|it| it.function.accessor.is_none()) {
            let function = method.function;
            let name = function.name.as_str();
            let mut bound = hosted.methods.iter().chain(&hosted.signals);
            let twin = bound.find(|(_, it)| it.function.name == name).map(|(owner, _)| *owner);
            // A derived class's function hides this one in C++ too, so that needs no warning.
            let derives = |twin: &TypeDef| {
                let mut lineage = Vec::new();
                self.plan.class(&twin.name).inspect(|twin| self.lineage(twin, &mut lineage));
                lineage.iter().skip(1).any(|base| base.def.name == part.def.name)
            };
            if twin.is_some_and(derives) {
                continue;
            }
            let is_signal = signals::is_signal(function);
            let twin = twin.or_else(|| taken.get(name).copied().filter(|_| is_signal));
            let reason = match twin {
                Some(_) => Some(SkipReason::Overloaded),
                None if !name.chars().all(|c| c.is_alphanumeric() || c == '_') => {
                    Some(SkipReason::Operator)
                }
                None if is_signal => signals::why_not(part.def, function),
                None => (self.engine.refuses_method)(self, function, root),
            };
            let refusal =
                reason.map(|reason| (SkipEffect::LeftOut(self.language), reason)).or_else(|| {
                    let (culprit, reason) = self.why_not_called(function)?;
                    Some((SkipEffect::LeftOutFor(self.language, culprit), reason))
                });
            match refusal {
                Some((effect, reason)) => {
                    let skip = Skip::of_function(&part.def.name, function, effect, reason);
                    let reported = twin.is_some() && function.is_outranked();
                    self.skipped.push(Skip { reported, ..skip });
                }
                None if is_signal => hosted.signals.push((part.def, method)),
                None => hosted.methods.push((part.def, method)),
            }
        }
    }

    fn enums(&self, def: &TypeDef, hosted: &Hosted<'a>) -> Vec<&'a TypeDef> {
        let is_nested = |it: &&&TypeDef| {
            it.name.as_str().rsplit_once("::").is_some_and(|(scope, _)| scope == def.name.as_str())
        };
        let mut enums: Vec<_> = self.plan.enums.iter().filter(is_nested).copied().collect();
        for ty in hosted.types() {
            ty.walk(&mut |ty| match ty {
                Type::Enum { name } if enums.iter().all(|known| known.name != *name) => {
                    enums.extend(self.defs.get(name));
                }
                _ => {}
            });
        }
        enums
    }
}
