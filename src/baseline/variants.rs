//! Evaluates the configuration with some edits taken back.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::find::Edits;
use super::leaves::Leaf;
use super::reach::EditSet;
use crate::eval::{self, Evaluator, Follow, Select, Source, World};
use crate::hash::{HashMap, HashSet};
use crate::limits::{Limit, LimitsHit};
use crate::model::{Action, Address, Change, Mode, Path, Plan, RawSide, Step, Value, Values};

#[derive(Clone, Copy)]
pub enum Question<'a> {
    Exists(Instance<'a>),
    /// A top-level argument, or all nested blocks of one name.
    Argument(Instance<'a>, &'a str),
    /// One of the root module, by its name.
    Output(&'a str),
    /// The arguments of a provider configuration, by its key.
    Provider(&'a str),
}

#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub address: &'a Address,
    /// Where it was before a move.
    pub former: Option<&'a Address>,
}

impl<'a> Instance<'a> {
    pub fn of(change: &'a Change) -> Self {
        Self { address: &change.address, former: change.moved_from.as_ref() }
    }
}

pub struct Variants<'a> {
    edits: &'a Edits<'a>,
    /// The plan without what no evaluation reads, so that each variant's copy is cheap.
    plan: Plan,
    /// Its changes as older sources need them: what is destroyed or moved away can still be referred to.
    lasting_changes: OnceCell<Rc<Vec<Change>>>,
    data_sources: HashMap<&'a Address, &'a RawSide>,
    all: EditSet,
    made: RefCell<HashMap<EditSet, Rc<Variant>>>,
    /// That of `all`, which is asked for the most.
    baseline: OnceCell<Rc<Variant>>,
    limits: LimitsHit,
}

struct Variant {
    plan: Rc<Plan>,
    /// In the planned and in the prior world.
    evaluators: [OnceCell<Evaluator>; 2],
    /// By module instance and block.
    instances: RefCell<HashMap<(String, String), Instances>>,
}

/// The addresses of a block's instances. `None` if they are not known.
type Instances = Option<HashSet<String>>;

impl<'a> Variants<'a> {
    pub fn new(plan: &'a Plan, edits: &'a Edits<'a>) -> Self {
        let is_needed = |address: &Address| address.mode() != Mode::Managed || plan.change(address).is_none();
        let state = plan.state.iter().filter(|resource| is_needed(&resource.address));
        Self {
            edits,
            data_sources: state.clone().map(|resource| (&resource.address, &resource.values)).collect(),
            plan: Plan { state: state.cloned().collect(), drift: Vec::new(), variables: Vec::new(), ..plan.clone() },
            lasting_changes: OnceCell::new(),
            all: (0..edits.list.len()).collect(),
            made: RefCell::default(),
            baseline: OnceCell::new(),
            limits: LimitsHit::default(),
        }
    }

    /// Taking these back gives the baseline.
    pub fn all(&self) -> &EditSet {
        &self.all
    }

    pub fn is_exhausted(&self) -> bool {
        !self.limits.to_set().is_empty()
    }

    /// What a data source returned while planning.
    pub fn state_of(&self, address: &Address) -> Option<&RawSide> {
        self.data_sources.get(address).copied()
    }

    /// [`Value::NotShown`] where it cannot be worked out.
    pub fn answer(&self, without: &EditSet, world: World, question: Question<'_>) -> Value {
        let Some(variant) = self.variant(without) else { return Value::NotShown };
        match question {
            Question::Exists(instance) => variant.has(instance.address).map_or(Value::NotShown, Value::Bool),
            Question::Argument(instance, name) => {
                let Some(address) = variant.address_of(instance) else { return Value::NotShown };
                let value = variant.argument(world, address, name).map_or(Value::NotShown, |value| value.to_plain());
                let lifecycle = variant.plan.configuration.resource(address).and_then(|block| block.lifecycle.as_ref());
                let ignored = lifecycle.iter().flat_map(|lifecycle| &lifecycle.ignore_changes);
                ignored.filter(|path| path.names().next().is_none_or(|first| first == name)).fold(value, ignoring)
            }
            Question::Output(name) if variant.plan.configuration.root.output(name).is_none() => Value::Null,
            Question::Provider(_) | Question::Output(_) => {
                variant.whole(world, question).map_or(Value::Null, |value| value.to_plain())
            }
        }
    }

