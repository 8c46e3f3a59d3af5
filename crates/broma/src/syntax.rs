//! The syntax tree of a Broma file, which covers all platforms.

pub use crate::platform::Platforms;
use camino::Utf8PathBuf;
use mirrorc_diagnostics::Span;
use mirrorc_model::broma::{COUNTED, DEFAULTED, MethodRole, Platform};
use mirrorc_model::{Metadata, Passing};
use std::{fmt, ops::Range};

/// The attributes that Broma itself has.
pub const ATTRIBUTES: [&str; 6] = ["link", "missing", "depends", "docs", "renamed_from", "since"];
/// The attributes that mirrorc adds.
pub const OWN_ATTRIBUTES: [&str; 6] = [COUNTED, "binary", "length", "entries", "partial", "symbol"];

#[derive(Debug, Default)]
pub struct BromaFile {
    pub path: Utf8PathBuf,
    pub includes: Vec<(String, Range<usize>)>,
    pub classes: Vec<ClassSyntax>,
    pub functions: Vec<FunctionSyntax>,
    pub enums: Vec<EnumSyntax>,
    pub aliases: Vec<Alias>,
    /// The attributes that became metadata under their own name.
    pub attributes: Vec<(String, Range<usize>)>,
    /// The enums of a C++ header that only a compiler can read.
    pub unread_enums: Vec<DeclarationHead>,
    pub is_preset: bool,
}

impl BromaFile {
    pub fn drop_bodies(&mut self) {
        let methods = self.classes.iter_mut().flat_map(|class| &mut class.methods);
        for function in methods.chain(&mut self.functions) {
            if function.body.take_if(|body| body != DEFAULTED).is_some() {
                function.bindings.0.push((Platforms::ALL, Binding::Inline));
            }
        }
    }

    pub fn declared_names(&self) -> impl Iterator<Item = &str> {
        let (classes, enums) = (self.classes.iter(), self.enums.iter());
        let heads = classes.map(|it| &it.head).chain(enums.map(|it| &it.head));
        heads.chain(self.aliases.iter().map(|it| &it.head)).map(|head| head.name.as_str())
    }

    pub fn span(&self, at: &Range<usize>) -> Span {
        Span::new(&self.path, at.clone())
    }
}

/// The parts that every declaration has.
#[derive(Clone, Debug)]
pub struct DeclarationHead {
    /// The name, which is qualified unless it is a member's.
    pub name: String,
    pub at: Range<usize>,
    /// The platforms on which it exists.
    pub platforms: Platforms,
    /// The platforms on which the library exports it.
    pub linked: Platforms,
    /// Its doc comment and its other attributes.
    pub metadata: Metadata,
}

#[derive(Clone, Debug)]
pub struct ClassSyntax {
    pub head: DeclarationHead,
    pub is_struct: bool,
    /// Some field is declared after `private:` or `protected:`.
    pub has_private_field: bool,
    pub bases: Vec<BaseSyntax>,
    pub fields: Vec<FieldSyntax>,
    pub methods: Vec<FunctionSyntax>,
}

#[derive(Clone, Debug)]
pub struct BaseSyntax {
    pub ty: TypeSyntax,
    pub is_virtual: bool,
}

#[derive(Clone, Debug)]
pub struct FieldSyntax {
    pub head: DeclarationHead,
    pub content: FieldContent,
}

impl FieldSyntax {
    pub fn is_padding(&self) -> bool {
        matches!(self.content, FieldContent::Padding(_))
    }
}

#[derive(Clone, Debug)]
pub enum FieldContent {
    Member { ty: TypeSyntax, has_initialiser: bool },
    Static,
    Padding(PlatformValues),
}

#[derive(Clone, Debug)]
pub struct FunctionSyntax {
    pub head: DeclarationHead,
    pub role: MethodRole,
    pub is_static: bool,
    pub is_virtual: bool,
    pub is_const: bool,
    pub is_override: bool,
    pub is_variadic: bool,
    pub result: Option<TypeSyntax>,
    pub parameters: Vec<ParameterSyntax>,
    pub bindings: PlatformValues,
    pub body: Option<String>,
    pub body_line: usize,
}

#[derive(Clone, Debug)]
pub struct ParameterSyntax {
    pub name: String,
    pub ty: TypeSyntax,
    /// The default argument, if it is a literal. Anything else may use a name that the stand-in
    /// lacks.
    pub default: Option<String>,
}

/// The list after `=`, with an address or a size for each platform.
#[derive(Clone, Debug, Default)]
pub struct PlatformValues(pub Vec<(Platforms, Binding)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Number(u64),
    Inline,
}

impl PlatformValues {
    /// Returns the most specific value: `m1` overrides `mac`, which overrides a value for all
    /// platforms.
    pub fn on(&self, platform: Platform) -> Option<Binding> {
        let fitting = self.0.iter().filter(|(platforms, _)| platforms.has(platform));
        fitting.min_by_key(|(platforms, _)| platforms.count()).map(|(_, binding)| *binding)
    }

    pub fn number(&self, platform: Platform) -> Option<u64> {
        match self.on(platform)? {
            Binding::Number(number) => Some(number),
            Binding::Inline => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct EnumSyntax {
    pub head: DeclarationHead,
    pub is_scoped: bool,
    pub underlying: Option<TypeSyntax>,
    pub enumerators: Vec<(DeclarationHead, i128)>,
}

#[derive(Clone, Debug)]
pub struct Alias {
    pub head: DeclarationHead,
    pub ty: TypeSyntax,
    /// It is an `enum Name : Type;`, which has a name of its own in the library.
    pub is_enum: bool,
}

#[derive(Clone, Debug)]
pub struct TypeSyntax {
    pub form: TypeSyntaxKind,
    pub is_const: bool,
    pub at: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum TypeSyntaxKind {
    /// A built-in type has its usual spelling, such as `unsigned int`.
    Named(String, Vec<TypeSyntax>),
    Pointer(Box<TypeSyntax>),
    Reference(Box<TypeSyntax>, Passing),
    Array(Box<TypeSyntax>, u64),
    /// A template argument such as `void(int)`.
    Function(Box<TypeSyntax>, Vec<TypeSyntax>),
    /// A template argument that is a value.
    Number(u64),
}

impl fmt::Display for TypeSyntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |types: &[TypeSyntax]| {
            types.iter().map(TypeSyntax::to_string).collect::<Vec<_>>().join(", ")
        };
        match &self.form {
            TypeSyntaxKind::Named(name, arguments) if arguments.is_empty() => f.write_str(name),
            TypeSyntaxKind::Named(name, arguments) => write!(f, "{name}<{}>", list(arguments)),
            TypeSyntaxKind::Pointer(target) => write!(f, "{target}*"),
            TypeSyntaxKind::Reference(target, Passing::RvalueReference) => write!(f, "{target}&&"),
            TypeSyntaxKind::Reference(target, _) => write!(f, "{target}&"),
            TypeSyntaxKind::Array(element, length) => write!(f, "{element}[{length}]"),
            TypeSyntaxKind::Function(result, parameters) => {
                write!(f, "{result}({})", list(parameters))
            }
            TypeSyntaxKind::Number(number) => write!(f, "{number}"),
        }?;
        f.write_str(if self.is_const { " const" } else { "" })
    }
}

/// Splits `a::b::c` into `a::b` and `c`.
pub fn split(name: &str) -> (&str, &str) {
    name.rsplit_once("::").unwrap_or(("", name))
}

pub fn join(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_owned() } else { format!("{scope}::{name}") }
}
