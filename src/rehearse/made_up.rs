//! Values to try where the real one cannot be foretold.
//!
//! A provider may call a host that an argument names. So a made-up host is under `.invalid`, and a made-up public
//! address is one of those that are set aside for documentation.

use std::net::Ipv4Addr;

use base64::prelude::{BASE64_STANDARD, Engine as _};

use crate::model::{ListKind, Number, ObjectKind, Type, Value};

/// Gives another text for each number.
type Shape = fn(usize) -> String;

/// The shapes of text, each with the words that ask for it in an attribute's name or in a complaint.
const SHAPES: [(&[&str], Shape); 16] = [
    (&["arn", "arns"], |n| format!("arn:aws:iam::123456789012:role/rehearsal{n}")),
    (&["json", "policy"], |n| {
        format!(
            r#"{{"Version":"2012-10-17","Statement":[{{"Effect":"Allow","Action":"demo:Act{n}","Resource":"*"}}]}}"#
        )
    }),
    (&["ipv6"], |n| format!("2001:db8:{:x}::/56", n % 0xffff)),
    (&["cidr", "cidrs"], |n| format!("10.{}.0.0/16", n % 256)),
    (&["ip", "ips", "ipv4"], |n| format!("192.0.2.{}", n % 254 + 1)),
    (&["rfc3339", "timestamp", "date", "time"], |n| format!("{}-02-03T04:05:06Z", 2040 + n % 1000)),
    (&["url", "uri", "urls"], |n| format!("https://rehearsal{n}.invalid/")),
    (&["uuid", "guid", "principal", "tenant", "client"], |n| format!("00000000-0000-4000-8000-{n:012}")),
    (&["base64", "b64", "base64sha256"], |n| BASE64_STANDARD.encode(format!("rehearsal{n}"))),
    (&["email"], |n| format!("rehearsal{n}@rehearsal.invalid")),
    (&["domain", "dns", "fqdn", "hostname", "host", "endpoint"], |n| format!("rehearsal{n}.invalid")),
    (&["account", "owner"], |n| format!("{:012}", 123_456_789_000 + n as u64)),
    (&["duration"], |n| format!("{n}h")),
    (&["number", "integer", "version", "revision", "port", "count", "size", "unix", "dec"], |n| n.to_string()),
    (&["bool", "boolean", "enabled"], |n| (n % 2 == 1).to_string()),
    (&["password"], |n| format!("Made-Up-Password-{n}")),
];

/// A text that suits an attribute of that name. Each `number` gives another.
pub fn text_for(name: &str, number: usize) -> Value {
    Value::from(shapes_in(name).next().map_or_else(|| format!("rehearsal{number}"), |shape| shape(number)))
}

/// A value of that type, in which every collection has one element.
pub fn of_type(kind: &Type, name: &str, number: usize) -> Value {
    match kind {
        Type::Unspecified | Type::Primitive | Type::Dynamic => text_for(name, number),
        Type::List(element) | Type::Set(element) => list_of(of_type(element, name, number)),
        Type::Map(element) => map_of(of_type(element, name, number)),
        Type::Tuple(elements) => Value::list(ListKind::List, elements.iter().map(|it| of_type(it, name, number))),
        Type::Object(attributes) => {
            let attribute = |(name, kind): &(String, Type)| (name.clone(), of_type(kind, name, number));
            Value::object(ObjectKind::Attributes, attributes.iter().map(attribute))
        }
    }
}

pub fn list_of(element: Value) -> Value {
    Value::list(ListKind::Unspecified, vec![element])
}

pub fn map_of(element: Value) -> Value {
    Value::object(ObjectKind::Map, [("rehearsal", element)])
}

/// A value of the same shape as `old` that differs from it. `step` is at least 1, and each gives another.
pub fn varied(old: &Value, name: &str, step: usize) -> Value {
    match old {
        Value::Sensitive(inner) => varied(inner, name, step).into_sensitive(),
        Value::Bool(flag) => Value::Bool(!flag),
        Value::Number(number) => {
            let next = number.as_str().parse::<usize>().map_or(step, |whole| whole.saturating_add(step));
            Number::parse(&next.to_string()).map_or(Value::Null, Value::Number)
        }
        Value::String(text) => varied_text(text, name, step).map_or_else(|| text_for(name, step), Value::from),
        Value::List(list) => match list.items.split_last() {
            Some((item, rest)) => Value::list(list.kind, [rest, &[varied(item, name, step)]].concat()),
            None => list_of(text_for(name, step)),
        },
        Value::Object(object) => {
            let mut entries = object.clone().into_entries();
            // In a policy, this passes over `Version` for what is in `Statement`.
            let rank = |value: &Value| (value.is_unset(), value.as_list().is_none());
            let Some((name, value)) = entries.make_mut().iter_mut().rev().min_by_key(|(_, value)| rank(value)) else {
                return map_of(text_for("", step));
            };
            *value = varied(value, name, step);
            Value::object(object.kind, entries)
        }
        Value::Null | Value::Unknown | Value::NotShown | Value::Masked(_) => text_for(name, step),
    }
}

