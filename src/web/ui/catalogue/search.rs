//! Finding words in the catalogue.

use crate::model::Address;
use crate::protocol::{IssueCard, PatternCard, Span};

/// All of them must occur, in any case.
pub struct Words(Vec<String>);

impl Words {
    /// People paste from their errors. An address stands for its resource type, and values are left out.
    pub fn new(typed: &str) -> Self {
        let keyword = |word: &str| {
            let word = word.trim_matches(|c: char| !c.is_alphanumeric() && c != ']');
            let address = Address::parse_prefix(word).filter(|(address, _)| address.resource_type().contains('_'));
            address.as_ref().map_or(word, |(address, _)| address.resource_type()).to_lowercase()
        };
        Self(
            typed
                .split_whitespace()
                .filter(|word| !word.contains("cty.") || !word.contains('('))
                .map(keyword)
                .collect(),
        )
    }

    pub fn match_pattern(&self, pattern: &PatternCard) -> bool {
        let sentences = pattern.summary.iter().chain(&pattern.in_error).chain(&pattern.in_plan).map(Span::text);
        let text = joined([&*pattern.id, &pattern.title].into_iter().chain(sentences));
        self.0.iter().all(|word| text.contains(word))
    }

    pub fn match_issue(&self, issue: &IssueCard) -> bool {
        let names = issue.resource_types.iter().chain(&issue.attributes).chain(&issue.pattern).chain(&issue.messages);
        let links = issue.links.iter().flat_map(|link| [&link.url, &link.label]);
        let facts = [&issue.provider, &issue.releases].into_iter().chain(names).chain(links).map(String::as_str);
        let text = joined(facts.chain(issue.summary.iter().map(Span::text)));
        let families = || issue.resource_types.iter().filter_map(|name| name.strip_suffix('*'));
        self.0
            .iter()
            .all(|word| text.contains(word) || families().any(|start| start.contains('_') && word.starts_with(start)))
    }
}

fn joined<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let texts: Vec<_> = texts.collect();
    texts.join(" ").to_lowercase()
}
