use crate::{Lexer, Token, TokenKind};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A preprocessor directive that affects which files are included, or how they are read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directive {
    pub kind: DirectiveKind,
    /// The bytes from the `#` to the end of the line, without the line break.
    pub range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DirectiveKind {
    Include(Include),
    /// A `#define`, with the macro's name and the range of the text after the name.
    Define {
        name: String,
        rest: Range<usize>,
    },
    Undefine {
        name: String,
    },
    /// `#if`, `#ifdef` or `#ifndef`, with its condition as `#if` would spell it.
    If(String),
    ElseIf(String),
    Else,
    EndIf,
    PragmaOnce,
    /// A pragma that changes how the classes after it are laid out, such as `#pragma pack`.
    LayoutPragma,
    /// `#pragma push_macro` or `#pragma pop_macro`.
    MacroStackPragma,
}

impl DirectiveKind {
    /// Returns whether this is a pragma that changes how the code after it is read.
    pub fn is_state_pragma(&self) -> bool {
        matches!(self, Self::LayoutPragma | Self::MacroStackPragma)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Include {
    /// The text between the quotes or angle brackets.
    pub name: String,
    pub angled: bool,
}

impl Include {
    const GENERATED_SUFFIX: &str = ".generated.h";

    /// Reads `"name"` or `<name>` from the start of `text`.
    pub fn read(text: &[u8]) -> Option<Self> {
        let (&open, rest) = text.split_first()?;
        let close = match open {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let name = &rest[..memchr::memchr(close, rest)?];
        Some(Self { name: String::from_utf8_lossy(name).into_owned(), angled: open == b'<' })
    }

    /// Returns `Foo` if this includes `Foo.generated.h`.
    pub fn generated_stem(&self) -> Option<&str> {
        self.name.strip_suffix(Self::GENERATED_SUFFIX)?.rsplit(['/', '\\']).next()
    }

    /// Returns whether the extension is not that of a header, as in `Kinds.def` or `Door.inl`.
    pub fn is_named_like_a_fragment(&self) -> bool {
        let extension = camino::Utf8Path::new(&self.name).extension();
        extension.is_some_and(|extension| !extension.starts_with(['h', 'H']))
    }

    /// Returns the name of the generated header for a header with this stem.
    pub fn generated_name(stem: &str) -> String {
        format!("{stem}{}", Self::GENERATED_SUFFIX)
    }
}

impl std::fmt::Display for Include {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (open, close) = if self.angled { ('<', '>') } else { ('"', '"') };
        write!(f, "{open}{}{close}", self.name)
    }
}

impl Directive {
    pub fn read(line: Token, text: &[u8]) -> Option<Self> {
        let mut tokens = Lexer::within(text, line.start + 1..line.end).code();
        let keyword = tokens.next()?.text(text);
        let first = tokens.clone().next();
        let word = || {
            let word = first.filter(|token| token.kind == TokenKind::Identifier)?;
            Some(String::from_utf8_lossy(word.text(text)).into_owned())
        };
        let kind = match keyword {
            b"include" | b"include_next" | b"import" => {
                DirectiveKind::Include(Include::read(&text[first?.start..line.end])?)
            }
            b"define" => DirectiveKind::Define { name: word()?, rest: first?.end..line.end },
            b"undef" => DirectiveKind::Undefine { name: word()? },
            b"if" => DirectiveKind::If(on_one_line(tokens, text)),
            b"ifdef" => DirectiveKind::If(format!("defined({})", word().unwrap_or_default())),
            b"ifndef" => DirectiveKind::If(format!("!defined({})", word().unwrap_or_default())),
            b"elif" => DirectiveKind::ElseIf(on_one_line(tokens, text)),
            b"elifdef" => DirectiveKind::ElseIf(format!("defined({})", word()?)),
            b"elifndef" => DirectiveKind::ElseIf(format!("!defined({})", word()?)),
            b"else" => DirectiveKind::Else,
            b"endif" => DirectiveKind::EndIf,
            b"pragma" => match first?.text(text) {
                b"once" => DirectiveKind::PragmaOnce,
                b"pack" | b"options" | b"ms_struct" => DirectiveKind::LayoutPragma,
                b"push_macro" | b"pop_macro" => DirectiveKind::MacroStackPragma,
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { kind, range: line.range() })
    }
}

/// Returns the word after the `#` of a directive.
pub fn directive_keyword(line: Token, text: &[u8]) -> &[u8] {
    let first = Lexer::within(text, line.start + 1..line.end).code().next();
    first.map_or(&[], |token| token.text(text))
}

/// Joins the tokens as they are written. Each gap between two tokens becomes one space.
pub fn on_one_line(tokens: impl Iterator<Item = Token>, text: &[u8]) -> String {
    let mut line = String::new();
    let mut end = None;
    for token in tokens {
        if end.is_some_and(|end| end != token.start) {
            line.push(' ');
        }
        line.push_str(&String::from_utf8_lossy(token.text(text)));
        end = Some(token.end);
    }
    line
}
