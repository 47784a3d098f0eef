//! The steps of a finding's chain.

use super::{from_to, quote_or};
use crate::explain::Link;
use crate::explain::facts::{Hop, Moved, Note};
use crate::model::{Action, Path};
use crate::phrase::{Phrase, phrase};

impl Hop {
    pub fn into_link(self) -> Link {
        let Self { address, path, note, inferred } = self;
        Link { note: note.words(&path), address, path, inferred, location: None }
    }
}

impl Note {
    /// `path` is that of its place.
    pub fn words(&self, path: &Path) -> Phrase {
        let planned_as = |value, otherwise| phrase!("planned as ") + quote_or(path, value, otherwise);
        phrase!(match self {
            Self::Moved { moved: Moved { was, now, .. }, is_new } => {
                return match from_to(path, was, now) {
                    Some(values) => phrase!("changed") + values,
                    None if *is_new => planned_as(was, "known") + phrase!(", but changed"),
                    None => phrase!("planned as unchanged, but changed"),
                };
            }
            Self::PlannedAsValue(value) => return planned_as(value, "known"),
            Self::PlannedAsBlank(value) => return planned_as(value, "empty"),
            Self::UnknownUntil(Some(Action::Read)) => "unknown until it is read during apply",
            Self::UnknownUntil(Some(Action::Create)) => "unknown until it is created",
            Self::UnknownUntil(Some(Action::Update)) => "unknown until it is updated",
            Self::UnknownUntil(_) => "unknown until it is replaced",
            Self::PassesOn => "passes it on",
            Self::Supplies => "supplies the value",
            Self::Unknown => "unknown in the plan",
            Self::PlannedAsKnown => "planned as known",
            Self::PlannedAsUnchanged => "planned as unchanged",
            Self::PlannedAsEmpty => "planned as empty",
            Self::PlannedAsNull => "planned as null",
            Self::PlannedAsZeroTime => "planned as the time zero",
            Self::PlannedWithoutTags => "planned without them",
            Self::PlannedWithoutElement => "planned without it",
            Self::PlannedWithOldValue => "planned with the old value",
            Self::PlannedFromOldFile => "planned from the old file",
            Self::PlannedAsUpdate => "planned as an update while unknown",
            Self::DependsOnIt => "depends on it, but was planned as known",
            Self::MustBeReplaced => "has to be replaced",
            Self::WouldBeReplaced => "would have to be replaced",
            Self::TookAnotherAlong => "changed as planned, and took another attribute with it",
            Self::CopiesNull => "copies the null",
            Self::RunsCommand => "runs a local command first",
            Self::WritesFile => "writes the file during apply",
            Self::ReadAgain => "read again during apply",
            Self::ReadsFileAgain => "reads the file again during apply",
            Self::WorkedOutAgain => "worked out again during apply",
            Self::ConfiguredAgain => "configured again during apply",
            Self::GotOtherValue => "got another value",
            Self::GotOtherDirectory => "got another directory",
            Self::LeftOutOfApply => "has no change, so apply leaves it out",
            Self::LosesOrder => "loses the `create_before_destroy` that it inherited",
            Self::TurnedOutUnchanged => "turned out unchanged",
            Self::MayStayUnchanged => "may turn out unchanged",
            Self::WentBackToNull => "went back to null",
            Self::WouldGoBackToNull => "would go back to null",
            Self::KeptOldValue => "kept the old value",
            Self::WouldKeepOldValue => "would keep the old value",
            Self::UnknownUntilApply => "not known until apply",
            Self::MayBeImpure => "may call `timestamp()` or its like",
        })
    }
}
