//! Mangling in Microsoft's ABI, for x86-64.

use super::{Declaration, Keyword, MangledFunctionKind, MangledNamedType, MangledType, codes};

/// A digit can refer back to this many names, and to as many parameters.
const REMEMBERED: usize = 10;

#[derive(Default)]
struct MicrosoftMangler {
    names: Vec<String>,
    parameters: Vec<MangledType>,
    /// The code to use for the keyword of an undeclared class.
    unknown: &'static str,
}

pub fn symbols(declaration: &Declaration) -> Vec<String> {
    let [classes, structs] = ["V", "U"].map(|unknown| by_access(declaration, unknown));
    if classes == structs { classes } else { [classes, structs].concat() }
}

pub fn class(name: &str) -> String {
    let parts: Vec<_> = name.split("::").map(|it| format!("{it}@")).collect();
    MicrosoftMangler::default().path(parts.into_iter())
}

/// Returns the symbols of a member as public, protected and private, or the one of a free function.
fn by_access(declaration: &Declaration, unknown: &'static str) -> Vec<String> {
    let mut mangler = MicrosoftMangler { unknown, ..MicrosoftMangler::default() };
    let name = mangler.path(declaration.path.iter().map(|it| format!("{it}@")));
    let (accesses, object) = match declaration.kind {
        MangledFunctionKind::Free => ("Y", ""),
        MangledFunctionKind::Static => ("SKC", ""),
        MangledFunctionKind::Member { is_const, is_virtual } => {
            (if is_virtual { "UME" } else { "QIA" }, if is_const { "EB" } else { "EA" })
        }
    };
    let qualifier = match declaration.result.unqualified() {
        (MangledType::BuiltIn(_) | MangledType::Named(_), true) => "?B",
        (MangledType::Named(_), false) => "?A",
        _ => "",
    };
    let result = qualifier.to_owned() + &mangler.ty(&declaration.result);
    let parameters = mangler.parameters(&declaration.parameters);
    accesses.chars().map(|access| format!("?{name}{access}{object}A{result}{parameters}")).collect()
}

impl MicrosoftMangler {
    /// Mangles a qualified name. Each of `parts` must already end with `@`.
    fn path(&mut self, parts: impl DoubleEndedIterator<Item = String>) -> String {
        let mut text = String::new();
        for part in parts.rev() {
            match self.names.iter().take(REMEMBERED).position(|it| *it == part) {
                Some(earlier) => text += &earlier.to_string(),
                None => {
                    text += &part;
                    self.names.push(part);
                }
            }
        }
        text + "@"
    }

    fn parameters(&mut self, parameters: &[MangledType]) -> String {
        let mut types = String::new();
        for parameter in parameters {
            match self.parameters.iter().take(REMEMBERED).position(|it| it == parameter) {
                Some(earlier) => types += &earlier.to_string(),
                None => {
                    let text = self.ty(parameter);
                    self.parameters.extend((text.len() > 1).then(|| parameter.clone()));
                    types += &text;
                }
            }
        }
        types + if parameters.is_empty() { "XZ" } else { "@Z" }
    }

    /// Mangles a template argument. Its `const` is spelled out, unless the argument is a pointer.
    fn argument(&mut self, node: &MangledType) -> String {
        let is_spelled =
            matches!(node.unqualified(), (MangledType::BuiltIn(_) | MangledType::Named(_), true));
        format!("{}{}", if is_spelled { "$$CB" } else { "" }, self.ty(node))
    }

    fn ty(&mut self, node: &MangledType) -> String {
        let mut to = |start: &str, target: &MangledType| {
            format!("{start}E{}{}", if target.unqualified().1 { "B" } else { "A" }, self.ty(target))
        };
        match node {
            MangledType::BuiltIn(name) => codes(name).1.to_owned(),
            MangledType::Const(inner) => match inner.unqualified().0 {
                MangledType::Pointer(target) => to("Q", target),
                inner => self.ty(inner),
            },
            MangledType::Pointer(target) => to("P", target),
            MangledType::Reference(target) => to("A", target),
            MangledType::RvalueReference(target) => to("$$Q", target),
            MangledType::Selector(class, parameters) => {
                // The class is written without the letter of its keyword.
                format!("P8{}EAAX{}", &self.ty(class)[1..], self.parameters(parameters))
            }
            MangledType::Named(MangledNamedType { keyword, path, arguments }) => {
                let mut parts: Vec<_> = path.iter().map(|it| format!("{it}@")).collect();
                if let Some(name) = parts.last_mut().filter(|_| !arguments.is_empty()) {
                    let mut inner =
                        Self { names: vec![name.clone()], parameters: Vec::new(), ..*self };
                    *name = format!(
                        "?${name}{}@",
                        arguments.iter().map(|it| inner.argument(it)).collect::<String>()
                    );
                }
                let keyword = match keyword {
                    Keyword::Class => "V",
                    Keyword::Struct => "U",
                    Keyword::Enum => "W4",
                    Keyword::Unknown => self.unknown,
                };
                keyword.to_owned() + &self.path(parts.into_iter())
            }
        }
    }
}
