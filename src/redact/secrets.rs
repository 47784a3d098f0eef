//! The secrets of one input, and one search for all of them.

use std::cell::OnceCell;
use std::ops::Range;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;

use super::escapes;
use super::lines::SecretLines;
use super::looks::is_common;
use crate::hash::{HashMap, HashSet};
use crate::model::{Path, Value};

/// A shorter secret would be found everywhere. It is masked where it is marked, and in its own resource.
const MIN_FOLLOWED: usize = 4;
/// A shorter secret is found only as a whole word.
const MIN_INSIDE_WORDS: usize = 8;
/// A long secret is known by its length and by this many bytes at each end, which keeps the automaton small.
const END_LEN: usize = 64;

#[derive(Default)]
pub struct Secrets {
    texts: HashSet<String>,
    /// Collections and documents that are sensitive as a whole, keys and short values included.
    collections: HashSet<Value>,
    /// For each resource type, the attributes that its schema calls sensitive, by their printed paths.
    attributes: HashMap<String, HashMap<String, Path>>,
    pub(super) lines: SecretLines,
    /// The literals that secrets are put together from. Most are too plain to be followed into every resource.
    pub(super) ingredients: HashSet<String>,
    /// The names of the variables that some module declares as sensitive.
    pub(super) sensitive_variables: HashSet<String>,
    /// What root variables are set to. Another input may show one of them to be sensitive.
    pub(super) settings: Vec<(String, Value)>,
    /// Why no value may be exported, if an input does not tell which of its values are secret.
    pub(super) withholding: Option<String>,
    /// Built for the first search.
    matcher: OnceCell<Matcher>,
}

impl Secrets {
    pub(super) fn add(&mut self, secret: &str) {
        let secret = secret.trim();
        if secret.len() >= MIN_FOLLOWED && !is_common(secret) {
            self.texts.insert(secret.into());
            self.matcher.take();
        }
    }

    pub(super) fn add_collection(&mut self, collection: &Value) {
        if !self.collections.contains(collection) {
            self.collections.insert(collection.clone());
        }
    }

    pub(super) fn add_attribute(&mut self, resource_type: &str, path: &Path) {
        self.attributes.entry(resource_type.into()).or_default().insert(path.to_string(), path.clone());
    }

    pub(super) fn add_sensitive_variable(&mut self, name: &str) {
        self.sensitive_variables.insert(name.into());
    }

    pub(super) fn add_setting(&mut self, name: &str, value: Value) {
        self.settings.push((name.into(), value));
    }

    pub(super) fn attributes(&self, resource_type: &str) -> impl Iterator<Item = &Path> {
        self.attributes.get(resource_type).into_iter().flat_map(HashMap::values)
    }

    pub(super) fn extend(&mut self, other: &Self) {
        other.texts.iter().for_each(|text| self.add(text));
        other.collections.iter().for_each(|collection| self.add_collection(collection));
        self.lines.extend(&other.lines);
        self.ingredients.extend(other.ingredients.iter().cloned());
        self.sensitive_variables.extend(other.sensitive_variables.iter().cloned());
        for (resource_type, paths) in &other.attributes {
            paths.values().for_each(|path| self.add_attribute(resource_type, path));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        let has_source_text = !self.lines.is_empty() || !self.ingredients.is_empty();
        !self.has_values() && !has_source_text && self.attributes.is_empty() && self.sensitive_variables.is_empty()
    }

    pub(super) fn has_values(&self) -> bool {
        !self.texts.is_empty() || !self.collections.is_empty()
    }

    pub(super) fn is_text(&self, text: &str) -> bool {
        self.texts.contains(text)
    }

    pub(super) fn is_collection(&self, value: &Value) -> bool {
        !self.collections.is_empty() && self.collections.contains(value)
    }

    /// Where secrets stand in `text`. The stretches may overlap.
    pub(super) fn find(&self, text: &str, found: &mut Vec<Range<usize>>) {
        if text.len() >= MIN_FOLLOWED && !self.texts.is_empty() {
            self.matcher.get_or_init(|| Matcher::new(&self.texts)).find(text, found);
        }
    }
}

/// The last bytes of the long secrets that start alike, by the length of the secret.
type Tails = HashMap<usize, HashSet<Vec<u8>>>;

struct Matcher {
    /// The short secrets, then the starts of the long ones. All are [`squeezed`].
    starts: NFA,
    short_count: usize,
    tails: Vec<Tails>,
}

impl Matcher {
    fn new(secrets: &HashSet<String>) -> Self {
        let (mut short, mut long) = (Vec::new(), HashMap::<Vec<u8>, Tails>::default());
        let mut add = |spelling: &str| {
            let bytes: Vec<_> = squeezed(spelling).map(|(_, byte)| byte).collect();
            if bytes.len() > 2 * END_LEN {
                let tails = long.entry(bytes[..END_LEN].into()).or_default();
                tails.entry(bytes.len()).or_default().insert(bytes[bytes.len() - END_LEN..].into());
            } else if bytes.len() >= MIN_FOLLOWED - 1 {
                short.push(bytes);
            }
        };
        for secret in secrets {
            add(secret);
            // What looks like an escape inside a secret is undone along with the real ones around it.
            escapes::layers(secret).for_each(|layer| add(&layer.text));
        }
        let (heads, tails): (Vec<_>, _) = long.into_iter().unzip();
        // This kind is the quickest to build, and most sessions search only the rows on screen.
        let starts = NFA::builder()
            .dense_depth(2)
            .prefilter(false)
            .build(short.iter().chain(&heads))
            .expect("memory runs out before the automaton's ids do");
        Self { starts, short_count: short.len(), tails }
    }

