//! What a value, or a pair of them, looks like. Nothing here knows any provider.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use crate::json::holds;
use crate::model::{Number, Value};

/// Go's zero time, which providers plan for a time that they do not know yet.
pub const ZERO_TIME: &str = "0001-01-01T00:00:00";
/// From this length, finding the same text in two resources is hardly chance.
const DISTINCTIVE_LEN: usize = 8;
/// The lengths of MD5, SHA-1 and the SHA-2 hashes in hexadecimal.
const HEX_DIGEST_LENS: [usize; 6] = [32, 40, 56, 64, 96, 128];
/// The lengths of MD5, SHA-1, SHA-256 and SHA-512 in base64.
const BASE64_DIGEST_LENS: [usize; 4] = [24, 28, 44, 88];
/// How a timestamp starts. `0` stands for any digit, and `?` for any character.
const TIMESTAMP_FORM: &[u8] = b"0000-00-00?00:00";
/// A longer number at the end of an identifier is an id, not a revision.
const MAX_REVISION_DIGITS: usize = 6;
/// One update may write to an object several times, and so raise its revision by more than one.
const MAX_REVISION_STEP: u64 = 3;

/// The text of a string or number.
pub fn scalar_text(value: &Value) -> Option<&str> {
    match value.unmarked() {
        Value::String(text) => Some(text),
        Value::Number(number) => Some(number.as_str()),
        _ => None,
    }
}

/// `value` as a number if `model` is one: the engine converts a number that a string attribute refers to.
pub fn typed_like(value: &Value, model: &Value) -> Value {
    match (value, model) {
        (Value::String(text), Value::Number(_)) => Number::parse(text).map_or_else(|| value.clone(), Value::Number),
        _ => value.clone(),
    }
}

/// Whether the input shows the value, if only as unknown.
pub fn is_shown(value: &Value) -> bool {
    !matches!(value.unmarked(), Value::NotShown | Value::Masked(_))
}

/// Whether the value is null, or what Go leaves in a variable that nothing was assigned to.
pub fn is_blank(value: &Value) -> bool {
    match value.unmarked() {
        Value::Null | Value::Bool(false) => true,
        Value::Number(number) => number.as_str() == "0",
        Value::String(text) => text.is_empty() || text.starts_with(ZERO_TIME),
        other => other.is_empty(),
    }
}

pub fn is_zero_time(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.starts_with(ZERO_TIME))
}

/// Whether the value is known, shown, and more than blank.
pub fn is_real(value: &Value) -> bool {
    is_shown(value) && !value.is_unknown() && !is_blank(value)
}

/// Whether all that the value holds is blank or unknown. An empty JSON document counts as blank too.
pub fn is_hollow(value: &Value) -> bool {
    !value.any(&|part| match part {
        Value::List(_) | Value::Object(_) | Value::Sensitive(_) | Value::Unknown => false,
        Value::String(text) if matches!(text.as_str(), "{}" | "[]" | "null") => false,
        other => !is_blank(other),
    })
}

pub fn is_distinctive(text: &str) -> bool {
    text.len() >= DISTINCTIVE_LEN
}

pub fn is_integer(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text is a hash, in hexadecimal or base64.
pub fn is_digest(text: &str) -> bool {
    let is_hex = HEX_DIGEST_LENS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hex || BASE64_DIGEST_LENS.contains(&text.len()) && text.ends_with('=') && !text.contains([' ', ':'])
}

pub fn holds_digest(value: &Value) -> bool {
    value.any(&|part| part.as_str().is_some_and(is_digest))
}

pub fn is_timestamp(text: &str) -> bool {
    let fits = |(byte, form): (u8, u8)| if form == b'0' { byte.is_ascii_digit() } else { byte == form || form == b'?' };
    text.len() >= TIMESTAMP_FORM.len() && text.bytes().zip(TIMESTAMP_FORM.iter().copied()).all(fits)
}

/// Whether the text is an identifier that ends in a version of its own: `…/render:2`, `…/versions/3`.
pub fn ends_in_version(text: &str) -> bool {
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let Some(name) = stem.strip_suffix([':', '/']) else { return false };
    let is_counter = (1..=MAX_REVISION_DIGITS).contains(&(text.len() - stem.len()));
    let is_numbered = stem.ends_with(':') && name.contains(':') && !name.contains("//");
    is_counter && (is_numbered || name.ends_with("/versions") || name.ends_with("/revisions"))
}

/// The words that differ between two texts, once what they start and end with is taken away.
fn differing_words<'a>(left: &'a str, right: &'a str) -> (&'a str, &'a str) {
    let is_break = |c: char| !c.is_ascii_alphanumeric();
    let pairs = left.split_inclusive(is_break).zip(right.split_inclusive(is_break));
    let start: usize = pairs.take_while(|(left, right)| left == right).map(|(word, _)| word.len()).sum();
    let (left, right) = (&left[start..], &right[start..]);
    let end = |text: &'a str| text.split_at(text.find(is_break).unwrap_or(text.len()));
    let ((left_word, left_rest), (right_word, right_rest)) = (end(left), end(right));
    if left_rest == right_rest { (left_word, right_word) } else { (left, right) }
}

