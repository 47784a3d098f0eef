//! The value of a reference: a binding, a variable, a local, a resource, a module or a path.

use std::rc::Rc;

use super::scope::{Instance, ModuleInstance, Scope};
use super::{Error, Evaluator, Holder, Obstacle, Origin, Result, Value};
use crate::model::{Address, Expression, Place, Selector, Step};

impl Evaluator {
    #[inline(never)]
    pub(super) fn reference(
        &self,
        root: &str,
        selectors: &[Selector],
        place: &Place,
        scope: &Scope<'_>,
    ) -> Result<Value> {
        if let Some((value, level)) = scope.binding(root) {
            self.outermost_read.update(|read| read.min(level));
            return self.select(value.clone(), selectors, scope);
        }
        if scope.is_template {
            return Err(Error::new("the template uses a variable that it was not given"));
        }
        let name = |at: usize| match selectors.get(at) {
            Some(Selector::Step(Step::Attribute(name))) => Ok(name.as_str()),
            _ => Err(Error::new("a reference is not complete")),
        };
        let (module, place) = (scope.module, Some(place));
        let (value, names) = match root {
            "var" => (self.variable(module, name(0)?, place), 1),
            "local" => (self.local(module, name(0)?, place), 1),
            "module" => return self.module_reference(name(0)?, &selectors[1..], place, scope),
            "path" | "terraform" | "tofu" => (self.environment(module, root, name(0)?, place)?, 1),
            "count" | "each" | "self" => return Err(Error::new("`count`, `each` and `self` mean nothing here")),
            "data" | "ephemeral" => (self.resource(module, &[root, name(0)?, name(1)?].join("."), place), 2),
            "resource" => (self.resource(module, &[name(0)?, name(1)?].join("."), place), 2),
            _ => (self.resource(module, &[root, name(0)?].join("."), place), 1),
        };
        self.select(value, &selectors[names..], scope)
    }

    pub(super) fn local(&self, module: &Rc<ModuleInstance>, name: &str, reference: Option<&Place>) -> Value {
        let key = ["local.", name].concat();
        let Some(term) = module.module.local(name) else { return undefined(module.address_of(&key), reference) };
        self.once(module, &key, || self.screened(Holder::Name(name), self.term_or_failure(term, &Scope::top(module))))
            .named(module.address_of(&key), reference)
    }

    pub(super) fn output(&self, module: &Rc<ModuleInstance>, name: &str, reference: Option<&Place>) -> Value {
        let key = ["output.", name].concat();
        let Some(output) = module.module.output(name) else { return undefined(module.address_of(&key), reference) };
        let value = self.once(module, &key, || {
            let value = self.expression(&output.expression, output.place.as_ref(), &Instance::single(module));
            let value = self.screened(Holder::Name(name), value);
            if output.sensitive && !value.is_sensitive() { value.marked(output.place.as_ref()) } else { value }
        });
        value.named(module.address_of(&key), reference)
    }

    #[inline(never)]
    pub(super) fn environment(
        &self,
        module: &ModuleInstance,
        root: &str,
        name: &str,
        place: Option<&Place>,
    ) -> Result<Value> {
        let directory = |it: &'_ str| if it.is_empty() { "." } else { it }.to_owned();
        let (origin, known) = match (root, name) {
            ("path", "module") => ("path.module", module.module.directory.as_deref().map(directory)),
            ("path", "root") => ("path.root", Some(".".into())),
            ("path", "cwd") => ("path.cwd", None),
            ("terraform" | "tofu", "workspace") => ("terraform.workspace", self.plan.workspace.clone()),
            ("terraform" | "tofu", "applying") => ("terraform.applying", None),
            _ => return Err(Error::new("`path` and `terraform` have no such attribute")),
        };
        let value = known.map_or_else(|| Value::undetermined(Obstacle::Environment), Value::from);
        Ok(value.starting_at(Origin::Environment(origin), place))
    }

    /// An expression in the block of `instance`. `place` is where it is written.
    pub(super) fn expression(&self, expression: &Expression, place: Option<&Place>, instance: &Instance<'_>) -> Value {
        match expression {
            Expression::Written(term) => self.in_instance(instance, |scope| self.term_or_failure(term, scope)),
            Expression::Constant(constant) => super::plain::written(constant).starting_at(Origin::Literal, place),
            Expression::References(listed) => {
                self.deeper(|| Ok(self.listed(listed, instance))).unwrap_or_else(Value::failed)
            }
            Expression::Opaque => Value::undetermined(Obstacle::MissingSource).starting_at(Origin::Function, None),
        }
    }
}

pub(super) fn undefined(name: Address, reference: Option<&Place>) -> Value {
    Value::undetermined(Obstacle::MissingSource).starting_at(Origin::Undefined(name), reference)
}
