//! Reads back where a value, or a part of it, came from.

use std::rc::Rc;

use super::trace::{InstancesOf, Link, Select};
use super::{Data, Kind, Value};
use crate::hash::{HashMap, HashSet};
use crate::limits::{Limit, LimitsHit};
use crate::model::{Address, Path, Place, Step};

/// One way from a value back to something that feeds it.
#[derive(Clone)]
pub struct Source {
    pub origin: Origin,
    /// Where the origin is written. `None` in what only plan JSON has.
    pub place: Option<Place>,
    /// The part of the origin that is used.
    pub value: Value,
    /// The variables, locals and outputs on the way, starting with the one nearest to the user of the value.
    pub hops: Vec<Hop>,
    /// The functions that the value passes through, the outermost first.
    pub functions: Vec<Rc<str>>,
    pub role: Role,
    /// Nothing on the way computes with the value: it arrives as it started.
    pub is_verbatim: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// The path is empty where the whole object is used, or where it is not known which attribute is.
    Resource(Address, Path),
    /// The part of a root variable's value that was given to the plan. Its name is the last of [`Source::hops`].
    Given(Path),
    Literal,
    /// `count.index`, or a key that only the plan tells.
    InstanceKey,
    /// A file that a function reads, by its path from the root module. `None` if the path is not known.
    File(Option<String>),
    /// A function that reads the clock or chance. It is the last of [`Source::functions`].
    ///
    /// In plan JSON it is any function of constants, and has no name.
    Function,
    /// `path.module`, `path.root`, `path.cwd` or `terraform.workspace`.
    Environment(&'static str),
    /// A local, variable or output that no input defines. Plan JSON does not say what any local is made of.
    Undefined(Address),
    /// Where a sensitive mark is put on. Only [`Follow::Sensitive`] ends here.
    Mark,
}

impl Origin {
    /// Whether a saved plan holds it, so that it is the same in plan and apply.
    pub fn is_fixed(&self) -> bool {
        matches!(self, Self::Literal | Self::Given(_) | Self::InstanceKey | Self::Environment("terraform.workspace"))
    }
}

/// A named value on the way to an origin.
#[derive(Clone)]
pub struct Hop {
    /// With its module instance: `module.app["a"].var.size`.
    pub name: Address,
    /// The part of it that is used.
    pub path: Path,
    /// Where it is referred to.
    pub reference: Option<Place>,
    /// The value of that part.
    pub value: Value,
}

/// How an origin bears on the value, the most direct first. Plan JSON cannot tell, and always gives the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Supplies,
    /// It is behind a condition or a key whose value is not known.
    MaySupply,
    /// It is a condition, a key or a filter: it decides which value is taken, and is no part of it.
    Selects,
}

/// Which ways back are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follow {
    All,
    /// All, but only as far as the first named value. That is then the only hop, and its origin is left undefined.
    Nearest,
    /// Those on which the value is unknown. They end where that starts.
    Unknown,
    /// Those on which the value is sensitive. They end where the mark starts.
    Sensitive,
}

impl Source {
    pub fn resource(&self) -> Option<&Address> {
        if let Origin::Resource(address, _) = &self.origin { Some(address) } else { None }
    }

    /// The local, variable or output that it starts at, if no input defines that.
    pub fn undefined(&self) -> Option<&Address> {
        if let Origin::Undefined(name) = &self.origin { Some(name) } else { None }
    }

    pub fn calls(&self, function: &str) -> bool {
        self.functions.iter().any(|called| **called == *function)
    }

    /// The names of the hops.
    pub fn via(&self) -> Vec<Address> {
        self.hops.iter().map(|hop| hop.name.clone()).collect()
    }

    /// Where each hop is referred to, and last where the origin is written.
    pub fn places(&self) -> impl Iterator<Item = Option<&Place>> {
        self.hops.iter().map(|hop| hop.reference.as_ref()).chain([self.place.as_ref()])
    }
}

impl Value {
    /// Where the part `wanted` comes from. Of several ways through the same part of a named value, one is given.
    pub fn sources(&self, wanted: &[Select], follow: Follow, limits: &LimitsHit) -> Vec<Source> {
        let mut search = Search::new(follow, limits);
        search.value(self, wanted, Way::DIRECT);
        search.found
    }

    /// For each of `values`, whether it comes from a resource that `is_wanted`. What they share is searched once.
    pub fn which_use(values: &[Self], is_wanted: &dyn Fn(&Address) -> bool, limits: &LimitsHit) -> Vec<bool> {
        let focus = Focus { is_wanted, hits: 0, answers: HashMap::default() };
        let mut search = Search { focus: Some(focus), ..Search::new(Follow::All, limits) };
        let uses = |value| {
            let before = search.hits();
            search.steps = 0;
            search.value(value, &[], Way::DIRECT);
            search.hits() > before
        };
        values.iter().map(uses).collect()
    }

