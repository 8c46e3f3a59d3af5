//! Matches the patterns of a `[[bind]]` against declarations.

use mirrorc_model::parsed::{LibraryName, ParsedMethod};
use mirrorc_project::{Bind, BindKey, BindRule};
use mirrorc_scan::is_identifier;
use std::cell::Cell;

/// The name that a pattern uses for the result of a function.
pub const RESULT: &str = "return";

/// Each rule, and whether it has matched anything.
pub struct Rules<'a>(Vec<(&'a BindRule, Cell<bool>)>);

/// Whether `text` matches `pattern`, in which `*` matches any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let Some(mut text) = text.strip_prefix(start) else { return false };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    for part in middle.split('*') {
        let Some((_, after)) = text.split_once(part) else { return false };
        text = after;
    }
    text.ends_with(end)
}

impl<'a> Rules<'a> {
    pub fn new(bind: &'a Bind) -> Self {
        Self(bind.rules.iter().map(|rule| (rule, Cell::new(false))).collect())
    }

    /// Returns the matching rule with the longest pattern, and marks all matching rules as used.
    fn find(
        &self,
        key: BindKey,
        name: &LibraryName,
        fits: impl Fn(&[String]) -> bool,
    ) -> Option<&'a BindRule> {
        let found = self.0.iter().filter(|(rule, _)| {
            rule.key == key
                && (matches(&rule.name, &name.qualified) || matches(&rule.name, &name.local))
                && fits(&rule.parameters)
        });
        let found = found.inspect(|(_, is_used)| is_used.set(true));
        found.map(|&(rule, _)| rule).max_by_key(|rule| rule.name.len())
    }

    pub fn of(&self, key: BindKey, name: &LibraryName) -> Option<&'a BindRule> {
        self.find(key, name, <[_]>::is_empty)
    }

    /// Returns the rule for a parameter, which is the first name in the rule's parentheses.
    pub fn of_parameter(
        &self,
        key: BindKey,
        function: &LibraryName,
        parameter: &str,
    ) -> Option<&'a BindRule> {
        self.find(key, function, |named| named.first().is_some_and(|it| matches(it, parameter)))
    }

    pub fn with_key(&self, key: BindKey) -> impl Iterator<Item = &'a BindRule> {
        self.0.iter().map(|&(rule, _)| rule).filter(move |rule| rule.key == key)
    }

    /// Whether `include` selects a declaration that is not a class member.
    pub fn includes(&self, name: &LibraryName) -> bool {
        self.with_key(BindKey::Include).next().is_none()
            || self.of(BindKey::Include, name).is_some()
    }

    pub fn excludes(&self, name: &LibraryName) -> bool {
        self.of(BindKey::Exclude, name).is_some()
    }

    pub fn excludes_function(&self, name: &LibraryName, method: &ParsedMethod) -> bool {
        let mut parameters = method.parameters.iter();
        self.excludes(name)
            || parameters.any(|it| self.of_parameter(BindKey::Exclude, name, &it.name).is_some())
    }

    /// Returns the last segment of the name that scripts see. A renaming that would not produce an
    /// identifier is ignored.
    pub fn own_name(&self, name: &LibraryName) -> String {
        let own = name.split().1;
        let renamed = |rule: &BindRule| {
            let (scope, pattern) = rule.name.rsplit_once("::").unwrap_or(("*", &rule.name));
            let scopes =
                [&name.qualified, &name.local].map(|it| it.rsplit_once("::").unwrap_or_default().0);
            let rest = match pattern.split_once('*') {
                Some((start, end)) => own.strip_prefix(start)?.strip_suffix(end)?,
                None => own.strip_prefix(pattern).filter(|rest| rest.is_empty())?,
            };
            let new = rule.value.replace('*', rest);
            (scopes.iter().any(|it| matches(scope, it))
                && is_identifier(own)
                && is_identifier(&new))
            .then_some(new)
        };
        let rules = self.0.iter().filter(|(rule, _)| rule.key == BindKey::Rename);
        let found = rules.filter_map(|(rule, is_used)| {
            let new = renamed(rule)?;
            is_used.set(true);
            Some((rule.name.len(), new))
        });
        found.max().map_or(own.to_owned(), |(_, new)| new)
    }

    pub fn unused(&self) -> impl Iterator<Item = &'a BindRule> {
        self.0.iter().filter(|(_, is_used)| !is_used.get()).map(|&(rule, _)| rule)
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_text() {
        for (pattern, text) in [("*", ""), ("a*", "a"), ("*::_*", "List::_Path"), ("a*b*c", "abbc")]
        {
            assert!(matches(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in [("a", "ab"), ("ab*b", "ab"), ("a*b*b", "ab"), ("*a", "ab")] {
            assert!(!matches(pattern, text), "{pattern} {text}");
        }
    }
}
