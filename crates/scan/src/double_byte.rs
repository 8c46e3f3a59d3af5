//! Detects comments that compilers read differently in Shift-JIS, Big5 and GBK.

use crate::{Lexer, Token};

/// Returns the offset of a backslash that continues `comment` over the next line's code, if that
/// backslash may be half of a character.
///
/// In Shift-JIS, Big5 and GBK the second byte of a character can be 0x5C. Clang treats that byte as
/// a backslash, and a compiler that knows the encoding does not.
pub fn doubtful_backslash(comment: Token, text: &[u8]) -> Option<usize> {
    let bytes = comment.text(text);
    if !bytes.starts_with(b"//") {
        return None;
    }
    let mut line_start = 0;
    for line_end in memchr::memchr_iter(b'\n', bytes) {
        let line = bytes[line_start..line_end].trim_ascii_end();
        let is_doubtful = matches!(line, [.., 0x81..=0xff, b'\\']) && str::from_utf8(line).is_err();
        let rest = comment.start + line_end + 1..comment.end;
        if is_doubtful && Lexer::within(text, rest).code().next().is_some() {
            return Some(comment.start + line_start + line.len() - 1);
        }
        line_start = line_end + 1;
    }
    None
}
