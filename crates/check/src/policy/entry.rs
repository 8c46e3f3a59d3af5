//! Finds the items that one entry of the policy names.
//!
//! ```text
//! entry = type | scope "::" [ letters ] "*" | (type | "*") "::" member [ "(" types ")" [ "const" ] ]
//! ```

use crate::properties::suggestion;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_model::{Function, Item, Model, Passing, Receiver, Scalar, Type, TypeDef, Value};
use mirrorc_project::PolicyEntry;
use rustc_hash::FxHashMap;

/// The items of a model, by the last segment of their names.
pub struct ItemsByName<'a> {
    pub items: Vec<Item<'a>>,
    by_last: FxHashMap<&'a str, Vec<usize>>,
}

struct Pattern<'t> {
    /// The entry without its parameters.
    path: &'t str,
    scope: &'t str,
    last: &'t str,
    /// The text after the opening parenthesis, normalised by [`normal`].
    signature: Option<String>,
}

impl<'t> Pattern<'t> {
    fn new(text: &'t str) -> Self {
        let after_name = text.find("operator()").map_or(0, |at| at + "operator()".len());
        let open = text[after_name..].find('(').map(|at| after_name + at);
        let path = text[..open.unwrap_or(text.len())].trim().trim_start_matches("::");
        // The name of a conversion operator may itself contain `::`.
        let end = path.find("::operator ").or(path.rfind("::"));
        let (scope, last) = end.map_or(("", path), |end| (&path[..end], &path[end + 2..]));
        Self { path, scope, last, signature: open.map(|open| normal(&text[open + 1..])) }
    }

    fn names(&self, item: Item) -> bool {
        match item {
            Item::Type(def) => is_called(def, self.path),
            Item::Export(export) if export.cpp.as_str() == self.path => true,
            // Scripts can call any default constructor, marked or not, so no entry names one.
            Item::Constructor(_, function) if function.parameters.is_empty() => false,
            Item::Export(_) => self.scope == "*" || self.scope == item.owner(),
            _ => self.scope == "*" || item.def().is_some_and(|def| is_called(def, self.scope)),
        }
    }

    /// Returns the text before a trailing wildcard. The `*` of `operator*` is not one.
    fn prefix(&self) -> Option<&'t str> {
        let is_wild = self.signature.is_none() && !self.last.starts_with("operator");
        self.path.strip_suffix('*').filter(|prefix| is_wild && !prefix.is_empty())
    }
}

/// The name of the template that `def` is an instance of.
fn template(def: &TypeDef) -> Option<&str> {
    def.cpp.as_str().strip_suffix('>')?.split('<').next()
}

fn is_called(def: &TypeDef, name: &str) -> bool {
    def.name.as_str() == name || template(def) == Some(name)
}

/// Returns the names by which an entry can refer to an item, without parameters.
fn paths(item: Item) -> impl Iterator<Item = String> {
    let member =
        if item.member().is_empty() { String::new() } else { format!("::{}", item.member()) };
    let other = match item {
        Item::Export(export) => Some(export.cpp.to_string()),
        _ => item.def().and_then(template).map(|template| format!("{template}{member}")),
    };
    [item.owner() + &member].into_iter().chain(other)
}

/// Removes spaces, and spells numbers and strings as the reports do.
fn normal(text: &str) -> String {
    let words = text.replace("std::", "");
    let words = words.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    let words = words.map(|piece| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        let sized = word.strip_suffix("_t").and_then(|word| word.split_once("int"));
        let word_now = match (word, sized) {
            (_, Some(("", bits))) => format!("i{bits}"),
            (_, Some(("u", bits))) => format!("u{bits}"),
            ("float", _) => "f32".to_owned(),
            ("double", _) => "f64".to_owned(),
            ("string_view", _) => "string".to_owned(),
            _ => word.to_owned(),
        };
        word_now + piece[word.len()..].trim()
    });
    words.collect()
}

fn spellings(value: &Value) -> Vec<String> {
    let passed = |ty: String| match value.passing {
        Passing::Value => ty,
        Passing::ConstReference => format!("const {ty}&"),
        Passing::Reference => format!("{ty}&"),
        Passing::RvalueReference => format!("{ty}&&"),
    };
    let mut types = vec![value.ty.to_string(), value.cpp.to_string()];
    if matches!(value.ty, Type::Scalar { kind: Scalar::U32 | Scalar::U64 }) {
        types.push("size_t".to_owned());
    }
    let mut all: Vec<_> = types.into_iter().map(passed).chain([value.to_string()]).collect();
    let east_const = all.iter().filter_map(|west| {
        let rest = west.strip_prefix("const ")?;
        let (ty, signs) = rest.split_at(rest.trim_end_matches(['*', '&']).len());
        Some(format!("{ty} const{signs}"))
    });
    all.extend(east_const.collect::<Vec<_>>());
    all.iter().map(|it| normal(it)).collect()
}

