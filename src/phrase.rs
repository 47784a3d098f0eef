//! Sentences that keep the user's names and values apart from our words, so that they can be redacted and quoted.

use std::borrow::Cow;
use std::ops::Add;

use semver::Version;
use serde::{Deserialize, Deserializer, Serialize};

use crate::model::saved::IfKnown;
use crate::model::{Action, Address, Engine, Path, Value};

/// Our words with a `{}` for each term. Backticks in the words mark code.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phrase {
    pub words: Cow<'static, str>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "terms_or_gaps")]
    pub terms: Vec<Term>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

/// A term of a kind from a newer release leaves a gap, so that the others keep their places.
fn terms_or_gaps<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Term>, D::Error> {
    let terms = Vec::<IfKnown<Term>>::deserialize(deserializer)?;
    Ok(terms.into_iter().map(|IfKnown(term)| term.unwrap_or_else(|| Term::Plain("…".into()))).collect())
}

/// `phrase!("{} planned {} as unchanged.", address, path)`.
macro_rules! phrase {
    ($words:expr $(, $term:expr)* $(,)?) => {
        $crate::phrase::Phrase { words: $words.into(), terms: vec![$($crate::phrase::ToTerm::to_term(&$term)),*] }
    };
}
pub(crate) use phrase;

/// Words and phrases, one after another: `sentence!["The provider planned ", subject, "."]`.
macro_rules! sentence {
    ($($part:expr),+ $(,)?) => {
        $crate::phrase::Phrase::default() $(+ $crate::phrase::Phrase::from($part))+
    };
}
pub(crate) use sentence;

impl From<&'static str> for Phrase {
    fn from(words: &'static str) -> Self {
        phrase!(words)
    }
}

/// What can stand for a `{}` in [`phrase!`].
pub trait ToTerm {
    fn to_term(&self) -> Term;
}

impl<T: ToTerm + ?Sized> ToTerm for &T {
    fn to_term(&self) -> Term {
        T::to_term(self)
    }
}

impl ToTerm for Term {
    fn to_term(&self) -> Term {
        self.clone()
    }
}

impl ToTerm for Address {
    fn to_term(&self) -> Term {
        Term::Address(self.clone())
    }
}

impl ToTerm for Path {
    fn to_term(&self) -> Term {
        Term::Path(self.clone())
    }
}

impl ToTerm for (&Path, &Value) {
    fn to_term(&self) -> Term {
        Term::Value(self.0.clone(), self.1.clone())
    }
}

impl ToTerm for str {
    fn to_term(&self) -> Term {
        Term::Name(self.into())
    }
}

impl ToTerm for usize {
    fn to_term(&self) -> Term {
        Term::Plain(self.to_string())
    }
}

impl ToTerm for Action {
    fn to_term(&self) -> Term {
        Term::Name(self.name().into())
    }
}

impl ToTerm for Engine {
    fn to_term(&self) -> Term {
        Term::Plain(self.name().into())
    }
}

impl ToTerm for Version {
    fn to_term(&self) -> Term {
        Term::Plain(self.to_string())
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
