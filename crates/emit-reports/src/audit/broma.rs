//! What Broma files declare and no model holds, since it cannot be reached on the platform.

use super::verdicts::{Outcome, Verdict};
use mirrorc_lower::Phrase;
use mirrorc_model::Model;
use mirrorc_model::broma::MemberKind;

pub fn verdicts(model: &Model) -> impl Iterator<Item = Verdict> {
    let has_code =
        |name: &str| model.modules.iter().any(|it| it.name == name && !it.reference_only);
    let libraries = model.broma.iter().filter(move |library| has_code(&library.module));
    libraries.flat_map(|library| &library.left_out).map(|item| {
        let (kind, outcome) = match item.kind {
            MemberKind::Class | MemberKind::Enum => ("type", Outcome::Skipped),
            MemberKind::Base => ("type", Outcome::Limited),
            MemberKind::Hook => ("function", Outcome::Limited),
            MemberKind::Field => ("property", Outcome::Skipped),
            MemberKind::Method | MemberKind::Function => ("function", Outcome::Skipped),
        };
        let (name, span, reason) = (item.name(), item.span.clone(), Phrase::quoted(&item.why()));
        Verdict { name, kind, span, outcome, reason, detail: String::new() }
    })
}
