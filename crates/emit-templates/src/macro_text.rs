//! Makes the text of one macro from ordinary C++.

use mirrorc_scan::{Lexer, TokenKind};

/// Text that a macro cannot contain.
#[derive(Debug)]
pub struct InvalidInMacro {
    pub what: &'static str,
    pub help: &'static str,
    /// The first line of that text.
    pub text: String,
}

/// Splits `text` into the lines of a macro. Comments are removed, because a `//` would swallow the
/// rest of the macro.
pub fn lines(text: &str) -> Result<Vec<String>, InvalidInMacro> {
    let text = text.replace("\\\n", "\n");
    let (mut code, mut end) = (String::new(), 0);
    for token in Lexer::new(text.as_bytes()) {
        let piece = &text[token.range()];
        let invalid = |what, help| {
            Err(InvalidInMacro {
                what,
                help,
                text: piece.lines().next().unwrap_or(piece).to_owned(),
            })
        };
        code += &text[end..token.start];
        end = token.end;
        code += match token.kind {
            TokenKind::Comment => " ",
            TokenKind::Directive => {
                return invalid(
                    "a directive",
                    "put directives in the `header` template, and use its macros here",
                );
            }
            _ if piece.contains('\n') => {
                return invalid(
                    "a literal of several lines",
                    "write it on one line, as the filter `c_string` does",
                );
            }
            _ => piece,
        };
    }
    let lines = code.lines().map(str::trim_end).filter(|line| !line.is_empty());
    Ok(lines.map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_literals_stay() {
        let text = "// first\nint a; // \"x\n\n/* b\n */ auto u = \"http://h\"; \\\nint c;";
        assert_eq!(lines(text).unwrap(), ["int a;", "  auto u = \"http://h\";", "int c;"]);
    }
}