    /// Where the parts of the planned value come from that are `changed`, or all if none is named.
    pub fn sources(&self, without: &EditSet, question: Question<'_>, changed: &[Leaf<'_>]) -> Vec<Source> {
        let Some(variant) = self.variant(without) else { return Vec::new() };
        let evaluator = variant.evaluator(World::Planned);
        let values = match question {
            Question::Exists(instance) => {
                let repetitions =
                    levels(instance.address).filter_map(|(module, block, _)| evaluator.repetition(module, &block));
                repetitions.map(|value| if value.length().is_some() { value.shape() } else { value }).collect()
            }
            Question::Argument(instance, name) => Vec::from_iter(
                variant.address_of(instance).and_then(|address| variant.argument(World::Planned, address, name)),
            ),
            Question::Output(_) | Question::Provider(_) => Vec::from_iter(variant.whole(World::Planned, question)),
        };
        let members = changed.iter().map(|leaf| leaf.names.first().copied()).collect::<Option<HashSet<_>>>();
        let of_value =
            |value: &eval::Value| match members.as_ref().filter(|names| !names.is_empty() && value.entries().is_some())
            {
                Some(names) => names
                    .iter()
                    .flat_map(|name| evaluator.sources(value, &[Select::Name((*name).into())], Follow::All))
                    .collect(),
                None => evaluator.sources(value, &[], Follow::All),
            };
        values.iter().flat_map(of_value).collect()
    }

    fn variant(&self, without: &EditSet) -> Option<Rc<Variant>> {
        if without.len() == self.all.len() {
            return Some(Rc::clone(self.baseline.get_or_init(|| self.make(without))));
        }
        if let Some(known) = self.made.borrow().get(without) {
            return Some(Rc::clone(known));
        }
        let is_allowed = without.is_empty() || self.limits.allows(Limit::Variants, self.made.borrow().len());
        let variant = is_allowed.then(|| self.make(without))?;
        self.made.borrow_mut().insert(without.clone(), Rc::clone(&variant));
        Some(variant)
    }

    fn make(&self, without: &EditSet) -> Rc<Variant> {
        let (configuration, variables) =
            (self.edits.configuration_without(without), self.edits.variables_without(without));
        let mut plan = Plan { variables, configuration, ..self.plan.clone() };
        if !without.is_empty() {
            plan.changes = Rc::clone(self.lasting_changes.get_or_init(|| lasting(&self.plan)));
            // What a move adds comes last, so only then do the positions miss something.
            if plan.changes.len() > self.plan.changes.len() {
                plan.index.take();
            }
        }
        Rc::new(Variant { plan: Rc::new(plan), evaluators: Default::default(), instances: RefCell::default() })
    }
}

impl Variant {
    fn evaluator(&self, world: World) -> &Evaluator {
        let make = || Evaluator::new(Rc::clone(&self.plan), world).without_variable_files();
        self.evaluators[usize::from(world == World::Prior)].get_or_init(make)
    }

    /// `None` if that is not known.
    fn has(&self, address: &Address) -> Option<bool> {
        let (evaluator, mut module) = (self.evaluator(World::Planned), &*self.plan.configuration.root);
        for (outer, block, instance) in levels(address) {
            let is_declared = match block.strip_prefix("module.") {
                Some(name) => module.call(name).inspect(|call| module = &call.module).is_some(),
                None => module.resource(&block).is_some(),
            };
            if !is_declared {
                return module.directory.is_some().then_some(false);
            }
            let mut known = self.instances.borrow_mut();
            let instances = known.entry((outer.into(), block.clone())).or_insert_with(|| {
                let is_known = evaluator.repetition(outer, &block).is_none_or(|value| value.is_known());
                evaluator.instances(outer, &block).filter(|_| is_known).map(HashSet::from_iter)
            });
            if !instances.as_ref()?.contains(instance) {
                return Some(false);
            }
        }
        Some(true)
    }

    /// The address under which these sources have the object.
    fn address_of<'a>(&self, Instance { address, former }: Instance<'a>) -> Option<&'a Address> {
        [Some(address), former].into_iter().flatten().find(|address| self.has(address) != Some(false))
    }

    fn argument(&self, world: World, address: &Address, name: &str) -> Option<eval::Value> {
        Some(self.evaluator(world).arguments(address)?.get(name).unwrap_or_else(eval::Value::null))
    }

    fn whole(&self, world: World, question: Question<'_>) -> Option<eval::Value> {
        match question {
            Question::Output(name) => self.evaluator(world).named("", &format!("output.{name}")),
            Question::Provider(key) => self.evaluator(world).provider_arguments(key),
            Question::Exists(_) | Question::Argument(..) => None,
        }
    }
}

/// Each call on the way to an instance, and last its own block: the module instance around it, the block, its instance.
fn levels(address: &Address) -> impl Iterator<Item = (&str, String, &str)> {
    let calls = address.modules().map(|(name, instance)| (format!("module.{name}"), instance));
    calls
        .chain([(address.in_module().to_owned(), address.as_str())])
        .scan("", |outer, (block, instance)| Some((std::mem::replace(outer, instance), block, instance)))
}

/// What `ignore_changes` covers counts as one and the same value, whatever the sources say.
fn ignoring(mut value: Value, ignored: &Path) -> Value {
    let mut part = &mut value;
    for step in ignored.iter().skip(1) {
        part = match (part, step) {
            (Value::List(list), Step::Index(index)) if *index < list.items.len() => &mut list.items.make_mut()[*index],
            (Value::Object(object), step) => match step.name().and_then(|name| object.get_mut(name)) {
                Some(member) => member,
                None => return value,
            },
            _ => return value,
        };
    }
    *part = Value::Masked(0);
    value
}

fn lasting(plan: &Plan) -> Rc<Vec<Change>> {
    let is_gone = |change: &Change| matches!(change.action, Action::Delete | Action::Forget);
    if !plan.changes.iter().any(|change| is_gone(change) || change.moved_from.is_some()) {
        return Rc::clone(&plan.changes);
    }
    let kept = |change: &Change| Values::new(change.before().clone(), change.before().clone());
    let current = plan.changes.iter().map(|change| {
        if is_gone(change) {
            Change { action: Action::NoOp, values: kept(change), ..change.clone() }
        } else {
            change.clone()
        }
    });
    let former = plan.changes.iter().filter_map(|change| {
        let address = change.moved_from.clone().filter(|from| plan.change(from).is_none())?;
        Some(Change { address, moved_from: None, ..change.clone() })
    });
    Rc::new(current.chain(former).collect())
}
