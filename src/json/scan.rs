//! Passes over JSON text many bytes at a time: to the end of a container or a string, or in search of something.

use wide::u8x16;

const LANE: usize = 16;
const BLOCK: usize = 4 * LANE;
const CASE_BIT: u8 = 0x20;

/// The length of the container that opens at `bytes[0]`, or `None` if it never closes.
pub fn container_len(bytes: &[u8]) -> Option<usize> {
    Scanner::default().end_in(bytes)
}

/// Where a string ends or has its next escape. Most are so short that a call to `memchr` would cost more than the search.
pub fn quote_or_backslash(bytes: &[u8], mut at: usize) -> Option<usize> {
    while let Some(lane) = lane_at(bytes, at) {
        let found = positions(lane, b'"') | positions(lane, b'\\');
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize);
        }
        at += LANE;
    }
    (at..bytes.len()).find(|&at| matches!(bytes[at], b'"' | b'\\'))
}

/// Whether `check` passes at any offset where one of the groups of three letters stands, in either case.
///
/// `aho-corasick` has no SIMD for wasm, and this looks at every byte of a plan's values.
pub fn any_trigram<const N: usize>(text: &[u8], trigrams: [[u8; 3]; N], check: &mut dyn FnMut(usize) -> bool) -> bool {
    let mut at = 0;
    if text.len() >= LANE + 2 {
        let wanted = trigrams.map(|letters| letters.map(u8x16::splat));
        let lower = |at| lane_at(text, at).map(|lane| lane | u8x16::splat(CASE_BIT));
        while let (Some(firsts), Some(seconds), Some(thirds)) = (lower(at), lower(at + 1), lower(at + 2)) {
            let mut found = u8x16::ZERO;
            for [first, second, third] in &wanted {
                found |= firsts.simd_eq(*first) & seconds.simd_eq(*second) & thirds.simd_eq(*third);
            }
            let mut found = found.to_bitmask();
            while found != 0 {
                if check(at + found.trailing_zeros() as usize) {
                    return true;
                }
                found &= found - 1;
            }
            at += LANE;
        }
    }
    let mut rest = text[at..].array_windows().zip(at..);
    rest.any(|(letters, at)| trigrams.contains(&letters.map(|letter: u8| letter | CASE_BIT)) && check(at))
}

/// Whether two texts are equal. Wasm's own `memcmp` goes byte by byte.
pub fn are_equal(left: &[u8], right: &[u8]) -> bool {
    let mut at = 0;
    while let (Some(ours), Some(theirs)) = (lane_at(left, at), lane_at(right, at)) {
        if !ours.simd_eq(theirs).all() {
            return false;
        }
        at += LANE;
    }
    left[at..] == right[at..]
}

fn lane_at(bytes: &[u8], at: usize) -> Option<u8x16> {
    Some(u8x16::from_array(*bytes.get(at..)?.first_chunk()?))
}

/// Follows a container to its end. This is what carries over from one block to the next.
#[derive(Clone, Copy, Default)]
pub struct Scanner {
    depth: u32,
    in_string: bool,
    first_byte_escaped: bool,
}

