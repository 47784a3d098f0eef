//! The words of a search. The worker finds them, and the page marks them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Words to find in any case. A path may be written `tags.Team` or `tags["Team"]`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    /// In lower case.
    words: Vec<String>,
}

impl Search {
    pub fn new(typed: &str) -> Self {
        Self { words: typed.split_whitespace().map(str::to_lowercase).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// What is still to be found inside `place`, an address or a path in lower case.
    #[must_use]
    pub fn inside(&self, place: &str) -> Self {
        let unfound = self.words.iter().filter(|word| !occurs(word, place));
        Self { words: unfound.map(|word| word.strip_prefix(place).unwrap_or(word).to_owned()).collect() }
    }

    pub fn all_occur_in(&self, lower_case: &str) -> bool {
        self.words.iter().all(|word| occurs(word, lower_case))
    }

    pub fn any_occurs_in(&self, lower_case: &str) -> bool {
        self.words.iter().any(|word| occurs(word, lower_case))
    }

    /// Where the words are in `text`, in order and without overlaps.
    pub fn ranges_in(&self, text: &str) -> Vec<Range<usize>> {
        // A letter whose lower case has another length stays as it is, so that all offsets hold.
        let lower = |letter: char| letter.to_lowercase().next().filter(|it| it.len_utf8() == letter.len_utf8());
        let text: String = text.chars().map(|letter| lower(letter).unwrap_or(letter)).collect();
        let found = self.words.iter().flat_map(|word| text.match_indices(word.as_str()));
        let mut ranges: Vec<_> = found.map(|(start, word)| start..start + word.len()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        ranges
    }
}

/// The paths that are searched have a dot before every name, so a word's `["key"]` is also tried as `.key`.
fn occurs(word: &str, text: &str) -> bool {
    text.contains(word)
        || (word.contains("[\"") || word.contains("\"]")) && text.contains(&word.replace("[\"", ".").replace("\"]", ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_merged_and_fit_the_text_as_it_is() {
        let text = "İzmir ÄBC bcd";
        let ranges = Search::new("äb bc").ranges_in(text);
        let found: Vec<_> = ranges.into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, ["ÄBC", "bc"]);
    }
}
