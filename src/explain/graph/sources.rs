//! Follows an expression back to where its value comes from: through variables, outputs and `each.value`.

use super::Tracer;
use super::instances::instance_around;
use super::reference::{self, Reference, within, written};
use crate::model::{Address, Expression, Module, ModuleCall, Path};

/// How many variables and outputs a value is followed through.
const MAX_HOPS: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub origin: Origin,
    /// The variables and outputs on the way, starting with the one nearest to the user of the value.
    pub via: Vec<Address>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// The path is empty where the whole object is used, or a splat or computed key hides the attribute.
    Resource(Address, Path),
    /// Plan JSON does not say what a local is made of.
    Local(Address),
    /// `path.module` or its like, which hints at a file being read.
    Directory,
    /// A function of constants, as `file("a")` and `timestamp()` are.
    Function,
    /// A root variable, a constant or an instance key: the same in plan and apply.
    Fixed,
}

/// A module instance.
#[derive(Clone)]
struct Scope<'a> {
    module: &'a Module,
    address: String,
    caller: Option<(std::rc::Rc<Self>, &'a ModuleCall)>,
}

/// The block that an expression is written in.
#[derive(Clone, Copy)]
struct Block<'s, 'a> {
    scope: &'s Scope<'a>,
    key: &'s str,
    repetition: Option<&'a Expression>,
}

impl<'a> Scope<'a> {
    fn enter(&self, call: &'a ModuleCall, address: &str) -> Self {
        Self { module: &call.module, address: address.into(), caller: Some((self.clone().into(), call)) }
    }

    fn key(&self) -> &str {
        let Some((parent, call)) = &self.caller else { return "" };
        let unkeyed = within(&parent.address, "module.").len() + call.name.len();
        self.address.get(unkeyed..).unwrap_or_default()
    }
}

pub struct Walk<'a> {
    tracer: Tracer<'a>,
    /// Of the instances that a reference may mean, look at this one only.
    focus: Option<&'a Address>,
    /// How many more steps may be taken. Splats over modules could otherwise multiply without end.
    fuel: usize,
    via: Vec<Address>,
    found: Vec<Source>,
}

impl<'a> Walk<'a> {
    pub fn new(tracer: Tracer<'a>, focus: Option<&'a Address>, fuel: usize) -> Self {
        Self { tracer, focus, fuel, via: Vec::new(), found: Vec::new() }
    }

    /// The sources of expressions that are written in the block of `user`.
    pub fn run(mut self, user: &Address, expressions: &mut dyn Iterator<Item = &Expression>) -> Vec<Source> {
        let root = Scope { module: &self.tracer.plan.configuration.root, address: String::new(), caller: None };
        let scope = user.modules().try_fold(root, |scope, (name, at)| Some(scope.enter(scope.module.call(name)?, at)));
        let Some(scope) = scope else { return Vec::new() };
        let repetition = scope.module.resource(user.in_module()).and_then(|resource| resource.repetition.as_ref());
        for expression in expressions {
            self.expression(expression, Block { scope: &scope, key: user.key(), repetition }, "", false);
        }
        self.found
    }

    /// `wanted` is the part of the value that is used. `own_key` picks the instance that has the block's key.
    fn expression(&mut self, expression: &Expression, block: Block<'_, 'a>, wanted: &str, own_key: bool) {
        let references: Vec<_> = match expression {
            Expression::Constant(_) => return self.reach(Origin::Fixed),
            Expression::Opaque => return self.reach(Origin::Function),
            Expression::References(listed) => written(listed).collect(),
        };
        let own_key = own_key || references.contains(&Reference::OwnKey);
        // With several references, nothing says which of them supplies the wanted part.
        let wanted = if references.len() == 1 { wanted } else { "" };
        for reference in references {
            if self.fuel == 0 || self.via.len() > MAX_HOPS {
                return;
            }
            self.fuel -= 1;
            self.reference(reference, block, wanted, if own_key { block.key } else { "" });
        }
    }

