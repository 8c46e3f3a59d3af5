//! The plan, which is the part of a model that one script language sees.

use crate::{Crossing, Keep, LanguageTypes, Semantics, Skip, Wire};
use mirrorc_model::{Function, Overload, Property, ReflectedName, Storage, TypeDef};
use rustc_hash::FxHashMap;

pub struct Plan<'a> {
    pub types: LanguageTypes<'a>,
    pub enums: Vec<&'a TypeDef>,
    pub classes: Vec<BoundClass<'a>>,
    pub exports: Vec<BoundExport<'a>>,
    /// The items that are left out although their author has not hidden them.
    pub skipped: Vec<Skip>,
    positions: FxHashMap<&'a ReflectedName, usize>,
}

/// A struct or a class.
pub struct BoundClass<'a> {
    pub def: &'a TypeDef,
    pub semantics: Semantics<'a>,
    /// Its nearest bases that scripts see.
    pub bases: Vec<&'a TypeDef>,
    /// It is true if the first of `bases` is at a fixed offset, so that single inheritance can
    /// represent it.
    pub extends_first: bool,
    pub fields: Vec<BoundField<'a>>,
    /// The methods, in order of declaration. Overloads share a name.
    pub methods: Vec<BoundMethod<'a>>,
    /// The constructors that are marked `FUNCTION()`.
    pub constructors: Vec<BoundMethod<'a>>,
    /// Scripts may derive from it: it or a base is `Scriptable`, and it is not `final`.
    pub scriptable: bool,
    /// If the class is scriptable, these are the virtual functions that a script may override,
    /// inherited ones included.
    pub overrides: Vec<BoundOverride<'a>>,
}

pub struct BoundField<'a> {
    pub property: &'a Property,
    /// It is passed by reference if the member can be used in place, and otherwise as a copy.
    pub crossing: Crossing<'a>,
    /// Scripts may change its members or elements.
    pub mutable: bool,
    /// Scripts may assign another value to it.
    pub assignable: bool,
    /// Reading or writing it never runs a script, and its class asks for fast calls.
    pub fast: bool,
}

#[derive(Clone)]
pub struct BoundMethod<'a> {
    pub function: &'a Function,
    /// Its row in its class's table of functions or of constructors. An export has none.
    pub index: usize,
    /// The number of functions with this name that come before it in its scope, bound or not.
    pub ordinal: usize,
    pub overload: Overload,
    pub parameters: Vec<Argument<'a>>,
    pub result: Option<Crossing<'a>>,
    /// Its author promises that it is short, and nothing in its signature can call a script.
    pub fast: bool,
}

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    /// The name is empty if the declaration has none.
    pub name: &'a str,
    pub crossing: Crossing<'a>,
    pub direction: Direction,
    pub keep: Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The script passes a value in. That includes a reference to an object or a container, which
    /// the function changes in place.
    In,
    /// A reference to a type that scripts use by value. The function reads the value, and the
    /// script gets the new one back.
    InOut,
    /// Such a reference named `Out`, `OutHit`, `outHit` or `out_hit`. It differs from `InOut` only
    /// in how a script writes the call.
    Out,
}

pub struct BoundOverride<'a> {
    /// The nearest class that declares it.
    pub owner: &'a TypeDef,
    /// The class in which C++ must look up its name. That is the scriptable class, unless the name
    /// is hidden there.
    pub scope: &'a TypeDef,
    pub method: BoundMethod<'a>,
    /// It is pure virtual, so C++ has no implementation to fall back on.
    pub pure: bool,
    /// It is private to a base, so only that base can call it.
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
    /// Returns true if a script may assign to it, and the value can be copied there.
    pub fn takes_copies(&self) -> bool {
        self.assignable && !matches!(self.crossing.wire, Wire::Object(def) if !def.may_copy())
    }

    /// Returns true if its value is simply the bytes at its offset, aligned or not. It is then not
    /// a bit-field and has no accessor.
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

    /// Returns the class of `def`, then its bases at any depth, depth first.
    pub fn lineage(&self, def: &TypeDef) -> Vec<&BoundClass<'a>> {
        let class = self.class(&def.name);
        let bases = class.iter().flat_map(|class| &class.bases).flat_map(|base| self.lineage(base));
        class.into_iter().chain(bases).collect()
    }
}

impl<'a> BoundClass<'a> {
    /// Returns the base that single inheritance can represent.
    pub fn parent(&self) -> Option<&'a TypeDef> {
        self.bases.first().copied().filter(|_| self.extends_first)
    }

    pub fn other_bases(&self) -> &[&'a TypeDef] {
        &self.bases[usize::from(self.extends_first)..]
    }
}

/// Returns the index of `member` in `all`, by address. That is also its row in the C++ tables.
pub fn position<T>(all: &[T], member: &T) -> usize {
    all.iter().take_while(|it| !std::ptr::eq(*it, member)).count()
}
