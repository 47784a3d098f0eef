//! `catalogue/causes/<id>.toml`.

use std::io;
use std::path::Path;

use serde::Deserialize;

use super::check::{self, Entry, Faults, Verdict, require};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CausePattern {
    title: String,
    summary: String,
    in_plan: String,
    remedies: Vec<Remedy>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Remedy {
    text: String,
    hcl: Option<String>,
}

pub fn load(folder: &Path, faults: &mut Faults) -> io::Result<Vec<Entry<CausePattern>>> {
    faults.read(folder, |entry: &Entry<CausePattern>| entry.data.validate())
}

impl CausePattern {
    fn validate(&self) -> Verdict {
        require(!self.title.is_empty() && !self.title.ends_with('.'), "`title` is a heading, without a full stop")?;
        require(!self.remedies.is_empty(), "give at least one of `remedies`")?;
        check::sentence("summary", &self.summary)?;
        check::sentence("in_plan", &self.in_plan)?;
        self.remedies.iter().try_for_each(|remedy| check::sentence("text", &remedy.text))
    }
}

pub fn source(patterns: &[Entry<CausePattern>]) -> String {
    let value = |Entry { id, data }: &Entry<CausePattern>| {
        let CausePattern { title, summary, in_plan, remedies } = data;
        let remedies: Vec<_> = remedies.iter().map(|it| (&it.text, it.hcl.as_deref().map(str::trim))).collect();
        format!(
            "CausePattern {{ id: {id:?}, title: {title:?}, summary: {summary:?}, in_plan: {in_plan:?}, remedies: &{remedies:?} }},"
        )
    };
    format!("&[{}]", patterns.iter().map(value).collect::<String>())
}
