//! The escapes of JSON strings.

use std::fmt::Write;

/// `text` as a JSON string, quotes included.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    push_quoted(&mut quoted, text);
    quoted
}

pub fn push_quoted(out: &mut String, mut text: &str) {
    out.push('"');
    while let Some(at) = text.bytes().position(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
        let byte = text.as_bytes()[at];
        out.push_str(&text[..at]);
        // Writing to a string cannot fail.
        let _ = match SHORT.iter().find(|(_, plain)| *plain == byte) {
            Some(&(letter, _)) => write!(out, "\\{}", char::from(letter)),
            None => write!(out, "\\u{byte:04x}"),
        };
        text = &text[at + 1..];
    }
    out.push_str(text);
    out.push('"');
}

/// The letter after a backslash, and the byte that the two stand for.
const SHORT: [(u8, u8); 8] =
    [(b'"', b'"'), (b'\\', b'\\'), (b'n', b'\n'), (b't', b'\t'), (b'r', b'\r'), (b'/', b'/'), (b'b', 8), (b'f', 12)];

/// What the inside of a string stands for, unless it has an escape that JSON lacks.
pub fn unescape(mut text: &str) -> Option<String> {
    let mut plain = String::with_capacity(text.len());
    while let Some(at) = text.bytes().position(|byte| byte == b'\\') {
        let (before, escape) = text.split_at(at);
        let (c, len) = match *escape.as_bytes().get(1)? {
            b'u' => {
                let units = [0, 6].map(|at| code_unit(escape.get(at..)?));
                let c = char::decode_utf16(units.into_iter().map_while(|unit| unit)).next()?.ok()?;
                (c, 6 * c.len_utf16())
            }
            letter => (SHORT.iter().find(|(other, _)| *other == letter)?.1.into(), 2),
        };
        plain.push_str(before);
        plain.push(c);
        text = &escape[len..];
    }
    Some(plain + text)
}

fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn quotes_as_serde_does(text in r"[\x00-\x22\\/a\x7fé😀]{0,20}") {
            prop_assert_eq!(quote(&text), serde_json::to_string(&text).unwrap());
        }

        #[test]
        fn unescapes_as_serde_does(text in r#"(é|\\[\\"/bfnrtx]|\\u(00e9|d83d|de00|\+123|12)){0,6}"#) {
            prop_assert_eq!(unescape(&text), serde_json::from_str::<String>(&format!("\"{text}\"")).ok());
        }
    }
}
