//! Decides how each member is exposed to a script language, or why it cannot be.
//!
//! A [`Plan`] has the decisions that every such language needs. [`abi`] lays out a plan as flat C
//! functions, and [`luau`] and [`host`] add the decisions that only those need. Back ends only
//! print.

pub mod abi;
mod broma;
mod coverage;
mod crossing;
pub mod host;
mod keep;
mod language;
pub mod luau;
mod members;
mod overrides;
mod plan;
mod skip;
mod types;

pub use coverage::Coverage;
pub use crossing::{Crossing, Wire};
pub use keep::Keep;
pub use language::Language;
pub use plan::{
    Argument, BoundClass, BoundExport, BoundField, BoundMethod, BoundOverride, Direction, Plan,
    position,
};
pub use skip::{Culprit, Phrase, Skip, SkipEffect, SkipReason};
pub use types::{LanguageTypes, Semantics};

use mirrorc_check::Checked;
use mirrorc_model::TypeKind;
use rayon::prelude::*;

pub fn lower(model: &Checked, language: Language) -> Plan<'_> {
    let mut skipped = Vec::new();
    let types = LanguageTypes::new(model, language, &mut skipped);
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
