//! Lists the Broma declarations that are not in the model, because they are unusable on the
//! platform.

use super::verdicts::{AuditVerdict, BindingStatus};
use mirrorc_lower::Phrase;
use mirrorc_model::Model;
use mirrorc_model::broma::MemberKind;

pub fn verdicts(model: &Model) -> impl Iterator<Item = AuditVerdict> {
    let reference_only = crate::reference_only_modules(model);
    let libraries =
        model.broma.iter().filter(move |it| !reference_only.contains(it.module.as_str()));
    libraries.flat_map(|library| &library.left_out).map(|item| {
        let (kind, outcome) = match item.kind {
            MemberKind::Class | MemberKind::Enum => ("type", BindingStatus::Skipped),
            MemberKind::Base => ("type", BindingStatus::Limited),
            MemberKind::Hook => ("function", BindingStatus::Limited),
            MemberKind::Field => ("property", BindingStatus::Skipped),
            MemberKind::Method | MemberKind::Function => ("function", BindingStatus::Skipped),
        };
        let (name, span, reason) = (item.name(), item.span.clone(), Phrase::quoted(&item.why()));
        AuditVerdict { name, kind, span, outcome, reason, detail: String::new() }
    })
}
