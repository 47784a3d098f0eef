//! The release to upgrade to.

use semver::Version;

use super::known::{component, is_close, relevant};
use super::{Code, Remedy, Tool};
use crate::catalogue::{Issue, IssueMatch, MatchReason, Standing};
use crate::explain::Finding;

pub struct Fix<'a> {
    found: &'a IssueMatch,
    issue: &'static Issue,
    release: &'static Version,
}

impl<'a> Fix<'a> {
    /// From the best match that an upgrade may fix.
    pub fn of(finding: &'a Finding) -> Option<Self> {
        let fixes = relevant(finding).filter_map(|(found, issue)| {
            let may_lack_it = match found.standing {
                Standing::Affected | Standing::OlderThanFix | Standing::VersionUnknown => true,
                // People often give their constraint's lower bound, while a newer release ran.
                Standing::OlderThanBug => is_close(found),
                _ => false,
            };
            Some(Self { found, issue, release: issue.fix_for(found.version_in_use.as_ref()).filter(|_| may_lack_it)? })
        });
        fixes.reduce(|best, other| if other.supersedes(&best) { other } else { best })
    }

    /// A bug that took several fixes needs the last, unless a provider's version points to one of them.
    fn supersedes(&self, other: &Self) -> bool {
        (self.found.version_in_use.is_none() || self.issue.engine().is_some() && self.issue.has_mechanism())
            && self.is_exact() >= other.is_exact()
            && self.issue.provider == other.issue.provider
            && self.release > other.release
    }

    /// Whether it is for this very failure, and not for one like it.
    pub fn is_exact(&self) -> bool {
        let Self { found, issue, .. } = self;
        is_close(found)
            && (found.has(MatchReason::Attribute) || found.has(MatchReason::Kind) && issue.attributes.is_empty())
    }

    /// Whether the version in use is known, and is older than the fix.
    pub fn is_lacking(&self) -> bool {
        self.found.version_in_use.is_some()
    }

    pub fn is_major(&self) -> bool {
        self.found.version_in_use.as_ref().is_some_and(|version| version.major < self.release.major)
    }

    pub fn remedy(&self, tool: Tool<'_>) -> Remedy {
        let Self { found, issue, release } = self;
        let opening = match found.standing {
            Standing::Affected | Standing::OlderThanFix => "Upgrade",
            _ => "Unless you already run it, upgrade",
        };
        let subject = if self.is_exact() { "the known issue that matches" } else { "a similar error" };
        let mut text = format!("{opening} to {} {release} or later, which fixes {subject}.", component(issue));
        if self.is_major() {
            text += " That is a new major version, so read its upgrade guide first.";
        }
        let hcl = if issue.engine().is_some() {
            format!("terraform {{\n  required_version = \">= {release}\"\n}}")
        } else {
            text.extend([" Change the constraint, then run `", tool.command(), " init -upgrade`."]);
            // Someone whose version is not known may be far ahead, and an upper bound would take them back.
            let is_behind = matches!(found.standing, Standing::Affected | Standing::OlderThanFix);
            let bound = if is_behind { format!(", < {}.0.0", release.major + 1) } else { String::new() };
            format!("# In required_providers, for {}:\nversion = \">= {release}{bound}\"", issue.provider)
        };
        Remedy { text, code: Some(Code { language: "hcl", text: hcl }) }
    }
}
