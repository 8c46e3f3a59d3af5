//! What the libraries of `[[bind]]` declare and no model holds.

use super::verdicts::{Outcome, Verdict};
use mirrorc_lower::Phrase;
use mirrorc_model::Model;
use mirrorc_model::library::LeftOutKind;

pub fn verdicts(model: &Model) -> impl Iterator<Item = Verdict> {
    model.libraries().flat_map(|(.., library)| &library.left_out).map(|item| {
        let (kind, outcome) = match item.kind {
            LeftOutKind::Type => ("type", Outcome::Skipped),
            LeftOutKind::Property => ("property", Outcome::Skipped),
            LeftOutKind::Function => ("function", Outcome::Skipped),
            LeftOutKind::Parameters => ("function", Outcome::Limited),
        };
        let (name, span) = (item.name.clone(), item.span.clone());
        let reason = Phrase::quoted(&item.reason);
        let detail = reason.names().collect::<Vec<_>>().join(", ");
        Verdict { name, kind, span, outcome, reason, detail }
    })
}
