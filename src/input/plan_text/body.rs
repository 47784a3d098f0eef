//! The diff under a header, read into the values before and after. Brackets give it structure, not indentation.

use super::header::is_header;
use super::row::{self, Row, Sign};
use super::sides::{Elements, Hidden, Members, Pair, Scope};
use super::{heredoc, literal};
use crate::input::frame::Block;
use crate::json::MAX_DEPTH;
use crate::model::{Action, Address, Change, Object, Path, Step, Value, Values};

/// How many lines in a row may make no sense before the body counts as ended.
const MAX_STRAY_LINES: usize = 3;
/// Each layer of JSON in a string doubles its backslashes.
const MAX_JSON_LAYERS: usize = 4;
/// More than any resource has attributes.
const MAX_REPLACE_PATHS: usize = 500;

pub struct Body {
    pub before: Value,
    pub after: Value,
    pub replace_paths: Vec<Path>,
    /// Some line has `old -> new`, which configuration never has.
    pub has_arrows: bool,
}

impl Body {
    pub fn hidden() -> Self {
        let mut object = Object::default();
        object.partial = true;
        let side = Value::Object(object);
        Self { before: side.clone(), after: side, replace_paths: Vec::new(), has_arrows: false }
    }
}

pub fn resource(opening: &str, block: &mut Block<'_>, placeholders: &mut usize) -> Body {
    let row = Row::of(opening);
    if row.text.ends_with('}') {
        return Body::hidden();
    }
    let mut reader = BodyParser::new(block, placeholders, row.column);
    let (Pair { before, after }, _) = reader.members(Scope::Block);
    let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
    Body { before, after, replace_paths: reader.replace_paths, has_arrows: reader.has_arrows }
}

/// Reads the lines under `Changes to Outputs:`.
pub fn outputs(block: &mut Block<'_>, placeholders: &mut usize) -> Vec<Change> {
    let mut reader = BodyParser::new(block, placeholders, 0);
    let mut outputs = Vec::new();
    while let Some(line) = reader.line() {
        let row = Row::of(&line);
        if row.text.starts_with('#') {
            continue;
        }
        let Some((name, _, text)) = literal::assignment(row.text).filter(|_| row.sign != Sign::None) else { break };
        reader.understood();
        let (pair, _) = reader.item(row, text);
        let action = Action::from_symbol(row.symbol).filter(|action| *action != Action::NoOp).unwrap_or(Action::Update);
        let values = Values::new(pair.before.unwrap_or_default(), pair.after.unwrap_or_default());
        outputs.push(Change::new(Address::output(&name), action, values));
    }
    outputs
}

struct BodyParser<'a, 'b> {
    block: &'b mut Block<'a>,
    placeholders: &'b mut usize,
    /// The column of the word `resource`.
    margin: usize,
    path: Path,
    depth: usize,
    json_layers: usize,
    stray_lines: usize,
    has_ended: bool,
    /// A comment has said so of the next item.
    only_mark_changes: bool,
    replace_paths: Vec<Path>,
    has_arrows: bool,
}

impl<'a, 'b> BodyParser<'a, 'b> {
    fn new(block: &'b mut Block<'a>, placeholders: &'b mut usize, margin: usize) -> Self {
        Self {
            block,
            placeholders,
            margin,
            path: Path::default(),
            depth: 0,
            json_layers: 0,
            stray_lines: 0,
            has_ended: false,
            only_mark_changes: false,
            replace_paths: Vec::new(),
            has_arrows: false,
        }
    }

    /// The next line that is not blank, unless something else has begun.
    fn line(&mut self) -> Option<String> {
        while !self.has_ended && self.stray_lines <= MAX_STRAY_LINES && self.depth < MAX_DEPTH {
            let Some(line) = self.block.next_line() else { break };
            let row = Row::of(&line);
            let starts_other = ["Plan: ", "Error: ", "```"].iter().any(|start| row.text.starts_with(start));
            if starts_other || row::opens_resource(row.text) || is_header(row.text) {
                break;
            }
            // After prose, what looks like an attribute may be someone's configuration.
            if self.stray_lines > 0 && row.sign == Sign::None && row.column < self.margin && !row.text.is_empty() {
                self.stray();
            } else if !row.text.is_empty() {
                self.only_mark_changes |= row.text.starts_with('#') && row.text.ends_with("The value is unchanged.");
                return Some(line);
            }
        }
        self.has_ended = true;
        None
    }

    fn understood(&mut self) {
        self.stray_lines = 0;
        self.block.take_lines();
    }

    fn stray(&mut self) {
        self.stray_lines += 1;
        self.block.leave_line();
    }

    /// Notes the current path if `text`, which follows a value, says that it forces replacement.
    fn note_comment(&mut self, text: &str) {
        let forces = text.contains("# forces replacement") || text.contains("force replacement");
        if forces && self.replace_paths.len() < MAX_REPLACE_PATHS && !self.replace_paths.contains(&self.path) {
            self.replace_paths.push(self.path.clone());
        }
    }

    /// Reads something one step down. A path ends at a string, whatever JSON that holds.
    fn under<T>(&mut self, step: Step, read: impl FnOnce(&mut Self) -> T) -> T {
        let is_step = self.json_layers == 0;
        if is_step {
            self.path.push(step);
        }
        let result = read(self);
        if is_step {
            self.path.pop();
        }
        result
    }

