//! The cursor.

use std::borrow::Cow;
use std::ops::Range;

use super::scan::{container_len, quote_or_backslash};

/// How deep objects and arrays may nest, in any input.
pub const MAX_DEPTH: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it ends before it is complete")]
    CutOff,
    #[error("{0} should come here")]
    Expected(&'static str),
    #[error("it nests more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("a line ends inside a string, as if the text was wrapped")]
    Wrapped,
}

/// A fault and the byte at which it was met.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Error {
    pub fault: Fault,
    pub offset: usize,
}

impl Error {
    /// Its line and column, from 1.
    pub fn place_in(self, text: &str) -> (usize, usize) {
        let before = &text[..text.floor_char_boundary(self.offset)];
        let before = if self.fault == Fault::CutOff { before.trim_end() } else { before };
        let (line, last) = (before.split('\n').count(), before.rsplit('\n').next().unwrap_or_default());
        (line, last.trim_start_matches('\u{feff}').chars().count() + 1)
    }
}

type Result<T> = std::result::Result<T, Error>;

/// What the next value is, told from its first byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Object,
    Array,
    String,
    /// A number, `true`, `false` or `null`.
    Literal,
}

#[derive(Clone)]
pub struct Cursor<'a> {
    text: &'a str,
    at: usize,
    /// How much deeper objects and arrays may nest.
    levels_left: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::at(text, 0)
    }

    pub fn at(text: &'a str, offset: usize) -> Self {
        Self { text, at: offset, levels_left: MAX_DEPTH }
    }

    #[must_use]
    pub fn nesting_at_most(self, levels: usize) -> Self {
        Self { levels_left: levels, ..self }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn is_at_end(&mut self) -> bool {
        self.next_byte().is_err()
    }

    #[inline]
    pub fn peek(&mut self) -> Result<Token> {
        Ok(match self.next_byte()? {
            b'{' => Token::Object,
            b'[' => Token::Array,
            b'"' => Token::String,
            _ => Token::Literal,
        })
    }

    /// Calls `visit` at the value of each member, which it must consume. `null` counts as an empty object.
    pub fn members(&mut self, visit: &mut dyn FnMut(&str, &mut Self) -> Result<()>) -> Result<()> {
        let mut more = self.open(b'{', b'}', "an object")?;
        while more {
            let key = self.string()?;
            self.expect(b':', "a colon")?;
            visit(&key, self)?;
            more = self.advance(b'}', "a comma or }")?;
        }
        Ok(())
    }

    /// Passes over an object, and calls `visit` with the name and the value of each member as they are written.
    pub fn spelt_members(&mut self, visit: &mut dyn FnMut(&'a str, &'a str)) -> Result<()> {
        let mut more = self.open(b'{', b'}', "an object")?;
        while more {
            let (name, _) = self.string_range()?;
            self.expect(b':', "a colon")?;
            let value = self.span()?;
            visit(&self.text[name.start + 1..name.end - 1], &self.text[value]);
            more = self.advance(b'}', "a comma or }")?;
        }
        Ok(())
    }

    /// Calls `visit` at each element, which it must consume. `null` counts as an empty array.
    pub fn elements(&mut self, visit: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut more = self.open(b'[', b']', "an array")?;
        while more {
            visit(self)?;
            more = self.advance(b']', "a comma or ]")?;
        }
        Ok(())
    }

    /// Reads an array with `read` for each element.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.elements(&mut |cursor| read(cursor).map(|item| items.push(item)))?;
        items.shrink_to_fit();
        Ok(items)
    }

    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        let (range, has_escapes) = self.string_range()?;
        if !has_escapes {
            return Ok(Cow::Borrowed(&self.text[range.start + 1..range.end - 1]));
        }
        let invalid = Error { fault: Fault::Expected("a valid string"), offset: range.start };
        serde_json::from_str(&self.text[range]).map(Cow::Owned).map_err(|_| invalid)
    }

    /// A string, or `None` for a value of any other type.
    pub fn optional_string(&mut self) -> Result<Option<String>> {
        if self.peek()? == Token::String { Ok(Some(self.string()?.into_owned())) } else { self.skip().map(|()| None) }
    }

    /// Whether the next value is `true`.
    pub fn flag(&mut self) -> Result<bool> {
        self.span().map(|span| &self.text[span] == "true")
    }

    /// The text of a number, `true`, `false` or `null`.
    pub fn literal(&mut self) -> Result<&'a str> {
        self.next_byte()?;
        let rest = &self.text[self.at..];
        let len =
            rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')).count();
        let literal = &rest[..len];
        let is_number = || {
            literal.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit())
                && literal.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'))
        };
        if !matches!(literal, "true" | "false" | "null") && !is_number() {
            return Err(if len == rest.len() { self.cut_off() } else { self.fail(Fault::Expected("a value")) });
        }
        self.at += len;
        Ok(literal)
    }

    /// Jumps over the next value. Inside a container, only that strings and brackets pair up is checked.
    pub fn span(&mut self) -> Result<Range<usize>> {
        let token = self.peek()?;
        let start = self.at;
        match token {
            Token::Object | Token::Array => {
                self.at += container_len(&self.text.as_bytes()[start..]).ok_or_else(|| self.cut_off())?;
            }
            Token::String => _ = self.string_range()?,
            Token::Literal => _ = self.literal()?,
        }
        Ok(start..self.at)
    }

    pub fn skip(&mut self) -> Result<()> {
        self.span().map(drop)
    }

    /// Passes over the next value and checks all of it.
    pub fn validate(&mut self) -> Result<()> {
        match self.peek()? {
            Token::Object => {
                let mut more = self.open(b'{', b'}', "an object")?;
                while more {
                    self.validate_string()?;
                    self.expect(b':', "a colon")?;
                    self.validate()?;
                    more = self.advance(b'}', "a comma or }")?;
                }
                Ok(())
            }
            Token::Array => self.elements(&mut Self::validate),
            Token::String => self.validate_string(),
            Token::Literal => self.literal().map(drop),
        }
    }

    fn validate_string(&mut self) -> Result<()> {
        let (range, has_escapes) = self.string_range()?;
        let is_valid = !has_escapes || has_valid_escapes(&self.text.as_bytes()[range.start + 1..range.end - 1]);
        if is_valid { Ok(()) } else { Err(Error { fault: Fault::Expected("a valid string"), offset: range.start }) }
    }

    pub fn fail(&self, fault: Fault) -> Error {
        Error { fault, offset: self.at }
    }

    fn cut_off(&self) -> Error {
        Error { fault: Fault::CutOff, offset: self.text.len() }
    }

    /// Steps into a container, and tells whether there is anything in it.
    fn open(&mut self, open: u8, close: u8, what: &'static str) -> Result<bool> {
        if self.next_byte()? == b'n' {
            return self.literal().map(|_| false);
        }
        if self.levels_left == 0 {
            return Err(self.fail(Fault::TooDeep));
        }
        self.expect(open, what)?;
        let is_empty = self.next_byte()? == close;
        self.at += usize::from(is_empty);
        self.levels_left -= usize::from(!is_empty);
        Ok(!is_empty)
    }

    /// Steps over a comma or out of the container, and tells whether there is more in it.
    #[inline]
    fn advance(&mut self, close: u8, what: &'static str) -> Result<bool> {
        if self.next_byte()? == close {
            self.at += 1;
            self.levels_left += 1;
            return Ok(false);
        }
        self.expect(b',', what).map(|()| true)
    }

    /// The range of a string with its quotes, and whether it holds escapes.
    #[inline]
    fn string_range(&mut self) -> Result<(Range<usize>, bool)> {
        self.expect(b'"', "a string")?;
        let (bytes, start) = (self.text.as_bytes(), self.at - 1);
        let (mut at, mut has_escapes) = (self.at, false);
        loop {
            let Some(found) = quote_or_backslash(bytes, at) else { return Err(self.cut_off()) };
            at = found;
            if bytes[at] == b'"' {
                self.at = at + 1;
                return Ok((start..self.at, has_escapes));
            }
            has_escapes = true;
            at += 2;
        }
    }

    #[inline]
    fn expect(&mut self, byte: u8, what: &'static str) -> Result<()> {
        if self.next_byte()? != byte {
            return Err(self.fail(Fault::Expected(what)));
        }
        self.at += 1;
        Ok(())
    }

    /// Passes over white space and returns the byte after it, unconsumed.
    #[inline]
    fn next_byte(&mut self) -> Result<u8> {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(&byte) if byte > b' ' => return Ok(byte),
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                Some(&byte) => return Ok(byte),
                None => return Err(self.cut_off()),
            }
        }
    }
}

