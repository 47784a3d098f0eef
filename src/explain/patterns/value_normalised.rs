//! Finds a value that the provider or the service spells differently.
//!
//! ```text
//! region = "West Europe"
//! Error: Provider produced inconsistent result after apply
//! .region: was "West Europe", but now "westeurope"
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::shape;
use crate::explain::phrase;
use crate::model::{Check, Kind, Value};

pub const DETECTOR: Detector = Detector {
    id: "value-normalised",
    explain,
    foresee: None,
    decided_by: &[],
    check: "If the error goes away once the configuration spells the value as the provider does, it was this.",
};

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { planned, actual, .. } = inconsistency;
    if inconsistency.is_builtin()
        || inconsistency.path.is_empty()
        || shape::is_blank(planned)
        || shape::is_blank(actual)
    {
        return None;
    }
    let respelling = respelling(planned, actual);
    let fit = match respelling {
        Some(_)
            if inconsistency.configured().is_constant()
                || inconsistency.after_apply() && inconsistency.configured().is_set() =>
        {
            Fit::Traced
        }
        Some(_) => Fit::Shaped,
        None if !inconsistency.after_apply() || inconsistency.is_computed() => return None,
        None if inconsistency.is(Kind::ValueChanged) => Fit::Plausible,
        None if inconsistency.is(Kind::SensitiveChanged) || inconsistency.is(Kind::TypeChanged) => Fit::Remote,
        None => return None,
    };
    let verdict = match inconsistency.error.check {
        Check::InvalidPlan => {
            phrase!("The provider planned ")
                + inconsistency.subject()
                + phrase!(" in another spelling than the configured one")
        }
        Check::FinalPlan => {
            phrase!("During apply the provider respelt ") + inconsistency.subject() + inconsistency.old_and_new()
        }
        _ => phrase!("The provider or its service rewrote ") + inconsistency.subject() + inconsistency.old_and_new(),
    };
    let evidence =
        respelling.map(|difference| phrase!("The two values differ only in ") + phrase!(difference) + phrase!("."));
    Some(
        Hypothesis::new(fit, verdict + phrase!("."))
            .caused_by(inconsistency.address, inconsistency.path)
            .because(evidence),
    )
}

/// How two values that mean the same differ.
fn respelling(left: &Value, right: &Value) -> Option<&'static str> {
    match (left.unmarked(), right.unmarked()) {
        (Value::Object(left), Value::Object(right)) => {
            all_respelt(left.zip(right).map(|(_, left, right)| left.zip(right)))
        }
        (Value::List(left), Value::List(right)) if left.items.len() == right.items.len() => {
            all_respelt(left.items.iter().zip(&right.items).map(Some))
        }
        _ => respelt_text(shape::scalar_text(left)?, shape::scalar_text(right)?),
    }
}

fn all_respelt<'v>(pairs: impl Iterator<Item = Option<(&'v Value, &'v Value)>>) -> Option<&'static str> {
    let mut found = None;
    for pair in pairs {
        let (left, right) = pair?;
        if left.differs(right) && !left.is_unknown() {
            found = Some(respelling(left, right)?);
        }
    }
    found
}

fn respelt_text(left: &str, right: &str) -> Option<&'static str> {
    let (short, long) = if left.len() <= right.len() { (left, right) } else { (right, left) };
    let same_without =
        |is_noise: fn(char) -> bool| left.chars().filter(|c| !is_noise(*c)).eq(right.chars().filter(|c| !is_noise(*c)));
    let squeezed = |text: &str| text.to_lowercase().replace(char::is_whitespace, "");
    let is_qualified =
        long.strip_suffix(short).is_some_and(|prefix| prefix.ends_with(['/', ':'])) && !shape::is_integer(short);
    let same_json = || Value::embedded_in(left).is_some_and(|json| Some(json) == Value::embedded_in(right));
    Some(match () {
        () if left == right => return None,
        () if left.to_lowercase() == right.to_lowercase() => "upper and lower case",
        () if same_without(char::is_whitespace) => "white space",
        () if squeezed(left) == squeezed(right) => "case and white space",
        () if left.trim_end_matches(['/', '.']) == right.trim_end_matches(['/', '.']) => "a trailing slash or dot",
        () if same_json() => "how the same JSON is written",
        () if is_same_time(left, right) => "how the same time is written",
        () if is_same_quantity(left, right) => "unit or precision",
        () if same_without(|c| matches!(c, '\\' | '"' | '\'') || c.is_whitespace()) => "quoting",
        () if is_qualified => "that one is the full form of the other",
        () => return None,
    })
}

