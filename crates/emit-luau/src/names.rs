//! The names of types and members in Luau.

use mirrorc_model::{ReflectedName, TypeDef};

const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local",
    "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// Names that have a built-in meaning where the checker expects a type.
const TYPE_WORDS: [&str; 11] = [
    "any", "boolean", "buffer", "never", "number", "string", "table", "thread", "typeof",
    "unknown", "vector",
];

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !KEYWORDS.contains(&name)
}

/// Returns the second name for a member of `def` whose name is a keyword, unless another member has
/// it.
pub fn alias(name: &str, def: Option<&TypeDef>) -> Option<String> {
    let alias = KEYWORDS.contains(&name).then(|| format!("{name}ToLua"))?;
    let taken = def.is_some_and(|def| {
        def.properties.iter().any(|it| it.name == alias)
            || def.functions.iter().any(|it| it.name == alias)
    });
    (!taken).then_some(alias)
}

/// Spells a name as the key of a table type.
pub fn key(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { format!("[\"{name}\"]") }
}

/// Returns a type's name in the definitions, which have no namespaces.
pub fn of_type(def: &TypeDef) -> String {
    of_name(&def.name)
}

fn of_name(name: &ReflectedName) -> String {
    let symbol = name.symbol();
    let is_free = is_identifier(symbol.as_str()) && !TYPE_WORDS.contains(&symbol.as_str());
    if is_free { symbol.to_string() } else { format!("_4{symbol}") }
}

/// Returns the name of the opaque handle with this C++ spelling.
pub fn of_handle(class: &str) -> String {
    of_name(&ReflectedName::new(class))
}
