//! Errors other than consistency errors about a resource.

use super::cty;
use super::gather::{Role, role};
use super::scanner::Scanner;
use crate::input::frame::{Block, is_box};
use crate::model::quote::unquote;
use crate::model::{Address, Check, OtherError};

const MAX_DETAIL_LINES: usize = 200;
const MAX_SUMMARY: usize = 2000;

/// What the words after `Error: ` announce.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    /// The detail is a consistency message, which is found by its own first words.
    Consistency,
    /// A wrapper or a CI system says that the command failed.
    Exit,
    Other,
}

/// Whether `text` starts with the summary of a consistency error.
pub fn is_summary(text: &str) -> bool {
    Check::HEADINGS.iter().any(|(words, _)| text.starts_with(words))
}

pub fn heading(summary: &str) -> Heading {
    const EXITS: [&str; 5] = ["exit code", "exit status", "exited with", "return code", "Received unexpected error:"];
    let summary = &summary[..summary.floor_char_boundary(MAX_SUMMARY)];
    if Check::of_heading(summary).is_some() {
        Heading::Consistency
    } else if is_relayed(summary) || summary.len() < 100 && EXITS.iter().any(|words| summary.contains(words)) {
        Heading::Exit
    } else {
        Heading::Other
    }
}

/// Some CI systems put `Error: ` before every line that a command writes to its error stream.
fn is_relayed(summary: &str) -> bool {
    summary.trim().is_empty() || summary.starts_with(is_box) || summary.starts_with("When ") && super::opens(summary)
}

/// Reads the source snippet and the detail under a summary.
pub fn other_error(summary: &str, block: &mut Block<'_>) -> OtherError {
    let (mut error, mut detail) = (OtherError::default(), String::new());
    let (is_boxed, mut is_after_blank) = (block.frame.is_boxed(), false);
    for _ in 0..MAX_DETAIL_LINES {
        let Some(line) = block.next_line() else { break };
        let content = block.frame.strip_gutter(&line);
        let gutter = &line[..line.len() - content.len()];
        let content = content.trim_end();
        let boxes = gutter.matches(|c| is_box(c) || c == '|').count();
        match role(content) {
            Role::Interleaved => block.leave_line(),
            Role::Boundary(0) if content.starts_with("Error: ") => break,
            _ if gutter.contains(['╵', '╷']) || content.starts_with("Warning: ") || content.starts_with("```") => {
                break;
            }
            _ if content.is_empty() => is_after_blank = true,
            _ if is_boxed && boxes == 0 => break,
            // Nothing marks the end of an error without a box, and most have one paragraph.
            _ if !is_boxed && is_after_blank && !detail.is_empty() => break,
            _ if detail.is_empty() && (boxes > usize::from(is_boxed) || read_snippet(content, &mut error)) => {}
            _ => {
                if !detail.is_empty() {
                    detail.push_str(if is_after_blank { "\n\n" } else { " " });
                }
                detail.push_str(content);
                is_after_blank = false;
            }
        }
    }
    OtherError { address: error.address, place: error.place, ..from_parts(summary, &detail) }
}

/// Takes what a line of the snippet says about the place. False if the line is not of the snippet.
fn read_snippet(line: &str, error: &mut OtherError) -> bool {
    if let Some((address, ",")) = line.strip_prefix("with ").and_then(Address::parse_prefix) {
        error.address = Some(address);
    } else if let Some(rest) = line.strip_prefix("on ").filter(|rest| rest.contains(" line ")) {
        let (place, block) = rest.split_once(", in ").unwrap_or((rest.trim_end_matches(':'), ""));
        error.place = Some(place.into());
        error.address = error.address.take().or_else(|| block_address(block));
    } else {
        let is_source = line.split_once(':').is_some_and(|(number, _)| number.parse::<usize>().is_ok());
        return is_source || line.starts_with(['├', '|']) || line.starts_with("with provider[");
    }
    true
}

/// The address that `resource "type" "name"` has in its own module.
pub fn block_address(block: &str) -> Option<Address> {
    let (mode, labels) = block.split_once(' ').filter(|(mode, _)| matches!(*mode, "resource" | "data"))?;
    let (resource_type, rest) = unquote(labels)?;
    let (name, _) = unquote(rest.trim_start())?;
    Some(Address::new(&[if mode == "data" { "data." } else { "" }, &resource_type, ".", &name].concat()))
}

/// An error from its summary and its unwrapped detail.
pub fn from_parts(summary: &str, detail: &str) -> OtherError {
    let summary = summary[..summary.floor_char_boundary(MAX_SUMMARY)].trim().trim_end_matches('`');
    let mut error = OtherError { summary: summary.into(), detail: detail.into(), ..OtherError::default() };
    let mut scanner = Scanner::new(detail);
    if scanner.until(&["Call to function"]).is_some()
        && let Some(name) = scanner.string_before("failed")
        && scanner.until_within(64, &["returned an inconsistent result"]).is_some()
    {
        error.inconsistent_function = Some(name);
        // The results may be secrets, so they are kept as values and not as text.
        error.detail = [&detail[..detail.len() - scanner.rest.len()], "."].concat();
        if scanner.eat(", was:") {
            let was = cty::value(&mut scanner);
            scanner.expect(", now:");
            error.results = Some((was, cty::value(&mut scanner)));
        }
    }
    error
}