    fn reference(&mut self, reference: Reference<'_>, block: Block<'_, 'a>, wanted: &str, own_key: &str) {
        let scope = block.scope;
        let then = |rest| if str::is_empty(rest) { wanted } else { rest };
        match reference {
            Reference::Resource { name, key, rest } => {
                self.resource(&within(&scope.address, name), key, own_key, then(rest));
            }
            Reference::Variable { name, rest } => self.variable(scope, name, then(rest)),
            Reference::Output { call, key, name, rest } => {
                if let Some(call) = scope.module.call(call) {
                    for instance in self.module_instances(scope, call, key, own_key) {
                        self.outputs(
                            &scope.enter(call, &instance),
                            name,
                            if name.is_empty() { "" } else { then(rest) },
                        );
                    }
                }
            }
            Reference::Local(name) => {
                self.reach(Origin::Local(Address::new(&within(&scope.address, &["local.", name].concat()))));
            }
            Reference::EachValue { rest } => match block.repetition {
                Some(each) => self.expression(each, Block { repetition: None, ..block }, then(rest), true),
                // A `for_each` that refers to nothing is left out of plan JSON.
                None => self.reach(Origin::Function),
            },
            Reference::Directory => self.reach(Origin::Directory),
            Reference::OwnKey | Reference::Other => self.reach(Origin::Fixed),
        }
    }

    fn resource(&mut self, resource: &str, key: &str, own_key: &str, rest: &str) {
        let instances = self.tracer.instances();
        let keyed = |key: &str| instances.find(&[resource, key].concat()).map(std::slice::from_ref);
        let meant = match (key, self.focus) {
            ("", focus) => keyed(own_key).unwrap_or_else(|| match focus {
                Some(focus) if focus.without_key() == resource => std::slice::from_ref(focus),
                Some(_) => &[],
                None => instances.of_resource(resource),
            }),
            _ => keyed(key).unwrap_or_default(),
        };
        // A part that was asked of a collection of instances starts with a key.
        let rest = if key.is_empty() { reference::key(rest).1 } else { rest };
        let path = Path::parse_prefix(rest).0;
        for instance in meant.iter().take(self.fuel + 1) {
            self.fuel = self.fuel.saturating_sub(1);
            self.reach(Origin::Resource(instance.clone(), path.clone()));
        }
    }

    fn variable(&mut self, scope: &Scope<'a>, name: &str, wanted: &str) {
        let passed = scope.caller.as_ref().and_then(|(parent, call)| {
            let argument = call.arguments.iter().find(|argument| argument.path.names().eq([name]))?;
            Some((argument, Block { scope: parent, key: scope.key(), repetition: call.repetition.as_ref() }))
        });
        let Some((argument, block)) = passed else { return self.reach(Origin::Fixed) };
        self.via.push(Address::new(&within(&scope.address, &["var.", name].concat())));
        self.expression(&argument.expression, block, wanted, false);
        self.via.pop();
    }

    fn module_instances(&self, scope: &Scope<'a>, call: &ModuleCall, key: &str, own_key: &str) -> Vec<String> {
        let instances = self.tracer.instances();
        let call = within(&scope.address, &["module.", &call.name].concat());
        let own = [&call, own_key].concat();
        if !key.is_empty() {
            vec![call + key]
        } else if instances.has_module(&own) {
            vec![own]
        } else if let Some(instance) = self.focus.and_then(|focus| instance_around(focus, &call)) {
            vec![instance.into()]
        } else {
            instances.of_module(&call).take(self.fuel).map(str::to_owned).collect()
        }
    }

    fn outputs(&mut self, scope: &Scope<'a>, name: &str, wanted: &str) {
        for output in scope.module.outputs.iter().filter(|output| name.is_empty() || output.name == name) {
            if self.fuel == 0 {
                return;
            }
            self.fuel -= 1;
            self.via.push(Address::new(&within(&scope.address, &["output.", &output.name].concat())));
            self.expression(&output.expression, Block { scope, key: "", repetition: None }, wanted, false);
            self.via.pop();
        }
    }

    fn reach(&mut self, origin: Origin) {
        self.found.push(Source { origin, via: self.via.clone() });
    }
}
