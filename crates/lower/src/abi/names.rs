//! The names of C functions and types.
//!
//! ```text
//! type     = "mc_" mangled-name                    mc_Game_FBin
//! function = type "_" entry
//! entry    = "new" [version] [with] | "new_copy" | "delete" ["_scripted"] | "typeid"
//!          | "as_" mangled-name | ("get_" | "set_" | "shape_") property
//!          | ["base_" | "virtual_"] method [version] [with]
//!          | "shape_" entry ("_result" | "_p" position)
//! version  = "_v" number                           the second overload is _v2
//! with     = "_with" count                         fewer arguments than it has parameters
//! ```
//!
//! Mangling is [`Symbol`]'s. A name that is one of the words above has `$` added first.

use mirrorc_model::{Symbol, TypeDef};

const WORDS: [&str; 5] = ["as", "base", "get", "set", "shape"];

const OPERATORS: [(&str, &str); 32] = [
    ("+", "Plus"),
    ("-", "Minus"),
    ("*", "Times"),
    ("/", "Divide"),
    ("%", "Remainder"),
    ("&", "And"),
    ("|", "Or"),
    ("^", "Xor"),
    ("~", "Complement"),
    ("!", "Not"),
    ("<<", "ShiftLeft"),
    (">>", "ShiftRight"),
    ("==", "Equal"),
    ("!=", "NotEqual"),
    ("<", "Less"),
    ("<=", "LessOrEqual"),
    (">", "Greater"),
    (">=", "GreaterOrEqual"),
    ("=", "Assign"),
    ("+=", "PlusAssign"),
    ("-=", "MinusAssign"),
    ("*=", "TimesAssign"),
    ("/=", "DivideAssign"),
    ("%=", "RemainderAssign"),
    ("&=", "AndAssign"),
    ("|=", "OrAssign"),
    ("^=", "XorAssign"),
    ("++", "Increment"),
    ("--", "Decrement"),
    ("[]", "Index"),
    ("()", "Call"),
    ("->", "Arrow"),
];

pub fn mangled<'a>(segments: impl IntoIterator<Item = &'a str>) -> String {
    let guarded = |it: &'a str| if WORDS.contains(&it) { format!("{it}$") } else { it.to_owned() };
    let segments: Vec<_> = segments.into_iter().map(guarded).collect();
    // After a first segment, a leading underscore is written so that no `__` can arise.
    let symbol = Symbol::from_segments(["mc"].into_iter().chain(segments.iter().map(|it| &**it)));
    symbol.as_str()["mc_".len()..].to_owned()
}

pub fn of_type(def: &TypeDef) -> String {
    format!("mc_{}", mangled(def.name.segments()))
}

/// `verb` is `get`, `set` or `shape`.
pub fn of_property(verb: &str, property: &str) -> String {
    format!("{verb}_{}", mangled([property]))
}

/// Of the parameter at `index`, or else of the result.
pub fn of_shape(call: &str, index: Option<usize>) -> String {
    match index {
        Some(index) => format!("shape_{call}_p{}", index + 1),
        None => format!("shape_{call}_result"),
    }
}

/// `+` for `operator+`, and `bool` for `operator bool`.
pub fn operator(function: &str) -> Option<&str> {
    let rest = function.strip_prefix("operator")?;
    rest.starts_with(|c: char| !c.is_alphanumeric() && c != '_').then(|| rest.trim())
}

/// A function's name as an identifier: `OperatorPlus` for `operator+`.
pub fn identifier(function: &str) -> String {
    let Some(sign) = operator(function) else { return function.to_owned() };
    match OPERATORS.iter().find(|(known, _)| *known == sign) {
        Some((_, word)) => format!("Operator{word}"),
        None => format!("Operator_{}", mangled([sign])),
    }
}

pub fn versioned(name: String, ordinal: usize) -> String {
    if ordinal == 0 { name } else { format!("{name}_v{}", ordinal + 1) }
}
