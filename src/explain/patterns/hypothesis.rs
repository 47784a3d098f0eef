//! What a pattern makes of one inconsistency.

use crate::catalogue::Blame;
use crate::eval::{Origin, Source};
use crate::explain::Cause;
use crate::explain::clues::Fit;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::ConfiguredValue;
use crate::explain::clues::functions;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::facts::{Ground, Hop, Note, Verdict};
use crate::model::{Address, Path};

pub struct Hypothesis {
    pub fit: Fit,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub chain: Vec<Hop>,
    pub grounds: Vec<Ground>,
    /// Where it is not the pattern's usual one.
    pub blame: Option<Blame>,
    /// Every other inconsistency of the resource within this path has the same cause.
    pub covers: Option<Path>,
    /// An input that the plan does not know yet sets it off.
    pub starts_unknown: bool,
    /// The mechanism fits, but a part of the verdict is a guess.
    pub is_doubted: bool,
}

impl Hypothesis {
    pub fn new(fit: Fit, verdict: impl Into<Verdict>) -> Self {
        Self {
            fit,
            verdict: verdict.into(),
            cause: None,
            chain: Vec::new(),
            grounds: Vec::new(),
            blame: None,
            covers: None,
            starts_unknown: false,
            is_doubted: false,
        }
    }

    pub fn caused_by(self, address: &Address, attribute: &Path) -> Self {
        Self { cause: Some(Cause { address: address.clone(), attribute: attribute.clone() }), ..self }
    }

    pub fn because(mut self, ground: impl Into<Option<Ground>>) -> Self {
        self.grounds.extend(ground.into());
        self
    }

    /// Keeps the finding from being more than possible, and says why.
    pub fn doubted(self, reason: Ground) -> Self {
        Self { is_doubted: true, ..self }.because(reason)
    }

    /// Takes a mechanism that the plan shows as proven, if the second plan ends where the error does.
    pub fn confirmed_by_replan(self, inconsistency: &Inconsistency<'_>) -> Self {
        if self.fit != Fit::Traced || inconsistency.apply.plan.is_none() || !inconsistency.is_borne_out() {
            return self;
        }
        Self { fit: Fit::Proven, ..self }.because(Ground::ReplanEndsAlike)
    }

    /// Adds a link to the chain.
    pub fn at(mut self, address: &Address, path: &Path, note: Note) -> Self {
        self.chain.push(Hop { address: address.clone(), path: path.clone(), note, inferred: false });
        self
    }

    /// Marks the last link as a guess, if `inferred`.
    pub fn inferred(mut self, inferred: bool) -> Self {
        if let Some(last) = self.chain.last_mut() {
            last.inferred = inferred;
        }
        self
    }

    /// Adds the variables, outputs and locals that a value passes through, given from the user's end.
    pub fn through(self, via: &[Address]) -> Self {
        via.iter().rev().fold(self, |hypothesis, hop| hypothesis.at(hop, &Path::default(), Note::PassesOn))
    }

    /// Starts the chain with whatever makes an input unknown, and ends it at that input.
    pub fn fed_by_unknown(self, apply: &Apply<'_>, address: &Address, input: &Path, note: Note) -> Self {
        let configured = ConfiguredValue::of(apply, address, input);
        let started = match (configured.unknown_source(apply), configured.local()) {
            (Some(way @ Source { origin: Origin::Resource(source, path), .. }), _) => self
                .at(source, path, Note::UnknownUntil(apply.change(source).map(|change| change.action)))
                .through(&way.via()),
            (Some(source), _) => self.through(&source.via()).because(
                functions::impure(source).map(|function| Ground::AlwaysUnknown(input.clone(), function.into())),
            ),
            (_, Some(local)) => self.at(local, &Path::default(), Note::Supplies),
            _ => self,
        };
        Self { starts_unknown: true, ..started.at(address, input, note) }
    }
}
