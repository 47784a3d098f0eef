//! Why a data source is not read until apply.

use std::cell::RefCell;
use std::rc::Rc;

use super::changes::Examiner;
use super::leaves::{self, Leaf};
use super::reason::{Reason, Upstream};
use super::{Advice, Avoidable};
use crate::explain::{Phrase, Wait, block_of, phrase, shares_module_instances};
use crate::hash::{HashMap, HashSet};
use crate::model::{Action, Address, Change, Location, Mode, Path, WhyKind};

/// What `depends_on` puts off, for a data source's block or for all those of a module instance.
#[derive(Default)]
pub struct Waits(RefCell<HashMap<String, Rc<[Reason]>>>);

/// Of the pending changes that one `depends_on` covers, this many are followed. Any one of them is reason enough.
const MOST_AWAITED: usize = 32;

impl Examiner<'_> {
    pub fn read_reasons(&self, read: &Change) -> Vec<Reason> {
        let address = &read.address;
        let previous = self.inquiry.previous_result(address);
        let unknown = self.unknown_arguments(read);
        if !unknown.is_empty() {
            return unknown;
        }
        let mut reasons = self.awaited(address).to_vec();
        reasons.extend(self.referenced_resources(address));
        if reasons.is_empty() && !self.inquiry.has_source(address) {
            return self.through_users(read);
        }
        let outlook = match &previous {
            Some(previous) if self.asks_the_same(address, previous, read.after()) => Avoidable::Yes,
            Some(_) => Avoidable::No,
            // It is read for the first time.
            None if self.inquiry.plan.binary.is_some() => Avoidable::No,
            None => Avoidable::Maybe,
        };
        for reason in &mut reasons {
            reason.avoidable = reason.avoidable.min(outlook);
        }
        reasons
    }

    fn unknown_arguments(&self, read: &Change) -> Vec<Reason> {
        let previous = self.inquiry.previous_result(&read.address).unwrap_or_default();
        let mut reasons = Vec::new();
        for leaf in leaves::changed(&previous, read.after()) {
            if leaf.after.has_unknown() && self.inquiry.argument(&read.address, &leaf.path).is_some() {
                let sources = self.inquiry.sources_at(&read.address, &leaf.path);
                reasons.extend(self.referenced(&leaf, &sources));
                reasons.extend(super::perpetual::impure_call(read, &leaf, &sources));
            }
        }
        reasons
    }

    /// Plan JSON hides what a data source gets through locals and `dynamic` blocks. What uses its result still holds
    /// the old values of those, and depends on where they came from.
    fn through_users(&self, read: &Change) -> Vec<Reason> {
        let users = self.inquiry.tracer.recorded_users(&block_of(&read.address)).inspect(|_| self.inquiry.spend(1));
        let mut users = users
            .filter(|user| shares_module_instances(user, &read.address))
            .filter_map(|it| self.pending_resource(it));
        let of_user = |position| {
            let user = self.inquiry.change(position);
            let uses_it = |leaf: &Leaf<'_>| {
                let sources = self.inquiry.sources_at(&user.address, &leaf.path);
                leaf.after.has_unknown() && sources.iter().any(|source| source.resource() == Some(&read.address))
            };
            let leaf = leaves::changed(user.before(), user.after()).into_iter().find(uses_it)?;
            Some(self.by_old_value(user, &leaf))
                .filter(|found| !found.is_empty())
                .or_else(|| Some(self.by_state(user, &leaf)))
        };
        let reworded = |reason: Reason| {
            let source = &self.inquiry.change(reason.upstream()?.position).address;
            let because = phrase!("its arguments probably use {}, which changes", source);
            (*source != read.address).then_some(Reason { because, ..reason })
        };
        users.find_map(of_user).into_iter().flatten().filter_map(reworded).collect()
    }

    fn awaited(&self, address: &Address) -> Rc<[Reason]> {
        let has_own = self.inquiry.tracer.block(address).is_some_and(|block| !block.depends_on.is_empty());
        let key = if has_own { address.without_key() } else { address.module() };
        let work_out = || self.inquiry.tracer.waits(address).iter().flat_map(|wait| self.put_off_by(wait)).collect();
        Rc::clone(self.waits.0.borrow_mut().entry(key.into()).or_insert_with(work_out))
    }

    fn put_off_by(&self, wait: &Wait) -> Vec<Reason> {
        self.inquiry.spend(wait.instances.len());
        let mut pending: Vec<_> =
            wait.instances.iter().filter_map(|it| self.pending_resource(it)).take(MOST_AWAITED).collect();
        if pending.is_empty() {
            // The engine also waits for what those depend on.
            let mut seen = HashSet::default();
            let further = wait.instances.iter().flat_map(|instance| self.inquiry.recorded_sources(instance));
            pending = further
                .filter_map(|it| self.pending_resource(&it))
                .filter(|it| seen.insert(*it))
                .take(MOST_AWAITED)
                .collect();
        }
        let holder = block_of(&Address::new(&wait.holder));
        let place = wait.place.as_ref().map(|place| phrase!(" at {}", Location::of(place).to_string().as_str()));
        let text = phrase!("Remove {} from the `depends_on` of {}", wait.named.as_str(), holder.as_str())
            + place.unwrap_or_default()
            + phrase!(
                ", or put it only on the resources that must wait. The data sources are then read during planning."
            );
        let advice = Rc::new(Advice::new("deferred-read", text));
        let because =
            |change: &Change| phrase!("the `depends_on` of {} makes it wait for {}", holder.as_str(), change.address);
        pending.into_iter().map(|at| self.waiting_for(at, &advice, because(self.inquiry.change(at)))).collect()
    }

    /// A data source waits for each managed resource that its own block refers to, even for a value that is known.
    fn referenced_resources(&self, address: &Address) -> Vec<Reason> {
        let (sources, mut seen) = (self.inquiry.sources_at(address, &Path::default()), HashSet::default());
        let direct = sources.iter().filter(|source| source.via.is_empty()).filter_map(|source| source.resource());
        let reason = |used: &Address| {
            let position = self.pending_resource(used).filter(|position| seen.insert(*position))?;
            let text = phrase!(
                "Pass the value of {} to {} through a local. A direct reference makes the read wait, and one through a local does not.",
                block_of(used).as_str(),
                block_of(address).as_str()
            );
            let because = phrase!("it refers to {}, which has a change pending", used);
            Some(self.waiting_for(position, &Advice::new("deferred-read", text).into(), because))
        };
        direct.filter_map(reason).take(MOST_AWAITED).collect()
    }

    fn pending_resource(&self, address: &Address) -> Option<usize> {
        self.inquiry.pending(address).filter(|_| address.mode() == Mode::Managed)
    }

    fn waiting_for(&self, position: usize, advice: &Rc<Advice>, because: Phrase) -> Reason {
        // The data source may be there to look up the very object that is made.
        let avoidable =
            if self.inquiry.change(position).action == Action::Update { Avoidable::Yes } else { Avoidable::Maybe };
        let upstream = Upstream::new(position, Path::default(), WhyKind::DeferredRead);
        Reason::following(Upstream { advice: Some(Rc::clone(advice)), ..upstream }, because).avoidable(avoidable)
    }
}
