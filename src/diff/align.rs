//! Pairs the elements of two lists, so that one inserted element is one difference.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, Token};

use crate::hash::HashMap;
use crate::limits::{Limit, LimitsHit};
use crate::model::Value;

/// Fields that name an element: of IAM statements, container definitions, environment variables and tags.
const IDENTITIES: [&str; 5] = ["Sid", "name", "Name", "key", "Key"];

/// A position on the left and one on the right.
pub type Anchor = (usize, usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pair {
    /// One of the pairs that the alignment started from.
    Anchored(usize, usize),
    /// Two of the other elements, in the same place among their neighbours.
    Matched(usize, usize),
    /// Two of the other elements, in different places.
    Moved(usize, usize),
    Removed(usize),
    Added(usize),
}

impl Pair {
    pub fn positions(self) -> [Option<usize>; 2] {
        match self {
            Self::Anchored(left, right) | Self::Matched(left, right) | Self::Moved(left, right) => {
                [Some(left), Some(right)]
            }
            Self::Removed(left) => [Some(left), None],
            Self::Added(right) => [None, Some(right)],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// An element that only moves is removed in one place, and added in another.
    Matters,
    Free,
}

/// The stretches in which two sequences differ: what is removed, and what is added in its place.
pub fn hunks<T: Hash + Eq>(left: impl Iterator<Item = T>, right: impl Iterator<Item = T>) -> Vec<[Range<usize>; 2]> {
    let (mut tokens, mut count) = (HashMap::default(), 0);
    tokens.reserve(left.size_hint().0);
    let mut intern = |item| {
        *tokens.entry(item).or_insert_with(|| {
            count += 1;
            Token(count - 1)
        })
    };
    let (left, right): (Vec<_>, Vec<_>) = (left.map(&mut intern).collect(), right.map(&mut intern).collect());
    drop(tokens);
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &left, &right, count);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| [widen(hunk.before), widen(hunk.after)]).collect()
}

/// The equal elements that two lists have in the same order.
pub fn equal_elements(left: &[Value], right: &[Value], limits: &LimitsHit) -> Vec<Anchor> {
    if let ([_], [_]) = (left, right) {
        return vec![(0, 0)];
    }
    let hunks = hunks(left.iter(), right.iter());
    let (mut anchors, mut done, mut edits) = (Vec::with_capacity(left.len().min(right.len())), (0, 0), 0);
    for [removed, added] in hunks {
        anchors.extend((done.0..removed.start).zip(done.1..));
        done = (removed.end, added.end);
        edits += removed.len().min(added.len());
    }
    anchors.extend((done.0..left.len()).zip(done.1..));
    limits.allows(Limit::ExactAlignment, edits);
    anchors
}

/// Finds partners for the elements between the anchors, which must be in order. The pairs follow the right list.
pub fn align(left: &[Value], right: &[Value], anchors: &[Anchor], order: Order, limits: &LimitsHit) -> Vec<Pair> {
    let mut matcher = Matcher { left, right, partners: vec![None; right.len()], is_taken: vec![false; left.len()] };
    anchors.iter().for_each(|&(ours, theirs)| matcher.pair(ours, theirs));
    matcher.pair_equal(order);
    let starts = [(0, 0)].into_iter().chain(anchors.iter().map(|&(ours, theirs)| (ours + 1, theirs + 1)));
    let ends = anchors.iter().copied().chain([(left.len(), right.len())]);
    let gaps = starts.zip(ends).map(|(start, end)| [start.0..end.0, start.1..end.1]);
    if !IDENTITIES.iter().any(|field| matcher.pair_by_identity(field)) {
        gaps.clone().for_each(|gap| matcher.pair_neighbours(gap, limits));
    }
    matcher.into_pairs(gaps, order)
}

/// For each element on the left, the position of the one on the right that it is most like.
pub fn counterparts(left: &[Value], right: &[Value]) -> Vec<Option<usize>> {
    let (limits, mut found) = (LimitsHit::default(), vec![None; left.len()]);
    let pairs = align(left, right, &equal_elements(left, right, &limits), Order::Free, &limits);
    for [ours, theirs] in pairs.into_iter().map(Pair::positions) {
        ours.into_iter().for_each(|at| found[at] = theirs);
    }
    found
}

struct Matcher<'a> {
    left: &'a [Value],
    right: &'a [Value],
    /// For each element on the right, its partner on the left.
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Matcher<'_> {
    fn pair(&mut self, ours: usize, theirs: usize) {
        (self.partners[theirs], self.is_taken[ours]) = (Some(ours), true);
    }

    /// The positions in these ranges that have no partner yet.
    fn unpaired(&self, [left, right]: [Range<usize>; 2]) -> [Vec<usize>; 2] {
        [left.filter(|&at| !self.is_taken[at]).collect(), right.filter(|&at| self.partners[at].is_none()).collect()]
    }

    fn all_unpaired(&self) -> [Vec<usize>; 2] {
        self.unpaired([0..self.left.len(), 0..self.right.len()])
    }

    /// Where order matters, a line or a number that only moves says as much beside whatever takes its place.
    fn pair_equal(&mut self, order: Order) {
        let [removed, added] = self.all_unpaired();
        let mut positions: HashMap<&Value, Vec<usize>> = HashMap::default();
        for at in removed.into_iter().rev().filter(|&at| order == Order::Free || self.left[at].as_object().is_some()) {
            positions.entry(&self.left[at]).or_default().push(at);
        }
        for theirs in added {
            if let Some(ours) = positions.get_mut(&self.right[theirs]).and_then(Vec::pop) {
                self.pair(ours, theirs);
            }
        }
    }

    /// False if the field does not tell the unpaired elements apart.
    fn pair_by_identity(&mut self, field: &str) -> bool {
        let [removed, added] = self.all_unpaired();
        let Some((ours, theirs)) = named(field, self.left, removed).zip(named(field, self.right, added)) else {
            return false;
        };
        for (name, theirs) in theirs {
            ours.get(name).into_iter().for_each(|&ours| self.pair(ours, theirs));
        }
        true
    }

    /// Gives each removed object the added one that it has most in common with. Other values are paired in order.
    fn pair_neighbours(&mut self, gap: [Range<usize>; 2], limits: &LimitsHit) {
        let [removed, added] = self.unpaired(gap);
        let are_objects = removed.first().is_some_and(|&at| self.left[at].as_object().is_some());
        if !are_objects || !limits.allows(Limit::SimilarElements, removed.len().saturating_mul(added.len())) {
            return removed.into_iter().zip(added).for_each(|(ours, theirs)| self.pair(ours, theirs));
        }
        let candidates = removed.iter().flat_map(|&ours| added.iter().map(move |&theirs| (ours, theirs)));
        let mut candidates: Vec<_> =
            candidates.map(|(ours, theirs)| (likeness(&self.left[ours], &self.right[theirs]), ours, theirs)).collect();
        candidates.sort_by_key(|&(likeness, ..)| std::cmp::Reverse(likeness));
        for (likeness, ours, theirs) in candidates {
            if likeness > 0 && !self.is_taken[ours] && self.partners[theirs].is_none() {
                self.pair(ours, theirs);
            }
        }
    }

    fn into_pairs(mut self, gaps: impl Iterator<Item = [Range<usize>; 2]>, order: Order) -> Vec<Pair> {
        let mut along_right = Vec::with_capacity(self.right.len());
        for [left, right] in gaps {
            let mut in_place = left.clone();
            along_right.extend(right.clone().map(|theirs| match self.partners[theirs] {
                None => Pair::Added(theirs),
                Some(ours) if in_place.contains(&ours) => {
                    in_place.start = ours + 1;
                    Pair::Matched(ours, theirs)
                }
                Some(ours) if order == Order::Matters && self.left[ours] == self.right[theirs] => {
                    self.is_taken[ours] = false;
                    Pair::Added(theirs)
                }
                Some(ours) => Pair::Moved(ours, theirs),
            }));
            along_right.extend((right.end < self.right.len()).then_some(Pair::Anchored(left.end, right.end)));
        }
        drop(self.partners);
        // What is removed comes before what is added in its place.
        let mut removed = (0..self.left.len()).filter(|&at| !self.is_taken[at]).peekable();
        let mut pairs = Vec::with_capacity(along_right.len() + removed.clone().count());
        for run in along_right.split_inclusive(|pair| matches!(pair, Pair::Anchored(..) | Pair::Matched(..))) {
            let end = match run[run.len() - 1] {
                Pair::Anchored(ours, _) | Pair::Matched(ours, _) => ours,
                _ => self.left.len(),
            };
            pairs.extend(std::iter::from_fn(|| removed.next_if(|&at| at < end)).map(Pair::Removed));
            pairs.extend(run);
        }
        pairs.extend(removed.map(Pair::Removed));
        pairs
    }
}

