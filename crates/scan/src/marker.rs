use crate::{Lexer, MarkerNames, Token};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fmt, ops::Range};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum MarkerKind {
    Reflect,
    Property,
    Function,
    ScriptExport,
    GeneratedBody,
}

impl MarkerKind {
    pub const ALL: [Self; 5] =
        [Self::Reflect, Self::Property, Self::Function, Self::ScriptExport, Self::GeneratedBody];

    #[inline]
    pub fn name(self) -> &'static str {
        match self {
            Self::Reflect => "REFLECT",
            Self::Property => "PROPERTY",
            Self::Function => "FUNCTION",
            Self::ScriptExport => "SCRIPT_EXPORT",
            Self::GeneratedBody => "GENERATED_BODY",
        }
    }

    #[inline]
    pub fn named(name: &[u8]) -> Option<Self> {
        let is_likely = name.get(1).is_some_and(u8::is_ascii_uppercase);
        is_likely.then(|| Self::ALL.into_iter().find(|kind| kind.name().as_bytes() == name))?
    }
}

impl fmt::Display for MarkerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// One use of a marker macro.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    pub kind: MarkerKind,
    /// The bytes from the macro's name to its closing parenthesis.
    pub range: Range<usize>,
    /// The bytes between its parentheses.
    pub arguments: Range<usize>,
}

impl Marker {
    /// Reads the marker that begins with the identifier `name`, if there is one. `rest` must start
    /// after `name`, and advances past the marker.
    #[inline]
    pub fn read(name: Token, text: &[u8], rest: &mut Lexer, names: &MarkerNames) -> Option<Self> {
        let (kind, is_bare) = names.find(name.text(text))?;
        if is_bare {
            return Some(Self { kind, range: name.range(), arguments: name.end..name.end });
        }
        let open = rest.clone().code().next().filter(|token| token.is(b'('))?;
        let mut depth = 0;
        let close = rest.find(|token| {
            depth += i32::from(token.is(b'(')) - i32::from(token.is(b')'));
            depth == 0 && token.is(b')')
        });
        // An unclosed marker still counts, so that its header is parsed and clang reports it.
        let (inner_end, end) = close.map_or((open.end, open.end), |close| (close.start, close.end));
        Some(Self { kind, range: name.start..end, arguments: open.end..inner_end })
    }

    /// Returns the name of the macro as `text` spells it.
    pub fn name<'t>(&self, text: &'t [u8]) -> &'t str {
        let name = Lexer::within(text, self.range.clone()).next();
        name.and_then(|name| str::from_utf8(name.text(text)).ok()).unwrap_or(self.kind.name())
    }
}
