use crate::ReflectedName;
use borsh::{BorshDeserialize, BorshSerialize};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::stored::{read_path, write_path};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Module {
    /// The name, which is a C identifier.
    pub name: String,
    /// Every module whose types this one may use, directly or not.
    pub depends: Vec<String>,
    /// The module's types are known, but nothing is generated for it.
    pub reference_only: bool,
    /// The number of unity sources that its generated code is divided into.
    pub shards: u32,
    /// The macro that exports its symbols, if it has its own.
    pub export_macro: Option<String>,
    /// The header that its generated sources include first.
    pub precompiled_header: Option<String>,
    /// The headers that adapt the project's own containers and handles, as an `#include` spells
    /// them.
    pub adaptors: Vec<String>,
    /// The part of its C# that a pack writes outside `CSharpBindings`, for a separate assembly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_csharp: Option<OwnCsharp>,
    /// The property specifiers that its tables store only as flags, without their text.
    #[serde(skip)]
    #[borsh(skip)]
    pub unspelled: Vec<&'static str>,
    /// The headers that have markers or include their generated header, sorted by path.
    pub headers: Vec<Header>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum OwnCsharp {
    /// The C# for its free functions.
    Exports,
    /// The C# for its free functions and its types.
    All,
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Header {
    /// The path relative to the project's root, with forward slashes.
    #[schemars(with = "String")]
    #[borsh(serialize_with = "write_path", deserialize_with = "read_path")]
    pub path: Utf8PathBuf,
    /// The name by which the generated sources of its own module include it.
    #[serde(skip)]
    pub include: String,
    /// Each `GENERATED_BODY()`, in line order.
    #[serde(skip)]
    pub bodies: Vec<GeneratedBody>,
    /// The names after each `#undef`. A body above such a directive cannot use the name.
    #[serde(skip)]
    pub undefined_macros: Vec<String>,
    /// This is set if the header represents a `[[bind]]`, and is not a file.
    #[serde(skip)]
    pub library: Option<crate::library::Library>,
}

impl Header {
    /// Returns `Foo` for `Foo.h`. Headers with the same stem, in any modules, all include
    /// `Foo.generated.h`, so that file must serve them all. If two of them have a body on the same
    /// line, the two agree in `access` and `polymorphic`.
    pub fn stem(&self) -> &str {
        self.path.file_stem().unwrap_or_default()
    }
}

/// One use of `GENERATED_BODY()`.
#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct GeneratedBody {
    pub line: u32,
    /// The unqualified name of the class or class template around it.
    pub class: String,
    /// The reflected name of the class, unless it is a template. The `check` crate fills it in.
    pub reflected: Option<ReflectedName>,
    /// The C++ types of its direct public bases, marked or not. The `check` crate fills them in,
    /// except for a template.
    pub bases: Vec<String>,
    /// The access level at the marker.
    pub access: Access,
    /// The class has virtual functions, its own or inherited. For a template, every instance has
    /// them.
    pub polymorphic: bool,
    /// The class is a template or a specialisation, or is nested in one.
    pub is_template: bool,
    /// The class is in a block such as `extern "C"`, where it cannot befriend a template, and all
    /// its members are public.
    pub is_c_struct: bool,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    BorshSerialize,
    BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Public,
    Protected,
    Private,
}

impl Access {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Public => "public",
            Self::Protected => "protected",
            Self::Private => "private",
        }
    }
}
