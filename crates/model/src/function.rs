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
    /// What reflection and scripts call it. That is `cpp_name`, unless it has a `Name`.
    pub name: String,
    /// As C++ calls it, so `operator+` for an operator. A constructor has its class's own name.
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
    /// It is declared with `&` after its parameters.
    #[serde(rename = "lvalue_qualified")]
    pub is_lvalue_qualified: bool,
    pub parameters: Vec<Parameter>,
    /// `None` for `void` and for a constructor.
    pub result: Option<Value>,
    pub metadata: Metadata,
    /// It is no function of C++, but stands for a use of the variable `cpp_name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accessor: Option<Accessor>,
    /// It reads a variable that all threads share, so a script may remember where that lies.
    #[serde(skip)]
    pub reads_shared_variable: bool,
    /// It is the instance of a function template for this type, which `cpp_name` spells out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template_argument: Option<Type>,
    /// What scripts call in its place, if it has lists or is a three-way comparison.
    #[serde(skip)]
    pub script_forms: Vec<Function>,
    /// It is set in such a form.
    #[serde(skip)]
    pub stand_in: Option<StandIn>,
    /// The functions of its name and class that are not reflected. They can make a call ambiguous.
    #[serde(skip)]
    pub unmarked_overloads: Vec<crate::Candidate>,
}

/// What a function does with the static field, the constant or the variable that it stands for.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Accessor {
    Read,
    /// It reads one that never changes.
    ReadConstant,
    Write,
}

impl Accessor {
    pub fn verb(self) -> &'static str {
        if self == Self::Write { "set" } else { "get" }
    }
}

/// What decides whether a derived class can override a virtual function and fall back on it.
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
    /// Its entry point is generated, and calls this.
    pub fn hookable_body(&self) -> Option<String> {
        self.metadata
            .value(crate::HOOKED_THROUGH)
            .filter(|how| how.is_empty())
            .map(|_| Self::body_name(&self.cpp_name))
    }

    /// The names in a specifier such as `ScriptNoKeep = "Target, Other"`.
    pub fn listed_names(&self, key: SpecifierKey<Valued>) -> impl Iterator<Item = &str> {
        let names = self.metadata.value(key).unwrap_or_default().split(',');
        names.map(str::trim).filter(|name| !name.is_empty())
    }

    /// Whether it has the specifier, with this parameter's name or with no name at all.
    pub fn names_parameter(&self, key: SpecifierKey<Valued>, parameter: &Parameter) -> bool {
        self.metadata.value(key) == Some("")
            || self.listed_names(key).any(|name| name == parameter.name)
    }

    /// Whether the two have the same parameters, and are called on the same kind of object.
    pub fn takes_the_same_as(&self, other: &Self) -> bool {
        let (own, theirs) = (self.candidate(), other.candidate());
        own.receiver == theirs.receiver && own.parameters == theirs.parameters
    }

    /// Whether it overrides `further`, which is a virtual function of a base.
    pub fn overrides(&self, further: &Self) -> bool {
        self.cpp_name == further.cpp_name && self.takes_the_same_as(further)
    }

    /// The start of one of its `script_forms`. Scripts can neither override nor hook that.
    pub fn form(&self) -> Self {
        let mut form = Self { is_virtual: false, is_pure: false, ..self.clone() };
        form.metadata.remove(crate::HOOKED_THROUGH);
        form
    }

    /// Itself, and then its `script_forms`.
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
    /// A static function, a free function or a constructor.
    None,
    Const,
    Mutable,
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Parameter {
    /// Empty where the declaration gives none.
    pub name: String,
    #[serde(skip)]
    pub span: Span,
    #[serde(flatten)]
    pub value: Value,
    /// The default argument as written, for people to read. It means something only in its own
    /// scope, so generated code leaves the argument out and lets the compiler supply it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    #[serde(skip)]
    pub elements: Elements,
    /// It is a reference to an object, and the function's class has a member that could store it.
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
    /// Without the reference and the outermost `const`, which `passing` gives.
    pub cpp: CppSpelling,
    pub passing: Passing,
    /// The C++ of `type` at each depth. A model that an earlier release stored lacks it.
    #[serde(default)]
    pub spelling: Spelling,
    /// It is opaque, and copying it would not compile although C++'s traits may say that it does.
    #[serde(skip)]
    pub is_move_only: bool,
}

impl Value {
    /// Of a C++ type that has no parts.
    pub fn plain(ty: Type, cpp: impl Into<String>, passing: Passing) -> Self {
        let spelling = Spelling::plain(cpp);
        Self { ty, cpp: spelling.cpp.clone(), passing, spelling, is_move_only: false }
    }

    /// Of an instance of a template that has one argument.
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
    /// What follows the type in C++.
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
    /// With its namespaces.
    pub cpp: CppSpelling,
    #[serde(flatten)]
    pub function: Function,
}
