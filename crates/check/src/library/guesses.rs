//! Guesses from a library's names what its types do not say. A `[[bind]]` can overrule each guess.

use crate::array_names::{has_any, suggests_array, suggests_count, words};

fn last_word_is(name: &str, wanted: &[&str]) -> bool {
    words(name).last().is_some_and(|last| wanted.contains(&last.as_str()))
}

pub fn is_flags(enumeration: &str) -> bool {
    has_any(enumeration, &["flag", "flags", "mask", "bits"])
}

/// Whether a function destroys its argument, as `DestroyBody` and `sqlite3_close` do.
pub fn frees(function: &str) -> bool {
    let asks = has_any(function, &["get", "set", "is", "has", "can", "should"]);
    !asks
        && (has_any(function, &["destroy", "free", "delete", "unload", "dispose"])
            || last_word_is(function, &["release", "close", "finalize", "unref"]))
}

/// Whether a method without parameters destroys its own object.
pub fn frees_itself(method: &str) -> bool {
    words(method).len() == 1 && has_any(method, &["destroy", "delete", "release", "unref"])
}

/// Whether the text before a `...` is a format like that of `printf`.
pub fn prints(function: &str, parameter: &str) -> bool {
    let is_text = has_any(parameter, &["text", "string", "str", "message", "msg"]);
    (is_format(parameter) || is_text) && !function.to_lowercase().contains("scan")
}

pub fn is_format(parameter: &str) -> bool {
    has_any(parameter, &["fmt", "format"])
}

/// Whether a `const char*` points to the end of another.
pub fn is_end(parameter: &str) -> bool {
    last_word_is(parameter, &["end"])
}

/// Whether an integer is the length of the text before it, as in `(ini_data, ini_size)`.
pub fn measures(integer: &str, text: &str) -> bool {
    let mut own = words(integer);
    let is_length =
        own.pop().is_some_and(|last| ["len", "length", "size", "sz", "n"].contains(&&*last));
    is_length && own.iter().all(|word| words(text).contains(word))
}

/// Whether an integer may count the elements of some pointer.
pub fn may_count(integer: &str) -> bool {
    integer.is_empty() || suggests_count(integer) || has_any(integer, &["sz", "bytes", "capacity"])
}

/// Whether an integer after some text may be its length, though it is not named after that text.
pub fn may_measure(integer: &str) -> bool {
    let is_bare = ["", "count", "num"].contains(&integer.trim_start_matches('_'));
    is_bare || has_any(integer, &["n", "len", "length", "byte", "bytes", "nbytes", "chars"])
}

pub fn is_stride(integer: &str) -> bool {
    has_any(integer, &["stride", "pitch"])
}

pub fn is_output(parameter: &str) -> bool {
    words(parameter).first().is_some_and(|first| first == "out")
}

/// Whether the name of a pointer to numbers suggests an array.
pub fn is_several_numbers(pointer: &str, is_floating: bool) -> bool {
    const ANY: [&str; 6] = ["data", "dst", "dest", "rgb", "rgba", "rect"];
    const FLOATING: [&str; 14] = [
        "matrix",
        "mat",
        "m",
        "vec",
        "vector",
        "color",
        "col",
        "xyz",
        "pos",
        "position",
        "normal",
        "quat",
        "transform",
        "uv",
    ];
    let is_plural = suggests_array(pointer, "flags") && !suggests_count(pointer);
    is_plural || last_word_is(pointer, &ANY) || (is_floating && last_word_is(pointer, &FLOATING))
}

/// Whether the name of a function that returns a pointer to `class` suggests an array.
pub fn returns_array(function: &str, class: &str) -> bool {
    // A list is most often linked, and the pointer is its first node.
    suggests_array(function, class) && !last_word_is(function, &["list"])
}

/// Whether a field tells which derived class its object has.
pub fn is_tag(field: &str) -> bool {
    last_word_is(field, &["type", "kind"])
}
