//! What the model holds of a `[[bind]]`, besides the types and the functions that it gives.

use crate::{Header, Model, Module};
use borsh::{BorshDeserialize, BorshSerialize};
use mirrorc_diagnostics::Span;

#[derive(Clone, Debug, Default, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Library {
    /// What stands between `<` and `>` in an include of each header that the project names.
    pub includes: Vec<String>,
    /// The paths of the files that its declarations come from.
    pub files: Vec<String>,
    /// The names of the macros that are bound as constants.
    pub macros: Vec<String>,
    pub left_out: Vec<LibraryOmission>,
}

/// A public declaration that is not in the model, or only a part of which is.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct LibraryOmission {
    /// As C++ has it.
    pub name: String,
    pub kind: LeftOutKind,
    pub span: Span,
    /// The names in it stand in backquotes.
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

/// The C++ of the empty class that scripts see in place of one that is only declared.
pub fn opaque_class(spelling: &str) -> String {
    format!("mirrorc::library::Opaque<{spelling}>")
}

/// The class that the generated header of a library declares, to stand for its scope.
pub fn scope_tag(scope: &str) -> String {
    format!("MirrorcScope_{scope}")
}

/// The member of that class which holds the value of a macro.
pub fn macro_member(name: &str) -> String {
    format!("macro_{name}")
}

impl Model {
    /// Those of the modules that get code.
    pub fn libraries(&self) -> impl Iterator<Item = (&Module, &Header, &Library)> {
        let modules = self.modules.iter().filter(|module| !module.reference_only);
        modules.flat_map(|module| {
            let headers = module.headers.iter();
            headers.filter_map(move |header| Some((module, header, header.library.as_ref()?)))
        })
    }
}
