//! The macro names that a project uses for its markers.

use crate::{Headers, MarkerKind};
use mirrorc_diagnostics::{Code, Diagnostic};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MarkerName {
    pub name: String,
    pub kind: MarkerKind,
    /// The macro is written without parentheses, as `Q_OBJECT` is.
    pub is_bare: bool,
}

/// The project's marker names. A kind of marker that is not listed has its standard name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MarkerNames {
    own: Vec<MarkerName>,
    /// The `REFLECT` specifier that marks a stand-in type, which only the parser sees.
    pub stub_specifier: Option<String>,
}

impl MarkerNames {
    pub fn set(&mut self, kind: MarkerKind, names: impl IntoIterator<Item = MarkerName>) {
        self.own.retain(|own| own.kind != kind);
        self.own.extend(names);
    }

    /// Returns the names that the project has declared.
    pub fn own(&self) -> &[MarkerName] {
        &self.own
    }

    /// Returns the kind of marker that an identifier names, and whether it has no parentheses.
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<(MarkerKind, bool)> {
        match self.own.iter().find(|own| own.name.as_bytes() == name) {
            Some(own) => Some((own.kind, own.is_bare)),
            None => Some((MarkerKind::named(name).filter(|&it| self.first(it).is_none())?, false)),
        }
    }

    /// Returns every name that is in effect, with its kind.
    pub fn all(&self) -> impl Iterator<Item = (&str, MarkerKind)> {
        let standard = MarkerKind::ALL.into_iter().filter(|&kind| self.first(kind).is_none());
        let own = self.own.iter().map(|own| (own.name.as_str(), own.kind));
        own.chain(standard.map(|kind| (kind.name(), kind)))
    }

    fn first(&self, kind: MarkerKind) -> Option<&MarkerName> {
        self.own.iter().find(|own| own.kind == kind)
    }
}

impl Headers {
    /// Replaces the standard marker names in diagnostics with the project's names.
    pub fn rename_markers(&self, diagnostics: &mut [Diagnostic]) {
        if self.names.own.is_empty() {
            return;
        }
        // Clang's messages quote the source, so they already have the right names.
        for diagnostic in diagnostics.iter_mut().filter(|it| it.code != Code::ClangError) {
            let written = self.marker_name_at(diagnostic);
            for kind in MarkerKind::ALL {
                let Some(own) = written.filter(|it| it.kind == kind).or(self.names.first(kind))
                else {
                    continue;
                };
                let inserts_body = diagnostic.code == Code::MissingBody;
                let fixes = diagnostic.fix.iter_mut().filter(|_| inserts_body);
                let notes = diagnostic.notes.iter_mut().map(|note| &mut note.message);
                let texts = notes.chain(fixes.map(|edit| &mut edit.text));
                for text in texts.chain(&mut diagnostic.help).chain([&mut diagnostic.message]) {
                    *text = renamed(text, own);
                }
            }
        }
    }

    /// Returns the name of the marker that contains a diagnostic's location.
    fn marker_name_at(&self, diagnostic: &Diagnostic) -> Option<&MarkerName> {
        let span = diagnostic.span.as_ref()?;
        let header = &self[self.find(&span.file)?];
        let marker = header.scan.markers.iter().find(|it| it.range.contains(&span.start))?;
        let name = marker.name(&header.text);
        self.names.own.iter().find(|own| own.name == name)
    }
}

/// Replaces one marker's standard name in `text`. A name that is alone in backticks belongs to the
/// user, as an enumerator's does, and is not replaced.
fn renamed(text: &str, own: &MarkerName) -> String {
    let standard = own.kind.name();
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(standard) {
        result += before;
        let is_in_word = |c: char| c.is_alphanumeric() || "_/.:".contains(c);
        let is_quoted = result.matches('`').count() % 2 == 1;
        let is_marker = !result.ends_with(is_in_word)
            && !after.starts_with(is_in_word)
            && (after.starts_with('(') || !is_quoted);
        result += if is_marker { &own.name } else { standard };
        rest = after.strip_prefix("()").filter(|_| is_marker && own.is_bare).unwrap_or(after);
    }
    result + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_marker_is_renamed_in_a_message() {
        let own =
            MarkerName { name: "Q_INVOKABLE".into(), kind: MarkerKind::Function, is_bare: true };
        assert_eq!(
            renamed(
                "unknown FUNCTION specifier `FUNCTION` on MY_FUNCTION; delete `FUNCTION()`",
                &own
            ),
            "unknown Q_INVOKABLE specifier `FUNCTION` on MY_FUNCTION; delete `Q_INVOKABLE`"
        );
    }
}
