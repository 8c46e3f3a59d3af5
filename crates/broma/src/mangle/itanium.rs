//! Mangling in the Itanium ABI.

use super::{Declaration, Keyword, MangledFunctionKind, MangledNamedType, MangledType, codes};

/// A component that a later part of the name may refer back to.
#[derive(PartialEq)]
enum Substitution<'a> {
    Path(Vec<&'a str>),
    Type(&'a MangledType),
    /// The type of a member function, which takes a number though nothing refers to it.
    MemberFunction,
}

#[derive(Default)]
struct ItaniumMangler<'a>(Vec<Substitution<'a>>);

pub fn symbol(declaration: &Declaration) -> String {
    let mut mangler = ItaniumMangler::default();
    let (name, scopes) = declaration.path.split_last().unwrap_or((&"", &[]));
    // GCC adds an ABI tag to a function if only its result shows which `std::string` it uses.
    let is_tagged = has_tag(&declaration.result) && !declaration.parameters.iter().any(has_tag);
    let name = format!("{}{name}{}", name.len(), if is_tagged { "B5cxx11" } else { "" });
    let constant = if matches!(declaration.kind, MangledFunctionKind::Member { is_const: true, .. })
    {
        "K"
    } else {
        ""
    };
    let name = if scopes.is_empty() {
        name
    } else {
        format!("N{constant}{}{name}E", mangler.path(scopes))
    };
    format!("_Z{name}{}", mangler.parameters(&declaration.parameters))
}

pub fn class(name: &str) -> String {
    ItaniumMangler::default().ty(&MangledType::named(Keyword::Class, name, Vec::new()))
}

fn has_tag(node: &MangledType) -> bool {
    match node {
        MangledType::BuiltIn(_) => false,
        MangledType::Named(MangledNamedType { path, arguments, .. }) => {
            path.iter().any(|it| it == "__cxx11") || arguments.iter().any(has_tag)
        }
        MangledType::Selector(_, parameters) => parameters.iter().any(has_tag),
        MangledType::Const(inner)
        | MangledType::Pointer(inner)
        | MangledType::Reference(inner)
        | MangledType::RvalueReference(inner) => has_tag(inner),
    }
}

impl<'a> ItaniumMangler<'a> {
    fn earlier(&self, wanted: &Substitution) -> Option<String> {
        let position = self.0.iter().position(|seen| seen == wanted)?;
        let rests =
            std::iter::successors(position.checked_sub(1), |rest| (*rest >= 36).then(|| rest / 36));
        let digits: Vec<_> =
            rests.filter_map(|rest| char::from_digit((rest % 36) as u32, 36)).collect();
        Some(format!("S{}_", String::from_iter(digits.iter().rev()).to_uppercase()))
    }

    fn path(&mut self, path: &[&'a str]) -> String {
        match (path, self.earlier(&Substitution::Path(path.to_vec()))) {
            ([], _) => String::new(),
            (["std"], _) => "St".to_owned(),
            (["std", "allocator"], _) => "Sa".to_owned(),
            (_, Some(earlier)) => earlier,
            ([scopes @ .., name], None) => {
                let text = format!("{}{}{name}", self.path(scopes), name.len());
                self.0.push(Substitution::Path(path.to_vec()));
                text
            }
        }
    }

    fn parameters(&mut self, parameters: &'a [MangledType]) -> String {
        let types: String = parameters.iter().map(|it| self.ty(it.unqualified().0)).collect();
        if types.is_empty() { "v".to_owned() } else { types }
    }

    fn ty(&mut self, node: &'a MangledType) -> String {
        if let Some(earlier) = self.earlier(&Substitution::Type(node)) {
            return earlier;
        }
        let text = match node {
            MangledType::BuiltIn(name) => return codes(name).0.to_owned(),
            MangledType::Const(inner) => format!("K{}", self.ty(inner.unqualified().0)),
            MangledType::Pointer(inner) => format!("P{}", self.ty(inner)),
            MangledType::Reference(inner) => format!("R{}", self.ty(inner)),
            MangledType::RvalueReference(inner) => format!("O{}", self.ty(inner)),
            MangledType::Selector(class, parameters) => {
                let text = format!("M{}Fv{}E", self.ty(class), self.parameters(parameters));
                self.0.push(Substitution::MemberFunction);
                text
            }
            MangledType::Named(MangledNamedType { path, arguments, .. }) => {
                let path: Vec<_> = path.iter().map(String::as_str).collect();
                let (open, close) =
                    if matches!(path[..], [_] | ["std", _]) { ("", "") } else { ("N", "E") };
                if arguments.is_empty() {
                    let earlier = self.earlier(&Substitution::Path(path.clone()));
                    return earlier.unwrap_or_else(|| format!("{open}{}{close}", self.path(&path)));
                }
                let name = self.path(&path);
                let arguments: String = arguments.iter().map(|it| self.ty(it)).collect();
                format!("{open}{name}I{arguments}E{close}")
            }
        };
        self.0.push(Substitution::Type(node));
        text
    }
}
