//! Finds the resource whose value changed under the one that an error blames.

use super::Fit;
use super::feed::{self, Feed};
use super::history::{Move, Witness};
use super::scene::Scene;
use super::shape::{self, Haystack};
use super::trouble::Trouble;
use super::{glance, knowledge, names, shaky};
use crate::explain::graph::{Origin, Source};
use crate::model::{Action, Address, Change, Kind, Operation, Path, Stage, Value};

/// How many resources are examined where no reference leads to one.
const MAX_SUSPECTS: usize = 24;
/// How many values of one resource are examined.
const MAX_LEAVES: usize = 400;

/// What connects the culprit to the blamed resource, the weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// Nothing but what the values are.
    Values,
    /// The plan lists the attribute among those that feed its changes.
    Relevant,
    /// State records the dependency.
    State,
    Reference,
}

pub struct Culprit {
    pub address: Address,
    pub path: Path,
    pub was: Value,
    pub now: Value,
    pub via: Vec<Address>,
    pub tie: Tie,
    pub witness: Option<Witness>,
    /// The blamed value holds this one, in the part that changed.
    pub carried: bool,
    pub fit: Fit,
    /// Decides between equal fits.
    weight: usize,
}

pub fn find(trouble: &Trouble<'_>) -> Option<Culprit> {
    let (planned, actual) = (Haystack::of(&trouble.planned), Haystack::of(&trouble.actual));
    let mut search = Search { trouble, planned, actual, best: None };
    search.follow(trouble.feed(), &[], 0);
    let is_settled = search.best.as_ref().is_some_and(|best| best.fit >= Fit::Traced && best.carried);
    if !is_settled && trouble.feed_has_gap() && trouble.scene.may_search() {
        search.infer();
    }
    search.best.map(|culprit| name_the_twin(trouble.scene, culprit))
}

/// A log and plan text show only the id. Where that is an ARN, say, and the catalogue knows that the `arn` goes stale
/// on this release, the `arn` is what people refer to.
fn name_the_twin(scene: &Scene<'_>, culprit: Culprit) -> Culprit {
    let scheme = culprit.was.as_str().and_then(|id| id.split_once(':')).map(|(scheme, _)| Path::attribute(scheme));
    let is_stale = |path: &Path| {
        knowledge::changed_by_update(scene, &culprit.address).iter().any(|fact| !fact.is_fixed && fact.path == *path)
    };
    match scheme.filter(|path| culprit.tie != Tie::Reference && culprit.path.names().eq(["id"]) && is_stale(path)) {
        Some(path) => Culprit { path, ..culprit },
        None => culprit,
    }
}

struct Search<'t, 'a> {
    trouble: &'t Trouble<'a>,
    planned: Haystack,
    actual: Haystack,
    best: Option<Culprit>,
}

/// A resource, or a part of one, that the blamed value may come from.
struct Suspect<'s> {
    address: &'s Address,
    /// The attribute that is known to be used; empty if any may be.
    scope: &'s Path,
    via: &'s [Address],
    tie: Tie,
}

impl Search<'_, '_> {
    fn follow(&mut self, feed: &Feed<'_>, nearer: &[Address], depth: usize) {
        let scene = self.trouble.scene;
        for Source { origin, via } in feed.sources() {
            let Origin::Resource(address, scope) = origin else { continue };
            let via = [nearer, via].concat();
            self.examine(&Suspect { address, scope, via: &via, tie: Tie::Reference });
            // A data source that waits for apply hands its arguments on unchecked.
            if depth < 2 && scene.change(address).is_some_and(|change| change.action == Action::Read) {
                self.follow(&Feed::of(scene, address, scope), &[via, vec![address.clone()]].concat(), depth + 1);
            }
        }
    }

