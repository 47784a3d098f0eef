//! An error that is not a consistency error about a resource, with what was found out about it.

use serde::{Deserialize, Serialize};

use crate::errors::{Diagnosis, Explained, distinct};
use crate::model::quote::quote;
use crate::model::{self, Address, Described, Location, Snippet, Unit, Value};
use crate::redact::{Mask, Redact, redact_fields};

#[derive(Clone, Serialize, Deserialize)]
pub struct OtherError {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    pub summary: String,
    pub detail: String,
    pub address: Option<Address>,
    pub place: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snippet: Option<Snippet>,
    #[serde(default)]
    pub family: Option<String>,
    /// The errors of a unit that have one cause share this number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<usize>,
    #[serde(default)]
    origins: Vec<Address>,
    /// Those of the diagnosis's chain, and last the error's own.
    #[serde(default)]
    lines: Vec<Line>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Line {
    file: String,
    line: usize,
}

impl OtherError {
    pub(super) fn new(error: &model::OtherError, explained: Explained, unit: Option<Unit>) -> Self {
        let Explained { family, cause, mut diagnosis } = explained;
        let steps =
            diagnosis.iter_mut().flat_map(Diagnosis::locations).map(|it| Line { file: it.file.clone(), line: it.line });
        let own = error.snippet.iter().map(|it| Line { file: it.file.clone(), line: it.line });
        Self {
            unit,
            summary: error.summary.clone(),
            detail: error.detail.clone(),
            address: error.address.clone(),
            place: error.snippet.as_ref().map(Snippet::place),
            snippet: error.snippet.clone(),
            family: family.map(String::from),
            cause: Some(cause),
            lines: distinct(steps.chain(own)),
            origins: diagnosis.as_mut().map(|it| std::mem::take(&mut it.origins)).unwrap_or_default(),
            diagnosis,
        }
    }

    /// An edit of the lines that the error itself quotes gives nothing more away.
    pub(super) fn drop_source_edits(&mut self) {
        let quoted = self.snippet.as_ref().map_or("", |snippet| &snippet.code);
        for remedy in self.diagnosis.iter_mut().flat_map(|diagnosis| &mut diagnosis.remedies) {
            if remedy.edits.iter().any(|edit| !quoted.contains(&edit.old)) {
                remedy.edits.clear();
            }
        }
    }

    pub fn locations(&mut self) -> impl Iterator<Item = &mut Location> {
        self.diagnosis.iter_mut().flat_map(Diagnosis::locations)
    }
}

redact_fields!(OtherError { unit, summary, detail, address, place, snippet, origins, lines, diagnosis } harmless { family, cause });
redact_fields!(Line { file } harmless { line });

impl Redact for Snippet {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        let Self { file, block, code, values, line: _ } = self;
        mask.source_lines(&mut [code]);
        file.redact(mask);
        block.redact(mask);
        values.redact(mask);
    }
}

/// In `var.password is "…"`, only the name tells that the string is a secret.
impl Redact for Described {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        if let Some(text) = self.text() {
            let mut value = Value::from(text);
            mask.side_by_side(self.name(), &mut [&mut value]);
            self.statement = ["is ", &value.as_str().map_or_else(|| "(sensitive)".into(), quote)].concat();
        }
        let Self { expression, statement } = self;
        mask.source_lines(&mut [expression]);
        statement.redact(mask);
    }
}
