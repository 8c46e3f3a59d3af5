//! All that one back end leaves out of a model, for the audit.

use crate::Skip;
use mirrorc_model::{Item, Model};

#[derive(Default)]
pub struct Coverage {
    /// What is left out against its author's wish.
    pub skipped: Vec<Skip>,
    /// For each of [`Model::items`], why it is left out where that is no cause for a warning.
    pub passed_over: Vec<Option<&'static str>>,
}

impl Coverage {
    pub fn new(
        model: &Model,
        skipped: Vec<Skip>,
        passes_over: impl Fn(Item) -> Option<&'static str>,
    ) -> Self {
        Self { skipped, passed_over: model.items().map(passes_over).collect() }
    }
}
