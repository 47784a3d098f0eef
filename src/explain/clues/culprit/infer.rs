//! Where to look for a culprit that no reference leads to.

use super::{MAX_LEAVES, Search, Suspect, Tie, can_change};
use crate::explain::clues::{prefilter, shape};
use crate::model::{Action, Address, Change, Operation, Path, RelevantAttribute, Stage};

/// How many resources are examined for each reason to suspect one.
const MAX_SUSPECTS: usize = 24;

impl Search<'_, '_> {
    /// Widens the search, from what an index answers to what takes a pass over the plan, until it finds a firm culprit.
    pub(super) fn infer(&mut self) {
        let (inconsistency, apply) = (self.inconsistency, self.inconsistency.apply);
        let lost = self.lost_words();
        let movers = lost.iter().flat_map(|word| apply.history.movers_from(word));
        self.examine_whole(movers.take(MAX_SUSPECTS).cloned().collect());
        if self.is_settled() || !inconsistency.is_reported() {
            return;
        }
        let recorded = apply.tracer.map(|tracer| tracer.recorded_sources(inconsistency.address)).unwrap_or_default();
        let recorded = recorded.into_iter().filter(|source| apply.change(source).is_some_and(is_update));
        self.examine_whole(recorded.take(MAX_SUSPECTS).collect());
        if self.is_settled() || !apply.may_search() {
            return;
        }
        let relevant = apply.tracer.iter().flat_map(|tracer| tracer.plan.relevant_attributes.iter());
        let relevant = relevant.filter(|attribute| apply.change(&attribute.resource).is_some_and(can_change));
        for RelevantAttribute { resource, path } in relevant.take(MAX_SUSPECTS * 4) {
            self.examine_part(resource, path, Tie::Relevant);
        }
        self.examine_whole(self.updated(lost.iter().max_by_key(|word| word.len())));
    }

    /// A few each of the resources that moved, that hold `word`, that are planned as updates, and that are logged as such.
    fn updated(&self, word: Option<&String>) -> Vec<Address> {
        let apply = self.inconsistency.apply;
        let updates = || apply.changes().filter(|change| is_update(change));
        let holders = word.into_iter().flat_map(|word| updates().filter(|change| prefilter::may_mention(change, word)));
        let planned = holders.take(MAX_SUSPECTS).chain(updates().take(MAX_SUSPECTS)).map(|change| &change.address);
        let records = || apply.history.records.iter();
        let movers = records().filter(|record| record.has_moves()).take(MAX_SUSPECTS);
        let logged = records().filter(|record| record.has(Operation::Modify, Stage::Complete)).take(MAX_SUSPECTS);
        movers.chain(logged).map(|record| record.address).chain(planned).cloned().collect()
    }

    /// The runs of the planned text that the final text lacks.
    fn lost_words(&self) -> Vec<String> {
        let words = self.planned.words().filter(|word| shape::is_distinctive(word)).take(MAX_LEAVES);
        words.filter(|word| self.actual.count(word) == 0).map(str::to_owned).collect()
    }

    fn examine_whole(&mut self, mut addresses: Vec<Address>) {
        addresses.sort();
        addresses.dedup();
        for address in &addresses {
            self.examine_part(address, &Path::default(), Tie::Values);
        }
    }

    fn examine_part(&mut self, address: &Address, scope: &Path, tie: Tie) {
        let inconsistency = self.inconsistency;
        let is_recorded =
            inconsistency.apply.tracer.is_some_and(|tracer| tracer.recorded_dependency(inconsistency.address, address));
        let via = inconsistency.configured().local().map(std::slice::from_ref).unwrap_or_default();
        self.examine(&Suspect { address, scope, via, tie: if is_recorded { Tie::State } else { tie } });
    }
}

fn is_update(change: &Change) -> bool {
    change.action == Action::Update
}
