//! Indexes of the resources that may have changed a value, for errors whose source no reference shows.

use std::cell::OnceCell;

use super::apply::Apply;
use super::text_index::TextIndex;
use super::{configured_value, knowledge, names, shape, stale_values};
use crate::hash::HashMap;
use crate::model::{Action, Address, Change, Operation, Path, RelevantAttribute, Stage, Value};

/// Each index is built on first use, and serves all the errors of an apply.
pub struct Suspects<'a> {
    apply: &'a Apply<'a>,
    by_value: OnceCell<TextIndex<Address>>,
    by_edit: OnceCell<TextIndex<Edit>>,
    with_revision: OnceCell<Vec<Address>>,
    relevant: OnceCell<Vec<RelevantAttribute>>,
}

/// A top-level text that an update changes. It is filed under its old value.
pub struct Edit {
    pub address: Address,
    pub attribute: String,
    pub new: String,
}

impl<'a> Suspects<'a> {
    pub fn new(apply: &'a Apply<'a>) -> Self {
        let (by_value, by_edit, with_revision, relevant) = Default::default();
        Self { apply, by_value, by_edit, with_revision, relevant }
    }

    /// The resources by the values that they computed or are seen to have changed.
    ///
    /// Those are the planned values. With only a later plan, they are the ones that the apply left.
    pub fn by_value(&self) -> &TextIndex<Address> {
        self.by_value.get_or_init(|| {
            let records = self.apply.history.records.iter();
            let moves: Vec<_> = records.map(|record| (record.address, record.moves())).collect();
            let mut filed = Vec::new();
            for (address, moves) in &moves {
                filed.extend(
                    moves.iter().filter_map(|moved| Some((shape::scalar_text(&moved.was)?, (*address).clone()))),
                );
            }
            // Thousands of resources have the same few names of attributes.
            let mut volatile: HashMap<String, bool> = HashMap::default();
            for address in self.updated() {
                let planned = self.apply.change(address).map(Change::after);
                let Some(object) = planned.or_else(|| Some(self.apply.later_change(address)?.before())) else {
                    continue;
                };
                let effects = knowledge::changed_by_update(self.apply, address);
                let mut is_prone = |path: &Path| {
                    let name = names::last(path);
                    if !volatile.contains_key(name) {
                        volatile.insert(name.to_owned(), names::is_volatile(name));
                    }
                    volatile[name] || effects.iter().any(|effect| effect.is_about(path))
                };
                object.for_each_leaf(&mut |path, value| {
                    if let Some(text) = shape::scalar_text(value)
                        && (shape::is_distinctive(text) || is_prone(path))
                        && configured_value::is_configured(self.apply, address, path) != Some(true)
                    {
                        filed.push((text, address.clone()));
                    }
                });
            }
            filed.into_iter().collect()
        })
    }

    /// The edits of the updates that may have run. Numbers are left out, since they turn up anywhere by chance.
    pub fn by_edit(&self) -> &TextIndex<Edit> {
        let text = |value: Option<&'a Value>| value?.as_str().filter(|text| !shape::is_integer(text));
        let edits = |address: &'a Address| {
            let change = self.apply.change(address)?;
            let attributes = change.before().as_object()?.zip(change.after().as_object()?);
            Some(attributes.filter_map(move |(attribute, old, new)| {
                let (old, new) = text(old).zip(text(new)).filter(|(old, new)| old != new)?;
                Some((old, Edit { address: address.clone(), attribute: attribute.into(), new: new.into() }))
            }))
        };
        self.by_edit.get_or_init(|| self.updated().filter_map(edits).flatten().collect())
    }

    /// The updated resources whose type is known to raise a revision.
    pub fn with_revision(&self) -> &[Address] {
        let has_revision =
            |address: &&Address| knowledge::ever_changed_by_update(address.resource_type()).any(names::is_revision);
        self.with_revision.get_or_init(|| self.updated().filter(has_revision).cloned().collect())
    }

    /// Of the attributes that the plan lists as feeding its changes, those that are apt to change unannounced.
    pub fn relevant(&self) -> &[RelevantAttribute] {
        let apply = self.apply;
        let is_prone = |RelevantAttribute { resource, path }: &&RelevantAttribute| {
            let Some(change) = apply.change(resource).filter(|change| change.action.is_replanned()) else {
                return false;
            };
            let is_stale = || !stale_values::of(apply, change, |name| name == names::first(path)).is_empty();
            apply.history.moves_of(resource).iter().any(|moved| moved.path.overlaps(path))
                || change.after().at(path).is_some_and(|value| value.any(&shape::is_blank))
                || change.action == Action::Update && is_stale()
        };
        let listed = apply.tracer.into_iter().flat_map(|tracer| tracer.plan.relevant_attributes.iter());
        self.relevant.get_or_init(|| listed.filter(is_prone).cloned().collect())
    }

    /// The updates that may have run: those of the plan, and those that only the log tells of.
    fn updated(&self) -> impl Iterator<Item = &'a Address> + use<'a> {
        let apply = self.apply;
        let logged = apply.history.records.iter().filter(|record| record.has(Operation::Modify, Stage::Complete));
        let unplanned = logged.map(|record| record.address).filter(|address| apply.change(address).is_none());
        apply.updates().map(|change| &change.address).chain(unplanned).filter(|address| apply.may_have_run(address))
    }
}
