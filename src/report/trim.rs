//! Cuts a report down to what is shared.

use std::rc::Rc;

use super::mentions::{Mention, Mentions};
use super::{Difference, Report, Scope};
use crate::model::{Change, Step, Value};

impl Report {
    /// Drops the items that are not shared, and counts them.
    pub(super) fn listing(mut self, scope: Scope, mentions: &Mentions) -> Self {
        let is_involved = |change: &Change| !mentions.of(change.unit.as_ref(), &change.address).is_empty();
        for plan in &mut self.plans {
            plan.unchanged += drop_unless(Rc::make_mut(&mut plan.resources), |it| !it.is_idle() || is_involved(it));
        }
        if scope == Scope::All {
            return self;
        }
        self.scope = scope;
        for plan in &mut self.plans {
            // The causes name the changes that are left out.
            (plan.causes, plan.moves, plan.source_edits, plan.unexplained) = Default::default();
            Rc::make_mut(&mut plan.resources).iter_mut().for_each(|change| change.why = None);
            plan.left_out += plan.lists_mut().map(|changes| drop_unless(changes, is_involved)).iter().sum::<usize>();
        }
        if let Some(comparison) = &mut self.comparison {
            let is_involved = |it: &Difference| !mentions.of(it.unit.as_ref(), &it.address).is_empty();
            comparison.left_out +=
                comparison.lists_mut().map(|all| drop_unless(all, is_involved)).iter().sum::<usize>();
        }
        self
    }

    /// Keeps the list of resources the same, whichever findings the inputs allow.
    pub(super) fn set_involved_apart(&mut self) {
        for plan in &mut self.plans {
            plan.involved.extend(Rc::make_mut(&mut plan.resources).extract_if(.., |change| change.is_idle()));
        }
    }

    /// Keeps of each object only what changes, and what a finding speaks of.
    pub(super) fn trim_values(&mut self, mentions: &Mentions) {
        for plan in &mut self.plans {
            for change in Rc::make_mut(&mut plan.resources).iter_mut().chain(&mut plan.involved).chain(&mut plan.drift)
            {
                let mentioned = mentions.of(change.unit.as_ref(), &change.address);
                trim_changes(vec![change], mentioned);
            }
        }
        for Difference { unit, address, a, b, .. } in
            self.comparison.iter_mut().flat_map(|comparison| &mut comparison.resources)
        {
            trim_changes(a.iter_mut().chain(b).collect(), mentions.of(unit.as_ref(), address));
        }
    }
}

/// Returns how many were dropped.
fn drop_unless<T>(items: &mut Vec<T>, keep: impl Fn(&T) -> bool) -> usize {
    let before = items.len();
    items.retain(keep);
    before - items.len()
}

fn trim_changes(changes: Vec<&mut Change>, mentions: &[Mention]) {
    let mentioned = mentions.iter().map(|it| &it.path);
    let forcing = changes.iter().flat_map(|change| &change.replace_paths);
    // The two sides of a marked value may look alike.
    let marked = changes.iter().flat_map(|change| change.edits.marked_paths());
    let paths: Vec<_> = mentioned.chain(forcing).cloned().chain(marked).collect();
    let wanted = paths.iter().map(|path| &path[..]).filter(|path| !path.is_empty()).collect::<Vec<_>>();
    trim(changes.into_iter().flat_map(|change| change.values.sides_mut()).collect(), &wanted);
}

/// Drops the attributes on which all sides agree. Those that are not objects, such as the null before a create, agree
/// with any attribute that is not set.
fn trim(mut sides: Vec<&mut Value>, wanted: &[&[Step]]) {
    let objects = sides.iter().filter_map(|side| side.as_object());
    let mut names = objects.flat_map(|object| object.iter().map(|(name, _)| name.to_owned())).collect::<Vec<_>>();
    names.sort();
    names.dedup();
    names.retain(|name| {
        let step = Step::named(name);
        let below = wanted.iter().filter(|path| path[0] == step).map(|path| &path[1..]).collect::<Vec<_>>();
        let values = sides.iter().map(|side| side.get(name).filter(|value| !value.is_unset())).collect::<Vec<_>>();
        if below.is_empty() && values.iter().all(|value| *value == values[0]) {
            return false;
        }
        if !below.iter().any(|path| path.is_empty()) && values.iter().all(Option::is_some) {
            trim(sides.iter_mut().filter_map(|side| attribute_mut(side, name)).collect(), &below);
        }
        true
    });
    for side in sides {
        if let Value::Object(object) = side {
            let kept = object.iter().filter(|(name, _)| names.binary_search_by(|kept| kept.as_str().cmp(name)).is_ok());
            let mut trimmed = object.with_entries(kept.map(|(name, value)| (name, value.clone())));
            // An attribute that only another side has must not come to look hidden on this one.
            trimmed.partial |= trimmed.len() < object.len() && trimmed.len() == names.len();
            *object = trimmed;
        }
    }
}

fn attribute_mut<'a>(value: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    if let Value::Object(object) = value { object.get_mut(name) } else { None }
}
