//! Patterns, known issues and advice, as cards.

use super::words::prose;
use super::{engine_words, reproduced};
use crate::advice::{self, Advice, Remedy};
use crate::catalogue::{self, Blame, Issue, IssueBasis, Pattern, Rerun};
use crate::model::Engine;
use crate::protocol::{Answer, Catalogue, ExternalLink, IssueCard, PatternCard, Snippet, Step, Tone};

pub fn catalogue() -> Catalogue {
    let patterns = catalogue::patterns()
        .iter()
        .map(pattern_card)
        .chain(super::errors::family_cards())
        .chain(super::causes::pattern_cards())
        .collect::<Vec<_>>();
    Catalogue {
        patterns,
        traps: super::causes::trap_cards(),
        issues: catalogue::issues().iter().map(issue_card).collect(),
        reproduced: reproduced::cards(),
    }
}

fn pattern_card(pattern: &Pattern) -> PatternCard {
    let advice = advice::in_general(pattern, Engine::Terraform);
    PatternCard {
        id: pattern.id.into(),
        title: pattern.title.into(),
        summary: prose(pattern.summary),
        in_error: prose(pattern.in_error),
        in_plan: prose(pattern.in_plan),
        blame: blame(&advice, Engine::Terraform),
        rerun: rerun(&advice),
        unblock: steps(&advice.unblock),
        prevent: steps(&advice.prevent),
    }
}

pub(super) fn issue_card(issue: &Issue) -> IssueCard {
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
    let component = issue.engine().map_or(issue.provider, Engine::name);
    let releases = match (&issue.introduced_in, &issue.fixed_in) {
        (Some(first), Some(fixed)) => format!("Since {component} {first}, fixed in {fixed}"),
        (None, Some(fixed)) => format!("Fixed in {component} {fixed}"),
        (Some(first), None) => format!("Since {component} {first}, no fix recorded"),
        (None, None) => "No fix recorded".into(),
    };
    let kinds = issue.kinds.iter().copied().map(engine_words::of_kind);
    let messages = issue.diagnostic.map(engine_words::of_check).into_iter().chain(kinds);
    let backports: String = issue.backported_to.iter().flat_map(|it| [" and ".into(), it.to_string()]).collect();
    IssueCard {
        id: issue.id.into(),
        provider: issue.provider.into(),
        resource_types: owned(&issue.resource_types),
        attributes: owned(&issue.attributes),
        messages: messages.map(Into::into).collect(),
        pattern: issue.pattern.or(issue.pattern_guess).map(Into::into),
        pattern_is_guess: issue.pattern.is_none() && issue.pattern_guess.is_some(),
        summary: prose(issue.summary.unwrap_or(bare(issue.basis))),
        workaround: issue.workaround.map(prose),
        releases: releases + &backports,
        is_fixed: issue.fixed_in.is_some(),
        links: issue.urls.iter().map(|url| link(url)).collect(),
    }
}

fn bare(basis: IssueBasis) -> &'static str {
    match basis {
        IssueBasis::Changelog => "A bare changelog line: it names this error and a fix, and no cause.",
        IssueBasis::Thread | IssueBasis::Report => "A bare report: it shows this error, and no cause.",
    }
}

/// `hashicorp/terraform#123` for an issue or a pull request, else the address without its scheme.
pub(super) fn link(url: &str) -> ExternalLink {
    let bare = url.trim_start_matches("https://");
    let label = match bare.split(['/', '#']).collect::<Vec<_>>()[..] {
        ["github.com", owner, repository, "issues" | "pull", number, ..] => format!("{owner}/{repository}#{number}"),
        ["github.com", _, _, "releases", "tag", tag] => format!("Release {tag}"),
        ["github.com", owner, repository, "blob", .., file] => format!("{owner}/{repository}: {file}"),
        _ => bare.into(),
    };
    ExternalLink { label, url: url.into() }
}

pub(super) fn blame(advice: &Advice, engine: Engine) -> Option<Answer> {
    let (blame, why) = advice.blame.as_ref()?;
    let short = match blame {
        Blame::Provider => "The provider's".into(),
        Blame::Engine => [engine.name(), "'s"].concat(),
        Blame::Configuration => "The configuration's".into(),
    };
    Some(Answer { short, tone: Tone::Neutral, reason: prose(why) })
}

pub(super) fn rerun(advice: &Advice) -> Option<Answer> {
    let (rerun, why) = advice.rerun.as_ref()?;
    let (short, tone) = match rerun {
        Rerun::Helps => ("Yes", Tone::Good),
        Rerun::Destroys => ("Yes, but it replaces the resource", Tone::Bad),
        Rerun::Maybe => ("Maybe", Tone::Neutral),
        Rerun::No => ("No", Tone::Bad),
    };
    Some(Answer { short: short.into(), tone, reason: prose(why) })
}

pub(super) fn steps(remedies: &[Remedy]) -> Vec<Step> {
    let step = |Remedy { text, code }: &Remedy| Step {
        text: prose(text),
        code: code.as_ref().map(|code| Snippet { language: code.language.into(), text: code.text.clone() }),
    };
    remedies.iter().map(step).collect()
}
