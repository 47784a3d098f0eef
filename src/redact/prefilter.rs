//! A quick look at JSON text that spares parsing most of a plan. It asks the same matchers as the full search.

use super::names::{self, MAX_NAME_LEN};
use super::{commands, encoded, shapes};
use crate::hash::HashMap;
use crate::json::{self, Cursor};
use crate::model::Value;

/// What the matcher said about each name so far. Thousands of resources have the same few.
#[derive(Default)]
pub struct Verdicts(HashMap<String, bool>);

impl Verdicts {
    fn is_secret_name(&mut self, name: &str) -> bool {
        let known = self.0.get(name).copied();
        known.unwrap_or_else(|| *self.0.entry(name.into()).or_insert(names::is_secret_name(name)))
    }
}

/// The strings that a secret's name is the key of, with those names. `None` if only a parse can tell what is secret.
pub fn named_strings<'a>(json: &'a str, verdicts: &mut Verdicts) -> Option<Vec<(&'a str, Value)>> {
    let mut is_secret_name = |name: &str| verdicts.is_secret_name(name);
    let (mut found, mut done) = (Vec::new(), 0);
    let needs_parse = names::any_stem(json, &mut |at| {
        if at < done {
            return false;
        }
        let string = string_around(json, at);
        let Some((key, end)) = string.filter(|&(_, end)| json[end..].starts_with("\":")) else {
            let name = names::name_around(json, at);
            done = name.end;
            return is_secret_name(&json[name]) || string.is_some_and(|(label, _)| is_secret_name(label));
        };
        done = end;
        let value = json[end + 2..].trim_start();
        if !is_secret_name(key) || ["null", "true", "false", "[]", "{}"].iter().any(|word| value.starts_with(word)) {
            return false;
        }
        // A key that ends in a backslash is inside an embedded document.
        let text = Some(value).filter(|_| !key.ends_with('\\')).and_then(|value| Cursor::new(value).string().ok());
        text.map(|text| found.push((key, Value::String(text.into())))).is_none()
    });
    let has_url_password = || {
        memchr::memchr(b'@', json.as_bytes()).is_some()
            && json::occurrences(json, "://").any(|at| shapes::url_password(json, at + 3).is_some())
    };
    (!needs_parse && !has_url_password() && !commands::may_be_in(json)).then_some(found)
}

/// The text between the quotes around `at`, and where it ends, if it is short enough for a name.
fn string_around(json: &str, at: usize) -> Option<(&str, usize)> {
    let start = at - json[..at].bytes().rev().take(MAX_NAME_LEN).position(|byte| byte == b'"')?;
    let end = at + json[at..].bytes().take(MAX_NAME_LEN).position(|byte| byte == b'"')?;
    Some((&json[start..end], end))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// Whether the text may hold base64 or a generated key that is longer than 30 letters.
pub fn may_hold_encoded(json: &str) -> bool {
    json.as_bytes().as_chunks::<16>().0.iter().any(|chunk| {
        chunk.iter().all(|&byte| is_base64(byte)) && chunk.iter().filter(|byte| byte.is_ascii_uppercase()).count() > 4
    })
}

/// Whether a string in the text may be the base64 of a script or a document, and not just that of a hash.
pub fn may_hold_encoded_text(json: &str) -> bool {
    /// The base64 of a secret's name and its value is over twice as long, and so covers a whole chunk.
    const CHUNK: usize = 8;
    /// How much of a run is decoded. Noise seldom gives so many printable bytes.
    const START: usize = 12;
    let bytes = json.as_bytes();
    let mut done = 0;
    bytes.as_chunks::<CHUNK>().0.iter().zip((0..).step_by(CHUNK)).any(|(chunk, at)| {
        if at < done || !chunk.iter().any(u8::is_ascii_uppercase) || !chunk.iter().all(|&byte| is_base64(byte)) {
            return false;
        }
        let start = at - bytes[..at].iter().rev().take_while(|&&byte| is_base64(byte)).count();
        done = at + bytes[at..].iter().take_while(|&&byte| is_base64(byte)).count();
        json[start..done].get(..START).is_some_and(encoded::may_start_text)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_named_strings_in_place_and_asks_for_a_parse_otherwise() {
        let json = r#"{"DB_PASS": "a", "kms_key_id":"b", "password":null, "tags":{"API Key":"c"}}"#;
        assert_eq!(
            named_strings(json, &mut Verdicts::default()),
            Some(vec![("DB_PASS", "a".into()), ("API Key", "c".into())])
        );
        for json in [
            r#"{"name":"API Key","value":"a"}"#,
            r#"{"doc":"{\"token\":\"a\"}"}"#,
            r#"{"sensitive_env":{"a":"b"}}"#,
            r#"{"run":"login --password a"}"#,
            r#"{"url":"amqp://u:a@host"}"#,
        ] {
            assert_eq!(named_strings(json, &mut Verdicts::default()), None, "{json}");
        }
    }
}
