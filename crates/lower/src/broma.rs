//! Lists the Broma declarations that the model omits, so that each language's output can name them.

use crate::{LanguageTypes, Skip, SkipEffect, SkipReason};
use mirrorc_model::{Model, broma::MemberKind};

pub fn skips<'a>(model: &'a Model, types: &'a LanguageTypes) -> impl Iterator<Item = Skip> {
    let libraries = model.broma.iter().filter(|library| types.has_code(&library.module));
    let items = libraries.flat_map(|library| &library.left_out);
    items.filter(|item| item.kind != MemberKind::Hook).map(|item| {
        let reason = SkipReason::Broma { reason: item.why() };
        let skip =
            Skip::new(&item.owner, &item.member, &item.span, SkipEffect::LeftOutOfModel, reason);
        Skip { reported: true, ..skip }
    })
}
