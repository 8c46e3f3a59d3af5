//! What scripts see of a model.

use crate::{Crossing, Keep, LanguageTypes, Semantics, Skip, Wire};
use mirrorc_model::{Function, Overload, Property, ReflectedName, Storage, TypeDef};
use rustc_hash::FxHashMap;

pub struct Plan<'a> {
    pub types: LanguageTypes<'a>,
    pub enums: Vec<&'a TypeDef>,
    pub classes: Vec<BoundClass<'a>>,
    pub exports: Vec<BoundExport<'a>>,
    /// What is left out against its author's wish. What a specifier hides is not here.
    pub skipped: Vec<Skip>,
    positions: FxHashMap<&'a ReflectedName, usize>,
}

/// A struct or a class.
pub struct BoundClass<'a> {
    pub def: &'a TypeDef,
    pub semantics: Semantics<'a>,
    /// Its nearest bases that scripts see.
    pub bases: Vec<&'a TypeDef>,
    /// The first of `bases` lies at a fixed offset, so single inheritance can stand for it.
    pub extends_first: bool,
    pub fields: Vec<BoundField<'a>>,
    /// In order of declaration. Overloads share a name.
    pub methods: Vec<BoundMethod<'a>>,
    /// Those marked `FUNCTION()`.
    pub constructors: Vec<BoundMethod<'a>>,
    /// Scripts may derive from it: it or a base is `Scriptable`, and it is not `final`.
    pub scriptable: bool,
    /// If it is scriptable, each virtual function that a script may override, inherited ones too.
    pub overrides: Vec<BoundOverride<'a>>,
}

pub struct BoundField<'a> {
    pub property: &'a Property,
    /// Passed by reference if the member can be used where it lies, and otherwise as a copy.
    pub crossing: Crossing<'a>,
    /// Scripts may change what is inside it.
    pub mutable: bool,
    /// Scripts may give it another value.
    pub assignable: bool,
    /// Reading or writing it never runs a script, and its class asks for fast calls.
    pub fast: bool,
}

#[derive(Clone)]
pub struct BoundMethod<'a> {
    pub function: &'a Function,
    /// Its row in its class's table of functions or of constructors. An export has none.
    pub index: usize,
    /// How many functions of this name come before it in its scope, bound or not.
    pub ordinal: usize,
    pub overload: Overload,
    pub parameters: Vec<Argument<'a>>,
    pub result: Option<Crossing<'a>>,
    /// Its author promises that it is short, and its signature cannot lead back into a script.
    pub fast: bool,
}

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    /// Empty where the declaration gives none.
    pub name: &'a str,
    pub crossing: Crossing<'a>,
    pub direction: Direction,
    pub keep: Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// That includes a reference to an object or a container, which is changed where it lies.
    In,
    /// A reference to what scripts hold by value: the function reads it and gives another.
    InOut,
    /// Such a reference named `Out`, `OutHit`, `outHit` or `out_hit`. It differs from `InOut` only
    /// in how a script writes the call.
    Out,
}

pub struct BoundOverride<'a> {
    /// The nearest class that declares it.
    pub owner: &'a TypeDef,
    /// Where C++ must look its name up: the scriptable class, unless the name is hidden there.
    pub scope: &'a TypeDef,
    pub method: BoundMethod<'a>,
    /// C++ has nothing for a script to fall back on.
    pub pure: bool,
    /// It is private to a base, so only that can call it.
    pub private: bool,
}

/// A free function marked `SCRIPT_EXPORT`.
pub struct BoundExport<'a> {
    pub export: &'a mirrorc_model::Export,
    /// The segments of its `Class`.
    pub class: Vec<&'a str>,
    pub method: BoundMethod<'a>,
}

impl BoundField<'_> {
    /// A script may assign to it, and what it assigns can be copied there.
    pub fn takes_copies(&self) -> bool {
        self.assignable && !matches!(self.crossing.wire, Wire::Object(def) if !def.may_copy())
    }

    /// Its value is the whole bytes at its offset, aligned or not, with no function in between.
    pub fn is_stored(&self) -> bool {
        !matches!(self.property.storage, Storage::BitField { .. })
            && self.property.getter.is_none()
            && self.property.setter.is_none()
    }
}

impl<'a> Plan<'a> {
    pub(crate) fn new(
        types: LanguageTypes<'a>,
        enums: Vec<&'a TypeDef>,
        classes: Vec<BoundClass<'a>>,
        exports: Vec<BoundExport<'a>>,
        skipped: Vec<Skip>,
    ) -> Self {
        let positions = classes.iter().map(|class| &class.def.name).zip(0..).collect();
        Self { types, enums, classes, exports, skipped, positions }
    }

    pub fn class(&self, name: &ReflectedName) -> Option<&BoundClass<'a>> {
        self.positions.get(name).map(|&position| &self.classes[position])
    }

    /// The class of `def`, then its bases at any depth, nearest first.
    pub fn lineage(&self, def: &TypeDef) -> Vec<&BoundClass<'a>> {
        let class = self.class(&def.name);
        let bases = class.iter().flat_map(|class| &class.bases).flat_map(|base| self.lineage(base));
        class.into_iter().chain(bases).collect()
    }
}

impl<'a> BoundClass<'a> {
    /// The base that single inheritance can stand for.
    pub fn parent(&self) -> Option<&'a TypeDef> {
        self.bases.first().copied().filter(|_| self.extends_first)
    }

    pub fn other_bases(&self) -> &[&'a TypeDef] {
        &self.bases[usize::from(self.extends_first)..]
    }
}

/// Of this very member, and so of its row in the C++ tables.
pub fn position<T>(all: &[T], member: &T) -> usize {
    all.iter().take_while(|it| !std::ptr::eq(*it, member)).count()
}
