//! Input variables: where their values come from, and what their types do to them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::references::undefined;
use super::scope::{ModuleInstance, Scope};
use super::{Data, Evaluator, Holder, Key, Kind, Obstacle, Origin, Result, Type, Value, World, plain};
use crate::model::{Path, Place, Term, TermKind, Variable};
use crate::sources::{assignments, assignments_of, variable_files};

/// A declared type, with the defaults of its optional attributes.
#[derive(Default)]
struct Constraint {
    of_type: Type,
    /// What an optional attribute is where it is left out or null. `None` for all else.
    default: Option<Value>,
    /// Those of the elements, under the empty name, or of the attributes, or of a tuple's positions.
    inner: BTreeMap<Rc<str>, Constraint>,
    has_optional: bool,
}

impl Evaluator {
    pub(super) fn variable(&self, module: &Rc<ModuleInstance>, name: &str, reference: Option<&Place>) -> Value {
        let (key, undeclared) = (["var.", name].concat(), Variable { name: name.into(), ..Variable::default() });
        let variable = module.module.variable(name).unwrap_or(&undeclared);
        if module.call().is_some_and(|(call, _)| call.is_assumed) {
            return undefined(module.address_of(&key), reference).sensitive_if(variable.sensitive);
        }
        let value = self.once(module, &key, || {
            let value = self.screened(Holder::Name(name), self.variable_value(module, variable));
            if variable.sensitive && !value.is_sensitive() { value.marked(variable.place.as_ref()) } else { value }
        });
        value.named(module.address_of(&key), reference)
    }

    fn variable_value(&self, module: &Rc<ModuleInstance>, variable: &Variable) -> Value {
        let (scope, place) = (Scope::top(module), variable.place.as_ref());
        let constraint = variable.written_type.as_ref().map(|term| self.constraint(term, &scope)).unwrap_or_default();
        let typed = |value: Value| constraint.fill(&value).convert(&constraint.of_type).unwrap_or_else(Value::failed);
        let default = || match &variable.written_default {
            Some(term) => Some(typed(self.term_or_failure(term, &scope))),
            None => variable.default.as_ref().map(|it| plain::written(it).starting_at(Origin::Literal, place)),
        };
        let given = match module.call() {
            Some((call, instance)) => call
                .argument(&variable.name)
                .map(|it| typed(self.expression(&it.expression, it.place.as_ref(), &instance))),
            // Plans list defaults among the given values.
            None => self.given(variable, &scope).map(typed).filter(|given| {
                self.assignment(&variable.name).is_some() || default().and_then(|it| it.is_same(given)) != Some(true)
            }),
        };
        let value = match given {
            Some(null) if null.is_null() && variable.refuses_null => default().map(|it| it.decided_by([null])),
            given => given.or_else(default),
        };
        value.unwrap_or_else(|| not_recorded(place))
    }

    /// What a root variable was given. `None` if it surely has its default.
    fn given(&self, variable: &Variable, scope: &Scope<'_>) -> Option<Value> {
        if let Some(term) = self.assignment(&variable.name) {
            return Some(self.term_or_failure(term, scope));
        }
        let place = variable.place.as_ref();
        match self.plan.variables.iter().find(|given| given.0 == variable.name) {
            Some((_, value)) => Some(plain::written(value).starting_at(Origin::Given(Path::default()), place)),
            None if self.plan.form == crate::model::PlanForm::Json || self.objects.world == World::Unplanned => None,
            None => Some(not_recorded(place)),
        }
    }

    /// The expression in a variable file that gave a root variable its value.
    fn assignment(&self, name: &str) -> Option<&Rc<Term>> {
        let files = &self.plan.configuration.files;
        let all = self.assignments.get_or_init(|| match self.objects.world {
            World::Unplanned => assignments(files, &variable_files(files)),
            World::Planned | World::Prior => assignments_of(files, &self.plan.variables),
        });
        all.get(name)
    }