    /// The part that is wanted, as far as a path can say.
    fn path_to(&self, wanted: &[Select]) -> Path {
        let mut value = Some(self);
        let step = |select: &Select| {
            let (step, inner) = match (select, value.and_then(Self::kind)) {
                (Select::Name(name), Some(Kind::Uniform(_))) => (Step::Key((**name).into()), value?.peek(name)),
                (Select::Name(name), _) => (Step::named(name), value.and_then(|it| it.peek(name))),
                (Select::Index(index), _) => (Step::Index(*index), value.and_then(|it| it.as_slice()?.get(*index))),
                _ => return None,
            };
            value = inner;
            Some(step)
        };
        wanted.iter().skip_while(|select| **select == Select::Each).map_while(step).collect()
    }

    /// The innermost part that surely holds all of `wanted`.
    fn around(&self, wanted: &[Select]) -> Self {
        let (mut value, mut is_sensitive) = (self, false);
        for select in wanted {
            let inner = match select {
                Select::Name(name) => value.peek(name),
                Select::Index(index) => value.as_slice().and_then(|items| items.get(*index)),
                Select::Each if value.as_slice().is_none() => Some(value),
                Select::Shape | Select::KeyOf(_) if value.is_known() => {
                    return Self::null().sensitive_if(is_sensitive || value.is_sensitive);
                }
                _ => None,
            };
            let Some(inner) = inner else { break };
            is_sensitive |= value.is_sensitive;
            value = inner;
        }
        value.clone().sensitive_if(is_sensitive)
    }
}

#[derive(Clone, Copy)]
struct Way {
    role: Role,
    is_verbatim: bool,
}

impl Way {
    const DIRECT: Self = Self { role: Role::Supplies, is_verbatim: true };

    fn as_at_best(self, role: Role) -> Self {
        Self { role: self.role.max(role), is_verbatim: self.is_verbatim && role != Role::Selects }
    }

    fn computed(self) -> Self {
        Self { is_verbatim: false, ..self }
    }
}

struct Search<'a> {
    follow: Follow,
    limits: &'a LimitsHit,
    steps: usize,
    hops: Vec<Hop>,
    functions: Vec<Rc<str>>,
    followed: HashSet<(Address, Vec<Select>, Role)>,
    /// Where the resource that is being followed is referred to.
    reference: Option<Place>,
    found: Vec<Source>,
    focus: Option<Focus<'a>>,
}

/// A search that only counts the ways to some resources.
struct Focus<'a> {
    is_wanted: &'a dyn Fn(&Address) -> bool,
    hits: usize,
    /// For a part of a trace: whether it leads to one of them, and whether it is accounted for.
    answers: HashMap<(usize, Vec<Select>), (bool, bool)>,
}

/// The methods that follow a part return whether it is accounted for. One that a function made afresh is not.
impl<'a> Search<'a> {
    fn new(follow: Follow, limits: &'a LimitsHit) -> Self {
        let (steps, hops, functions, followed, reference, found, focus) = Default::default();
        Self { follow, limits, steps, hops, functions, followed, reference, found, focus }
    }

    fn hits(&self) -> usize {
        self.focus.as_ref().map_or(0, |focus| focus.hits)
    }

    fn link_once(&mut self, link: &Link, value: &Value, wanted: &[Select], way: Way) -> bool {
        let (key, before) = ((value.trace.identity(), wanted.to_vec()), self.hits());
        if let Some(focus) = &mut self.focus
            && let Some(&(leads_there, is_accounted_for)) = focus.answers.get(&key)
        {
            focus.hits += usize::from(leads_there);
            return is_accounted_for;
        }
        let is_accounted_for = self.link(link, value, wanted, way);
        if let Some(focus) = &mut self.focus {
            focus.answers.insert(key, (focus.hits > before, is_accounted_for));
        }
        is_accounted_for
    }

    fn value(&mut self, value: &Value, wanted: &[Select], way: Way) -> bool {
        self.steps += 1;
        let is_followed = match self.follow {
            Follow::All | Follow::Nearest => true,
            Follow::Unknown => value.around(wanted).has_unknown(),
            Follow::Sensitive => value.around(wanted).has_sensitive(),
        };
        if !self.limits.allows(Limit::TraceSteps, self.steps) {
            return true;
        }
        match value.trace.link() {
            // A function may have made unknown or sensitive what its result did not bring along.
            _ if !is_followed => self.follow == Follow::Unknown,
            Some(link) if self.focus.is_some() => self.link_once(link, value, wanted, way),
            Some(link) => self.link(link, value, wanted, way),
            None => self.parts(value, wanted, way),
        }
    }

