//! Holds every pattern against one inconsistency, and picks the best.

use std::cmp::Reverse;

use super::draft::Draft;
use super::known::{self, KnownIssues};
use super::reproduced::{self, Backing};
use crate::catalogue::{self, MatchReason, Standing};
use crate::explain::clues::Fit;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::facts::{Breach, Ground, Mechanism, Verdict};
use crate::explain::patterns::{self, Detector, Hypothesis};
use crate::explain::{Alternative, Basis, Symptom, words};
use crate::model::{Check, Problem};

/// Past the best few, an alternative only says that little is known.
const MAX_ALTERNATIVES: usize = 3;

struct Contender {
    pattern: &'static Detector,
    hypothesis: Hypothesis,
    /// A known issue says that this attribute fails in this way.
    is_known: bool,
}

pub fn diagnose(inconsistency: &Inconsistency<'_>, basis: Basis, known: &KnownIssues<'_>) -> Draft {
    let symptom = inconsistency.symptom();
    let explained = |pattern: &'static Detector| {
        Some(Contender { pattern, hypothesis: (pattern.explain)(inconsistency)?, is_known: false })
    };
    // Every pattern is about a plan, and a read has none.
    let has_plan = inconsistency.error.check != Check::InvalidRead;
    let mut contenders: Vec<_> = patterns::ALL.into_iter().filter(|_| has_plan).filter_map(explained).collect();
    back_with_reproduction(&mut contenders, inconsistency);
    back_with_known_issues(&mut contenders, &symptom, known);

    let rank = |contender: &Contender| (contender.hypothesis.fit, contender.is_known);
    let best = contenders.iter().enumerate().min_by_key(|(_, contender)| Reverse(rank(contender)));
    // Where the engine hides which value differs, the shape of the error says nothing.
    let least = if inconsistency.may_hide_inner_value() { Fit::Shaped } else { Fit::Plausible };
    let best = best.filter(|(_, best)| best.hypothesis.fit >= least).map(|(at, _)| at);
    let is_backed = best.is_some_and(|at| contenders[at].is_known || contenders[at].hypothesis.fit >= Fit::Traced);
    let mut draft = match best.map(|at| contenders.remove(at)) {
        Some(best) => Draft::new(basis, Some(best.pattern), best.hypothesis),
        None => Draft::new(basis, None, unexplained(inconsistency)),
    };
    if !is_backed && inconsistency.may_follow_unseen_replacement() {
        draft.hypothesis = as_possible_side_effect(draft.hypothesis);
    }
    let fit = draft.hypothesis.fit;
    draft.has_rival = contenders.iter().any(|other| other.hypothesis.fit == fit);
    // The firmer the answer, the better another pattern has to fit to be named beside it.
    let worth_naming = match fit {
        Fit::Proven => Fit::Proven,
        Fit::Traced => Fit::Shaped,
        Fit::Shaped => Fit::Plausible,
        Fit::Typical | Fit::Plausible | Fit::Remote => Fit::Remote,
    };
    contenders.retain(|other| other.hypothesis.fit >= worth_naming);
    contenders.sort_by_key(|other| Reverse(other.hypothesis.fit));
    let alternative = |other: &Contender| Alternative {
        pattern: other.pattern.id.into(),
        decided_by: words::decided_by(other.pattern.id, inconsistency.apply),
    };
    draft.alternatives = contenders.iter().take(MAX_ALTERNATIVES).map(alternative).collect();
    draft.decided_by = draft.pattern.map(|pattern| words::decided_by(pattern.id, inconsistency.apply));
    draft.symptoms.push(symptom);
    draft
}

fn back_with_reproduction(contenders: &mut Vec<Contender>, inconsistency: &Inconsistency<'_>) {
    let Some((pattern, backing)) = reproduced::backing(inconsistency) else { return };
    let held = contenders.iter_mut().map(|it| (it.pattern.id, &mut it.hypothesis)).find(|(id, _)| *id == pattern.id);
    match (held.map(|(_, hypothesis)| hypothesis), backing) {
        (Some(held), Backing::Alike(ground)) => {
            held.fit = held.fit.max(Fit::Typical);
            held.grounds.push(ground);
        }
        (None, Backing::Alike(_)) => {}
        (Some(held), Backing::Traced(traced)) if held.cause == traced.cause && held.fit >= traced.fit => {
            held.grounds.extend(traced.grounds.into_iter().take(1));
        }
        // The pattern has its own reasons to blame another input, or to doubt.
        (Some(held), Backing::Traced(_))
            if held.fit >= Fit::Traced || held.covers.is_none() && inconsistency.path.is_empty() => {}
        (Some(held), Backing::Traced(traced)) => *held = traced,
        (None, Backing::Traced(hypothesis)) => contenders.push(Contender { pattern, hypothesis, is_known: false }),
    }
}

/// An issue can tip the balance among the patterns that fit. It never makes one fit, and never outweighs the plan.
fn back_with_known_issues(contenders: &mut [Contender], symptom: &Symptom, known: &KnownIssues<'_>) {
    for found in known.matching(symptom).iter().filter(|found| known::is_exact(found)) {
        let pattern = catalogue::issue(&found.id).and_then(|issue| issue.pattern);
        let Some(contender) = contenders.iter_mut().find(|contender| Some(contender.pattern.id) == pattern) else {
            continue;
        };
        let floor = match found.standing {
            Standing::HasFix => continue,
            // People often name an older release than the one that ran.
            Standing::OlderThanBug => Fit::Typical,
            // That a file changed in the reporter's configuration says little about this one.
            _ if pattern == Some(patterns::INPUT_CHANGED.id) => Fit::Typical,
            _ if !found.reasons.contains(&MatchReason::Kind) => Fit::Typical,
            _ => Fit::Shaped,
        };
        if !std::mem::replace(&mut contender.is_known, true) && contender.hypothesis.fit <= floor {
            contender.hypothesis.grounds.push(Ground::KnownIssue);
        }
        contender.hypothesis.fit = contender.hypothesis.fit.max(floor);
    }
}

fn as_possible_side_effect(hypothesis: Hypothesis) -> Hypothesis {
    Hypothesis { verdict: Verdict::OrSideEffect(Box::new(hypothesis.verdict)), ..hypothesis }
        .doubted(Ground::ReplacementGivesManyErrors)
}

/// Says what the error says, and no more.
fn unexplained(inconsistency: &Inconsistency<'_>) -> Hypothesis {
    let breach = match (inconsistency.error.check, &inconsistency.error.problem) {
        (_, &Problem::ActionChanged { planned, actual }) => Breach::Action { planned, actual },
        (Check::InvalidRead, Problem::ObjectVanished) => Breach::EmptyRead,
        (check, _) => Breach::Of(check),
    };
    let verdict = Mechanism::Unexplained { breach, may_hide_inner_value: inconsistency.may_hide_inner_value() };
    let mut hypothesis =
        Hypothesis::new(Fit::Remote, verdict).because(inconsistency.error.cut_off.then_some(Ground::ErrorIsCutOff));
    // Only a final plan can be made inconsistent from outside the provider.
    hypothesis.blame = (!inconsistency.during_apply()).then_some(catalogue::Blame::Provider);
    hypothesis
}
