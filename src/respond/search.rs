//! The text that a search reads: paths and values as the page shows them, with embedded documents decoded.

use std::fmt::Write;

use crate::diff::{Node, embedded};
use crate::model::quote::{quote, visible};
use crate::model::{Change, Path, Step, Value};
use crate::protocol::Search;
use crate::report::Entry;

/// How many layers of base64 and JSON are taken off a string.
const MOST_DECODINGS: usize = 4;

/// All that can be found in a redacted item, in lower case.
#[derive(Default)]
pub struct ItemText {
    address: String,
    contents: String,
}

impl ItemText {
    pub fn of(entry: &Entry<'_>) -> Self {
        let changes: Vec<&Change> = match entry {
            Entry::Planned(_, change) => vec![change],
            Entry::Compared(_, difference) => difference.a.iter().chain(&difference.b).collect(),
        };
        let mut lines = Lines(entry.unit().iter().map(ToString::to_string).collect());
        for change in changes {
            lines.0.extend(change.moved_from.iter().map(ToString::to_string));
            lines.add("", change.before(), 0);
            lines.add("", change.after(), 0);
        }
        Self { address: address_text(entry), contents: lines.finish() }
    }

    pub fn matches(&self, search: &Search) -> bool {
        search.inside(&self.address).all_occur_in(&self.contents)
    }
}

pub fn address_text(entry: &Entry<'_>) -> String {
    visible(entry.address().as_str()).to_lowercase()
}

/// A search among the rows that are directly inside one place.
pub struct RowSearch {
    search: Search,
    parent: String,
    /// The rows are lines of a text, which have no path of their own.
    in_lines: bool,
}

impl RowSearch {
    /// `None` if no word is left to find. A word that the parent's path has would match every row.
    pub fn new(search: &Search, parent: &[Step], in_lines: bool) -> Option<Self> {
        if search.is_empty() {
            return None;
        }
        let parent = path_text(parent).to_lowercase();
        let search = search.inside(&parent);
        (!search.is_empty()).then_some(Self { search, parent, in_lines })
    }

    /// Whether a word is in the row or in any row below it.
    pub fn finds_within(&self, node: &Node<'_>) -> bool {
        let mut lines = Lines::default();
        for value in node.values().into_iter().flatten() {
            lines.add(&self.path_of(node), value, 0);
        }
        self.search.any_occurs_in(&lines.finish())
    }

    pub fn finds_in_path(&self, node: &Node<'_>) -> bool {
        self.search.any_occurs_in(&self.path_of(node).to_lowercase())
    }

    fn path_of(&self, node: &Node<'_>) -> String {
        if self.in_lines { String::new() } else { self.parent.clone() + &path_text([node.step()]) }
    }
}

#[derive(Default)]
struct Lines(Vec<String>);

impl Lines {
    fn add(&mut self, prefix: &str, value: &Value, decodings: usize) {
        value.for_each_leaf(&mut |path: &Path, leaf| {
            let path = prefix.to_owned() + &path_text(path.iter());
            match leaf {
                Value::String(text) => self.add_text(&path, text, decodings),
                Value::Bool(_) | Value::Number(_) => self.0.push(leaf.to_json()),
                _ => {}
            }
            // People also leave the indexes out: `rule.id`.
            self.0.extend(path.contains('[').then(|| without_indexes(&path)));
            self.0.push(path);
        });
    }

    fn add_text(&mut self, path: &str, text: &str, decodings: usize) {
        if decodings < MOST_DECODINGS {
            if let Some((_, decoded)) = embedded::decode(text) {
                return self.add_text(path, &decoded, decodings + 1);
            }
            if let Some(document) = Value::embedded_in(text) {
                self.add(path, &document, decodings + 1);
            }
        }
        // One line is shown in quotes and with escapes, and copied without.
        let quoted = (!text.contains('\n')).then(|| quote(text));
        if quoted.as_ref().is_none_or(|quoted| !quoted.contains(text)) {
            self.0.push(text.to_owned());
        }
        self.0.extend(quoted);
    }

    fn finish(mut self) -> String {
        self.0.sort_unstable();
        self.0.dedup();
        self.0.join("\n").to_lowercase()
    }
}

/// A path with a dot before every name, also before a key: `.rule[0].tags.aws:team`.
fn path_text<'a>(steps: impl IntoIterator<Item = &'a Step>) -> String {
    let mut text = String::new();
    for step in steps {
        let _ = match step.name() {
            Some(name) => write!(text, ".{name}"),
            None => write!(text, "{step}"),
        };
    }
    text
}

fn without_indexes(path: &str) -> String {
    path.split(['[', ']']).step_by(2).collect()
}
