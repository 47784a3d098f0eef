//! Progress lines: `aws_instance.a: Modifications complete after 2s [id=i-1]`.

use crate::model::{Address, Event, Operation, Stage};

/// The longest address or id that is looked for.
const WINDOW: usize = 2048;

/// Reads the progress line whose colon is at `colon`. Also returns what stands before its address.
pub fn event(line: &str, colon: usize, operation: Operation, stage: Stage) -> Option<(&str, Event)> {
    let subject = subject(&line[..colon])?;
    let rest = &line[colon..line.floor_char_boundary(colon + WINDOW)];
    let words = rest[2..].trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ');
    // A provider's own log may say `some.name: Creating the bucket`.
    if stage == Stage::Started && !words.starts_with(['.', '…']) {
        return None;
    }
    let deposed = subject.deposed.is_some();
    Some((subject.prefix, Event { address: subject.address, deposed, operation, stage, id: id(rest) }))
}

fn id(text: &str) -> Option<String> {
    let (_, rest) = text.split_once(" [id=")?;
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0
    })?;
    let id = &rest[..end];
    Some(id.rsplit_once(", ").filter(|(_, time)| time.ends_with(" elapsed")).map_or(id, |(id, _)| id).into())
}

/// The object that a line is about.
pub struct Subject<'a> {
    /// All that comes before the address.
    pub prefix: &'a str,
    pub address: Address,
    pub deposed: Option<&'a str>,
}

/// CDK for Terraform adds its own name for a resource: `demo_item.a (my-item)`.
fn without_construct(text: &str) -> &str {
    let note = text.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    note.filter(|(_, name)| !name.contains(' ') && !name.ends_with("-exec")).map_or(text, |(address, _)| address)
}

/// Reads `ADDRESS` or `ADDRESS (deposed object KEY)` backwards from the end of `text`.
pub fn subject(text: &str) -> Option<Subject<'_>> {
    let from = text.floor_char_boundary(text.len().saturating_sub(WINDOW));
    let near = &text[from..];
    let deposed = near.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")).and_then(|(before, note)| {
        let key = note.strip_prefix("deposed object ").or_else(|| note.strip_prefix("destroy deposed "));
        Some((before, key.or_else(|| note.strip_prefix("deposed "))?))
    });
    let near = without_construct(deposed.map_or(near, |(before, _)| before));
    let mut before = near;
    loop {
        before = before.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '*'));
        let key = match before.strip_suffix("\"]") {
            Some(rest) => rest.rfind("[\""),
            None => before.strip_suffix(']').and_then(|rest| {
                let open = rest.trim_end_matches(|c: char| c.is_ascii_digit() || c == '*').strip_suffix('[')?;
                Some(open.len())
            }),
        };
        // A key ends a step. A bracket right before a name is the log's.
        match key.filter(|_| !near[before.len()..].starts_with(|c| c != '.')) {
            Some(open) => before = &before[..open],
            None => break,
        }
    }
    let spelt = near[before.len()..].trim_matches('*');
    // CI systems mask names that equal a secret.
    let (_, rest) = Address::parse_prefix(&spelt.replace("***", "x")).map(|(address, rest)| (address, rest.len()))?;
    let is_address = rest == 0 && !spelt.starts_with(|c: char| c.is_ascii_digit());
    is_address.then(|| Subject {
        prefix: &text[..from + before.len()],
        address: Address::new(spelt),
        deposed: deposed.map(|(_, key)| key),
    })
}
