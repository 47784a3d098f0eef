//! Questions to a plan: what an expression gives, and where a value comes from.
//!
//! An answer goes one step back, to the lines that make the value and the named values that they use. Each of those
//! can be asked about in turn.

mod locate;
mod steps;

use std::rc::Rc;

use self::locate::{Reach, locate, part_at};
pub use self::steps::Ingredient;
use self::steps::Step;
use crate::eval::{Evaluator, Follow, Obstacle, Relation, Screen, Select, Value, World};
use crate::model::{self, Address, Location, Mode, Module, Path, Plan, SourceFile};
use crate::redact::{Mask, Redact, redact_fields};
use crate::sources::parse_expression;

#[derive(Clone, Default)]
pub struct Answer {
    /// What was asked about, unless it was an expression.
    pub name: Option<Address>,
    pub path: Path,
    /// `None` if the question has no answer.
    pub value: Option<Shown>,
    /// Why there is no value, or why a part of it is missing.
    pub problem: Option<String>,
    /// Whole sentences, which quote no value.
    pub remarks: Vec<String>,
    pub locations: Vec<Location>,
    pub ingredients: Vec<Ingredient>,
}

/// A value with the name that it goes by, which may tell that it is a secret.
#[derive(Clone)]
pub struct Shown {
    pub name: String,
    pub value: model::Value,
}

impl Redact for Shown {
    fn redact(&mut self, mask: &mut Mask<'_>) {
        mask.computed(&self.name, &mut self.value);
    }
}

redact_fields!(Answer { name, path, value, problem, remarks, locations, ingredients });

impl Answer {
    pub fn none(reason: impl Into<String>) -> Self {
        Self { problem: Some(reason.into()), ..Self::default() }
    }

    fn is_secret(&self) -> bool {
        self.value.as_ref().is_some_and(|shown| matches!(shown.value, model::Value::Masked(_)))
    }
}

/// Answers from the planned values of one plan.
pub struct Asker {
    plan: Rc<Plan>,
    evaluator: Evaluator,
    screen: Rc<Screen>,
}

impl Asker {
    pub fn new(plan: Rc<Plan>, screen: Screen) -> Self {
        let screen = Rc::new(screen);
        Self {
            evaluator: Evaluator::new(Rc::clone(&plan), World::Planned).screened_by(Rc::clone(&screen)),
            plan,
            screen,
        }
    }

    /// The addresses of all module instances but the root.
    pub fn modules(&self) -> Vec<Address> {
        self.evaluator.module_instances().iter().skip(1).map(|module| Address::new(module)).collect()
    }

    /// `module` is the address of a module instance, or empty for the root.
    pub fn expression(&self, text: &str, module: &str) -> Answer {
        let term = match parse_expression(&SourceFile::new(String::new(), format!("{text}\n"))) {
            Ok(term) => Rc::new(term),
            Err(error) => return Answer::none(format!("The expression cannot be parsed: {}.", error.fault)),
        };
        if !module.is_empty() && !self.evaluator.module_instances().iter().any(|instance| instance == module) {
            return Answer::none(self.no_such_module(module));
        }
        let value = self.evaluator.evaluate(&term, module).unwrap_or_else(Value::failed);
        let step = self.step(&value, &[]).without_places_in(&term.place.file);
        let mut answer = self.answer(&value, "", &Path::default());
        if let Some(name) = step.names().find(|name| answer.problem.is_some() && self.is_undeclared(name)) {
            return Answer::none(format!("The configuration does not declare `{}`.", name.without_key()));
        }
        self.add_step(&mut answer, step, false);
        answer
    }

    /// A part of a resource instance, a variable, a local or an output. What `feeds_secret` is as secret itself.
    pub fn named(&self, name: &Address, path: &Path, feeds_secret: bool) -> Answer {
        let named = self.evaluator.named(name.module(), name.in_module());
        let Some(whole) = named.clone().or_else(|| self.evaluator.object_at(name)) else {
            return Answer::none("The configuration has no such module.");
        };
        let mut answer = Answer { name: Some(name.clone()), ..self.answer(&whole, name.in_module(), path) };
        if let Some(shown) = answer.value.as_mut().filter(|_| feeds_secret) {
            shown.value = model::Value::Masked(0);
        }
        let step = match named {
            Some(value) => self.step(&value.definition(), &path.iter().map(Select::from).collect::<Vec<_>>()),
            None => self.argument(name, path, &whole),
        };
        let is_secret = answer.is_secret();
        self.add_step(&mut answer, step, is_secret);
        answer
    }

    fn answer(&self, whole: &Value, name: &str, path: &Path) -> Answer {
        let obstacle = whole.at(path).and_then(|part| part.obstacle().cloned());
        let problem = obstacle.as_deref().map(|obstacle| match obstacle {
            Obstacle::Limit(limit) => format!("This goes past a limit. {limit}"),
            Obstacle::Failed(error) => format!("The engine would refuse this: {}.", error.message),
            _ if whole.at(path).is_some_and(|part| part.is_known()) => {
                format!("A part cannot be worked out: {obstacle}.")
            }
            Obstacle::MissingFile => format!("This cannot be worked out: {obstacle}. Add the folder that holds it."),
            _ => format!("This cannot be worked out: {obstacle}."),
        });
        let value = Some(self.shown(whole, name, path)).filter(|shown| shown.value != model::Value::NotShown);
        Answer { path: path.clone(), value, problem, ..Answer::default() }
    }