    /// `convert(value, type)`, whose second argument is written like the type of a variable.
    #[inline(never)]
    pub(super) fn converted(&self, value: &Value, written_type: &Term, scope: &Scope<'_>) -> Result<Value> {
        let constraint = self.constraint(written_type, scope);
        constraint.fill(value).convert(&constraint.of_type)
    }

    /// What is no valid type allows any value.
    fn constraint(&self, term: &Term, scope: &Scope<'_>) -> Constraint {
        let plain = |of_type| Constraint { of_type, ..Constraint::default() };
        let (function, arguments) = match &term.kind {
            TermKind::Name(name) => (name.as_str(), &[][..]),
            TermKind::Call(call) => (&*call.function, &call.arguments[..]),
            _ => return Constraint::default(),
        };
        let inner = |name: &str, term| (Rc::<str>::from(name), self.constraint(term, scope));
        let members: Vec<_> = match (function, arguments.first().map(|first| (first, &first.kind))) {
            ("string", _) => return plain(Type::String),
            ("number", _) => return plain(Type::Number),
            ("bool", _) => return plain(Type::Bool),
            ("optional", Some((first, _))) => {
                let constraint = self.constraint(first, scope);
                let absent = || {
                    Value::from(Data::Null(constraint.of_type.clone())).starting_at(Origin::Literal, Some(&term.place))
                };
                let default = arguments.get(1).map_or_else(absent, |default| self.term_or_failure(default, scope));
                return Constraint { default: Some(default), ..constraint };
            }
            ("object", Some((_, TermKind::Object { named, .. }))) => {
                named.iter().map(|(name, it)| inner(name, it)).collect()
            }
            ("tuple", Some((_, TermKind::Tuple(items)))) => {
                items.iter().enumerate().map(|(at, item)| inner(&at.to_string(), item)).collect()
            }
            (_, first) => first.map(|(element, _)| inner("", element)).into_iter().collect(),
        };
        let types = || members.iter().map(|(name, member)| (Rc::clone(name), member.of_type.clone()));
        let element = || types().next().map(|(_, element)| element).unwrap_or_default();
        let of_type = match function {
            "list" => Type::list(element()),
            "set" => Type::set(element()),
            "map" => Type::map(element()),
            "tuple" => Type::Tuple(types().map(|(_, element)| element).collect()),
            "object" => Type::Object(Rc::new(types().collect())),
            _ => Type::Any,
        };
        let has_optional = members.iter().any(|(_, member)| member.has_optional || member.default.is_some());
        Constraint { of_type, default: None, inner: members.into_iter().collect(), has_optional }
    }
}

impl Constraint {
    /// The value with the defaults of all optional attributes that it lacks.
    fn fill(&self, value: &Value) -> Value {
        if !self.has_optional {
            return value.clone();
        }
        let filled = |name: &str, part: Value| match self.inner.get("").or_else(|| self.inner.get(name)) {
            Some(inner) => inner.fill(&part),
            None => part,
        };
        let result = if let Some(items) = value.items() {
            Value::tuple(items.enumerate().map(|(at, item)| filled(&at.to_string(), item)))
        } else if let Some(entries) = value.entries() {
            let defaults = self.inner.iter().filter_map(|(name, inner)| {
                let given = value.get(name);
                let default = inner
                    .default
                    .clone()
                    .filter(|it| given.as_ref().is_none_or(|given| given.is_null() && !it.is_null()))?;
                Some((Key::from(&**name), default.decided_by(given)))
            });
            Value::mapping(
                Kind::Structure,
                entries.chain(defaults).map(|(key, part)| (key.clone(), filled(&key.name, part))),
            )
        } else {
            return value.clone();
        };
        result.shaped_by([value.shape()])
    }
}

fn not_recorded(place: Option<&Place>) -> Value {
    Value::undetermined(Obstacle::NotShown).starting_at(Origin::Given(Path::default()), place)
}