fn varied_text(text: &str, name: &str, step: usize) -> Option<String> {
    if let Some(document) = Value::embedded_in(text) {
        return Some(varied(&document, name, step).to_json());
    }
    let (start, rest) = text.split_once("://").map_or(("", text), |(scheme, rest)| (&text[..scheme.len() + 3], rest));
    let (host, rest) = rest.split_at(rest.find([':', '/']).unwrap_or(rest.len()));
    if let Ok(address) = host.parse::<Ipv4Addr>() {
        let [a, b, c, d] = address.octets();
        let next = |octet: u8| (usize::from(octet) + step) % 254 + 1;
        return Some(match rest.strip_prefix('/').and_then(|bits| bits.parse::<u8>().ok()) {
            Some(..=24) => format!("10.{}.0.0{rest}", next(b)),
            Some(..=31) => format!("10.{b}.{}.{d}{rest}", next(c)),
            _ if address.is_private() && start.is_empty() => format!("{a}.{b}.{c}.{}{rest}", next(d)),
            _ => format!("{start}192.0.2.{}{rest}", next(d)),
        });
    }
    let is_host = !start.is_empty() || is_host_name(host);
    if is_host && !text.contains(char::is_whitespace) {
        return Some(format!("{start}rehearsal{step}.invalid{}", if rest.contains('@') { "" } else { rest }));
    }
    counted_on(text, step)
}

fn is_host_name(text: &str) -> bool {
    let labels: Vec<_> = text.trim_end_matches('.').split('.').collect();
    let is_label = |label: &&str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    matches!(labels[..], [_, .., last] if last.chars().all(|c| c.is_ascii_alphabetic())) && labels.iter().all(is_label)
}

/// Adds `step` to the digits of the text's last part, or else to its letters. Hexadecimal text stays so.
fn counted_on(text: &str, mut step: usize) -> Option<String> {
    let mut bytes = text.as_bytes().to_vec();
    // Some bits of the last character of Base64 are not used.
    let used = if text.ends_with('=') { text.len().saturating_sub(4) } else { text.len() };
    let end = bytes[..used].iter().rposition(u8::is_ascii_alphanumeric)? + 1;
    let start = bytes[..end].iter().rposition(|byte| b"/:".contains(byte)).map_or(0, |at| at + 1);
    let has_digits = bytes[start..end].iter().any(u8::is_ascii_digit);
    for byte in bytes[start..end].iter_mut().rev().filter(|byte| byte.is_ascii_digit() || !has_digits) {
        let classes = [b'0'..=b'9', b'a'..=b'f', b'g'..=b'z', b'A'..=b'F', b'G'..=b'Z'];
        let Some(class) = classes.into_iter().find(|class| class.contains(byte)) else { continue };
        let (first, size) = (*class.start(), class.len());
        *byte = first + u8::try_from((usize::from(*byte - first) + step) % size).ok()?;
        step /= size;
    }
    String::from_utf8(bytes).ok().filter(|new| new != text)
}

/// What may get past a complaint about `refused`, the likeliest first.
pub fn after_complaint(complaint: &str, refused: &Value, name: &str, number: usize) -> Vec<Value> {
    let says = |words: &[&str]| words.iter().any(|words| complaint.contains(words));
    if says(&["list of ", "set of "]) && says(&[" required"]) {
        return vec![list_of(refused.clone())];
    }
    if says(&["map of "]) && says(&[" required"]) {
        return vec![map_of(refused.clone())];
    }
    // The value itself may hold any of the words that ask for a shape.
    let wording = refused.as_str().map_or_else(|| complaint.into(), |text| complaint.replace(text, ""));
    let shaped = shapes_in(&wording).chain(shapes_in(name)).map(|shape| shape(number));
    let asked = choices(&wording).into_iter().chain(within_bounds(&wording, number)).chain(example(&wording, number));
    asked.chain(shaped).map(Value::from).collect()
}

