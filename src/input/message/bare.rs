//! An error that someone cut down to its heading and its problems, leaving out the sentences that name the resource.
//!
//! ```text
//! Error: Provider produced inconsistent result after apply
//! .size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2)
//! ```

use super::problem;
use super::scanner::Scanner;
use super::template::{blank, unnamed};
use crate::input::frame::Block;
use crate::model::{Address, Check, Diagnostic};

/// How many lines under a heading are looked at.
const MAX_LINES: usize = 200;

/// The problems after the heading `summary`, in its own line or in those of `block`.
pub fn bare_problems(summary: &str, block: &mut Block<'_>) -> Vec<Diagnostic> {
    let Some(check) = Check::of_heading(summary) else { return Vec::new() };
    let mut address = unnamed();
    let mut texts: Vec<String> = summary.split_once(" .").map(|(_, rest)| [".", rest].concat()).into_iter().collect();
    for _ in 0..MAX_LINES {
        let Some(line) = block.next_line() else { break };
        let content = block.frame.strip_gutter(&line).trim();
        let item = content.trim_start_matches(['-', '*', '`', ' ']);
        let item = item.strip_prefix("unexpected new value: ").unwrap_or(item);
        if let Some((named, _)) = content.strip_prefix("with ").and_then(Address::parse_prefix) {
            address = named;
        } else if starts_path(item) {
            texts.push(item.into());
        } else if let Some(wrapped) = texts.last_mut().filter(|text| !content.is_empty() && !read(check, text).1) {
            wrapped.extend(["\n", content]);
        } else if !content.trim_matches(['.', '…', '[', ']']).is_empty() {
            break;
        }
    }
    let errors = texts.iter().map(|text| read(check, text));
    let errors = errors.filter(|(error, _)| error.problem.kind().is_some());
    errors.map(|(error, is_whole)| Diagnostic { address: address.clone(), cut_off: !is_whole, ..error }).collect()
}

fn starts_path(text: &str) -> bool {
    text.strip_prefix('.').is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// The error, and whether its text is whole.
fn read(check: Check, text: &str) -> (Diagnostic, bool) {
    let mut scanner = Scanner::new(text);
    let (path, problem) = problem::under(check, &mut scanner);
    (Diagnostic { path, problem, ..blank(check, unnamed()) }, !scanner.is_broken())
}
