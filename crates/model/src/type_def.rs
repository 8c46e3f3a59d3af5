use crate::{
    CppSpelling, Function, Metadata, Property, ReflectedName, Scalar, VirtualFunction, keys,
};
use borsh::{BorshDeserialize, BorshSerialize};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::Span;
use mirrorc_diagnostics::stored::{read_path, write_path};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A reflected struct, class or enum.
#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct TypeDef {
    pub name: ReflectedName,
    #[serde(skip)]
    pub span: Span,
    pub kind: TypeKind,
    pub module: String,
    /// The [`Header::path`](crate::Header::path) whose generated source describes it. For a
    /// template instance, that is the first header of the module to use it.
    #[schemars(with = "String")]
    #[borsh(serialize_with = "write_path", deserialize_with = "read_path")]
    pub header: Utf8PathBuf,
    pub cpp: CppSpelling,
    pub origin: TypeOrigin,
    /// Code at namespace scope can name it: it is not a private or protected member of a class.
    pub public: bool,
    pub size: u64,
    pub align: u64,
    pub polymorphic: bool,
    #[serde(rename = "abstract")]
    pub is_abstract: bool,
    /// Known only of a polymorphic class.
    #[serde(rename = "final")]
    pub is_final: bool,
    /// It has a final destructor or a flexible array member. This is known only of a class with a
    /// reflected constructor.
    #[serde(skip)]
    pub cannot_be_a_base: bool,
    /// False where copying does not compile although C++'s own traits may say that it does, as
    /// with a `std::vector<std::unique_ptr<T>>` member.
    pub copyable: bool,
    /// False where the same is so of moving, as with an implicit move of a `std::unique_ptr` to a
    /// class that is only declared.
    pub movable: bool,
    /// False where the same is so of the destructor.
    pub destructible: bool,
    /// False where it is known that `T()` does not compile, or that nothing may destroy one.
    pub constructible: bool,
    /// It is known that `T()` does not compile even in its own member functions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_default_constructor: bool,
    /// It is plain old data: trivial to construct, copy and destroy, and of standard layout.
    pub trivial: bool,
    /// It is known that copying its bytes copies it. Unlike a trivial type, it may have
    /// constructors and member initialisers.
    pub trivially_copyable: bool,
    /// It declares a destructor, or a constructor or an assignment that copies or moves.
    #[serde(skip)]
    pub declares_special_members: bool,
    /// It declares a field that is not among its properties.
    pub has_unreflected_fields: bool,
    #[serde(skip)]
    pub unmarked_pointers: UnmarkedPointers,
    /// The fields that are no properties, own objects through smart pointers, and can be read by
    /// generated code.
    #[serde(skip)]
    pub unmarked_owners: Vec<String>,
    /// With the fields of its bases that are not reflected.
    #[serde(skip)]
    pub unmarked: crate::Unmarked,
    /// It has public methods named `size`, `begin` and `end`, its own or inherited.
    #[serde(skip)]
    pub is_range: bool,
    /// A save would lose data that nobody chose to leave out.
    #[serde(skip)]
    pub hides_data: bool,
    /// C++ that declares it at global scope, such as `namespace Game { struct FHealth; }`. Only a
    /// struct or class that is marked at its definition, directly in a namespace, has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forward_declaration: Option<String>,
    pub metadata: Metadata,
    /// Its nearest reflected public bases, looking through unreflected ones.
    pub bases: Vec<Base>,
    /// The C++ of each public base that is not reflected, at any depth.
    pub unreflected_bases: Vec<CppSpelling>,
    /// The C++ of each direct base that is private or protected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub non_public_bases: Vec<CppSpelling>,
    /// Its own, not inherited.
    pub properties: Vec<Property>,
    /// Its own static fields and constants.
    pub statics: Vec<Property>,
    /// Its own, not inherited. Overloads share a name.
    pub functions: Vec<Function>,
    /// Marked or not. Of each name and count of parameters, those of the nearest class that has any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub virtuals: Vec<VirtualFunction>,
    /// Those marked `FUNCTION()`.
    pub constructors: Vec<Function>,
    /// The integer type beneath an enum.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub underlying: Option<Scalar>,
    pub enumerators: Vec<Enumerator>,
}

