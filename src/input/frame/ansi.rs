//! Terminal colour codes, whole or with their escape byte lost or spelt out.

/// What editors, loggers and code pages make of the escape byte.
const ESCAPE_SPELLINGS: [&str; 15] = [
    "\\u001b", "\\u001B", "\\x1b", "\\x1B", "\\033", "\\e", "#033", "#x1B", "^[", "ESC", "␛", "←", "\u{fffd}", "?", "·",
];

/// `line` without colour codes, or `None` if it has none.
pub fn strip(line: &str) -> Option<String> {
    if line.contains('\x1b') { Some(strip_whole(line)) } else { has_remains(line).then(|| strip_remains(line)) }
}

/// `[5m` alone may be content, and so is a code in a value such as a script. A coloured line starts with a code or
/// has a reset, and its first code comes before any value.
fn has_remains(line: &str) -> bool {
    let mut codes = memchr::memchr_iter(b'[', line.as_bytes()).filter(|at| code(&line[*at..]) > 0).peekable();
    let has_value = |text: &str| ["Val(\"", "Val(\\\"", " = \""].iter().any(|opening| text.contains(opening));
    codes.peek().is_some_and(|first| !has_value(&line[..*first]))
        && codes.any(|at| at == 0 || ["[0m", "[0K", "[0;m", "[39m"].iter().any(|reset| line[at..].starts_with(reset)))
}

fn strip_whole(mut rest: &str) -> String {
    let mut plain = String::with_capacity(rest.len());
    while let Some((text, sequence)) = rest.split_once('\x1b') {
        plain.push_str(text);
        rest = if let Some(note) = sequence.strip_prefix("[8mha:") {
            // Jenkins hides its own data in concealed text.
            &note[note.find('\x1b').unwrap_or(note.len())..]
        } else if let Some(parameters) = sequence.strip_prefix('[') {
            let last = parameters.trim_start_matches(|c| matches!(c, '0'..='?'));
            last.strip_prefix(|c| matches!(c, '@'..='~')).unwrap_or(last)
        } else if sequence.starts_with(']') {
            sequence[sequence.find(['\x07', '\x1b']).unwrap_or(sequence.len())..].trim_start_matches('\x07')
        } else {
            ["(B", "\\"].into_iter().find_map(|end| sequence.strip_prefix(end)).unwrap_or(sequence)
        };
    }
    plain + rest
}

fn strip_remains(mut rest: &str) -> String {
    let mut plain = String::with_capacity(rest.len());
    while let Some(at) = rest.find('[') {
        plain.push_str(&rest[..at]);
        let len = code(&rest[at..]);
        if len == 0 {
            plain.push('[');
        } else if let Some(kept) = ESCAPE_SPELLINGS.into_iter().find_map(|escape| plain.strip_suffix(escape)) {
            // Each further layer of quoting doubles the backslash.
            plain.truncate(kept.trim_end_matches('\\').len());
        }
        rest = &rest[at + len.max(1)..];
    }
    plain + rest
}

/// The length of the code that starts with the bracket at the start of `text`; 0 if it is none.
fn code(text: &str) -> usize {
    let last = text[1..].trim_start_matches(|c| matches!(c, '0'..='9' | ';'));
    let len = text.len() - last.len() + 1;
    match last.as_bytes() {
        // A duration, as in `rate(requests[5m])` or `[10m20s elapsed]`.
        [b'm', b']', ..] | [b'm', b':', b'0'..=b'9', ..] | [b'm', b'0'..=b'9', b'0'..=b'9', b's', ..] => 0,
        [b'm' | b'K', ..] if len > 2 => len,
        _ => 0,
    }
}
