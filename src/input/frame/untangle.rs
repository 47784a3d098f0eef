//! Sorts the lines of Terragrunt units that ran at the same time, so that each unit's stand together.
//!
//! A [`super::Block`] can step over the lines of others, but with hundreds of units it would do little else.

use super::{Frame, Lines};
use crate::hash::HashMap;
use crate::model::Unit;

/// Words that one of Terragrunt's log formats has.
const SIGNS: [&str; 3] = ["STDOUT", "tf-path", "\n[/"];
/// A unit is named within this many bytes of the start of its line.
const NEAR: usize = 512;

/// `None` if there is nothing to sort. A line without a unit stays in its place, and no line is moved past it.
pub fn untangle(text: &str) -> Option<String> {
    SIGNS.iter().find(|sign| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some())?;
    let mut numbers: HashMap<Unit, usize> = HashMap::default();
    let mut number = |unit| {
        let next = numbers.len();
        *numbers.entry(unit).or_insert(next)
    };
    let mut lines: Vec<_> = text.split('\n').map(|line| (unit_of(line).map(&mut number), line)).collect();
    for run in lines.split_mut(|(unit, _)| unit.is_none()) {
        run.sort_by_key(|&(unit, _)| unit);
    }
    (numbers.len() > 1).then(|| lines.into_iter().map(|(_, line)| line).collect::<Vec<_>>().join("\n"))
}

fn unit_of(line: &str) -> Option<Unit> {
    let start = Lines::new(&line[..line.floor_char_boundary(NEAR)]).next()?;
    let ends = ["] terraform:", "] tofu:", "tf-path", "] "];
    let end = ends.iter().find_map(|end| Some(start.find(end)? + end.len()))?;
    let label = Frame::learn(&start[..end]).unit()?;
    // Terragrunt's own lines name their unit, but not the engine.
    let is_terragrunts =
        label.runner.is_some() || [" INFO ", " WARN ", " ERROR "].iter().any(|it| start[..end].contains(it));
    is_terragrunts.then_some(label.unit)
}
