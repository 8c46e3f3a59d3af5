//! Mangling in Microsoft's ABI, for x86-64.

use super::{Declaration, Keyword, Named, Node, Sort, codes};

/// A digit can refer back to this many names, and to as many parameters.
const REMEMBERED: usize = 10;

struct Mangler {
    names: Vec<String>,
    /// What stands for the keyword of a class that is not declared.
    unknown: &'static str,
}

pub fn symbols(declaration: &Declaration) -> Vec<String> {
    let [classes, structs] = ["V", "U"].map(|unknown| by_access(declaration, unknown));
    if classes == structs { classes } else { [classes, structs].concat() }
}

pub fn class(name: &str) -> String {
    let parts: Vec<_> = name.split("::").map(|it| format!("{it}@")).collect();
    Mangler { names: Vec::new(), unknown: "" }.path(parts.into_iter())
}

/// For a member: as a public, a protected and a private one.
fn by_access(declaration: &Declaration, unknown: &'static str) -> Vec<String> {
    let mut mangler = Mangler { names: Vec::new(), unknown };
    let name = mangler.path(declaration.path.iter().map(|it| format!("{it}@")));
    let (accesses, object) = match declaration.sort {
        Sort::Free => ("Y", ""),
        Sort::Static => ("SKC", ""),
        Sort::Member { is_const, is_virtual } => {
            (if is_virtual { "UME" } else { "QIA" }, if is_const { "EB" } else { "EA" })
        }
    };
    let qualifier = match declaration.result.unqualified() {
        (Node::BuiltIn(_) | Node::Named(_), true) => "?B",
        (Node::Named(_), false) => "?A",
        _ => "",
    };
    let mut types = qualifier.to_owned() + &mangler.ty(&declaration.result);
    let mut seen = Vec::new();
    for parameter in &declaration.parameters {
        let Some(earlier) = seen.iter().take(REMEMBERED).position(|it| *it == parameter) else {
            let text = mangler.ty(parameter);
            seen.extend((text.len() > 1).then_some(parameter));
            types += &text;
            continue;
        };
        types += &earlier.to_string();
    }
    let end = if declaration.parameters.is_empty() { "XZ" } else { "@Z" };
    accesses.chars().map(|access| format!("?{name}{access}{object}A{types}{end}")).collect()
}

impl Mangler {
    /// Each of `parts` has its own `@`.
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

    fn ty(&mut self, node: &Node) -> String {
        let mut to = |start: &str, target: &Node| {
            format!("{start}E{}{}", if target.unqualified().1 { "B" } else { "A" }, self.ty(target))
        };
        match node {
            Node::BuiltIn(name) => codes(name).1.to_owned(),
            Node::Const(inner) => match inner.unqualified().0 {
                Node::Pointer(target) => to("Q", target),
                inner => self.ty(inner),
            },
            Node::Pointer(target) => to("P", target),
            Node::Reference(target) => to("A", target),
            Node::RvalueReference(target) => to("$$Q", target),
            Node::Named(Named { keyword, path, arguments }) => {
                let mut parts: Vec<_> = path.iter().map(|it| format!("{it}@")).collect();
                if let Some(name) = parts.last_mut().filter(|_| !arguments.is_empty()) {
                    let mut inner = Self { names: vec![name.clone()], ..*self };
                    *name = format!(
                        "?${name}{}@",
                        arguments.iter().map(|it| inner.ty(it)).collect::<String>()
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
