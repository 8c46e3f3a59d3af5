//! Checks that each name in saved data can mean only one thing.

use crate::module::Checker;
use mirrorc_diagnostics::{Code, Span};
use mirrorc_model::Metadata;
use mirrorc_specifiers::{names, property};
use rustc_hash::FxHashMap;

impl Checker<'_, '_> {
    /// `siblings` are the members of one type, or all the types. Those with a place are checked.
    pub fn check_former_names(&mut self, siblings: Vec<(String, Vec<String>, Option<&Span>)>) {
        if siblings.iter().all(|(_, former, _)| former.is_empty()) {
            return;
        }
        let mut owners: FxHashMap<&str, &str> =
            siblings.iter().map(|(name, ..)| (&**name, &**name)).collect();
        for (name, former, span) in &siblings {
            for former in former {
                let owner = *owners.entry(former).or_insert(name);
                if let Some(span) = span.filter(|_| owner != name) {
                    let message = format!(
                        "`{former}` in saved data means `{owner}`, so it cannot also mean `{name}`"
                    );
                    let help = "take it out of `FormerName`, or rename the other";
                    self.report(Code::FormerNameTaken, span, message, help);
                }
            }
        }
    }

    /// A type's former name lies in the type's own namespace, unless it says otherwise.
    pub fn check_former_type_names(&mut self) {
        let mut known = self.state.known.iter();
        if !known.any(|it| it.metadata.contains_key(property::FORMER_NAME.name())) {
            return;
        }
        let types = self.state.known.iter().map(|known| {
            let scope = known.name.as_str().rsplit_once("::").map(|(scope, _)| scope);
            let qualified = |name: String| match scope.filter(|_| !name.contains("::")) {
                Some(scope) => format!("{scope}::{name}"),
                None => name.trim_start_matches("::").to_owned(),
            };
            let own = known.origin != mirrorc_model::Origin::Instance;
            let former = former_names(&known.metadata).into_iter().filter(|_| own).map(qualified);
            (
                known.name.to_string(),
                former.collect(),
                (known.module == self.id).then_some(known.span),
            )
        });
        self.check_former_names(types.collect());
    }
}

pub fn former_names(metadata: &Metadata) -> Vec<String> {
    metadata
        .get(property::FORMER_NAME.name())
        .into_iter()
        .flat_map(|list| names(list))
        .map(str::to_owned)
        .collect()
}
