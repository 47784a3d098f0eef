//! Sentences that keep the user's names and values apart from our words, so that they can be redacted and quoted.

use std::borrow::Cow;
use std::ops::Add;

use semver::Version;

use crate::model::{Action, Address, Engine, Path, Value};

/// Our words with a `{}` for each term. Backticks in the words mark code.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Phrase {
    pub words: Cow<'static, str>,
    pub terms: Vec<Term>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Term {
    Address(Address),
    Path(Path),
    /// A value with the path that it was found at, which tells whether it is a secret. Long ones are shortened.
    Value(Path, Value),
    /// Other text from an input, shown as code.
    Name(String),
    /// Text shown as prose: a count, a version, the engine's name.
    Plain(String),
}

/// `phrase!("{} planned {} as unchanged.", address, path)`.
macro_rules! phrase {
    ($words:expr $(, $term:expr)* $(,)?) => {
        $crate::explain::Phrase { words: $words.into(), terms: vec![$($crate::explain::Term::from($term)),*] }
    };
}
pub(crate) use phrase;

impl From<&Address> for Term {
    fn from(address: &Address) -> Self {
        Self::Address(address.clone())
    }
}

impl From<&Path> for Term {
    fn from(path: &Path) -> Self {
        Self::Path(path.clone())
    }
}

impl From<(&Path, &Value)> for Term {
    fn from((path, value): (&Path, &Value)) -> Self {
        Self::Value(path.clone(), value.clone())
    }
}

impl From<&str> for Term {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<usize> for Term {
    fn from(count: usize) -> Self {
        Self::Plain(count.to_string())
    }
}

impl From<Action> for Term {
    fn from(action: Action) -> Self {
        Self::Name(action.name().into())
    }
}

impl From<Engine> for Term {
    fn from(engine: Engine) -> Self {
        Self::Plain(engine.name().into())
    }
}

impl From<&Version> for Term {
    fn from(version: &Version) -> Self {
        Self::Plain(version.to_string())
    }
}

impl Add for Phrase {
    type Output = Self;

    fn add(mut self, rest: Self) -> Self {
        self.words.to_mut().push_str(&rest.words);
        self.terms.extend(rest.terms);
        self
    }
}