fn is_same_time(left: &str, right: &str) -> bool {
    const TO_THE_SECOND: usize = "2006-01-02T15:04:05".len();
    let digits =
        |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>().trim_end_matches('0').to_owned();
    let to_the_second =
        |text: &str| text.get(..TO_THE_SECOND).filter(|_| !text[TO_THE_SECOND..].contains(['+', '-'])).map(digits);
    shape::is_timestamp(left)
        && shape::is_timestamp(right)
        && (digits(left) == digits(right) || to_the_second(left).is_some_and(|time| Some(time) == to_the_second(right)))
}

/// Compares amounts such as `1000m` and `1`, `60s` and `1m0s`, or `0.1` and `0.10000000149`.
fn is_same_quantity(left: &str, right: &str) -> bool {
    const SIZES: [(&str, u128); 11] = [
        ("m", 1),
        ("", 1000),
        ("k", 1_000_000),
        ("M", 1_000_000_000),
        ("G", 1_000_000_000_000),
        ("T", 1_000_000_000_000_000),
        ("Ki", 1000 << 10),
        ("Mi", 1000 << 20),
        ("Gi", 1000 << 30),
        ("Ti", 1000 << 40),
        ("%", 10),
    ];
    const DURATIONS: [(&str, u128); 6] =
        [("ms", 1), ("s", 1000), ("", 1000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000)];
    /// A 32-bit float keeps about one part in this many.
    const FLOAT32_PRECISION: u128 = 1_000_000;
    let is_rounded = left.contains('.') && right.contains('.');
    [&SIZES[..], &DURATIONS].into_iter().any(|units| {
        amount(left, units).zip(amount(right, units)).is_some_and(|(left, right)| {
            left == right || is_rounded && left.abs_diff(right) <= left / FLOAT32_PRECISION
        })
    })
}

/// The sum of the numbers in `text`, each times its unit, in billionths.
fn amount(mut text: &str, units: &[(&str, u128)]) -> Option<u128> {
    const DECIMALS: usize = 9;
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0u128;
    while !text.is_empty() {
        let (number, rest) = text.split_at(text.find(|c| !is_numeric(c)).unwrap_or(text.len()));
        let (unit, rest) = rest.split_at(rest.find(is_numeric).unwrap_or(rest.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: String =
            whole.chars().chain(fraction.chars().chain(std::iter::repeat('0')).take(DECIMALS)).collect();
        let scale = units.iter().find(|known| known.0 == unit && !whole.is_empty())?.1;
        total = total.checked_add(digits.parse::<u128>().ok()?.checked_mul(scale)?)?;
        text = rest;
    }
    Some(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_value_are_recognised() {
        for (left, right) in [
            ("West Europe", "west europe"),
            ("a.example.", "a.example"),
            (r#"{"b":1,"a":"<"}"#, r#"{"a":"\u003c","b":1}"#),
            ("2024-01-02T03:04:05Z", "2024-01-02T03:04:05.000+00:00"),
            ("1000m", "1"),
            ("1024Mi", "1Gi"),
            ("90s", "1m30s"),
            ("0.999", "0.9990000128746033"),
            ("default", "projects/p/global/networks/default"),
        ] {
            assert!(respelt_text(left, right).is_some(), "{left} and {right}");
        }
    }

    #[test]
    fn different_values_are_not() {
        for (left, right) in [
            ("1", "2"),
            ("10.0.0.1", "10.0.0.2"),
            ("2024-01-02T03:04:05Z", "2024-01-02T03:04:06Z"),
            ("2", "job:2"),
            ("1.5", "1.6"),
        ] {
            assert_eq!(respelt_text(left, right), None, "{left} and {right}");
        }
    }
}