    /// Looks among the resources that changed, starting with those that something connects to the blamed one.
    fn infer(&mut self) {
        let Trouble { scene, address: victim, .. } = *self.trouble;
        let via: Vec<_> = self.trouble.feed().local().into_iter().cloned().collect();
        let whole = Path::default();
        let tie = |address: &Address, otherwise| match scene.tracer {
            Some(tracer) if tracer.recorded_dependency(victim, address) => Tie::State,
            _ => otherwise,
        };
        let relevant = scene.tracer.iter().flat_map(|tracer| tracer.plan.relevant_attributes.iter());
        let relevant = relevant.filter(|attribute| scene.change(&attribute.resource).is_some_and(can_change));
        for attribute in relevant.take(MAX_SUSPECTS * 4) {
            let address = &attribute.resource;
            self.examine(&Suspect { address, scope: &attribute.path, via: &via, tie: tie(address, Tie::Relevant) });
        }
        let records = &scene.history.records;
        let movers = records.iter().filter(|record| record.has_moves()).map(|record| record.address);
        let updates = || scene.changes().filter(|change| change.action == Action::Update);
        let word = self.telling_word();
        let holders = updates().filter(|change| word.is_some_and(|word| glance::may_mention(change, word)));
        let recorded = updates().filter(|change| tie(&change.address, Tie::Values) == Tie::State);
        let logged = records.iter().filter(|record| record.has(Operation::Modify, Stage::Complete));
        let mut suspects: Vec<&Address> = movers.take(MAX_SUSPECTS).collect();
        suspects.extend(holders.take(MAX_SUSPECTS).chain(recorded.take(MAX_SUSPECTS)).map(|change| &change.address));
        suspects.extend(updates().take(MAX_SUSPECTS).map(|change| &change.address));
        suspects.extend(logged.take(MAX_SUSPECTS).map(|record| record.address));
        for (at, address) in suspects.iter().enumerate() {
            if !suspects[..at].contains(address) {
                self.examine(&Suspect { address, scope: &whole, via: &via, tie: tie(address, Tie::Values) });
            }
        }
    }