/// Whether `actual` is `planned` with one counter in it gone up, or one version hash in it exchanged.
pub fn moved_on(planned: &Value, actual: &Value) -> bool {
    let (Some(planned), Some(actual)) = (scalar_text(planned), scalar_text(actual)) else { return false };
    let (old, new) = differing_words(planned, actual);
    let counter = |word: &str| word.trim_start_matches('v').parse::<u64>().ok();
    match (counter(old), counter(new)) {
        (Some(old), Some(new)) => old > 0 && new > old && new - old <= MAX_REVISION_STEP,
        _ => old.len() < planned.len() && old.len() == new.len() && is_digest(old) && is_digest(new),
    }
}

/// The absolute paths that two texts differ in, if they differ in nothing else.
pub fn moved_paths<'t>(planned: &'t str, actual: &'t str) -> Option<Vec<(&'t str, &'t str)>> {
    let pieces = |text: &'t str| text.split(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '=' | ','));
    let is_absolute = |piece: &str| piece.starts_with('/') || matches!(piece.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let moved: Vec<_> = pieces(planned).zip(pieces(actual)).filter(|(old, new)| old != new).collect();
    let are_paths =
        moved.iter().all(|(old, new)| is_absolute(old) && is_absolute(new) && !old.eq_ignore_ascii_case(new));
    (are_paths && !moved.is_empty() && pieces(planned).count() == pieces(actual).count()).then_some(moved)
}

/// How often `part` stands in `text` without running into a word on either side.
pub fn occurrences(text: &str, part: &str) -> usize {
    let runs_into = |outer: Option<char>, inner: Option<char>| {
        outer.is_some_and(char::is_alphanumeric) && inner.is_some_and(char::is_alphanumeric)
    };
    let stands_alone = |&(at, _): &(usize, &str)| {
        !runs_into(text[..at].chars().next_back(), part.chars().next())
            && !runs_into(text[at + part.len()..].chars().next(), part.chars().next_back())
    };
    // Most searches fail, and `holds` finds that out much faster.
    if part.is_empty() || !holds(text, part) { 0 } else { text.match_indices(part).filter(stands_alone).count() }
}

/// All the text in a value, to look for the values that it was made from. Base64 is read as well.
pub struct Haystack(String);

impl Haystack {
    pub fn of(value: &Value) -> Self {
        let mut all = String::new();
        value.for_each_leaf(&mut |path, leaf| {
            let text = scalar_text(leaf).unwrap_or_default();
            let decoded = BASE64_STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            let key = path.names().next_back().filter(|key| is_distinctive(key) && key.contains([':', '/', '.']));
            for text in [Some(text), decoded.as_deref(), key].into_iter().flatten() {
                all.extend([text, "\n"]);
            }
        });
        Self(all)
    }

    pub fn count(&self, part: &str) -> usize {
        occurrences(&self.0, part)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether `part` is one of the values, and not just a piece of one.
    pub fn has_whole(&self, part: &str) -> bool {
        self.0.lines().any(|line| line == part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_moves_on_only_upwards_and_in_one_place() {
        let moved = |old: &str, new: &str| moved_on(&old.into(), &new.into());
        assert!(moved("1", "2") && moved("job/render:9", "job/render:10") && moved("é/v3/x", "é/v4/x"));
        assert!(moved(&format!("s/{})", "a".repeat(32)), &format!("s/{})", "b".repeat(32))));
        assert!(!moved("2", "1") && !moved("80", "443") && !moved("a:1 b:1", "a:2 b:2") && !moved("0", "1"));
    }

    #[test]
    fn a_part_is_not_found_inside_a_word() {
        assert_eq!(occurrences("job:2 job:20 xjob:2", "job:2"), 1);
        assert_eq!(Haystack::of(&"aG9zdD1kYi0x".into()).count("db-1"), 1);
    }

    #[test]
    fn ports_and_masks_are_not_versions() {
        assert!(ends_in_version("arn:x:job/render:2") && ends_in_version("projects/p/secrets/s/versions/3"));
        assert!(
            !ends_in_version("db.example:5432") && !ends_in_version("https://a:443") && !ends_in_version("10.0.0.0/16")
        );
    }
}