/// Where a class may hold raw pointers that lie neither in its own bytes nor in its properties.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum UnmarkedPointers {
    /// In the fields with these names, which generated code can read.
    In(Vec<String>),
    Unknown,
}

impl TypeDef {
    /// A public one that has no size, metadata or members yet.
    pub fn new(
        name: ReflectedName,
        span: Span,
        kind: TypeKind,
        module: String,
        header: Utf8PathBuf,
        cpp: CppSpelling,
        origin: TypeOrigin,
    ) -> Self {
        Self {
            name,
            span,
            kind,
            module,
            header,
            cpp,
            origin,
            public: true,
            size: 0,
            align: 0,
            polymorphic: false,
            is_abstract: false,
            is_final: false,
            cannot_be_a_base: false,
            copyable: true,
            movable: true,
            destructible: true,
            constructible: true,
            lacks_default_constructor: false,
            trivial: false,
            trivially_copyable: false,
            declares_special_members: false,
            has_unreflected_fields: false,
            unmarked_pointers: UnmarkedPointers::In(Vec::new()),
            unmarked_owners: Vec::new(),
            unmarked: crate::Unmarked::default(),
            is_range: false,
            hides_data: false,
            forward_declaration: None,
            metadata: Metadata::default(),
            bases: Vec::new(),
            unreflected_bases: Vec::new(),
            non_public_bases: Vec::new(),
            properties: Vec::new(),
            statics: Vec::new(),
            functions: Vec::new(),
            virtuals: Vec::new(),
            constructors: Vec::new(),
            underlying: None,
            enumerators: Vec::new(),
        }
    }

    /// Its functions and constructors, with all that scripts call in their place or beside them.
    pub fn all_functions(&self) -> impl Iterator<Item = &Function> {
        let declared = self.functions.iter().chain(&self.constructors);
        let accessors = self.statics.iter().flat_map(|property| &property.static_accessors);
        declared.flat_map(Function::with_forms).chain(accessors)
    }

    /// Whether generated code may copy one.
    pub fn may_copy(&self) -> bool {
        self.copyable && !self.metadata.has(keys::NO_COPY)
    }

    /// In C++, or by its specifier.
    pub fn never_constructed(&self) -> bool {
        self.is_abstract || self.metadata.has(keys::ABSTRACT)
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
pub enum TypeKind {
    Struct,
    Class,
    Enum,
}

/// How a type came to be reflected.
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
pub enum TypeOrigin {
    /// The marker is on its definition.
    Definition,
    /// The marker is on an alias of it.
    Alias,
    /// It is an instance of a marked template.
    Instance,
    /// Only the parser sees this definition. The compiler sees another type of the same name and
    /// size, whose members may differ.
    Stub,
    /// A Broma file describes it, and the compiler sees a generated stand-in. Its size and
    /// alignment are zero where they are not known.
    Broma,
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Base {
    pub name: ReflectedName,
    /// Some step on the way to it is a virtual base, so its offset depends on the object.
    #[serde(rename = "virtual")]
    pub is_virtual: bool,
}

impl Base {
    /// Each of `all` once, less those of which an object has two copies: no cast can choose.
    pub fn unambiguous(all: &[Self]) -> Vec<Self> {
        let mut kept = Vec::new();
        for base in all {
            let mut twins = all.iter().filter(|other| other.name == base.name);
            let is_one = twins.clone().count() == 1 || twins.all(|twin| twin.is_virtual);
            if is_one && !kept.contains(base) {
                kept.push(base.clone());
            }
        }
        kept
    }
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Enumerator {
    pub name: String,
    /// Wide enough for every `int64_t` and every `uint64_t`.
    pub value: i128,
    pub metadata: Metadata,
    /// Code in its header can surely name it before this line. From there on, an `#if` may hide it
    /// or a macro may replace its name.
    #[serde(skip)]
    pub nameable_before_line: u32,
}
