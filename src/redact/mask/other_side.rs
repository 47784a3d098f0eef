//! Where one side of a change has a secret, the other has an earlier or later one, which nothing may mark or name.
//!
//! This works on sides that are already masked: it compares them, and masks what stands opposite a mask.

use std::ops::Range;

use ecow::EcoString;

use super::{MAX_DECODINGS, Mask, edited};
use crate::diff::{counterparts, embedded, hunks};
use crate::model::{Object, Value};
use crate::redact::looks::could_be_secret;
use crate::redact::surroundings::Surroundings;
use crate::redact::{PLACEHOLDER, is_masked, is_placeholder};

impl Mask<'_> {
    pub(super) fn mask_other_sides(&mut self, name: &str, sides: &mut [&mut Value]) {
        for ours in 0..sides.len() {
            for theirs in 0..sides.len() {
                if let Ok([ours, theirs]) = sides.get_disjoint_mut([ours, theirs]) {
                    self.mirror(name, ours, theirs);
                }
            }
        }
    }

    fn mirror(&mut self, name: &str, ours: &Value, theirs: &mut Value) {
        if ours == theirs || theirs.is_empty() {
            return;
        }
        let is_whole_secret = matches!(ours, Value::Masked(_)) || ours.as_str().is_some_and(is_placeholder);
        match (ours, &mut *theirs) {
            (_, Value::String(text)) if is_whole_secret && !could_be_secret(text) => {}
            (_, Value::String(_) | Value::Number(_) | Value::List(_) | Value::Object(_)) if is_whole_secret => {
                self.counterparts.extend(theirs.as_str().map(str::to_owned));
                *theirs = self.masked(name, theirs);
            }
            (Value::String(ours), Value::String(theirs)) => self.mirror_text(name, ours, theirs),
            (Value::List(ours), Value::List(theirs)) => {
                for (item, right) in ours.items.iter().zip(counterparts(&ours.items, &theirs.items)) {
                    if let Some(right) = right {
                        self.mirror(name, item, &mut theirs.items.make_mut()[right]);
                    }
                }
            }
            (Value::Object(ours), Value::Object(theirs)) => self.mirror_object(name, ours, theirs),
            _ => {}
        }
    }

    fn mirror_object(&mut self, name: &str, ours: &Object, theirs: &mut Object) {
        let masked_key = ours.iter().map(|(key, _)| key).find(|key| is_masked(key) && theirs.get(key).is_none());
        let mut entries = theirs.clone().into_entries();
        for (key, value) in entries.make_mut() {
            match (ours.get(key), masked_key) {
                (Some(our_value), _) => self.mirror(Surroundings::default().entry(key, ours).name, our_value, value),
                (None, Some(masked_key)) => self.mirror_text(name, masked_key, key),
                (None, None) => {}
            }
        }
        *theirs = theirs.with_entries(entries);
    }

    fn mirror_text(&mut self, name: &str, ours: &str, theirs: &mut EcoString) {
        if let Some(shown) = edited(theirs, |theirs| self.mirror_string(name, ours, theirs)) {
            *theirs = shown;
        }
    }

    fn mirror_string(&mut self, name: &str, ours: &str, theirs: &mut String) {
        self.decodings += 1;
        if self.decodings > MAX_DECODINGS || self.mirror_decoded(name, ours, theirs).is_none() {
            let opposite = opposite_masks(ours, theirs);
            self.counterparts.extend(opposite.iter().map(|range| theirs[range.clone()].to_owned()));
            self.cut_out(name, theirs, opposite);
        }
        self.decodings -= 1;
    }

    /// `None` unless both are JSON, or both base64.
    fn mirror_decoded(&mut self, name: &str, ours: &str, theirs: &mut String) -> Option<()> {
        if let Some((ours, original)) = Value::embedded_in(ours).zip(Value::embedded_in(theirs)) {
            let mut document = original.clone();
            self.mirror(name, &ours, &mut document);
            if document != original {
                *theirs = document.to_json();
            }
            return Some(());
        }
        let ((_, ours), (encoding, original)) = (embedded::decode(ours)?, embedded::decode(theirs)?);
        let mut plain = original.clone();
        self.mirror_string(name, &ours, &mut plain);
        if plain != original {
            *theirs = encoding.encode(&plain);
        }
        Some(())
    }
}

/// The stretches of `theirs` that stand where `ours` has a placeholder.
pub fn opposite_masks(ours: &str, theirs: &str) -> Vec<Range<usize>> {
    if !is_masked(ours) {
        return Vec::new();
    }
    let (our_words, their_words) = (words(ours), words(theirs));
    let mut changed = hunks(our_words.iter().map(|word| word.1), their_words.iter().map(|word| word.1));
    // The spaces and signs inside their secret may have been matched with those around ours.
    changed.dedup_by(|next, merged| {
        let between = &our_words[merged[0].end..next[0].start];
        let is_one = !between.iter().any(|word| word.1.contains(char::is_alphanumeric));
        if is_one {
            (merged[0].end, merged[1].end) = (next[0].end, next[1].end);
        }
        is_one
    });
    let opposite = changed.into_iter().filter_map(|[left, right]| {
        let (mut left, mut right) = (&our_words[left], &their_words[right]);
        while let ([ours, our_rest @ ..], [theirs, their_rest @ ..]) = (left, right)
            && ours.1 == theirs.1
        {
            (left, right) = (our_rest, their_rest);
        }
        while let ([our_rest @ .., ours], [their_rest @ .., theirs]) = (left, right)
            && ours.1 == theirs.1
        {
            (left, right) = (our_rest, their_rest);
        }
        let masks = |words: &[(usize, &str)]| words.iter().filter(|word| is_placeholder(word.1)).count();
        let (first, last) = (right.first()?, right.last()?);
        Some(first.0..last.0 + last.1.len()).filter(|_| masks(left) > masks(right))
    });
    opposite.filter(|range| could_be_secret(theirs[range.clone()].trim_start_matches(PLACEHOLDER))).collect()
}

/// Text as placeholders, words and single signs, each with its offset.
fn words(text: &str) -> Vec<(usize, &str)> {
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let placeholder = rest.starts_with(PLACEHOLDER).then(|| rest.find(')')).flatten().map(|end| end + 1);
        let word = || rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()).max(first.len_utf8());
        let len = placeholder.unwrap_or_else(word);
        words.push((at, &rest[..len]));
        at += len;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_stands_opposite_a_mask_and_no_other_change() {
        for (ours, theirs, expected) in [
            ("run (sensitive) size=2", "run old one two size=1", &["old one two"][..]),
            ("a=(sensitive)&b=(sensitive #2)\n", "a=x+y&b=z\n", &["x+y", "z"]),
            ("bob:(sensitive #2)@db", "alice:(sensitive)@db", &[]),
            ("one\nnew (sensitive)\nthree", "one\nthree", &[]),
        ] {
            let found: Vec<_> = opposite_masks(ours, theirs).into_iter().map(|range| &theirs[range]).collect();
            assert_eq!(found, expected, "{theirs}");
        }
    }
}
