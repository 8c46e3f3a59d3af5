//! Guesses from its name whether a parameter is an array. C++ declares a pointer to an array and to
//! one object alike, so names are the only evidence. A guess can make a function take a list or be
//! refused, but never changes a value.
//!
//! Scripts do not get a function that has one of these, unless `ScriptList` or `ScriptSingle` says
//! what it is:
//!
//! - a parameter that is declared as an array and has no count;
//! - a pointer to a class that is not polymorphic, if it is named like an array (`Corners`,
//!   `Buffer`), if it starts a range (`Begin`, `End`), or if some integer is named like a count;
//! - a `const char*` with an integer that is named `Length`, or named after it (`Text`,
//!   `TextSize`).

/// Splits `pointCount`, `PointCount` or `point_count` into lower-case words.
pub fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && after_lower) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
        after_lower = letter.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

pub fn has_any(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

/// Whether an integer with this name suggests that the pointer beside it is an array.
pub fn suggests_count(name: &str) -> bool {
    has_any(name, &["count", "cnt", "num", "number", "n", "nb", "many", "len", "length", "size"])
}

/// Whether an integer with this name counts the elements of a parameter that is known to be an
/// array.
pub fn counts_elements(name: &str) -> bool {
    let counts = suggests_count(name) || has_any(name, &["total", "amount", "capacity", "max"]);
    name.is_empty() || (counts && !has_any(name, &["byte", "bytes", "bit", "bits"]))
}

/// Whether the integer `name` is the length of the string `text`. `FontSize` and `Count` are not.
pub fn measures_text(name: &str, text: &str) -> bool {
    let mut own = words(name);
    match own.pop().as_deref() {
        Some("len" | "length") => own.is_empty() || own == words(text),
        Some("size") => own == words(text),
        _ => false,
    }
}

/// Whether a pointer to the class `class` is named like an array. `FStats* Stats` is not.
pub fn suggests_array(name: &str, class: &str) -> bool {
    const NOT_PLURAL: [&str; 7] = ["ss", "us", "is", "os", "as", "cs", "hs"];
    let Some(last) = words(name).pop() else { return false };
    let is_plural =
        last.len() > 2 && last.ends_with('s') && !NOT_PLURAL.iter().any(|end| last.ends_with(end));
    let is_collective = ["array", "buffer", "buf", "list"].contains(&last.as_str());
    (is_plural || is_collective) && !class.to_lowercase().ends_with(&last)
}

/// Whether two pointers are named like the ends of a range.
pub fn suggests_range(first: &str, second: &str) -> bool {
    has_any(first, &["begin", "first"]) && has_any(second, &["end", "last"])
}
