//! The diff under a header, read into the values before and after. Brackets give it structure, not indentation.

use super::header::is_header;
use super::row::{self, Row, Sign};
use super::sides::{Elements, Hidden, Members, Scope, signed};
use super::{heredoc, literal};
use crate::hash::HashSet;
use crate::input::cue::{self, Cue};
use crate::input::frame::Block;
use crate::json::MAX_DEPTH;
use crate::model::{Action, Address, Change, Edited, Edits, Mark, Object, Path, Step, Value, Values};

/// How many lines in a row may make no sense before the body counts as ended.
const MAX_STRAY_LINES: usize = 3;
/// Each layer of JSON in a string doubles its backslashes, so deeper ones stay structures.
const MAX_JSON_LAYERS: usize = 4;

pub struct Body {
    pub before: Value,
    pub after: Value,
    pub edits: Edits,
    pub replace_paths: Vec<Path>,
    /// Some line has `old -> new`, which configuration never has.
    pub has_arrows: bool,
    /// Some line could not be read, or the body is cut off.
    pub has_gaps: bool,
}

impl Body {
    pub fn shows_a_change(&self) -> bool {
        self.before != self.after || self.is_from_plan()
    }

    /// Whether it has something that only a plan has, and no configuration or diff of one.
    pub fn is_from_plan(&self) -> bool {
        self.has_arrows || self.after.has_unknown() || !self.replace_paths.is_empty()
    }

    /// A body that the text does not have.
    pub fn hidden() -> Self {
        let mut object = Object::default();
        object.partial = true;
        let (side, (edits, replace_paths)) = (Value::Object(object), Default::default());
        Self { before: side.clone(), after: side, edits, replace_paths, has_arrows: false, has_gaps: true }
    }
}

pub fn resource(opening: &str, block: &mut Block<'_>, placeholders: &mut usize) -> Body {
    let row = Row::of(opening);
    if row.text.ends_with('}') {
        return Body { has_gaps: !row.text.ends_with("{}"), ..Body::hidden() };
    }
    BodyParser::new(block, placeholders, row.column).into_body()
}

/// Reads rows that lack the line which opens their resource. `first` has already been taken from the block.
pub fn piece(first: &str, block: &mut Block<'_>, placeholders: &mut usize) -> Body {
    let mut parser = BodyParser::new(block, placeholders, Row::of(first).column.max(1));
    (parser.is_piece, parser.taken_line) = (true, Some(first.into()));
    parser.into_body()
}

/// Reads the lines under `Changes to Outputs:`.
pub fn outputs(block: &mut Block<'_>, placeholders: &mut usize) -> Vec<Change> {
    let mut parser = BodyParser::new(block, placeholders, 0);
    let mut outputs = Vec::new();
    while let Some(line) = parser.line() {
        let row = Row::of(&line);
        if row.text.starts_with('#') {
            continue;
        }
        let Some((name, _, text)) = literal::assignment(row.text).filter(|_| row.sign != Sign::None) else { break };
        parser.understood();
        let Edited { before, after, edits } = parser.item(row, text).value;
        let action = Action::from_symbol(row.symbol).filter(|action| *action != Action::NoOp).unwrap_or(Action::Update);
        let values = Values::new(before.unwrap_or_default(), after.unwrap_or_default());
        let has_gaps = std::mem::take(&mut parser.has_gaps);
        outputs.push(Change { edits, has_gaps, ..Change::new(Address::output(&name), action, values) });
    }
    outputs
}

/// A value that has been read.
struct Parsed {
    value: Edited,
    /// What follows it on its last line.
    rest: String,
    /// It ends with `-> null`.
    is_nulled: bool,
}

impl Parsed {
    fn new(value: Edited, rest: &str) -> Self {
        Self { value, rest: rest.into(), is_nulled: false }
    }
}

#[allow(clippy::struct_excessive_bools, reason = "they are independent facts about the lines so far")]
struct BodyParser<'a, 'b> {
    block: &'b mut Block<'a>,
    placeholders: &'b mut usize,
    /// The column of the word `resource`.
    margin: usize,
    /// The rows start somewhere inside a resource, so they may close brackets that they never opened.
    is_piece: bool,
    /// The line to read before those of the block.
    taken_line: Option<String>,
    path: Path,
    depth: usize,
    json_layers: usize,
    stray_lines: usize,
    has_ended: bool,
    /// A comment has said that only the sensitivity of the next item changes.
    keeps_value: bool,
    replace_paths: Vec<Path>,
    known_replace_paths: HashSet<Vec<Step>>,
    has_arrows: bool,
    has_gaps: bool,
}