    fn link(&mut self, link: &Link, whole: &Value, wanted: &[Select], way: Way) -> bool {
        match link {
            Link::Start(origin, place) => self.reach(origin, place.as_ref(), whole, wanted, way),
            Link::Instances(instances) => self.instances(instances, whole, wanted, way),
            Link::Referred(value, place) => {
                let outer = self.reference.replace(place.clone());
                let is_accounted_for = self.value(value, wanted, way);
                self.reference = outer;
                return is_accounted_for;
            }
            Link::Marked(_, place) if self.follow == Follow::Sensitive => {
                self.reach(&Origin::Mark, place.as_ref(), whole, wanted, way);
            }
            Link::Call { function, arguments, result, .. } if self.follow == Follow::Sensitive => {
                self.functions.push(Rc::clone(function));
                self.marks_in_call(arguments, result, wanted, way);
                self.functions.pop();
            }
            Link::Marked(value, _) => return self.value(value, wanted, way),
            Link::Named { name, reference, value } => {
                if self.focus.is_some() || self.followed.insert((name.clone(), wanted.to_vec(), way.role)) {
                    let (name, reference) = (name.clone(), reference.clone().or_else(|| self.reference.clone()));
                    let path = value.path_to(wanted);
                    self.hops.push(Hop {
                        name: name.clone(),
                        path,
                        reference: reference.clone(),
                        value: value.around(wanted),
                    });
                    if self.follow == Follow::Nearest {
                        self.reach(&Origin::Undefined(name), reference.as_ref(), value, wanted, way);
                    } else {
                        self.value(value, wanted, way);
                    }
                    self.hops.pop();
                }
            }
            Link::Part(value, select @ (Select::Shape | Select::KeyOf(_))) => {
                return self.value(value, std::slice::from_ref(select), way);
            }
            Link::Part(value, select) => {
                return self.value(value, &[std::slice::from_ref(select), wanted].concat(), way);
            }
            Link::Call { function, place, arguments, result } => {
                self.functions.push(Rc::clone(function));
                if let ("jsonencode", [encoded], [Select::Name(_) | Select::Index(_), ..]) =
                    (&**function, &arguments[..], wanted)
                {
                    // A part of a text is a part of the document in it.
                    self.value(encoded, wanted, way.computed());
                } else if !self.value(result, wanted, way) {
                    // Nothing shows which argument a part of an undetermined result is from.
                    let is_open = !wanted.is_empty() && matches!(result.data, Data::Undetermined(_));
                    self.all(
                        arguments,
                        way.computed().as_at_best(if is_open { Role::MaySupply } else { Role::Supplies }),
                    );
                    if arguments.is_empty() {
                        self.reach(&Origin::Literal, Some(place), whole, wanted, way);
                    }
                }
                self.functions.pop();
            }
            Link::Decided { value, by } => {
                let is_accounted_for = self.value(value, wanted, way);
                self.all(by, way.as_at_best(Role::Selects));
                return is_accounted_for;
            }
            Link::Shaped { value, by } => return self.shaped(value, by, wanted, way),
            Link::Mixed(inputs) => self.all(inputs, way.computed()),
            Link::Either(candidates, role) => {
                // Where the role is sure, plan JSON named the candidate and hid what is done to it.
                let way = if *role == Role::Supplies { way.computed() } else { way.as_at_best(*role) };
                candidates.iter().for_each(|candidate| _ = self.value(candidate, wanted, way));
            }
        }
        true
    }

    fn shaped(&mut self, value: &Value, by: &[Value], wanted: &[Select], way: Way) -> bool {
        let is_of_one_part = matches!(wanted, [Select::Name(_) | Select::Index(_), ..]);
        let is_accounted_for = self.value(value, wanted, way);
        match wanted {
            [Select::Shape] => self.all(by, way.computed()),
            [Select::KeyOf(_)] if !is_accounted_for => self.all(by, way.computed()),
            [Select::KeyOf(_)] => {}
            _ if is_of_one_part && self.follow != Follow::Sensitive => return is_accounted_for,
            _ => {
                self.all(by, way.as_at_best(Role::Selects));
                return is_accounted_for || value.length() == Some(0);
            }
        }
        true
    }

    /// Most functions move the marks of their arguments to their result, whose parts then do not lead to them.
    fn marks_in_call(&mut self, arguments: &[Value], result: &Value, wanted: &[Select], way: Way) {
        let found_before = self.found.len();
        self.value(result, wanted, way);
        for argument in arguments.iter().filter(|argument| argument.is_sensitive) {
            self.value(argument, &[Select::Shape], way.computed());
        }
        if self.found.len() == found_before {
            self.all(arguments, way.computed());
        }
    }

