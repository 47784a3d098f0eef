//! The arguments of resources and providers, from the evaluator, as plain values.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::inputs::{Input, rewritten};
use super::trial::{Setting, Subject, Syntax};
use crate::eval::{self, Evaluator, Origin};
use crate::hash::{HashMap, HashSet};
use crate::limits::Limit;
use crate::model::{Address, BinaryParts, Change, Content, Object, ObjectKind, Path, Plan, Step, Value};

pub const NO_SOURCE: &str = "its source could not be read";

/// The only arguments of a provider that are ever made up. Any other might send its credentials somewhere else.
const DEFAULT_TAGS: [&str; 2] = ["default_tags", "default_labels"];

/// A plan, in which some objects may be others.
pub struct World<'a> {
    pub plan: &'a Plan,
    pub binary: &'a BinaryParts,
    evaluator: Evaluator,
    /// By the address of their configuration.
    providers: RefCell<HashMap<&'a str, Result<Rc<Provider>, String>>>,
}

/// One configuration of a provider.
pub struct Provider {
    arguments: Rc<Value>,
    syntax: Rc<Syntax>,
    /// The unknown parts of the tags that it adds to every resource.
    pub default_tags: Rc<[Input]>,
}

impl<'a> World<'a> {
    pub fn planned(plan: &'a Rc<Plan>, binary: &'a BinaryParts) -> Self {
        let evaluator = Evaluator::new(Rc::clone(plan), eval::World::Planned);
        Self { plan, binary, evaluator, providers: RefCell::default() }
    }

    /// The same plan, in which those resources have these objects.
    pub fn with(&self, objects: &HashMap<Address, Value>) -> Self {
        let swaps = objects.iter().flat_map(|(address, object)| {
            let planned = self.plan.change(address).map(Change::after);
            let attributes = object.as_object().into_iter().flat_map(Object::iter);
            attributes.filter(move |(name, value)| planned.and_then(|it| it.get(name)) != Some(value)).map(
                |(name, value)| {
                    let path = Path::attribute(name);
                    let origin = Origin::Resource(address.clone(), path.clone());
                    (address.clone(), path, eval::Value::from(value).starting_at(origin, None))
                },
            )
        });
        Self { evaluator: self.evaluator.swapping(swaps), providers: RefCell::default(), ..*self }
    }

    /// `None` without the resource's source.
    pub fn arguments(&self, change: &Change) -> Option<(Value, Vec<Input>)> {
        self.arguments_over(&change.address, change.after())
    }

    /// What cannot be worked out is taken from `planned`.
    pub fn arguments_over(&self, address: &Address, planned: &Value) -> Option<(Value, Vec<Input>)> {
        let arguments = self.evaluator.arguments(address)?;
        let plain = rewritten(&arguments.to_plain(), &mut |path, value| {
            matches!(value, Value::NotShown).then(|| planned.extract(path).unwrap_or(Value::Unknown))
        });
        let inputs = Input::all_in(&arguments, &plain, &self.evaluator.limits);
        Some((plain, inputs))
    }

    /// What cannot be worked out stays [`Value::NotShown`].
    pub fn plain_arguments(&self, address: &Address) -> Option<Value> {
        Some(self.evaluator.arguments(address)?.to_plain())
    }

