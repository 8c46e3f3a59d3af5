//! What a parse finds in a library that is bound without markers.

use super::{ParsedEnum, ParsedMethod, ParsedRecord, Variable};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::Span;
use serde::{Deserialize, Serialize};

/// All its public declarations, each list in the order of the text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedLibrary {
    /// Of the header that stands for its `[[bind]]`.
    pub path: Utf8PathBuf,
    /// Those that the declarations come from.
    pub files: Vec<Utf8PathBuf>,
    /// The empty class that stands for its scope.
    pub scope: ParsedRecord,
    pub types: Vec<LibraryType>,
    /// Those that are no members.
    pub functions: Vec<LibraryFunction>,
    /// The same for constants, variables, the enumerators of enums without a name, and macros.
    pub variables: Vec<LibraryVariable>,
    /// Members too.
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
    /// With its namespaces and enclosing classes.
    pub qualified: String,
    /// With its enclosing classes alone.
    pub local: String,
    pub span: Span,
}

impl LibraryName {
    pub fn member(&self, name: &str, span: &Span) -> Self {
        let [qualified, local] = [&self.qualified, &self.local].map(|it| format!("{it}::{name}"));
        Self { qualified, local, span: span.clone() }
    }

    /// The `local` of the class around it, if there is one, and its own name.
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
    /// Its C++, unless it is a template.
    pub fn spelling(&self) -> Option<&str> {
        match &self.form {
            LibraryForm::Class { record, .. } => Some(&record.key.spelling),
            LibraryForm::Declared { spelling, .. } => Some(spelling),
            LibraryForm::Enum(read) => Some(&read.spelling),
            LibraryForm::Template => None,
        }
    }

    /// The C++ of the type that is reflected for it.
    pub fn known_as(&self) -> Option<&str> {
        match &self.form {
            LibraryForm::Declared { stand_in, .. } => Some(&stand_in.key.spelling),
            _ => self.spelling(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LibraryForm {
    /// The record has all its fields and methods, whatever their access.
    Class {
        record: Box<ParsedRecord>,
        has_union: bool,
        has_destructor: bool,
        /// The record has the members of a struct that describes another class, and the C++ of that.
        is_stand_in: bool,
    },
    /// A class that is not defined, and the empty one that scripts see in its place.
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
    /// The library also defines a macro of its name, which would take over a plain call.
    pub has_macro: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LibraryVariable {
    pub name: LibraryName,
    pub variable: Variable,
    /// It is a macro that clang takes for a constant expression.
    pub is_macro: bool,
}