/// The values that a complaint lists: `expected type to be one of ["a" "b"]`.
pub fn choices(complaint: &str) -> Vec<String> {
    let after_cue =
        ["one of", "valid values", "Valid Values"].iter().find_map(|cue| Some(complaint.split_once(cue)?.1));
    let listed = after_cue.and_then(|rest| Some(rest.split_once('[')?.1.split_once(']')?.0)).unwrap_or_default();
    let words: Vec<_> = if listed.contains('"') {
        listed.split('"').skip(1).step_by(2).collect()
    } else {
        listed.split([' ', ',']).collect()
    };
    words.into_iter().map(|word| word.trim_matches('\\')).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// For `in the range (1 - 64)`, `between 1 and 64` and `at least 1`, of a number or of a length.
fn within_bounds(complaint: &str, number: usize) -> Vec<String> {
    let after_cue = ["range (", "between ", "at least "].iter().find_map(|cue| Some(complaint.split_once(cue)?.1));
    let mut numbers = after_cue.into_iter().flat_map(|rest| rest.split(|c: char| !c.is_ascii_digit()));
    let Some(least) = numbers.find_map(|digits| digits.parse::<u16>().ok()).map(usize::from) else {
        return Vec::new();
    };
    if complaint.contains("length") || complaint.contains("characters") {
        vec![format!("{number:a>least$}")]
    } else {
        vec![least.to_string(), (least + 1).to_string()]
    }
}

/// The Azure provider shows an id of the form that it wants.
fn example(complaint: &str, number: usize) -> Option<String> {
    let id = complaint.split_once("> /subscriptions/")?.1.split_whitespace().next()?;
    Some(format!("/subscriptions/{id}{number}"))
}

/// The last word of a name says the most about its value.
fn shapes_in(text: &str) -> impl Iterator<Item = Shape> {
    let words = text.rsplit(|c: char| !c.is_ascii_alphanumeric()).map(str::to_ascii_lowercase);
    words.filter_map(|word| SHAPES.iter().find(|(cues, _)| cues.contains(&word.as_str())).map(|(_, shape)| *shape))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next(old: &str) -> String {
        varied(&old.into(), "", 1).as_str().unwrap().into()
    }

    #[test]
    fn a_varied_text_keeps_its_shape() {
        for (old, new) in [
            ("sg-0a1b2c3f", "sg-0a1b2c4f"),
            (
                "arn:aws:logs:eu-west-1:123456789012:log-group:app:*",
                "arn:aws:logs:eu-west-1:123456789012:log-group:apq:*",
            ),
            ("2026-01-02T03:04:09Z", "2026-01-02T03:04:00Z"),
            ("10.1.2.0/24", "10.3.0.0/24"),
            ("10.1.2.3", "10.1.2.5"),
            ("aGVsbG8=", "aGVtbG8="),
            (
                r#"{"Statement":[{"Sid":"a"}],"Version":"2012-10-17"}"#,
                r#"{"Statement":[{"Sid":"b"}],"Version":"2012-10-17"}"#,
            ),
            ("", "rehearsal1"),
        ] {
            assert_eq!(next(old), new);
        }
    }

    #[test]
    fn a_varied_host_is_nobodys() {
        assert_eq!(next("https://charts7.example.com/stable"), "https://rehearsal1.invalid/stable");
        assert_eq!(next("postgres://app:secret@db.example.com/app"), "postgres://rehearsal1.invalid");
        assert_eq!(next("db7.example.com:5432"), "rehearsal1.invalid:5432");
        assert_eq!(next("198.51.100.7"), "192.0.2.9");
        assert_eq!(next("https://10.0.0.1/a"), "https://192.0.2.3/a");
    }

    #[test]
    fn a_complaint_tells_what_to_try() {
        let first = |complaint| after_complaint(complaint, &"x1".into(), "", 7)[0].to_json();
        assert_eq!(first(r#"expected tier to be one of ["Basic" "Very Fast"], got x1"#), r#""Basic""#);
        assert_eq!(first("expected tier to be one of [basic fast], got x1"), r#""basic""#);
        assert_eq!(first("expected days to be in the range (7 - 30), got 1"), r#""7""#);
        assert_eq!(first("expected length of key to be in the range (5 - 9), got x1"), r#""aaaa7""#);
        assert_eq!(first("Inappropriate value for attribute \"a\": set of string required."), r#"["x1"]"#);
        assert_eq!(first("\"target\" (x1) is an invalid ARN"), r#""arn:aws:iam::123456789012:role/rehearsal7""#);
    }
}
