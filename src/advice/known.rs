//! What known issues add to the advice. Links and releases come from the catalogue, never from the match.

use semver::Version;

use super::{Advice, Code, Remedy, Rerun};
use crate::catalogue::{self, Issue, IssueMatch, MatchReason, Standing};
use crate::explain::Finding;
use crate::model::Engine;

const NOT_LISTED: &str = "This release of plandiff does not have that entry.";

/// How the version in use stands to a known issue.
pub fn standing(found: &IssueMatch) -> String {
    let Some(issue) = catalogue::issue(&found.id) else { return NOT_LISTED.into() };
    let component = component(issue);
    let range = match (&issue.introduced_in, &issue.fixed_in) {
        (Some(first), Some(fixed)) => format!("It came with {component} {first} and was fixed in {fixed}."),
        (None, Some(fixed)) => format!("It was fixed in {component} {fixed}."),
        (Some(first), None) => format!("It came with {component} {first}. No fix is recorded, but there may be one."),
        (None, None) => return "No fixing release is recorded, but there may be one.".into(),
    };
    let yours = found.version_in_use.as_ref().map(|version| format!("Your version, {version},"));
    let (subject, verdict) = match (found.standing, yours.as_deref()) {
        (Standing::FixCoversOtherAttributes, _) => ("That fix", "covers other attributes, so it may not help here"),
        (Standing::Affected, Some(yours)) if issue.fixed_in.is_none() => (yours, "is not older than the bug"),
        (Standing::Affected, Some(yours)) => (yours, "is affected"),
        (Standing::OlderThanFix, Some(yours)) => (yours, "is older than the fix; when the bug began is not recorded"),
        (Standing::HasFix, Some(yours)) => (yours, "has the fix, so this may be another bug with the same symptom"),
        (Standing::OlderThanBug, Some(yours)) => (yours, "is older than the bug: check that it is the one that ran"),
        (Standing::HasFix, None) => ("OpenTofu", "forked after that, so every release of it has the fix"),
        (Standing::NoRange, _) => ("OpenTofu", "numbers its own releases, so that does not say whether it has the bug"),
        (_, _) => ("Your version", "is not in the inputs: add the lock file or the output of `version`"),
    };
    format!("{range} {subject} {verdict}.")
}

/// What a known issue and the finding have in common.
pub fn why_matched(found: &IssueMatch) -> String {
    let has = |reason| found.reasons.contains(&reason);
    let names = [
        (MatchReason::Provider, "provider"),
        (MatchReason::ResourceType, "resource type"),
        (MatchReason::Attribute, "attribute"),
        (MatchReason::Diagnostic, "error heading"),
        (MatchReason::Kind, "kind of difference"),
        (MatchReason::Pattern, "pattern"),
    ];
    let same: Vec<_> = names.iter().filter(|(reason, _)| has(*reason)).map(|(_, name)| *name).collect();
    let list = match same.split_last() {
        None => return "No reason is recorded.".into(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, others)) => [&others.join(", "), " and ", last].concat(),
    };
    let ending = if has(MatchReason::UpstreamCause) {
        ", taking the resource that the value comes from"
    } else if is_close(found) {
        ""
    } else {
        " only, so it may be another bug"
    };
    format!("Same {list}{ending}.")
}

/// Puts the upgrade before the pattern's remedies, and the workarounds that others reported after them.
pub(super) fn add_remedies(advice: &mut Advice, finding: &Finding, engine: Engine) {
    if let Some((found, issue, fixed)) = fix(finding) {
        let rerun_is_enough = matches!(advice.rerun, Some((Rerun::Helps, _)));
        let is_urgent = is_close(found) && !rerun_is_enough;
        let remedies = if is_urgent { &mut advice.unblock } else { &mut advice.prevent };
        remedies.insert(0, upgrade(found, issue, fixed, engine));
    }
    for (_, issue) in relevant(finding).filter(|(found, _)| is_close(found)) {
        // The advice on re-running has said this already.
        let Some(workaround) = issue.workaround.filter(|text| *text != "Plan and apply again.") else { continue };
        let remedy = Remedy { text: ["From a known issue: ", workaround].concat(), code: None };
        if !advice.unblock.contains(&remedy) {
            advice.unblock.push(remedy);
        }
    }
}

/// The best match that an upgrade may fix, and the release with the fix. A bug that took several fixes needs the last.
pub(super) fn fix(finding: &Finding) -> Option<(&IssueMatch, &'static Issue, &'static Version)> {
    let fixes = relevant(finding).filter_map(|(found, issue)| {
        let lacks_fix =
            matches!(found.standing, Standing::Affected | Standing::OlderThanFix | Standing::VersionUnknown);
        // A version older than the bug is most often a constraint that was quoted for the release in use.
        let is_doubtful = found.standing == Standing::OlderThanBug && is_close(found);
        Some((found, issue, issue.fixed_in.as_ref().filter(|_| lacks_fix || is_doubtful)?))
    });
    fixes.reduce(|best @ (_, best_issue, best_fixed), other @ (found, issue, fixed)| {
        if is_close(found) && issue.provider == best_issue.provider && fixed > best_fixed { other } else { best }
    })
}

/// The matches that are not mere look-alikes.
fn relevant(finding: &Finding) -> impl Iterator<Item = (&IssueMatch, &'static Issue)> {
    let listed = finding.known_issues.iter().filter_map(|found| Some((found, catalogue::issue(&found.id)?)));
    listed.filter(|(found, issue)| {
        let other_pattern = issue.pattern.zip(finding.pattern.as_deref()).is_some_and(|(ours, theirs)| ours != theirs);
        !other_pattern || found.reasons.contains(&MatchReason::UpstreamCause)
    })
}

/// Whether more than the resource type and the error's heading speak for the match.
pub(super) fn is_close(found: &IssueMatch) -> bool {
    found
        .reasons
        .iter()
        .any(|reason| matches!(reason, MatchReason::Attribute | MatchReason::Kind | MatchReason::Pattern))
}

fn component(issue: &Issue) -> String {
    issue.engine().map_or_else(|| format!("the `{}` provider", issue.provider), |engine| engine.name().into())
}

fn upgrade(found: &IssueMatch, issue: &Issue, fixed: &Version, engine: Engine) -> Remedy {
    let component = component(issue);
    let opening = match found.standing {
        Standing::Affected | Standing::OlderThanFix => "Upgrade",
        _ => "Unless you already run it, upgrade",
    };
    let effect = if is_close(found) { "fixes a known issue that matches" } else { "fixes a similar error" };
    let mut text = format!("{opening} to {component} {fixed} or later, which {effect}.");
    let hcl = if issue.engine().is_some() {
        format!("terraform {{\n  required_version = \">= {fixed}\"\n}}")
    } else {
        text.extend([" Change the constraint, then run `", engine.command(), " init -upgrade`."]);
        format!("# In required_providers, for {}:\nversion = \">= {fixed}, < {}.0.0\"", issue.provider, fixed.major + 1)
    };
    if found.version_in_use.as_ref().is_some_and(|version| version.major < fixed.major) {
        text += " That is a new major version, so read its upgrade guide first.";
    }
    Remedy { text, code: Some(Code { language: "hcl", text: hcl }) }
}
