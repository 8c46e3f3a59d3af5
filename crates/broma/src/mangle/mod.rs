//! The names under which a library exports its functions.

mod itanium;
mod microsoft;

use mirrorc_model::broma::Platform;

/// A type as the library's own compiler saw it.
#[derive(Clone, PartialEq)]
pub enum Node {
    BuiltIn(&'static str),
    Named(Named),
    Const(Box<Node>),
    Pointer(Box<Node>),
    Reference(Box<Node>),
    RvalueReference(Box<Node>),
}

#[derive(Clone, PartialEq)]
pub struct Named {
    pub keyword: Keyword,
    pub path: Vec<String>,
    pub arguments: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Class,
    Struct,
    Enum,
    /// Of a class that is not declared.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Free,
    Static,
    Member { is_const: bool, is_virtual: bool },
}

pub struct Declaration<'a> {
    /// Its scopes, then its own name.
    pub path: Vec<&'a str>,
    pub sort: Sort,
    pub result: Node,
    pub parameters: Vec<Node>,
}

/// Each built-in type with its code in the Itanium ABI, and in Microsoft's.
const BUILT_IN: [(&str, &str, &str); 17] = [
    ("void", "v", "X"),
    ("bool", "b", "_N"),
    ("char", "c", "D"),
    ("signed char", "a", "C"),
    ("unsigned char", "h", "E"),
    ("short", "s", "F"),
    ("unsigned short", "t", "G"),
    ("char16_t", "Ds", "_S"),
    ("int", "i", "H"),
    ("unsigned int", "j", "I"),
    ("char32_t", "Di", "_U"),
    ("long", "l", "J"),
    ("unsigned long", "m", "K"),
    ("long long", "x", "_J"),
    ("unsigned long long", "y", "_K"),
    ("float", "f", "M"),
    ("double", "d", "N"),
];

fn codes(built_in: &str) -> (&'static str, &'static str) {
    BUILT_IN.iter().find(|it| it.0 == built_in).map_or(("", ""), |it| (it.1, it.2))
}

impl Node {
    pub fn named(keyword: Keyword, name: &str, arguments: Vec<Node>) -> Self {
        Self::Named(Named {
            keyword,
            path: name.split("::").map(str::to_owned).collect(),
            arguments,
        })
    }

    /// `std::string` or `std::vector`, with the arguments that C++ lets one leave out.
    pub fn standard(platform: Platform, name: &str, mut arguments: Vec<Node>) -> Option<Self> {
        let std = match platform {
            Platform::Win | Platform::Linux => "std",
            Platform::Imac | Platform::M1 | Platform::Ios => "std::__1",
            Platform::Android32 | Platform::Android64 => "std::__ndk1",
        };
        let of = |keyword, name, element: &Node| {
            Self::named(keyword, &format!("{std}::{name}"), vec![element.clone()])
        };
        let name = match (name, arguments.len()) {
            ("string", 0) => {
                arguments = vec![
                    Self::BuiltIn("char"),
                    of(Keyword::Struct, "char_traits", &Self::BuiltIn("char")),
                ];
                if platform == Platform::Linux { "__cxx11::basic_string" } else { "basic_string" }
            }
            ("vector", 1) => name,
            _ => return None,
        };
        arguments.push(of(Keyword::Class, "allocator", &arguments[0]));
        Some(Self::named(Keyword::Class, &format!("{std}::{name}"), arguments))
    }

    /// Also says whether it was `const`.
    fn unqualified(&self) -> (&Node, bool) {
        match self {
            Self::Const(inner) => (inner.unqualified().0, true),
            _ => (self, false),
        }
    }
}

/// Broma does not say whether a function is `extern "C"` or, reliably, whether it is public. So
/// there may be several, of which the library has one.
pub fn symbols(platform: Platform, declaration: &Declaration) -> Vec<String> {
    let mut all = match platform.is_microsoft() {
        true => microsoft::symbols(declaration),
        false => vec![itanium::symbol(declaration)],
    };
    if let [name] = declaration.path[..] {
        all.push(name.to_owned());
    }
    all
}

/// As type information names a class.
pub fn class(platform: Platform, name: &str) -> String {
    if platform.is_microsoft() { microsoft::class(name) } else { itanium::class(name) }
}