    /// `ignore_changes`, which has no effect on a new object.
    pub fn ignored(&self, change: &Change) -> &'a [Path] {
        let lifecycle = self.plan.configuration.resource(&change.address).and_then(|it| it.lifecycle.as_ref());
        lifecycle.filter(|_| !change.action.creates()).map_or(&[], |lifecycle| &lifecycle.ignore_changes)
    }

    /// The unknown parts of `replace_triggered_by`.
    pub fn triggers(&self, change: &Change) -> Vec<Input> {
        let lifecycle = self.plan.configuration.resource(&change.address).and_then(|it| it.lifecycle.as_ref());
        let triggers = lifecycle.iter().flat_map(|lifecycle| &lifecycle.replace_triggered_by);
        let values = triggers.filter_map(|trigger| self.evaluator.in_resource(&change.address, trigger));
        values.flat_map(|value| Input::all_in(&value, &value.to_plain(), &self.evaluator.limits)).collect()
    }

    /// The configuration that plans `change`. An error says why it is not known.
    pub fn provider(&self, change: &Change) -> Result<Rc<Provider>, String> {
        let address = self.binary.stored.providers.get(&change.address).ok_or(NO_SOURCE)?;
        self.providers.borrow_mut().entry(address).or_insert_with(|| self.provider_at(address).map(Rc::new)).clone()
    }

    /// The provider's `planned` arguments, with the default tags that it has here.
    pub fn provider_with_tags(&self, change: &Change, planned: &Value) -> Value {
        let Ok(here) = self.provider(change) else { return planned.clone() };
        rewritten(planned, &mut |path, _| is_in_default_tags(path).then(|| here.arguments.extract(path))?)
    }

    pub fn subject(
        &self,
        change: &'a Change,
        own: Value,
        provider: &Provider,
    ) -> Result<(Subject<'a>, Setting), String> {
        let content = self.plan.configuration.resource(&change.address).and_then(|block| block.content.as_deref());
        let stored = || self.binary.stored.objects.get(&change.address).ok_or("the plan does not hold its state");
        let subject = Subject {
            change,
            provider: change.provider.as_deref().ok_or(NO_SOURCE)?,
            // The apply has removed the old object by the time that it plans its replacement.
            stored: (!change.action.creates()).then(stored).transpose()?,
            ignore_changes: self.ignored(change),
            syntax: syntax(content.ok_or(NO_SOURCE)?),
            provider_syntax: Rc::clone(&provider.syntax),
        };
        Ok((subject, Setting { own, provider: Rc::clone(&provider.arguments) }))
    }

    pub fn limits(&self) -> BTreeSet<Limit> {
        self.evaluator.limits.to_set()
    }

    /// `address` is such as `module.a.provider["registry.terraform.io/hashicorp/aws"].west`.
    fn provider_at(&self, address: &str) -> Result<Provider, String> {
        let (module, rest) = address.rsplit_once("provider[\"").ok_or(NO_SOURCE)?;
        let (source, alias) = rest.split_once("\"]").ok_or(NO_SOURCE)?;
        let configuration = &self.plan.configuration;
        let mut blocks = configuration.module_of(&Address::new(module)).ok_or(NO_SOURCE)?.providers.iter();
        let block = blocks.find(|block| {
            let written = ["/", block.full_name.as_deref().unwrap_or(&block.name)].concat().to_ascii_lowercase();
            block.key.strip_prefix(&block.name) == Some(alias) && ["/", source].concat().ends_with(&written)
        });
        let Some((block, content)) = block.and_then(|block| Some((block, block.content.as_deref()?))) else {
            // Without the block that the user wrote, the provider might sign in to another account.
            let is_unwritten =
                alias.is_empty() && configuration.sources.as_ref().is_some_and(|it| it.notes().is_empty());
            let arguments = Value::empty_object(ObjectKind::Attributes).into();
            let provider =
                Provider { arguments, syntax: syntax(&Content::default()).into(), default_tags: Rc::default() };
            return if is_unwritten { Ok(provider) } else { Err("its provider's source could not be read".into()) };
        };
        let arguments = self.evaluator.provider_in(module.trim_end_matches('.'), block).ok_or(NO_SOURCE)?;
        if let Some(obstacle) = arguments.obstacle() {
            return Err(format!("its provider's configuration cannot be worked out ({obstacle})"));
        }
        let plain = arguments.to_plain();
        let unknown = Input::all_in(&arguments, &plain, &self.evaluator.limits).into_iter();
        let default_tags = unknown.filter(|input| is_in_default_tags(&input.path)).collect();
        Ok(Provider { arguments: plain.into(), syntax: syntax(content).into(), default_tags })
    }
}

fn is_in_default_tags(path: &Path) -> bool {
    path.first().and_then(Step::name).is_some_and(|name| DEFAULT_TAGS.contains(&name))
}

fn syntax(content: &Content) -> Syntax {
    fn collect(content: &Content, within: &str, names: &mut HashSet<String>) {
        for block in &content.blocks {
            let name = [within, &block.name].concat();
            collect(&block.content, &[&name, "."].concat(), names);
            names.insert(name);
        }
    }
    let places =
        content.attributes.iter().map(|(_, term)| &term.place).chain(content.blocks.iter().map(|it| &it.place));
    if places.take(1).any(|place| place.file.text.trim_start().starts_with('{')) {
        return Syntax::Json;
    }
    let mut names = HashSet::default();
    collect(content, "", &mut names);
    Syntax::Native(names)
}
