//! Reduces a header to its directives, which is several times faster than to lex all of it.

use memchr::{memchr3_iter, memrchr2};
use mirrorc_diagnostics::line_ends;
use mirrorc_scan::{Lexer, TokenKind};

/// Every directive keeps its line, and the text its number of lines.
pub fn directives_only(text: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    let (mut copied, mut lexed) = (0, 0);
    // Only a block comment or a raw string can hide a line that looks like a directive.
    let is_notable = |at: usize| {
        text[at] == b'#' || text[..=at].ends_with(b"/*") || text[..=at].ends_with(b"R\"")
    };
    while let Some(hit) = memchr3_iter(b'#', b'*', b'"', &text[lexed..])
        .map(|at| lexed + at)
        .find(|&at| is_notable(at))
    {
        let start = memrchr2(b'\n', b'\r', &text[lexed..hit]).map_or(lexed, |end| lexed + end + 1);
        let Some(token) = Lexer::new(&text[start..]).find(|token| start + token.end > hit) else {
            break;
        };
        lexed = start + token.end;
        if token.kind == TokenKind::Directive {
            kept.resize(kept.len() + line_ends(&text[copied..start + token.start]), b'\n');
            kept.extend(token.text(&text[start..]));
            copied = lexed;
        }
    }
    kept.resize(kept.len() + line_ends(&text[copied..]), b'\n');
    kept.extend(text.last().filter(|last| !b"\r\n".contains(last)).map(|_| b' '));
    kept
}

#[cfg(test)]
mod tests {
    use super::directives_only;

    #[test]
    fn only_real_directives_stay_and_on_their_lines() {
        let text = "\u{feff}#if A\r\nchar* a = \"/*\"; // #no\n/* c */ #define B \\\n 1\n/*\n#no\n*/\n\
                    auto b = R\"(\n#no\n)\";\n  #endif\nint c;";
        let kept = String::from_utf8(directives_only(text.as_bytes())).unwrap();
        assert_eq!(kept, "#if A\n\n#define B \\\n 1\n\n\n\n\n\n\n#endif\n ");
    }
}
