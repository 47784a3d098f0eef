//! What known issues add to the advice. Links and releases come from the catalogue, never from the match.

use super::{Advice, Remedy};
use crate::catalogue::{self, Issue, IssueMatch, MatchReason, Standing};
use crate::explain::Finding;

const NOT_LISTED: &str = "This release of plandiff does not have that entry.";

/// How the version in use stands to a known issue.
pub fn standing(found: &IssueMatch) -> String {
    let Some(issue) = catalogue::issue(&found.id) else { return NOT_LISTED.into() };
    let component = component(issue);
    let range = match (&issue.introduced_in, issue.fix_for(found.version_in_use.as_ref())) {
        (Some(first), Some(fixed)) => format!("It came with {component} {first} and was fixed in {fixed}."),
        (None, Some(fixed)) => format!("It was fixed in {component} {fixed}."),
        (Some(first), None) => format!("It came with {component} {first}. No fixing release is recorded."),
        (None, None) => {
            let yours =
                found.version_in_use.as_ref().map(|version| format!(", so your version, {version}, may have it"));
            return format!("No fixing release is recorded here{}.", yours.unwrap_or_default());
        }
    };
    let yours = found.version_in_use.as_ref().map(|version| format!("Your version, {version},"));
    let (subject, verdict) = match (found.standing, yours.as_deref()) {
        (Standing::FixCoversOtherAttributes, _) => ("That fix", "covers other attributes, so it may not help here"),
        (Standing::Affected, Some(yours)) if issue.fixed_in.is_none() => (yours, "may be affected"),
        (Standing::Affected, Some(yours)) => (yours, "is affected"),
        (Standing::OlderThanFix, Some(yours)) => (yours, "is older than the fix; when the bug began is not recorded"),
        (Standing::HasFix, Some(yours)) => (yours, "has the fix, so this may be another bug with the same symptom"),
        (Standing::OlderThanBug, Some(yours)) => (yours, "is older than the bug: check that it is the one that ran"),
        (Standing::HasFix, None) => ("OpenTofu", "forked after that, so every release of it has the fix"),
        (Standing::NoRange, _) => ("OpenTofu", "numbers its own releases, so that does not say whether it has the bug"),
        (_, _) => {
            ("Your version", "is not in the inputs: add `.terraform.lock.hcl` or the output of the `version` command")
        }
    };
    format!("{range} {subject} {verdict}.")
}

/// What a known issue and the finding have in common.
pub fn why_matched(found: &IssueMatch) -> String {
    let has = |reason| found.has(reason);
    if has(MatchReason::UsedBy) {
        return "Only related: this attribute often takes its value from there. A plan would show whether it does here.".into();
    }
    let names = [
        (has(MatchReason::Provider) && !has(MatchReason::ResourceType), "provider"),
        (has(MatchReason::ResourceType), "resource type"),
        (has(MatchReason::Attribute), "attribute"),
        (has(MatchReason::Diagnostic), "error"),
        (has(MatchReason::Kind), "kind of difference"),
        (has(MatchReason::Pattern), "pattern"),
    ];
    let same: Vec<_> = names.iter().filter(|(holds, _)| *holds).map(|(_, name)| *name).collect();
    let list = match same.split_last() {
        None => return "No reason is recorded.".into(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, others)) => [&others.join(", "), " and ", last].concat(),
    };
    let subject = if has(MatchReason::UpstreamCause) { "the cause's " } else { "" };
    if has(MatchReason::SiblingType) {
        format!("Only related: it is about a similar resource type. Matched on {subject}{list}.")
    } else if is_close(found) {
        format!("Matched on {subject}{list}.")
    } else {
        format!("Only related: matched on {subject}{list} alone, so it may be another bug.")
    }
}

/// What got others past the same failure, unless `advice` has it already.
pub(super) fn workarounds(finding: &Finding, advice: &Advice) -> Vec<Remedy> {
    let is_advised = |term: &str| {
        let term = term.rsplit(" = ").next().unwrap_or(term);
        let mut given = advice.unblock.iter().chain(&advice.prevent);
        given.any(|remedy| {
            remedy.text.contains(term) || remedy.code.as_ref().is_some_and(|code| code.text.contains(term))
        })
    };
    let fits = |found: &IssueMatch| (is_close(found) || found.has(MatchReason::UsedBy)) && !found.standing.conflicts();
    let mut remedies = Vec::new();
    for (found, issue) in relevant(finding).filter(|(found, _)| fits(found)) {
        // The answer on running it again covers those that start with "Plan". The others are told apart by their code.
        let is_new = |text: &&str| !text.starts_with("Plan ") && !text.split('`').nth(1).is_some_and(is_advised);
        let Some(workaround) = issue.workaround.filter(is_new) else { continue };
        let lead = if is_close(found) { "From a known issue" } else { "From a related issue" };
        let remedy = Remedy { text: format!("{lead}: {workaround}"), code: None };
        if !remedies.contains(&remedy) {
            remedies.push(remedy);
        }
    }
    remedies
}

/// The matches that are not mere look-alikes.
pub(super) fn relevant(finding: &Finding) -> impl Iterator<Item = (&IssueMatch, &'static Issue)> {
    let listed = finding.known_issues.iter().filter_map(|found| Some((found, catalogue::issue(&found.id)?)));
    listed.filter(|(found, issue)| {
        let other_pattern = issue.pattern.zip(finding.pattern.as_deref()).is_some_and(|(ours, theirs)| ours != theirs);
        !other_pattern || found.has(MatchReason::UpstreamCause) || found.is_only_related()
    })
}

/// Whether more than the resource type and the error's heading speak for the match.
pub(super) fn is_close(found: &IssueMatch) -> bool {
    let has = |reason| found.has(reason) && !found.is_only_related();
    let has_mechanism = catalogue::issue(&found.id).is_some_and(Issue::has_mechanism);
    has(MatchReason::Attribute)
        || has(MatchReason::ResourceType) && has(MatchReason::Kind)
        || has(MatchReason::Pattern) && has_mechanism
}

pub(super) fn component(issue: &Issue) -> String {
    issue.engine().map_or_else(|| format!("the `{}` provider", issue.provider), |engine| engine.name().into())
}
