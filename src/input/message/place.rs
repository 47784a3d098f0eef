//! Addresses, paths and providers as messages print them, and as people leave them after hiding names.

use crate::model::quote::{quoted_len, unescape};
use crate::model::{Address, Path, Step};

/// Removes Markdown and line breaks. Inside a quoted key, a line break becomes a space.
///
/// CDK for Terraform adds its own name for a resource, as in `demo_item.a (my-item)`. That goes too.
fn tidy(text: &str) -> String {
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '`' | ','));
    let mut rest = text.strip_prefix("**").and_then(|bold| bold.strip_suffix("**")).unwrap_or(text);
    let mut tidied = String::with_capacity(rest.len());
    while let Some(c) = rest.chars().next() {
        let note = rest.strip_prefix([' ', '\n']).and_then(|rest| rest.strip_prefix('(')?.split_once(')'));
        if let Some((_, after)) = note.filter(|_| !tidied.ends_with('.')) {
            rest = after;
            continue;
        }
        let len = if tidied.ends_with('[') { quoted_len(rest) } else { None };
        match (len, c) {
            (Some(len), _) => tidied.push_str(&rest[..len].replace('\n', " ")),
            (None, '\n' | '`' | '\\' | '│' | '|') => {}
            (None, _) => tidied.push(c),
        }
        rest = &rest[len.unwrap_or(c.len_utf8())..];
    }
    tidied.trim().into()
}

pub fn address(text: &str) -> Option<Address> {
    let text = tidy(text);
    (!text.is_empty()).then(|| Address::new(&text))
}

/// Splits `aws_lb.a["x"].rule[0]` into the address and the path.
pub fn address_and_path(text: &str) -> Option<(Address, Path)> {
    let text = tidy(text);
    let (mut rest, mut names_left) = (text.as_str(), 2);
    while names_left > 0 && !rest.is_empty() {
        let (name, after) = name(rest.strip_prefix('.').unwrap_or(rest));
        match name {
            "module" if names_left == 2 => names_left += 1,
            "data" | "ephemeral" if names_left == 2 => {}
            _ => names_left -= 1,
        }
        rest = after;
        if rest.starts_with('[') {
            rest = key(rest).1;
        }
    }
    Some((address(&text[..text.len() - rest.len()])?, path(rest)))
}

/// The engine does not quote attribute names, so a name is whatever stands between two steps.
pub fn path(text: &str) -> Path {
    if text.split_once('[').is_some_and(|(name, _)| name.ends_with('\\')) {
        return unescaped_path(&text.replace("\\[", "[").replace("\\]", "]"));
    }
    unescaped_path(text)
}

fn unescaped_path(text: &str) -> Path {
    let mut rest = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '`' | '*'));
    let mut path = Path::default();
    while !rest.is_empty() {
        let (step, after) = if rest.starts_with('[') {
            key(rest)
        } else {
            let (name, after) = name(rest.strip_prefix('.').unwrap_or(rest));
            // A schema's names hold no spaces, so a break in one came from a terminal.
            let gap = if path.is_empty() || name.contains('_') { "" } else { " " };
            (Step::Attribute(name.trim_matches('\n').replace('\n', gap).replace("\\_", "_").into()), after)
        };
        path.push(step);
        rest = after.trim_start_matches('\n');
    }
    path
}

fn name(text: &str) -> (&str, &str) {
    text.split_at(text.find(['.', '[']).unwrap_or(text.len()))
}

/// Reads the step at the bracket that `text` starts with.
fn key(text: &str) -> (Step, &str) {
    let inside = text[1..].trim_start();
    if let Some(len) = quoted_len(inside) {
        let rest = inside[len..].trim_start();
        return (
            Step::Key(unescape(&inside[1..len - 1].replace('\n', " ")).into()),
            rest.strip_prefix(']').unwrap_or(rest),
        );
    }
    let (inside, rest) = inside.split_once(']').unwrap_or((inside, ""));
    let step = match inside.trim() {
        "..." | "…" | "null" | "(not yet known)" => Step::some_element(),
        other => other.parse().map_or_else(|_| Step::Key(other.into()), Step::Index),
    };
    (step, rest)
}

/// The source address in `"aws"`, `"registry.terraform.io/-/aws"` or `"module.a.provider[\"SOURCE\"].alias"`.
pub fn provider(text: &str) -> Option<String> {
    let text: String = text.chars().filter(|c| !c.is_whitespace() && !matches!(c, '\\' | '`')).collect();
    let quoted = text.rsplit_once("provider[").map_or(text.as_str(), |(_, source)| source);
    let source = quoted.trim_start_matches(['"', '\'']).split(['"', '\'', ']']).next()?;
    // A link that a chat app made of the address: `<http://host/a/b|host/a/b>` or `[host/a/b](http://host/a/b)`.
    let source = source.rsplit('|').next()?.trim_matches(['<', '>', '[']);
    let source = source.strip_prefix("provider.").unwrap_or(source);
    (!source.is_empty()).then(|| source.into())
}