impl Scanner {
    /// The offset just past the closing bracket, if it is in these bytes. More may follow, but not inside an escape.
    pub fn end_in(&mut self, bytes: &[u8]) -> Option<usize> {
        // A copy stays in registers.
        let mut scanner = *self;
        let (blocks, rest) = bytes.as_chunks::<BLOCK>();
        for (index, block) in blocks.iter().enumerate() {
            if let Some(end) = scanner.feed(block) {
                return Some(index * BLOCK + end);
            }
        }
        let mut last = [b' '; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        let end = scanner.feed(&last).map(|end| blocks.len() * BLOCK + end);
        *self = scanner;
        end
    }

    /// How many containers are open.
    pub fn depth(self) -> u32 {
        self.depth
    }

    /// The offset just past the closing bracket, if it is in this block.
    fn feed(&mut self, block: &[u8; BLOCK]) -> Option<usize> {
        let Marks { quotes, backslashes, opens, closes } = Marks::of(block);
        let strings = self.strings(quotes, backslashes);
        let (opens, closes) = (opens & !strings, closes & !strings);
        if closes.count_ones() < self.depth {
            self.depth = self.depth + opens.count_ones() - closes.count_ones();
            return None;
        }
        let mut brackets = opens | closes;
        while brackets != 0 {
            let at = brackets.trailing_zeros();
            self.depth = if opens >> at & 1 == 1 { self.depth + 1 } else { self.depth.saturating_sub(1) };
            if self.depth == 0 {
                return Some(at as usize + 1);
            }
            brackets &= brackets - 1;
        }
        None
    }

    /// One bit for each byte that lies inside a string.
    fn strings(&mut self, quotes: u64, backslashes: u64) -> u64 {
        // A running XOR turns the marks at both ends of a string into a mask over it.
        let mut inside = quotes & !self.escaped(backslashes);
        inside ^= inside << 1;
        inside ^= inside << 2;
        inside ^= inside << 4;
        inside ^= inside << 8;
        inside ^= inside << 16;
        inside ^= inside << 32;
        if self.in_string {
            inside = !inside;
        }
        self.in_string = inside >> 63 == 1;
        inside
    }

    /// One bit for each byte that a backslash escapes.
    fn escaped(&mut self, backslashes: u64) -> u64 {
        let mut escaped = u64::from(self.first_byte_escaped);
        let mut pending = backslashes & !escaped;
        if pending & (pending << 1) == 0 {
            self.first_byte_escaped = pending >> 63 == 1;
            return escaped | pending << 1;
        }
        while pending != 0 {
            let backslash = pending & pending.wrapping_neg();
            self.first_byte_escaped = backslash >> 63 == 1;
            escaped |= backslash << 1;
            pending &= !(backslash | backslash << 1);
        }
        escaped
    }
}

/// Where each structural character stands in a block, one bit a byte.
#[derive(Default)]
struct Marks {
    quotes: u64,
    backslashes: u64,
    opens: u64,
    closes: u64,
}

impl Marks {
    fn of(block: &[u8; BLOCK]) -> Self {
        let mut marks = Self::default();
        for (index, lane) in block.as_chunks().0.iter().enumerate() {
            let (lane, shift) = (u8x16::from_array(*lane), index * LANE);
            // Square and curly brackets differ in this one bit.
            let curly = lane | u8x16::splat(CASE_BIT);
            marks.quotes |= positions(lane, b'"') << shift;
            marks.backslashes |= positions(lane, b'\\') << shift;
            marks.opens |= positions(curly, b'{') << shift;
            marks.closes |= positions(curly, b'}') << shift;
        }
        marks
    }
}

fn positions(lane: u8x16, byte: u8) -> u64 {
    lane.simd_eq(u8x16::splat(byte)).to_bitmask().into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn equality_agrees_with_the_standard_library(text in "[ab]{0,70}", other in "[ab]?") {
            let edited = text.replacen("abab", &other.repeat(4), 1);
            prop_assert_eq!(are_equal(text.as_bytes(), edited.as_bytes()), text == edited);
        }

        #[test]
        fn finds_each_trigram_in_either_case(text in "[abAB_]{0,70}", wanted in 0..70_usize) {
            let letters = text.get(wanted..wanted + 3).unwrap_or_default().to_ascii_lowercase();
            let is_found = any_trigram(text.as_bytes(), [*b"klm", *b"aba", *b"bba"], &mut |at| at == wanted);
            prop_assert_eq!(is_found, letters == "aba" || letters == "bba");
        }

        #[test]
        fn ends_where_the_container_ends(strings in prop::collection::vec(r#"[a\\"\[\]{} ]{0,90}"#, 0..8)) {
            let json = serde_json::json!({ "a": [strings, {}], "b": [[strings]] }).to_string();
            prop_assert_eq!(container_len(format!("{json}, [1]]").as_bytes()), Some(json.len()));
            prop_assert_eq!(container_len(&json.as_bytes()[..json.len() - 1]), None);
        }
    }
}
