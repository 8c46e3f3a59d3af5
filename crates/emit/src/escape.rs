//! Escapes a user's text for use in generated code.

use std::fmt::Write;

/// MSVC refuses a single literal of 16 KiB, but joins any number of shorter ones.
const LITERAL_BYTES: usize = 4096;

/// The list is sorted. Some of these are keywords only in certain places.
#[rustfmt::skip]
const CSHARP_KEYWORDS: &[&str] = &[
    "abstract", "as", "base", "bool", "break", "byte", "case", "catch", "char", "checked", "class",
    "const", "continue", "decimal", "default", "delegate", "do", "double", "else", "enum", "event",
    "explicit", "extension", "extern", "false", "field", "file", "finally", "fixed", "float", "for",
    "foreach", "goto", "if", "implicit", "in", "int", "interface", "internal", "is", "lock", "long",
    "namespace", "new", "null", "object", "operator", "out", "override", "params", "partial",
    "private", "protected", "public", "readonly", "record", "ref", "required", "return", "sbyte",
    "scoped", "sealed", "short", "sizeof", "stackalloc", "static", "string", "struct", "switch",
    "this", "throw", "true", "try", "typeof", "uint", "ulong", "unchecked", "unsafe", "ushort",
    "using", "var", "virtual", "void", "volatile", "while", "with",
];

/// Makes a C++ identifier valid in C#.
pub fn csharp_name(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_lowercase())
        && CSHARP_KEYWORDS.binary_search(&name).is_ok()
    {
        format!("@{name}")
    } else if name.contains('$') {
        name.replace('$', "_")
    } else {
        name.to_owned()
    }
}

/// Makes a C or C++ string literal. It is all ASCII, so it means the same in every source encoding.
pub fn c_string(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for (index, byte) in text.bytes().enumerate() {
        if index > 0 && index % LITERAL_BYTES == 0 {
            literal.push_str("\" \"");
        }
        match byte {
            b'"' => literal.push_str("\\\""),
            b'\\' => literal.push_str("\\\\"),
            b'\n' => literal.push_str("\\n"),
            // Two question marks in a row may begin a trigraph.
            b'?' if literal.ends_with('?') => literal.push_str("\\?"),
            b' '..=b'~' => literal.push(char::from(byte)),
            // A hexadecimal escape would swallow the digits after it.
            _ => write!(literal, "\\{byte:03o}").unwrap_or_default(),
        }
    }
    literal.push('"');
    literal
}

/// Quotes a C++ name for the message of a `static_assert`, in which Clang allows no numeric escape.
pub fn c_message(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Replaces the characters that could end or continue a `//` comment.
pub fn line_comment(text: &str) -> String {
    let breaks_line = |c: char| c.is_control() || matches!(c, '\\' | '\u{2028}' | '\u{2029}');
    text.replace(breaks_line, " ")
}

/// Makes a C# string literal that is all ASCII.
pub fn csharp_string(text: &str) -> String {
    let units = text.encode_utf16().map(|unit| match u8::try_from(unit).map(char::from) {
        Ok(c @ ('"' | '\\')) => format!("\\{c}"),
        Ok(c @ ' '..='~') => c.to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", units.collect::<String>())
}

/// Makes a Lua or Luau string literal that is all ASCII.
pub fn luau_string(text: &str) -> String {
    let bytes = text.bytes().map(|byte| match char::from(byte) {
        c @ ('"' | '\\') => format!("\\{c}"),
        c @ ' '..='~' => c.to_string(),
        _ => format!("\\{byte:03}"),
    });
    format!("\"{}\"", bytes.collect::<String>())
}

/// Escapes text for an element or an attribute of XML or HTML.
pub fn xml(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            '\n' | '\t' => escaped.push(c),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Makes one line of Markdown that shows `text` literally, in a paragraph, a heading or a table's
/// cell.
pub fn markdown(text: &str) -> String {
    let text = text.trim();
    let mut escaped = String::with_capacity(text.len());
    let first_mark = text.find(|c: char| !c.is_ascii_digit());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' | '$' => true,
            '_' => {
                !before.ends_with(char::is_alphanumeric)
                    || !after.starts_with(char::is_alphanumeric)
            }
            // At the start of a line these begin a list or a rule.
            '-' | '+' | '=' => at == 0 && !after.starts_with(char::is_alphanumeric),
            '.' | ')' => Some(at) == first_mark && !after.starts_with(char::is_alphanumeric),
            _ => false,
        };
        match c {
            '\n' => escaped += "<br>",
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.extend(is_markup.then_some('\\').into_iter().chain([c])),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_holds_no_trigraph_and_no_raw_byte() {
        assert_eq!(c_string("a\"b\\ ???/ é1\n"), r#""a\"b\\ ?\?\?/ \303\2511\n""#);
    }

    #[test]
    fn script_literals_use_their_own_escapes() {
        assert_eq!(csharp_string("\"é🐢\n"), r#""\"\u00e9\ud83d\udc22\u000a""#);
        assert_eq!(luau_string("\\é1\n"), r#""\\\195\1691\010""#);
    }

    #[test]
    fn a_comment_stays_on_its_line() {
        assert_eq!(line_comment("a\nb\\"), "a b ");
    }

    #[test]
    fn the_keywords_can_be_searched() {
        assert!(super::CSHARP_KEYWORDS.is_sorted());
    }
}