    fn find(&self, text: &str, found: &mut Vec<Range<usize>>) {
        if text.len() < self.starts.min_pattern_len() {
            return;
        }
        let mut bytes = Vec::with_capacity(text.len());
        bytes.extend(squeezed(text).map(|(_, byte)| byte));
        let mut matches = Vec::new();
        let heads = self.starts.try_find_overlapping_iter((&bytes).into());
        for head in heads.expect("this kind of automaton can search for overlaps") {
            let Some(long) = head.pattern().as_usize().checked_sub(self.short_count) else {
                matches.push(head.range());
                continue;
            };
            for (len, tails) in &self.tails[long] {
                let end = head.start() + len;
                if bytes.get(end - END_LEN..end).is_some_and(|tail| tails.contains(tail)) {
                    matches.push(head.start()..end);
                }
            }
        }
        if matches.is_empty() {
            return;
        }
        let offsets: Vec<_> = squeezed(text).map(|(at, _)| at).collect();
        let is_word = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        for range in matches {
            let (start, end) = (offsets[range.start], offsets[range.end - 1] + 1);
            if range.len() >= MIN_INSIDE_WORDS || !(is_word(start.wrapping_sub(1)) || is_word(end)) {
                // A plus at either end may be a part of the secret.
                found.push(
                    text[..start].trim_end_matches('+').len()..text.len() - text[end..].trim_start_matches('+').len(),
                );
            }
        }
    }
}

/// The bytes of `text` with their offsets, less what writers add or swap without an escape: white space, the plus that
/// stands for it in a URL, and the second of a doubled `'`, `"`, `$` or `%`.
fn squeezed(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut last = 0;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let is_space = byte.is_ascii_whitespace() || byte == b'+';
        !is_space && (std::mem::replace(&mut last, byte) != byte || !matches!(byte, b'\'' | b'"' | b'$' | b'%'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(secrets: &[&str], text: &'a str) -> Vec<&'a str> {
        let (mut known, mut found) = (Secrets::default(), Vec::new());
        secrets.iter().for_each(|secret| known.add(secret));
        known.find(text, &mut found);
        found.into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn finds_secrets_that_overlap_or_are_folded() {
        assert_eq!(found(&["abcdefgh", "efghijkl"], "abcdefghijkl"), ["abcdefgh", "efghijkl"]);
        assert_eq!(found(&["it's a ${x}"], "a: 'it''s\n  a $${x}'"), ["it''s\n  a $${x}"]);
        assert_eq!(found(&["4821"], "148210 4821"), ["4821"]);
    }

    #[test]
    fn a_long_secret_needs_both_of_its_ends() {
        let secret: String = (0..200).flat_map(|number| [number.to_string(), "é".into()]).collect();
        assert_eq!(found(&[&secret], &format!("a {secret} b")), [&secret]);
        assert_eq!(found(&[&secret], &secret.replace("199", "xyz")), [""; 0]);
    }
}
