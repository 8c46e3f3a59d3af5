//! Lists everything that one back end leaves out of a model, for the audit.

use crate::{Plan, Skip, SkipReason};
use mirrorc_model::{HIDDEN_BECAUSE, Item, Model, keys};

/// The items that a back end leaves out. The default is empty, which is the coverage of the C++
/// back end.
#[derive(Default)]
pub struct Coverage {
    /// The items that are left out although their author has not hidden them.
    pub skipped: Vec<Skip>,
    passed_over: Vec<Option<SkipReason>>,
}

impl Coverage {
    /// `passes_over` returns the reasons that only this back end has.
    pub(crate) fn new(
        model: &Model,
        plan: &Plan,
        skipped: Vec<Skip>,
        passes_over: impl Fn(Item) -> Option<SkipReason>,
    ) -> Self {
        let reason = |item| why_hidden(plan, item).or_else(|| passes_over(item));
        Self { skipped, passed_over: model.items().map(reason).collect() }
    }

    /// Returns why the item at this index of [`Model::items`] is left out without a warning.
    pub fn passed_over(&self, index: usize) -> Option<&SkipReason> {
        self.passed_over.get(index)?.as_ref()
    }
}

fn why_hidden(plan: &Plan, item: Item) -> Option<SkipReason> {
    let metadata = item.metadata();
    if let Some(reason) = metadata.value(HIDDEN_BECAUSE).filter(|reason| !reason.is_empty()) {
        return Some(SkipReason::Policy { reason: reason.to_owned() });
    }
    let hiding = [keys::SCRIPT_HIDDEN, plan.types.language.hidden_by()];
    if let Some(specifier) = hiding.into_iter().find(|key| metadata.has(*key)) {
        return Some(SkipReason::HiddenBy { specifier });
    }
    matches!(item, Item::Type(def) if !def.public).then_some(SkipReason::Private)
}
