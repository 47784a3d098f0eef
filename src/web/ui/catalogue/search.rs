//! Finding words in the catalogue.

use crate::json::holds;
use crate::protocol::{IssueCard, PatternCard, Span};

/// All of them must occur, in any case.
pub struct Words(String);

impl Words {
    pub fn new(typed: &str) -> Self {
        Self(typed.to_ascii_lowercase())
    }

    pub fn match_pattern(&self, pattern: &PatternCard) -> bool {
        let sentences = pattern.summary.iter().chain(&pattern.in_error).chain(&pattern.in_plan).map(text_of);
        self.occur_in(&mut [&pattern.id, &pattern.title].into_iter().chain(sentences))
    }

    pub fn match_issue(&self, issue: &IssueCard) -> bool {
        let mut texts = vec![&issue.provider, &issue.releases];
        texts.extend(issue.resource_types.iter().chain(&issue.attributes).chain(&issue.pattern));
        texts.extend(issue.summary.iter().map(text_of));
        texts.extend(issue.links.iter().map(|link| &link.url));
        self.occur_in(&mut texts.into_iter())
    }

    fn occur_in(&self, texts: &mut dyn Iterator<Item = &String>) -> bool {
        let mut haystack = String::new();
        for text in texts {
            haystack.push_str(text);
            haystack.push(' ');
        }
        haystack.make_ascii_lowercase();
        self.0.split_ascii_whitespace().all(|word| holds(&haystack, word))
    }
}

fn text_of(span: &Span) -> &String {
    let (Span::Words(text) | Span::Code(text)) = span;
    text
}
