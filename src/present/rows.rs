//! Walks a tree of differences, and makes the rows of the part that is on screen.

use std::ops::Range;

use super::facets::Pair;
use super::folds::Folds;
use super::marks::Marks;
use super::words::{agreeing, number};
use super::{cells, reveal};
use crate::diff::{Delta, Differ, Form, Inside, Node};
use crate::model::quote::visible;
use crate::model::{Path, Step, Value};
use crate::report::Unredacted;
use crate::view::{Badge, Cell, DetailQuery, Reason, Row, RowStatus, Secrecy, Shape};

/// Unchanged lines that are shown on each side of a changed one.
const CONTEXT_LINES: usize = 2;
/// Shown even if unchanged, because they tell which object this is.
const IDENTITIES: [&str; 4] = ["id", "name", "Name", "Sid"];

#[derive(Default)]
pub struct Table {
    pub rows: Vec<Row>,
    pub total: usize,
    pub focused: Option<usize>,
    pub copied: Option<[String; 2]>,
    pub is_approximate: bool,
}

/// The rows in `window`, and what there is to know about all of them.
pub fn table(
    pair: &Pair<'_>,
    raw: Option<&Unredacted<[&Value; 2]>>,
    query: &DetailQuery,
    window: Range<usize>,
) -> Table {
    let (differ, folds) = (Differ::default(), Folds::new(&query.folding, pair.is_replacement));
    let mut walk = Walk { differ: &differ, folds, pair, raw, query, window, table: Table::default() };
    let root = Place { path: pair.path.clone(), marks: Some(&pair.marks), ..Place::default() };
    let [left, right] = pair.sides;
    if let Some(children) = pair.attributes(&differ) {
        let is_whole = left.is_null() || right.is_null();
        walk.children(&Inside { form: Form::Object, encoding: None, children }, &Place { is_whole, ..root });
    } else if let Some(node) = pair.single(&differ) {
        // Where nothing is known to differ, as in an error that prints one side, all of the value is of interest.
        let is_whole = node.delta == Delta::Same;
        walk.node(&node, &pair.label, &Place { id: "0".into(), is_whole, is_open: is_whole, ..root });
    }
    Table { is_approximate: differ.is_approximate(), ..walk.table }
}

/// Where a row stands.
#[derive(Clone, Default)]
struct Place<'a> {
    id: String,
    depth: usize,
    path: Path,
    /// The path in each value. They differ where lists are aligned.
    sides: [Path; 2],
    marks: Option<&'a Marks>,
    /// In an object that only one side has.
    is_whole: bool,
    /// In a fold that was opened, where unchanged rows do not fold again.
    is_open: bool,
    becomes_unknown: bool,
    is_line: bool,
    is_revealed: bool,
}

impl<'a> Place<'a> {
    fn of_child(&self, position: usize, child: &Node<'_>, form: Form) -> Self {
        let is_line = form == Form::Lines;
        let mut place = Self { id: format!("{}.{position}", self.id), is_line, marks: None, ..self.clone() };
        if !is_line {
            place.path.push(child.step().clone());
            place.marks = self.marks.and_then(|marks| marks.below(child.step()));
            for (path, side) in place.sides.iter_mut().zip([&child.left, &child.right]) {
                side.iter().for_each(|side| path.push(side.step.clone()));
            }
        }
        place
    }
}

