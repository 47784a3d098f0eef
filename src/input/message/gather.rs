//! Puts a message together again from the lines that it was wrapped into.

use super::problem::CLOSING;
use super::template::{self, Message, Parsed, opens};
use crate::input::cue::{self, Cue};
use crate::input::frame::{Block, is_box};
use crate::input::progress;
use crate::model::{Address, Check};

/// How many lines of a paste that has a blank line after each are put together.
const MAX_SPACED_LINES: usize = 2000;

/// After a targeted apply, this warning goes to stdout while the errors go to stderr, so their lines can be mixed.
const TARGET_WARNING: &str = "Warning: Applied changes may be incomplete The plan was created with the -target option \
    in effect, so some changes requested in the configuration may have been ignored and the output values may not be \
    fully updated. Run the following command to verify that no other changes are pending: terraform plan tofu plan \
    Note that the -target option is not suitable for routine use, and is provided only for exceptional situations such \
    as recovering from errors or mistakes, or when Terraform specifically suggests to use it as part of an error message.";
const MIN_WARNING_PIECE: usize = "terraform plan".len();

/// A guess at how a paste lays out one message, and so at where the message ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// It ends at the first blank line.
    Paragraph,
    /// The paste has a blank line after every line.
    Spaced,
    /// Only lines inside the box belong to it. Other output was printed between them.
    Box,
}

/// What a line is, when it is met while an error is being read.
pub enum Role {
    /// The error's own text.
    Text,
    /// Progress or logging that was printed in the middle of the error.
    Interleaved,
    /// Another error starts at this offset.
    Boundary(usize),
}

pub fn role(content: &str) -> Role {
    const LEVELS: [&str; 5] = [" [TRACE] ", " [DEBUG] ", " [INFO] ", " [WARN] ", " [ERROR] "];
    if content.starts_with(|c: char| c.is_ascii_digit()) && LEVELS.iter().any(|level| content.contains(level)) {
        return Role::Interleaved;
    }
    let is_provisioner = || content.split_once("-exec): ").is_some_and(|(name, _)| name.matches(' ').count() == 1);
    let is_warning = content.len() >= MIN_WARNING_PIECE && TARGET_WARNING.contains(content);
    if is_warning || content.starts_with("Releasing state lock") || is_provisioner() {
        return Role::Interleaved;
    }
    let role = |(at, cue)| match cue {
        Cue::Progress(operation, stage) => progress::event(content, at, operation, stage).map(|_| Role::Interleaved),
        Cue::Error if at == 0 => Some(Role::Boundary(0)),
        Cue::Message if starts_message(content, at) => Some(Role::Boundary(at)),
        _ => None,
    };
    cue::find(content).find_map(role).unwrap_or(Role::Text)
}

/// Whether a new message starts at `at`. One word at the end of a line, such as "When", is not enough to tell.
fn starts_message(text: &str, at: usize) -> bool {
    opens(&text[at..]) && text[at..].trim_end().contains(' ')
}

/// Reads the message at the start of `first`, which is the rest of a line. `block` has the lines after it.
pub fn message(first: &str, block: &mut Block<'_>) -> Option<Message> {
    let next = cue::find(first).find(|&(at, cue)| at > 0 && cue == Cue::Message && starts_message(first, at));
    match next {
        Some((at, _)) => template::parse(&first[..at]).map(|parsed| parsed.message),
        None => best_reading(first, block, &template::parse),
    }
}

/// Reads a message whose beginning is missing.
pub fn tail(first: &str, address: Option<&Address>, block: &mut Block<'_>) -> Option<Message> {
    best_reading(first, block, &|text| template::parse_tail(text, address))
}

/// Tries each way of joining the lines, and keeps the first that parses whole, or else the one that parses furthest.
fn best_reading(first: &str, block: &mut Block<'_>, parse: &dyn Fn(&str) -> Option<Parsed>) -> Option<Message> {
    if let Some(parsed) = parse(first).filter(|parsed| parsed.is_whole) {
        return Some(parsed.message);
    }
    let mut best: Option<Parsed> = None;
    let frames = [Some(block.clone()), block.relaxed(), block.loosened()];
    let layouts = [Layout::Paragraph, Layout::Spaced].into_iter().chain(block.frame.is_boxed().then_some(Layout::Box));
    for layout in layouts {
        for mut guess in frames.iter().flatten().cloned() {
            let text = paragraph(first, &mut guess, layout);
            let Some(parsed) = parse(&text) else { continue };
            // Wrongly joined lines can parse as a problem of unknown kind, so keep looking for a better reading.
            if parsed.is_whole && !matches!(&parsed.message, Message::Error(error) if error.problem.kind().is_none()) {
                if text.len().saturating_sub(parsed.understood) <= ".\n".len() {
                    *block = guess;
                }
                return Some(parsed.message);
            }
            if best.as_ref().is_none_or(|best| !best.is_whole && parsed.understood > best.understood) {
                best = Some(parsed);
            }
        }
    }
    best.map(|parsed| parsed.message)
}

/// The lines up to the end of the paragraph, with a line feed wherever the engine wrapped them.
fn paragraph(first: &str, block: &mut Block<'_>, layout: Layout) -> String {
    let is_spaced = layout == Layout::Spaced;
    // Markdown ends each line with a backslash to keep the break, and a panel with its border.
    let is_end = |end: &&str| first.ends_with(end) && !first.ends_with("\\\\");
    let line_end = ["\\", " │"].into_iter().find(is_end).unwrap_or_default();
    let mut text = first.strip_suffix(line_end).unwrap_or(first).trim_end().to_owned();
    let (mut was_boxed, mut has_box_ended, mut count) = (block.frame.is_boxed(), false, 0);
    while let Some(line) = block.next_line() {
        let content = block.frame.strip_gutter(&line).trim_end();
        let content = content.strip_suffix(line_end).unwrap_or(content).trim_end();
        let gutter = &line[..line.len() - block.frame.strip_gutter(&line).len()];
        let is_boxed = gutter.contains(|c| is_box(c) || c == '|');
        count += 1;
        has_box_ended |= gutter.contains('╵');
        if content.starts_with(CLOSING) || is_spaced && count > MAX_SPACED_LINES {
            break;
        }
        let end = match role(content) {
            _ if layout == Layout::Box && !is_boxed && count < MAX_SPACED_LINES => {
                block.leave_line();
                continue;
            }
            _ if content.is_empty() && is_spaced => continue,
            _ if content.is_empty() => break,
            _ if has_box_ended && !is_boxed => break,
            Role::Interleaved => {
                block.leave_line();
                continue;
            }
            // `Error: ` may be text inside a value, so keep the line. If it is a real heading, the parser stops before it.
            Role::Boundary(at) if !content.starts_with("Error: ") || Check::of_heading(content).is_some() => at,
            Role::Boundary(_) | Role::Text => content.len(),
        };
        // A line without the box continues a line that was too long for the terminal, perhaps within a word.
        if is_boxed || !was_boxed || !gutter.is_empty() {
            text.push('\n');
        }
        text.push_str(&content[..end]);
        if end < content.len() {
            break;
        }
        was_boxed |= is_boxed;
        block.take_lines();
    }
    text
}
