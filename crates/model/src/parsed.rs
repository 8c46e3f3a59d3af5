//! The declarations that a parse finds, before any reference is resolved or any specifier is read.
//!
//! Nothing here may depend on later code in the translation unit, since the output of a cached
//! prefix is joined with that of a fresh parse of the rest. Types therefore refer to one another by
//! canonical spelling alone.

mod library;

pub use library::{
    LibraryForm, LibraryFunction, LibraryName, LibraryType, LibraryVariable, ParsedLibrary,
};

use crate::{Access, GeneratedBody, Receiver, Scalar, TypeKind, VirtualFunction};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Diagnostic, Note, Span};
use serde::{Deserialize, Serialize};
use std::{ops::Range, sync::Arc};

/// The limit on the number of template instances between an instance and a type that is not one. A
/// template can use ever larger instances of itself.
pub const MAX_INSTANCE_DEPTH: usize = 8;

/// Everything that a parse found in some consecutive sections of a translation unit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declarations {
    /// An entry for each marked header that was entered.
    pub headers: Vec<ParsedHeader>,
    /// The members of each struct or class that a marked declaration names. If two records have the
    /// same key, the first one applies.
    pub records: Vec<ParsedRecord>,
    /// The structure of the type for each [`CppType::spelling`].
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

    /// Returns whether a clang error may have changed a marked declaration.
    pub fn is_tainted(&self) -> bool {
        let has_taints = |declared: &DeclarationInfo| !declared.taints.is_empty();
        let taints_header = |header: &ParsedHeader| {
            header.types.iter().any(|marked| has_taints(&marked.declared))
                || header.exports.iter().any(|export| has_taints(&export.method.declared))
                || header.exported_variables.iter().any(|it| has_taints(&it.variable.declared))
                || header.problems.iter().any(Diagnostic::is_error)
        };
        let taints_record = |record: &ParsedRecord| {
            record.layout.is_err()
                || !record.problems.is_empty()
                || !record.taints.is_empty()
                || record.methods.iter().chain(&record.getters).any(|it| has_taints(&it.declared))
                || record.statics.iter().any(|variable| has_taints(&variable.declared))
        };
        self.errors.iter().any(|error| error.effect == ErrorEffect::Unknown)
            || self.headers.iter().any(taints_header)
            || self.records.iter().any(taints_record)
    }
}

/// The marked declarations of one header.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ParsedHeader {
    pub path: Utf8PathBuf,
    /// The ranges that the preprocessor skipped.
    pub inactive: Vec<Range<usize>>,
    pub types: Vec<MarkedType>,
    pub exports: Vec<ParsedExport>,
    pub exported_variables: Vec<ExportedVariable>,
    pub classes: Vec<ParsedClass>,
    /// Each `PROPERTY()` that marks an enumerator.
    pub enumerator_markers: Vec<Span>,
    /// Diagnostics for markers that mark nothing, or that mark something which cannot be reflected.
    pub problems: Vec<Diagnostic>,
}

/// A marker and the unparsed text of its arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marked {
    pub span: Span,
    pub arguments: Vec<u8>,
    pub arguments_start: usize,
}

/// The data that every declaration has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeclarationInfo {
    pub name: String,
    /// The name after a macro of `windows.h` has changed it, such as `DrawTextW` for `DrawText`.
    pub name_after_macro: Option<String>,
    /// The span of the name.
    pub span: Span,
    pub marker: Option<Marked>,
    pub doc: Option<String>,
    /// The clang errors that make this declaration unreliable.
    pub taints: Vec<Taint>,
}

/// A declaration with `REFLECT()`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MarkedType {
    pub declared: DeclarationInfo,
    /// The name with its namespaces and enclosing classes.
    pub qualified: String,
    pub public: bool,
    pub is_alias: bool,
    pub form: TypeForm,
}

