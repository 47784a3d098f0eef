//! `count` and `for_each`: which instances a resource or a module call has, and what each of them sees.

use std::rc::Rc;

use super::references::undefined;
use super::scope::{Instance, ModuleInstance, Scope};
use super::{Data, Error, Evaluator, Key, Number, Obstacle, Origin, Result, Role, Select, Type, Value, World};
use crate::model::reference::{instance_key, within};
use crate::model::{Place, Selector, Step};

impl Evaluator {
    pub(super) fn repetition_in(&self, module: &Rc<ModuleInstance>, block: &str) -> Option<Value> {
        let (expression, name) = (module.repetition(block)?, [block, " repetition"].concat());
        Some(self.once(module, &name, || self.expression(expression, None, &Instance::single(module))))
    }

    /// A tuple or an object with a null for each instance, or what keeps that from being known.
    ///
    /// `None` for a block without `count` or `for_each`.
    pub(super) fn instance_keys(&self, module: &Rc<ModuleInstance>, block: &str) -> Option<Value> {
        let repetition = self.repetition_in(module, block)?;
        Some(self.once(module, &[block, " keys"].concat(), || {
            let computed = || self.keys_of(&repetition).unwrap_or_else(Value::failed);
            let listed = || Some(self.listed_keys(module, block)?.shaped_by([repetition.shape().without_mark()]));
            match self.objects.world {
                World::Prior => listed().unwrap_or_else(computed),
                World::Planned => Some(computed()).filter(Value::is_known).or_else(listed).unwrap_or_else(computed),
                World::Unplanned => computed(),
            }
        }))
    }

    fn keys_of(&self, repetition: &Value) -> Result<Value> {
        let keys = match (repetition.entries(), repetition.items()) {
            (Some(entries), _) => Value::object(entries.map(|(key, _)| (key, Value::null()))),
            (_, Some(items)) if repetition.is_wholly_known() => {
                Value::object(items.map(|item| Ok((Key::of(&item)?, Value::null()))).collect::<Result<Vec<_>>>()?)
            }
            _ if !repetition.is_wholly_known() => return Ok(Value::not_known(Type::Any, [repetition])),
            _ => {
                let count = repetition.convert(&Type::Number)?.as_number().and_then(Number::to_usize);
                let count =
                    count.ok_or_else(|| Error::new("the count is no whole number from 0").about([repetition]))?;
                match self.spend(count) {
                    Ok(()) => Value::tuple(vec![Value::null(); count]),
                    Err(obstacle) => return Ok(Value::undetermined(obstacle)),
                }
            }
        };
        Ok(keys.shaped_by([repetition.shape().without_mark()]))
    }

    /// The keys that the plan gives, if it gives them all.
    fn listed_keys(&self, module: &ModuleInstance, block: &str) -> Option<Value> {
        let (base, index) = (within(&module.address, block), self.objects.existing());
        let addresses: Vec<_> = if block.starts_with("module.") {
            // An instance without resources leaves no trace.
            Some(index.of_module(&base).collect()).filter(|_| index.in_module(&base).next().is_some())?
        } else {
            index.of_resource(&base).iter().map(crate::model::Address::as_str).collect()
        };
        let keys = addresses.iter().map(|address| instance_key(&address[base.len()..]));
        let keys: Vec<_> = keys.collect::<Option<_>>().filter(|_| self.plan.lists_everything())?;
        let name = |key: &Step| Key::of(&Value::from(key.name()?).starting_at(Origin::InstanceKey, None)).ok();
        Some(match keys.iter().map(|key| Some((name(key)?, Value::null()))).collect::<Option<Vec<_>>>() {
            Some(entries) if !entries.is_empty() => Value::object(entries),
            _ => Value::tuple(vec![Value::null(); keys.len()]),
        })
    }

