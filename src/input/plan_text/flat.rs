//! The updates and replacements in plan text of Terraform 0.11 and older, which old reports still hold.
//!
//! ```text
//! -/+ aws_instance.web (new resource required)
//!       security_groups.1234: "" => "sg-1" (forces new resource)
//! ```

use std::collections::BTreeMap;

use super::row::Row;
use crate::input::frame::Block;
use crate::model::quote::unquote;
use crate::model::{Action, Address, Change, ListKind, Object, ObjectKind, Path, Value, Values};

/// Deeper steps stay in one name.
const MAX_STEPS: usize = 16;

/// The values under one name, before and after.
#[derive(Default)]
struct Tree {
    sides: [Value; 2],
    children: BTreeMap<String, Self>,
}

/// The address and the action in a heading.
pub fn heading(row: Row<'_>) -> Option<(Address, Action)> {
    let action = Action::from_symbol(row.symbol).filter(|action| *action == Action::Update || action.replaces())?;
    let (address, rest) = Address::parse_prefix(row.text)?;
    (rest.is_empty() || rest.starts_with(" (")).then_some((address, action))
}

/// Reads the rows under a heading. `None` if there are none.
pub fn change(address: Address, action: Action, block: &mut Block<'_>) -> Option<Change> {
    let (mut tree, mut replace_paths) = (Tree::default(), Vec::new());
    while let Some((name, sides, forces)) = block.next_line().as_deref().and_then(row) {
        let steps = name.splitn(MAX_STEPS, '.');
        steps.fold(&mut tree, |tree, step| tree.children.entry(step.into()).or_default()).sides = sides;
        let attribute = Path::attribute(name.split('.').next().unwrap_or_default());
        // The id is marked in every replacement.
        if forces && name != "id" && replace_paths.last() != Some(&attribute) {
            replace_paths.push(attribute);
        }
    }
    let reason = action.replaces().then(|| "replace_because_cannot_update".into());
    let values = Values::new(tree.value(0), tree.value(1));
    (!tree.children.is_empty()).then(|| Change {
        reason,
        replace_paths,
        has_gaps: true,
        ..Change::new(address, action, values)
    })
}

fn row(line: &str) -> Option<(String, [Value; 2], bool)> {
    let (name, rest) = Row::of(line).text.split_once(": ")?;
    let (before, rest) = value(rest.trim_start())?;
    let (after, rest) = value(rest.strip_prefix(" => ")?)?;
    Some((name.into(), [before, after], rest.contains("forces new resource")))
}

fn value(text: &str) -> Option<(Value, &str)> {
    let (text, rest) = unquote(text).or_else(|| text.find('>').map(|end| (text[..=end].into(), &text[end + 1..])))?;
    let value = match text.as_str() {
        "" => Value::Null,
        "<computed>" => Value::Unknown,
        "<sensitive>" => Value::NotShown.into_sensitive(),
        _ if text.starts_with("${") => Value::Unknown,
        _ => Value::from(text),
    };
    Some((value, rest))
}

impl Tree {
    /// Rows that do not change may be left out, so every collection counts as partly hidden.
    fn value(&self, side: usize) -> Value {
        let count = self.children.get("#").or(self.children.get("%"));
        let members = self.children.iter().filter(|(name, _)| !matches!(name.as_str(), "#" | "%"));
        let is_position = |name: &String| name.trim_start_matches('~').bytes().all(|byte| byte.is_ascii_digit());
        if self.children.is_empty() {
            self.sides[side].clone()
        } else if count.is_some_and(|count| count.sides[side].is_unknown()) {
            Value::Unknown
        } else if members.clone().all(|(name, _)| is_position(name)) {
            let is_there = |item: &Value| item.any(&|part| part.as_str().is_some() || part.is_unknown());
            Value::list(ListKind::SomeBlocks, members.map(|(_, it)| it.value(side)).filter(is_there))
        } else {
            let entries = members.map(|(name, it)| (name.clone(), it.value(side)));
            let mut object = Object::new(ObjectKind::Unspecified, entries);
            object.partial = true;
            Value::Object(object)
        }
    }
}