impl<'a, 'b> BodyParser<'a, 'b> {
    fn new(block: &'b mut Block<'a>, placeholders: &'b mut usize, margin: usize) -> Self {
        Self {
            block,
            placeholders,
            margin,
            is_piece: false,
            taken_line: None,
            path: Path::default(),
            depth: 0,
            json_layers: 0,
            stray_lines: 0,
            has_ended: false,
            keeps_value: false,
            replace_paths: Vec::new(),
            known_replace_paths: HashSet::default(),
            has_arrows: false,
            has_gaps: false,
        }
    }

    fn into_body(mut self) -> Body {
        let Edited { before, after, edits } = self.members(Scope::Block).value;
        let Self { replace_paths, has_arrows, has_gaps, .. } = self;
        let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
        Body { before, after, edits, replace_paths, has_arrows, has_gaps }
    }

    /// The next line that is not blank, unless something else has begun.
    fn line(&mut self) -> Option<String> {
        while !self.has_ended && self.stray_lines <= MAX_STRAY_LINES && self.depth < MAX_DEPTH {
            let Some(line) = self.taken_line.take().or_else(|| self.block.next_line()) else { break };
            let row = Row::of(&line);
            let starts_other = ["Plan: ", "Error: ", "```"].iter().any(|start| row.text.starts_with(start));
            if starts_other || row::opens_resource(row.text) || is_header(row.text) {
                break;
            }
            // After prose, what looks like an attribute may be someone's configuration.
            if self.stray_lines > 0 && row.sign == Sign::None && row.column < self.margin && !row.text.is_empty() {
                self.stray(row);
            } else if !row.text.is_empty() {
                self.keeps_value |= row.text.starts_with('#') && row.text.ends_with("The value is unchanged.");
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

    fn stray(&mut self, row: Row<'_>) {
        let is_progress = cue::find(row.text).any(|(_, cue)| matches!(cue, Cue::Progress(..) | Cue::Activity));
        self.has_gaps |= !is_progress;
        self.stray_lines += 1;
        self.block.leave_line();
    }

    /// Ends a value whose closing bracket never came.
    fn cut_off(&mut self, value: Edited) -> Parsed {
        self.has_gaps = true;
        Parsed::new(value, "")
    }

    /// Notes the current path if `text`, which follows a value, says that it forces replacement.
    fn note_comment(&mut self, text: &str) {
        let forces = text.contains("# forces replacement") || text.contains("force replacement");
        if forces && self.known_replace_paths.insert(self.path.to_vec()) {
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

    /// Reads the value that starts in `row` with `read`, and makes it agree with the row's sign.
    fn with_sign(&mut self, row: Row<'_>, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let keeps_value = std::mem::take(&mut self.keeps_value) && row.sign == Sign::Changed;
        let mut parsed = read(self);
        self.note_comment(&parsed.rest);
        // Another line has run into this one.
        self.has_gaps |= parsed.rest.contains(" = ");
        if keeps_value {
            parsed.value.edits.mark = Some(Mark::Sensitivity);
        } else {
            parsed.value = signed(parsed.value, row.sign);
        }
        parsed
    }

    /// Reads `value` or `old -> new`.
    fn item(&mut self, row: Row<'_>, text: &str) -> Parsed {
        self.with_sign(row, |parser| {
            let mut old = parser.term(row, text);
            let Some(new) = old.rest.trim_start().strip_prefix("->") else {
                if row.symbol == "~" && old.value.before == Some(Value::Unknown) {
                    old.value.before = Some(Value::NotShown);
                }
                return old;
            };
            parser.has_arrows = true;
            let Parsed { value: Edited { after, .. }, rest, .. } = parser.term(row, new.trim_start());
            let is_nulled = after == Some(Value::Null);
            Parsed { value: Edited { before: old.value.before, after, edits: Edits::default() }, rest, is_nulled }
        })
    }

    fn term(&mut self, row: Row<'_>, text: &str) -> Parsed {
        if let Some((value, rest)) = literal::parse(text) {
            return Parsed::new(Edited::same(value), rest);
        }
        let opener = text.split(' ').next().unwrap_or_default();
        if !matches!(opener, "{" | "[" | "jsonencode(" | "<<-EOT" | "<<~EOT" | "<<EOT") {
            // Someone has put a word of their own for the value, or cut the line.
            self.has_gaps |= row.sign != Sign::None;
            let rest = text.find(" -> ").or_else(|| text.find(" # ")).map_or("", |at| &text[at..]);
            return Parsed::new(Edited::same(Value::NotShown), rest);
        }
        self.note_comment(text);
        self.depth += 1;
        let parsed = match opener {
            "{" => self.members(if self.json_layers > 0 { Scope::Json } else { Scope::Value }),
            "[" => self.elements(),
            "jsonencode(" => self.json(),
            _ => self.heredoc(row),
        };
        self.depth -= 1;
        parsed
    }

    fn members(&mut self, scope: Scope) -> Parsed {
        let mut members = Members::new(scope);
        while let Some(line) = self.line() {
            let row = Row::of(&line);
            if self.is_piece && self.depth == 0 && row.text.starts_with(['}', ']', ')']) {
                self.understood();
            } else if let Some(rest) = row.text.strip_prefix('}') {
                self.understood();
                return Parsed::new(members.finish(), rest);
            } else if let Some((_, hidden)) = row::hidden(row.text) {
                self.understood();
                members.hide(hidden);
            } else if row.text.starts_with('#') {
                if row.text.contains("At least one attribute in this block is") {
                    members.hide(Hidden::Everything);
                }
            } else if let Some((name, is_quoted, text)) = literal::assignment(row.text) {
                self.understood();
                let step = if is_quoted { Step::Key(name.as_str().into()) } else { Step::named(&name) };
                let Parsed { mut value, is_nulled, .. } = self.under(step, |parser| parser.item(row, text));
                // An attribute of an object becomes null. With the same words, the key of a map goes.
                if is_nulled && !is_quoted && scope == Scope::Value && value.after.is_none() {
                    value = signed(Edited { after: Some(Value::Null), ..value }, Sign::Changed);
                }
                members.attribute(name, is_quoted, value);
            } else if scope != Scope::Block || !self.nested_block(row, &mut members) {
                self.stray(row);
                members.hide(Hidden::Blocks);
            }
        }
        members.hide(Hidden::Blocks);
        self.cut_off(members.finish())
    }

    /// Reads `name {`, `name "label" {` or `name (known after apply)`. False if the row is none of them.
    fn nested_block(&mut self, row: Row<'_>, members: &mut Members) -> bool {
        let Some((name, label, text)) = literal::block(row.text) else { return false };
        self.understood();
        let blocks = members.blocks(name);
        self.under(Step::named(name), |parser| {
            parser.note_comment(text);
            if text.starts_with('(') {
                blocks.become_unknown = true;
                return;
            }
            let place = label.as_deref().map_or(Step::Index(blocks.count), |label| Step::Key(label.into()));
            parser.depth += 1;
            let parsed = parser.with_sign(row, |parser| match text.strip_prefix("{}") {
                Some(rest) => Parsed::new(Members::new(Scope::Block).finish(), rest),
                None => parser.under(place, |parser| parser.members(Scope::Block)),
            });
            parser.depth -= 1;
            blocks.become_unknown |= parsed.rest.contains("-> (known after apply)");
            blocks.push(label, parsed.value);
        });
        true
    }

    fn elements(&mut self) -> Parsed {
        let mut elements = Elements::default();
        while let Some(line) = self.line() {
            let row = Row::of(&line);
            if let Some(rest) = row.text.strip_prefix(']') {
                self.understood();
                return Parsed::new(elements.finish(), rest);
            } else if let Some((count, _)) = row::hidden(row.text) {
                self.understood();
                elements.hide(count, self.placeholders);
            } else if literal::starts_value(row.text) || row.sign != Sign::None && row.text.ends_with(',') {
                self.understood();
                let parsed = self.under(Step::Index(elements.count), |parser| parser.item(row, row.text));
                elements.push(row.sign, parsed.value);
            } else if !row.text.starts_with('#') {
                self.stray(row);
                elements.lose_count();
            }
        }
        elements.lose_count();
        self.cut_off(elements.finish())
    }

    fn json(&mut self) -> Parsed {
        let mut document = Edited::default();
        self.json_layers += 1;
        let rest = loop {
            let Some(line) = self.line() else { break None };
            let row = Row::of(&line);
            if let Some(rest) = row.text.strip_prefix(')') {
                self.understood();
                break Some(rest.to_owned());
            } else if literal::starts_value(row.text) {
                self.understood();
                let Edited { before, after, edits } = self.item(row, row.text).value;
                document = Edited { before: document.before.or(before), after: after.or(document.after), edits };
            } else if !row.text.starts_with('#') {
                self.stray(row);
            }
        };
        self.json_layers -= 1;
        if self.json_layers < MAX_JSON_LAYERS {
            document = document.into_json_text();
        }
        let sides = [document.before, document.after].map(|side| side.unwrap_or(Value::NotShown));
        let document = Edited::new(sides, document.edits);
        match rest {
            Some(rest) => Parsed::new(document, &rest),
            None => self.cut_off(document),
        }
    }

    fn heredoc(&mut self, row: Row<'_>) -> Parsed {
        let Some(heredoc) = heredoc::read(row.column, self.block) else {
            return self.cut_off(Edited::same(Value::NotShown));
        };
        self.has_gaps |= heredoc.has_stray_lines;
        Parsed::new(heredoc.text, &heredoc.rest)
    }
}
