//! A file as it is written, for all platforms.

pub use crate::platform::Platforms;
use camino::Utf8PathBuf;
use mirrorc_diagnostics::Span;
use mirrorc_model::broma::{COUNTED, DEFAULTED, MethodRole, Platform};
use mirrorc_model::{Metadata, Passing};
use std::{fmt, ops::Range};

/// Those that Broma itself has.
pub const ATTRIBUTES: [&str; 6] = ["link", "missing", "depends", "docs", "renamed_from", "since"];
/// Those that mirrorc adds.
pub const OWN_ATTRIBUTES: [&str; 6] = [COUNTED, "binary", "length", "entries", "partial", "symbol"];

#[derive(Debug, Default)]
pub struct File {
    pub path: Utf8PathBuf,
    pub includes: Vec<(String, Range<usize>)>,
    pub classes: Vec<Class>,
    pub functions: Vec<Function>,
    pub enums: Vec<Enum>,
    pub aliases: Vec<Alias>,
    /// Those that became metadata under their own name.
    pub attributes: Vec<(String, Range<usize>)>,
    /// The enums of a C++ header that only a compiler can read.
    pub unread_enums: Vec<Head>,
    pub is_preset: bool,
}

impl File {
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

/// What every declaration has.
#[derive(Clone, Debug)]
pub struct Head {
    /// Qualified, unless it is a member's.
    pub name: String,
    pub at: Range<usize>,
    /// Where it exists.
    pub platforms: Platforms,
    /// Where the library exports it.
    pub linked: Platforms,
    /// Its doc comment and its other attributes.
    pub metadata: Metadata,
}

#[derive(Clone, Debug)]
pub struct Class {
    pub head: Head,
    pub is_struct: bool,
    /// Some field stands after `private:` or `protected:`.
    pub has_private_field: bool,
    pub bases: Vec<Base>,
    pub fields: Vec<Field>,
    pub methods: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Base {
    pub ty: Type,
    pub is_virtual: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub head: Head,
    pub content: Content,
}

impl Field {
    pub fn is_padding(&self) -> bool {
        matches!(self.content, Content::Padding(_))
    }
}

#[derive(Clone, Debug)]
pub enum Content {
    Member { ty: Type, has_initialiser: bool },
    Static,
    Padding(Bindings),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub head: Head,
    pub role: MethodRole,
    pub is_static: bool,
    pub is_virtual: bool,
    pub is_const: bool,
    pub is_override: bool,
    pub is_variadic: bool,
    pub result: Option<Type>,
    pub parameters: Vec<Parameter>,
    pub bindings: Bindings,
    pub body: Option<String>,
    pub body_line: usize,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    /// Only a literal is kept, since anything else may name what C++ does not get to see.
    pub default: Option<String>,
}

/// What follows `=`: an address or a size for each platform.
#[derive(Clone, Debug, Default)]
pub struct Bindings(pub Vec<(Platforms, Binding)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Number(u64),
    Inline,
}

impl Bindings {
    /// `m1` counts before `mac`, and that before a value for all platforms.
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
pub struct Enum {
    pub head: Head,
    pub is_scoped: bool,
    pub underlying: Option<Type>,
    pub enumerators: Vec<(Head, i128)>,
}

#[derive(Clone, Debug)]
pub struct Alias {
    pub head: Head,
    pub ty: Type,
    /// It is an `enum Name : Type;`, which has a name of its own in the library.
    pub is_enum: bool,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub form: Form,
    pub is_const: bool,
    pub at: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// A built-in type has its usual spelling, such as `unsigned int`.
    Named(String, Vec<Type>),
    Pointer(Box<Type>),
    Reference(Box<Type>, Passing),
    Array(Box<Type>, u64),
    /// A template argument such as `void(int)`.
    Function(Box<Type>, Vec<Type>),
    /// A template argument that is a value.
    Number(u64),
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |types: &[Type]| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
        match &self.form {
            Form::Named(name, arguments) if arguments.is_empty() => f.write_str(name),
            Form::Named(name, arguments) => write!(f, "{name}<{}>", list(arguments)),
            Form::Pointer(target) => write!(f, "{target}*"),
            Form::Reference(target, Passing::RvalueReference) => write!(f, "{target}&&"),
            Form::Reference(target, _) => write!(f, "{target}&"),
            Form::Array(element, length) => write!(f, "{element}[{length}]"),
            Form::Function(result, parameters) => write!(f, "{result}({})", list(parameters)),
            Form::Number(number) => write!(f, "{number}"),
        }?;
        f.write_str(if self.is_const { " const" } else { "" })
    }
}

/// `a::b` and `c` for `a::b::c`.
pub fn split(name: &str) -> (&str, &str) {
    name.rsplit_once("::").unwrap_or(("", name))
}

pub fn join(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_owned() } else { format!("{scope}::{name}") }
}
