//! `catalogue/issues/<provider>/<id>.toml`.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use semver::Version;
use serde::Deserialize;

use super::check::{self, Entry, Faults, Verdict, require};
use super::patterns::Pattern;
use super::words::IssueBasis;

const DIAGNOSTICS: [&str; 4] = ["final_plan", "result_after_apply", "invalid_plan", "invalid_result"];
pub const KINDS: [&str; 16] = [
    "action_changed",
    "value_changed",
    "became_null",
    "was_null",
    "became_unknown",
    "sensitive_changed",
    "type_changed",
    "element_appeared",
    "element_vanished",
    "set_uncorrelated",
    "length_changed",
    "block_count_changed",
    "object_vanished",
    "object_appeared",
    "plan_invalid",
    "still_unknown",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Issue {
    #[serde(default)]
    resource_types: Vec<String>,
    #[serde(default)]
    attributes: Vec<String>,
    #[serde(default)]
    used_by: Vec<String>,
    diagnostic: Option<String>,
    #[serde(default)]
    kinds: Vec<String>,
    pattern: Option<String>,
    pattern_guess: Option<String>,
    introduced_in: Option<Version>,
    fixed_in: Option<Version>,
    #[serde(default)]
    backported_to: Vec<Version>,
    urls: Vec<String>,
    summary: Option<String>,
    workaround: Option<String>,
    basis: IssueBasis,
    #[serde(default)]
    listed_only: bool,
}

impl Issue {
    /// What two entries may not share. A changelog can list several bugs under one link.
    fn identity(&self) -> String {
        let Self { urls, resource_types, attributes, diagnostic, fixed_in, .. } = self;
        format!("{:?}", (urls.first(), resource_types, attributes, diagnostic, fixed_in))
    }
}

impl Entry<Issue> {
    /// The provider, and the rest of the id.
    fn split_id(&self) -> (&str, &str) {
        self.id.split_once('-').unwrap_or_default()
    }

    /// The entry as a Rust value.
    fn value(&self) -> String {
        let Issue { resource_types, attributes, pattern, pattern_guess, urls, summary, workaround, .. } = &self.data;
        let Issue { diagnostic, kinds, introduced_in, fixed_in, backported_to, used_by, basis, listed_only, .. } =
            &self.data;
        let (id, provider) = (&self.id, self.split_id().0);
        let diagnostic = optional(diagnostic.as_ref().map(|word| variant("Check", word)));
        let kinds: String = kinds.iter().map(|word| variant("Kind", word) + ",").collect();
        let [introduced_in, fixed_in] = [introduced_in, fixed_in].map(|it| optional(it.as_ref().map(version)));
        let backported_to: String = backported_to.iter().map(|it| version(it) + ",").collect();
        let used_by: Vec<_> = used_by.iter().filter_map(|place| place.split_once('.')).collect();
        format!(
            "Issue {{ id: {id:?}, provider: {provider:?}, resource_types: &{resource_types:?}, \
             attributes: &{attributes:?}, diagnostic: {diagnostic}, kinds: &[{kinds}], pattern: {pattern:?}, \
             pattern_guess: {pattern_guess:?}, introduced_in: {introduced_in}, fixed_in: {fixed_in}, \
             urls: &{urls:?}, summary: {summary:?}, workaround: {workaround:?}, basis: IssueBasis::{basis:?}, \
             used_by: &{used_by:?}, backported_to: &[{backported_to}], listed_only: {listed_only} }}"
        )
    }
}

/// `Kind::WasNull` for `was_null`.
fn variant(name: &str, word: &str) -> String {
    let parts: Vec<_> = word.split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect();
    format!("{name}::{}", parts.concat())
}

fn version(Version { major, minor, patch, .. }: &Version) -> String {
    format!("Version::new({major}, {minor}, {patch})")
}

fn optional(value: Option<String>) -> String {
    value.map_or_else(|| "None".into(), |value| format!("Some({value})"))
}

pub fn load(root: &Path, patterns: &[Entry<Pattern>], faults: &mut Faults) -> io::Result<Vec<Entry<Issue>>> {
    let patterns: Vec<_> = patterns.iter().map(|pattern| pattern.id.as_str()).collect();
    let mut issues = Vec::new();
    for folder in check::children(root)? {
        if folder.is_dir() {
            let mut seen = HashMap::new();
            issues.extend(faults.read(&folder, |entry| {
                validate(entry, check::file_name(&folder), &patterns)?;
                let twin = seen.insert(entry.data.identity(), entry.id.clone());
                twin.map_or(Ok(()), |twin| Err(format!("{twin}.toml already says this; add to that entry")))
            })?);
        } else {
            faults.add(&folder, "an entry belongs in the folder of its provider");
        }
    }
    Ok(issues)
}

fn validate(entry: &Entry<Issue>, provider: &str, patterns: &[&str]) -> Verdict {
    let (issue, (prefix, rest)) = (&entry.data, entry.split_id());
    require(prefix == provider && !rest.is_empty(), format!("name the file {provider}-<issue number>.toml"))?;
    issue.resource_types.iter().try_for_each(|name| check::resource_type(provider, name.trim_end_matches('*')))?;
    issue.attributes.iter().try_for_each(|name| check::attribute(name))?;
    issue.used_by.iter().try_for_each(|place| {
        let (name, attribute) = place.split_once('.').ok_or("write each of `used_by` as TYPE.ATTRIBUTE")?;
        check::resource_type(provider, name).and(check::attribute(attribute))
    })?;
    issue.diagnostic.iter().try_for_each(|word| check::one_of("diagnostic", word, &DIAGNOSTICS))?;
    issue.kinds.iter().try_for_each(|word| check::one_of("kinds", word, &KINDS))?;
    issue.pattern.iter().try_for_each(|id| check::one_of("pattern", id, patterns))?;
    issue.pattern_guess.iter().try_for_each(|id| check::one_of("pattern_guess", id, patterns))?;
    require(issue.pattern.is_none() || issue.pattern_guess.is_none(), "give `pattern` or `pattern_guess`, not both")?;
    if let (Some(introduced), Some(fixed)) = (&issue.introduced_in, &issue.fixed_in) {
        require(introduced < fixed, format!("`introduced_in` ({introduced}) must be before `fixed_in` ({fixed})"))?;
    }
    let is_earlier = |backport| issue.fixed_in.as_ref().is_some_and(|fixed| backport < fixed);
    require(issue.backported_to.iter().all(is_earlier), "each of `backported_to` must be before `fixed_in`")?;
    require(!issue.urls.is_empty(), "`urls` needs at least one link")?;
    issue.urls.iter().try_for_each(|url| check::url(url))?;
    issue.summary.iter().try_for_each(|text| check::sentence("summary", text))?;
    issue.workaround.iter().try_for_each(|text| check::sentence("workaround", text))
}

pub fn source(issues: &[Entry<Issue>]) -> String {
    let values: Vec<_> = issues.iter().map(Entry::<Issue>::value).collect();
    format!("&[{}]", values.join(",\n"))
}
