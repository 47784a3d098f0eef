//! The fewest `moved` blocks that make some moves: one for a whole module or resource, where that moves nothing else.

use super::pairing::Pair;
use crate::hash::HashMap;
use crate::model::{Action, Address, Change, PlanForm};
use crate::why::MovedBlock;
use crate::why::inquiry::Inquiry;

/// A block, and the positions of the pairs that it moves.
pub struct Covered {
    pub block: MovedBlock,
    pub pairs: Vec<usize>,
}

struct Planner<'a> {
    inquiry: &'a Inquiry<'a>,
    /// The objects that exist, in order of address.
    existing: Vec<&'a Change>,
    destinations: HashMap<&'a Address, &'a Address>,
}

pub fn fewest<'a>(inquiry: &'a Inquiry<'a>, pairs: &[Pair]) -> Vec<Covered> {
    if pairs.is_empty() {
        return Vec::new();
    }
    let ends = |pair: &Pair| (&inquiry.change(pair.old).address, &inquiry.change(pair.new).address);
    let mut existing: Vec<_> = inquiry.managed().map(|(_, it)| it).filter(|it| it.action != Action::Create).collect();
    existing.sort_by_key(|change| &change.address);
    let planner = Planner { inquiry, existing, destinations: pairs.iter().map(ends).collect() };

    let mut order: Vec<_> = (0..pairs.len()).collect();
    order.sort_by_key(|&at| pairs[at].old);
    let (mut blocks, mut positions, mut verdicts) = (Vec::new(), HashMap::default(), HashMap::default());
    for at in order {
        let (old, new) = ends(&pairs[at]);
        let is_safe = |&(from, to): &(&'a str, &'a str)| {
            *verdicts.entry((from, to)).or_insert_with(|| planner.is_safe(from, to, old))
        };
        let (from, to) = wholes(old, new).find(is_safe).unwrap_or((old.as_str(), new.as_str()));
        let position = *positions.entry((from, to)).or_insert_with(|| {
            let module = planner.home(old, from, to).map(Address::new);
            blocks.push(Covered {
                block: MovedBlock { from: Address::new(from), to: Address::new(to), module },
                pairs: Vec::new(),
            });
            blocks.len() - 1
        });
        blocks[position].pairs.push(at);
    }
    blocks
}

/// The lengths of the starts of an address that a `moved` block can name, the shortest first.
fn cuts(address: &Address) -> Vec<usize> {
    let (mut cuts, mut start) = (Vec::new(), 0);
    for (name, instance) in address.modules() {
        cuts.extend([start + "module.".len() + name.len(), instance.len()]);
        start = instance.len() + 1;
    }
    cuts.extend((!address.key().is_empty()).then(|| address.without_key().len()));
    cuts.dedup();
    cuts
}

/// The modules and resources whose move would take `old` to `new`, the largest first.
fn wholes<'x>(old: &'x Address, new: &'x Address) -> impl Iterator<Item = (&'x str, &'x str)> {
    let of_new = cuts(new);
    cuts(old).into_iter().filter_map(move |cut| {
        let (from, rest) = old.as_str().split_at(cut);
        Some((from, new.as_str().strip_suffix(rest).filter(|to| of_new.contains(&to.len()))?))
    })
}

impl<'a> Planner<'a> {
    fn inside(&self, whole: &str) -> impl Iterator<Item = &'a Change> {
        let rest = &self.existing[self.existing.partition_point(|change| change.address.as_str() < whole)..];
        let starting = rest.iter().copied().take_while(move |change| change.address.as_str().starts_with(whole));
        starting.filter(move |change| {
            matches!(change.address.as_str().as_bytes().get(whole.len()), None | Some(b'.' | b'['))
        })
    }

    /// Whether the engine accepts the move of all of `from`, and it moves each object only where it was paired.
    fn is_safe(&self, from: &str, to: &str, example: &Address) -> bool {
        let goes_along = |change: &Change| {
            let moved = Address::new(&[to, &change.address.as_str()[from.len()..]].concat());
            match self.destinations.get(&change.address) {
                Some(destination) => **destination == moved,
                None => change.action == Action::Delete && self.inquiry.plan.position(&moved).is_none(),
            }
        };
        let is_nested = |outer: &str, inner: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'));
        // Plan text does not list the objects that stay.
        self.inquiry.plan.form == PlanForm::Json
            && !is_nested(from, to)
            && !is_nested(to, from)
            && self.is_undeclared(from, to, example)
            && self.inside(from).all(goes_along)
            && self.inside(to).all(|change| change.address.as_str().starts_with(from) && to.len() < from.len())
    }

    /// The engine refuses to move what the configuration still declares.
    fn is_undeclared(&self, from: &str, to: &str, example: &Address) -> bool {
        if from.len() > example.module().len() {
            return self.inquiry.tracer.block(example).is_none();
        }
        let without_key = |module: &str| {
            module.strip_suffix(']').and_then(|it| it.rsplit_once('[')).map_or(module, |it| it.0).to_owned()
        };
        let inside = Address::new(&[from, ".type.name"].concat());
        without_key(from) == without_key(to) || self.inquiry.plan.configuration.module_of(&inside).is_none()
    }

    /// The module whose source was edited. A block in there holds for all its instances, so it must name no key.
    fn home(&self, example: &'a Address, from: &str, to: &str) -> Option<&'a str> {
        let within = |module: &str, end: &str| end.strip_prefix(module).is_some_and(|rest| rest.starts_with('.'));
        let home =
            example.modules().map(|(_, instance)| instance).filter(|it| within(it, from) && within(it, to)).last()?;
        let module = self.inquiry.plan.configuration.module_of(&Address::new(&[home, ".type.name"].concat()));
        let mut places = module.iter().flat_map(|module| &module.resources).filter_map(|block| block.place.as_ref());
        let is_downloaded = places.next().is_some_and(|place| place.file.path.contains(".terraform/"));
        (!is_downloaded && [from, to].iter().all(|end| !end[home.len()..].contains('['))).then_some(home)
    }
}
