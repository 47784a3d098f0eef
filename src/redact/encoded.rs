//! Base64 in the middle of other text.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::diff::embedded;

/// The stretches of `text` that could be base64, which may be wrapped over lines.
pub fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
    let (bytes, mut at) = (text.as_bytes(), 0);
    let runs = std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(is_part)?;
        at = start;
        loop {
            let line = bytes[at..].iter().take_while(|byte| is_part(byte)).count();
            at += line;
            // Encoders wrap at 64 or 76 columns.
            if !(matches!(line, 64 | 76) && bytes.get(at) == Some(&b'\n')) {
                break;
            }
            at += 1;
        }
        at += bytes[at..].iter().take(2).take_while(|byte| **byte == b'=').count();
        Some(start..at)
    });
    // Encoded text has capitals, and not only at its start. That rules out most words and ids unread.
    runs.filter(move |run| run.len() >= 6 && bytes[run.start + 1..run.end].iter().any(u8::is_ascii_uppercase))
}

/// What a run may stand for. The encoded part need not start where the run does, so each alignment is one reading.
pub fn readings(run: &str) -> impl Iterator<Item = Vec<u8>> {
    let standard: Vec<u8> = (run.bytes())
        .filter_map(|byte| match byte {
            b'-' => Some(b'+'),
            b'_' => Some(b'/'),
            b'\n' | b'=' => None,
            other => Some(other),
        })
        .collect::<Vec<_>>();
    (0..4).filter_map(move |skipped| {
        let mut aligned = standard.get(skipped..)?.to_vec();
        let len = aligned.len() * 3 / 4;
        aligned.resize(aligned.len().next_multiple_of(4), b'A');
        let mut bytes = STANDARD_NO_PAD.decode(aligned).ok()?;
        bytes.truncate(len);
        Some(embedded::gunzip(&bytes).unwrap_or(bytes))
    })
}
