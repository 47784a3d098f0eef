//! Whether a change of plan A was applied before plan B was made.

use crate::model::{Action, Sides, Value};

/// Whether B starts from A's result. The two are known to start from different states.
pub fn was_applied(planned: Action, a: &Sides, replanned: Action, b: &Sides) -> bool {
    match planned {
        Action::Create => !b.before.is_null(),
        Action::Delete | Action::Forget => b.before.is_null(),
        _ if !planned.is_replanned() || b.before.is_null() => false,
        _ => {
            let mut tally = Tally::default();
            tally.count(Some(&a.before), Some(&a.after), Some(&b.before));
            if tally.reached + tally.stayed > 0 {
                return tally.reached >= tally.stayed;
            }
            // Only unknown or unexpected values moved, as they also do through drift. Then B would repeat the change.
            let has_new_id = a.before.get("id").zip(b.before.get("id")).is_some_and(|(old, new)| old.differs(new));
            tally.moved > 0 && (replanned != planned || has_new_id || !repeats(a, b))
        }
    }
}

fn repeats(a: &Sides, b: &Sides) -> bool {
    !a.after.differs(&b.after)
}

/// What became of the values that A meant to change.
#[derive(Default)]
struct Tally {
    /// As planned.
    reached: usize,
    /// As before, though another value was planned.
    stayed: usize,
    /// Different from before, and planned as unknown or as something else.
    moved: usize,
}

impl Tally {
    fn count(&mut self, before: Option<&Value>, planned: Option<&Value>, found: Option<&Value>) {
        if !differ(before, planned) || found.map(Value::unmarked) == Some(&Value::NotShown) {
            return;
        }
        match [before, planned, found].map(|side| side.map(Value::unmarked)) {
            [Some(Value::Object(before)), Some(Value::Object(planned)), Some(Value::Object(found))] => {
                before.zip(planned).for_each(|(name, before, planned)| self.count(before, planned, found.get(name)));
            }
            // Plan text gives JSON as a structure if it hides a part of it, and the other plan may have the string.
            sides
                if sides.iter().flatten().any(|side| side.hides_some())
                    && sides.into_iter().any(|side| document(side).is_some()) =>
            {
                let parsed = sides.map(document);
                let [before, planned, found] = [0, 1, 2].map(|at| parsed[at].as_ref().or(sides[at]));
                self.count(before, planned, found);
            }
            [Some(Value::List(before)), Some(Value::List(planned)), Some(Value::List(found))]
                if before.items.len() == planned.items.len() && planned.items.len() == found.items.len() =>
            {
                for ((before, planned), found) in before.items.iter().zip(&planned.items).zip(&found.items) {
                    self.count(Some(before), Some(planned), Some(found));
                }
            }
            _ if !differ(planned, found) => self.reached += 1,
            _ if differ(before, found) => self.moved += 1,
            _ => self.stayed += usize::from(!planned.is_some_and(Value::has_unknown)),
        }
    }
}

fn document(side: Option<&Value>) -> Option<Value> {
    Value::embedded_in(side?.as_str()?)
}

/// Providers swap null and empty values freely, so that is no sign of an apply.
fn differ(left: Option<&Value>, right: Option<&Value>) -> bool {
    let filled = |side: Option<&'_ Value>| side.is_some_and(|value| !value.is_unset());
    match (left, right) {
        (Some(left), Some(right)) if filled(Some(left)) || filled(Some(right)) => left.differs(right),
        _ => filled(left) || filled(right),
    }
}
