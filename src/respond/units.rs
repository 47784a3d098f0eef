//! The units of a section, and what each of them changes.

use std::collections::BTreeMap;

use super::Responder;
use crate::model::quote::visible;
use crate::protocol::{Section, UnitNode, Verb};

impl Responder {
    /// The one with the most drastic change first. Empty unless there are several.
    pub fn units(&self, section: Section) -> Vec<UnitNode> {
        let names = self.report.units();
        let node = |(unit, counts): (usize, BTreeMap<_, _>)| UnitNode {
            name: visible(names[unit].as_str()),
            counts: counts.into_iter().collect(),
        };
        self.ranked_units(section).into_iter().map(node).collect()
    }

    /// For each of the report's units, its place in a list.
    pub(super) fn unit_ranks(&self, section: Section) -> Vec<usize> {
        let mut ranks = vec![0; self.report.units().len()];
        self.ranked_units(section).into_iter().enumerate().for_each(|(rank, (unit, _))| ranks[unit] = rank);
        ranks
    }

    /// Each unit's position in the report, with the number of its items for each verb.
    fn ranked_units(&self, section: Section) -> Vec<(usize, BTreeMap<Verb, usize>)> {
        let count @ 2.. = self.report.units().len() else { return Vec::new() };
        let mut units: Vec<_> = (0..count).map(|unit| (unit, BTreeMap::new())).collect();
        for (id, verb) in self.report.verbs(section).filter(|(_, verb)| *verb != Verb::Unchanged) {
            if let Some(unit) = self.report.unit_of(id) {
                *units[unit].1.entry(verb).or_default() += 1;
            }
        }
        units.sort_by_key(|(_, counts)| counts.keys().next().copied().unwrap_or(Verb::Unchanged));
        units
    }
}
