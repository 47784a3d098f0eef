//! The lines of a text, without the marks that are never content.

use std::borrow::Cow;

use super::ansi;

/// `│`, `╷` and `╵` after their UTF-8 was read as Windows-1252, Latin-1, code page 437 or 850, or Mac Roman.
const GARBLED: [[&str; 3]; 5] = [
    ["â”‚", "â•·", "â•µ"],
    ["â\u{94}\u{82}", "â\u{95}·", "â\u{95}µ"],
    ["Γöé", "Γò╖", "Γò╡"],
    ["Ôöé", "ÔòÀ", "ÔòÁ"],
    ["‚îÇ", "‚ï∑", "‚ïµ"],
];

/// Lines end at LF, CRLF or a lone CR. A copy remembers its place.
#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a str,
    /// What ended the last line.
    ending: &'a str,
    keeps_spaces: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, ending: "", keeps_spaces: false }
    }

    /// Leaves non-breaking spaces alone. The engine's text escapes those that are content, but JSON does not.
    pub fn keeping_spaces(self) -> Self {
        Self { keeps_spaces: true, ..self }
    }

    /// The characters that ended the last line.
    pub fn ending(&self) -> &'a str {
        self.ending
    }

    /// The number of bytes not yet read.
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Cow<'a, str>;

    fn next(&mut self) -> Option<Cow<'a, str>> {
        if self.rest.is_empty() {
            return None;
        }
        let len = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (line, end) = self.rest.split_at(len);
        // A log that passed through two terminals ends its lines with CR CR LF.
        let rest = end.trim_start_matches('\r');
        self.rest = rest.strip_prefix('\n').unwrap_or(rest);
        self.ending = &end[..end.len() - self.rest.len()];

        let mut line = ansi::strip(line).map_or(Cow::Borrowed(line), Cow::Owned);
        if !self.keeps_spaces && !line.is_ascii() && line.contains(is_suspect) {
            line = Cow::Owned(restore(&line));
        }
        Some(line)
    }
}

fn is_suspect(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{202f}' | '\u{200b}' | '\u{feff}' | 'â' | 'Γ' | 'Ô' | '‚')
}

fn restore(mut rest: &str) -> String {
    let mut line = String::with_capacity(rest.len());
    while let Some(c) = rest.chars().next() {
        let mut garbled = GARBLED.iter().flat_map(|spellings| spellings.iter().zip(['│', '╷', '╵']));
        let found = is_suspect(c).then(|| garbled.find(|(spelling, _)| rest.starts_with(**spelling))).flatten();
        let (len, c) = found.map_or((c.len_utf8(), c), |(spelling, meant)| (spelling.len(), meant));
        match c {
            '\u{a0}' | '\u{202f}' => line.push(' '),
            '\u{200b}' | '\u{feff}' => {}
            _ => line.push(c),
        }
        rest = &rest[len..];
    }
    line
}
