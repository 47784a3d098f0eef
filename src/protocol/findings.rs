//! A finding, in words.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{EntryRef, ExternalLink, IssueCard, Row, Sentence, Target, Tone};
pub use crate::explain::{Basis, Confidence};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindingCard {
    /// Its position among all findings, from 0.
    pub index: usize,
    pub unit: Option<String>,
    pub basis: Basis,
    /// The user's own provider showed it.
    pub is_rehearsed: bool,
    /// A prediction that is only possible is shown quietly.
    pub confidence: Confidence,
    /// The pattern's id, if the catalogue has it.
    pub pattern: Option<String>,
    /// The pattern's title, or "No known pattern".
    pub title: String,
    pub verdict: Sentence,
    /// The first few, cut down to what differs.
    pub symptoms: Vec<SymptomCard>,
    /// What became of the other errors of this cause: "39 more errors only follow from this".
    pub more_symptoms: Option<Sentence>,
    /// The places of those errors.
    pub more_places: Arc<[String]>,
    pub chain: Vec<ChainNode>,
    /// Where the failing attribute or resource is written, if no step of the chain says so.
    pub source: Option<SourceLines>,
    pub blame: Option<Answer>,
    pub rerun: Option<Answer>,
    pub unblock: Vec<Step>,
    pub prevent: Vec<Step>,
    pub issues: Vec<MatchedIssue>,
    pub evidence: Vec<Sentence>,
    pub alternatives: Vec<AlternativeCard>,
    pub upstream: Option<UpstreamCard>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SymptomCard {
    pub place: EntryRef,
    /// What is wrong there, in a few words.
    pub problem: Sentence,
    /// The headings of the two sides.
    pub columns: [String; 2],
    /// Empty where nothing is known of the values.
    pub rows: Vec<Row>,
    /// Ask for this in a [`super::DetailQuery`] to unfold, reveal, or get the rest of `total_rows`.
    pub target: Target,
    pub total_rows: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChainNode {
    pub place: EntryRef,
    pub note: Sentence,
    /// The step that leads here is a guess.
    pub inferred: bool,
    pub source: Option<SourceLines>,
}

/// A place in the sources.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLines {
    /// `modules/app/main.tf:12`.
    pub location: String,
    /// Empty in a report that was shared without them.
    pub lines: Vec<SourceLine>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine {
    pub number: usize,
    pub text: String,
    /// The expression is on this line. The others stand around it.
    pub is_own: bool,
}

/// A short answer with its reason: "The provider's", "Yes, but it replaces the resource".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub short: String,
    pub tone: Tone,
    pub reason: Sentence,
}

/// One thing to do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub text: Sentence,
    pub code: Option<Snippet>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snippet {
    pub language: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchedIssue {
    pub issue: IssueCard,
    /// How the version in use stands to it.
    pub standing: Sentence,
    /// The version in use speaks against the match.
    pub conflict: bool,
    pub why: Sentence,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AlternativeCard {
    pub pattern: String,
    pub title: String,
    pub decided_by: Sentence,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UpstreamCard {
    /// A bug report in Markdown.
    pub draft: String,
    pub search: Option<ExternalLink>,
}
