//! Stable sorting, compiled once. The standard library's sorts cost a kilobyte of download for each type and order.

use std::cmp::Ordering;

use crate::lists::CollectVec;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each key is worked out once.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_positions(self.len(), &|left, right| compare(&self[left], &self[right]));
        rearrange(sources, &mut |left, right| self.swap(left, right));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys = self.iter().map(key).collect_vec();
        let sources = sorted_positions(keys.len(), &|left, right| keys[left].cmp(&keys[right]));
        rearrange(sources, &mut |left, right| self.swap(left, right));
    }
}

#[expect(clippy::disallowed_methods, reason = "this is the one sort")]
fn sorted_positions(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = (0..len).collect_vec();
    positions.sort_unstable_by(|&left, &right| compare(left, right).then(left.cmp(&right)));
    positions
}

/// Brings to each position the item that `sources` names for it, a cycle at a time.
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        #[expect(clippy::disallowed_methods, reason = "it is the reference")]
        fn agrees_with_the_standard_stable_sort(items in prop::collection::vec((0..9_u8, any::<u16>()), 0..99)) {
            let (mut expected, mut by_key, mut by_comparison) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|item| item.0);
            by_key.order_by_key(|item| item.0);
            by_comparison.order_by(|left, right| left.0.cmp(&right.0));
            prop_assert_eq!((&by_key, &by_comparison), (&expected, &expected));
        }
    }
}
