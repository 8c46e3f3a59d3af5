//! Decides which types a language sees, and whether it uses them by value or by reference.

use crate::{Language, Skip, SkipEffect, SkipReason};
use mirrorc_model::{
    Adapted, Model, Property, ReflectedName, Scalar, Spelling, Type, TypeDef, TypeKind, TypeOrigin,
    keys,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Semantics<'a> {
    /// A script has a reference to the C++ object.
    Reference,
    /// A script has a copy of the bytes, as `ScriptValue` asks.
    Value,
    /// A script has such a copy in a hand-written type of this name. An empty name means the type's
    /// own.
    Mirror(&'a str),
}

pub struct LanguageTypes<'a> {
    pub(crate) language: Language,
    /// Every type by name. If several modules describe one template instance, this has the first.
    all: FxHashMap<&'a ReflectedName, &'a TypeDef>,
    adapted: &'a BTreeMap<String, Adapted>,
    reference_only: FxHashSet<&'a str>,
    values: FxHashMap<&'a ReflectedName, Semantics<'a>>,
    /// The classes whose objects may call a script.
    reentrant: FxHashSet<&'a ReflectedName>,
}

/// Returns true if the type contains a `std::bitset`, whose shape is an array of `bool` although
/// its bytes are not.
fn packs_bits(spelling: &Spelling) -> bool {
    spelling.template.as_deref() == Some("std::bitset") || spelling.parts.iter().any(packs_bits)
}

/// Returns how many bytes at the start of a struct its properties fill, if they are numbers with no
/// gap.
fn bytes_of_numbers(def: &TypeDef) -> Option<u64> {
    def.properties.iter().try_fold(0, |end, property| match property.ty {
        Type::Scalar { kind } if !property.is_indirect() && property.offset == end => {
            Some(end + kind.size())
        }
        _ => None,
    })
}

/// Returns true if the properties fill the whole struct. Its unmarked fields can then only be other
/// names for those numbers, in a union.
fn is_filled_by_numbers(def: &TypeDef) -> bool {
    bytes_of_numbers(def) == Some(def.size)
}

fn is_two_or_three_floats(def: &TypeDef) -> bool {
    let is_float = |property: &Property| property.ty == Type::Scalar { kind: Scalar::F32 };
    def.trivially_copyable
        && def.properties.iter().all(is_float)
        && matches!(bytes_of_numbers(def), Some(8 | 12))
}

impl<'a> LanguageTypes<'a> {
    pub(crate) fn new(model: &'a Model, language: Language, skipped: &mut Vec<Skip>) -> Self {
        let without_code = model.modules.iter().filter(|module| module.reference_only);
        let mut types = Self {
            language,
            all: model.types.iter().rev().map(|def| (&def.name, def)).collect(),
            adapted: &model.adapted,
            reference_only: without_code.map(|module| module.name.as_str()).collect(),
            values: FxHashMap::default(),
            reentrant: FxHashSet::default(),
        };
        for def in &model.types {
            let Some(requested) = types.requested_semantics(def).filter(|_| types.owns(def)) else {
                continue;
            };
            match types.why_not_value(def) {
                None => _ = types.values.insert(&def.name, requested),
                Some(_) if !types.has_code(&def.module) => {}
                Some(reason) => {
                    let help = match reason {
                        SkipReason::LosesMembers => {
                            "mark and show all its members, or delete the specifier"
                        }
                        SkipReason::NotVector => "delete `LuauVector`",
                        _ => "make it plain data, or delete the specifier",
                    };
                    skipped.push(
                        Skip::of_type(def, SkipEffect::HeldByReference(language), reason)
                            .help(help),
                    );
                }
            }
        }
        types.find_reentrant(model);
        types
    }

