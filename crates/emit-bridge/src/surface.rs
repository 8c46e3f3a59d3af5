//! What a host sees of a plan: classes with one parent each.

use crate::{Engine, members::Hosted};
use mirrorc_diagnostics::Span;
use mirrorc_lower::{Class, Coverage, Plan, Skip};
use mirrorc_model::{Item, Model, ReflectedName, Type, TypeDef, keys};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Surface<'a> {
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) engine: &'a Engine,
    /// Every type that has generated code.
    pub(crate) defs: FxHashMap<&'a ReflectedName, &'a TypeDef>,
    hosted: FxHashSet<&'a ReflectedName>,
    pub(crate) classes: FxHashMap<&'a ReflectedName, Hosted<'a>>,
    /// The types that are classes of the host, or give one their members.
    pub(crate) owners: FxHashSet<&'a str>,
    /// The structs and enums that cross as values.
    copied: FxHashSet<&'a str>,
    pub skipped: Vec<Skip>,
}

impl<'a> Surface<'a> {
    pub fn new(model: &'a Model, plan: &'a Plan<'a>, engine: &'a Engine) -> Self {
        let with_code = model.modules.iter().filter(|module| !module.reference_only);
        let with_code: FxHashSet<_> = with_code.map(|module| &module.name).collect();
        let defs = model.types.iter().rev().filter(|def| with_code.contains(&def.module));
        let mut surface = Self {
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
            members.types().for_each(|ty| surface.copy(ty));
            members.enums.iter().for_each(|def| surface.copy_type(&def.name));
            surface.classes.insert(&class.def.name, members);
        }
        for export in &plan.exports {
            let (owner, function) = (export.class.join("::"), export.method.function);
            if surface.owners.contains(owner.as_str()) {
                let reason = ": only a class's own functions cross";
                surface.skip(&owner, &function.name, &function.span, reason);
            }
        }
        let own = plan.skipped.iter().filter(|skip| surface.owners.contains(skip.owner.as_str()));
        surface.skipped.extend(own.cloned());
        // A base that several classes share was looked at for each.
        let mut seen = FxHashSet::default();
        surface.skipped.retain(|skip| seen.insert((skip.sentence(), skip.span.start)));
        surface
    }

    pub fn coverage(&self, model: &Model) -> Coverage {
        Coverage::new(model, self.skipped.clone(), |item| self.passes_over(item))
    }

    /// Why it has no such item, where that is no cause for a warning.
    fn passes_over(&self, item: Item) -> Option<&'static str> {
        let owner = item.owner();
        match item {
            Item::Export(_) => Some("only a class's own functions cross"),
            Item::Constructor(_, function) if !function.parameters.is_empty() => {
                Some("the engine calls the default constructor")
            }
            _ if self.owners.contains(owner.as_str()) => None,
            Item::Function(..) | Item::Constructor(..) if self.copied.contains(owner.as_str()) => {
                Some("its type crosses as a copy")
            }
            _ if self.copied.contains(owner.as_str()) => None,
            _ if self.skipped.iter().any(|skip| skip.owner == owner) => None,
            _ => Some("it is no class of the engine, and no such class uses it"),
        }
    }

    /// Notes the structs and enums that a member's values hold.
    fn copy(&mut self, ty: &'a Type) {
        if let Type::Struct { name } | Type::Enum { name } = ty {
            self.copy_type(name);
        }
        ty.children().into_iter().for_each(|child| self.copy(child));
    }

    fn copy_type(&mut self, name: &'a ReflectedName) {
        let def = self.defs.get(name).copied().filter(|_| !self.is_hosted(name));
        if let Some(def) = def.filter(|_| self.copied.insert(name.as_str())) {
            def.properties.iter().for_each(|property| self.copy(&property.ty));
            def.bases.iter().for_each(|base| self.copy_type(&base.name));
        }
    }

    pub(crate) fn is_hosted(&self, name: &ReflectedName) -> bool {
        self.hosted.contains(name)
    }

    pub(crate) fn skip(
        &mut self,
        owner: &str,
        member: &str,
        span: &Span,
        reason: &str,
    ) -> &mut Skip {
        let message = format!("is left out of {}{reason}", self.engine.language.name);
        self.skipped.push(Skip::new(owner, member, span, message));
        let last = self.skipped.len() - 1;
        &mut self.skipped[last]
    }

    pub(crate) fn bases(&self, class: &'a Class<'a>) -> Vec<&'a Class<'a>> {
        let with_code = class.bases.iter().filter(|base| self.defs.contains_key(&base.name));
        with_code.filter_map(|base| self.plan.class(&base.name)).collect()
    }

    fn is_marked(&self, class: &'a Class<'a>) -> bool {
        class.def.metadata.has(keys::HOSTED)
            || class.def.metadata.has(keys::GODOT_CLASS)
            || self.parent(class).is_some()
    }

    pub(crate) fn parent(&self, class: &'a Class<'a>) -> Option<&'a Class<'a>> {
        self.bases(class).into_iter().find(|base| self.is_marked(base))
    }

    /// Itself, then its parent and so on.
    pub(crate) fn chain(&self, class: &'a Class<'a>) -> Vec<&'a Class<'a>> {
        std::iter::successors(Some(class), |class| self.parent(class)).collect()
    }

    /// Parents come first.
    fn choose_classes(&mut self) -> Vec<&'a Class<'a>> {
        let all = self.plan.classes.iter().filter(|it| self.defs.contains_key(&it.def.name));
        let marked = all.filter(|class| self.is_marked(class));
        let mut chains: Vec<_> = marked.map(|class| self.chain(class)).collect();
        chains.sort_by_key(Vec::len);
        let (mut names, mut chosen) = (FxHashMap::default(), Vec::new());
        for chain in chains {
            let (def, root) = (chain[0].def, chain[chain.len() - 1].def);
            let name = (self.engine.class_name)(def);
            let orphan = chain.get(1).filter(|parent| !self.is_hosted(&parent.def.name));
            let reason = orphan.map(|parent| format!("so is its base `{}`", parent.def.name));
            let reason = reason.or_else(|| (self.engine.refuses_class)(def, root));
            let twin = || names.get(name).map(|twin| format!("`{twin}` is called `{name}` there"));
            if let Some(reason) = reason.or_else(twin) {
                let skip = self.skip(def.name.as_str(), "", &def.span, &format!(": {reason}"));
                skip.help = "change its specifiers";
                continue;
            }
            names.insert(name, &def.name);
            self.hosted.insert(&def.name);
            chosen.push(chain[0]);
        }
        chosen
    }
}
