//! Exact numbers. Terraform compares at 512 bits, so `f64` would call different values equal.

use std::fmt;

/// Beyond this many zeros, a number keeps its exponent.
const MAX_ZEROS: i64 = 200;

/// A decimal number in one canonical spelling, so that equal text means equal value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Number(Box<str>);

impl Number {
    /// Reads `12`, `-0.50` or `1.2e+06`.
    pub fn parse(text: &str) -> Option<Self> {
        let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        if is_digits(text) && !text.is_empty() && !text.starts_with('0') {
            return Some(Self(text.into()));
        }
        let (sign, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if whole.is_empty() || !is_digits(whole) || !is_digits(fraction) {
            return None;
        }
        let exponent = i64::from(exponent.parse::<i32>().ok()?);
        let all = [whole, fraction].concat();
        let digits = all.trim_matches('0');
        if digits.is_empty() {
            return Some(Self("0".into()));
        }
        let trailing_zeros = all.len() - all.trim_end_matches('0').len();
        let scale = exponent + i64::try_from(trailing_zeros).ok()? - i64::try_from(fraction.len()).ok()?;
        Some(Self([sign, &spell(digits, scale)].concat().into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// `digits` times ten to the power of `scale`.
fn spell(digits: &str, scale: i64) -> String {
    match usize::try_from(scale.abs()) {
        Ok(places) if scale < 0 && places < digits.len() => {
            let (whole, fraction) = digits.split_at(digits.len() - places);
            format!("{whole}.{fraction}")
        }
        Ok(zeros) if (0..=MAX_ZEROS).contains(&scale) => [digits, &"0".repeat(zeros)].concat(),
        Ok(places) if (-MAX_ZEROS..0).contains(&scale) => ["0.", &"0".repeat(places - digits.len()), digits].concat(),
        _ => format!("{digits}e{scale}"),
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        Self(count.to_string().into())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_have_one_spelling() {
        for (text, canonical) in [
            ("1e+06", "1000000"),
            ("-1.234567e+06", "-1234567"),
            ("1.23456789012345678901e+20", "123456789012345678901"),
            ("9.5367431640625e-07", "0.00000095367431640625"),
            ("0.50", "0.5"),
            ("12.250", "12.25"),
            ("-0.0", "0"),
            ("1e999999999", "1e999999999"),
        ] {
            assert_eq!(Number::parse(text).unwrap().as_str(), canonical);
        }
    }

    #[test]
    fn other_text_is_no_number() {
        for text in ["", "-", "1.2.3", "e5", "0x10", "1e"] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
    }
}
