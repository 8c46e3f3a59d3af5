//! Checks that each name in saved data can mean only one thing.

use crate::module::{CheckState, Checker};
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_model::parsed::DeclarationInfo;
use mirrorc_model::{Metadata, Property, TypeOrigin, keys};
use mirrorc_project::ModuleId;
use mirrorc_specifiers::names;
use mirrorc_specifiers::{Specifiers, metadata};
use rustc_hash::FxHashMap;

/// A name, its former names, and its location if a clash should be reported there.
type NameHistory<'a> = (String, Vec<String>, Option<&'a Span>);

impl Checker<'_, '_> {
    pub fn check_former_names(&mut self, members: Vec<NameHistory>) {
        self.state.diagnostics.extend(clashes(&members));
    }
}

impl CheckState<'_> {
    /// Checks the former names of types. A former name is in the type's own namespace, unless it is
    /// qualified.
    pub fn check_former_type_names(&mut self, module: ModuleId) {
        let mut own = self.known.iter().rev().take_while(|it| it.module == module);
        if !own.any(|it| it.metadata.has(keys::FORMER_NAME)) {
            return;
        }
        let types = self.known.iter().map(|known| {
            let scope = known.name.as_str().rsplit_once("::").map(|(scope, _)| scope);
            let qualified = |name: String| match scope.filter(|_| !name.contains("::")) {
                Some(scope) => format!("{scope}::{name}"),
                None => name.trim_start_matches("::").to_owned(),
            };
            let own = known.origin != TypeOrigin::Instance;
            let former = former_names(&known.metadata).into_iter().filter(|_| own).map(qualified);
            (
                known.name.to_string(),
                former.collect(),
                (known.module == module).then_some(&known.span),
            )
        });
        let problems = clashes(&types.collect::<Vec<_>>());
        self.project_wide.extend(problems);
    }
}

/// Reports former names that already mean a sibling. `siblings` are the members of one type, or all
/// the types.
fn clashes(siblings: &[NameHistory]) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if siblings.iter().all(|(_, former, _)| former.is_empty()) {
        return problems;
    }
    let mut owners: FxHashMap<&str, &str> =
        siblings.iter().map(|(name, ..)| (&**name, &**name)).collect();
    for (name, former, span) in siblings {
        for former in former {
            let owner = *owners.entry(former).or_insert(name);
            if let Some(span) = span.filter(|_| owner != name) {
                let message = format!(
                    "`{former}` in saved data means `{owner}`, so it cannot also mean `{name}`"
                );
                let problem = Diagnostic::new(Code::FormerNameTaken, message).at(span.clone());
                problems.push(problem.help("take it out of `FormerName`, or rename the other"));
            }
        }
    }
    problems
}

pub fn former_names(metadata: &Metadata) -> Vec<String> {
    metadata.value(keys::FORMER_NAME).into_iter().flat_map(names).map(str::to_owned).collect()
}

/// Returns the metadata of a property or an enumerator. If a macro replaces its name, older saves
/// contain the replacement, so that counts as a former name.
pub fn saved_metadata(declared: &DeclarationInfo, specifiers: Option<&Specifiers>) -> Metadata {
    let mut metadata = metadata(declared.doc.as_deref(), specifiers);
    if let Some(name) = &declared.name_after_macro {
        add_former_name(&mut metadata, name);
    }
    metadata
}

/// Gives each renamed field its C++ name as a former name, because data that was saved before the
/// renaming contains it. This is skipped if the name already means a property.
pub fn add_former_cpp_names(properties: &mut [Property]) {
    for index in 0..properties.len() {
        let Property { name, cpp_name, .. } = &properties[index];
        let is_meant = |other: &Property| {
            other.name == *cpp_name || former_names(&other.metadata).contains(cpp_name)
        };
        if name != cpp_name && properties[index].is_field() && !properties.iter().any(is_meant) {
            let Property { cpp_name, metadata, .. } = &mut properties[index];
            add_former_name(metadata, cpp_name);
        }
    }
}

fn add_former_name(metadata: &mut Metadata, name: &str) {
    let mut former = former_names(metadata);
    former.push(name.to_owned());
    metadata.set(keys::FORMER_NAME, former.join(", "));
}
