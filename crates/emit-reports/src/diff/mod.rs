//! Finds the changes between two models, and whether each breaks scripts or saved data.
//!
//! The page of LRT3601 lists the kinds of change. A change cannot break scripts if they never saw
//! the item, or data if the item was never saved.

mod functions;
mod loading;
mod model_index;
mod saved;
mod types;

pub use saved::SavedModel;

use crate::document::{Document, Printable};
use mirrorc_model::{Flag, Metadata, SpecifierKey, keys};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct ApiDiff {
    pub changes: Vec<ApiChange>,
}

#[derive(Serialize)]
pub struct ApiChange {
    /// The item's name in the old model, or in the new one if it was added.
    pub name: String,
    pub change: String,
    pub breaks_scripts: bool,
    pub breaks_data: bool,
}

/// The specifiers that each hide an item from one language.
const HIDING: [SpecifierKey<Flag>; 3] = [keys::NO_C_SHARP, keys::NO_LUA, keys::NO_GODOT];

/// Which of the languages of [`HIDING`] see an item.
#[derive(Clone, Copy, PartialEq)]
struct LanguageVisibility([bool; HIDING.len()]);

impl LanguageVisibility {
    const BY_ALL: Self = Self([true; HIDING.len()]);
    const BY_NONE: Self = Self([false; HIDING.len()]);

    fn member(self, metadata: &Metadata) -> Self {
        let has = |key| metadata.has(key);
        Self(std::array::from_fn(|at| self.0[at] && !has(HIDING[at]) && !has(keys::SCRIPT_HIDDEN)))
    }

    fn at_all(self) -> bool {
        self != Self::BY_NONE
    }

    fn exceeds(self, other: Self) -> bool {
        self.0.iter().zip(other.0).any(|(&own, other)| own && !other)
    }
}

impl ApiDiff {
    pub fn new(old: &SavedModel, new: &SavedModel) -> Self {
        let mut diff = Self::default();
        let (before, after) =
            (model_index::ModelIndex::new(old), model_index::ModelIndex::new(new));
        types::compare(&mut diff, [&before, &after], old, new);
        functions::compare_exports(&mut diff, [&before, &after], &old.exports, &new.exports);
        diff
    }

    fn add(&mut self, name: &str, change: impl Into<String>, scripts: bool, data: bool) {
        let (name, change) = (name.to_owned(), change.into());
        self.changes.push(ApiChange { name, change, breaks_scripts: scripts, breaks_data: data });
    }

    /// Reports each `FormerName` that was dropped. Data that the old build could load may still use
    /// it.
    fn former_names(&mut self, name: &str, old: &Metadata, (now, new): (&str, &Metadata)) {
        for former in saved::former_names(old) {
            if former != now && saved::former_names(new).all(|kept| kept != former) {
                self.add(name, format!("lost the former name {former}"), false, true);
            }
        }
    }

    fn visibility(&mut self, name: &str, old: LanguageVisibility, new: LanguageVisibility) {
        if old.exceeds(new) {
            let whom = if new.at_all() { "a script language" } else { "scripts" };
            self.add(name, format!("hidden from {whom}"), true, false);
        } else if new.exceeds(old) {
            self.add(name, "shown to scripts", false, false);
        }
    }
}

impl ApiChange {
    pub fn is_breaking(&self) -> bool {
        self.breaks_scripts || self.breaks_data
    }

    /// Returns what it breaks, in words.
    pub fn what_it_breaks(&self) -> &'static str {
        match (self.breaks_scripts, self.breaks_data) {
            (true, true) => "scripts and saved data",
            (true, false) => "scripts",
            (false, true) => "saved data",
            (false, false) => "",
        }
    }
}

impl Printable for ApiDiff {
    const NAME: &str = "api-diff";

    fn document(&self) -> Document {
        let mut out = Document::default();
        out.heading(1, "API difference");
        if self.changes.is_empty() {
            out.paragraph("Nothing changed for scripts or saved data.");
        }
        let (breaking, harmless): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.is_breaking());
        for (title, changes) in [("Breaking", breaking), ("Compatible", harmless)] {
            if !changes.is_empty() {
                out.heading(2, format!("{title} ({})", changes.len()));
            }
            let row = |it: &&ApiChange| {
                vec![it.name.clone(), it.change.clone(), it.what_it_breaks().into()]
            };
            out.table(&["Name", "Change", "Breaks"], changes.iter().map(row));
        }
        out
    }
}