struct Walk<'a> {
    differ: &'a Differ,
    folds: Folds,
    pair: &'a Pair<'a>,
    raw: Option<&'a Unredacted<[&'a Value; 2]>>,
    query: &'a DetailQuery,
    window: Range<usize>,
    table: Table,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: &Node<'a>, label: &str, place: &Place<'a>) {
        if self.query.reveal.contains(&place.id)
            && let Some(values) = self.secrets(node, place)
        {
            let values = values.map(|value| value.map(|value| self.differ.keep(value)));
            let (first, place) = (self.table.rows.len(), Place { is_revealed: true, is_open: true, ..place.clone() });
            let is_on_screen = self.window.contains(&self.table.total);
            self.node(&self.differ.values(node.step(), values), label, &place);
            self.table
                .rows
                .get_mut(first)
                .filter(|_| is_on_screen)
                .into_iter()
                .for_each(|row| row.secrecy = Secrecy::Revealed);
            return;
        }
        let opened = if node.inside.is_none() && !place.is_line { self.differ.open(node) } else { None };
        let inside = node.inside.as_ref().or(opened.as_ref()).filter(|inside| !inside.children.is_empty());
        if place.marks.is_some_and(|marks| marks.leads_to_focus) {
            self.table.focused = Some(self.table.total);
        }
        if self.query.copy.as_ref() == Some(&place.id) {
            self.table.copied = Some(node.values().map(cells::copy));
        }
        self.push(|walk| walk.row(node, inside, label, place));
        if let Some(inside) = inside {
            let is_whole = place.is_whole || node.values().iter().any(|side| side.is_none_or(Value::is_null));
            let becomes_unknown = node.values()[1] == Some(&Value::Unknown) && inside.children.len() > 1;
            self.children(inside, &Place { depth: place.depth + 1, is_whole, becomes_unknown, ..place.clone() });
        }
    }

    fn children(&mut self, inside: &Inside<'a>, parent: &Place<'a>) {
        let mut reasons: Vec<_> = inside.children.iter().map(|child| self.reason(child, inside.form, parent)).collect();
        if inside.form == Form::Lines && !reasons.contains(&Some(Reason::Former)) {
            show_context(&mut reasons);
        }
        if inside.children.first().is_some_and(|child| child.step().name().is_some()) {
            self.attributes(inside, &reasons, parent);
        } else {
            self.sequence(inside, &reasons, parent);
        }
    }

    fn reason(&self, child: &Node<'a>, form: Form, parent: &Place<'a>) -> Option<Reason> {
        if parent.becomes_unknown && !parent.is_open && parent.marks.is_none_or(|marks| !marks.leads_to_focus) {
            return Some(Reason::Former);
        }
        if form == Form::Lines {
            return (child.delta == Delta::Same && !parent.is_whole).then_some(Reason::Unchanged);
        }
        let (name, marks) = (child.step().name(), parent.marks.and_then(|marks| marks.below(child.step())));
        let is_unset = child.values().into_iter().flatten().all(|value| value.is_unset() || *value == Value::NotShown);
        if parent.is_whole && is_unset && name.is_some() && marks.is_none() {
            return Some(Reason::Unset);
        }
        self.folds.reason(child, &parent.path.join(child.step().clone()), marks).filter(|reason| match reason {
            Reason::Unchanged => !parent.is_open && (is_unset || !name.is_some_and(|name| IDENTITIES.contains(&name))),
            Reason::Ignored => !parent.is_open,
            _ => !parent.is_open && !parent.is_whole,
        })
    }

    /// The order of attributes means nothing, so each reason gets one fold, after the rows that are shown.
    fn attributes(&mut self, inside: &Inside<'a>, reasons: &[Option<Reason>], parent: &Place<'a>) {
        let positions = |reason| (0..reasons.len()).filter(|&at| reasons[at] == reason).collect::<Vec<_>>();
        let mut folded: Vec<_> = reasons.iter().flatten().copied().collect();
        folded.sort_by_key(|reason| (matches!(reason, Reason::Unchanged | Reason::Unset), *reason));
        folded.dedup();
        for position in positions(None) {
            self.child(inside, position, parent);
            let marks = parent.marks.and_then(|marks| marks.below(inside.children[position].step()));
            if folded.first() == Some(&Reason::SideEffect) && marks.is_some_and(Marks::forces_replacement) {
                let under = Place { depth: parent.depth + 1, ..parent.clone() };
                self.fold(inside, folded.remove(0), &positions(Some(Reason::SideEffect)), &under);
            }
        }
        folded.into_iter().for_each(|reason| self.fold(inside, reason, &positions(Some(reason)), parent));
    }

    /// Elements and lines keep their order, so each run is a fold.
    fn sequence(&mut self, inside: &Inside<'a>, reasons: &[Option<Reason>], parent: &Place<'a>) {
        let positions: Vec<_> = (0..reasons.len()).collect();
        for run in positions.chunk_by(|&left, &right| reasons[left] == reasons[right]) {
            match reasons[run[0]] {
                Some(reason) => self.fold(inside, reason, run, parent),
                None => run.iter().for_each(|&position| self.child(inside, position, parent)),
            }
        }
    }

    fn child(&mut self, inside: &Inside<'a>, position: usize, parent: &Place<'a>) {
        let child = &inside.children[position];
        let label = match (child.step(), inside.form) {
            (Step::Index(index), Form::Lines) => (index + 1).to_string(),
            (Step::Index(index), _) => format!("[{index}]"),
            (named, _) => visible(named.name().unwrap_or_default()),
        };
        self.node(child, &label, &parent.of_child(position, child, inside.form));
    }

    fn fold(&mut self, inside: &Inside<'a>, reason: Reason, positions: &[usize], parent: &Place<'a>) {
        let id = format!("{}/{}", parent.id, positions[0]);
        let open = self.query.open_all || self.query.open.contains(&id);
        let noun = if inside.form == Form::Lines { agreeing(positions.len(), " line", " lines") } else { "" };
        self.push(|_| Row {
            id,
            path: parent.path.bare(),
            depth: parent.depth,
            label: format!("{} {}{noun}", number(positions.len()), reason.label()),
            shape: Shape::Fold { reason, open },
            status: RowStatus::Same,
            left: Cell::Absent,
            right: Cell::Absent,
            badges: Vec::new(),
            secrecy: Secrecy::Plain,
        });
        if open {
            let parent = Place { is_open: true, ..parent.clone() };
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

    fn row(&self, node: &Node<'a>, inside: Option<&Inside<'a>>, label: &str, place: &Place<'a>) -> Row {
        let (shape, [left, right]) = match inside {
            Some(inside) => (Shape::Heading, cells::headings(node, inside)),
            None => (if place.is_line { Shape::Line } else { Shape::Value }, cells::leaves(node, place.is_line)),
        };
        let badges = |marks: &Marks| if inside.is_some() { marks.badges().to_vec() } else { marks.all_badges() };
        let mut badges = place.marks.map(badges).unwrap_or_default();
        if self.pair.is_judged && left == Cell::Unknown && node.delta == Delta::Changed && badges.is_empty() {
            badges.push(Badge::Allowed);
        }
        let status = match node.delta {
            Delta::Same => RowStatus::Same,
            Delta::Added => RowStatus::Added,
            Delta::Removed => RowStatus::Removed,
            Delta::Changed => RowStatus::Changed,
        };
        let is_revealable = reveal::holds_secret(node, inside) && self.secrets(node, place).is_some();
        let secrecy = if is_revealable { Secrecy::Revealable } else { Secrecy::Plain };
        let (id, path, depth, label) = (place.id.clone(), place.path.bare(), place.depth, label.into());
        Row { id, path, depth, label, shape, status, left, right, badges, secrecy }
    }

    fn secrets(&self, node: &Node<'a>, place: &Place<'a>) -> Option<[Option<Value>; 2]> {
        let raw = self.raw.filter(|_| !place.is_revealed && !place.is_line)?;
        reveal::at(raw, [0, 1].map(|side| node.values()[side].map(|_| &place.sides[side])))
    }
}

fn show_context(reasons: &mut [Option<Reason>]) {
    let changed: Vec<_> = (0..reasons.len()).filter(|&at| reasons[at].is_none()).collect();
    if changed.is_empty() {
        reasons.fill(None);
    }
    for at in changed {
        let end = reasons.len().min(at + CONTEXT_LINES + 1);
        reasons[at.saturating_sub(CONTEXT_LINES)..end].fill(None);
    }
}
