//! Reads the arguments of a marker.
//!
//! ```text
//! arguments = [ specifier { "," specifier } [ "," ] ]
//! specifier = identifier [ "=" ( string { string } | tokens up to the next comma )
//!                        | "(" tokens ")" ]
//! ```

use mirrorc_scan::{Lexer, Token, TokenKind, on_one_line};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Specifier {
    pub name: String,
    pub value: Option<String>,
    pub name_range: Range<usize>,
    pub range: Range<usize>,
}

pub const NOT_UTF8: &str = "this text is not UTF-8";

const MOST_BYTES: usize = 64 << 10;
const MOST_SPECIFIERS: usize = 256;
const MOST_DEPTH: i32 = 32;

/// The error messages for the three limits above.
pub const PAST_A_LIMIT: [&str; 3] = [
    "this marker is longer than 64 KiB",
    "this marker has more than 256 specifiers",
    "more than 32 parentheses lie inside one another",
];

type SpecifierSyntaxError = (Range<usize>, &'static str);

/// Parses a marker's arguments. The ranges in the result are byte offsets into `text`.
pub fn parse(text: &[u8]) -> Result<Vec<Specifier>, SpecifierSyntaxError> {
    let [too_long, too_many, too_deep] = PAST_A_LIMIT;
    if text.len() > MOST_BYTES {
        return Err((0..0, too_long));
    }
    let tokens: Vec<_> = Lexer::within(text, 0..text.len())
        .filter(|token| token.kind != TokenKind::Comment)
        .collect();
    if let Some(directive) = tokens.iter().find(|token| token.kind == TokenKind::Directive) {
        return Err((directive.range(), "a directive cannot stand among specifiers"));
    }
    let (mut specifiers, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is(b'(')) - i32::from(token.is(b')'));
        if depth > MOST_DEPTH {
            return Err((token.range(), too_deep));
        } else if specifiers.len() == MOST_SPECIFIERS {
            return Err((token.range(), too_many));
        } else if (depth == 0 && token.is(b',')) || index + 1 == tokens.len() {
            specifiers.push(specifier(&tokens[start..=index], text)?);
            start = index + 1;
        }
    }
    Ok(specifiers)
}

fn specifier(group: &[Token], text: &[u8]) -> Result<Specifier, SpecifierSyntaxError> {
    let tokens = match group {
        [tokens @ .., comma] if comma.is(b',') && !tokens.is_empty() => tokens,
        _ => group,
    };
    let (name, last) = (tokens[0], tokens[tokens.len() - 1]);
    if name.kind != TokenKind::Identifier {
        return Err((name.range(), "expected the name of a specifier"));
    }
    let value = match &tokens[1..] {
        [] => None,
        [equals] if equals.is(b'=') => return Err((equals.range(), "expected a value after `=`")),
        [equals, value @ ..] if equals.is(b'=') => Some(read_value(value, text)?),
        [open, inner @ .., close] if open.is(b'(') && close.is(b')') && is_balanced(inner) => {
            let is_text = inner.iter().all(|token| token.kind == TokenKind::Literal);
            match inner {
                [] => None,
                _ if is_text => Some(read_value(inner, text)?),
                _ => Some(on_one_line(inner.iter().copied(), text)),
            }
        }
        [other, ..] => return Err((other.range(), "expected `,` or `=`")),
    };
    Ok(Specifier {
        name: String::from_utf8_lossy(name.text(text)).into_owned(),
        value,
        name_range: name.range(),
        range: name.start..last.end,
    })
}

fn is_balanced(tokens: &[Token]) -> bool {
    let deeper =
        |depth: u32, it: &Token| (depth + u32::from(it.is(b'('))).checked_sub(it.is(b')').into());
    tokens.iter().try_fold(0, deeper) == Some(0)
}

