//! Follows an expression back to where its value comes from.
//!
//! [`listed`] reads the references of plan JSON, and [`terms`] and [`functions`] the expressions of the sources. Both
//! hand each name that they meet to this file, which follows it through variables, locals and outputs.

mod functions;
mod listed;
mod terms;

use std::rc::Rc;

use super::Tracer;
use super::demand::{self, Pick, Select, prefixed};
use super::evaluate::Evaluator;
use super::instances::instance_around;
use super::site::{Site, instance_key};
use super::sources::{Origin, Role, Source};
use super::values::is_set;
use crate::hash::HashSet;
use crate::model::{Address, Expression, Mode, ModuleCall, Place, Step};

/// What is asked of an expression.
#[derive(Clone, Copy)]
struct Ask<'q> {
    wanted: &'q [Select],
    role: Role,
    /// The reference or the literal that is being followed.
    place: Option<&'q Place>,
}

impl<'q> Ask<'q> {
    fn wanting(self, wanted: &'q [Select]) -> Self {
        Self { wanted, ..self }
    }

    fn whole(self) -> Self {
        self.wanting(&[])
    }

    fn selecting(self) -> Self {
        Self { role: Role::Selects, ..self.whole() }
    }

    fn unless_sure(self, is_sure: bool) -> Self {
        Self { role: if is_sure { self.role } else { self.role.max(Role::MaySupply) }, ..self }
    }
}

pub struct Walk<'a> {
    tracer: Tracer<'a>,
    known: Evaluator<'a>,
    /// Of the instances that a reference may mean, look at this one only.
    focus: Option<&'a Address>,
    via: Vec<Address>,
    places: Vec<Option<Place>>,
    functions: Vec<Rc<str>>,
    /// Each variable, local and output is followed once for the same question, however many ways lead to it.
    followed: HashSet<(Address, Vec<Select>, Role)>,
    found: Vec<Source>,
}

impl<'a> Walk<'a> {
    pub fn new(tracer: Tracer<'a>, focus: Option<&'a Address>) -> Self {
        let (via, places, functions, followed, found) = Default::default();
        Self { tracer, known: Evaluator::new(tracer), focus, via, places, functions, followed, found }
    }

    /// Adds the sources of the part `wanted` of an expression that is written at `site`.
    pub fn follow(&mut self, expression: &'a Expression, place: Option<&Place>, site: &Site<'a>, wanted: &[Select]) {
        self.expression(expression, site, Ask { wanted, role: Role::Supplies, place });
    }

    pub fn finish(self) -> Vec<Source> {
        self.found
    }

    fn expression(&mut self, expression: &'a Expression, site: &Site<'a>, ask: Ask<'_>) {
        match expression {
            Expression::Constant(_) => self.reach(Origin::Fixed, ask),
            Expression::Opaque => self.reach(Origin::Function, Ask { place: None, ..ask }),
            Expression::References(listed) => self.listed(listed, site, false, Ask { place: None, ..ask }),
            Expression::Written(term) => self.term(term, site, ask),
        }
    }

    fn reach(&mut self, origin: Origin, ask: Ask<'_>) {
        if self.known.spend(1 + self.via.len()) {
            let places = self.places.iter().cloned().chain([ask.place.cloned()]).collect();
            let (via, functions) = (self.via.clone(), self.functions.clone());
            self.found.push(Source { origin, via, places, functions, role: ask.role });
        }
    }

    /// Passes through a variable, a local or an output.
    fn hop(&mut self, address: &str, ask: Ask<'_>, beyond: impl FnOnce(&mut Self)) {
        let address = Address::new(address);
        let is_new = self.followed.insert((address.clone(), ask.wanted.to_vec(), ask.role));
        if is_new && !self.via.contains(&address) && self.known.enter() {
            self.via.push(address);
            self.places.push(ask.place.cloned());
            beyond(self);
            self.places.pop();
            self.via.pop();
            self.known.leave();
        }
    }

    fn undefined(&mut self, address: &str, ask: Ask<'_>) {
        self.reach(Origin::Local(Address::new(address)), ask);
    }

    fn directory(&mut self, name: &str, ask: Ask<'_>) {
        self.functions.push(["path.", name].concat().into());
        self.reach(Origin::Directory, ask);
        self.functions.pop();
    }

    fn variable(&mut self, name: &str, site: &Site<'a>, ask: Ask<'_>) {
        let (address, declared) = (site.address_of("var", name), site.module().variable(name));
        let passed = match &site.scope.caller {
            Some((call, _)) if call.is_assumed => return self.undefined(&address, ask),
            Some((call, outside)) => call.argument(name).map(|argument| (argument, outside)),
            None => None,
        };
        // A list that becomes a set on the way in has another order.
        let is_reordered =
            |select: &Select| declared.is_some_and(|it| it.reshapes) && matches!(select, Select::Position(_));
        let loosened = ask.wanted.iter().map(|select| if is_reordered(select) { Select::Each } else { select.clone() });
        let wanted: Vec<_> = loosened.collect();
        let ask = ask.unless_sure(wanted == ask.wanted).wanting(&wanted);
        self.hop(&address, ask, |walk| match passed {
            Some((it, outside)) => walk.expression(&it.expression, outside, Ask { place: it.place.as_ref(), ..ask }),
            None => walk.reach(Origin::Fixed, Ask { place: declared.and_then(|it| it.place.as_ref()), ..ask }),
        });
    }

