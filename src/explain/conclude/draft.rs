//! Findings in the making, gathered by cause.

use std::cmp::Reverse;

use super::known::{self, KnownIssues};
use crate::catalogue::{self, Blame, IssueMatch, MatchReason, Standing};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::{Fit, names};
use crate::explain::facts::{Ground, Hop, Verdict};
use crate::explain::locate::add_locations;
use crate::explain::patterns::{Detector, Hypothesis, UPSTREAM_CHANGED};
use crate::explain::{Alternative, Basis, Cause, Confidence, Finding, Symptom};
use crate::hash::{HashMap, HashSet};
use crate::model::Address;
use crate::model::instances::block_of;
use crate::phrase::Phrase;

pub struct Draft {
    pub basis: Basis,
    pub pattern: Option<&'static Detector>,
    pub hypothesis: Hypothesis,
    pub symptoms: Vec<Symptom>,
    pub alternatives: Vec<Alternative>,
    /// What would settle whether it is this pattern.
    pub decided_by: Option<Phrase>,
    /// Another pattern fits as well.
    pub has_rival: bool,
    /// The resource that fails, where no symptom names one.
    pub address: Option<Address>,
}

impl Draft {
    pub fn new(basis: Basis, pattern: Option<&'static Detector>, hypothesis: Hypothesis) -> Self {
        let (symptoms, alternatives) = (Vec::new(), Vec::new());
        Self { basis, pattern, hypothesis, symptoms, alternatives, decided_by: None, has_rival: false, address: None }
    }

    pub fn pattern_id(&self) -> Option<&'static str> {
        self.pattern.map(|pattern| pattern.id)
    }

    /// The resource, local or provider at fault, unless it is the one that fails.
    pub fn outside_cause(&self) -> Option<&Address> {
        self.hypothesis.cause.as_ref().map(|cause| &cause.address).filter(|cause| Some(*cause) != self.victim())
    }

    fn victim(&self) -> Option<&Address> {
        self.symptoms.first().map(|symptom| &symptom.address).or(self.address.as_ref())
    }

    /// Drafts with the same key have one cause: the same culprit, or the same fault in one type of resource.
    fn key(&self) -> CauseKey {
        let (cause, symptom) = (self.hypothesis.cause.as_ref(), self.symptoms.first());
        let place = match (self.outside_cause(), self.victim()) {
            (Some(culprit), _) => block_of(culprit),
            (None, Some(victim)) if self.is_fault_of_the_type() => victim.resource_type().into(),
            (None, victim) => victim.map(block_of).unwrap_or_default(),
        };
        let path = cause.map(|cause| &cause.attribute).or(symptom.map(|symptom| &symptom.path));
        let attribute = path.filter(|_| self.outside_cause().is_none()).map_or("", |path| names::first(path));
        CauseKey { pattern: self.pattern_id(), place, attribute: attribute.into() }
    }

    /// Whether other resources of the type fail alike. A changed file or a traced replacement concerns one resource only.
    fn is_fault_of_the_type(&self) -> bool {
        let is_traced_action =
            !self.hypothesis.chain.is_empty() && self.symptoms.iter().any(|symptom| symptom.path.is_empty());
        !is_traced_action && self.blame().is_some_and(|blame| blame != Blame::Configuration)
    }

    fn blame(&self) -> Option<Blame> {
        self.hypothesis.blame.or_else(|| Some(catalogue::pattern(self.pattern_id()?)?.blame))
    }

    /// Of two drafts with one cause, the lesser gives the verdict. One with an error goes before a silent one.
    fn rank(&self) -> (Basis, Reverse<Fit>, bool) {
        (
            self.basis,
            Reverse(self.hypothesis.fit),
            self.symptoms.first().is_some_and(|symptom| symptom.diagnostic.is_none()),
        )
    }

    fn confidence(&self, issues: &[IssueMatch]) -> Confidence {
        let is_guessed = self.hypothesis.chain.iter().any(|link| link.inferred);
        let same_mechanism = || issues.iter().filter(|found| found.reasons.contains(&MatchReason::Pattern));
        let is_affected = same_mechanism().any(|found| found.standing == Standing::Affected && known::is_exact(found));
        let is_contradicted =
            same_mechanism().next().is_some_and(|found| found.standing.conflicts() && known::is_exact(found));
        match (self.basis, self.hypothesis.fit) {
            _ if self.hypothesis.is_doubted => Confidence::Possible,
            (Basis::Predicted, _) if is_guessed => Confidence::Possible,
            (Basis::Predicted, Fit::Shaped) if !is_affected => Confidence::Possible,
            (_, Fit::Proven) => Confidence::Confirmed,
            (_, Fit::Traced) => Confidence::Likely,
            (_, Fit::Shaped) if is_affected || !(self.has_rival || is_contradicted) => Confidence::Likely,
            _ => Confidence::Possible,
        }
    }

    fn finish(self, apply: &Apply<'_>, known: &KnownIssues<'_>) -> Finding {
        let cause = self.hypothesis.cause.as_ref();
        let is_failure = self.pattern.is_some() || self.basis == Basis::Reported;
        let symptoms = if is_failure { &self.symptoms[..] } else { &[] };
        let mut known_issues = known.of_finding(symptoms, cause, self.pattern_id(), self.pattern.is_none());
        let confidence = self.confidence(&known_issues);
        if self.basis == Basis::Reported && confidence == Confidence::Possible {
            known_issues = known.of_finding(symptoms, cause, self.pattern_id(), true);
        }
        let at_fault = self.outside_cause().filter(|cause| names::is_resource(cause)).or(self.victim());
        let provider = at_fault.map(|address| apply.provider_of(address).to_owned());
        let (basis, address) = (self.basis, self.victim().cloned());

        let blame = self.blame();
        let Self { pattern, hypothesis, symptoms, alternatives, decided_by, .. } = self;
        let Hypothesis { fit, verdict, cause, chain, mut grounds, .. } = hypothesis;
        let victims: HashSet<_> = symptoms.iter().map(|symptom| &symptom.address).collect();
        match victims.len() {
            _ if pattern.is_none() && basis == Basis::Compared => {}
            0 | 1 => {}
            2 => grounds.push(Ground::OneOtherVictim),
            all => grounds.push(Ground::OtherVictims(all - 1)),
        }
        // A verdict is written as a fact, and may be quoted without its confidence.
        let is_guess = basis == Basis::Reported && confidence == Confidence::Possible && pattern.is_some();
        let verdict = if is_guess { Verdict::BestGuess(Box::new(verdict)) } else { verdict };
        let verdict = verdict.words(fit, symptoms.first(), apply.engine);
        let evidence = grounds.iter().map(Ground::words).chain(decided_by.filter(|_| is_guess)).collect();
        let pattern = pattern.map(|pattern| pattern.id.to_owned());
        let mut finding = Finding {
            unit: None,
            basis,
            confidence,
            address,
            pattern,
            cause,
            known_issues,
            verdict,
            blame,
            provider,
            symptoms,
            chain: chain.into_iter().map(Hop::into_link).collect(),
            evidence,
            alternatives,
            declared: None,
            is_about_plan_a: false,
            rehearsed: false,
            would_replace: Vec::new(),
        };
        if let Some(tracer) = apply.tracer {
            add_locations(&mut finding, tracer);
        }
        finding
    }
}

