//! The model's data about a `[[bind]]`, other than the library's types and functions.

use crate::{Header, Model, Module};
use borsh::{BorshDeserialize, BorshSerialize};
use mirrorc_diagnostics::Span;

/// The headers of one bound library, and the declarations that were left out of the model.
#[derive(Clone, Debug, Default, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Library {
    /// The name of each header that the project lists, as it is written between `<` and `>`.
    pub includes: Vec<String>,
    /// The paths of the files that the library's declarations come from.
    pub files: Vec<String>,
    /// The names of the macros that are bound as constants.
    pub macros: Vec<String>,
    pub left_out: Vec<LibraryOmission>,
}

/// A public declaration that is wholly or partly missing from the model.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct LibraryOmission {
    /// The C++ name.
    pub name: String,
    pub kind: LeftOutKind,
    pub span: Span,
    /// The reason, in which names are in backticks.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum LeftOutKind {
    Type,
    Property,
    Function,
    /// The last parameters of a function, which always get their default arguments.
    Parameters,
}

/// Returns the C++ type of the empty class that scripts see in place of an incomplete one.
pub fn opaque_class(spelling: &str) -> String {
    format!("mirrorc::library::Opaque<{spelling}>")
}

/// Returns the name of the class that represents a library's scope in its generated header.
pub fn scope_tag(scope: &str) -> String {
    format!("MirrorcScope_{scope}")
}

/// Returns the name of the scope class's member that has the value of a macro.
pub fn macro_member(name: &str) -> String {
    format!("macro_{name}")
}

impl Model {
    /// Returns the bound libraries of the modules that get generated code.
    pub fn libraries(&self) -> impl Iterator<Item = (&Module, &Header, &Library)> {
        let modules = self.modules.iter().filter(|module| !module.reference_only);
        modules.flat_map(|module| {
            let headers = module.headers.iter();
            headers.filter_map(move |header| Some((module, header, header.library.as_ref()?)))
        })
    }
}