    fn local(&mut self, name: &str, site: &Site<'a>, ask: Ask<'_>) {
        let address = site.address_of("local", name);
        match site.module().local(name) {
            Some(term) => self.hop(&address, ask, |walk| walk.term(term, &site.top(), ask)),
            None => self.undefined(&address, ask),
        }
    }

    fn each_value(&mut self, site: &Site<'a>, ask: Ask<'_>) {
        match site.repetition {
            // A `for_each` that refers to nothing is left out of plan JSON.
            None => self.reach(Origin::Function, ask),
            Some(Expression::References(listed)) => {
                self.listed(listed, &Site { repetition: None, ..site.clone() }, true, ask);
            }
            Some(collection) => {
                let key = site.key.clone().filter(|_| !is_set(&self.known.repetition(site)));
                let is_sure = key.is_some();
                let wanted = prefixed(key.map_or(Select::Each, Select::Step), ask.wanted);
                self.expression(collection, &site.top(), ask.unless_sure(is_sure).wanting(&wanted));
            }
        }
    }

    /// `pick` is `None` for a resource without `count` or `for_each`.
    fn resource(&mut self, resource: &str, pick: Option<&Pick>, ask: Ask<'_>) {
        let (index, is_whole) = (self.tracer.remaining(), self.tracer.lists_everything());
        let all = index.of_resource(resource);
        // Plan text and errors name only some instances, and no plan names the ephemeral ones.
        let named = |key: String| {
            let address = [resource, &key].concat();
            let unlisted = || Some(Address::new(&address)).filter(|it| !is_whole || it.mode() == Mode::Ephemeral);
            index.find(&address).cloned().or_else(unlisted)
        };
        let meant: Vec<_> = match pick {
            Some(Pick::Keys) => return self.reach(Origin::Fixed, ask),
            Some(Pick::Named(key)) => named(Step::Key(key.clone()).to_string()).into_iter().collect(),
            Some(Pick::At(at)) if !is_whole || all.is_empty() => named(format!("[{at}]")).into_iter().collect(),
            Some(Pick::At(at)) if is_counted(all[0].key()) => {
                named(format!("[{}]", at % all.len())).into_iter().collect()
            }
            Some(Pick::At(at)) => vec![all[at % all.len()].clone()],
            Some(Pick::All | Pick::Any) if !all.is_empty() => match self.focus {
                Some(focus) => Some(focus).filter(|it| it.without_key() == resource).cloned().into_iter().collect(),
                None => all.to_vec(),
            },
            Some(Pick::All | Pick::Any) | None => named(String::new()).into_iter().collect(),
        };
        let path = demand::path(ask.wanted);
        for instance in meant {
            self.reach(Origin::Resource(instance, path.clone()), ask.unless_sure(pick != Some(&Pick::Any)));
        }
    }

    /// `pick` is `None` for a call without `count` or `for_each`.
    fn module(&mut self, call: &'a ModuleCall, pick: Option<&Pick>, site: &Site<'a>, ask: Ask<'_>) {
        let base = site.address_of("module", &call.name);
        let all = || self.tracer.remaining().of_module(&base);
        let instances: Vec<String> = match pick {
            None => vec![base.clone()],
            Some(Pick::Keys) => return self.reach(Origin::Fixed, ask),
            Some(Pick::Named(key)) => vec![format!("{base}{}", Step::Key(key.clone()))],
            Some(Pick::At(at)) if all().next().is_some_and(|first| first.ends_with("\"]")) => {
                all().nth(*at).map(String::from).into_iter().collect()
            }
            Some(Pick::At(at)) => vec![format!("{base}[{at}]")],
            Some(Pick::All | Pick::Any) => match self.focus.and_then(|focus| instance_around(focus, &base)) {
                Some(instance) => vec![instance.into()],
                None => all().map(String::from).collect(),
            },
        };
        for instance in instances {
            self.outputs(&site.enter(call, &instance), ask.unless_sure(pick != Some(&Pick::Any)));
        }
    }

    fn outputs(&mut self, site: &Site<'a>, ask: Ask<'_>) {
        let module = site.module();
        let (outputs, wanted) = match Pick::of_map(ask.wanted) {
            (Pick::Named(name), rest) => match module.output(&name) {
                Some(output) => (std::slice::from_ref(output), rest),
                None => return self.undefined(&site.address_of("output", &name), ask),
            },
            (_, rest) => (&module.outputs[..], rest),
        };
        let ask = ask.wanting(wanted);
        for output in outputs {
            self.hop(&site.address_of("output", &output.name), ask, |walk| {
                walk.expression(&output.expression, site, Ask { place: None, ..ask });
            });
        }
    }
}

fn is_counted(key: &str) -> bool {
    matches!(instance_key(key), Some(Step::Index(_)))
}