#[derive(PartialEq, Eq, Hash)]
struct CauseKey {
    pattern: Option<&'static str>,
    /// A block, or a resource type.
    place: String,
    attribute: String,
}

#[derive(Default)]
pub struct Drafts {
    all: Vec<Draft>,
    by_cause: HashMap<CauseKey, usize>,
    /// Every stale value that a draft firmly blames. A merged draft names only one of them.
    stale: Vec<Cause>,
    /// The resources that the symptoms of those drafts name.
    misled: HashSet<Address>,
}

impl Drafts {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn stale_causes(&self) -> &[Cause] {
        &self.stale
    }

    /// Adds a resource that keeps a stale value of `source` to the draft that blames it, unless one names it already.
    pub fn add_silent_user(&mut self, source: &Address, symptom: Symptom) {
        let key = CauseKey { pattern: Some(UPSTREAM_CHANGED.id), place: block_of(source), attribute: String::new() };
        if let Some(&at) = self.by_cause.get(&key).filter(|_| self.misled.insert(symptom.address.clone())) {
            self.all[at].symptoms.push(symptom);
        }
    }

    pub fn add(&mut self, mut draft: Draft) {
        let Hypothesis { fit, cause, is_doubted, .. } = &draft.hypothesis;
        if draft.pattern_id() == Some(UPSTREAM_CHANGED.id) && *fit >= Fit::Traced && !is_doubted {
            self.stale.extend(cause.clone());
            self.misled.extend(draft.symptoms.iter().map(|symptom| symptom.address.clone()));
        }
        let at = *self.by_cause.entry(draft.key()).or_insert(self.all.len());
        let Some(held) = self.all.get_mut(at) else { return self.all.push(draft) };
        if draft.rank() < held.rank() {
            std::mem::swap(held, &mut draft);
        }
        held.symptoms.append(&mut draft.symptoms);
    }

    /// The most important first, and otherwise in the order of the inputs.
    pub fn finish(self, apply: &Apply<'_>, known: &KnownIssues<'_>) -> Vec<Finding> {
        let mut findings: Vec<_> = self.all.into_iter().map(|draft| draft.finish(apply, known)).collect();
        findings.sort_by_key(Finding::rank);
        findings
    }
}

impl Extend<Draft> for Drafts {
    fn extend<I: IntoIterator<Item = Draft>>(&mut self, drafts: I) {
        drafts.into_iter().for_each(|draft| self.add(draft));
    }
}
