//! Three kinds of name that must never be mistaken for one another.

use borsh::{BorshDeserialize, BorshSerialize};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Write};

macro_rules! name {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[derive(BorshSerialize, BorshDeserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

name! {
    /// The name that a type is registered under, such as `Game::TRange_float`. It need not
    /// exist in C++.
    ReflectedName
}

name! {
    /// A C++ type expression that is valid at global scope, such as `Game::TRange<float>`.
    CppSpelling
}

name! {
    /// An identifier for a linker or a preprocessor.
    Symbol
}

impl ReflectedName {
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    /// Returns the enclosing namespaces and classes, and then the type's own name.
    pub fn segments(&self) -> impl Iterator<Item = &str> {
        self.0.split("::")
    }

    pub fn symbol(&self) -> Symbol {
        Symbol::from_segments(self.segments())
    }
}

impl CppSpelling {
    pub fn new(spelling: impl Into<String>) -> Self {
        Self(spelling.into())
    }
}

impl Symbol {
    /// Mangles any text injectively. The result may begin with a digit or `_`, so it needs a prefix.
    ///
    /// ```text
    /// symbol  = segment { "_" segment }
    /// segment = first { rest } | "_0e"     (the empty segment)
    /// first   = letter | escape
    /// rest    = letter | digit | escape
    /// escape  = "_1"                       (an underscore)
    ///         | "_2" hex hex               (any other byte)
    /// ```
    ///
    /// A separator is left out before an escape, and `_3` replaces it, so that no symbol
    /// contains the `__` that C++ reserves.
    pub fn from_segments<'a>(segments: impl IntoIterator<Item = &'a str>) -> Self {
        let mut symbol = String::new();
        for (index, segment) in segments.into_iter().enumerate() {
            if index > 0 {
                let plain = segment.starts_with(|c: char| c.is_ascii_alphabetic());
                symbol.push_str(if plain { "_" } else { "_3" });
            }
            if segment.is_empty() {
                symbol.push_str("_0e");
            }
            for (position, byte) in segment.bytes().enumerate() {
                if byte.is_ascii_alphabetic() || (byte.is_ascii_digit() && position > 0) {
                    symbol.push(char::from(byte));
                } else if byte == b'_' {
                    symbol.push_str("_1");
                } else {
                    let _ = write!(symbol, "_2{byte:02x}");
                }
            }
        }
        Self(symbol)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn plain_names_stay_readable() {
        assert_eq!(ReflectedName::new("Game::FHealth").symbol().as_str(), "Game_FHealth");
    }

    #[test]
    fn no_two_short_names_share_a_symbol() {
        let alphabet = ["a", "e", "_", "0", "1", "2", "3", "é", "::"];
        let mut names = vec![String::new()];
        let mut seen = HashMap::new();
        for _ in 0..5 {
            names = names.iter().flat_map(|n| alphabet.map(|c| format!("{n}{c}"))).collect();
            for name in &names {
                let symbol = ReflectedName::new(name).symbol();
                assert!(!symbol.as_str().contains("__"), "{symbol}");
                assert_eq!(seen.insert(symbol, name.clone()), None, "{name}");
            }
        }
    }
}