    /// Returns the type of this name, if scripts see it.
    pub fn bound(&self, name: &ReflectedName) -> Option<&'a TypeDef> {
        self.find(name).filter(|def| self.why_hidden(def).is_none())
    }

    /// Returns the project's `[[type]]` declaration of an opaque type, if it has one.
    pub fn adapted(&self, ty: &Type) -> Option<&'a Adapted> {
        let Type::Opaque { cpp } = ty else { return None };
        self.adapted.get(cpp.as_str())
    }

    pub fn all_adapted(&self) -> impl Iterator<Item = &'a Adapted> {
        self.adapted.values()
    }

    pub fn semantics(&self, def: &TypeDef) -> Semantics<'a> {
        self.values.get(&def.name).copied().unwrap_or(Semantics::Reference)
    }

    /// Returns true if this definition, and not another of the same name, is the one that scripts
    /// see.
    pub fn owns(&self, def: &TypeDef) -> bool {
        self.bound(&def.name).is_some_and(|bound| std::ptr::eq(bound, def))
    }

    /// Returns false for a reference-only module. Such a module is lowered too, but its own project
    /// prints its bindings.
    pub(crate) fn has_code(&self, module: &str) -> bool {
        !self.reference_only.contains(module)
    }

    pub(crate) fn find(&self, name: &ReflectedName) -> Option<&'a TypeDef> {
        self.all.get(name).copied()
    }

    pub(crate) fn why_unbound(&self, name: &ReflectedName) -> Option<SkipReason> {
        match self.find(name) {
            Some(def) => self.why_hidden(def),
            None => Some(SkipReason::NotReflected { name: name.clone() }),
        }
    }

    fn why_hidden(&self, def: &TypeDef) -> Option<SkipReason> {
        let name = || def.name.clone();
        // A type with a hand-written mirror is usable although the language generates nothing for
        // it.
        let is_mirrored = matches!(self.requested_semantics(def), Some(Semantics::Mirror(_)));
        if def.metadata.has(self.language.hidden_by()) && !is_mirrored {
            Some(SkipReason::UsesHiddenType { name: name() })
        } else if def.metadata.has(keys::SCRIPT_HIDDEN) {
            Some(SkipReason::UsesDeniedType { name: name() })
        } else {
            (!def.public).then(|| SkipReason::UsesPrivateType { name: name() })
        }
    }

    /// Returns `def`, then its bases at any depth.
    pub(crate) fn lineage(&self, def: &'a TypeDef) -> Vec<&'a TypeDef> {
        let bases = def.bases.iter().filter_map(|base| self.find(&base.name));
        [def].into_iter().chain(bases.flat_map(|base| self.lineage(base))).collect()
    }

    pub(crate) fn is_scriptable(&self, def: &'a TypeDef) -> bool {
        let marked = |def: &&TypeDef| def.metadata.has(keys::SCRIPTABLE);
        // Only Luau's back end can derive from a Broma class.
        let may_derive = def.origin != TypeOrigin::Broma || self.language.adapts();
        may_derive && def.polymorphic && !def.is_final && self.lineage(def).iter().any(marked)
    }

    fn asks_for_vector(&self, def: &TypeDef) -> bool {
        self.language == Language::Luau && def.metadata.has(keys::LUAU_VECTOR)
    }

    /// Returns true if scripts use the type as Luau's own `vector`.
    pub fn is_vector(&self, def: &TypeDef) -> bool {
        self.asks_for_vector(def) && self.semantics(def) == Semantics::Value
    }

    fn requested_semantics(&self, def: &'a TypeDef) -> Option<Semantics<'a>> {
        let mirror = self.language.mirrored_by().and_then(|key| def.metadata.value(key));
        let is_value = def.metadata.has(keys::SCRIPT_VALUE) || self.asks_for_vector(def);
        let value = is_value.then_some(Semantics::Value);
        mirror.map(Semantics::Mirror).or(value).filter(|_| def.kind != TypeKind::Enum)
    }

    fn why_not_value(&self, def: &'a TypeDef) -> Option<SkipReason> {
        if def.polymorphic || !def.may_copy() || !def.bases.is_empty() {
            return Some(SkipReason::NotPlainData);
        }
        if self.asks_for_vector(def) && !is_two_or_three_floats(def) {
            return Some(SkipReason::NotVector);
        }
        // Luau copies a value into a table of its properties, whereas the other languages copy all
        // its bytes.
        let has_hidden = def.properties.iter().any(|it| self.language.hides(&it.metadata));
        let has_unmarked = def.has_unreflected_fields && !is_filled_by_numbers(def);
        if self.language == Language::Luau && (has_unmarked || has_hidden) {
            return Some(SkipReason::LosesMembers);
        }
        if self.language == Language::Luau && def.properties.iter().any(|it| !it.is_field()) {
            return Some(SkipReason::HasComputedProperty);
        }
        let odd =
            def.properties.iter().find(|it| !self.is_value(&it.ty) || packs_bits(&it.spelling))?;
        Some(SkipReason::PropertyNotValue { property: odd.name.clone() })
    }

    fn is_value(&self, ty: &Type) -> bool {
        match ty {
            Type::Scalar { .. } | Type::Enum { .. } => true,
            Type::Array { element, length } => *length > 0 && self.is_value(element),
            Type::Struct { name } => self.find(name).is_some_and(|def| {
                self.requested_semantics(def).is_some() && self.why_not_value(def).is_none()
            }),
            _ => false,
        }
    }

    /// Returns true if the type can be copied as bytes, as far as reflection can tell.
    pub(crate) fn is_bytes(&self, ty: &Type) -> bool {
        match ty {
            Type::Scalar { .. } | Type::Enum { .. } => true,
            Type::Array { element, .. } => self.is_bytes(element),
            Type::Struct { name } => self.find(name).is_some_and(|def| {
                let mut properties = self.lineage(def).into_iter().flat_map(|it| &it.properties);
                !def.polymorphic && def.may_copy() && properties.all(|it| self.is_bytes(&it.ty))
            }),
            _ => false,
        }
    }

    pub(crate) fn is_reentrant(&self, def: &TypeDef) -> bool {
        self.reentrant.contains(&def.name)
    }

    pub(crate) fn may_call_script(&self, ty: &Type) -> bool {
        match ty {
            Type::Function { .. } => true,
            Type::Struct { name } | Type::Object { name, .. } => self.reentrant.contains(name),
            _ => ty.children().into_iter().any(|child| self.may_call_script(child)),
        }
    }

    fn find_reentrant(&mut self, model: &'a Model) {
        // A script's object can be behind a pointer to any base of its class.
        let scriptable = model.types.iter().filter(|def| self.is_scriptable(def));
        self.reentrant = scriptable.flat_map(|def| self.lineage(def)).map(|it| &it.name).collect();
        loop {
            let is_newly_reentrant = |def: &&TypeDef| {
                let functions = def.functions.iter().chain(&def.constructors);
                // A class that takes a callback may store it in an unreflected member.
                let parameters = functions.flat_map(|it| &it.parameters).map(|it| &it.value.ty);
                let mut used = def.properties.iter().map(|it| &it.ty).chain(parameters);
                !self.is_reentrant(def)
                    && !self.values.contains_key(&def.name)
                    && (def.bases.iter().any(|base| self.reentrant.contains(&base.name))
                        || used.any(|ty| self.may_call_script(ty)))
            };
            let found: Vec<_> =
                model.types.iter().filter(is_newly_reentrant).map(|def| &def.name).collect();
            if found.is_empty() {
                return;
            }
            self.reentrant.extend(found);
        }
    }
}
