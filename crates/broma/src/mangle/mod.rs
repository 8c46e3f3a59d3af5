//! The names under which a library exports its functions.

mod itanium;
mod microsoft;

use mirrorc_model::broma::Platform;

/// A type as the library's own compiler saw it.
#[derive(Clone, PartialEq)]
pub enum MangledType {
    BuiltIn(&'static str),
    Named(MangledNamedType),
    Const(Box<MangledType>),
    Pointer(Box<MangledType>),
    Reference(Box<MangledType>),
    RvalueReference(Box<MangledType>),
    /// A pointer to a `void` member function of a class, with its parameters.
    Selector(Box<MangledType>, Vec<MangledType>),
}

#[derive(Clone, PartialEq)]
pub struct MangledNamedType {
    pub keyword: Keyword,
    pub path: Vec<String>,
    pub arguments: Vec<MangledType>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Class,
    Struct,
    Enum,
    /// The class is not declared, so its keyword is unknown.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MangledFunctionKind {
    Free,
    Static,
    Member { is_const: bool, is_virtual: bool },
}

pub struct Declaration<'a> {
    /// Its scopes, then its own name.
    pub path: Vec<&'a str>,
    pub kind: MangledFunctionKind,
    pub result: MangledType,
    pub parameters: Vec<MangledType>,
}

/// GCC's old `std::string` has an abbreviation, so it is mangled like a built-in type.
const GNU_STRING: &str = "std::string";

/// Each built-in type with its code in the Itanium ABI, and in Microsoft's.
const BUILT_IN: [(&str, &str, &str); 18] = [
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
    (GNU_STRING, "Ss", ""),
];

fn codes(built_in: &str) -> (&'static str, &'static str) {
    BUILT_IN.iter().find(|it| it.0 == built_in).map_or(("", ""), |it| (it.1, it.2))
}

impl MangledType {
    pub fn named(keyword: Keyword, name: &str, arguments: Vec<MangledType>) -> Self {
        Self::Named(MangledNamedType {
            keyword,
            path: name.split("::").map(str::to_owned).collect(),
            arguments,
        })
    }

    /// Makes a standard container, and adds its default template arguments. `is_gnu` selects the
    /// container of the GNU library before C++11.
    pub fn standard(
        platform: Platform,
        is_gnu: bool,
        name: &str,
        mut arguments: Vec<MangledType>,
    ) -> Option<Self> {
        let std = match platform {
            _ if is_gnu => "std",
            Platform::Win | Platform::Linux => "std",
            Platform::Imac | Platform::M1 | Platform::Ios => "std::__1",
            Platform::Android32 | Platform::Android64 => "std::__ndk1",
        };
        let of = |keyword, name: &str, arguments: &[MangledType]| {
            Self::named(keyword, &format!("{std}::{name}"), arguments.to_vec())
        };
        let (name, helpers): (_, &[&str]) = match (name, arguments.len()) {
            ("string", 0) if is_gnu => return Some(Self::BuiltIn(GNU_STRING)),
            ("string", 0) => {
                arguments.push(Self::BuiltIn("char"));
                let is_tagged = platform == Platform::Linux;
                (if is_tagged { "__cxx11::basic_string" } else { "basic_string" }, &["char_traits"])
            }
            ("pair", 2) => return Some(of(Keyword::Struct, name, &arguments)),
            ("vector", 1) => (name, &[]),
            ("set", 1) | ("map", 2) => (name, &["less"]),
            ("unordered_set", 1) | ("unordered_map", 2) => (name, &["hash", "equal_to"]),
            _ => return None,
        };
        let key = [arguments[0].clone()];
        let element = match &arguments[..] {
            [key, value] => {
                of(Keyword::Struct, "pair", &[Self::Const(key.clone().into()), value.clone()])
            }
            _ => arguments[0].clone(),
        };
        arguments.extend(helpers.iter().map(|helper| of(Keyword::Struct, helper, &key)));
        arguments.push(of(Keyword::Class, "allocator", &[element]));
        Some(of(Keyword::Class, name, &arguments))
    }

    /// Returns the type without its `const`, and whether it had one.
    fn unqualified(&self) -> (&MangledType, bool) {
        match self {
            Self::Const(inner) => (inner.unqualified().0, true),
            _ => (self, false),
        }
    }
}

/// Returns every symbol that the function may have, of which the library has one. Broma does not
/// say whether a function is `extern "C"` or, reliably, whether it is public.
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

/// Returns the name that run-time type information has for a class.
pub fn class(platform: Platform, name: &str) -> String {
    if platform.is_microsoft() { microsoft::class(name) } else { itanium::class(name) }
}
