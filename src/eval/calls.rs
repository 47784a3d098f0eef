//! Calls of functions, and what a function may ask of the evaluator.

use std::rc::Rc;

use super::functions::{self, Host};
use super::scope::Scope;
use super::{Error, Evaluator, Obstacle, Result, Role, Type, Value};
use crate::limits::Limit;
use crate::model::{Call, Files, Place, SourceFile, Term};
use crate::sources::parse_template;

impl Evaluator {
    #[inline(never)]
    pub(super) fn call(&self, call: &Call, place: &Place, scope: &Scope<'_>) -> Result<Value> {
        match (&*call.function, &call.arguments[..]) {
            ("try", terms) => return self.first_that_works(terms, scope),
            ("can", [term]) => return Ok(self.can(self.term(term, scope))),
            ("convert", [term, of_type]) => return self.converted(&self.term(term, scope)?, of_type, scope),
            _ => {}
        }
        let mut arguments = self.terms(&call.arguments, scope)?;
        let result = match arguments.pop_if(|_| call.expands) {
            Some(list) if !list.is_known() => {
                arguments.push(list);
                Value::not_known(Type::Any, &arguments)
            }
            Some(list) => {
                let items = list.items().ok_or_else(|| Error::new("only a list can be expanded").about([&list]))?;
                arguments.extend(items);
                self.run(&call.function, &arguments, place)?.shaped_by([list.shape()])
            }
            None => self.run(&call.function, &arguments, place)?,
        };
        Ok(result.returned_by(&call.function, place, arguments))
    }

    #[inline(never)]
    fn run(&self, function: &Rc<str>, arguments: &[Value], place: &Place) -> Result<Value> {
        let run = |arguments: &[Value]| functions::call(function, arguments, place, self);
        self.screen.as_ref().map_or_else(|| run(arguments), |screen| screen.call(function, arguments, run))
    }

    /// `try`. While a part of a value is unknown, it may still fail at apply.
    #[inline(never)]
    fn first_that_works(&self, terms: &[Term], scope: &Scope<'_>) -> Result<Value> {
        let mut failures = Vec::new();
        for (at, term) in terms.iter().enumerate() {
            let value = match self.term(term, scope) {
                Ok(value) if value.has_unknown() => Value::unknown(Type::Any).standing_for(vec![value], Role::Supplies),
                Ok(value) if value.is_known() => value,
                Ok(value) => {
                    let later = terms[at + 1..].iter().filter_map(|term| self.term(term, scope).ok());
                    let later = value.clone().standing_for(later.collect(), Role::MaySupply);
                    value.clone().standing_for(vec![value, later], Role::Supplies)
                }
                Err(error) => {
                    let is_secret = self.betrays(&error.values);
                    failures.extend(error.values.iter().map(|it| it.shape().without_mark().sensitive_if(is_secret)));
                    continue;
                }
            };
            return Ok(if failures.is_empty() { value } else { value.decided_by(failures) });
        }
        Err(Error::new("no argument of `try` works").about(&failures))
    }

    #[inline(never)]
    fn can(&self, result: Result<Value>) -> Value {
        let is_secret = self.betrays(result.as_ref().map_or_else(|error| &error.values[..], std::slice::from_ref));
        match result {
            Ok(value) if value.is_known() && !value.has_unknown() => Value::from(true).made_of([value.shape()]),
            Ok(value) => Value::not_known(Type::Bool, [&value]),
            Err(error) => Value::from(false).made_of(error.values.iter().map(Value::shape)),
        }
        .without_mark()
        .sensitive_if(is_secret)
    }
}

impl Host for Evaluator {
    fn spend(&self, steps: usize) -> std::result::Result<(), Obstacle> {
        Self::spend(self, steps)
    }

    fn files(&self) -> &Files {
        &self.plan.configuration.files
    }

    fn render(&self, template: &Rc<SourceFile>, variables: &Value) -> Result<Value> {
        let parse =
            || parse_template(template).map(Rc::new).map_err(|error| Error::new(format!("in the template, {error}")));
        let key = [&template.path, "\n", &template.text].concat();
        let term = self.templates.borrow_mut().entry(key).or_insert_with(parse).clone()?;
        let Some(entries) = variables.entries().map(Iterator::collect::<Vec<_>>) else {
            return Ok(Value::not_known(Type::Any, [variables]));
        };
        let bindings: Vec<_> = entries.iter().map(|(key, value)| (&*key.name, value.clone())).collect();
        if !self.limits.allows(Limit::TemplateDepth, self.template_depth.get() + 1) {
            return Ok(Value::undetermined(Obstacle::Limit(Limit::TemplateDepth)));
        }
        // The template's bindings are none of those around the call.
        let read_before = self.outermost_read.get();
        self.template_depth.update(|depth| depth + 1);
        let result = self.term(&term, &Scope::of_template(&self.root).with(&bindings));
        self.template_depth.update(|depth| depth - 1);
        self.outermost_read.set(read_before);
        result
    }

    fn plan_timestamp(&self) -> Option<&str> {
        self.plan.timestamp.as_deref()
    }
}