    fn all(&mut self, values: &[Value], way: Way) {
        values.iter().for_each(|value| _ = self.value(value, &[], way));
    }

    /// Goes on in the parts of a collection that was put together.
    fn parts(&mut self, value: &Value, wanted: &[Select], way: Way) -> bool {
        let (first, rest) = wanted.split_first().map_or((None, wanted), |(first, rest)| (Some(first), rest));
        match (first, &value.data) {
            (Some(Select::Name(name)), Data::Mapping(mapping)) => match mapping.entry(name) {
                Some((_, part)) => self.value(part, rest, way),
                None => mapping.others.as_ref().is_none_or(|others| self.value(others, wanted, way)),
            },
            (Some(Select::Index(index)), Data::Sequence(items)) => {
                items.parts.get(*index).is_none_or(|part| self.value(part, rest, way))
            }
            (Some(Select::KeyOf(name)), Data::Mapping(mapping)) => {
                mapping.entry(name).is_some_and(|entry| self.value(&entry.0.clone().into(), &[], way))
            }
            (Some(Select::Shape), _) if !value.is_set() => self.keys(value, way),
            (Some(Select::Each | Select::Name(_)), Data::Sequence(_)) => self.each(value, wanted, way),
            (Some(Select::Each | Select::Index(_)), Data::Mapping(_)) => self.value(value, rest, way),
            (Some(Select::Any), _) => self.each(value, rest, way.as_at_best(Role::MaySupply)),
            (None, Data::Mapping(_)) => {
                self.keys(value, way.as_at_best(Role::Selects));
                self.each(value, &[], way)
            }
            _ => self.each(value, &[], way),
        }
    }

    fn each(&mut self, collection: &Value, wanted: &[Select], way: Way) -> bool {
        let (mut has_parts, mut are_accounted_for) = (false, true);
        for part in collection.parts() {
            has_parts = true;
            are_accounted_for &= self.value(part, wanted, way);
        }
        has_parts && are_accounted_for
    }

    fn keys(&mut self, value: &Value, way: Way) -> bool {
        let Data::Mapping(mapping) = &value.data else { return false };
        let keys = mapping.parts.iter().map(|entry| Value::from(entry.0.clone()));
        keys.filter(|key| !self.value(key, &[], way)).count() == 0 && !mapping.parts.is_empty()
    }

    fn instances(&mut self, instances: &InstancesOf, whole: &Value, wanted: &[Select], way: Way) {
        let keyed = |key: Step| vec![Address::new(&format!("{}{key}", instances.resource))];
        let (meant, wanted) = match wanted {
            [Select::Shape | Select::KeyOf(_)] => return self.reach(&Origin::InstanceKey, None, whole, &[], way),
            [Select::Index(index), rest @ ..] if instances.is_collection => (keyed(Step::Index(*index)), rest),
            [Select::Name(key), rest @ ..] if instances.is_collection => (keyed(Step::Key((**key).into())), rest),
            _ if instances.listed.is_empty() => (vec![instances.resource.clone()], wanted),
            _ => (instances.listed.clone(), wanted),
        };
        self.steps += meant.len();
        for address in meant {
            self.reach(&Origin::Resource(address, Path::default()), None, whole, wanted, way);
        }
    }

    fn reach(&mut self, origin: &Origin, place: Option<&Place>, whole: &Value, wanted: &[Select], way: Way) {
        if let Some(focus) = &mut self.focus {
            focus.hits += usize::from(matches!(origin, Origin::Resource(address, _) if (focus.is_wanted)(address)));
            return;
        }
        let origin = match origin {
            Origin::Resource(address, start) => {
                // What comes before the first name picks the object out of something that held it.
                let held = wanted.iter().take_while(|it| start.is_empty() && !matches!(it, Select::Name(_))).count();
                let wanted = &wanted[held..];
                Origin::Resource(address.clone(), start.iter().chain(whole.path_to(wanted).iter()).cloned().collect())
            }
            Origin::Given(_) => Origin::Given(whole.path_to(wanted)),
            other => other.clone(),
        };
        self.steps += self.hops.len();
        self.found.push(Source {
            place: place.or(self.reference.as_ref().filter(|_| matches!(origin, Origin::Resource(..)))).cloned(),
            origin,
            value: whole.around(wanted),
            hops: self.hops.clone(),
            functions: self.functions.clone(),
            role: way.role,
            is_verbatim: way.is_verbatim,
        });
    }
}
