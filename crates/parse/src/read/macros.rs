//! Finds the macros of a bound library that are constants.
//!
//! The library's text only suggests candidates. Each becomes the initialiser of a `constexpr`
//! variable, so that clang decides whether it is defined, whether it is a constant, and what its
//! type is.

use super::AstReader;
use camino::Utf8Path;
use clang_sys::CXCursor_VarDecl;
use mirrorc_diagnostics::Span;
use mirrorc_model::parsed::{LibraryName, LibraryVariable};
use mirrorc_scan::{DirectiveKind, Lexer, Scan, TokenKind};
use rustc_hash::FxHashSet;

const PROBE: &str = "mirrorc_macro_";

/// The macros that may be constants, each with its first definition.
#[derive(Default)]
pub struct MacroCandidates {
    list: Vec<(String, Span)>,
    names: FxHashSet<String>,
    /// The function-like macros, which cannot be constants.
    pub(super) with_parameters: FxHashSet<String>,
}

impl MacroCandidates {
    pub(super) fn add_defined(&mut self, path: &Utf8Path, text: &[u8], scan: &Scan) {
        for directive in scan.unguarded_directives() {
            let DirectiveKind::Define { name, rest } = &directive.kind else { continue };
            if text.get(rest.start) == Some(&b'(') {
                self.with_parameters.insert(name.clone());
                continue;
            }
            let has_value = Lexer::within(text, rest.clone()).code().any(|token| {
                matches!(token.kind, TokenKind::Number | TokenKind::Literal | TokenKind::Identifier)
            });
            if has_value && !name.starts_with('_') && self.names.insert(name.clone()) {
                self.list.push((name.clone(), Span::new(path, directive.range.clone())));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Returns the C++ that tests the remaining candidates.
    pub fn probes(&self) -> String {
        let names = self.list.iter().map(|(name, _)| name).enumerate();
        names.map(|(index, name)| format!("#ifdef {name}\nconstexpr auto {PROBE}{index} = ({name});\n#endif\nstruct {PROBE}end_{index};\n")).collect()
    }
}

impl AstReader<'_> {
    /// Reads a parse that ends in [`MacroCandidates::probes`], and removes the candidates that it
    /// decides from `macros`. A macro with an unbalanced bracket breaks the probes after it, so
    /// those remain for another parse.
    pub fn read_macros(&mut self, macros: &mut MacroCandidates) -> Vec<LibraryVariable> {
        let in_main =
            |location: &crate::clang::FileLocation<'_>| location.file.name() == self.main.path;
        let errors = self.files.unit.errors().into_iter().filter_map(|error| error.location);
        let errors: Vec<_> = errors.filter(in_main).map(|location| location.offset).collect();
        let probes = self.top_level.get(&self.main.path).cloned().unwrap_or_default();

        let mut constants = Vec::new();
        let (mut index, mut start, mut candidate) = (0, 0, None);
        for probe in probes {
            let (name, end) =
                (probe.name(), probe.location().map_or(0, |location| location.offset));
            if name == format!("{PROBE}{index}") && probe.kind() == CXCursor_VarDecl {
                candidate = Some(probe).filter(|probe| !probe.is_invalid());
            } else if name == format!("{PROBE}end_{index}") {
                let is_sound = !errors.iter().any(|offset| (start..end).contains(offset));
                let sound = candidate.take().filter(|_| is_sound);
                if let Some(mut variable) = sound.and_then(|it| self.variable(it, it.ty(), None)) {
                    let (name, span) = macros.list[index].clone();
                    (variable.declared.name, variable.declared.span) = (name.clone(), span.clone());
                    let name = LibraryName { qualified: name.clone(), local: name, span };
                    constants.push(LibraryVariable { name, variable, is_macro: true });
                }
                (index, start) = (index + 1, end);
            }
        }
        macros.list.drain(..macros.list.len().min(index + 1));
        constants
    }
}
