//! What a parse finds, before any reference is resolved or any specifier read.
//!
//! Nothing here may depend on what comes later in the translation unit, since the findings of a
//! cached prefix are joined with those of a fresh parse of the rest. So types refer to one another
//! by canonical spelling alone.

mod library;

pub use library::{
    LibraryForm, LibraryFunction, LibraryName, LibraryType, LibraryVariable, ParsedLibrary,
};

use crate::{Access, GeneratedBody, Receiver, Scalar, TypeKind, VirtualFunction};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Diagnostic, Note, Span};
use serde::{Deserialize, Serialize};
use std::{ops::Range, sync::Arc};

/// How many instances of templates may lie between one and a type that is not one. A template can
/// use ever larger instances of itself.
pub const MAX_INSTANCE_DEPTH: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declarations {
    /// One for each marked header that was entered.
    pub headers: Vec<ParsedHeader>,
    /// The members of each struct or class that something marked names. Of two with one key, the
    /// first counts.
    pub records: Vec<ParsedRecord>,
    /// For each [`CppType::spelling`].
    pub shapes: Vec<(Arc<str>, Shape)>,
    pub errors: Vec<ClangError>,
    pub libraries: Vec<ParsedLibrary>,
}

impl Declarations {
    pub fn append(&mut self, later: Self) {
        self.headers.extend(later.headers);
        self.records.extend(later.records);
        self.shapes.extend(later.shapes);
        self.errors.extend(later.errors);
        self.libraries.extend(later.libraries);
    }

    /// Whether a clang error may have changed something that is marked.
    pub fn is_spoilt(&self) -> bool {
        let is_tainted = |declared: &DeclarationInfo| !declared.taints.is_empty();
        let spoils_header = |header: &ParsedHeader| {
            header.types.iter().any(|marked| is_tainted(&marked.declared))
                || header.exports.iter().any(|export| is_tainted(&export.method.declared))
                || header.exported_variables.iter().any(|it| is_tainted(&it.variable.declared))
                || header.problems.iter().any(Diagnostic::is_error)
        };
        let spoils_record = |record: &ParsedRecord| {
            record.layout.is_err()
                || !record.problems.is_empty()
                || !record.taints.is_empty()
                || record.methods.iter().chain(&record.getters).any(|it| is_tainted(&it.declared))
                || record.statics.iter().any(|variable| is_tainted(&variable.declared))
        };
        self.errors.iter().any(|error| error.effect == ErrorEffect::Unknown)
            || self.headers.iter().any(spoils_header)
            || self.records.iter().any(spoils_record)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ParsedHeader {
    pub path: Utf8PathBuf,
    /// What the preprocessor skipped.
    pub inactive: Vec<Range<usize>>,
    pub types: Vec<MarkedType>,
    pub exports: Vec<ParsedExport>,
    pub exported_variables: Vec<ExportedVariable>,
    pub classes: Vec<ParsedClass>,
    /// Each `PROPERTY()` that stands before an enumerator.
    pub enumerator_markers: Vec<Span>,
    /// Markers that mark nothing, or what cannot be reflected.
    pub problems: Vec<Diagnostic>,
}

/// A marker and its unread arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marked {
    pub span: Span,
    pub arguments: Vec<u8>,
    pub arguments_start: usize,
}

/// What every declaration has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeclarationInfo {
    pub name: String,
    /// What a macro of `windows.h` makes of the name, such as `DrawTextW` of `DrawText`.
    pub name_after_macro: Option<String>,
    /// Of the name.
    pub span: Span,
    pub marker: Option<Marked>,
    pub doc: Option<String>,
    /// Clang errors that make what was read of it unreliable.
    pub taints: Vec<Taint>,
}

