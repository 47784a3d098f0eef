//! What the parsers of both syntaxes share.

pub use crate::model::syntax::{Block, Body};
use crate::model::{Term, TermKind, Value};

/// How deeply blocks and terms may nest. All that walks them is recursive.
pub const MAX_DEPTH: usize = 200;

/// Where and why a file stops making sense. It quotes none of the text, which may hold secrets.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct SyntaxError {
    pub line: usize,
    pub fault: SyntaxFault,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxFault {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("the argument is set twice")]
    RepeatedArgument,
    #[error("the number is not valid")]
    InvalidNumber,
    #[error("a backslash starts no valid escape")]
    InvalidEscape,
    #[error("the heredoc has no closing line")]
    OpenHeredoc,
    #[error("the directive has no `{0}`")]
    OpenDirective(&'static str),
    #[error("the directive has no `if` or `for` before it")]
    StrayDirective,
    #[error("it nests more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("{0}")]
    Json(crate::json::Fault),
}

/// An object from its members. Of those with the same name, the last counts.
pub fn object(members: impl IntoIterator<Item = [Term; 2]>) -> TermKind {
    let (mut named, mut computed) = (Vec::new(), Vec::new());
    for [key, value] in members {
        match key.kind {
            TermKind::Constant(Value::String(name)) => named.push((name.into(), value)),
            TermKind::Constant(other) => named.push((other.to_json(), value)),
            _ => computed.push([key, value]),
        }
    }
    named.reverse();
    named.sort_by(|left, right| left.0.cmp(&right.0));
    named.dedup_by(|left, right| left.0 == right.0);
    TermKind::Object { named, computed }
}
