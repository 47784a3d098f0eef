//! Lines of the sources, ready to be drawn.

use crate::explain::Finding;
use crate::model::Location;
use crate::model::quote::{visible, visible_line};
use crate::protocol::{SourceLine, SourceLines};

pub fn source_lines(location: &Location) -> SourceLines {
    let mut lines = Vec::new();
    if let Some(excerpt) = &location.excerpt {
        let indent = |line: &str| line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let common = excerpt.text.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or_default();
        lines.extend(excerpt.text.lines().enumerate().map(|(at, text)| {
            let number = excerpt.first_line.saturating_add(at);
            let text = visible_line(text.get(common..).unwrap_or_default());
            SourceLine { number, text, is_own: (location.line..=excerpt.last_own_line).contains(&number) }
        }));
    }
    let is_spare = |line: &SourceLine| line.text.trim().is_empty() && !line.is_own;
    while lines.pop_if(|line| is_spare(line)).is_some() {}
    lines.drain(..lines.iter().take_while(|line| is_spare(line)).count());
    SourceLines { location: visible(&location.to_string()), lines }
}

/// Where the failing attribute or resource is written, unless the chain shows that.
pub fn unchained_location(finding: &Finding) -> Option<&Location> {
    let is_shown =
        finding.chain.iter().any(|link| Some(&link.address) == finding.address.as_ref() && link.location.is_some());
    finding
        .declared
        .as_ref()
        .filter(|_| !is_shown)
        .map(|declared| declared.argument.as_ref().unwrap_or(&declared.block))
}
