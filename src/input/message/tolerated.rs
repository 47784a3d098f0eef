//! The warning that the engine lets a resource of the legacy plugin SDK get away with an inconsistency.

use super::problem;
use super::scanner::Scanner;
use crate::hash::HashSet;
use crate::input::frame::Block;
use crate::model::{Check, Path, Problem, Tolerated};

const RESOURCES_NAMED: usize = 3;

/// Reads the list under the warning that a legacy resource is tolerated.
pub fn tolerated_problems(check: Check, block: &mut Block<'_>) -> Vec<(Path, Problem)> {
    // Only the warning's first line has the time and the level.
    if let Some(loose) = block.loosened() {
        *block = loose;
    }
    let mut problems = Vec::new();
    while let Some(line) = block.next_line() {
        let content = block.frame.strip_gutter(&line);
        if let Some(item) = content.strip_prefix("- ") {
            problems.push(problem::under(check, &mut Scanner::new(item)));
        } else if !content.starts_with("The following problems") {
            break;
        }
        block.take_lines();
    }
    problems
}

/// Explains the warnings to someone who has no error beside them.
pub fn tolerated_note<'a>(warnings: impl Iterator<Item = &'a Tolerated>) -> Option<String> {
    let mut warnings: Vec<_> = warnings.collect();
    // A wrong result can mislead other resources. A wrong plan is mostly noise.
    warnings.sort_by_key(|warning| warning.check != Check::ResultAfterApply);
    // Without its module and key, an address is made of identifiers, and so is safe in a sentence.
    let is_plain =
        |name: &&str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"._-".contains(&it));
    let mut seen = HashSet::default();
    let mut all = warnings.iter().map(|it| it.address.in_module()).filter(is_plain).filter(|name| seen.insert(*name));
    let names: Vec<_> = all.by_ref().take(RESOURCES_NAMED).map(|name| format!("`{name}`")).collect();
    let more = if all.next().is_some() { " and others" } else { "" };
    (!names.is_empty()).then(|| {
        format!(
            "The engine tolerated an inconsistency in {}{more}, because the provider uses the legacy plugin SDK. That is \
             a warning and no error, and such providers give it all the time. It matters only if a resource that uses \
             one of the listed values fails: add that error and the plan.",
            names.join(", ")
        )
    })
}