/// The kind of declaration that a `REFLECT()` marks.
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
    /// The qualified name, without template arguments.
    pub qualified: String,
    pub span: Span,
    /// The class is marked with `REFLECT()`.
    pub reflected: bool,
    pub is_template: bool,
    pub body: Option<(GeneratedBody, Span)>,
    /// The offset just after the opening brace, where a `GENERATED_BODY()` can be inserted.
    pub body_offset: Option<usize>,
    /// Its `PROPERTY()` and `FUNCTION()` markers.
    pub member_markers: Vec<Span>,
    /// The template instances that a copy of the class copies, or `None` if it cannot be copied.
    pub copies: Option<Vec<CppType>>,
}

/// A free function that is marked `SCRIPT_EXPORT`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedExport {
    pub qualified: String,
    pub method: ParsedMethod,
}

/// A variable that is marked `SCRIPT_EXPORT`.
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
    /// An enumerator, with an integer type that can represent every value of its enum.
    Enumerator(Scalar),
}

/// Identifies a record, and which of its members were read.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RecordKey {
    pub spelling: String,
    pub selection: Selection,
}

/// The members to read from a record.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Selection {
    pub marked: bool,
    pub all_fields: bool,
    /// The names of methods to read, marked or not.
    pub methods: Vec<String>,
}

impl Selection {
    pub const MARKED: Self = Self { marked: true, all_fields: false, methods: Vec::new() };
}

/// A struct, class or union, with the members that its key selects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParsedRecord {
    pub key: RecordKey,
    pub kind: TypeKind,
    /// The span of the name in the record's definition.
    pub definition: Option<Span>,
    /// The size and alignment, or the reason why the record has none.
    pub layout: Result<(u64, u64), String>,
    pub polymorphic: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    /// See [`TypeDef::cannot_be_a_base`](crate::TypeDef::cannot_be_a_base).
    pub cannot_be_a_base: bool,
    /// See [`TypeDef::constructible`](crate::TypeDef::constructible).
    pub constructible: bool,
    /// See [`TypeDef::lacks_default_constructor`](crate::TypeDef::lacks_default_constructor).
    pub lacks_default_constructor: bool,
    /// This is read only if [`Selection::marked`] is set.
    pub plainness: Plainness,
    /// See [`TypeDef::forward_declaration`](crate::TypeDef::forward_declaration).
    pub forward_declaration: Option<String>,
    /// The record has a `GENERATED_BODY()`, so generated code is its friend.
    pub has_body: bool,
    /// See [`ParsedClass::copies`].
    pub copies: Option<Vec<CppType>>,
    /// This is read only if [`Selection::marked`] is set.
    pub inline_members: InlineMembers,
    /// See [`TypeDef::is_range`](crate::TypeDef::is_range).
    pub is_range: bool,
    /// The virtual functions that the record declares, marked or not.
    pub virtuals: Vec<VirtualFunction>,
    /// The files that define the template instances among its fields, and their arguments.
    pub definitions: Definitions,
    /// The public bases.
    pub bases: Vec<BaseClass>,
    /// The spellings of the other bases. They are read only if [`Selection::marked`] is set.
    pub non_public_bases: Vec<String>,
    /// The first direct base that may have properties which the tables cannot access.
    pub hidden_base: Option<HiddenBase>,
    pub fields: Vec<ParsedField>,
    pub statics: Vec<Variable>,
    /// The methods that `PROPERTY()` marks.
    pub getters: Vec<ParsedMethod>,
    /// The unmarked members that may store raw pointers outside the object's own bytes.
    pub pointer_holders: Vec<PointerHolder>,
    /// Its unmarked fields that own objects through smart pointers.
    pub owning_fields: Vec<OwningField>,
    /// Its own fields that have no marker.
    pub unmarked: crate::Unmarked,
    /// The classes that its fields have raw pointers or references to, in containers too.
    pub pointees: Vec<CppType>,
    pub methods: Vec<ParsedMethod>,
    /// Diagnostics for the instances in `Instantiate` that could not be made.
    pub problems: Vec<Diagnostic>,
    pub taints: Vec<Taint>,
}

