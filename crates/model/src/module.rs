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
    /// A C identifier.
    pub name: String,
    /// Every module whose types this one may use, directly or not.
    pub depends: Vec<String>,
    /// Its types are known, but nothing is generated for it.
    pub reference_only: bool,
    /// How many unity sources its generated code is spread over.
    pub shards: u32,
    /// The macro that exports its symbols, if it has its own.
    pub export_macro: Option<String>,
    /// The header that its generated sources open with.
    pub precompiled_header: Option<String>,
    /// Headers, as an `#include` spells them, that adapt the project's own containers and handles.
    pub adaptors: Vec<String>,
    /// What of its C# a pack writes outside `CSharpBindings`, for an assembly of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_csharp: Option<OwnCsharp>,
    /// The property specifiers that its tables hold only as flags, without their text.
    #[serde(skip)]
    #[borsh(skip)]
    pub unspelled: Vec<&'static str>,
    /// Those that carry markers or include their generated header, by path.
    pub headers: Vec<Header>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum OwnCsharp {
    /// That of its free functions.
    Exports,
    /// That of its types too.
    All,
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Header {
    /// Relative to the project's root, with forward slashes.
    #[schemars(with = "String")]
    #[borsh(serialize_with = "write_path", deserialize_with = "read_path")]
    pub path: Utf8PathBuf,
    /// What a generated source of its own module writes between the quotes of an `#include`.
    #[serde(skip)]
    pub include: String,
    /// Each `GENERATED_BODY()`, by line.
    #[serde(skip)]
    pub bodies: Vec<GeneratedBody>,
    /// The names after each `#undef`. A body above such a directive cannot use the name.
    #[serde(skip)]
    pub undefined_macros: Vec<String>,
    /// It is set if the header is no file, and stands for a `[[bind]]`.
    #[serde(skip)]
    pub library: Option<crate::library::Library>,
}

impl Header {
    /// `Foo` for `Foo.h`. Headers with one stem, in any modules, include the same name
    /// `Foo.generated.h`, so that file must serve them all. Where two of them have a body on one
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
    /// The type that this class is, unless it is a template. The check fills it in.
    pub reflected: Option<ReflectedName>,
    /// The C++ of its direct public bases, marked or not. The check fills it in, but for a template.
    pub bases: Vec<String>,
    /// The access level in force there.
    pub access: Access,
    /// The class has virtual functions, its own or inherited; in a template, in every instance.
    pub polymorphic: bool,
    /// The class is a template, a specialisation of one, or lies inside one.
    pub is_template: bool,
    /// The class lies in a block such as `extern "C"`, where it may befriend no template, and all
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
