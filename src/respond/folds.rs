//! Which differences are folded away, and why.

use super::marks::Marks;
use crate::diff::{Delta, Node, Noise};
use crate::model::{Path, Step, Value};
use crate::protocol::{Folding, Reason};

/// In a path to ignore, any one step.
const ANY: &str = "*";

pub struct Folds<'a> {
    noise: bool,
    ignored: Vec<Path>,
    /// If the right side is a new object in place of the left, the attributes that force that.
    replaced_by: Option<&'a [Path]>,
}

impl<'a> Folds<'a> {
    pub fn new(folding: &Folding, replaced_by: Option<&'a [Path]>) -> Self {
        let ignored = folding.ignore.iter().filter_map(|text| pattern(text)).collect();
        Self { noise: folding.noise, ignored, replaced_by }
    }

    /// Why the node at `path` is folded, if it is.
    pub fn reason(&self, node: &Node<'_>, path: &Path, marks: Option<&Marks>) -> Option<Reason> {
        let [left, right] = node.values();
        if marks.is_some_and(|marks| marks.is_pinned) {
            return None;
        }
        if node.delta == Delta::Same {
            return marks.is_none().then_some(Reason::Unchanged);
        }
        if self.ignored.iter().any(|pattern| covers(pattern, path)) {
            return Some(Reason::Ignored);
        }
        if let (Some(causes), Some(left)) = (self.replaced_by, left) {
            if right == Some(&Value::Unknown) {
                return Some(Reason::SideEffect);
            }
            // The state of an older provider has 0 or false for what was never set, and a new object has null.
            let is_attribute = node.step().name().is_some() && !node.is_in_document();
            let may_be_cause = causes.iter().any(|cause| path.starts_with(cause));
            if is_zero(left) && right == Some(&Value::Null) && is_attribute && !may_be_cause && marks.is_none() {
                return Some(Reason::Reset);
            }
        }
        // Null against empty is noise to a reviewer, but it can be the very thing that fails an apply.
        node.noise.filter(|_| self.noise && marks.is_none()).map(noise_reason)
    }
}

pub fn is_zero(value: &Value) -> bool {
    match value {
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_str() == "0",
        _ => false,
    }
}

pub fn noise_reason(noise: Noise) -> Reason {
    match noise {
        Noise::NullOrEmpty => Reason::NullOrEmpty,
        Noise::Reordered => Reason::Reordered,
        Noise::SchemaChange => Reason::SchemaChange,
        Noise::Reformatted => Reason::Reformatted,
    }
}

/// Whether `text` is an attribute path that can be ignored.
pub fn is_ignore_pattern(text: &str) -> bool {
    pattern(text).is_some()
}

fn pattern(text: &str) -> Option<Path> {
    let text = text.trim();
    let dotted = if text.starts_with(['.', '[']) { text.to_owned() } else { [".", text].concat() };
    let (mut pattern, mut rest) = (Path::default(), dotted.as_str());
    while !rest.is_empty() {
        let (steps, after) = match [".*", "[*]"].iter().find_map(|any| rest.strip_prefix(any)) {
            Some(after) => (Path::attribute(ANY), after),
            None => Some(Path::parse_prefix(rest)).filter(|(steps, _)| !steps.is_empty())?,
        };
        steps.iter().cloned().for_each(|step| pattern.push(step));
        // The last name may go on with what only a key can hold, as in `tags.aws:team`.
        let is_in_key = |c: char| c.is_alphanumeric() || "_-:/@+=".contains(c);
        let (more, after) = after.split_at(after.find(|c| !is_in_key(c)).unwrap_or(after.len()));
        if !more.is_empty() {
            let Some(Step::Attribute(start)) = pattern.pop() else { return None };
            pattern.push(Step::Key(start + more));
        }
        rest = after;
    }
    Some(pattern)
}

fn covers(mut pattern: &[Step], path: &[Step]) -> bool {
    for step in path {
        let Some(first) = pattern.first() else { break };
        // A key with dots, such as `kubernetes.io/role`, reads as several steps unless it is quoted.
        let parts = step.name().map_or(1, |name| name.split('.').count());
        let spells = |name: &str| pattern.iter().take(parts).map(Step::name).eq(name.split('.').map(Some));
        if first == step || first.name() == Some(ANY) {
            pattern = &pattern[1..];
        } else if step.name().is_some_and(spells) {
            pattern = &pattern[parts..];
        } else {
            return false;
        }
    }
    pattern.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_its_path_and_all_below() {
        let covered = |text, path| covers(&pattern(text).unwrap(), &Path::parse(path).unwrap());
        assert!(covered("tags.Team", r#"tags["Team"]"#) && covered("tags", "tags.Team"));
        assert!(covered("rule[*].id", "rule[3].id") && covered("*.Team", "tags_all.Team"));
        assert!(!covered("tags", "tags_all") && !covered("tags.Team", "tags"));
        assert!(!is_ignore_pattern("") && !is_ignore_pattern("tags["));
    }

    #[test]
    fn a_key_needs_no_quotes_unless_it_has_a_space() {
        let covered = |text, path| covers(&pattern(text).unwrap(), &Path::parse(path).unwrap());
        assert!(covered("tags.aws:team", r#"tags["aws:team"]"#) && !covered("tags.aws:team", "tags.aws"));
        assert!(covered("*.app.kubernetes.io/name", r#"labels["app.kubernetes.io/name"]"#));
        assert!(covered(r#"labels["kubernetes.io/role"]"#, r#"labels["kubernetes.io/role"]"#));
        assert!(!covered("labels.kubernetes", r#"labels["kubernetes.io/role"]"#));
        for text in ["tags.Cost Center", "tags.a,tags.b", "tags.aws:*", "rule[0]id", "tags.*x", "tags..a"] {
            assert!(!is_ignore_pattern(text), "{text}");
        }
    }
}
