//! Writes numbers and strings exactly as the runtime does.

use crate::schema::Integer;
use std::fmt::LowerExp;
use std::io::{Result, Write};
use std::str::FromStr;

pub fn integer(out: &mut impl Write, kind: Integer, bits: u64) -> Result<()> {
    match kind {
        Integer::Bool if bits <= 1 => write!(out, "{}", bits == 1),
        Integer::Signed(_) => write!(out, "{}", kind.extend(bits).cast_signed()),
        _ => write!(out, "{bits}"),
    }
}

pub fn single(out: &mut impl Write, bits: u32) -> Result<()> {
    // A parser that rounds to a double first would read this float's shortest digits as its
    // neighbour.
    const ROUNDED_TWICE: u32 = 0x15ae_43fd;
    let value = f32::from_bits(bits);
    if !value.is_finite() {
        non_finite(out, value.is_sign_negative(), u64::from(bits), f32::MANTISSA_DIGITS)
    } else if value.abs().to_bits() == ROUNDED_TWICE {
        finite(out, f64::from(value))
    } else {
        finite(out, value)
    }
}

pub fn double(out: &mut impl Write, bits: u64) -> Result<()> {
    match f64::from_bits(bits) {
        value if value.is_finite() => finite(out, value),
        value => non_finite(out, value.is_sign_negative(), bits, f64::MANTISSA_DIGITS),
    }
}

pub fn string(out: &mut impl Write, text: &str) -> Result<()> {
    Ok(serde_json::to_writer(out, text)?)
}

pub fn bytes(out: &mut impl Write, bytes: &[u8]) -> Result<()> {
    if let Ok(text) = str::from_utf8(bytes) {
        return string(out, text);
    }
    out.write_all(br#"{"$bytes":""#)?;
    bytes.iter().try_for_each(|byte| write!(out, "{byte:02x}"))?;
    out.write_all(br#""}"#)
}

fn non_finite(out: &mut impl Write, is_negative: bool, bits: u64, digits: u32) -> Result<()> {
    let sign = if is_negative { "-" } else { "" };
    let quiet = 1 << (digits - 2);
    match bits & (2 * quiet - 1) {
        0 => write!(out, "\"{sign}Infinity\""),
        payload if payload == quiet => write!(out, "\"{sign}NaN\""),
        payload => write!(out, "\"{sign}NaN({payload:#x})\""),
    }
}

trait Float: LowerExp + FromStr + PartialEq + Into<f64> + Copy {}
impl Float for f32 {}
impl Float for f64 {}

/// Returns the fewest digits that read back exactly, with an exponent. Of two that are equally
/// near, the runtime takes the even one. Rust does so only when it is given the number of digits.
fn shortest<Number: Float>(value: Number) -> String {
    let fewest = format!("{value:e}");
    let mantissa = fewest.bytes().take_while(|byte| *byte != b'e');
    let decimals = mantissa.filter(u8::is_ascii_digit).count() - 1;
    let nearest = format!("{value:.decimals$e}");
    if nearest.parse::<Number>().is_ok_and(|read| read == value) { nearest } else { fewest }
}

/// Writes the shortest digits in plain or scientific notation, whichever is shorter.
fn finite(out: &mut impl Write, value: impl Float) -> Result<()> {
    let shortest = shortest(value);
    let (mantissa, exponent) = shortest.split_once('e').expect("`:e` prints an exponent");
    let exponent: i32 = exponent.parse().expect("an exponent is an integer");
    let scientific = format!("{mantissa}e{exponent:+03}");

    let sign = if mantissa.starts_with('-') { "-" } else { "" };
    let digits = mantissa.replace(['-', '.'], "");
    let plain = match usize::try_from(exponent + 1) {
        Ok(0) | Err(_) => format!("{sign}0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
        Ok(point) if point < digits.len() => {
            format!("{sign}{}.{}", &digits[..point], &digits[point..])
        }
        Ok(_) => format!("{:.0}", value.into()),
    };
    match plain.len() <= scientific.len() {
        true if plain.contains('.') => write!(out, "{plain}"),
        true => write!(out, "{plain}.0"),
        false => write!(out, "{scientific}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_goes_to_the_even_digit_as_in_to_chars() {
        assert_eq!(shortest(13_346_461f32 / 4.0), "3.3366152e6");
        assert_eq!(shortest(13_346_463f32 / 4.0), "3.3366158e6");
        assert_eq!(shortest(0.1f32), "1e-1");
    }
}
