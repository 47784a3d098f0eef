//! Pairs the elements of two lists, so that one inserted element is one difference.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, Token};

use crate::hash::HashMap;
use crate::model::Value;

/// Fields that name an element: of IAM statements, container definitions, environment variables and tags.
const IDENTITIES: [&str; 5] = ["Sid", "name", "Name", "key", "Key"];

/// How many pairs of unmatched objects are weighed against each other before they are paired by position.
const PAIRING_BUDGET: usize = 40_000;

/// From this many unmatched elements on, the diff algorithm settles for a good alignment instead of the best.
const EXACT_EDITS: usize = 2_000;

/// A position on the left and one on the right.
pub type Pair = (Option<usize>, Option<usize>);

#[derive(Default)]
pub struct Alignment {
    pub pairs: Vec<Pair>,
    /// A budget ran out, so some elements may be paired with a worse partner than they have.
    pub approximate: bool,
}

pub fn align(left: &[Value], right: &[Value]) -> Alignment {
    if let ([_], [_]) = (left, right) {
        return Alignment { pairs: vec![(Some(0), Some(0))], approximate: false };
    }
    IDENTITIES.iter().find_map(|field| by_identity(field, left, right)).unwrap_or_else(|| by_content(left, right))
}

/// The stretches in which two sequences differ: what is removed, and what is added in its place.
pub fn hunks<T: Hash + Eq>(left: impl Iterator<Item = T>, right: impl Iterator<Item = T>) -> Vec<[Range<usize>; 2]> {
    let (mut tokens, mut count) = (HashMap::default(), 0);
    let mut intern = |item| {
        *tokens.entry(item).or_insert_with(|| {
            count += 1;
            Token(count - 1)
        })
    };
    let (left, right): (Vec<_>, Vec<_>) = (left.map(&mut intern).collect(), right.map(&mut intern).collect());
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &left, &right, count);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| [widen(hunk.before), widen(hunk.after)]).collect()
}

/// Pairs objects by a field that tells them all apart, in the order of the right list.
fn by_identity(field: &str, left: &[Value], right: &[Value]) -> Option<Alignment> {
    let (on_left, on_right) = (positions(field, left)?, positions(field, right)?);
    let mut removed =
        (0..left.len()).filter(|&at| !left[at].get(field).is_some_and(|id| on_right.contains_key(id))).peekable();
    let mut pairs = Vec::new();
    for (at, item) in right.iter().enumerate() {
        let partner = item.get(field).and_then(|id| on_left.get(id)).map(|&at| at as usize);
        while let Some(gone) = removed.next_if(|&gone| partner.is_some_and(|partner| gone < partner)) {
            pairs.push((Some(gone), None));
        }
        pairs.push((partner, Some(at)));
    }
    pairs.extend(removed.map(|gone| (Some(gone), None)));
    Some(Alignment { pairs, approximate: false })
}

fn positions<'a>(field: &str, items: &'a [Value]) -> Option<HashMap<&'a Value, u32>> {
    let mut positions = HashMap::default();
    for (item, at) in items.iter().zip(0..) {
        let id = item.get(field).filter(|id| id.as_str().is_some_and(|id| !id.is_empty()))?;
        positions.insert(id, at).is_none().then_some(())?;
    }
    Some(positions)
}

fn by_content(left: &[Value], right: &[Value]) -> Alignment {
    let mut alignment = Alignment::default();
    let (mut done, mut edits) = ((0, 0), 0);
    for [removed, added] in hunks(left.iter(), right.iter()) {
        alignment.pairs.extend(side_by_side(done.0..removed.start, done.1..added.start));
        done = (removed.end, added.end);
        edits += removed.len().min(added.len());
        let are_objects = !removed.is_empty() && left[removed.start].as_object().is_some();
        if are_objects && removed.len().saturating_mul(added.len()) <= PAIRING_BUDGET {
            pair_similar(left, right, removed, added, &mut alignment.pairs);
        } else {
            alignment.approximate |= are_objects;
            alignment.pairs.extend(side_by_side(removed, added));
        }
    }
    alignment.pairs.extend(side_by_side(done.0..left.len(), done.1..right.len()));
    alignment.approximate |= edits > EXACT_EDITS;
    alignment
}

fn side_by_side(mut left: Range<usize>, mut right: Range<usize>) -> impl Iterator<Item = Pair> {
    std::iter::from_fn(move || Some((left.next(), right.next())).filter(|pair| *pair != (None, None)))
}

/// Gives each removed object the added one that it has most in common with, the closest pairs first.
fn pair_similar(left: &[Value], right: &[Value], removed: Range<usize>, added: Range<usize>, pairs: &mut Vec<Pair>) {
    let mut by_likeness = vec![Vec::new(); 101];
    for ours in removed.clone() {
        added.clone().for_each(|theirs| by_likeness[likeness(&left[ours], &right[theirs])].push((ours, theirs)));
    }
    let (mut partners, mut is_taken) = (vec![None; added.len()], vec![false; removed.len()]);
    for &(ours, theirs) in by_likeness[1..].iter().rev().flatten() {
        let (partner, is_taken) = (&mut partners[theirs - added.start], &mut is_taken[ours - removed.start]);
        if partner.is_none() && !*is_taken {
            (*partner, *is_taken) = (Some(ours), true);
        }
    }
    pairs.extend(removed.zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|(ours, _)| (Some(ours), None)));
    pairs.extend(partners.into_iter().zip(added.map(Some)));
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

    fn pairs(left: &str, right: &str) -> String {
        let [left, right] = [left, right].map(|json| Value::from_json(json).unwrap());
        let show = |at: Option<usize>| at.map_or("-".into(), |at| at.to_string());
        let pairs = align(left.as_list().unwrap(), right.as_list().unwrap()).pairs;
        pairs.into_iter().map(|(left, right)| show(left) + &show(right)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_inserted_element_is_one_pair() {
        assert_eq!(pairs("[1, 2, 3]", "[0, 1, 2, 3]"), "-0 01 12 23");
    }

    #[test]
    fn statements_are_paired_by_sid_wherever_they_stand() {
        let left = r#"[{"Sid": "A", "x": 1}, {"Sid": "B"}, {"Sid": "C"}]"#;
        assert_eq!(pairs(left, r#"[{"Sid": "C"}, {"Sid": "A", "x": 2}]"#), "1- 20 01");
    }

    #[test]
    fn a_changed_object_finds_its_closest_partner() {
        let right = r#"[{"port": 22, "cidr": "x", "tcp": true}, {"port": 80, "cidr": "b", "tcp": true}]"#;
        assert_eq!(pairs(r#"[{"port": 80, "cidr": "a", "tcp": true}]"#, right), "-0 01");
    }
}
