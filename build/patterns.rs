//! `catalogue/patterns/<id>.toml`.

use std::io;
use std::path::Path;

use serde::Deserialize;

use super::check::{self, Entry, Faults, Verdict, require};
use super::words::{Blame, Rerun, When};

/// `src/advice/blanks.rs` fills these in.
const IN_TEXT: [&str; 3] = ["engine", "attribute", "cause_attribute"];
const IN_SHELL: [&str; 4] = ["command", "address", "cause", "upstream"];
const IN_HCL: [&str; 5] = ["resource", "attribute", "input", "trigger", "assignment"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    title: String,
    summary: String,
    in_error: String,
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    #[serde(default)]
    when: When,
    text: String,
    shell: Option<String>,
    hcl: Option<String>,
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
        prose("blame_why", &self.blame_why)?;
        self.rerun_after_apply.iter().chain([&self.rerun]).try_for_each(|outlook| prose("why", &outlook.why))?;
        self.unblock.iter().chain(&self.prevent).try_for_each(Recipe::validate)
    }
}

impl Recipe {
    fn validate(&self) -> Verdict {
        require(self.shell.is_none() || self.hcl.is_none(), "a remedy has `shell` or `hcl`, not both")?;
        prose("text", &self.text)?;
        self.shell.iter().try_for_each(|code| placeholders("shell", code, &IN_SHELL))?;
        self.hcl.iter().try_for_each(|code| placeholders("hcl", code, &IN_HCL))
    }

    fn value(&self) -> String {
        let code = |language, code: &Option<String>| code.as_ref().map(|code| (language, code.trim().to_owned()));
        let (Self { when, text, .. }, code) = (self, code("shell", &self.shell).or(code("hcl", &self.hcl)));
        format!("Recipe {{ when: When::{when:?}, text: {text:?}, code: {code:?} }},")
    }
}

fn prose(field: &str, text: &str) -> Verdict {
    check::sentence(field, text)?;
    placeholders(field, text, &IN_TEXT)
}

fn placeholders(field: &str, text: &str, allowed: &[&str]) -> Verdict {
    text.split("{{").skip(1).try_for_each(|rest| {
        let (name, _) = rest.split_once("}}").ok_or(format!("`{field}` has {{{{ without }}}}"))?;
        let fault = format!("`{field}` cannot use the placeholder {name:?}; it has [{}]", allowed.join(", "));
        require(allowed.contains(&name), fault)
    })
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
