//! The declarations that a parse finds in a library that is bound without markers.

use super::{ParsedEnum, ParsedMethod, ParsedRecord, Variable};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::Span;
use serde::{Deserialize, Serialize};

/// All public declarations of a library. Each list is in source order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedLibrary {
    /// The path of the in-memory header that represents the `[[bind]]`.
    pub path: Utf8PathBuf,
    /// The files that the declarations come from.
    pub files: Vec<Utf8PathBuf>,
    /// The empty class that represents the library's scope.
    pub scope: ParsedRecord,
    pub types: Vec<LibraryType>,
    /// The free functions.
    pub functions: Vec<LibraryFunction>,
    /// The constants, variables, macros and enumerators of unnamed enums that are outside any
    /// class.
    pub variables: Vec<LibraryVariable>,
    /// The function templates, including member templates.
    pub function_templates: Vec<LibraryName>,
}

impl ParsedLibrary {
    pub fn new(path: Utf8PathBuf, scope: ParsedRecord) -> Self {
        let (files, types, functions, variables, function_templates) = Default::default();
        Self { path, files, scope, types, functions, variables, function_templates }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LibraryName {
    /// The name with its namespaces and enclosing classes.
    pub qualified: String,
    /// The name with its enclosing classes only.
    pub local: String,
    pub span: Span,
}

impl LibraryName {
    pub fn member(&self, name: &str, span: &Span) -> Self {
        let [qualified, local] = [&self.qualified, &self.local].map(|it| format!("{it}::{name}"));
        Self { qualified, local, span: span.clone() }
    }

    /// Returns the `local` name of the enclosing class, if there is one, and the unqualified name.
    pub fn split(&self) -> (Option<&str>, &str) {
        let parts = self.local.rsplit_once("::");
        parts.map_or((None, &self.local), |(class, own)| (Some(class), own))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LibraryType {
    pub name: LibraryName,
    pub doc: Option<String>,
    pub form: LibraryForm,
}

impl LibraryType {
    /// Returns the C++ type, unless this is a template.
    pub fn spelling(&self) -> Option<&str> {
        match &self.form {
            LibraryForm::Class { record, .. } => Some(&record.key.spelling),
            LibraryForm::Declared { spelling, .. } => Some(spelling),
            LibraryForm::Enum(read) => Some(&read.spelling),
            LibraryForm::Template => None,
        }
    }

    /// Returns the C++ type that is reflected for this one.
    pub fn known_as(&self) -> Option<&str> {
        match &self.form {
            LibraryForm::Declared { stand_in, .. } => Some(&stand_in.key.spelling),
            _ => self.spelling(),
        }
    }
}

/// The kind of type that a library declares.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LibraryForm {
    /// A class with a definition. The record has all its fields and methods, whatever their access
    /// level.
    Class {
        record: Box<ParsedRecord>,
        has_union: bool,
        has_destructor: bool,
        /// The record has the members of a struct that describes another class, and that class's
        /// spelling.
        is_stand_in: bool,
    },
    /// An incomplete class, and the empty one that scripts see in its place.
    Declared {
        spelling: String,
        stand_in: Box<ParsedRecord>,
    },
    Enum(ParsedEnum),
    Template,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LibraryFunction {
    pub name: LibraryName,
    pub method: ParsedMethod,
    /// The library also defines a macro with this name, which would replace a plain call.
    pub has_macro: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LibraryVariable {
    pub name: LibraryName,
    pub variable: Variable,
    /// The variable is a macro that clang accepts as a constant expression.
    pub is_macro: bool,
}
