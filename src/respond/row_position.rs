//! Where a row stands in its table, and which of the rows inside it are folded.

use super::folds::Folds;
use super::marks::Marks;
use crate::diff::{Children, Delta, Form, Inside, Node};
use crate::model::{Path, Value};
use crate::protocol::Reason;

/// Unchanged lines that are shown on each side of a changed one.
const CONTEXT_LINES: usize = 2;
/// Shown even if unchanged, because they tell which object this is.
const IDENTITIES: [&str; 4] = ["id", "name", "Name", "Sid"];

#[derive(Clone, Default)]
pub struct RowPosition<'a> {
    /// The positions on the way from the root, which no folding changes.
    pub id: String,
    pub depth: usize,
    pub path: Path,
    /// The path in each value. They differ where lists are aligned.
    pub sides: [Path; 2],
    pub marks: Option<&'a Marks>,
    pub contents: Contents,
    /// In a fold that was opened, where little folds again.
    pub is_open: bool,
    pub is_line: bool,
    pub is_revealed: bool,
}

/// What the rows inside a place are.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Contents {
    #[default]
    Differences,
    /// A value that only one side has.
    Whole,
    /// A value that becomes unknown.
    Former,
}

impl<'a> RowPosition<'a> {
    /// The place that the rows inside `node` share.
    pub fn inside(&self, node: &Node<'_>) -> Self {
        let contents = match node.values() {
            _ if self.contents == Contents::Former => Contents::Former,
            [_, Some(Value::Unknown)] => Contents::Former,
            [None | Some(Value::Null), _] | [_, None | Some(Value::Null)] => Contents::Whole,
            _ => self.contents,
        };
        Self { depth: self.depth + 1, contents, ..self.clone() }
    }

    pub fn of_child(&self, position: usize, child: &Node<'_>, form: Form) -> Self {
        let is_line = form == Form::Lines;
        let mut place = Self { id: format!("{}.{position}", self.id), is_line, marks: None, ..self.clone() };
        if !is_line {
            place.path.push(child.step().clone());
            place.marks = self.marks_of(child);
            for (path, side) in place.sides.iter_mut().zip([&child.left, &child.right]) {
                if let Some(side) = side {
                    path.push(side.step.clone());
                }
            }
        }
        place
    }

    pub fn marks_of(&self, child: &Node<'_>) -> Option<&'a Marks> {
        self.marks?.below(child.step())
    }

    /// For each child, why it is folded.
    pub fn reasons(&self, inside: &Inside<'_>, folds: &Folds<'_>) -> Vec<Option<Reason>> {
        let is_sought = self.marks.is_some_and(|marks| marks.leads_to_focus);
        if self.contents == Contents::Former && inside.children.len() > 1 && !self.is_open && !is_sought {
            vec![Some(Reason::Former); inside.children.len()]
        } else if inside.form == Form::Lines {
            lines_out_of_context(&inside.children)
        } else {
            inside.children.iter().map(|child| self.reason(&child, folds)).collect()
        }
    }

    fn reason(&self, child: &Node<'_>, folds: &Folds<'_>) -> Option<Reason> {
        let (name, marks, is_whole) =
            (child.step().name(), self.marks_of(child), self.contents != Contents::Differences);
        let is_unset = child.values().into_iter().flatten().all(|value| value.is_unset() || *value == Value::NotShown);
        // A provider lists every attribute, but each key in a document is there on purpose.
        if is_whole && is_unset && name.is_some() && marks.is_none() && !child.is_in_document() {
            return Some(Reason::Unset);
        }
        let reason = folds.reason(child, &self.path.join(child.step().clone()), marks).filter(|_| !self.is_open);
        reason.filter(|reason| match reason {
            Reason::Unchanged => is_unset || !name.is_some_and(|name| IDENTITIES.contains(&name)),
            Reason::Ignored => true,
            _ => !is_whole,
        })
    }
}

/// A text without a changed line is on screen because it was asked for, so none of it is folded.
fn lines_out_of_context(lines: &Children<'_>) -> Vec<Option<Reason>> {
    let changed: Vec<_> = (0..lines.len()).filter(|&at| lines.at(at).delta != Delta::Same).collect();
    let mut reasons = vec![changed.first().map(|_| Reason::Unchanged); lines.len()];
    for at in changed {
        reasons[at.saturating_sub(CONTEXT_LINES)..lines.len().min(at + CONTEXT_LINES + 1)].fill(None);
    }
    reasons
}
