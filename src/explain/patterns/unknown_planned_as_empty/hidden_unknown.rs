//! Foresees an unknown argument that the plan shows as known, empty or absent. It takes the sources, and no catalogue.
//!
//! ```text
//! names = ["www.example.com", random_pet.preview.id]
//! + names = ["www.example.com"]
//! ```

use crate::catalogue::names::WRITE_ONLY;
use crate::eval::{self, Data, Follow, Mismatch, Origin, Relation, Role, Source};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::{configured_value, names, shape};
use crate::explain::facts::{Forecast, Ground, Note};
use crate::explain::patterns::{Fit, Hypothesis, Prediction};
use crate::model::{Address, Change, Kind, Mode, Path, Value};

/// What the plan has in place of the unknown value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Disguise {
    Blank,
    OldValue,
    OtherValue,
}

struct HiddenUnknown {
    path: Path,
    planned: Value,
    disguise: Disguise,
    /// What the apply gets is sure to differ from what is planned.
    is_sure: bool,
}

pub fn predict(apply: &Apply<'_>, change: &Change) -> Option<Prediction> {
    let arguments = apply.tracer?.planned().arguments(&change.address).filter(eval::Value::has_unknown)?;
    let hidden = arguments.mismatches(change.after()).into_iter().filter(|it| it.relation == Relation::HidesUnknown);
    let found =
        hidden.filter_map(|it| HiddenUnknown::of(apply, change, &arguments, &it)).min_by_key(|it| !it.is_sure)?;

    let (address, path) = (&change.address, &found.path);
    let hypothesis = Hypothesis::new(if found.is_sure { Fit::Traced } else { Fit::Shaped }, found.verdict())
        .caused_by(address, path)
        .because(Ground::EvaluatesToUnknown)
        .fed_by_unknown(apply, address, path, found.disguise.note());
    Some(hypothesis.fails(change, path, found.error()))
}

impl HiddenUnknown {
    fn of(apply: &Apply<'_>, change: &Change, arguments: &eval::Value, mismatch: &Mismatch) -> Option<Self> {
        let path = planned_part(change, &mismatch.path);
        let is_excused = configured_value::is_ignored(apply, change, &mismatch.path)
            || mismatch.path.names().any(|name| WRITE_ONLY.matches(name))
            || configured_value::is_unknown_dynamic_block(apply, &change.address, &mismatch.path);
        let starts = apply.tracer?.planned().sources(&mismatch.argument, &[], Follow::Unknown);
        // No plan holds an ephemeral value.
        if is_excused || starts.iter().filter_map(Source::resource).any(|used| used.mode() == Mode::Ephemeral) {
            return None;
        }
        let planned = change.after().extract(&path).unwrap_or_default();
        let is_kept = !change.action.creates() && change.before().at(&path).is_some_and(|old| !old.differs(&planned));
        let disguise = match (shape::is_blank(&planned), is_kept) {
            (true, _) => Disguise::Blank,
            (false, true) => Disguise::OldValue,
            (false, false) => Disguise::OtherValue,
        };
        if disguise == Disguise::OldValue && starts.iter().all(|start| repeats_a_lookup(apply, start)) {
            return None;
        }
        let will_differ = || configured_value::will_differ(apply, change, &path);
        let is_sure = match disguise {
            Disguise::Blank => will_differ() && cannot_be_blank(apply, &arguments.at(&path)?),
            // A provider may mean to keep a single value, as it does with an initial password.
            Disguise::OldValue => planned.as_list().is_some() && will_differ(),
            Disguise::OtherValue => {
                planned.as_list().is_some() && (will_differ() || drops_a_known_item(mismatch, &planned))
            }
        };
        Some(Self { path, planned, disguise, is_sure })
    }

    fn verdict(&self) -> Forecast {
        match self.disguise {
            Disguise::OldValue => Forecast::OldValueForUnknown,
            Disguise::Blank | Disguise::OtherValue => Forecast::ValueForUnknown(self.planned.clone()),
        }
    }

    fn error(&self) -> Kind {
        match self.planned.as_list() {
            Some([_, ..]) => Kind::SetUncorrelated,
            _ if self.planned.is_null() => Kind::WasNull,
            _ => Kind::ValueChanged,
        }
    }
}

impl Disguise {
    fn note(self) -> Note {
        match self {
            Self::Blank => Note::PlannedAsEmpty,
            Self::OldValue => Note::PlannedAsUnchanged,
            Self::OtherValue => Note::PlannedAsKnown,
        }
    }
}

/// As much of `path` as the planned object has, without the index of an element.
fn planned_part(change: &Change, path: &Path) -> Path {
    let mut len = (1..=path.len()).rfind(|&len| change.after().at(&path[..len]).is_some()).unwrap_or(1);
    while len > 1 && path[len - 1].name().is_none() {
        len -= 1;
    }
    path[..len].into()
}

/// Whether it is a data source whose read waits for nothing new, and so most likely gives its old answer.
fn repeats_a_lookup(apply: &Apply<'_>, source: &Source) -> bool {
    let is_created = |address: &Address| apply.change(address).is_some_and(|used| used.action.creates());
    let read = source.resource().filter(|read| read.mode() == Mode::Data);
    read.zip(apply.tracer).is_some_and(|(read, tracer)| !tracer.used_by(read).iter().any(is_created))
}

fn drops_a_known_item(mismatch: &Mismatch, planned: &Value) -> bool {
    let mut known = mismatch.argument.as_slice().unwrap_or_default().iter().filter_map(eval::Value::as_str);
    known.any(|text| !planned.any(&|item| item.as_str().is_some_and(|it| it.eq_ignore_ascii_case(text))))
}

/// Whether the argument is a collection or a text with something in it, or is an id or an ARN.
fn cannot_be_blank(apply: &Apply<'_>, argument: &eval::Value) -> bool {
    let is_something = |source: &Source| match &source.origin {
        Origin::Resource(_, path) => matches!(names::last(path), "id" | "arn"),
        _ => source.value.as_str().is_some_and(|text| !text.is_empty()),
    };
    let sources = apply.tracer.map(|tracer| tracer.planned().sources(argument, &[], Follow::All)).unwrap_or_default();
    let mut parts = sources.iter().filter(|source| source.role == Role::Supplies && source.functions.is_empty());
    match argument.data() {
        Data::Unknown(unknown) => unknown.min_length > 0 || !unknown.prefix.is_empty() || parts.any(is_something),
        _ => argument.length() > Some(0),
    }
}
