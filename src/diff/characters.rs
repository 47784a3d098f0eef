//! The characters in which two one-line strings differ.

use std::ops::Range;

use super::align::hunks;

/// Longer stretches are marked whole, from the first difference to the last.
const WORD_DIFF_BYTES: usize = 50_000;

/// The byte ranges that differ, on the left and on the right. Empty where the two have too little in common.
///
/// Whole words are compared first: matching single letters across unrelated words marks them like confetti.
pub fn changed_ranges(left: &str, right: &str) -> [Vec<Range<usize>>; 2] {
    let stretches = if left.len().max(right.len()) > WORD_DIFF_BYTES {
        vec![[0..left.len(), 0..right.len()]]
    } else {
        let (ours, theirs) = (word_bounds(left), word_bounds(right));
        let in_bytes = |[removed, added]: [Range<usize>; 2]| {
            [ours[removed.start]..ours[removed.end], theirs[added.start]..theirs[added.end]]
        };
        hunks(words(left, &ours), words(right, &theirs)).into_iter().map(in_bytes).collect()
    };
    let mut ranges = [Vec::new(), Vec::new()];
    for [removed, added] in stretches {
        let (start, end) = common_ends(&left[removed.clone()], &right[added.clone()]);
        for (ranges, range) in ranges.iter_mut().zip([removed, added]) {
            ranges.extend(Some(range.start + start..range.end - end).filter(|range| !range.is_empty()));
        }
    }
    let marked: usize = ranges.iter().flatten().map(Range::len).sum();
    let unmarked = left.len() + right.len() - marked;
    // Two quotes on each side are not something in common.
    if unmarked <= 4 || unmarked * 5 < marked { Default::default() } else { ranges }
}

/// Where each word or sign starts, and where the text ends.
fn word_bounds(text: &str) -> Vec<usize> {
    let mut in_word = false;
    let starts = text.char_indices().filter(|(_, c)| {
        let continues = in_word && c.is_alphanumeric();
        in_word = c.is_alphanumeric();
        !continues
    });
    starts.map(|(at, _)| at).chain([text.len()]).collect()
}

fn words<'a>(text: &'a str, bounds: &'a [usize]) -> impl Iterator<Item = &'a str> {
    bounds.windows(2).map(|word| &text[word[0]..word[1]])
}

/// How many bytes two stretches share at the start and at the end, if that is more than chance.
fn common_ends(left: &str, right: &str) -> (usize, usize) {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(left, right)| left == right).map(|(c, _)| c.len_utf8()).sum()
    };
    let start = shared(&mut left.chars().zip(right.chars()));
    let end = shared(&mut left[start..].chars().rev().zip(right[start..].chars().rev()));
    if 2 * (start + end) >= left.len().min(right.len()) { (start, end) } else { (0, 0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked<'a>(left: &'a str, right: &'a str) -> [Vec<&'a str>; 2] {
        let [ours, theirs] = changed_ranges(left, right);
        [(left, ours), (right, theirs)].map(|(text, ranges)| ranges.into_iter().map(|range| &text[range]).collect())
    }

    #[test]
    fn marks_only_what_differs_in_an_arn() {
        let found = marked("arn:aws:batch:eu-west-1:1:job/render:12", "arn:aws:batch:us-west-1:1:job/render:13");
        assert_eq!(found, [["eu", "2"], ["us", "3"]]);
    }

    #[test]
    fn unrelated_strings_get_no_marks() {
        assert_eq!(marked("\"blue\"", "\"green\""), [[""; 0]; 2]);
    }
}
