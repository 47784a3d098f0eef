//! The secrets of one input, and one search for all of them.
//!
//! An Aho-Corasick automaton would be built for thousands of secrets only to search the few rows on screen.
//! A sorted list behind a bit filter costs nearly nothing to build, or to download.

use std::fmt::Write;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::names::is_trivial;
use crate::hash::HashSet;
use crate::json;
use crate::model::Value;

/// A shorter secret would be found everywhere. It is masked where it is marked, and in its own resource.
const MIN_FOLLOWED: usize = 4;
/// A shorter secret is found only as a whole word.
const MIN_INSIDE_WORDS: usize = 8;
/// The lines of a secret are followed one by one from this length, since indenting or wrapping breaks up the whole.
const MIN_LINE: usize = 16;
const FILTER_WORDS: usize = 1024;

#[derive(Default)]
pub struct Secrets {
    /// Sorted.
    texts: Vec<String>,
    /// One bit for the first bytes of each text.
    starts: Vec<u64>,
    /// Collections that are sensitive as a whole, keys and short values included.
    collections: HashSet<Value>,
}

/// Gathers secrets in every spelling that they are known to turn up in.
#[derive(Default)]
pub(super) struct Builder(Secrets);

impl Builder {
    pub fn add(&mut self, secret: &str) {
        let secret = secret.trim();
        // The same secret comes before and after a change, so this saves much of the work.
        if secret.len() < MIN_FOLLOWED || is_trivial(secret) || self.0.texts.last().is_some_and(|last| last == secret) {
            return;
        }
        if !secret.bytes().all(is_unreserved) {
            let escaped = json::quote(secret);
            let escaped = &escaped[1..escaped.len() - 1];
            let as_go_writes_json = escaped.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
            let rewrapped = secret.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
            let lines =
                secret.lines().map(str::trim).filter(|line| line.len() >= MIN_LINE && !line.starts_with("-----"));
            let spellings = [escaped.into(), as_go_writes_json, rewrapped, url_encoded(secret)];
            self.0
                .texts
                .extend(spellings.into_iter().chain(lines.map(Into::into)).filter(|spelling| spelling != secret));
        }
        // Too short for its base64 to be told from a word.
        self.0.texts.extend((secret.len() < MIN_LINE).then(|| STANDARD.encode(secret)));
        self.0.texts.push(secret.into());
    }

    pub fn add_collection(&mut self, collection: &Value) {
        self.0.collections.insert(collection.clone());
    }

    pub fn finish(mut self) -> Secrets {
        self.0.texts.retain(|text| text.len() >= MIN_FOLLOWED);
        self.0.texts.sort();
        self.0.texts.dedup();
        self.0.starts = vec![0; FILTER_WORDS];
        for (word, bit) in self.0.texts.iter().filter_map(|text| filter_bit(text.as_bytes())) {
            self.0.starts[word] |= bit;
        }
        self.0
    }
}

impl Secrets {
    pub(super) fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.collections.is_empty()
    }

    pub(super) fn is_text(&self, text: &str) -> bool {
        self.texts.binary_search_by(|secret| secret.as_str().cmp(text)).is_ok()
    }

    pub(super) fn is_collection(&self, value: &Value) -> bool {
        !self.collections.is_empty() && self.collections.contains(value)
    }

    /// Where secrets stand in `text`. The stretches may overlap.
    pub(super) fn find(&self, text: &[u8], found: &mut Vec<Range<usize>>) {
        let is_word = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(u8::is_ascii_alphanumeric);
        let mut at = 0;
        while let Some((word, bit)) = filter_bit(&text[at..]) {
            let len = (self.starts[word] & bit != 0).then(|| self.longest_at_start(&text[at..])).flatten();
            let len =
                len.filter(|&len| len >= MIN_INSIDE_WORDS || !(is_word(at.checked_sub(1)) || is_word(Some(at + len))));
            found.extend(len.map(|len| at..at + len));
            // Another secret may start in this one's tail. Looking at all of a long one would be quadratic.
            at += len.map_or(1, |len| len.saturating_sub(64).max(1));
        }
    }

    fn longest_at_start(&self, mut text: &[u8]) -> Option<usize> {
        while text.len() >= MIN_FOLLOWED {
            // Every secret that starts the text sorts before it, and starts whatever sorts between them.
            let before = self.texts.partition_point(|secret| secret.as_bytes() <= text);
            let closest = self.texts[before.checked_sub(1)?].as_bytes();
            let shared = closest.iter().zip(text).take_while(|(left, right)| left == right).count();
            if shared == closest.len() {
                return Some(shared);
            }
            text = &text[..shared];
        }
        None
    }
}

fn filter_bit(text: &[u8]) -> Option<(usize, u64)> {
    let hash = u32::from_le_bytes(*text.first_chunk::<MIN_FOLLOWED>()?).wrapping_mul(0x9e37_79b1) >> 16;
    Some((hash as usize / 64, 1 << (hash % 64)))
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte)
}

fn url_encoded(text: &str) -> String {
    text.bytes().fold(String::new(), |mut encoded, byte| {
        let _ = if is_unreserved(byte) { encoded.write_char(byte.into()) } else { write!(encoded, "%{byte:02X}") };
        encoded
    })
}