/// The position of each element by its `field`, if each has a different one.
fn named<'a>(field: &str, items: &'a [Value], positions: Vec<usize>) -> Option<HashMap<&'a str, usize>> {
    let mut by_name = HashMap::default();
    for at in positions {
        let name = items[at].get(field)?.as_str().filter(|name| !name.is_empty())?;
        by_name.insert(name, at).is_none().then_some(())?;
    }
    Some(by_name)
}

/// The percentage of fields that two objects agree on.
fn likeness(left: &Value, right: &Value) -> usize {
    let Some((left, right)) = left.as_object().zip(right.as_object()) else { return 0 };
    let (mut equal, mut all) = (0, 0);
    for (_, left, right) in left.zip(right) {
        all += 1;
        equal += usize::from(left.zip(right).is_some_and(|(left, right)| !left.differs(right)));
    }
    (100 * equal).checked_div(all).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pair as its two positions, with `>` between them if the element moved.
    fn pairs(left: &str, right: &str, order: Order) -> String {
        let [left, right] = [left, right].map(|json| Value::from_json(json).unwrap());
        let (left, right, limits) = (left.as_list().unwrap(), right.as_list().unwrap(), LimitsHit::default());
        let show = |pair: Pair| {
            let positions = pair.positions().map(|at| at.map_or("-".into(), |at| at.to_string()));
            positions.join(if matches!(pair, Pair::Moved(..)) { ">" } else { "" })
        };
        let pairs = align(left, right, &equal_elements(left, right, &limits), order, &limits);
        let shown: Vec<_> = pairs.into_iter().map(show).collect();
        shown.join(" ")
    }

    #[test]
    fn an_inserted_element_is_one_pair() {
        assert_eq!(pairs("[1, 2, 3]", "[0, 1, 2, 3]", Order::Matters), "-0 01 12 23");
    }

    #[test]
    fn statements_are_paired_by_sid_wherever_they_stand() {
        let left = r#"[{"Sid": "A", "x": 1}, {"Sid": "B"}, {"Sid": "C"}]"#;
        assert_eq!(pairs(left, r#"[{"Sid": "C"}, {"Sid": "A", "x": 2}]"#, Order::Matters), "1- 20 0>1");
    }

    #[test]
    fn an_element_that_only_moves_is_paired_only_where_order_is_free() {
        let [left, right] = [r#"[{"name": "a"}, 1, 2]"#, r#"[1, 2, {"name": "a"}]"#];
        assert_eq!(pairs(left, right, Order::Matters), "0- 10 21 -2");
        assert_eq!(pairs(left, right, Order::Free), "10 21 0>2");
    }

    #[test]
    fn a_changed_object_finds_its_closest_partner() {
        let right = r#"[{"port": 22, "cidr": "x", "tcp": true}, {"port": 80, "cidr": "b", "tcp": true}]"#;
        assert_eq!(pairs(r#"[{"port": 80, "cidr": "a", "tcp": true}]"#, right, Order::Matters), "-0 01");
    }
}
