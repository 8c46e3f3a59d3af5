//! A message whose fixed words are stored separately from the names in it.

use std::fmt::{self, Display};

/// A message that prints each name in backquotes. The audit groups the members whose phrases differ
/// only in the names.
#[derive(Clone, Debug, Default)]
pub struct Phrase(Vec<PhrasePart>);

#[derive(Clone, Debug)]
enum PhrasePart {
    Words(String),
    Name(String),
}

impl Phrase {
    pub fn plain(words: impl Display) -> Self {
        Self::default().words(words)
    }

    /// Replaces each `{}` in `template` with the next of `names`.
    pub fn new(template: &str, names: &[&dyn Display]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), names.len(), "{template}");
        let mut names = names.iter();
        let mut phrase = Self::default();
        for words in template.split("{}") {
            phrase = phrase.words(words);
            phrase.0.extend(names.next().map(|name| PhrasePart::Name(name.to_string())));
        }
        phrase
    }

    /// Parses a message from an earlier stage, which has its names in backquotes.
    pub fn quoted(text: &str) -> Self {
        let part = |(index, piece): (usize, &str)| match index % 2 {
            0 => PhrasePart::Words(piece.to_owned()),
            _ => PhrasePart::Name(piece.to_owned()),
        };
        Self(text.split('`').enumerate().map(part).collect())
    }

    pub fn words(mut self, words: impl Display) -> Self {
        self.0.push(PhrasePart::Words(words.to_string()));
        self
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            PhrasePart::Words(_) => None,
            PhrasePart::Name(name) => Some(name.as_str()),
        })
    }

    /// Returns the words, with `...` for each name.
    pub fn without_names(&self) -> String {
        let pieces = self.0.iter().map(|part| match part {
            PhrasePart::Words(words) => words,
            PhrasePart::Name(_) => "...",
        });
        pieces.collect()
    }
}

impl Display for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            PhrasePart::Words(words) => out.write_str(words),
            PhrasePart::Name(name) => write!(out, "`{name}`"),
        })
    }
}
