//! Walks a tree of differences, and makes the rows of the part that is on screen.

use std::collections::BTreeSet;
use std::ops::Range;

use super::facets::Pair;
use super::folds::Folds;
use super::marks::Marks;
use super::row_position::{Contents, RowPosition};
use super::search::RowSearch;
use super::words::{counted, number};
use super::{cells, reveal};
use crate::diff::{Delta, Differ, Form, Inside, Node, Unseen};
use crate::limits::Limit;
use crate::model::quote::visible;
use crate::model::{Edits, Step, Value};
use crate::protocol::{Badge, Cell, DetailQuery, Reason, Row, RowStatus, Secrecy, Shape};
use crate::report::Unredacted;

#[derive(Default)]
pub struct Table {
    pub rows: Vec<Row>,
    pub total: usize,
    pub focused: Option<usize>,
    pub copied: Option<[String; 2]>,
    /// The limits that made the pairing of elements approximate.
    pub limits: BTreeSet<Limit>,
}

/// The rows in `window`, and what there is to know about all of them.
pub fn table(
    pair: &Pair<'_>,
    raw: Option<&Unredacted<[&Value; 2]>>,
    query: &DetailQuery,
    window: Range<usize>,
) -> Table {
    let (differ, folds) = (Differ::default(), Folds::new(&query.folding, pair.replaced_by));
    let mut walk = Walk { differ: &differ, folds, pair, raw, query, window, table: Table::default() };
    let root = RowPosition { path: pair.path.clone(), marks: Some(&pair.marks), ..RowPosition::default() };
    if let Some(children) = pair.attributes(&differ) {
        let contents = if pair.sides.iter().any(|side| side.is_null()) { Contents::Whole } else { root.contents };
        walk.children(&Inside { form: Form::Object, encoding: None, children }, &RowPosition { contents, ..root });
    } else if let Some(node) = pair.single(&differ) {
        // Where nothing is known to differ, as in an error that prints one side, all of the value is of interest.
        let (contents, is_open) =
            if node.delta == Delta::Same { (Contents::Whole, true) } else { (root.contents, false) };
        walk.node(&node, &pair.label, &RowPosition { id: "0".into(), contents, is_open, ..root });
    }
    Table { limits: differ.limits_hit(), ..walk.table }
}

