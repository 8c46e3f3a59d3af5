//! The vocabulary of specifiers, the parser of a marker's arguments, and their validation.

#[rustfmt::skip]
mod generated;
mod number;
mod parser;
mod registry;
mod row;
mod validate;

pub use generated::RUN_TIME;
pub use number::{to_decimal, to_integer};
pub use parser::{Specifier, parse};
pub use registry::Registry;
pub use row::{Consumer, DeclarationKind, Row, ValueForm};
pub use validate::{Specifiers, metadata};

use mirrorc_model::{SpecifierKey, Valued};

/// Returns the method names that a property's `Getter` or `Setter` can mean, most likely first. If
/// `value` is empty, the setter of `speed` is `SetSpeed`, `setSpeed`, `set_speed` or `Setspeed`.
pub fn accessor_names(key: SpecifierKey<Valued>, value: &str, property: &str) -> Vec<String> {
    if !value.is_empty() {
        return vec![value.to_owned()];
    }
    let verb = key.name().trim_end_matches("ter");
    let lower = verb.to_lowercase();
    let spellings = |noun: &str| {
        let mut letters = noun.chars();
        let capital: String =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        [
            format!("{verb}{capital}"),
            format!("{lower}{capital}"),
            format!("{lower}_{noun}"),
            format!("{verb}{noun}"),
        ]
    };
    // The setter of `IsPaused` is often `SetPaused`.
    let state = ["Is", "is_", "is"].iter().find_map(|prefix| without_prefix(property, prefix));
    [property].into_iter().chain(state).flat_map(spellings).collect()
}

/// The name without its prefix, unless that would cut a word: `m` is a prefix of `mSpeed`, but
/// not of `mass`.
pub fn without_prefix<'n>(name: &'n str, prefix: &str) -> Option<&'n str> {
    let rest = name.strip_prefix(prefix)?;
    let first = rest.chars().next()?;
    (first.is_uppercase() || (first.is_alphabetic() && prefix.ends_with('_'))).then_some(rest)
}

/// The names in a value such as `"x, y, z"`.
pub fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty())
}

/// Returns the candidate that `name` is most likely a misspelling of, and whether no other comes
/// close.
pub fn closest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, bool)> {
    let lower = name.to_lowercase();
    let mut ranked: Vec<_> = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= name.len() / 2 + 3)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .collect();
    ranked.sort_unstable();
    ranked.dedup();
    let &(distance, best) = ranked.first()?;
    let certain = distance <= (name.len() / 4).min(2)
        && ranked.get(1).is_none_or(|&(next, _)| distance == 0 || next > distance + 1);
    (distance <= (name.len() / 3).max(1)).then_some((best, certain))
}

/// Returns the help for a diagnostic about `name`, if that looks like a misspelling.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(name, known).map(|(meant, _)| format!("did you mean `{meant}`?"))
}