fn read_value(tokens: &[Token], text: &[u8]) -> Result<String, SpecifierSyntaxError> {
    if tokens[0].kind != TokenKind::Literal {
        // A word straight after a value is the next specifier, without its comma.
        let is_word =
            |token: Token| matches!(token.kind, TokenKind::Identifier | TokenKind::Number);
        return match tokens.windows(2).find(|pair| is_word(pair[0]) && is_word(pair[1])) {
            Some(pair) => Err((pair[1].range(), "expected `,`")),
            None => Ok(on_one_line(tokens.iter().copied(), text)),
        };
    }
    let mut bytes = Vec::new();
    for token in tokens {
        if token.kind != TokenKind::Literal {
            return Err((token.range(), "expected `,`"));
        }
        unquote(token.text(text), &mut bytes)
            .ok_or((token.range(), "expected a well-formed string in double quotes"))?;
    }
    let whole = tokens[0].start..tokens[tokens.len() - 1].end;
    String::from_utf8(bytes).map_err(|_| (whole, NOT_UTF8))
}

fn unquote(literal: &[u8], out: &mut Vec<u8>) -> Option<()> {
    let quote = literal.iter().position(|&byte| byte == b'"')?;
    let mut rest = literal[quote + 1..].strip_suffix(b"\"")?;
    if literal[..quote].ends_with(b"R") {
        let fence = rest.iter().position(|&byte| byte == b'(')? + 1;
        let body = rest.get(fence..rest.len().checked_sub(fence)?)?;
        out.extend(body.iter().filter(|&&byte| byte != b'\r'));
        return Some(());
    }
    while let Some((&byte, tail)) = rest.split_first() {
        rest = tail;
        if byte == b'\\' {
            unescape(&mut rest, out)?;
        } else {
            out.push(byte);
        }
    }
    Some(())
}

/// Decodes one escape into `out`. `rest` starts after the backslash, and is advanced past the
/// escape.
fn unescape(rest: &mut &[u8], out: &mut Vec<u8>) -> Option<()> {
    let first = *rest.first()?;
    let (skip, radix, most) = match first {
        b'0'..=b'7' => (0, 8, 3),
        b'x' => (1, 16, usize::MAX),
        b'u' => (1, 16, 4),
        b'U' => (1, 16, 8),
        b'\r' | b'\n' => {
            *rest = rest.strip_prefix(b"\r\n").unwrap_or(&rest[1..]);
            return Some(());
        }
        _ => {
            let index = br#"abfnrtv\'"?"#.iter().position(|&name| name == first)?;
            out.push(b"\x07\x08\x0c\n\r\t\x0b\\'\"?"[index]);
            *rest = &rest[1..];
            return Some(());
        }
    };
    let digits = &rest[skip..];
    let count = digits.iter().take(most).take_while(|&&b| char::from(b).is_digit(radix)).count();
    let value = u32::from_str_radix(str::from_utf8(&digits[..count]).ok()?, radix).ok()?;
    *rest = &digits[count..];
    match first {
        b'u' | b'U' => out.extend(char::from_u32(value)?.encode_utf8(&mut [0; 4]).bytes()),
        _ => out.push(u8::try_from(value).ok()?),
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::parse;

    fn pairs(text: &str) -> Vec<String> {
        let specifiers = parse(text.as_bytes()).unwrap();
        specifiers.iter().map(|s| format!("{}={:?}", s.name, s.value)).collect()
    }

    #[test]
    fn reads_flags_strings_and_bare_values() {
        assert_eq!(
            pairs(r#" A, /* , */ B = "x, " "\u00e9\101\n", C=-0.5f, D = Game::F, E = R"(\")","#),
            [
                "A=None",
                r#"B=Some("x, éA\n")"#,
                r#"C=Some("-0.5f")"#,
                r#"D=Some("Game::F")"#,
                r#"E=Some("\\\"")"#
            ]
        );
        assert!(pairs(" ").is_empty());
        assert_eq!(
            pairs(r#"A(0, 1), B("x"), C()"#),
            [r#"A=Some("0, 1")"#, r#"B=Some("x")"#, "C=None"]
        );
    }

    #[test]
    fn points_at_what_is_wrong() {
        for (text, wrong) in [
            ("A B", "B"),
            ("A(1) B(2)", "("),
            ("A,,B", ","),
            ("A =", "="),
            ("\"A\"", "\"A\""),
            ("A = \"x\" B", "B"),
            ("A = 1 B = 2", "B"),
            (r#"A = "\q""#, r#""\q""#),
            ("A = 'x'", "'x'"),
        ] {
            let (range, _) = parse(text.as_bytes()).unwrap_err();
            assert_eq!(&text[range], wrong, "{text}");
        }
    }
}