    /// Reads `value` or `old -> new`. Also returns what follows on its last line.
    fn item(&mut self, row: Row<'_>, text: &str) -> (Pair, String) {
        let changes = self.changes(row);
        let (mut pair, mut rest) = self.term(row, text);
        if let Some(new) = rest.trim_start().strip_prefix("->").map(str::to_owned) {
            self.has_arrows = true;
            let (new, after) = self.term(row, new.trim_start());
            (pair.after, rest) = (new.after, after);
        } else if row.sign == Sign::Changed && pair.before == Some(Value::Unknown) {
            pair.before = Some(Value::NotShown);
        }
        self.note_comment(&rest);
        (if changes { pair.changed() } else { pair.signed(row.sign) }, rest)
    }

    /// Whether the value that starts in this row changes. One that only gains or loses its sensitive mark has `~` too.
    fn changes(&mut self, row: Row<'_>) -> bool {
        !std::mem::take(&mut self.only_mark_changes) && row.symbol == "~"
    }

    fn term(&mut self, row: Row<'_>, text: &str) -> (Pair, String) {
        if let Some((value, rest)) = literal::parse(text) {
            return (Pair::same(value), rest.into());
        }
        let opener = text.split(' ').next().unwrap_or_default();
        if !matches!(opener, "{" | "[" | "jsonencode(" | "<<-EOT" | "<<~EOT" | "<<EOT") {
            // Someone has put a word of their own for the value, or cut the line.
            let rest = text.find(" -> ").or_else(|| text.find(" # ")).map_or("", |at| &text[at..]);
            return (Pair::same(Value::NotShown), rest.into());
        }
        self.note_comment(text);
        self.depth += 1;
        let read = match opener {
            "{" => self.members(if self.json_layers > 0 { Scope::Json } else { Scope::Value }),
            "[" => self.elements(),
            "jsonencode(" => self.json(),
            _ => heredoc::read(row.column, self.block),
        };
        self.depth -= 1;
        read
    }

    fn members(&mut self, scope: Scope) -> (Pair, String) {
        let mut members = Members::new(scope);
        while let Some(line) = self.line() {
            let row = Row::of(&line);
            if let Some(rest) = row.text.strip_prefix('}') {
                self.understood();
                return (members.finish(), rest.into());
            } else if let Some((_, hidden)) = row::hidden(row.text) {
                self.understood();
                members.hide(hidden);
            } else if row.text.starts_with('#') {
                if row.text.contains("At least one attribute in this block is") {
                    members.hide(Hidden::Everything);
                }
            } else if let Some((name, is_quoted, text)) = literal::assignment(row.text) {
                self.understood();
                let step = if is_quoted { Step::Key(name.clone()) } else { Step::named(&name) };
                let (pair, _) = self.under(step, |reader| reader.item(row, text));
                members.attribute(name, is_quoted, pair);
            } else if scope != Scope::Block || !self.nested_block(row, &mut members) {
                self.stray();
                members.hide(Hidden::Blocks);
            }
        }
        members.hide(Hidden::Blocks);
        (members.finish(), String::new())
    }

    /// Reads `name {`, `name "label" {` or `name (known after apply)`. False if the row is none of them.
    fn nested_block(&mut self, row: Row<'_>, members: &mut Members) -> bool {
        let Some((name, label, text)) = literal::block(row.text) else { return false };
        self.understood();
        let changes = self.changes(row);
        let place = label.clone().map_or_else(|| Step::Index(members.blocks_so_far(name)), Step::Key);
        self.under(Step::named(name), |reader| {
            reader.note_comment(text);
            if text.starts_with('(') {
                return members.unknown_blocks(name);
            }
            reader.depth += 1;
            let (pair, rest) = match text.strip_prefix("{}") {
                Some(rest) => (Members::new(Scope::Block).finish(), rest.into()),
                None => reader.under(place, |reader| reader.members(Scope::Block)),
            };
            reader.depth -= 1;
            reader.note_comment(&rest);
            if rest.contains("-> (known after apply)") {
                members.unknown_blocks(name);
            }
            members.block(name, label.as_deref(), if changes { pair.changed() } else { pair.signed(row.sign) });
        });
        true
    }

    fn elements(&mut self) -> (Pair, String) {
        let mut elements = Elements::default();
        while let Some(line) = self.line() {
            let row = Row::of(&line);
            if let Some(rest) = row.text.strip_prefix(']') {
                self.understood();
                return (elements.finish(), rest.into());
            } else if let Some((count, _)) = row::hidden(row.text) {
                self.understood();
                elements.hide(count, self.placeholders);
            } else if literal::starts_value(row.text) || row.sign != Sign::None && row.text.ends_with(',') {
                self.understood();
                let (pair, _) = self.under(Step::Index(elements.len()), |reader| reader.item(row, row.text));
                elements.push(row.sign, pair);
            } else if !row.text.starts_with('#') {
                self.stray();
                elements.lose_count();
            }
        }
        elements.lose_count();
        (elements.finish(), String::new())
    }

    fn json(&mut self) -> (Pair, String) {
        let mut pair = Pair::default();
        self.json_layers += 1;
        let rest = loop {
            let Some(line) = self.line() else { break String::new() };
            let row = Row::of(&line);
            if let Some(rest) = row.text.strip_prefix(')') {
                self.understood();
                break rest.into();
            } else if literal::starts_value(row.text) {
                self.understood();
                let (more, _) = self.item(row, row.text);
                pair = Pair { before: pair.before.or(more.before), after: more.after.or(pair.after) };
            } else if !row.text.starts_with('#') {
                self.stray();
            }
        };
        self.json_layers -= 1;
        (if self.json_layers < MAX_JSON_LAYERS { pair.encoded() } else { Pair::same(Value::NotShown) }, rest)
    }
}
