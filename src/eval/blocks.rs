//! The arguments of a whole block, with its `dynamic` blocks expanded.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::scope::{Instance, ModuleInstance, Scope};
use super::terms::written;
use super::{Evaluator, Result, Role, Value};
use crate::model::{Address, Argument, Content, DynamicLoop, NestedBlock, Step, Term};

impl Evaluator {
    pub(super) fn arguments_in(&self, module: &Rc<ModuleInstance>, address: &Address) -> Option<Value> {
        let block = module.module.resource(address.in_module())?;
        Some(self.once(module, &[address.in_module(), address.key(), " arguments"].concat(), || {
            self.block(block.content.as_deref(), &block.arguments, &Instance::of_resource(module, address))
        }))
    }

    /// From the `content` of the sources, or else from the arguments that plan JSON has `listed`.
    pub(super) fn block(&self, content: Option<&Content>, listed: &[Argument], instance: &Instance<'_>) -> Value {
        match content {
            Some(content) => self.in_instance(instance, |scope| self.content(content, scope)),
            None => self.nest(listed, 0, instance),
        }
    }

    fn content(&self, content: &Content, scope: &Scope<'_>) -> Value {
        let mut by_name: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for block in &content.blocks {
            by_name.entry(&block.name).or_default().push(self.nested(block, scope).unwrap_or_else(Value::failed));
        }
        let attributes =
            content.attributes.iter().map(|(name, term)| (name.as_str(), self.term_or_failure(term, scope)));
        let blocks = by_name.into_iter().map(|(name, lists)| (name, concatenate(lists)));
        Value::object(attributes.chain(blocks).map(|(name, value)| (name.into(), value)))
    }

    /// The tuple of the blocks that one written block makes.
    fn nested(&self, block: &NestedBlock, scope: &Scope<'_>) -> Result<Value> {
        let Some(DynamicLoop { iterator, collection }) = &block.dynamic else {
            return Ok(written(Value::tuple([self.content(&block.content, scope)]), &block.place));
        };
        self.repeated(iterator, collection, scope, |inside| self.content(&block.content, inside))
    }

    /// The tuple of what `content` gives in each round of a `dynamic` block.
    #[inline(never)]
    pub(super) fn repeated(
        &self,
        iterator: &str,
        collection: &Term,
        scope: &Scope<'_>,
        content: impl Fn(&Scope<'_>) -> Value,
    ) -> Result<Value> {
        let collection = self.term(collection, scope)?;
        let round = |[key, value]: [Value; 2]| {
            let bindings = [(iterator, Value::object([("key".into(), key), ("value".into(), value)]))];
            self.deeper(|| Ok(content(&scope.with(&bindings))))
        };
        let Some(length) = collection.length() else {
            let [key, value] = collection.some_round()?;
            let some = Value::tuple([round([key.clone(), value])?]);
            return Ok(key.standing_for(vec![some], Role::Supplies).shaped_by([collection.shape()]));
        };
        let blocks = (0..length).filter_map(|position| collection.round(position)).map(round);
        Ok(Value::tuple(blocks.collect::<Result<Vec<_>>>()?).shaped_by([collection.shape()]))
    }

    /// Puts arguments whose paths agree in their first `depth` steps back into the blocks that those paths lead through.
    fn nest(&self, arguments: &[Argument], depth: usize, instance: &Instance<'_>) -> Value {
        if let [only] = arguments
            && only.path.len() == depth
        {
            return self.expression(&only.expression, only.place.as_ref(), instance);
        }
        let groups = arguments.chunk_by(|left, right| left.path.get(depth) == right.path.get(depth));
        let parts = groups.filter_map(|group| Some((group[0].path.get(depth)?, self.nest(group, depth + 1, instance))));
        if arguments.first().is_some_and(|first| matches!(first.path.get(depth), Some(Step::Index(_)))) {
            Value::tuple(parts.map(|(_, part)| part))
        } else {
            Value::object(parts.filter_map(|(step, part)| Some((step.name()?.into(), part))))
        }
    }
}

/// If one of the lists is not known, neither is the whole.
fn concatenate(mut lists: Vec<Value>) -> Value {
    if lists.len() == 1 {
        return lists.remove(0);
    }
    match lists.iter().find(|list| list.is_unknown()).or_else(|| lists.iter().find(|list| !list.is_known())) {
        Some(hidden) => hidden.clone().standing_for(lists, Role::Supplies),
        None => Value::tuple(lists.iter().filter_map(Value::items).flatten()).shaped_by(lists.iter().map(Value::shape)),
    }
}