/// A declaration with `REFLECT()`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MarkedType {
    pub declared: DeclarationInfo,
    /// With its namespaces and enclosing classes.
    pub qualified: String,
    pub public: bool,
    pub is_alias: bool,
    pub form: TypeForm,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TypeForm {
    Record {
        key: RecordKey,
        ty: CppType,
    },
    Enum(ParsedEnum),
    Template,
    /// An alias of something that is neither a record nor an enum, or one that did not parse.
    Unusable {
        spelling: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedEnum {
    pub spelling: String,
    pub underlying: Scalar,
    pub align: u64,
    pub enumerators: Vec<(DeclarationInfo, i128)>,
}

/// Any class or class template that a marked header defines, marked or not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedClass {
    /// Without template arguments.
    pub qualified: String,
    pub span: Span,
    /// `REFLECT()` stands on it.
    pub reflected: bool,
    pub is_template: bool,
    pub body: Option<(GeneratedBody, Span)>,
    /// Where a `GENERATED_BODY()` would go: just after the opening brace.
    pub body_offset: Option<usize>,
    /// Its `PROPERTY()` and `FUNCTION()` markers.
    pub member_markers: Vec<Span>,
    /// The instances of templates that a copy of it copies, unless it cannot be copied at all.
    pub copies: Option<Vec<CppType>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedExport {
    pub qualified: String,
    pub method: ParsedMethod,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExportedVariable {
    pub qualified: String,
    pub variable: Variable,
}

/// A static field, a variable in a namespace, or an enumerator of an enum without a name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub declared: DeclarationInfo,
    pub access: Access,
    pub ty: VariableType,
    pub is_thread_local: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum VariableType {
    Declared(CppType),
    /// An integer type that holds every value of its enum.
    Enumerator(Scalar),
}

/// A record, and which of its members were read.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RecordKey {
    pub spelling: String,
    pub selection: Selection,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Selection {
    pub marked: bool,
    pub all_fields: bool,
    /// Methods by name, marked or not.
    pub methods: Vec<String>,
}

impl Selection {
    pub const MARKED: Self = Self { marked: true, all_fields: false, methods: Vec::new() };
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedRecord {
    pub key: RecordKey,
    pub kind: TypeKind,
    /// The name in the definition that it comes from.
    pub definition: Option<Span>,
    /// Size and alignment, or why it has none.
    pub layout: Result<(u64, u64), String>,
    pub polymorphic: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    /// As [`TypeDef::cannot_be_a_base`](crate::TypeDef::cannot_be_a_base).
    pub cannot_be_a_base: bool,
    /// As [`TypeDef::constructible`](crate::TypeDef::constructible).
    pub constructible: bool,
    /// As [`TypeDef::lacks_default_constructor`](crate::TypeDef::lacks_default_constructor).
    pub lacks_default_constructor: bool,
    /// It is read only where [`Selection::marked`] is set.
    pub plainness: Plainness,
    /// As [`TypeDef::forward_declaration`](crate::TypeDef::forward_declaration).
    pub forward_declaration: Option<String>,
    /// It has a `GENERATED_BODY()`, so generated code is its friend.
    pub has_body: bool,
    /// As [`ParsedClass::copies`].
    pub copies: Option<Vec<CppType>>,
    /// It is read only where [`Selection::marked`] is set.
    pub inline_members: InlineMembers,
    /// As [`TypeDef::is_range`](crate::TypeDef::is_range).
    pub is_range: bool,
    /// Those that it declares, marked or not.
    pub virtuals: Vec<VirtualFunction>,
    /// For its fields.
    pub definitions: Definitions,
    /// The public ones.
    pub bases: Vec<BaseClass>,
    /// The spellings of the others. They are read only where [`Selection::marked`] is set.
    pub non_public_bases: Vec<String>,
    /// The first of its direct bases that may have properties which the tables cannot reach.
    pub hidden_base: Option<HiddenBase>,
    pub fields: Vec<ParsedField>,
    pub statics: Vec<Variable>,
    /// The methods that `PROPERTY()` marks.
    pub getters: Vec<ParsedMethod>,
    /// Those of its other members that may hold raw pointers outside its own bytes.
    pub pointer_holders: Vec<PointerHolder>,
    /// Its unmarked fields that own objects through smart pointers.
    pub owning_fields: Vec<OwningField>,
    /// Its own fields that have no marker.
    pub unmarked: crate::Unmarked,
    /// The classes that its fields have raw pointers or references to, in containers too.
    pub pointees: Vec<CppType>,
    pub methods: Vec<ParsedMethod>,
    /// The instances that `Instantiate` asks for in vain.
    pub problems: Vec<Diagnostic>,
    pub taints: Vec<Taint>,
}

/// What decides whether another language can hold a record as its bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Plainness {
    /// As [`TypeDef::trivial`](crate::TypeDef::trivial).
    pub trivial: bool,
    /// As [`TypeDef::trivially_copyable`](crate::TypeDef::trivially_copyable).
    pub trivially_copyable: bool,
    /// As [`TypeDef::declares_special_members`](crate::TypeDef::declares_special_members).
    pub declares_special_members: bool,
    /// How many named fields it declares, marked or not, with those of its anonymous members.
    pub field_count: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BaseClass {
    pub ty: CppType,
    pub is_virtual: bool,
    /// Its own bases, and its methods of the names that the derived class asked for.
    pub key: RecordKey,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedField {
    pub declared: DeclarationInfo,
    pub access: Access,
    pub ty: CppType,
    pub bit_offset: u64,
    pub bit_width: Option<u32>,
    pub size: u64,
    /// That of its type, which packing may not honour.
    pub align: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedMethod {
    pub declared: DeclarationInfo,
    pub access: Access,
    pub is_constructor: bool,
    pub receiver: Receiver,
    pub is_virtual: bool,
    pub is_pure: bool,
    pub is_noexcept: bool,
    pub is_lvalue_qualified: bool,
    pub is_inline: bool,
    pub is_defaulted: bool,
    pub parameters: Vec<ParsedParameter>,
    pub result: CppType,
    /// It is the instance of a function template for this type.
    pub template_argument: Option<CppType>,
    /// The methods of its name and class that are not read themselves.
    pub unread_overloads: Vec<UnreadOverload>,
    /// For the types that it passes by value.
    pub definitions: Definitions,
    /// Why generated code cannot call it, as words that follow "it".
    pub uncallable: Option<String>,
}

impl ParsedMethod {
    /// One of the reasons in `uncallable`.
    pub const VARIADIC: &str = "takes `...`";
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnreadOverload {
    pub receiver: Receiver,
    pub parameters: Vec<CppType>,
    /// How many of them have no default argument.
    pub required: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedParameter {
    pub name: String,
    pub span: Span,
    pub ty: CppType,
    pub default: Option<String>,
    pub array: ArraySyntax,
}

/// Whether a parameter that is passed as a pointer is declared as an array.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArraySyntax {
    None,
    Unbounded,
    Bounded(u64),
    /// It is an array on some systems.
    VaList,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum HiddenBase {
    NotPublic(String),
    /// As the template spells it.
    Computed(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PointerHolder {
    pub name: String,
    pub access: Access,
    /// It has a name, and every type in it is defined.
    pub can_be_read: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwningField {
    pub name: String,
    pub access: Access,
}

/// For each special member that the compiler would define inline, the instances of templates among
/// the parts that it works on, and the targets that those may own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct InlineMembers {
    /// By the default constructor.
    pub constructs: Vec<CppType>,
    /// By the copy constructor and the copy assignment.
    pub copies: Vec<CppType>,
    /// By the move constructor and the move assignment.
    pub moves: Vec<CppType>,
    pub destroys: Vec<CppType>,
}

/// Each class or class template in some types, by qualified name, with the file that has defined it
/// so far.
pub type Definitions = Vec<(String, Option<Utf8PathBuf>)>;

/// A canonical C++ type.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CppType {
    /// Without the outermost `const`.
    pub spelling: Arc<str>,
    pub is_const: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Shape {
    Void,
    Scalar(Scalar),
    /// `char` or `char8_t`.
    Character(Scalar),
    Enum(Scalar),
    Record,
    /// An instance of the class template with this qualified name.
    Instance {
        template: String,
        arguments: Vec<TemplateArgument>,
    },
    Pointer(CppType),
    Reference(CppType),
    RvalueReference(CppType),
    Array(CppType, u64),
    Function {
        result: CppType,
        parameters: Vec<CppType>,
    },
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TemplateArgument {
    Type(CppType),
    Integer(i128),
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClangError {
    pub span: Option<Span>,
    pub message: String,
    pub notes: Vec<Note>,
    pub effect: ErrorEffect,
    /// For a redefinition: the file and the name's offset of each earlier declaration. Clang keeps
    /// that one, so code after the error does not get the meaning that its author gave the name.
    pub clashes_with: Vec<(Utf8PathBuf, usize)>,
    /// The step of the unit in which it arose.
    pub step: usize,
}

/// What a clang error can have done to the result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ErrorEffect {
    /// It comes from the preprocessor or lies in no declaration, so its reach is unknown.
    Unknown,
    /// It lies in a function body, a member initialiser or an assertion.
    None,
    /// The declaration whose name stands at this offset of the error's file may be misread.
    Taints(usize),
}

/// A clang error that a declaration depends on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Taint {
    pub error: ClangError,
    /// The member or base that leads to the error, unless that lies in the declaration itself.
    pub through: Option<(String, Span)>,
}