struct Walk<'a> {
    differ: &'a Differ,
    folds: Folds<'a>,
    pair: &'a Pair<'a>,
    raw: Option<&'a Unredacted<[&'a Value; 2]>>,
    query: &'a DetailQuery,
    window: Range<usize>,
    table: Table,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: &Node<'a>, label: &str, place: &RowPosition<'a>) {
        if self.query.reveal.contains(&place.id)
            && let Some(values) = self.secrets(node, place)
        {
            return self.revealed(node.step(), values, label, place);
        }
        let opened = if node.inside.is_none() && !place.is_line { self.differ.open(node) } else { None };
        let inside = node.inside.as_ref().or(opened.as_ref()).filter(|inside| !inside.children.is_empty());
        let is_first_match =
            self.query.focus_match && self.table.focused.is_none() && self.is_match(node, inside, place);
        if is_first_match || place.marks.is_some_and(|marks| marks.leads_to_focus) {
            self.table.focused = Some(self.table.total);
        }
        if self.query.copy.as_ref() == Some(&place.id) {
            self.table.copied = Some(node.values().map(cells::copy));
        }
        self.push(|walk| walk.row(node, inside, label, place));
        if let Some(inside) = inside {
            self.children(inside, &place.inside(node));
        }
    }

    fn revealed(&mut self, step: &Step, values: [Option<Value>; 2], label: &str, place: &RowPosition<'a>) {
        let node =
            self.differ.values(step, values.map(|value| value.map(|value| self.differ.keep(value))), Edits::NONE);
        let (first, is_on_screen) = (self.table.rows.len(), self.window.contains(&self.table.total));
        self.node(&node, label, &RowPosition { is_revealed: true, is_open: true, ..place.clone() });
        if is_on_screen {
            self.table.rows[first].secrecy = Secrecy::Revealed;
        }
    }

    fn children(&mut self, inside: &Inside<'a>, parent: &RowPosition<'a>) {
        let reasons = parent.reasons(inside, &self.folds);
        if inside.children.iter().next().is_some_and(|child| child.step().name().is_some()) {
            self.attributes(inside, &reasons, parent);
        } else {
            self.sequence(inside, &reasons, parent);
        }
    }

    /// The order of attributes means nothing, so each reason gets one fold, after the rows that are shown.
    fn attributes(&mut self, inside: &Inside<'a>, reasons: &[Option<Reason>], parent: &RowPosition<'a>) {
        let positions = |reason| -> Vec<_> { (0..reasons.len()).filter(|&at| reasons[at] == reason).collect() };
        let mut folded: Vec<_> = reasons.iter().flatten().copied().collect();
        folded.sort_by_key(|reason| (matches!(reason, Reason::Unchanged | Reason::Unset), *reason));
        folded.dedup();
        for position in positions(None) {
            self.child(inside, position, parent);
            let marks = parent.marks_of(&inside.children.at(position));
            if folded.first() == Some(&Reason::SideEffect) && marks.is_some_and(Marks::forces_replacement) {
                let under = RowPosition { depth: parent.depth + 1, ..parent.clone() };
                self.fold(inside, folded.remove(0), &positions(Some(Reason::SideEffect)), &under);
            }
        }
        folded.into_iter().for_each(|reason| self.fold(inside, reason, &positions(Some(reason)), parent));
    }

    /// Elements and lines keep their order, so each run is a fold.
    fn sequence(&mut self, inside: &Inside<'a>, reasons: &[Option<Reason>], parent: &RowPosition<'a>) {
        let positions: Vec<_> = (0..reasons.len()).collect();
        for run in positions.chunk_by(|&left, &right| reasons[left] == reasons[right]) {
            match reasons[run[0]] {
                Some(reason) => self.fold(inside, reason, run, parent),
                None => run.iter().for_each(|&position| self.child(inside, position, parent)),
            }
        }
    }

    fn child(&mut self, inside: &Inside<'a>, position: usize, parent: &RowPosition<'a>) {
        let child = &inside.children.at(position);
        let label = match (child.step(), inside.form) {
            (Step::Index(index), Form::Lines) => (index + 1).to_string(),
            (Step::Index(index), _) => format!("[{index}]"),
            (named, _) => visible(named.name().unwrap_or_default()),
        };
        self.node(child, &label, &parent.of_child(position, child, inside.form));
    }

    fn fold(&mut self, inside: &Inside<'a>, reason: Reason, positions: &[usize], parent: &RowPosition<'a>) {
        let id = format!("{}/{}", parent.id, positions[0]);
        let holds_match = || {
            RowSearch::new(&self.query.search, &parent.path, inside.form == Form::Lines).is_some_and(|search| {
                positions.iter().any(|&position| search.finds_within(&inside.children.at(position)))
            })
        };
        let open =
            !self.query.closed.contains(&id) && (self.query.open_all || self.query.open.contains(&id) || holds_match());
        let label = match (inside.form, reason) {
            (Form::Lines, Reason::Unchanged) => counted(positions.len(), "unchanged line"),
            (Form::Lines, _) => format!("{} {}", counted(positions.len(), "line"), reason.label()),
            _ => format!("{} {}", number(positions.len()), reason.label()),
        };
        self.push(|_| Row {
            id,
            path: parent.path.bare(),
            depth: parent.depth,
            label,
            shape: Shape::Fold { reason, open },
            status: RowStatus::Same,
            left: Cell::Absent,
            right: Cell::Absent,
            badges: Vec::new(),
            secrecy: Secrecy::Plain,
            is_match: false,
        });
        if open {
            let parent = RowPosition { is_open: true, ..parent.clone() };
            positions.iter().for_each(|&position| self.child(inside, position, &parent));
        }
    }

    /// Counts a row, and makes it only if it is on screen.
    fn push(&mut self, row: impl FnOnce(&Self) -> Row) {
        if self.window.contains(&self.table.total) {
            let row = row(self);
            self.table.rows.push(row);
        }
        self.table.total += 1;
    }

    fn row(&self, node: &Node<'a>, inside: Option<&Inside<'a>>, label: &str, place: &RowPosition<'a>) -> Row {
        let (shape, [left, mut right]) = match inside {
            Some(inside) => (Shape::Heading, cells::headings(node, inside)),
            None => (if place.is_line { Shape::Line } else { Shape::Value }, cells::leaves(node, place.is_line)),
        };
        if place.contents == Contents::Former && !place.is_line {
            right = Cell::Unknown;
        }
        let badges = |marks: &Marks| if inside.is_some() { marks.badges().to_vec() } else { marks.all_badges() };
        let mut badges = place.marks.map(badges).unwrap_or_default();
        if self.pair.is_judged && left == Cell::Unknown && node.delta == Delta::Changed && badges.is_empty() {
            badges.push(Badge::Allowed);
        }
        badges.extend(unseen(node, place.is_line).map(Badge::Unseen));
        let status = match node.delta {
            Delta::Same => RowStatus::Same,
            Delta::Added => RowStatus::Added,
            Delta::Removed => RowStatus::Removed,
            Delta::Changed => RowStatus::Changed,
        };
        let is_revealable = reveal::holds_secret(node, inside) && self.secrets(node, place).is_some();
        let secrecy = if is_revealable { Secrecy::Revealable } else { Secrecy::Plain };
        let (id, path, depth, label) = (place.id.clone(), place.path.bare(), place.depth, label.into());
        Row {
            id,
            path,
            depth,
            label,
            shape,
            status,
            left,
            right,
            badges,
            secrecy,
            is_match: self.is_match(node, inside, place),
        }
    }

    /// A heading matches only by its path, as its values have rows of their own.
    fn is_match(&self, node: &Node<'a>, inside: Option<&Inside<'a>>, place: &RowPosition<'a>) -> bool {
        let parent = place.path.split_last().filter(|_| !place.is_line).map_or(&*place.path, |(_, parent)| parent);
        RowSearch::new(&self.query.search, parent, place.is_line)
            .is_some_and(|search| if inside.is_some() { search.finds_in_path(node) } else { search.finds_within(node) })
    }

    fn secrets(&self, node: &Node<'a>, place: &RowPosition<'a>) -> Option<[Option<Value>; 2]> {
        let raw = self.raw.filter(|_| !place.is_revealed && !place.is_line)?;
        reveal::at(raw, [0, 1].map(|side| node.values()[side].map(|_| &place.sides[side])))
    }
}

/// Says what changes in a row whose two cells do not show it. A text says so once for all of its lines.
fn unseen(node: &Node<'_>, is_line: bool) -> Option<String> {
    let has_lines = node.inside.as_ref().is_some_and(|inside| inside.form == Form::Lines);
    let of_lines = || node.differences().find_map(|line| line.unseen).filter(|_| has_lines);
    Some(match node.unseen.or_else(of_lines).filter(|_| !is_line)? {
        Unseen::Content if has_lines => "white space or line endings change".into(),
        Unseen::Content => "changes in a way that is not shown".into(),
        Unseen::Sensitivity => "only its sensitivity changes".into(),
        Unseen::MovedFrom(position) => format!("moved from [{position}]"),
    })
}