/// The facts that decide whether another language can store a record as plain bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Plainness {
    /// See [`TypeDef::trivial`](crate::TypeDef::trivial).
    pub trivial: bool,
    /// See [`TypeDef::trivially_copyable`](crate::TypeDef::trivially_copyable).
    pub trivially_copyable: bool,
    /// See [`TypeDef::declares_special_members`](crate::TypeDef::declares_special_members).
    pub declares_special_members: bool,
    /// The number of named fields, marked or not, including those of anonymous members.
    pub field_count: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BaseClass {
    pub ty: CppType,
    pub is_virtual: bool,
    /// The base's record, which has its own bases and the methods that the derived class asked for.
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
    /// The alignment of the field's type, which packing may not honour.
    pub align: u64,
}

/// A member function, a constructor or a free function.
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
    /// For an instance of a function template, the template argument.
    pub template_argument: Option<CppType>,
    /// The overloads in its class that were not read as methods themselves.
    pub unread_overloads: Vec<UnreadOverload>,
    /// The files that define the classes which it passes by value.
    pub definitions: Definitions,
    /// The reason why generated code cannot call it, in words that follow "it".
    pub uncallable: Option<String>,
}

impl ParsedMethod {
    /// One of the reasons in `uncallable`.
    pub const VARIADIC: &str = "takes `...`";
}

/// The signature of an overload that is not reflected.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnreadOverload {
    pub receiver: Receiver,
    pub parameters: Vec<CppType>,
    /// The number of parameters that have no default argument.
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
    /// A `va_list`, which is an array on some systems.
    VaList,
}

/// A base class that may have properties which the generated tables cannot access.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum HiddenBase {
    NotPublic(String),
    /// A base that a template computes, as the template spells it.
    Computed(String),
}

/// An unmarked member that may store raw pointers outside its object's own bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PointerHolder {
    pub name: String,
    pub access: Access,
    /// The member has a name, and every type in it is complete.
    pub can_be_read: bool,
}

/// An unmarked field that owns objects through smart pointers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwningField {
    pub name: String,
    pub access: Access,
}

/// The types that a class's implicit special members need. Each list has the template instances
/// among the bases and fields, and the targets that those may own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct InlineMembers {
    /// The types that the default constructor needs.
    pub constructs: Vec<CppType>,
    /// The types that the copy constructor and the copy assignment need.
    pub copies: Vec<CppType>,
    /// The types that the move constructor and the move assignment need.
    pub moves: Vec<CppType>,
    pub destroys: Vec<CppType>,
}

/// The qualified name of each class or class template in some types, with the file that defines it,
/// if the parse had seen a definition at that point.
pub type Definitions = Vec<(String, Option<Utf8PathBuf>)>;

/// A canonical C++ type.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CppType {
    /// The spelling without the outermost `const`.
    pub spelling: Arc<str>,
    pub is_const: bool,
}

/// The structure of a canonical C++ type, one level deep.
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

/// An error that clang reported, with its effect on the result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClangError {
    pub span: Option<Span>,
    pub message: String,
    pub notes: Vec<Note>,
    pub effect: ErrorEffect,
    /// For a redefinition, the file and the name's offset of each earlier declaration. Clang keeps
    /// the earlier one, so code after the error does not get the meaning that its author intended.
    pub clashes_with: Vec<(Utf8PathBuf, usize)>,
    /// The section of the main file in which the error arose.
    pub section: usize,
}

/// The effect that a clang error can have on the result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ErrorEffect {
    /// The error comes from the preprocessor or is outside any declaration, so it may affect
    /// anything.
    Unknown,
    /// The error is in a function body, a member initialiser or an assertion.
    None,
    /// The declaration whose name is at this offset of the error's file may be misread.
    Taints(usize),
}

/// A clang error that a declaration depends on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Taint {
    pub error: ClangError,
    /// The member or base through which it depends on the error, or `None` if the error is in the
    /// declaration itself.
    pub through: Option<(String, Span)>,
}
