use crate::{Code, Diagnostic, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

/// The level that a project sets for each warning.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Levels {
    pub by_code: BTreeMap<Code, Level>,
    /// Whether every warning that is not allowed becomes an error.
    pub deny_warnings: bool,
}

impl Levels {
    /// Drops the allowed warnings and turns the denied ones into errors.
    pub fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|diagnostic| {
            match self.by_code.get(&diagnostic.code) {
                _ if diagnostic.is_error() => {}
                Some(Level::Allow) => return false,
                Some(Level::Warn) | None if !self.deny_warnings => {}
                Some(Level::Warn | Level::Deny) | None => diagnostic.severity = Severity::Error,
            }
            true
        });
    }
}
