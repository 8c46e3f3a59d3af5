/// A C++ number literal, with an optional sign, as plain decimal text that any language can read.
pub fn to_decimal(literal: &str) -> Option<String> {
    let literal = literal.trim().to_ascii_lowercase().replace('\'', "");
    let sign = if literal.starts_with('-') { "-" } else { "" };
    let digits = literal.strip_prefix(['-', '+']).unwrap_or(&literal).trim_start();
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let integer = digits.trim_end_matches(['u', 'l', 'z']);
    let (radix, body) = match integer.as_bytes() {
        [b'0', b'x', ..] => (16, &integer[2..]),
        [b'0', b'b', ..] => (2, &integer[2..]),
        [b'0', ..] => (8, integer),
        _ => (10, integer),
    };
    if let Ok(value) = u64::from_str_radix(body, radix) {
        return Some(format!("{sign}{value}"));
    }
    let real = digits.strip_suffix(['f', 'l']).unwrap_or(digits);
    real.parse::<f64>().ok().filter(|value| value.is_finite())?;
    let lead = if real.starts_with('.') { "0" } else { "" };
    let tail = if real.ends_with('.') { "0" } else { "" };
    Some(format!("{sign}{lead}{real}{tail}"))
}

#[cfg(test)]
mod tests {
    use super::to_decimal;

    #[test]
    fn literals_lose_what_only_cpp_reads() {
        for (literal, decimal) in [
            ("-0.5f", "-0.5"),
            ("3.f", "3.0"),
            (".25", "0.25"),
            ("1e-3F", "1e-3"),
            ("64'000u", "64000"),
            ("0xFF", "255"),
            ("010", "8"),
            ("- 0b11", "-3"),
            ("18446744073709551615ull", "18446744073709551615"),
        ] {
            assert_eq!(to_decimal(literal).as_deref(), Some(decimal), "{literal}");
        }
    }

    #[test]
    fn other_text_is_no_number() {
        for text in ["", "-", "FLT_MAX", "inf", "nan", "1 + 2", "1,5", "1e999", "0x"] {
            assert_eq!(to_decimal(text), None, "{text}");
        }
    }
}
