//! The values of resources: as they will be, as they were, or as far as their arguments tell.

use std::cell::OnceCell;
use std::rc::Rc;

use super::instances::collect;
use super::scope::ModuleInstance;
use super::trace::InstancesOf;
use super::{Evaluator, Holder, Kind, Obstacle, Origin, Type, Value};
use crate::catalogue::KnownSchema;
use crate::hash::HashMap;
use crate::model::instances::Instances;
use crate::model::{self, Action, Address, Change, Mode, Path, Place, Plan, PlanForm};

/// What a reference to a resource gives. Variables and sources are the same in all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum World {
    /// The planned object.
    Planned,
    /// The object before the plan. For a data source, that is its answer in the previous run.
    Prior,
    /// Its own arguments. All else of a managed resource is unknown, as it is before anything exists.
    ///
    /// Variables that no file sets have their defaults.
    Unplanned,
}

pub struct Objects {
    pub world: World,
    plan: Rc<Plan>,
    existing: OnceCell<Instances>,
    /// Positions in the plan's state.
    stored: OnceCell<HashMap<Address, usize>>,
}

impl Objects {
    pub fn new(plan: &Rc<Plan>, world: World) -> Self {
        Self { world, plan: Rc::clone(plan), existing: OnceCell::new(), stored: OnceCell::new() }
    }

    /// The instances that the plan names, and that exist in this world.
    pub fn existing(&self) -> &Instances {
        let remains = |change: &Change| !matches!(change.action, Action::Delete | Action::Forget);
        let existed = |change: &Change| change.action != Action::Create && change.deposed.is_none();
        self.existing
            .get_or_init(|| Instances::of(&self.plan, if self.world == World::Prior { existed } else { remains }))
    }

    /// `None` if the plan does not show it.
    fn get(&self, address: &Address) -> Option<model::Value> {
        let change = self.plan.change(address);
        let stored = || {
            let positions = || self.plan.state.iter().enumerate().map(|(at, it)| (it.address.clone(), at)).collect();
            self.stored.get_or_init(positions).get(address).map(|&at| self.plan.state[at].values.parse())
        };
        let previous = || Some(self.plan.binary.as_ref()?.previous_state.get(address)?.values.parse());
        let object = match (self.world, address.mode()) {
            (World::Prior, Mode::Data) => previous().or_else(stored),
            (World::Prior, _) => change.map(|it| it.values.peek_before()).or_else(stored),
            // A plan that is narrowed or failed may stop before it comes to a resource that the state has.
            _ => change.map(|it| it.values.peek_after()).or_else(|| stored().filter(|_| !self.plan.errored)),
        };
        object.filter(|object| object.as_object().is_some())
    }
}

impl Evaluator {
    /// Whether the engine may have refused the configuration. If it did not, neither does the evaluator.
    pub(super) fn may_fail(&self) -> bool {
        self.objects.world == World::Unplanned || self.plan.errored
    }

    /// The object of a resource such as `data.aws_ami.base`, or the collection of its instances.
    pub(super) fn resource(&self, module: &Rc<ModuleInstance>, block: &str, reference: Option<&Place>) -> Value {
        let value = self.once(module, &[block, " instances"].concat(), || {
            let (address, keys) = (module.address_of(block), self.instance_keys(module, block));
            let listed = self.objects.existing().of_resource(address.as_str());
            let hidden = |value: Value| {
                value.of_instances(InstancesOf {
                    resource: address.clone(),
                    listed: listed.to_vec(),
                    is_collection: true,
                })
            };
            match keys {
                None if listed.first().is_some_and(|first| *first != address) => hidden(not_shown()),
                None => self.instance(module, block),
                Some(keys) if keys.is_unknown() => keys,
                Some(keys) => collect(&keys, |key| self.instance(module, &format!("{block}{key}")))
                    .unwrap_or_else(|| hidden(keys)),
            }
        });
        value.referred_to_at(reference)
    }

    pub(super) fn instance(&self, module: &Rc<ModuleInstance>, name: &str) -> Value {
        let address = module.address_of(name);
        let start = |value: Value| value.starting_at(Origin::Resource(address.clone(), Path::default()), None);
        self.once(module, name, || match self.objects.world {
            World::Unplanned => match self.arguments_in(module, &address) {
                Some(arguments) => unplanned(&arguments, address.mode(), start).named(address.clone(), None),
                None => start(not_shown()),
            },
            World::Planned | World::Prior => start(self.objects.get(&address).map_or_else(not_shown, |object| {
                self.screened(Holder::Resource(&address), self.typed(&object, &address))
            })),
        })
    }

    fn typed(&self, object: &model::Value, address: &Address) -> Value {
        let Some(attributes) = object.as_object() else { return not_shown() };
        let sets: Vec<_> =
            KnownSchema::of(address.resource_type()).sets().filter(|_| address.mode() == Mode::Managed).collect();
        let entries = attributes.iter().map(|(name, value)| {
            (name.into(), if sets.contains(&name) { Value::from(value).into_set() } else { value.into() })
        });
        let typed = if self.plan.form == PlanForm::Json && !attributes.partial {
            Value::mapping(Kind::Structure, entries)
        } else {
            Value::partial_object(entries, not_shown())
        };
        typed.sensitive_if(matches!(object, model::Value::Sensitive(_)))
    }
}

/// A data source is read while planning, unless one of its arguments is unknown.
fn unplanned(arguments: &Value, mode: Mode, start: impl Fn(Value) -> Value) -> Value {
    let others = match mode {
        Mode::Managed => start(Value::unknown(Type::Any)),
        _ if arguments.has_unknown() => start(Value::unknown(Type::Any)).decided_by([arguments.clone()]),
        _ => start(not_shown()),
    };
    Value::partial_object(arguments.entries().into_iter().flatten().filter(|(_, value)| !value.is_null()), others)
}

fn not_shown() -> Value {
    Value::undetermined(Obstacle::NotShown)
}
