//! A cursor over a message that ignores line wrapping and missing white space.

use crate::model::quote::unescape;

/// How far a phrase is looked for past text of unknown form, such as an address.
const WINDOW: usize = 2048;

/// The text has a line feed wherever it was wrapped. Inside a string that is read as a space; elsewhere it is skipped.
#[derive(Clone)]
pub struct Scanner<'a> {
    pub rest: &'a str,
    /// The length of the text that was left when something first could not be read.
    pub broken_at: Option<usize>,
}

/// White space, and the marks that people and boxes put between words.
fn is_filler(c: char) -> bool {
    c.is_whitespace() || matches!(c, '`' | '*' | '│' | '|')
}

/// How a text compares with a phrase.
pub enum Match<'a> {
    /// It starts with the phrase, and this follows.
    Whole(&'a str),
    /// It ends within the phrase.
    Begun,
    No,
}

pub fn compare<'a>(mut text: &'a str, phrase: &str) -> Match<'a> {
    for expected in phrase.chars().filter(|c| *c != ' ') {
        text = match text.strip_prefix(expected) {
            Some(rest) => rest,
            None => match text.trim_start_matches(is_filler) {
                "" => return Match::Begun,
                next if next.starts_with(expected) => &next[expected.len_utf8()..],
                _ => return Match::No,
            },
        };
    }
    Match::Whole(text)
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, broken_at: None }
    }

    pub fn skip_filler(&mut self) {
        self.rest = self.rest.trim_start_matches(is_filler);
    }

    pub fn sees(&self, phrase: &str) -> bool {
        matches!(compare(self.rest, phrase), Match::Whole(_))
    }

    pub fn eat(&mut self, phrase: &str) -> bool {
        self.skip_filler();
        let Match::Whole(rest) = compare(self.rest, phrase) else { return false };
        self.rest = rest;
        true
    }

    /// Eats the phrase, or notes that the message is broken.
    pub fn expect(&mut self, phrase: &str) -> bool {
        self.eat(phrase) || self.fail()
    }

    /// Notes that the message is broken here. Always false.
    pub fn fail(&mut self) -> bool {
        self.broken_at.get_or_insert(self.rest.len());
        false
    }

    pub fn is_broken(&self) -> bool {
        self.broken_at.is_some()
    }

    /// Moves past the nearest of the phrases. Returns the text before it, and which it was.
    pub fn until(&mut self, phrases: &[&str]) -> Option<(&'a str, usize)> {
        self.until_within(WINDOW, phrases)
    }

    pub fn until_within(&mut self, window: usize, phrases: &[&str]) -> Option<(&'a str, usize)> {
        let text = self.rest;
        for (at, c) in text.char_indices().take_while(|(at, _)| *at < window) {
            for (index, phrase) in phrases.iter().enumerate().filter(|(_, phrase)| phrase.starts_with(c)) {
                if let Match::Whole(rest) = compare(&text[at..], phrase) {
                    self.rest = rest;
                    return Some((&text[..at], index));
                }
            }
        }
        None
    }

    /// The next characters of a class.
    pub fn take(&mut self, class: fn(char) -> bool) -> &'a str {
        self.skip_filler();
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !class(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub fn count(&mut self) -> Option<usize> {
        self.take(|c| c.is_ascii_digit()).parse().ok()
    }

    /// Reads a quoted string, which ends at the first quote before `next`. Pastes often lose the backslash of inner quotes.
    pub fn string_before(&mut self, next: &str) -> Option<String> {
        self.skip_filler();
        let inside = self.rest.strip_prefix('"')?;
        let mut bytes = inside.bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'\\' => drop(bytes.find(|(_, byte)| *byte != b'\n')),
                b'"' if !matches!(compare(&inside[at + 1..], next), Match::No) => {
                    self.rest = &inside[at + 1..];
                    return Some(unescape(&inside[..at].replace('\n', " ")));
                }
                // The string was shortened by hand, and this quote opens the next one.
                b'"' if inside[..at].ends_with("Val(") => return None,
                _ => {}
            }
        }
        None
    }
}