/// Whether each backslash in a string starts an escape that JSON has.
fn has_valid_escapes(mut text: &[u8]) -> bool {
    while let Some(at) = quote_or_backslash(text, 0) {
        text = match &text[at + 1..] {
            [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', rest @ ..] => rest,
            [b'u', a, b, c, d, rest @ ..] if [a, b, c, d].into_iter().all(u8::is_ascii_hexdigit) => rest,
            _ => return false,
        };
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(text: &str) -> Option<(Fault, usize)> {
        Cursor::new(text).validate().err().map(|error| (error.fault, error.offset))
    }

    #[test]
    fn accepts_every_kind_of_value() {
        assert_eq!(fault(r#" {"a": [1, -2.5e+3, true, null, "x\"\u00e9"], "b": {}, "c": []} "#), None);
    }

    #[test]
    fn names_the_fault_and_its_place() {
        assert_eq!(fault(r#"{"a": [1, 2"#), Some((Fault::CutOff, 11)));
        assert_eq!(fault(r#"{"a": "b\"#), Some((Fault::CutOff, 9)));
        assert_eq!(fault(r#"{"a": tr"#), Some((Fault::CutOff, 8)));
        assert_eq!(fault(r#"{"a" 1}"#), Some((Fault::Expected("a colon"), 5)));
        assert_eq!(fault(r#"{"a": oops}"#), Some((Fault::Expected("a value"), 6)));
        assert_eq!(fault(r#"["\\\"", "\u12g4"]"#), Some((Fault::Expected("a valid string"), 9)));
        assert_eq!(fault(&"[".repeat(10_000)), Some((Fault::TooDeep, MAX_DEPTH)));
    }
}
