//! Finds which of many texts occur in a value, without trying each of them.

use super::shape::Haystack;
use crate::hash::{HashMap, HashSet};

/// Texts, each with the items that were filed under it.
///
/// A text only counts as found between word boundaries, so each of its words is then a word of the value. It is
/// therefore enough to look it up by one of them, and the rarest is taken.
pub struct TextIndex<T> {
    entries: Vec<(String, Vec<T>)>,
    by_rarest_word: HashMap<String, Vec<usize>>,
}

impl<T> TextIndex<T> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The texts that occur in `haystack` with their items, in the order in which they were filed.
    pub fn found_in(&self, haystack: &Haystack) -> Vec<(&str, &[T])> {
        let distinct: HashSet<_> = words(haystack.as_str()).collect();
        let mut positions: Vec<_> =
            distinct.iter().filter_map(|word| self.by_rarest_word.get(*word)).flatten().collect();
        positions.sort_unstable();
        let entries = positions.into_iter().map(|&at| &self.entries[at]);
        entries.filter(|(text, _)| haystack.count(text) > 0).map(|(text, items)| (&**text, &**items)).collect()
    }
}

impl<'t, T> FromIterator<(&'t str, T)> for TextIndex<T> {
    fn from_iter<I: IntoIterator<Item = (&'t str, T)>>(filed: I) -> Self {
        let mut entries: Vec<(String, Vec<T>)> = Vec::new();
        let mut positions = HashMap::default();
        let mut frequency: HashMap<&str, usize> = HashMap::default();
        for (text, item) in filed {
            let at = *positions.entry(text).or_insert_with(|| {
                words(text).for_each(|word| *frequency.entry(word).or_default() += 1);
                entries.push((text.into(), Vec::new()));
                entries.len() - 1
            });
            entries[at].1.push(item);
        }
        let mut by_rarest_word: HashMap<String, Vec<usize>> = HashMap::default();
        for (at, (text, _)) in entries.iter().enumerate() {
            if let Some(rarest) = words(text).min_by_key(|word| frequency[word]) {
                by_rarest_word.entry(rarest.into()).or_default().push(at);
            }
        }
        Self { entries, by_rarest_word }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_finds_what_trying_each_text_finds(
            texts in prop::collection::btree_set("[:/]?[abé1][abé1:/]{0,4}", 0..12),
            value in "[abé1:/ ]{0,24}",
        ) {
            let (index, haystack): (TextIndex<()>, _) =
                (texts.iter().map(|text| (text.as_str(), ())).collect(), Haystack::of(&value.as_str().into()));
            let found: Vec<_> = index.found_in(&haystack).into_iter().map(|(text, _)| text).collect();
            let tried: Vec<_> = texts.iter().filter(|text| haystack.count(text) > 0).collect();
            prop_assert_eq!(found, tried);
        }
    }
}
