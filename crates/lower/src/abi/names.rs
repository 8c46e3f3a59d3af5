//! The names of C functions and types.
//!
//! ```text
//! type     = "mc_" mangled-name                    mc_Game_FBin
//! function = type "_" entry
//! entry    = "new" [version] [with] | "new_copy" | "delete" ["_scripted"] | "typeid"
//!          | "as_" mangled-name | ("get_" | "set_" | "shape_" | "get_address_") property
//!          | ["base_" | "virtual_"] method [version] [with]
//!          | "shape_" entry ("_result" | "_p" position)
//! version  = "_v" number                           the second overload is _v2
//! with     = "_with" count                         fewer arguments than it has parameters
//! ```
//!
//! Names are mangled as by [`Symbol`]. A C++ name that is one of `WORDS` first gets a `$`
//! appended.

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
    extended("", segments)
}

/// Appends the mangled name to `prefix`, which is empty or ends in an underscore.
fn extended<'a>(prefix: &str, segments: impl IntoIterator<Item = &'a str>) -> String {
    let mut name = String::with_capacity(64);
    name.push_str(prefix);
    for segment in segments {
        name.push_str(if name.len() > prefix.len() { "_" } else { "" });
        let is_word = WORDS.contains(&segment);
        let is_plain = segment.starts_with(|c: char| c.is_ascii_alphabetic())
            && segment.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if is_plain && !is_word {
            name.push_str(segment);
        } else {
            // `Symbol` escapes a leading underscore only after the first segment, so this mangles
            // with a dummy one. No `__` can then arise.
            let guarded = format!("{segment}{}", if is_word { "$" } else { "" });
            name.push_str(&Symbol::from_segments(["mc", &guarded]).as_str()["mc_".len()..]);
        }
    }
    name
}

pub fn of_type(def: &TypeDef) -> String {
    extended("mc_", def.name.segments())
}

/// Names an entry of a property. `verb` is `get`, `set`, `shape` or `get_address`.
pub fn of_property(verb: &str, property: &str) -> String {
    [verb, "_", &mangled([property])].concat()
}

/// Names the entry for the shape of the parameter at `index`, or else of the result.
pub fn of_shape(call: &str, index: Option<usize>) -> String {
    match index {
        Some(index) => format!("shape_{call}_p{}", index + 1),
        None => format!("shape_{call}_result"),
    }
}

/// Returns `+` for `operator+`, `bool` for `operator bool`, and `None` for an ordinary function.
pub fn operator(function: &str) -> Option<&str> {
    let rest = function.strip_prefix("operator")?;
    rest.starts_with(|c: char| !c.is_alphanumeric() && c != '_').then(|| rest.trim())
}

/// Makes a function's name an identifier, such as `OperatorPlus` for `operator+`.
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
