//! The catalogue, for browsing.

use serde::{Deserialize, Serialize};

use super::{Answer, ExternalLink, Sentence, Step};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Catalogue {
    pub patterns: Vec<PatternCard>,
    pub issues: Vec<IssueCard>,
    /// The faults that were reproduced with real providers, and that no known issue covers.
    pub reproduced: Vec<IssueCard>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PatternCard {
    pub id: String,
    pub title: String,
    pub summary: Sentence,
    pub in_error: Sentence,
    pub in_plan: Sentence,
    pub blame: Option<Answer>,
    pub rerun: Option<Answer>,
    pub unblock: Vec<Step>,
    pub prevent: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct IssueCard {
    pub id: String,
    pub provider: String,
    pub resource_types: Vec<String>,
    pub attributes: Vec<String>,
    /// Parts of the errors that it shows as, in the engine's words. They are searched, not shown.
    pub messages: Vec<String>,
    pub pattern: Option<String>,
    /// The pattern is a guess from the shape of the error. Say so.
    pub pattern_is_guess: bool,
    pub summary: Sentence,
    pub workaround: Option<Sentence>,
    /// "Fixed in aws 5.47.0", or "No fix recorded".
    pub releases: String,
    pub is_fixed: bool,
    pub links: Vec<ExternalLink>,
}
