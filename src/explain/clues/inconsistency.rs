//! One inconsistency, with all that the other inputs add to it.

use std::cell::OnceCell;

use super::apply::Apply;
use super::configured_value::{self, ConfiguredValue};
use super::suspects::Suspects;
use super::{closest, names, shape};
use crate::catalogue::KnownSchema;
use crate::explain::Symptom;
use crate::explain::facts::Detail;
use crate::model::{Action, Address, Change, Check, Diagnostic, Kind, Path, Problem, Side, Step, Value, provider_name};
use crate::redact::is_secret_name;

pub struct Inconsistency<'a> {
    pub apply: &'a Apply<'a>,
    pub suspects: &'a Suspects<'a>,
    pub error: &'a Diagnostic,
    /// The errors of the same check on the same resource, this one among them.
    pub siblings: &'a [&'a Diagnostic],
    pub address: &'a Address,
    pub path: &'a Path,
    /// The resource in the plan that failed.
    pub change: Option<&'a Change>,
    /// From the error, or else from the plan.
    pub planned: Value,
    /// From the error, or else from the second plan.
    pub actual: Value,
    configured: OnceCell<ConfiguredValue<'a>>,
    unknown_inputs: OnceCell<Vec<Path>>,
}

impl<'a> Inconsistency<'a> {
    pub fn new(
        apply: &'a Apply<'a>,
        suspects: &'a Suspects<'a>,
        error: &'a Diagnostic,
        siblings: &'a [&'a Diagnostic],
    ) -> Self {
        let (address, path) = (&error.address, &error.path);
        let (planned, actual) = error.problem.values();
        let (change, configured, unknown_inputs) = (apply.change(address), OnceCell::new(), OnceCell::new());
        let mut inconsistency = Self {
            apply,
            suspects,
            error,
            siblings,
            address,
            path,
            change,
            planned,
            actual,
            configured,
            unknown_inputs,
        };
        if !path.is_empty() {
            inconsistency.fill_in_from_plans();
        }
        inconsistency
    }

    fn fill_in_from_plans(&mut self) {
        let planned = self.change.and_then(|change| change.after().extract(self.path)).filter(shape::is_shown);
        let later = self.later_value().filter(|later| planned.as_ref().is_none_or(|planned| planned.differs(later)));
        // The engine prints the elements of a set of blocks even if they are sensitive.
        let is_secret = planned.as_ref().is_some_and(Value::has_sensitive);
        let keep = |printed: &Value| if is_secret { printed.clone().into_sensitive() } else { printed.clone() };
        let (planned, actual) = match &self.error.problem {
            Problem::SetUncorrelated { side: Side::Planned, element } => {
                (Some(keep(element)), later.and_then(|later| closest::element(element, &later, planned.as_ref())))
            }
            Problem::SetUncorrelated { side: Side::Actual, element } => {
                (planned.and_then(|planned| closest::element(element, &planned, None)), Some(keep(element)))
            }
            _ => (
                if shape::is_shown(&self.planned) { Some(keep(&self.planned)) } else { planned },
                if shape::is_shown(&self.actual) { Some(keep(&self.actual)) } else { later },
            ),
        };
        let was_secret = self.is(Kind::SensitiveChanged);
        for (slot, value) in [(&mut self.planned, planned), (&mut self.actual, actual)] {
            if let Some(value) = value {
                *slot = if was_secret && !value.has_sensitive() { value.into_sensitive() } else { value };
            }
        }
    }

    /// What the second plan has where the error has its final value.
    pub fn later_value(&self) -> Option<Value> {
        let later = self.apply.later_change(self.address)?;
        let object = if self.during_apply() { later.after() } else { later.before() };
        object.extract(self.path).filter(shape::is_shown)
    }

    /// Whether the second plan has the very value that the error prints as the final one.
    pub fn is_borne_out(&self) -> bool {
        let Some(later) = self.later_value().filter(|later| !later.has_unknown()) else { return false };
        match &self.error.problem {
            Problem::ElementAppeared(step) => later.at(std::slice::from_ref(step)).is_some_and(shape::is_shown),
            Problem::ElementVanished(step) => later.at(std::slice::from_ref(step)).is_none(),
            problem => {
                let (_, printed) = problem.values();
                let has_count =
                    || self.counts().zip(later.as_list()).is_some_and(|((_, count), items)| items.len() == count);
                shape::is_shown(&printed) && !printed.differs(&later) || has_count()
            }
        }
    }

    /// The value at the path before the change, in the plan that failed.
    pub fn prior(&self) -> Option<&'a Value> {
        self.change?.before().at(self.path)
    }

    /// Whether the plan made during apply is what contradicts the saved one.
    pub fn during_apply(&self) -> bool {
        self.error.check == Check::FinalPlan
    }

    /// Whether the engine raised the error, as opposed to two plans differing in that way.
    pub fn is_reported(&self) -> bool {
        self.apply.history.has_failed(self.address)
    }

    pub fn after_apply(&self) -> bool {
        self.error.check == Check::ResultAfterApply
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.error.problem.kind() == Some(kind)
    }

    /// Whether the error is about what an attribute holds, so that a different input could explain it.
    pub fn is_about_content(&self) -> bool {
        !self.path.is_empty() && !self.is(Kind::BecameUnknown) && !self.actual.is_unknown()
    }

    /// How the number of elements or blocks changed, if that is the error.
    pub fn counts(&self) -> Option<(usize, usize)> {
        match self.error.problem {
            Problem::LengthChanged { planned, actual } | Problem::BlockCountChanged { planned, actual } => {
                Some((planned, actual))
            }
            _ => None,
        }
    }

    /// Whether the planned value could be, or hold, a copy of a blank one.
    pub fn may_hold_blank(&self) -> bool {
        let is_spelt_blank = |text: &str| text.contains("null") || text.contains("\"\"");
        let is_blank = |part: &Value| shape::is_blank(part) || part.as_str().is_some_and(is_spelt_blank);
        !shape::is_shown(&self.planned) || self.planned.any(&is_blank)
    }

    pub fn grew(&self) -> bool {
        self.is(Kind::ElementAppeared)
            || self.is(Kind::ObjectAppeared) && !self.path.is_empty()
            || self.counts().is_some_and(|(planned, actual)| actual > planned)
    }

    pub fn shrank(&self) -> bool {
        self.is(Kind::ElementVanished)
            || self.is(Kind::ObjectVanished) && !self.path.is_empty()
            || self.counts().is_some_and(|(planned, actual)| actual < planned)
    }

    pub fn configured(&self) -> &ConfiguredValue<'a> {
        self.configured.get_or_init(|| ConfiguredValue::of(self.apply, self.address, self.path))
    }

    /// Whether the value may come from anywhere, for all that the configuration says.
    pub fn has_untraced_input(&self) -> bool {
        match self.configured() {
            ConfiguredValue::Unseen => true,
            ConfiguredValue::Unset => self.may_be_dynamic_block(),
            set @ ConfiguredValue::Set { .. } => {
                set.local().is_some()
                    || set.sources().iter().any(|source| configured_value::is_unseen(self.apply, source))
            }
        }
    }

    pub fn may_be_dynamic_block(&self) -> bool {
        let is_in_list = self.path.iter().any(|step| matches!(step, Step::Index(_))) || self.counts().is_some();
        self.change.map_or(is_in_list, |change| configured_value::may_be_dynamic_block(self.apply, change, self.path))
    }

    /// Whether the configuration is seen to leave the attribute to the provider.
    pub fn is_computed(&self) -> bool {
        self.configured().is_unset() && !self.may_be_dynamic_block()
    }

    pub fn unknown_inputs(&self) -> &[Path] {
        let find =
            || self.change.map(|change| configured_value::unknown_inputs(self.apply, change)).unwrap_or_default();
        self.unknown_inputs.get_or_init(find)
    }

    /// Whether the plan shows that every input of the resource was known.
    pub fn had_only_known_inputs(&self) -> bool {
        self.change.is_some() && self.unknown_inputs().is_empty()
    }

    /// Whether the provider may have worked the value out from another that changed, so that it tells nothing itself.
    pub fn may_follow_from_another(&self) -> bool {
        let is_own_output = self.is_builtin() && names::first(self.path) == "output";
        self.during_apply()
            && !self.path.is_empty()
            && (self.is(Kind::BecameUnknown)
                || is_own_output
                || names::merged_from(names::first(self.path)).is_some()
                || self.is_computed())
    }

    /// Whether an update that became a replacement gives such an error, and the input may lack the one that says so.
    ///
    /// The new object has nothing of what the provider computed for the old one. A terminal shows only the last errors.
    pub fn may_follow_unseen_replacement(&self) -> bool {
        let is_lost = match &self.error.problem {
            Problem::BecameUnknown | Problem::BlockCountChanged { actual: 0, .. } => true,
            Problem::BecameNull { planned } => shape::is_blank(planned) || *planned == Value::Bool(false),
            Problem::WasNull { actual } => actual.is_unknown(),
            _ => false,
        };
        is_lost
            && self.during_apply()
            && self.is_reported()
            && !self.apply.history.has_progress()
            && self.change.is_none_or(|change| change.action == Action::Update)
            && !self.siblings.iter().any(|error| matches!(error.problem, Problem::ActionChanged { .. }))
    }

    /// Whether the error may be about any value inside an object. The engine hides all of one that holds a secret.
    pub fn may_hide_inner_value(&self) -> bool {
        let is_secret_itself = match self.planned.unmarked() {
            Value::Object(_) | Value::List(_) => false,
            Value::NotShown | Value::Unknown | Value::Null | Value::Masked(_) => {
                is_secret_name(names::last(self.path))
                    || KnownSchema::of(self.address.resource_type()).is_sensitive(self.path)
            }
            _ => true,
        };
        self.is(Kind::SensitiveChanged) && self.after_apply() && !is_secret_itself && !shape::is_shown(&self.actual)
    }

    /// For an error in a map of merged tags, the resource's own tags, unless the merged ones only follow those.
    pub fn own_tags(&self) -> Option<Path> {
        let own = Path::attribute(names::merged_from(names::first(self.path)).filter(|_| self.during_apply())?);
        self.siblings.iter().all(|error| !error.path.starts_with(&own)).then_some(own)
    }

    /// Whether it is a resource of the engine's own, which stores what it is given and calls no service.
    pub fn is_builtin(&self) -> bool {
        provider_name(self.apply.provider_of(self.address)) == "terraform"
    }

    pub fn symptom(&self) -> Symptom {
        let mut symptom =
            Symptom { planned: self.planned.clone(), actual: self.actual.clone(), ..Symptom::printed(self.error) };
        let Problem::SetUncorrelated { side, element } = &self.error.problem else {
            let is_borrowed = !shape::is_shown(&self.error.problem.values().1) && shape::is_shown(&self.actual);
            let detail = symptom.detail.take().or_else(|| is_borrowed.then(|| Detail::FinalFromReplan.words()));
            return Symptom { detail, ..symptom };
        };
        let prior = || closest::element(element, &self.change?.before().extract(self.path)?, None);
        let partner = match side {
            Side::Actual => shape::is_shown(&self.planned).then_some(Detail::ClosestInPlan),
            Side::Planned if shape::is_shown(&self.actual) => Some(Detail::ClosestInReplan),
            Side::Planned => prior().map(|prior| {
                (symptom.actual, symptom.actual_is_prior) = (prior, true);
                Detail::ClosestBefore
            }),
        };
        Symptom { detail: partner.map(Detail::words).or(symptom.detail.take()), ..symptom }
    }
}
