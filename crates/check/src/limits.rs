//! Refuses declarations that would make an emitter recurse too deeply, or print a quadratic amount
//! of text.

use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_model::{Item, Model};

const MOST_SCOPES: usize = 64;
const MOST_PARAMETERS: usize = 256;

pub fn check(model: &Model) -> impl Iterator<Item = Diagnostic> {
    model.items().filter_map(|item| {
        let is_deep = || item.owner().matches("::").count() > MOST_SCOPES;
        let (message, help) = match (item, item.function()) {
            (Item::Type(_) | Item::Export(_), _) if is_deep() => (
                format!("this lies in more than {MOST_SCOPES} namespaces and classes"),
                "nest it less",
            ),
            (_, Some(function)) if function.parameters.len() > MOST_PARAMETERS => {
                let message =
                    format!("`{}` has more than {MOST_PARAMETERS} parameters", function.name);
                (message, "pass a struct")
            }
            _ => return None,
        };
        Some(Diagnostic::new(Code::LimitExceeded, message).at(item.span().clone()).help(help))
    })
}
