//! Lists the declarations of `[[bind]]` libraries that are left out of the model.

use super::verdicts::{AuditVerdict, BindingStatus};
use mirrorc_lower::Phrase;
use mirrorc_model::Model;
use mirrorc_model::library::LeftOutKind;

pub fn verdicts(model: &Model) -> impl Iterator<Item = AuditVerdict> {
    model.libraries().flat_map(|(.., library)| &library.left_out).map(|item| {
        let (kind, outcome) = match item.kind {
            LeftOutKind::Type => ("type", BindingStatus::Skipped),
            LeftOutKind::Property => ("property", BindingStatus::Skipped),
            LeftOutKind::Function => ("function", BindingStatus::Skipped),
            LeftOutKind::Parameters => ("function", BindingStatus::Limited),
        };
        let (name, span) = (item.name.clone(), item.span.clone());
        let reason = Phrase::quoted(&item.reason);
        let detail = reason.names().collect::<Vec<_>>().join(", ");
        AuditVerdict { name, kind, span, outcome, reason, detail }
    })
}
