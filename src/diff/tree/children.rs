//! The nodes directly inside a node.
//!
//! In a long list, one element after another is unchanged, or is added, or only moves. Such a run keeps one node, from
//! which the others are made when they are asked for.

use std::borrow::Cow;
use std::ops::Range;

use super::{Delta, Node, Side};
use crate::model::{Step, Value};

#[derive(Clone, Default)]
pub struct Children<'a> {
    runs: Vec<Run<'a>>,
    /// Empty for the entries of objects, where each run is one node.
    lists: [&'a [Value]; 2],
    /// For each element, its index in both lists. That in a list which lacks it means nothing.
    indexes: Vec<[usize; 2]>,
}

#[derive(Clone)]
struct Run<'a> {
    positions: Range<usize>,
    first: Node<'a>,
}

impl<'a> Children<'a> {
    pub(super) fn of_objects(count: usize, entries: impl Iterator<Item = Node<'a>>) -> Self {
        let mut runs = Vec::with_capacity(count);
        runs.extend(entries.enumerate().map(|(at, first)| Run { positions: at..at + 1, first }));
        Self { runs, ..Self::default() }
    }

    pub(super) fn of_lists(lists: [&'a [Value]; 2], elements: impl ExactSizeIterator<Item = Node<'a>>) -> Self {
        let (mut runs, mut indexes) = (Vec::<Run<'a>>::new(), Vec::with_capacity(elements.len()));
        for (at, node) in elements.enumerate() {
            indexes.push([&node.left, &node.right].map(|side| match side {
                Some(Side { step: Step::Index(index), .. }) => *index,
                _ => 0,
            }));
            match runs.last_mut() {
                Some(run) if fare_alike(&run.first, &node) => run.positions.end += 1,
                _ => runs.push(Run { positions: at..at + 1, first: node }),
            }
        }
        Self { runs, lists, indexes }
    }

    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.positions.end)
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// `position` must be below [`Children::len`].
    pub fn at(&self, position: usize) -> Cow<'_, Node<'a>> {
        self.in_run(&self.runs[self.runs.partition_point(|run| run.positions.end <= position)], position)
    }

    pub fn iter(&self) -> impl Iterator<Item = Cow<'_, Node<'a>>> {
        self.runs.iter().flat_map(|run| self.all_in(run))
    }

    /// Those that are not the same on both sides.
    pub fn differences(&self) -> impl Iterator<Item = Cow<'_, Node<'a>>> {
        self.runs.iter().filter(|run| run.first.delta != Delta::Same).flat_map(|run| self.all_in(run))
    }

    /// The entries of objects. Lists have none.
    pub fn entries_mut(&mut self) -> impl Iterator<Item = &mut Node<'a>> {
        self.runs.iter_mut().map(|run| &mut run.first).filter(|node| node.step().name().is_some())
    }

    fn all_in<'s>(&'s self, run: &'s Run<'a>) -> impl Iterator<Item = Cow<'s, Node<'a>>> {
        run.positions.clone().map(move |position| self.in_run(run, position))
    }

    fn in_run<'s>(&'s self, Run { positions, first }: &'s Run<'a>, position: usize) -> Cow<'s, Node<'a>> {
        if position == positions.start {
            return Cow::Borrowed(first);
        }
        let side = |side: usize| {
            let index = self.indexes[position][side];
            first.values()[side].map(|_| Side { step: Step::Index(index), value: &self.lists[side][index] })
        };
        Cow::Owned(Node { left: side(0), right: side(1), ..first.clone() })
    }
}

/// Whether two nodes differ in nothing but the elements that they are of.
fn fare_alike<'a>(one: &Node<'a>, other: &Node<'a>) -> bool {
    let fate = |node: &Node<'a>| {
        let Node { left, right, delta, noise, unseen, inside, context } = node;
        // What is not shown may stand in for an element that the list hides.
        let is_plain = inside.is_none() && !node.values().contains(&Some(&Value::NotShown));
        is_plain.then_some((left.is_some(), right.is_some(), *delta, *noise, *unseen, *context))
    };
    fate(one).is_some_and(|ours| Some(ours) == fate(other))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diff::Differ;
    use crate::model::{Edits, ListKind};

    fn list(letters: &str) -> Value {
        Value::list(ListKind::List, letters.chars().map(|letter| letter.to_string().into()))
    }

    #[test]
    fn neighbours_that_fare_alike_share_a_node() {
        let (differ, [left, right]) = (Differ::default(), ["abcgh", "abcdefgh"].map(list));
        let children = differ.attributes([&left, &right], Edits::NONE).unwrap();
        assert_eq!((children.len(), children.runs.len()), (8, 3));
    }

    proptest! {
        #[test]
        fn every_element_is_there_in_its_place(left in "[a-d]{0,30}", right in "[a-d]{0,30}") {
            let (differ, lists) = (Differ::default(), [list(&left), list(&right)]);
            let children = differ.attributes(lists.each_ref(), Edits::NONE).unwrap();
            for (side, list) in lists.iter().enumerate() {
                let sides = (0..children.len()).filter_map(|position| {
                    let child = children.at(position);
                    [&child.left, &child.right][side].clone()
                });
                let found: Vec<_> = sides.map(|it| (it.step, it.value)).collect();
                let expected: Vec<_> = (0..).map(Step::Index).zip(list.as_list().unwrap()).collect();
                prop_assert_eq!(found, expected);
            }
        }
    }
}
