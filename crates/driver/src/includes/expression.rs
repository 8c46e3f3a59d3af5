//! The arithmetic of `#if`, on tokens in which each punctuation mark stands alone.

type Operation = fn(i64, i64) -> i64;

/// With their precedence. Longer ones come first.
const BINARY: [(&[&str], u8, Operation); 18] = [
    (&["|", "|"], 1, |a, b| (a != 0 || b != 0).into()),
    (&["&", "&"], 2, |a, b| (a != 0 && b != 0).into()),
    (&["=", "="], 6, |a, b| (a == b).into()),
    (&["!", "="], 6, |a, b| (a != b).into()),
    (&["<", "="], 7, |a, b| (a <= b).into()),
    (&[">", "="], 7, |a, b| (a >= b).into()),
    (&["<", "<"], 8, |a, b| a.wrapping_shl(b as u32)),
    (&[">", ">"], 8, |a, b| a.wrapping_shr(b as u32)),
    (&["|"], 3, |a, b| a | b),
    (&["^"], 4, |a, b| a ^ b),
    (&["&"], 5, |a, b| a & b),
    (&["<"], 7, |a, b| (a < b).into()),
    (&[">"], 7, |a, b| (a > b).into()),
    (&["+"], 9, i64::wrapping_add),
    (&["-"], 9, i64::wrapping_sub),
    (&["*"], 10, i64::wrapping_mul),
    (&["/"], 10, |a, b| a.checked_div(b).unwrap_or(0)),
    (&["%"], 10, |a, b| a.checked_rem(b).unwrap_or(0)),
];

/// Keeps the recursion within the stack.
const MOST_TOKENS: usize = 2000;

/// `None` if it is malformed.
pub fn evaluate(mut tokens: &[&str]) -> Option<i64> {
    (tokens.len() <= MOST_TOKENS).then_some(())?;
    conditional(&mut tokens).filter(|_| tokens.is_empty())
}

fn skip(tokens: &mut &[&str], mark: &str) -> Option<()> {
    tokens
        .strip_prefix(&[mark])
        .map(<[_]>::len)
        .map(|left| *tokens = &tokens[tokens.len() - left..])
}

fn conditional(tokens: &mut &[&str]) -> Option<i64> {
    let condition = binary(tokens, 0)?;
    if skip(tokens, "?").is_none() {
        return Some(condition);
    }
    let (yes, (), no) = (conditional(tokens)?, skip(tokens, ":")?, conditional(tokens)?);
    Some(if condition != 0 { yes } else { no })
}

fn binary(tokens: &mut &[&str], above: u8) -> Option<i64> {
    let mut left = operand(tokens)?;
    while let Some((marks, precedence, apply)) = BINARY.iter().find(|op| tokens.starts_with(op.0))
        && *precedence > above
    {
        *tokens = &tokens[marks.len()..];
        left = apply(left, binary(tokens, *precedence)?);
    }
    Some(left)
}

fn operand(tokens: &mut &[&str]) -> Option<i64> {
    match *tokens.split_off_first()? {
        "!" => Some((operand(tokens)? == 0).into()),
        "~" => Some(!operand(tokens)?),
        "-" => Some(operand(tokens)?.wrapping_neg()),
        "+" => operand(tokens),
        "(" => conditional(tokens).filter(|_| skip(tokens, ")").is_some()),
        "0" => Some(0),
        "1" | "true" => Some(1),
        name if name.starts_with(|c: char| c == '_' || c.is_alphabetic()) => Some(0),
        number => Some(mirrorc_specifiers::to_integer(number)?.try_into().unwrap_or(i64::MAX)),
    }
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn operators_bind_as_in_cpp() {
        for (text, value) in [
            ("1 + 2 * 3 - 4 - 1", Some(2)),
            ("1 < < 4 > = 0x10 & & ! UNDEFINED", Some(1)),
            ("0 & & 1 / 0 | | 201703L > 201402L", Some(1)),
            ("0 ? 1 : 0 ? 2 : - ( 3 )", Some(-3)),
            ("( 1", None),
            ("1 2", None),
        ] {
            assert_eq!(evaluate(&text.split(' ').collect::<Vec<_>>()), value, "{text}");
        }
    }
}
