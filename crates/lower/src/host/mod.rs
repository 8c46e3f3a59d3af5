//! A plan as the host of a game library sees it: classes with one parent each.

mod engine;
mod godot;
mod members;
mod packing;
mod signals;
mod values;

pub use godot::{DEFAULT_GODOT_CLASS, GodotType, godot_doubts};
pub use members::Hosted;
pub use packing::Packing;
pub use signals::signals_of;

use crate::{BoundClass, Coverage, Language, Plan, Skip, SkipEffect, SkipReason};
use engine::{ANY_ENGINE, HostRules};
use mirrorc_model::{Item, Model, Property, ReflectedName, Storage, Type, TypeDef, keys};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct HostSurface<'a> {
    pub language: Language,
    plan: &'a Plan<'a>,
    engine: &'static HostRules,
    /// Every type that has generated code.
    pub defs: FxHashMap<&'a ReflectedName, &'a TypeDef>,
    hosted: FxHashSet<&'a ReflectedName>,
    pub classes: FxHashMap<&'a ReflectedName, Hosted<'a>>,
    /// The types that are classes of the host, or whose members such a class has.
    owners: FxHashSet<&'a str>,
    /// The structs and enums that are passed by value.
    copied: FxHashSet<&'a str>,
    pub skipped: Vec<Skip>,
}

impl<'a> HostSurface<'a> {
    pub fn new(model: &'a Model, plan: &'a Plan<'a>) -> Self {
        let language = plan.types.language;
        let engine = if language == Language::Godot { &godot::ENGINE } else { &ANY_ENGINE };
        let defs = model.types.iter().rev().filter(|def| plan.types.has_code(&def.module));
        let mut surface = Self {
            language,
            plan,
            engine,
            defs: defs.map(|def| (&def.name, def)).collect(),
            hosted: FxHashSet::default(),
            classes: FxHashMap::default(),
            owners: FxHashSet::default(),
            copied: FxHashSet::default(),
            skipped: Vec::new(),
        };
        let hosted = surface.choose_classes();
        for class in hosted {
            let members = surface.members(class);
            members.types().for_each(|ty| surface.record_copied(ty));
            members.enums.iter().for_each(|def| surface.record_copied_type(&def.name));
            surface.classes.insert(&class.def.name, members);
        }
        for export in &plan.exports {
            let (owner, function) = (export.class.join("::"), export.method.function);
            if surface.owners.contains(owner.as_str()) {
                let effect = SkipEffect::LeftOut(language);
                let skip = Skip::of_function(owner, function, effect, SkipReason::FreeFunction);
                surface.skipped.push(skip);
            }
        }
        let own = plan.skipped.iter().filter(|skip| surface.owners.contains(skip.owner.as_str()));
        surface.skipped.extend(own.cloned());
        // A base that several classes share was checked once for each, so duplicates are removed.
        let mut seen = FxHashSet::default();
        surface.skipped.retain(|skip| seen.insert((skip.sentence(), skip.span.start)));
        surface
    }

    pub fn coverage(&self, model: &Model) -> Coverage {
        Coverage::new(model, self.plan, self.skipped.clone(), |item| self.passes_over(item))
    }

    /// Returns why the host lacks an item, if that deserves no warning.
    fn passes_over(&self, item: Item) -> Option<SkipReason> {
        let owner = item.owner();
        match item {
            Item::Export(_) => Some(SkipReason::FreeFunction),
            Item::Property(_, Property { storage: Storage::Static { .. }, .. }) => {
                Some(SkipReason::StaticField)
            }
            Item::Constructor(_, function) if !function.parameters.is_empty() => {
                Some(SkipReason::ConstructorWithParameters)
            }
            _ if self.owners.contains(owner.as_str()) => None,
            Item::Function(..) | Item::Constructor(..) if self.copied.contains(owner.as_str()) => {
                Some(SkipReason::OwnerIsCopied)
            }
            _ if self.copied.contains(owner.as_str()) => None,
            _ if self.skipped.iter().any(|skip| skip.owner == owner) => None,
            _ => Some(SkipReason::NotUsedByHost),
        }
    }

    /// Records the structs and enums inside `ty` as passed by value.
    fn record_copied(&mut self, ty: &'a Type) {
        if let Type::Struct { name } | Type::Enum { name } = ty {
            self.record_copied_type(name);
        }
        ty.children().into_iter().for_each(|child| self.record_copied(child));
    }

    fn record_copied_type(&mut self, name: &'a ReflectedName) {
        let def = self.defs.get(name).copied().filter(|_| !self.is_hosted(name));
        if let Some(def) = def.filter(|_| self.copied.insert(name.as_str())) {
            def.properties.iter().for_each(|property| self.record_copied(&property.ty));
            def.bases.iter().for_each(|base| self.record_copied_type(&base.name));
        }
    }

    pub fn is_hosted(&self, name: &ReflectedName) -> bool {
        self.hosted.contains(name)
    }

    fn bases(&self, class: &'a BoundClass<'a>) -> Vec<&'a BoundClass<'a>> {
        let with_code = class.bases.iter().filter(|base| self.defs.contains_key(&base.name));
        with_code.filter_map(|base| self.plan.class(&base.name)).collect()
    }

    fn is_marked(&self, class: &'a BoundClass<'a>) -> bool {
        class.def.metadata.has(keys::HOSTED)
            || class.def.metadata.has(keys::GODOT_CLASS)
            || self.parent(class).is_some()
    }

    fn parent(&self, class: &'a BoundClass<'a>) -> Option<&'a BoundClass<'a>> {
        self.bases(class).into_iter().find(|base| self.is_marked(base))
    }

    /// Returns the class, then its parent, and so on.
    fn with_parents(&self, class: &'a BoundClass<'a>) -> Vec<&'a BoundClass<'a>> {
        std::iter::successors(Some(class), |class| self.parent(class)).collect()
    }

    /// Returns the classes that the host gets, with parents first.
    fn choose_classes(&mut self) -> Vec<&'a BoundClass<'a>> {
        let all = self.plan.classes.iter().filter(|it| self.defs.contains_key(&it.def.name));
        let marked = all.filter(|class| self.is_marked(class));
        let mut chains: Vec<_> = marked.map(|class| self.with_parents(class)).collect();
        chains.sort_by_key(Vec::len);
        let (mut names, mut chosen) = (FxHashMap::<_, &ReflectedName>::default(), Vec::new());
        for chain in chains {
            let (def, root) = (chain[0].def, chain[chain.len() - 1].def);
            let name = (self.engine.class_name)(def);
            let orphan = chain.get(1).filter(|parent| !self.is_hosted(&parent.def.name));
            let reason = orphan.map(|it| SkipReason::BaseLeftOut { base: it.def.name.clone() });
            let reason = reason.or_else(|| (self.engine.refuses_class)(def, root));
            let twin = || {
                let twin = ReflectedName::clone(names.get(name)?);
                Some(SkipReason::ClassNameTaken { twin, name: name.to_owned() })
            };
            if let Some(reason) = reason.or_else(twin) {
                let skip = Skip::of_type(def, SkipEffect::LeftOut(self.language), reason);
                self.skipped.push(skip.help("change its specifiers"));
                continue;
            }
            names.insert(name, &def.name);
            self.hosted.insert(&def.name);
            chosen.push(chain[0]);
        }
        chosen
    }
}
