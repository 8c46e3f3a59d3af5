use crate::{
    Access, CppSpelling, Elements, Metadata, SpecifierKey, Spelling, StandIn, Type, Valued,
};
use borsh::{BorshDeserialize, BorshSerialize};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::Span;
use mirrorc_diagnostics::stored::{read_path, write_path};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Function {
    /// The name that reflection and scripts use. It equals `cpp_name`, unless the function has a
    /// `Name`.
    pub name: String,
    /// The C++ name, such as `operator+` for an operator. A constructor has its class's name.
    pub cpp_name: String,
    #[serde(skip)]
    pub span: Span,
    pub access: Access,
    pub receiver: Receiver,
    #[serde(rename = "virtual")]
    pub is_virtual: bool,
    #[serde(rename = "pure")]
    pub is_pure: bool,
    #[serde(rename = "noexcept")]
    pub is_noexcept: bool,
    /// The function is declared with `&` after its parameters.
    #[serde(rename = "lvalue_qualified")]
    pub is_lvalue_qualified: bool,
    pub parameters: Vec<Parameter>,
    /// The result. There is none for `void` or for a constructor.
    pub result: Option<Value>,
    pub metadata: Metadata,
    /// If present, this is not a C++ function, but reads or writes the variable `cpp_name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accessor: Option<Accessor>,
    /// The function reads a variable that is not thread-local, so a script may cache its address.
    #[serde(skip)]
    pub reads_shared_variable: bool,
    /// For an instance of a function template, the template argument. `cpp_name` includes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template_argument: Option<Type>,
    /// The wrappers that scripts call instead of this function, if its signature does not suit
    /// them.
    #[serde(skip)]
    pub script_forms: Vec<Function>,
    /// In a script form, this says how the form calls the declared function.
    #[serde(skip)]
    pub stand_in: Option<StandIn>,
    /// The overloads in its class that are not reflected. They can make a call ambiguous.
    #[serde(skip)]
    pub unmarked_overloads: Vec<crate::Candidate>,
}

/// How a function accesses its static field, constant or variable.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Accessor {
    Read,
    /// The function reads a value that never changes.
    ReadConstant,
    Write,
}

impl Accessor {
    pub fn verb(self) -> &'static str {
        if self == Self::Write { "set" } else { "get" }
    }
}

/// The facts that decide whether a derived class can override a virtual function and call the base
/// version.
#[derive(
    Clone,
    Debug,
    PartialEq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    BorshSerialize,
    BorshDeserialize,
)]
pub struct VirtualFunction {
    pub name: String,
    pub parameters: usize,
    pub is_pure: bool,
    pub is_final: bool,
    pub is_private: bool,
    pub is_inherited: bool,
}

impl Function {
    /// If mirrorc generates this function's definition for hooks, returns the name of the user's
    /// function that the definition calls.
    pub fn hookable_body(&self) -> Option<String> {
        self.metadata
            .value(crate::HOOKED_THROUGH)
            .filter(|how| how.is_empty())
            .map(|_| Self::body_name(&self.cpp_name))
    }

    /// Returns the names in a specifier such as `ScriptNoKeep = "Target, Other"`.
    pub fn listed_names(&self, key: SpecifierKey<Valued>) -> impl Iterator<Item = &str> {
        let names = self.metadata.value(key).unwrap_or_default().split(',');
        names.map(str::trim).filter(|name| !name.is_empty())
    }

    /// Returns whether the function has the specifier, either with this parameter's name or with no
    /// value.
    pub fn names_parameter(&self, key: SpecifierKey<Valued>, parameter: &Parameter) -> bool {
        self.metadata.value(key) == Some("")
            || self.listed_names(key).any(|name| name == parameter.name)
    }

    /// Returns whether the two functions have the same parameters and the same receiver.
    pub fn takes_the_same_as(&self, other: &Self) -> bool {
        let (own, theirs) = (self.candidate(), other.candidate());
        own.receiver == theirs.receiver && own.parameters == theirs.parameters
    }

    /// Returns whether this function overrides `further`, which is a virtual function of a base.
    pub fn overrides(&self, further: &Self) -> bool {
        self.cpp_name == further.cpp_name && self.takes_the_same_as(further)
    }

    /// Returns a copy from which to build a script form. Scripts can neither override nor hook a
    /// form.
    pub fn form(&self) -> Self {
        let mut form = Self { is_virtual: false, is_pure: false, ..self.clone() };
        form.metadata.remove(crate::HOOKED_THROUGH);
        form
    }

    /// Returns this function, and then its `script_forms`.
    pub fn with_forms(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.script_forms)
    }

    pub fn body_name(name: &str) -> String {
        format!("{name}_Implementation")
    }
}

/// The object that a function is called on.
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
pub enum Receiver {
    /// There is no object: this is a static function, a free function or a constructor.
    None,
    Const,
    Mutable,
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Parameter {
    /// The name, which is empty if the declaration has none.
    pub name: String,
    #[serde(skip)]
    pub span: Span,
    #[serde(flatten)]
    pub value: Value,
    /// The default argument as written, for people to read. It is valid only in its own scope, so
    /// generated code omits the argument and lets the compiler supply it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    #[serde(skip)]
    pub elements: Elements,
    /// The parameter is a reference to an object, and the function's class has a member that could
    /// store it.
    #[serde(skip)]
    pub may_be_stored: bool,
}

/// A parameter's or result's type.
#[derive(
    Clone,
    Debug,
    PartialEq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    BorshSerialize,
    BorshDeserialize,
)]
pub struct Value {
    #[serde(rename = "type")]
    pub ty: Type,
    /// The C++ type without the reference and the outermost `const`, which `passing` describes.
    pub cpp: CppSpelling,
    pub passing: Passing,
    /// The C++ type of `type` and of each type inside it. A model from an earlier release lacks
    /// this.
    #[serde(default)]
    pub spelling: Spelling,
    /// The type is opaque, and copying it would not compile, even if C++'s traits say that it
    /// would.
    #[serde(skip)]
    pub is_move_only: bool,
}

impl Value {
    /// Creates a value whose C++ type has no types inside it.
    pub fn plain(ty: Type, cpp: impl Into<String>, passing: Passing) -> Self {
        let spelling = Spelling::plain(cpp);
        Self { ty, cpp: spelling.cpp.clone(), passing, spelling, is_move_only: false }
    }

    /// Creates a value whose type is an instance of a template with one argument.
    pub fn instance(ty: Type, template: &str, argument: Spelling, passing: Passing) -> Self {
        let mut value = Self::plain(ty, format!("{template}<{}>", argument.cpp), passing);
        value.spelling.template = Some(template.to_owned());
        value.spelling.parts.push(argument);
        value
    }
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
pub enum Passing {
    Value,
    ConstReference,
    Reference,
    RvalueReference,
}

impl Passing {
    /// Returns the text that follows the type in C++.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Value => "",
            Self::ConstReference => " const&",
            Self::Reference => "&",
            Self::RvalueReference => "&&",
        }
    }
}

/// A free function marked `SCRIPT_EXPORT`.
#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Export {
    pub module: String,
    #[schemars(with = "String")]
    #[borsh(serialize_with = "write_path", deserialize_with = "read_path")]
    pub header: Utf8PathBuf,
    /// The function's qualified C++ name.
    pub cpp: CppSpelling,
    #[serde(flatten)]
    pub function: Function,
}
