//! The nodes directly inside a node. Most elements of a long list do not change, and a run of those is kept as one.

use std::borrow::Cow;

use super::{Delta, Node, Side};
use crate::diff::Noise;
use crate::model::{Step, Value};

#[derive(Clone, Default)]
pub struct Children<'a> {
    runs: Vec<Run<'a>>,
    /// The elements that the runs lie in.
    lists: [&'a [Value]; 2],
}

/// A node, and the unchanged elements that come after it in both lists.
#[derive(Clone)]
struct Run<'a> {
    /// The position of `first` among the children.
    start: usize,
    len: usize,
    first: Node<'a>,
}

impl<'a> Children<'a> {
    pub(super) fn of_objects(entries: impl Iterator<Item = Node<'a>>) -> Self {
        Self { runs: entries.enumerate().map(|(start, first)| Run { start, len: 1, first }).collect(), lists: [&[]; 2] }
    }

    pub(super) fn of_lists(lists: [&'a [Value]; 2], elements: impl Iterator<Item = Node<'a>>) -> Self {
        let mut runs: Vec<Run<'a>> = Vec::new();
        for (start, node) in elements.enumerate() {
            match runs.last_mut() {
                Some(run) if run.goes_on_with(&node) => run.len += 1,
                _ => runs.push(Run { start, len: 1, first: node }),
            }
        }
        Self { runs, lists }
    }

    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.start + run.len)
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// `position` must be below [`Children::len`].
    pub fn at(&self, position: usize) -> Cow<'_, Node<'a>> {
        let run = &self.runs[self.runs.partition_point(|run| run.start <= position) - 1];
        run.node(position - run.start, self.lists)
    }

    pub fn iter(&self) -> impl Iterator<Item = Cow<'_, Node<'a>>> {
        self.runs.iter().flat_map(|run| (0..run.len).map(|offset| run.node(offset, self.lists)))
    }

    /// Those that are not the same on both sides.
    pub fn differences(&self) -> impl Iterator<Item = &Node<'a>> {
        self.runs.iter().map(|run| &run.first).filter(|node| node.delta != Delta::Same)
    }

    pub fn mark_as_noise(&mut self, noise: Noise, is_noise: impl Fn(&Node<'a>) -> bool) {
        let differences = self.runs.iter_mut().map(|run| &mut run.first).filter(|node| node.delta != Delta::Same);
        differences.filter(|node| is_noise(node)).for_each(|node| node.noise = Some(noise));
    }
}

impl<'a> Run<'a> {
    fn goes_on_with(&self, next: &Node<'a>) -> bool {
        let due = unchanged_at(&self.first).map(|indexes| indexes.map(|index| index + self.len));
        due.is_some() && due == unchanged_at(next) && self.first.context == next.context
    }

    fn node(&self, offset: usize, lists: [&'a [Value]; 2]) -> Cow<'_, Node<'a>> {
        let Some(indexes) = unchanged_at(&self.first).filter(|_| offset > 0) else { return Cow::Borrowed(&self.first) };
        let side = |side: usize| {
            let index = indexes[side] + offset;
            Some(Side { step: Step::Index(index), value: &lists[side][index] })
        };
        Cow::Owned(Node { left: side(0), right: side(1), ..self.first.clone() })
    }
}

/// The indexes of an element that both lists show, and show alike.
fn unchanged_at(node: &Node<'_>) -> Option<[usize; 2]> {
    let index = |side: &Option<Side<'_>>| match side {
        Some(Side { step: Step::Index(index), value }) if **value != Value::NotShown => Some(*index),
        _ => None,
    };
    (node.delta == Delta::Same).then_some([index(&node.left)?, index(&node.right)?])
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
    fn unchanged_elements_take_no_room() {
        let (differ, [left, right]) = (Differ::default(), ["abcdefgh", "abcXefgh"].map(list));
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
