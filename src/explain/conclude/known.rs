//! Puts questions to the catalogue of known issues.

use std::cell::RefCell;

use crate::catalogue::{self, IssueMatch, MatchReason, Query, Subject};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::names;
use crate::explain::{Cause, Symptom};
use crate::hash::HashMap;

const MAX_SYMPTOMS: usize = 6;

/// Remembers its answers, since thousands of errors tend to ask the same.
pub struct KnownIssues<'a> {
    apply: &'a Apply<'a>,
    answers: RefCell<HashMap<String, Vec<IssueMatch>>>,
}

impl<'a> KnownIssues<'a> {
    pub fn new(apply: &'a Apply<'a>) -> Self {
        Self { apply, answers: RefCell::default() }
    }

    /// The entries for an error that is not explained yet.
    pub fn matching(&self, symptom: &Symptom) -> Vec<IssueMatch> {
        self.ask(symptom, None, None, true)
    }

    /// The entries for a finding. An entry may name the attribute of any one of its errors, so the first few are tried.
    pub fn of_finding(
        &self,
        symptoms: &[Symptom],
        cause: Option<&Cause>,
        pattern: Option<&str>,
        is_unsure: bool,
    ) -> Vec<IssueMatch> {
        let telling = symptoms.iter().enumerate().filter(|(at, symptom)| *at == 0 || !symptom.side_effect);
        let answers = telling.take(MAX_SYMPTOMS).map(|(_, symptom)| self.ask(symptom, cause, pattern, is_unsure));
        let distance = |found: &Vec<IssueMatch>| (found.is_empty(), !found.iter().any(is_exact));
        answers.min_by_key(distance).unwrap_or_default()
    }

    fn ask(&self, symptom: &Symptom, cause: Option<&Cause>, pattern: Option<&str>, is_unsure: bool) -> Vec<IssueMatch> {
        let Apply { engine, versions, .. } = *self.apply;
        let (address, path) = (&symptom.address, &symptom.path);
        let blamed =
            Subject { provider: self.apply.provider_of(address), resource_type: address.resource_type(), path };
        let cause = cause.filter(|cause| names::is_resource(&cause.address)).map(|cause| Subject {
            provider: self.apply.provider_of(&cause.address),
            resource_type: cause.address.resource_type(),
            path: &cause.attribute,
        });
        let query = Query {
            blamed,
            cause,
            diagnostic: symptom.diagnostic,
            kind: symptom.kind,
            pattern,
            is_unsure,
            engine,
            versions,
        };
        self.answers.borrow_mut().entry(key(&query)).or_insert_with(|| catalogue::matching(&query)).clone()
    }
}

fn key(query: &Query<'_>) -> String {
    let codes =
        [query.diagnostic.map(|check| check as u8), query.kind.map(|kind| kind as u8), Some(query.is_unsure.into())];
    let mut key: String = codes.into_iter().map(|code| code.map_or('-', char::from)).collect();
    key.push_str(query.pattern.unwrap_or_default());
    for subject in query.cause.into_iter().chain([query.blamed]) {
        key.extend(["\n", subject.provider, " ", subject.resource_type, " ", &names::dotted(subject.path)]);
    }
    key
}

/// Whether the entry is about this very attribute of this very type.
pub fn is_exact(found: &IssueMatch) -> bool {
    found.has(MatchReason::ResourceType) && found.has(MatchReason::Attribute) && !found.is_only_related()
}
