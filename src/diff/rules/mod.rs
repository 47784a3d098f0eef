//! The rules by which the engine decides that a final plan, or a result, contradicts what was planned.

mod blocks;
mod sets;
mod values;

use super::Violation;
use crate::limits::LimitsHit;
use crate::model::{Action, Block, Path, Problem, Step, Type, Value};

/// What is known of a resource's types.
#[derive(Clone, Copy)]
pub enum Types<'a> {
    Schema(&'a Block),
    /// Attributes are taken to be statically typed, arrays to be lists and objects to be maps.
    Guessed,
    /// The same guesses, for a resource that is known to have attributes of any type.
    GuessedDynamic,
}

pub fn check_action(planned: Action, actual: Action) -> Option<Violation> {
    let is_allowed = planned == actual
        || (planned == Action::Update && actual == Action::NoOp)
        || (planned.replaces() && actual == Action::Create);
    let problem = Problem::ActionChanged { planned, actual };
    (!is_allowed).then_some(Violation { path: Path::default(), problem, certain: true })
}

/// One violation for each error that the engine would report.
pub fn check_object(planned: &Value, actual: &Value, types: Types<'_>, limits: &LimitsHit) -> Vec<Violation> {
    let maybe_dynamic = matches!(types, Types::GuessedDynamic);
    let mut checker = Checker { path: Path::default(), found: Vec::new(), maybe_dynamic, limits };
    let context = Context { certain: true, sensitive: false }.within(planned, actual);
    if let Types::Schema(block) = types {
        checker.block(block, planned, actual, context);
    } else if checker.both_exist(planned, actual, context) {
        let attributes =
            planned.as_object().zip(actual.as_object()).into_iter().flat_map(|(left, right)| left.zip(right));
        for (name, planned, actual) in attributes {
            // An attribute that only one side has comes from another provider version, which no apply can meet.
            if let (Some(planned), Some(actual)) = (planned, actual) {
                checker.at(Step::named(name), |checker| {
                    checker.attribute(&Type::Unspecified, false, planned, actual, context);
                });
            }
        }
    }
    checker.found
}

struct Checker<'a> {
    path: Path,
    found: Vec<Violation>,
    maybe_dynamic: bool,
    limits: &'a LimitsHit,
}

/// What holds for everything below a place.
#[derive(Clone, Copy)]
struct Context {
    certain: bool,
    /// A mark above covers these values.
    sensitive: bool,
}

impl Context {
    fn certain_if(self, holds: bool) -> Self {
        Self { certain: self.certain && holds, ..self }
    }

    fn within(self, planned: &Value, actual: &Value) -> Self {
        let is_marked = |value| matches!(value, &Value::Sensitive(_));
        Self { sensitive: self.sensitive || is_marked(planned) || is_marked(actual), ..self }
    }

    /// A copy of `value` for a violation, which keeps any mark that covered it.
    fn copy(self, value: &Value) -> Value {
        if self.sensitive { value.clone().into_sensitive() } else { value.clone() }
    }
}

impl Checker<'_> {
    fn at(&mut self, step: Step, check: impl FnOnce(&mut Self)) {
        self.path.push(step);
        check(self);
        self.path.pop();
    }

    fn report(&mut self, problem: Problem, context: Context) {
        self.found.push(Violation { path: self.path.clone(), problem, certain: context.certain });
    }

    /// What `check` would report, without reporting it.
    fn trial(&mut self, check: impl FnOnce(&mut Self)) -> Vec<Violation> {
        let before = self.found.len();
        check(self);
        self.found.split_off(before)
    }

    /// Reports an object that is there on one side only.
    fn both_exist(&mut self, planned: &Value, actual: &Value, context: Context) -> bool {
        match (planned.unmarked(), actual.unmarked()) {
            (Value::Null, Value::Null) | (Value::NotShown | Value::Unknown, _) | (_, Value::NotShown) => {}
            (Value::Null, _) => self.report(Problem::ObjectAppeared, context),
            (_, Value::Null) => self.report(Problem::ObjectVanished, context),
            _ => return true,
        }
        false
    }

    /// A secret anywhere in an attribute makes all of its errors one, which names no value.
    fn attribute(&mut self, kind: &Type, is_secret: bool, planned: &Value, actual: &Value, context: Context) {
        let errors = self.trial(|checker| checker.value(kind, planned, actual, context));
        if errors.is_empty() || !(is_secret || planned.has_sensitive() || actual.has_sensitive()) {
            return self.found.extend(errors);
        }
        // A block would have been judged one inner attribute at a time.
        let maybe_block = matches!(kind, Type::Unspecified) && [planned, actual].into_iter().any(values::holds_objects);
        let is_certain = !maybe_block && errors.iter().any(|error| error.certain);
        self.report(Problem::SensitiveChanged, context.certain_if(is_certain));
    }
}
