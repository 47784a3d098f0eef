//! Makes two changes comparable when at least one of them is from plan text.

use super::applied::was_applied;
use super::complete::complete;
use super::printed::{Omitted, respell};
use crate::limits::LimitsHit;
use crate::model::{Change, Edits, Value, Values};

pub struct Reconciled {
    /// A and B.
    pub changes: [Change; 2],
    /// B starts from A's result.
    pub applied: bool,
}

impl Reconciled {
    /// Whether only one plan changes a value whose change cannot be seen, such as a secret.
    pub fn differs_unseen(&self) -> bool {
        Edits::between(&self.changes[0].edits, &self.changes[1].edits).changes()
    }
}

pub fn reconcile([a, b]: [&Change; 2], are_text: [bool; 2], limits: &LimitsHit) -> Reconciled {
    let fill = |change: &Change, is_text: bool, other: &Change| match (is_text, change.has_gaps) {
        (false, _) => change.clone(),
        (true, false) => complete(change, other, limits),
        // What could not be read may have changed, so nothing stands in for it.
        (true, true) => respelt(change, [other.before(), other.after()]),
    };
    let ours = fill(a, are_text[0], b);
    let theirs = fill(b, are_text[1], &ours);
    if ours.before().differs(theirs.before()) {
        // The two do not start from one state. B may start from A's result, which only what they show can tell.
        let a = if are_text[0] { respelt(a, [b.before(), b.before()]) } else { a.clone() };
        let b = if are_text[1] { respelt(b, [a.after(), a.after()]) } else { b.clone() };
        if was_applied(a.action, a.values.sides(), b.action, b.values.sides()) {
            return Reconciled { changes: [a, b], applied: true };
        }
    }
    Reconciled { changes: [ours, theirs], applied: false }
}

fn respelt(text: &Change, [before, after]: [&Value; 2]) -> Change {
    let side = |printed, exact| respell(printed, exact, Omitted::Unknown);
    Change { values: Values::new(side(text.before(), before), side(text.after(), after)), ..text.clone() }
}
