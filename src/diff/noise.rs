//! Differences that are known to be harmless.

use super::align::Order;
use crate::hash::HashMap;
use crate::model::{Step, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Noise {
    NullOrEmpty,
    Reordered,
    /// The attribute exists on one side only.
    SchemaChange,
    /// The text differs, but not the JSON or the decoded content in it.
    Reformatted,
}

/// The lists in JSON documents whose order means nothing. Each row has the name of the attribute that holds the
/// document, and then the keys that lead to the list. `*` is any name.
const UNORDERED: [&[&str]; 15] = [
    // AWS policies.
    &["*", "Statement"],
    &["*", "Statement", "Action"],
    &["*", "Statement", "NotAction"],
    &["*", "Statement", "Resource"],
    &["*", "Statement", "NotResource"],
    &["*", "Statement", "Principal", "*"],
    &["*", "Statement", "NotPrincipal", "*"],
    &["*", "Statement", "Condition", "*", "*"],
    // Google Cloud policies.
    &["policy_data", "bindings"],
    &["policy_data", "bindings", "members"],
    // ECS and Batch containers.
    &["container_definitions", "environment"],
    &["container_definitions", "secrets"],
    &["container_properties", "environment"],
    // EventBridge rules.
    &["event_pattern", "source"],
    &["event_pattern", "detail-type"],
];

/// A place inside a JSON document, as far as [`UNORDERED`] cares.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DocumentPlace {
    /// For each row, whether it starts with the names so far.
    fits: [bool; UNORDERED.len()],
    names: usize,
}

impl DocumentPlace {
    /// The top of the document that the attribute at `step` holds.
    pub fn root(step: &Step) -> Self {
        Self { fits: [true; UNORDERED.len()], names: 0 }.under(step.name().unwrap_or_default())
    }

    pub fn under(mut self, name: &str) -> Self {
        for (fits, row) in self.fits.iter_mut().zip(UNORDERED) {
            *fits &= row.get(self.names).is_some_and(|known| *known == "*" || *known == name);
        }
        Self { names: self.names + 1, ..self }
    }

    pub fn order(self) -> Order {
        let is_listed = self.fits.into_iter().zip(UNORDERED).any(|(fits, row)| fits && row.len() == self.names);
        if is_listed { Order::Free } else { Order::Matters }
    }
}

/// Whether entries of one name, as an environment may have, end in another one on each side. The last of them wins.
pub(super) fn changes_winner(left: &[Value], right: &[Value]) -> bool {
    fn by_name(entries: &[Value]) -> HashMap<&Value, Vec<&Value>> {
        let mut groups = HashMap::<_, Vec<_>>::default();
        for (name, entry) in entries.iter().filter_map(|entry| Some((entry.get("name")?, entry))) {
            groups.entry(name).or_default().push(entry);
        }
        groups
    }
    let right = by_name(right);
    by_name(left).iter().any(|(name, ours)| {
        right.get(name).is_some_and(|theirs| ours.len().max(theirs.len()) > 1 && ours.last() != theirs.last())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(names: &[&str]) -> Order {
        names[1..].iter().fold(DocumentPlace::root(&Step::named(names[0])), |place, name| place.under(name)).order()
    }

    #[test]
    fn only_the_listed_places_are_unordered() {
        assert_eq!(order(&["assume_role_policy", "Statement", "Principal", "AWS"]), Order::Free);
        assert_eq!(order(&["container_definitions", "environment"]), Order::Free);
        assert_eq!(order(&["container_definitions", "dnsServers"]), Order::Matters);
        assert_eq!(order(&["container_definitions"]), Order::Matters);
        assert_eq!(order(&["settings", "environment"]), Order::Matters);
        assert_eq!(order(&["definition", "States", "Statement"]), Order::Matters);
    }
}