    /// The longest run of the planned text that the final text lacks, to look for in other resources.
    fn telling_word(&self) -> Option<&str> {
        let is_break = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, ':' | '/' | '.' | '-' | '_');
        let words =
            shape::scalar_text(&self.trouble.planned)?.split(is_break).filter(|word| shape::is_distinctive(word));
        words.take(MAX_LEAVES).filter(|word| self.actual.count(word) == 0).max_by_key(|word| word.len())
    }

    fn examine(&mut self, suspect: &Suspect<'_>) {
        let (scene, address) = (self.trouble.scene, suspect.address);
        let change = scene.change(address);
        // A resource that failed stops all that depend on it.
        if address == self.trouble.address
            || scene.history.has_failed(address)
            || change.is_some_and(|c| !can_change(c))
        {
            return;
        }
        let seen = scene.history.moves_of(address);
        let mut values = change.map(|change| known_values(change.after(), suspect.scope)).unwrap_or_default();
        let is_shown = |path: &Path| change.and_then(|change| change.after().at(path)).is_some_and(shape::is_shown);
        let unseen = seen.iter().filter(|moved| !is_shown(&moved.path) && moved.path.overlaps(suspect.scope));
        values.extend(unseen.map(|moved| (moved.path.clone(), moved.was.clone())));
        for (path, was) in values {
            self.offer(self.weigh(suspect, path, was, &seen));
        }
        match scene.later_change(address) {
            Some(later) if scene.plan.is_none() => self.examine_afterwards(suspect, later),
            _ => {
                let hidden = knowledge::changed_by_update(scene, address).into_iter().map(|fact| fact.path);
                hidden.filter(|path| !is_shown(path)).for_each(|path| self.offer(self.guess(suspect, path)));
            }
        }
    }

    /// With only a later plan, the culprit is the one that holds the new value.
    fn examine_afterwards(&mut self, suspect: &Suspect<'_>, later: &Change) {
        for (path, now) in known_values(later.before(), suspect.scope) {
            let text = shape::scalar_text(&now).unwrap_or_default();
            let is_new = self.actual.count(text) > self.planned.count(text);
            let is_computed = feed::is_configured(self.trouble.scene, suspect.address, &path) == Some(false);
            if is_new && is_computed && (suspect.tie == Tie::Reference || shape::is_distinctive(text)) {
                let weight = text.len();
                self.offer(Some(Culprit { now, carried: true, weight, ..suspect.culprit(path, Fit::Traced) }));
            }
        }
    }

    /// A version that the inputs do not show, on a resource whose every update is known to raise it.
    fn guess(&self, suspect: &Suspect<'_>, path: Path) -> Option<Culprit> {
        let Trouble { planned, actual, path: blamed, address, .. } = self.trouble;
        let is_counter = shape::scalar_text(planned).is_some_and(shape::is_integer);
        let is_named = blamed.names().chain([address.resource_type()]).any(|name| {
            names::share_word(name, suspect.address.resource_type().split_once('_').map_or("", |(_, kind)| kind))
        });
        let fits = is_counter && is_named && names::is_version(names::last(&path)) && shape::moved_on(planned, actual);
        fits.then(|| suspect.culprit(path, Fit::Plausible))
    }

    fn weigh(&self, suspect: &Suspect<'_>, path: Path, was: Value, seen: &[Move]) -> Option<Culprit> {
        let (scene, address, name) = (self.trouble.scene, suspect.address, names::last(&path));
        let text = shape::scalar_text(&was).filter(|_| shape::is_real(&was)).unwrap_or_default();
        let (in_planned, in_actual) = (self.planned.count(text), self.actual.count(text));
        let is_whole = !text.is_empty() && shape::scalar_text(&self.trouble.planned) == Some(text);
        let is_held = in_planned > in_actual || is_whole;
        let is_named = !suspect.scope.is_empty() && *suspect.scope == path;
        let is_namesake = name == names::last(self.trouble.path);
        let is_blank_copy = shape::is_blank(&was) && self.trouble.may_hold_blank() && (is_named || is_namesake);
        if !(is_held || is_blank_copy || is_named && in_planned == 0) || self.is_cleared(address, &path, &was) {
            return None;
        }
        let moved = seen
            .iter()
            .find(|moved| moved.path.overlaps(&path))
            .or_else(|| seen.iter().find(|moved| moved.is_twin_of(&was)));
        let is_fact = knowledge::changed_by_update(scene, address).iter().any(|fact| names::overlap(&fact.path, &path));
        let signs = Signs {
            held: if is_held && shape::is_shown(&self.trouble.actual) {
                Held::InChange
            } else if is_held || is_blank_copy {
                Held::Somewhere
            } else {
                Held::No
            },
            moved: moved.is_some(),
            prone: is_fact
                || names::is_volatile(name)
                || shape::ends_in_version(text)
                || is_blank_copy
                || self.resized(&was)
                || is_named && self.is_shaky(address, &path),
            configured: feed::is_configured(scene, address, &path) == Some(true),
        };
        let fit = match suspect.tie {
            Tie::Reference => signs.fit_with_reference(is_named || is_namesake || shape::is_distinctive(text)),
            tie => {
                let is_own = path.len() == 1 && (names::is_identifier(name) || signs.prone);
                let is_telling = shape::is_distinctive(text) && (is_own || signs.moved || tie > Tie::Values);
                let is_backed = tie > Tie::Values && (is_named || is_namesake || signs.moved);
                signs.fit_without_reference(is_telling || is_backed && signs.prone, self.planned.has_whole(text))?
            }
        };
        let marks = [signs.held == Held::InChange, is_named, is_namesake, is_fact, !signs.configured, signs.prone];
        let weight = marks.iter().fold(0, |weight, mark| weight * 2 + usize::from(*mark)) * 1024 + text.len().min(1023);
        let now = moved
            .filter(|moved| moved.path == path || moved.is_twin_of(&was))
            .map_or(Value::NotShown, |moved| moved.now.clone());
        let now = if is_whole && !shape::is_shown(&now) { shape::typed_like(&self.trouble.actual, &was) } else { now };
        let now = if was.has_sensitive() { now.into_sensitive() } else { now };
        let (witness, carried) = (moved.map(|moved| moved.witness), signs.held != Held::No);
        Some(Culprit { was, now, witness, carried, weight, ..suspect.culprit(path, fit) })
    }

    fn is_shaky(&self, address: &Address, path: &Path) -> bool {
        let scene = self.trouble.scene;
        let update = scene.change(address).filter(|change| change.action == Action::Update);
        update.is_some_and(|update| {
            shaky::within(scene, update, names::first(path)).iter().any(|shaky| shaky.path == *path)
        })
    }

    /// Whether a collection that grew or shrank could explain the error.
    fn resized(&self, was: &Value) -> bool {
        let is_collection = was.as_list().is_some() || was.as_object().is_some();
        is_collection && (self.trouble.grew() || self.trouble.shrank() || self.trouble.is(Kind::TypeChanged))
    }

    /// Whether the second plan shows that the value stayed as planned.
    fn is_cleared(&self, address: &Address, path: &Path, was: &Value) -> bool {
        let later = self.trouble.scene.later_change(address).and_then(|later| later.before().at(path));
        later.is_some_and(|later| shape::is_shown(later) && !later.differs(was))
    }

    fn offer(&mut self, candidate: Option<Culprit>) {
        let rank = |culprit: &Culprit| (culprit.fit, culprit.carried, culprit.tie, culprit.weight);
        if candidate.as_ref().map(rank) > self.best.as_ref().map(rank) {
            self.best = candidate;
        }
    }
}

