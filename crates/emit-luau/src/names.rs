//! What things are called in Luau.

use mirrorc_model::{Function, Receiver, TypeDef};

const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local",
    "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// Names that the checker gives a meaning of its own where a type is expected.
const TYPE_WORDS: [&str; 11] = [
    "any", "boolean", "buffer", "never", "number", "string", "table", "thread", "typeof",
    "unknown", "vector",
];

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !KEYWORDS.contains(&name)
}

/// The second name of a member of `def` that a keyword names, unless another member has it.
pub fn alias(name: &str, def: Option<&TypeDef>) -> Option<String> {
    let alias = KEYWORDS.contains(&name).then(|| format!("{name}ToLua"))?;
    let taken = def.is_some_and(|def| {
        def.properties.iter().any(|it| it.name == alias)
            || def.functions.iter().any(|it| it.name == alias)
    });
    (!taken).then_some(alias)
}

/// As the key of a table type.
pub fn key(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { format!("[\"{name}\"]") }
}

/// In the definitions, whose types have no namespaces.
pub fn of_type(def: &TypeDef) -> String {
    let symbol = def.name.symbol();
    let is_free = is_identifier(symbol.as_str()) && !TYPE_WORDS.contains(&symbol.as_str());
    if is_free { symbol.to_string() } else { format!("_4{symbol}") }
}

pub enum Operator {
    /// The function is not an operator.
    None,
    Metamethod(&'static str),
    /// Luau works it out from another.
    Implied,
    Missing,
}

pub fn operator(function: &Function) -> Operator {
    let Some(sign) = function.name.strip_prefix("operator") else { return Operator::None };
    if sign.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return Operator::None;
    }
    Operator::Metamethod(match (sign.trim(), function.parameters.len()) {
        _ if function.receiver == Receiver::None => return Operator::Missing,
        ("+", 1) => "__add",
        ("-", 1) => "__sub",
        ("-", 0) => "__unm",
        ("*", 1) => "__mul",
        ("/", 1) => "__div",
        ("%", 1) => "__mod",
        ("==", 1) => "__eq",
        ("<", 1) => "__lt",
        ("<=", 1) => "__le",
        ("()", _) => "__call",
        ("!=" | ">" | ">=", 1) => return Operator::Implied,
        _ => return Operator::Missing,
    })
}
