//! Searches text through any chain of escapes, base64, gzip and UTF-16.

use std::ops::Range;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::escapes;
use crate::diff::embedded;
use crate::hash::HashSet;

/// What is nested deeper than this, or unpacks to more, cannot be vouched for. It counts as found.
const MAX_DEPTH: usize = 10;
const MAX_UNPACKED_BYTES: usize = 64 << 20;

/// The base64 of four bytes, without its padding.
const MIN_RUN: usize = 6;
/// Decoded text with fewer printable bytes holds no secret that is followed.
const MIN_PIECE: usize = 4;
/// No encoder wraps base64 at fewer columns.
const MIN_WRAPPED_LINE: usize = 32;
/// How the base64 of gzip starts.
const GZIP_START: &str = "H4sI";

/// A run may be cut out of longer text at any letter.
const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Adds the stretches of a text that are wanted.
pub type Find<'a> = dyn FnMut(&str, &mut Vec<Range<usize>>) + 'a;

/// The stretches of `text` where `find` finds something, as they stand or decoded. Base64 is found as a whole.
pub fn search(text: &str, find: &mut Find<'_>) -> Vec<Range<usize>> {
    Search { find, unpacked: 0 }.text(text, 0)
}

/// The text that all of `encoded` is the base64 of, however short.
pub fn base64_text(encoded: &str) -> Option<String> {
    let short =
        || String::from_utf8(LENIENT.decode(encoded).ok()?).ok().filter(|text| !text.contains(char::is_control));
    encoded.len().is_multiple_of(4).then(|| embedded::decode(encoded).map(|(_, text)| text).or_else(short))?
}

/// Whether base64 that starts with these letters may stand for text, packed or not.
pub fn may_start_text(letters: &str) -> bool {
    let is_text = |bytes: Vec<u8>| {
        let is_cut_short = |error: std::str::Utf8Error| error.error_len().is_none();
        let has_control = bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
        !has_control && str::from_utf8(&bytes).map_or_else(is_cut_short, |_| true)
    };
    letters.starts_with(GZIP_START) || LENIENT.decode(letters).is_ok_and(is_text)
}

struct Search<'a, 'f> {
    find: &'a mut Find<'f>,
    unpacked: usize,
}

impl Search<'_, '_> {
    fn text(&mut self, text: &str, depth: usize) -> Vec<Range<usize>> {
        let (mut found, mut decoded) = (Vec::new(), HashSet::default());
        let mut look_at = |text: &str, origin: &dyn Fn(Range<usize>) -> Range<usize>| {
            let mut here = Vec::new();
            (self.find)(text, &mut here);
            // Most runs are the same in every layer.
            let new_runs = runs(text).filter(|run| decoded.insert(origin(run.clone())));
            here.extend(new_runs.filter(|run| self.is_in_run(&text[run.clone()], depth + 1)));
            found.extend(here.into_iter().map(origin));
        };
        look_at(text, &|range| range);
        escapes::layers(text).for_each(|layer| look_at(&layer.text, &|range| layer.origin(range)));
        found
    }

    fn is_in_run(&mut self, run: &str, depth: usize) -> bool {
        let letters = standard_letters(run);
        // The encoded part need not start where the run does.
        let mut starts = (0..4).chain(letters.find(GZIP_START).filter(|&start| start >= 4));
        depth > MAX_DEPTH
            || starts.any(|start| {
                let aligned = letters.get(start..).unwrap_or_default();
                let aligned = &aligned[..aligned.len() - usize::from(aligned.len() % 4 == 1)];
                let Ok(mut bytes) = LENIENT.decode(aligned) else { return false };
                if let Some(plain) = embedded::gunzip(&bytes) {
                    self.unpacked += plain.len();
                    bytes = plain;
                }
                self.unpacked > MAX_UNPACKED_BYTES || texts(&bytes).any(|text| !self.text(&text, depth).is_empty())
            })
    }
}

fn standard_letters(run: &str) -> String {
    let standard = |c| match c {
        '-' => Some('+'),
        '_' => Some('/'),
        _ => Some(c).filter(|c| *c != '=' && !c.is_whitespace()),
    };
    run.chars().filter_map(standard).collect()
}

/// The bytes as UTF-8 and, if they have as many zeros as Latin letters would, as UTF-16 in both orders.
fn texts(bytes: &[u8]) -> impl Iterator<Item = String> {
    let is_wide = memchr::memchr_iter(0, bytes).count() * 5 >= bytes.len();
    let wide = [u16::from_le_bytes, u16::from_be_bytes].into_iter().filter(move |_| is_wide).map(|unit| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    });
    // A wrong guess at base64 gives noise, of which only the longer pieces need a look.
    let pieces = bytes
        .utf8_chunks()
        .map(|chunk| chunk.valid())
        .filter(|piece| piece.bytes().filter(|byte| !byte.is_ascii_control()).count() >= MIN_PIECE);
    let narrow = pieces.collect::<Vec<_>>().join("\0");
    wide.chain(Some(narrow).filter(|text| !text.is_empty()))
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

/// The stretches of `text` that could be base64, which may be wrapped over lines and indented.
fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let runs = std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().copied().position(is_letter)?;
        let mut line = start..start + count(&bytes[start..], is_letter);
        while let Some(next) = continuation(bytes, &line) {
            line = next;
        }
        at = line.end + count(&bytes[line.end..], |byte| byte == b'=').min(2);
        Some(start..at)
    });
    // Encoded text has capitals, and not only at its start. That rules out most words and ids unread.
    runs.filter(move |run| run.len() >= MIN_RUN && bytes[run.start + 1..run.end].iter().any(u8::is_ascii_uppercase))
}

/// The base64 on the line after a full one.
fn continuation(bytes: &[u8], line: &Range<usize>) -> Option<Range<usize>> {
    (line.len() >= MIN_WRAPPED_LINE && matches!(bytes.get(line.end)?, b'\r' | b'\n')).then_some(())?;
    let start = line.end + count(&bytes[line.end..], |byte| byte.is_ascii_whitespace());
    let end = start + count(&bytes[start..], is_letter);
    // The next line may be `name: …` or `NAME=…` instead.
    let is_name = match bytes[end..] {
        [b':', ..] => true,
        [b'=', next, ..] => is_letter(next),
        _ => false,
    };
    (end > start && !is_name).then_some(start..end)
}

fn count(bytes: &[u8], is_wanted: fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| is_wanted(byte)).count()
}
