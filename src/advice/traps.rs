//! The fixes of a trap, filled in from a redacted change.

use super::quoting::{hcl_literal, hcl_path, hcl_string, is_identifier};
use crate::catalogue::KnownSchema;
use crate::model::{Change, Path, Step, Value};
use crate::phrase::{Phrase, phrase};
use crate::redact::is_masked;
use crate::traps::Trap;

/// A sentence, and the HCL that goes with it.
pub type Fix = (Phrase, Option<String>);

/// `paths` are the attributes that the trap explains. Code that cannot be written faithfully is left out.
pub fn fixes(trap: &Trap, change: &Change, paths: &[Path]) -> Vec<Fix> {
    let Some(lead) = paths.first() else { return Vec::new() };
    let sentence = |text: &str| {
        let pieces = text.split("{{attribute}}").map(|piece| phrase!(piece.to_owned()));
        pieces.reduce(|all, piece| all + phrase!("{}", lead) + piece).unwrap_or_default()
    };
    let keys = |spell: fn(&str) -> String| {
        let keys = paths.iter().map(|path| hcl_string(&spell(path.last()?.name().filter(|key| !is_masked(key))?)));
        Some(keys.collect::<Option<Vec<_>>>()?.join(", "))
    };
    let code = |template: &str| {
        let blanks: [(&str, &dyn Fn() -> Option<String>); 4] = [
            ("{{keep}}", &|| assignments(change, paths)),
            ("{{keys}}", &|| keys(str::to_owned)),
            ("{{key_patterns}}", &|| keys(|key| format!("^{}$", regex::escape(key)))),
            ("{{name}}", &|| argument_name(lead.last()?)),
        ];
        // One pass, so that a value is never read as a blank.
        let (mut filled, mut rest) = (String::new(), template.trim());
        while let Some((at, blank, value)) =
            blanks.iter().filter_map(|(it, value)| Some((rest.find(it)?, it, value))).min_by_key(|it| it.0)
        {
            filled += &rest[..at];
            filled += &value()?;
            rest = &rest[at + blank.len()..];
        }
        Some(filled + rest)
    };
    let own = trap.fixes.iter().map(|fix| (sentence(&fix.text), fix.hcl.as_deref().and_then(code)));
    own.chain(trap.hides.as_deref().and_then(|hidden| ignoring(change, paths, hidden))).collect()
}

fn ignoring(change: &Change, paths: &[Path], hidden: &str) -> Option<Fix> {
    let mut ignored = Vec::new();
    for path in paths {
        let path = hcl_path(addressable(change, path))?;
        if !ignored.contains(&path) {
            ignored.push(path);
        }
    }
    let list = match &ignored[..] {
        [one] => one.clone(),
        all => all.iter().fold("\n".to_owned(), |lines, path| lines + "    " + path + ",\n") + "  ",
    };
    let place = match change.address.resource_type() {
        "" => " Put the blocks that lie around the attribute in front of its path.",
        _ if change.address.module().is_empty() => "",
        _ => " It goes into the resource's block, in the source of its module.",
    };
    let text = phrase!(format!("Or add it to `ignore_changes`. That hides {hidden}.{place}"));
    Some((text, Some(format!("lifecycle {{\n  ignore_changes = [{list}]\n}}"))))
}

/// The path up to the first list that may be a set, whose elements cannot be named.
fn addressable<'a>(change: &Change, path: &'a Path) -> &'a [Step] {
    let is_known_set = |at: usize| {
        at == 1 && KnownSchema::of(change.address.resource_type()).sets().any(|set| path[0].name() == Some(set))
    };
    let has_several =
        |at: usize| change.before().at(&path[..at]).and_then(Value::as_list).is_some_and(|it| it.len() > 1);
    let end = (0..path.len()).find(|&at| matches!(path[at], Step::Index(_)) && (is_known_set(at) || has_several(at)));
    &path[..end.unwrap_or(path.len())]
}

/// The lines that set each attribute to the value that it has now.
fn assignments(change: &Change, paths: &[Path]) -> Option<String> {
    let (mut lines, mut place) = (Vec::new(), &[][..]);
    for path in paths {
        let (last, parent) = path.split_last()?;
        if parent != place {
            lines.push(format!("# In {}:", hcl_path(parent).unwrap_or_else(|| "the resource".into())));
            place = parent;
        }
        let old = change.before().extract(path).filter(|old| !old.hides_some())?;
        lines.push(format!("{} = {}", argument_name(last)?, hcl_literal(&old)?));
    }
    Some(lines.join("\n"))
}

fn argument_name(step: &Step) -> Option<String> {
    match step {
        Step::Attribute(name) if is_identifier(name) => Some(name.to_string()),
        step => hcl_string(step.name()?),
    }
}