    fn shown(&self, whole: &Value, name: &str, path: &Path) -> Shown {
        // A path may go on inside a text that holds JSON.
        let (length, part) = (0..=path.len())
            .rev()
            .find_map(|length| Some((length, whole.at(&path[..length])?)))
            .unwrap_or((0, whole.clone()));
        let name = path.names().next_back().or_else(|| name.rsplit('.').next()).unwrap_or_default();
        Shown { name: name.into(), value: part_at(self.screen.shown(&part), &path[length..]) }
    }

    fn value_of(&self, name: &Address) -> Option<Value> {
        self.evaluator.named(name.module(), name.in_module()).or_else(|| self.evaluator.object_at(name))
    }

    /// The keys inside a secret are a part of it, and a key into what is not known may be one.
    fn up_to_secret(&self, name: &Address, path: &Path) -> Path {
        let hides_keys = |part: Value| {
            !part.is_known() || part.is_sensitive() && matches!(self.screen.shown(&part), model::Value::Masked(_))
        };
        let whole = self.value_of(name);
        let is_end =
            |length: &usize| whole.as_ref().is_none_or(|whole| whole.at(&path[..*length]).is_some_and(hides_keys));
        path[..(0..path.len()).find(is_end).unwrap_or(path.len())].into()
    }

    fn step(&self, value: &Value, wanted: &[Select]) -> Step {
        let sources = self.evaluator.sources(value, wanted, Follow::Nearest);
        Step::of(sources, value.has_sensitive(), |name, path| self.up_to_secret(name, path))
    }

    fn add_step(&self, answer: &mut Answer, step: Step, is_secret: bool) {
        answer.locations = step.locations(is_secret);
        answer.ingredients = step.ingredients(|name, path| {
            let whole = self.value_of(name);
            let hidden = Shown {
                name: String::new(),
                value: if is_secret { model::Value::Masked(0) } else { model::Value::NotShown },
            };
            whole.filter(|_| !is_secret).map_or(hidden, |whole| self.shown(&whole, name.in_module(), path))
        });
        answer.remarks.extend(step.remarks);
        answer.remarks.extend(
            self.evaluator.limits.to_set().iter().filter(|_| answer.problem.is_none()).map(ToString::to_string),
        );
    }

    /// The step from a part of a resource's object to the argument that sets it.
    fn argument(&self, address: &Address, path: &Path, object: &Value) -> Step {
        let (Some(block), Some(arguments)) =
            (self.plan.configuration.resource(address), self.evaluator.arguments(address))
        else {
            return Step::remark("No input has the source of this resource. The binary plan holds all sources.", None);
        };
        let planned = object.to_plain();
        let (wanted, reach) = locate(&arguments, &planned, path);
        let is_unset = matches!(reach, Reach::Unset);
        let written = block.arguments.iter().find(|it| it.path.len() == 1 && it.path.first() == path.first());
        let step = || self.step(&arguments, &wanted).starting_at(written.and_then(|it| it.place.as_ref()));
        let remark = match reach {
            Reach::Unset if block.place.is_none() => {
                "Plan JSON lists no argument for it, but leaves out `dynamic` blocks."
            }
            Reach::Unset if address.mode() == Mode::Data => "No argument sets it. The data source gives it.",
            Reach::Unset if object.at(path).is_some_and(|part| part.is_unknown()) => {
                "No argument sets it. The provider chooses it during apply."
            }
            Reach::Unset => "No argument sets it. It comes from the provider, or is kept from the state.",
            Reach::Around => "It is not clear which element makes this, so these are the sources of all of them.",
            Reach::Exact(argument, held) if argument.is_null() && !held.is_null() => {
                "The argument is null, so the provider chooses the value."
            }
            Reach::Exact(argument, held)
                if argument.mismatches(&held).iter().any(|it| it.relation == Relation::Differs) =>
            {
                "The argument gives another value. The provider changes it, or `ignore_changes` keeps the old one."
            }
            Reach::Exact(..) => return step(),
        };
        if is_unset {
            return Step::remark(remark, block.place.as_ref());
        }
        let mut step = step();
        step.remarks.push(remark.into());
        step
    }

    fn is_undeclared(&self, name: &Address) -> bool {
        let lacks = |module: &Module| match name.in_module().split_once('.') {
            Some(("var", variable)) => module.variable(variable).is_none(),
            Some(("local", local)) => module.local(local).is_none(),
            Some(("output", output)) => module.output(output).is_none(),
            _ => module.resource(name.in_module()).is_none(),
        };
        self.plan.configuration.module_of(name).is_none_or(|module| module.directory.is_some() && lacks(module))
            && self.plan.configuration.root.directory.is_some()
    }

    fn no_such_module(&self, wanted: &str) -> String {
        let start = if wanted.starts_with("module.") { wanted.to_owned() } else { format!("module.{wanted}") };
        let call = start.split('[').next().unwrap_or_default();
        let all = self.evaluator.module_instances();
        match all.iter().find(|instance| instance.starts_with(call)).or(all.get(1)) {
            Some(example) => {
                format!("The plan has no such module instance. Write its whole address, such as `{example}`.")
            }
            None => "The plan has no module but the root.".into(),
        }
    }
}
