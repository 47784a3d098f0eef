//! Undoes the escapes of URLs, JSON, YAML, HCL, XML and shells, and keeps track of where each byte came from.

use std::ops::Range;

/// Escapes inside escapes are undone this many times.
const MAX_LAYERS: usize = 8;
const ENTITIES: [(&str, char); 5] = [("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&quot;", '"'), ("&apos;", '\'')];

/// Text with some layers of escapes undone.
pub struct Layer {
    pub text: String,
    /// For each byte and for the end, its offset in the original.
    origins: Vec<usize>,
}

impl Layer {
    /// Where a stretch of this text stands in the original.
    pub fn origin(&self, range: Range<usize>) -> Range<usize> {
        self.origins[range.start]..self.origins[range.end]
    }
}

/// `text` with one layer undone, then with two, and so on while it has escapes.
pub fn layers(text: &str) -> impl Iterator<Item = Layer> {
    let next = |outer: &Layer| {
        let mut inner = unescape(&outer.text)?;
        inner.origins.iter_mut().for_each(|origin| *origin = outer.origins[*origin]);
        Some(inner)
    };
    std::iter::successors(unescape(text), next).take(MAX_LAYERS)
}

fn unescape(text: &str) -> Option<Layer> {
    memchr::memchr3_iter(b'%', b'\\', b'&', text.as_bytes()).find(|&at| escape(&text[at..]).is_some())?;
    let mut layer = Layer { text: String::with_capacity(text.len()), origins: Vec::with_capacity(text.len() + 1) };
    let mut at = 0;
    while let Some(next) = text[at..].chars().next() {
        let (plain, len) = escape(&text[at..]).unwrap_or((next, next.len_utf8()));
        layer.text.push(plain);
        layer.origins.resize(layer.text.len(), at);
        at += len;
    }
    layer.origins.push(at);
    Some(layer)
}

/// The character that `text` starts with an escape for, and the length of the escape.
fn escape(text: &str) -> Option<(char, usize)> {
    match text.as_bytes().first()? {
        // A URL has a plus for each space of an indent.
        b'%' if text.starts_with("%0A+") => {
            Some(('\n', text.len() - text["%0A".len()..].trim_start_matches('+').len()))
        }
        b'%' => percent(text),
        b'\\' => backslash(text),
        b'&' => entity(text),
        _ => None,
    }
}

fn hex(text: &str, digits: Range<usize>) -> Option<u32> {
    u32::from_str_radix(text.get(digits).filter(|digits| !digits.starts_with('+'))?, 16).ok()
}

fn percent(text: &str) -> Option<(char, usize)> {
    let mut bytes = [0; 4];
    for index in 0..bytes.len() {
        let at = index * 3;
        text.get(at..)?.starts_with('%').then_some(())?;
        bytes[index] = hex(text, at + 1..at + 3)?.try_into().ok()?;
        if let Ok(plain) = str::from_utf8(&bytes[..=index]) {
            return Some((plain.chars().next()?, at + 3));
        }
    }
    None
}

fn backslash(text: &str) -> Option<(char, usize)> {
    let code = |len| Some((char::from_u32(hex(text, 2..len)?)?, len));
    let surrogates = || {
        let units = [hex(text, 2..6)?.try_into().ok()?, hex(text, 8..12)?.try_into().ok()?];
        Some((char::decode_utf16(units).next()?.ok()?, 12))
    };
    let plain = match *text.as_bytes().get(1)? {
        b'x' => return code(4),
        b'u' => return code(6).or_else(surrogates),
        b'U' => return code(10),
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        byte if byte.is_ascii_punctuation() || byte.is_ascii_whitespace() => byte.into(),
        _ => return None,
    };
    Some((plain, 2))
}

fn entity(text: &str) -> Option<(char, usize)> {
    let Some(number) = text.strip_prefix("&#") else {
        return ENTITIES.iter().find(|(name, _)| text.starts_with(name)).map(|&(name, plain)| (plain, name.len()));
    };
    let len = number.bytes().take("x10FFFF;".len()).position(|byte| byte == b';')?;
    let code = if number.starts_with(['x', 'X']) { hex(number, 1..len)? } else { number[..len].parse().ok()? };
    Some((char::from_u32(code)?, len + "&#;".len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undoes_each_kind_of_escape() {
        for escaped in ["%3C%C3%A9%F0%9F%98%80", r"\u003c\u00e9\ud83d\ude00", r"\x3Cé\U0001F600", "&lt;&#233;&#x1F600;"]
        {
            assert_eq!(layers(escaped).last().unwrap().text, "<é😀");
        }
        assert!(layers(r"100% C:\dir a&b %C3 \u12").next().is_none());
    }

    #[test]
    fn knows_the_origin_through_layers() {
        let layer = layers(r"a \u0026amp;%2526 b").last().unwrap();
        assert_eq!((layer.text.as_str(), layer.origin(2..4)), ("a && b", 2..17));
    }
}
