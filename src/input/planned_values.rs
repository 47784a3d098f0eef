//! Drops `planned_values` from plan JSON while it arrives.
//!
//! It is a quarter of a plan and repeats the rest, and filling fresh memory is the slowest step of reading a file.

use crate::json::Scanner;

const PLAN_START: &[u8] = br#"{"format_version":"#;
const OPENING: &[u8] = br#","planned_values":{"#;

#[derive(Default)]
pub enum PlannedValuesFilter {
    #[default]
    Unused,
    Dropping {
        scanner: Scanner,
        /// The last chunk ended in the middle of an escape.
        is_escaped: bool,
    },
    Done,
    /// The input is kept whole.
    Idle,
}

impl PlannedValuesFilter {
    /// What to keep of the next chunk.
    pub fn keep<'a>(&mut self, chunk: &'a [u8]) -> [&'a [u8]; 2] {
        match self {
            Self::Unused => {
                let Some(open) = opening(chunk) else {
                    *self = Self::Idle;
                    return [chunk, &[]];
                };
                *self = Self::Dropping { scanner: Scanner::default(), is_escaped: false };
                [&chunk[..=open], self.keep(&chunk[open..])[0]]
            }
            Self::Dropping { scanner, is_escaped } => {
                let Some(chunk) = chunk.get(usize::from(*is_escaped)..) else { return [&[], &[]] };
                let Some(end) = scanner.end_in(chunk) else {
                    *is_escaped = chunk.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
                    return [&[], &[]];
                };
                *self = Self::Done;
                [&chunk[end - 1..], &[]]
            }
            Self::Done | Self::Idle => [chunk, &[]],
        }
    }

    pub fn has_dropped(&self) -> bool {
        matches!(self, Self::Dropping { .. } | Self::Done)
    }
}

/// Where `planned_values` opens, if the input starts like a plan just as the engine prints it: on one line.
fn opening(first_chunk: &[u8]) -> Option<usize> {
    if !first_chunk.starts_with(PLAN_START) || memchr::memchr(b'\n', first_chunk.trim_ascii_end()).is_some() {
        return None;
    }
    let at = memchr::memmem::find(first_chunk, OPENING)?;
    // The value of a variable may have such a member too.
    let mut scanner = Scanner::default();
    (scanner.end_in(&first_chunk[..at]).is_none() && scanner.depth() == 1).then_some(at + OPENING.len() - 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn filtered(text: &str, first: usize, others: usize) -> String {
        let (head, tail) = text.as_bytes().split_at(first.min(text.len()));
        let mut filter = PlannedValuesFilter::default();
        let kept = [head].into_iter().chain(tail.chunks(others)).flat_map(|chunk| filter.keep(chunk).concat());
        String::from_utf8(kept.collect()).unwrap()
    }

    proptest! {
        #[test]
        fn where_the_chunks_end_makes_no_difference(
            strings in prop::collection::vec(r#"[aé\\"\[\]{}]{0,70}"#, 0..6),
            first in 50..200_usize,
            others in 1..150_usize,
        ) {
            let plan = |values: &str| format!(r#"{{"format_version":"1.2","planned_values":{values},"errored":false}}"#);
            let values = serde_json::json!({ "root_module": [strings, {}] }).to_string();
            prop_assert_eq!(filtered(&plan(&values), first, others), plan("{}"));
        }
    }

    #[test]
    fn anything_else_is_kept_whole() {
        for text in [
            r#"{"format_version":"1.2","variables":{"a":{"value":{"b":1,"planned_values":{"c":2}}}}}"#,
            r#"{"format_version":"1.2"} {"a":1,"planned_values":{"c":2}}"#,
            "{\"format_version\":\"1.2\",\"planned_values\":{\"wrapped\n\":2}}",
            r#"log: {"format_version":"1.2","planned_values":{"c":2}}"#,
        ] {
            assert_eq!(filtered(text, 999, 1), text);
        }
    }
}