impl Suspect<'_> {
    fn culprit(&self, path: Path, fit: Fit) -> Culprit {
        let (address, via, tie) = (self.address.clone(), self.via.to_vec(), self.tie);
        let (was, now) = (Value::NotShown, Value::NotShown);
        Culprit { address, path, was, now, via, tie, witness: None, carried: false, fit, weight: 0 }
    }
}

/// Where the blamed value holds the suspect's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    No,
    /// The final value is hidden, or the suspect's is blank, so it cannot be told whether that is what changed.
    Somewhere,
    InChange,
}

/// What is known about one value of a suspect.
struct Signs {
    held: Held,
    /// It is seen to have changed during the apply.
    moved: bool,
    /// It is of a kind that changes unannounced.
    prone: bool,
    /// The user sets it, so the provider has no business changing it.
    configured: bool,
}

impl Signs {
    /// `is_telling`: the value cannot be in both by chance.
    fn fit_with_reference(&self, is_telling: bool) -> Fit {
        match self.held {
            Held::No if self.moved => Fit::Traced,
            _ if self.moved && (is_telling || self.prone) => Fit::Proven,
            Held::InChange if is_telling || self.prone => Fit::Traced,
            _ if self.configured => Fit::Remote,
            _ if self.prone => Fit::Traced,
            _ => Fit::Plausible,
        }
    }

    /// `is_whole`: the blamed value is this value, and not just a text that holds it.
    fn fit_without_reference(&self, is_telling: bool, is_whole: bool) -> Option<Fit> {
        match self.held {
            _ if self.configured && !self.moved => None,
            Held::InChange if is_telling && self.moved => Some(Fit::Proven),
            Held::InChange if is_telling => Some(Fit::Traced),
            Held::InChange if is_whole && self.prone => Some(if self.moved { Fit::Traced } else { Fit::Plausible }),
            Held::Somewhere if is_telling && (self.prone || self.moved) => Some(Fit::Traced),
            Held::No if is_telling => Some(if self.moved { Fit::Traced } else { Fit::Typical }),
            _ => None,
        }
    }
}

fn can_change(change: &Change) -> bool {
    change.action.is_replanned() || change.action == Action::Read
}

/// The known values within `scope`, and the one at `scope` itself. A scope that the object lacks stands for all of it.
fn known_values(object: &Value, scope: &Path) -> Vec<(Path, Value)> {
    let scope: &[_] = if object.at(scope).is_some() { scope } else { &[] };
    let mut paths = vec![Path::from(scope)];
    object.at(scope).unwrap_or(object).for_each_leaf(&mut |inner, _| {
        if !inner.is_empty() && paths.len() < MAX_LEAVES {
            paths.push(scope.iter().chain(inner.iter()).cloned().collect());
        }
    });
    let values =
        paths.into_iter().filter(|path| !path.is_empty()).filter_map(|path| Some((object.extract(&path)?, path)));
    values
        .filter(|(value, _)| shape::is_shown(value) && !value.has_unknown())
        .map(|(value, path)| (path, value))
        .collect()
}
