//! Go's quoted strings, which Terraform uses in messages, paths, addresses and plan text.

use std::fmt::Write;

/// Whether a character could hide or rearrange the text around it on a screen or in a terminal.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{2060}'..='\u{2069}')
}

/// `text` in quotes, with escapes.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\') {
            quoted.push('\\');
        }
        push_visible(&mut quoted, c);
    }
    quoted.push('"');
    quoted
}

/// `text` on one line, with only its invisible characters escaped.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|c| push_visible(&mut shown, c));
    shown
}

/// Like [`visible`], for a line of a text, whose tabs are its layout.
pub fn visible_line(line: &str) -> String {
    line.split('\t').map(visible).collect::<Vec<_>>().join("\t")
}

/// More backticks than `text` has in a row: a Markdown fence that it cannot close.
pub fn backticks(text: &str, at_least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(at_least, usize::max))
}

fn push_visible(out: &mut String, c: char) {
    let code = u32::from(c);
    // Writing to a string cannot fail.
    let _ = match c {
        '\n' => out.write_str("\\n"),
        '\r' => out.write_str("\\r"),
        '\t' => out.write_str("\\t"),
        _ if !is_invisible(c) => out.write_char(c),
        _ if code < 0x80 => write!(out, "\\x{code:02x}"),
        _ if code <= 0xffff => write!(out, "\\u{code:04x}"),
        _ => write!(out, "\\U{code:08x}"),
    };
}

/// The length of the quoted string at the start of `text`, quotes included.
pub fn quoted_len(text: &str) -> Option<usize> {
    let mut bytes = text.strip_prefix('"')?.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return Some(at + 2),
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    None
}

/// The quoted string at the start of `text`, and what follows it.
pub fn unquote(text: &str) -> Option<(String, &str)> {
    let (quoted, rest) = text.split_at(quoted_len(text)?);
    Some((unescape(&quoted[1..quoted.len() - 1]), rest))
}

/// Resolves the escapes in the inside of a quoted string. One that Go does not have stays as it is.
pub fn unescape(mut text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    while let Some((plain, rest)) = text.split_once('\\') {
        let (c, len) = escape(rest).unwrap_or(('\\', 0));
        out.push_str(plain);
        out.push(c);
        text = &rest[len..];
    }
    out + text
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn escape(text: &str) -> Option<(char, usize)> {
    let hex = |digits: usize| {
        let code = u32::from_str_radix(text.get(1..=digits)?, 16).ok()?;
        Some((char::from_u32(code)?, digits + 1))
    };
    let c = match text.bytes().next()? {
        b'x' => return hex(2),
        b'u' => return hex(4),
        b'U' => return hex(8),
        b'a' => '\x07',
        b'b' => '\x08',
        b'f' => '\x0c',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'v' => '\x0b',
        byte @ (b'"' | b'\\') => char::from(byte),
        _ => return None,
    };
    Some((c, 1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_go_escapes() {
        let (text, rest) = unquote(r#""a\"\\\a\v\x7f\u00a0\U0001f600\q", but"#).unwrap();
        assert_eq!((text.as_str(), rest), ("a\"\\\x07\x0b\x7f\u{a0}😀\\q", ", but"));
    }

    proptest! {
        #[test]
        fn quoting_round_trips_and_hides_nothing(text in any::<String>()) {
            let quoted = quote(&text);
            prop_assert!(!quoted.chars().any(is_invisible));
            prop_assert_eq!(unquote(&quoted), Some((text, "")));
        }
    }
}
