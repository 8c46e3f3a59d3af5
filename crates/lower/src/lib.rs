//! Decides once how each member crosses into a script language, or why it cannot.
//!
//! A [`Plan`] holds what is true of every such language, and [`abi`] lays a plan out as flat C
//! functions. Back ends only print.

pub mod abi;
mod broma;
mod coverage;
mod crossing;
mod members;
mod overrides;
mod plan;
mod types;

pub use coverage::Coverage;
pub use crossing::{Crossing, Wire};
pub use plan::{Argument, Class, Direction, Export, Field, Method, Override, Plan, Skip};
pub use types::{Semantics, Types};

use mirrorc_check::Checked;
use mirrorc_model::{Flag, Key, Type, TypeKind, Valued};
use rayon::prelude::*;

/// What a back end says of itself.
#[derive(Clone, Copy)]
pub struct Language {
    /// As messages call it.
    pub name: &'static str,
    /// The specifier that leaves a type or a member out of it.
    pub hidden_by: Key<Flag>,
    /// The specifier that names a hand-written value type, if it has one.
    pub mirrored_by: Option<Key<Valued>>,
    /// It can use the adapted types of the model, and those of Luau's stack.
    pub adapts: bool,
    /// It reaches C++ through the flat C functions of [`abi`].
    pub calls_c_abi: bool,
    /// Why it cannot express a shape. It is asked about each shape inside another too.
    pub refuses: fn(&Type) -> Option<&'static str>,
}

pub fn lower(model: &Checked, language: Language) -> Plan<'_> {
    let mut skipped = Vec::new();
    let types = Types::new(model, language, &mut skipped);
    let (enums, records): (Vec<_>, Vec<_>) = model
        .types
        .iter()
        .filter(|def| types.owns(def))
        .partition(|def| def.kind == TypeKind::Enum);
    let lowered = records.into_par_iter().map(|def| {
        let mut skipped = Vec::new();
        let class = members::class(&types, def, &mut skipped);
        (class, if types.has_code(&def.module) { skipped } else { Vec::new() })
    });
    let (classes, more): (Vec<_>, Vec<_>) = lowered.unzip();
    skipped.extend(more.into_iter().flatten());
    let exports = members::exports(&types, model, &mut skipped);
    skipped.extend(broma::skips(model, &types));
    Plan::new(types, enums, classes, exports, skipped)
}