    /// Runs `work` in the scope that binds the `count` or `each` of an instance.
    pub(super) fn in_instance<T>(&self, instance: &Instance<'_>, work: impl FnOnce(&Scope<'_>) -> T) -> T {
        let top = Scope::top(instance.module);
        let Some(repetition) = self.repetition_in(instance.module, instance.block) else { return work(&top) };
        let own_key = |key: Value| key.starting_at(Origin::InstanceKey, None);
        let hidden = Value::undetermined(Obstacle::NotShown);
        let (index, [key, value]) = match &instance.key {
            Some(Step::Index(index)) => ((*index).into(), [hidden.clone(), hidden]),
            Some(Step::Attribute(name) | Step::Key(name)) => {
                let missing =
                    || [own_key(name.as_str().into()), repetition.taken(Select::Name(name.as_str().into()), &hidden)];
                (hidden.clone(), each(&repetition, name).unwrap_or_else(missing))
            }
            None => (hidden.clone(), [Select::Shape, Select::Any].map(|select| repetition.taken(select, &hidden))),
        };
        let count = Value::object([("index".into(), own_key(index))]);
        work(&top.with(&[("count", count), ("each", Value::object([("key".into(), key), ("value".into(), value)]))]))
    }

    /// `module.name` and the selectors after it. Where those name an output, only that one is worked out.
    #[inline(never)]
    pub(super) fn module_reference(
        &self,
        call: &str,
        selectors: &[Selector],
        place: Option<&Place>,
        scope: &Scope<'_>,
    ) -> Result<Value> {
        let (outer, block) = (scope.module, ["module.", call].concat());
        let outputs = |key: Option<Step>, selectors: &[Selector]| {
            let Some(inner) = self.enter(outer, call, key) else {
                return self.select(undefined(outer.address_of(&block), place), selectors, scope);
            };
            match selectors.split_first().and_then(|(first, rest)| Some((step_name(first)?, rest))) {
                Some((name, rest)) if inner.module.directory.is_none() || inner.module.output(name).is_some() => {
                    self.select(self.output(&inner, name, place), rest, scope)
                }
                _ => self.select(self.all_outputs(&inner, place), selectors, scope),
            }
        };
        let Some(keys) = self.instance_keys(outer, &block) else { return outputs(None, selectors) };
        let picked = match selectors.first() {
            Some(Selector::Step(Step::Index(index))) => Some((*index).into()),
            Some(Selector::Step(named)) => named.name().map(Value::from),
            Some(Selector::Computed(key)) => Some(self.term(key, scope)?).filter(Value::is_known),
            Some(Selector::Splat) | None => None,
        };
        if let Some(picked) = picked {
            keys.element(&picked)?;
            let is_counted = keys.as_slice().is_some() || !keys.is_known() && picked.as_number().is_some();
            let index =
                picked.convert(&Type::Number).ok().and_then(|it| it.as_number()?.to_usize()).filter(|_| is_counted);
            let value =
                outputs(Some(index.map_or(Step::Key((*Key::of(&picked)?.name).into()), Step::Index)), &selectors[1..])?;
            let value = if keys.is_known() { value } else { keys.standing_for(vec![value], Role::Supplies) };
            return Ok(value.decided_by([picked]));
        }
        let all = self.once(outer, &block, || {
            let instance = |key| outputs(key, &[]).unwrap_or_else(Value::failed);
            collect(&keys, |key| instance(Some(key)))
                .unwrap_or_else(|| keys.clone().made_of([instance(None), keys.clone()]))
        });
        self.select(all, selectors, scope)
    }

    pub(super) fn all_outputs(&self, module: &Rc<ModuleInstance>, reference: Option<&Place>) -> Value {
        if module.module.directory.is_none() && module.module.outputs.is_empty() {
            return undefined(module.address_of("output"), reference);
        }
        let names = module.module.outputs.iter().map(|output| output.name.as_str());
        Value::object(names.map(|name| (name.into(), self.output(module, name, reference))))
    }
}

fn step_name(selector: &Selector) -> Option<&str> {
    if let Selector::Step(step) = selector { step.name() } else { None }
}

/// `each.key` and `each.value`.
fn each(repetition: &Value, name: &str) -> Option<[Value; 2]> {
    let position = match repetition.data() {
        Data::Mapping(mapping) => mapping.parts.binary_search_by(|entry| (*entry.0.name).cmp(name)).ok()?,
        Data::Sequence(set) if repetition.is_set() => {
            set.parts.binary_search_by(|item| item.as_str().cmp(&Some(name))).ok()?
        }
        _ => return None,
    };
    repetition.round(position)
}

/// The key of each instance, as an address has it and as a value. `None` if they are not known.
pub(super) fn keyed(keys: &Value) -> Option<Vec<(Step, Value)>> {
    let key = |position| {
        let [key, _] = keys.round(position)?;
        Some((key.as_str().map_or(Step::Index(position), |name| Step::Key(name.into())), key))
    };
    (0..keys.length()?).map(key).collect()
}

/// The tuple or the object of all instances.
pub(super) fn collect(keys: &Value, instance: impl Fn(Step) -> Value) -> Option<Value> {
    let all = keyed(keys)?.into_iter().map(|(step, key)| (key, instance(step)));
    let collection = if keys.as_slice().is_some() {
        Value::tuple(all.map(|(_, value)| value))
    } else {
        Value::object(all.filter_map(|(key, value)| Some((Key::of(&key).ok()?, value))))
    };
    Some(collection.shaped_by([keys.shape()]))
}