/// Returns `None` if the function's parameters differ from `signature`. Otherwise it returns
/// whether they agree in `const` too.
fn fits(function: &Function, signature: &str) -> Option<bool> {
    let mut rest =
        signature.strip_prefix("void").filter(|it| it.starts_with(')')).unwrap_or(signature);
    for (index, parameter) in function.parameters.iter().enumerate() {
        rest = if index == 0 { rest } else { rest.strip_prefix(',')? };
        let spellings = spellings(&parameter.value);
        let mut after = spellings.iter().filter_map(|spelling| rest.strip_prefix(&**spelling));
        rest = after.find(|after| after.starts_with([',', ')']))?;
    }
    match (rest, function.receiver == Receiver::Const) {
        (")", is_const) => Some(!is_const),
        (")const", true) => Some(true),
        _ => None,
    }
}

impl<'a> ItemsByName<'a> {
    pub fn new(model: &'a Model) -> Self {
        let items: Vec<_> = model.items().collect();
        let mut by_last: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, item) in items.iter().enumerate() {
            let last = |name: &'a str| name.rsplit("::").next().unwrap_or_default();
            let names = match item {
                Item::Type(def) => [Some(last(def.name.as_str())), template(def).map(last)],
                _ => [Some(item.member()), None],
            };
            names
                .into_iter()
                .flatten()
                .for_each(|name| by_last.entry(name).or_default().push(index));
        }
        Self { items, by_last }
    }

    pub fn called(&self, last: &str) -> impl Iterator<Item = usize> {
        self.by_last.get(last).into_iter().flatten().copied()
    }

    /// Whether `text` has a wildcard, and so may name items that its author has not thought of.
    pub fn is_wild(text: &str) -> bool {
        let pattern = Pattern::new(text);
        pattern.scope == "*" || pattern.prefix().is_some()
    }

    /// Returns the indices of the items that `text` names.
    pub fn find(&self, text: &str) -> Vec<usize> {
        let pattern = Pattern::new(text);
        if let Some(prefix) = pattern.prefix() {
            let starts = |index: &usize| paths(self.items[*index]).any(|it| it.starts_with(prefix));
            return (0..self.items.len()).filter(starts).collect();
        }
        let named = self.called(pattern.last).filter(|&index| pattern.names(self.items[index]));
        let Some(signature) = &pattern.signature else { return named.collect() };
        let fit = |index: usize| Some((index, fits(self.items[index].function()?, signature)?));
        let found: Vec<_> = named.filter_map(fit).collect();
        // `const` may be left out, except where it is all that tells two overloads apart.
        let has_exact_twin = |index: usize| {
            let owner = self.items[index].owner();
            found.iter().any(|&(other, exact)| exact && self.items[other].owner() == owner)
        };
        let meant = found.iter().filter(|&&(index, exact)| exact || !has_exact_twin(index));
        meant.map(|&(index, _)| index).collect()
    }

    pub fn names_nothing(&self, entry: &PolicyEntry) -> Diagnostic {
        let pattern = Pattern::new(&entry.text);
        let message = format!("`{}` names nothing that is reflected", entry.text);
        let problem = Diagnostic::new(Code::StalePolicy, message).at(entry.span.clone());
        let namesakes: Vec<_> = self.called(pattern.last).map(|index| self.items[index]).collect();
        let own: Vec<_> = namesakes.iter().copied().filter(|&it| pattern.names(it)).collect();
        if namesakes.iter().any(|it| matches!(it, Item::Constructor(..))) && own.is_empty() {
            return problem.help("a default constructor cannot be denied; deny its class");
        }
        let near = if own.is_empty() { namesakes } else { own };
        if near.is_empty() {
            if !self.find(&format!("{}::*", pattern.path)).is_empty() {
                return problem.help(format!("for all that is in it, write `{}::*`", pattern.path));
            }
            // Only the last segments are compared, because a common scope would make any two names
            // look alike.
            let paths: Vec<_> = self.items.iter().flat_map(|&item| paths(item)).collect();
            let split = paths.iter().map(|path| path.rsplit_once("::").unwrap_or(("", path)));
            let beside = split.filter(|(scope, _)| [*scope, "*"].contains(&pattern.scope));
            return problem.help(suggestion(pattern.last, beside.map(|(_, last)| last)));
        }
        const MOST_LISTED: usize = 8;
        let near = near.iter().take(MOST_LISTED).map(|item| format!("there is `{}`", item.name()));
        near.fold(problem.help("name it as below, or delete the entry"), Diagnostic::note)
    }
}
