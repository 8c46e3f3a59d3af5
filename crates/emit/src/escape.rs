//! Keeps users' text as text in generated code.

use std::fmt::Write;

/// MSVC refuses a single literal of 16 KiB, but joins any number of shorter ones.
const LITERAL_BYTES: usize = 4096;

/// A C or C++ string literal. It is all ASCII, so it means the same in every source encoding.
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
            // Two in a row may begin a trigraph.
            b'?' if literal.ends_with('?') => literal.push_str("\\?"),
            b' '..=b'~' => literal.push(char::from(byte)),
            // A hexadecimal escape would swallow the digits after it.
            _ => write!(literal, "\\{byte:03o}").unwrap_or_default(),
        }
    }
    literal.push('"');
    literal
}

/// Text that cannot end or continue a `//` comment.
pub fn line_comment(text: &str) -> String {
    let breaks_line = |c: char| c.is_control() || matches!(c, '\\' | '\u{2028}' | '\u{2029}');
    text.replace(breaks_line, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_holds_no_trigraph_and_no_raw_byte() {
        assert_eq!(c_string("a\"b\\ ???/ é1\n"), r#""a\"b\\ ?\?\?/ \303\2511\n""#);
    }

    #[test]
    fn a_comment_stays_on_its_line() {
        assert_eq!(line_comment("a\nb\\"), "a b ");
    }
}
