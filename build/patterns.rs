//! `catalogue/patterns/<id>.toml`.

use std::io;
use std::path::Path;

use serde::Deserialize;

use super::check::{self, Entry, Faults, Verdict, require};
use super::recipes::{Recipe, placeholders, prose};
use super::words::{Blame, Rerun};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    title: String,
    summary: String,
    in_error: String,
    /// An error as the engine prints it. Only the plain page of the pattern shows it.
    example: String,
    in_plan: String,
    blame: Blame,
    blame_why: String,
    rerun: Outlook,
    rerun_after_apply: Option<Outlook>,
    unblock: Vec<Recipe>,
    prevent: Vec<Recipe>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outlook {
    answer: Rerun,
    why: String,
}

pub fn load(folder: &Path, faults: &mut Faults) -> io::Result<Vec<Entry<Pattern>>> {
    faults.read(folder, |entry: &Entry<Pattern>| entry.data.validate())
}

impl Pattern {
    fn validate(&self) -> Verdict {
        require(!self.title.is_empty() && !self.title.ends_with('.'), "`title` is a heading, without a full stop")?;
        for (field, text) in [("summary", &self.summary), ("in_error", &self.in_error), ("in_plan", &self.in_plan)] {
            check::sentence(field, text)?;
            placeholders(field, text, &[])?;
        }
        require(self.example.starts_with("Error: "), "`example` is an error as the engine prints it")?;
        prose("blame_why", &self.blame_why)?;
        self.rerun_after_apply.iter().chain([&self.rerun]).try_for_each(|outlook| prose("why", &outlook.why))?;
        self.unblock.iter().chain(&self.prevent).try_for_each(Recipe::validate)
    }
}

pub fn source(patterns: &[Entry<Pattern>]) -> String {
    let outlook = |Outlook { answer, why }: &Outlook| format!("(Rerun::{answer:?}, {why:?})");
    let recipes = |recipes: &[Recipe]| recipes.iter().map(Recipe::value).collect::<String>();
    let value = |Entry { id, data }: &Entry<Pattern>| {
        let Pattern { title, summary, in_error, in_plan, blame, blame_why, .. } = data;
        format!(
            "Pattern {{ id: {id:?}, title: {title:?}, summary: {summary:?}, in_error: {in_error:?}, \
             in_plan: {in_plan:?}, blame: Blame::{blame:?}, blame_why: {blame_why:?}, rerun: {}, \
             rerun_after_apply: {}, unblock: &[{}], prevent: &[{}] }}",
            outlook(&data.rerun),
            outlook(data.rerun_after_apply.as_ref().unwrap_or(&data.rerun)),
            recipes(&data.unblock),
            recipes(&data.prevent),
        )
    };
    format!("&[{}]", patterns.iter().map(value).collect::<Vec<_>>().join(",\n"))
}
