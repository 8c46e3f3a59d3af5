/// The value of a C++ integer literal.
pub fn to_integer(literal: &str) -> Option<u64> {
    let literal = literal.to_ascii_lowercase().replace('\'', "");
    let digits = literal.trim_end_matches(['u', 'l', 'z']);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x', ..] => (16, &digits[2..]),
        [b'0', b'b', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    u64::from_str_radix(digits, radix).ok()
}

/// A C++ number literal, with an optional sign, as plain decimal text that any language can read.
pub fn to_decimal(literal: &str) -> Option<String> {
    let literal = literal.trim().to_ascii_lowercase().replace('\'', "");
    let sign = if literal.starts_with('-') { "-" } else { "" };
    let digits = literal.strip_prefix(['-', '+']).unwrap_or(&literal).trim_start();
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    if let Some(value) = to_integer(digits) {
        return Some(format!("{sign}{value}"));
    }
    let real = digits.strip_suffix(['f', 'l']).unwrap_or(digits);
    real.parse::<f64>().ok().filter(|value| value.is_finite())?;
    let real = real.trim_start_matches('0');
    let (mantissa, exponent) = real.split_at(real.find('e').unwrap_or(real.len()));
    let lead = if mantissa.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
    let tail = if mantissa.ends_with('.') { "0" } else { "" };
    Some(format!("{sign}{lead}{mantissa}{tail}{exponent}"))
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
            ("1.e-3f", "1.0e-3"),
            ("010.5", "10.5"),
            ("0.f", "0.0"),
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
