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
    /// The path of the header whose generated source describes the type. For a template instance,
    /// that is the first header of the module to use it.
    #[schemars(with = "String")]
    #[borsh(serialize_with = "write_path", deserialize_with = "read_path")]
    pub header: Utf8PathBuf,
    pub cpp: CppSpelling,
    pub origin: TypeOrigin,
    /// Code at namespace scope can name the type, because it is not a private or protected member
    /// of a class.
    pub public: bool,
    pub size: u64,
    pub align: u64,
    pub polymorphic: bool,
    #[serde(rename = "abstract")]
    pub is_abstract: bool,
    /// The class is `final`. This is known only for a polymorphic class.
    #[serde(rename = "final")]
    pub is_final: bool,
    /// The class has a final destructor or a flexible array member. This is known only for a class
    /// with a reflected constructor.
    #[serde(skip)]
    pub cannot_be_a_base: bool,
    /// This is false if copying does not compile, even if C++'s traits say that it would, as with a
    /// `std::vector<std::unique_ptr<T>>` member.
    pub copyable: bool,
    /// This is false if moving does not compile, as with an implicit move of a `std::unique_ptr` to
    /// an incomplete class.
    pub movable: bool,
    /// This is false if destroying an object does not compile.
    pub destructible: bool,
    /// This is false if `T()` is known not to compile, or if nothing may destroy an object.
    pub constructible: bool,
    /// `T()` is known not to compile, even in the class's own member functions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_default_constructor: bool,
    /// The type is plain old data: trivial to construct, copy and destroy, and of standard layout.
    pub trivial: bool,
    /// The type is known to be copyable as bytes. Unlike a trivial type, it may have constructors
    /// and member initialisers.
    pub trivially_copyable: bool,
    /// The class declares a destructor, or a constructor or an assignment that copies or moves.
    #[serde(skip)]
    pub declares_special_members: bool,
    /// The class declares a field that is not among its properties.
    pub has_unreflected_fields: bool,
    #[serde(skip)]
    pub unmarked_pointers: UnmarkedPointers,
    /// The fields that are not properties, own objects through smart pointers, and can be read by
    /// generated code.
    #[serde(skip)]
    pub unmarked_owners: Vec<String>,
    /// The fields that are not properties, including those of unreflected bases.
    #[serde(skip)]
    pub unmarked: crate::Unmarked,
    /// The class has public methods named `size`, `begin` and `end`, its own or inherited.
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
    /// The C++ type of each public base, at any depth, that an object contains more than once.
    #[serde(skip)]
    pub repeated_bases: Vec<CppSpelling>,
    /// The C++ type of each public base that is not reflected, at any depth.
    pub unreflected_bases: Vec<CppSpelling>,
    /// The C++ type of each direct base that is private or protected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub non_public_bases: Vec<CppSpelling>,
    /// Its own properties, without inherited ones.
    pub properties: Vec<Property>,
    /// Its own static fields and constants.
    pub statics: Vec<Property>,
    /// Its own functions, without inherited ones. Overloads share a name.
    pub functions: Vec<Function>,
    /// Its virtual functions, marked or not. For each name and number of parameters, they come from
    /// the nearest class that declares any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub virtuals: Vec<VirtualFunction>,
    /// The constructors that are marked `FUNCTION()`.
    pub constructors: Vec<Function>,
    /// The underlying integer type of an enum.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub underlying: Option<Scalar>,
    pub enumerators: Vec<Enumerator>,
}

/// Where a class may store raw pointers that are neither in its own bytes nor in its properties.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum UnmarkedPointers {
    /// The pointers are in the fields with these names, which generated code can read.
    In(Vec<String>),
    Unknown,
}

impl TypeDef {
    /// Creates a public type that has no size, metadata or members yet.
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
            repeated_bases: Vec::new(),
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

    /// Returns the functions and constructors, their script forms, and the accessors of static
    /// fields.
    pub fn all_functions(&self) -> impl Iterator<Item = &Function> {
        let declared = self.functions.iter().chain(&self.constructors);
        let accessors = self.statics.iter().flat_map(|property| &property.static_accessors);
        declared.flat_map(Function::with_forms).chain(accessors)
    }

    /// Returns whether generated code may copy an object of this type.
    pub fn may_copy(&self) -> bool {
        self.copyable && !self.metadata.has(keys::NO_COPY)
    }

    /// Returns whether the type is abstract in C++, or has the `Abstract` specifier.
    pub fn never_constructed(&self) -> bool {
        self.is_abstract || self.metadata.has(keys::ABSTRACT)
    }

    /// Returns each base in `found` once, except those that an object of this type contains more
    /// than once. A cast to those would be ambiguous. `found` has an entry for each path to a base,
    /// with the base's C++ type.
    pub fn unambiguous_bases(&self, found: &[(Base, &str)]) -> Vec<Base> {
        let mut kept = Vec::new();
        for (base, cpp) in found {
            // A Broma class has no `repeated_bases`, but two paths always lead to two copies unless
            // both are virtual.
            let mut paths = found.iter().filter(|(other, _)| other.name == base.name);
            let may_be_one = paths.clone().count() == 1 || paths.all(|(it, _)| it.is_virtual);
            let is_repeated = self.repeated_bases.iter().any(|it| it.as_str() == *cpp);
            if may_be_one && !is_repeated && !kept.contains(base) {
                kept.push(base.clone());
            }
        }
        kept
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

/// The reason why a type is reflected.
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
    /// The path to this base includes a virtual base, so its offset depends on the object.
    #[serde(rename = "virtual")]
    pub is_virtual: bool,
}

#[derive(
    Clone, Debug, PartialEq, Hash, Serialize, JsonSchema, BorshSerialize, BorshDeserialize,
)]
pub struct Enumerator {
    pub name: String,
    /// The value, which may be any `int64_t` or `uint64_t`.
    pub value: i128,
    pub metadata: Metadata,
    /// Code in the enum's header can safely name the enumerator before this line. From there on, an
    /// `#if` may hide it or a macro may replace its name.
    #[serde(skip)]
    pub nameable_before_line: u32,
}
