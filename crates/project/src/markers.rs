//! The `[markers]` table.

use crate::file::ProjectFile;
use crate::{Settings, Spanned};
use mirrorc_diagnostics::Diagnostic;
use mirrorc_scan::{MarkerKind, MarkerName, is_identifier};
use schemars::JsonSchema;
use serde::Deserialize;

/// Your own names for the markers. Each list replaces the standard name, so add that name to the
/// list if you want to keep it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Markers {
    /// The macros that replace `REFLECT`.
    reflect: Vec<Spanned<String>>,
    /// The macros that replace `PROPERTY`.
    property: Vec<Spanned<String>>,
    /// The macros that replace `FUNCTION`.
    function: Vec<Spanned<String>>,
    /// The macros that replace `SCRIPT_EXPORT`.
    script_export: Vec<Spanned<String>>,
    /// The macros that replace `GENERATED_BODY`.
    generated_body: Vec<Spanned<String>>,
    /// Which of the macros in the other lists are written without parentheses.
    bare: Vec<Spanned<String>>,
}

impl Markers {
    /// Adds these names to `settings`, and returns their problems.
    pub fn apply(&self, settings: &mut Settings, file: &ProjectFile) -> Vec<Diagnostic> {
        let Settings { markers: names, marker_places, .. } = settings;
        let lists = [
            (MarkerKind::Reflect, &self.reflect),
            (MarkerKind::Property, &self.property),
            (MarkerKind::Function, &self.function),
            (MarkerKind::ScriptExport, &self.script_export),
            (MarkerKind::GeneratedBody, &self.generated_body),
        ];
        for (kind, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            let own = list.iter().map(|name| MarkerName {
                name: name.get_ref().clone(),
                kind,
                is_bare: self.bare.contains(name),
            });
            names.set(kind, own);
        }

        let mut problems = Vec::new();
        let mut report = |name: &Spanned<String>, problem: &str, help: &str| {
            problems.push(file.invalid(name.span(), format!("`{name}` {problem}")).help(help));
        };
        for (kind, list) in lists {
            for name in list {
                let text = name.get_ref();
                marker_places.insert(text.clone(), file.locate(name));
                if !is_identifier(text) {
                    report(name, "is not the name of a macro", "write it without parentheses");
                } else if names.all().any(|other| other.0 == text && other.1 != kind) {
                    report(name, "names two markers", "give each marker macros of its own");
                }
            }
        }
        for name in self.bare.iter().filter(|it| lists.iter().all(|(_, list)| !list.contains(it))) {
            report(name, "is in none of these lists", "also list it as the marker that it is");
        }
        problems
    }
}
