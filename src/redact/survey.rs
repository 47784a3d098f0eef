//! The one walk over all that an input holds, shown or not. It serves the search for secrets and that for ids.
//!
//! What tells that a value is a secret or an account id is often in a part that no report shows: a variable, a source
//! file, the command line at the top of a log.

use std::rc::Rc;

use super::hcl;
use super::names::is_setting_name;
use crate::hash::HashSet;
use crate::model::{
    Argument, Change, Configuration, Described, Evidence, Expression, Listing, Module, Plan, StateResource, Value,
};
use crate::sources::is_variable_file;

/// An input as it was read. Ids are looked for only when someone asks for stand-ins, so it is kept until then.
#[derive(Clone)]
pub struct Original {
    pub pieces: Vec<Rc<Evidence>>,
    pub sources: Rc<Vec<(Option<String>, String)>>,
    pub files: Listing,
}

pub trait Surveyor {
    /// A value with its name, and whether the configuration calls it sensitive.
    fn value(&mut self, name: &str, is_sensitive: bool, value: &Value);
    /// The value that a root variable is set to.
    fn variable(&mut self, name: &str, is_sensitive: bool, value: &Value) {
        self.value(name, is_sensitive, value);
    }
    /// Whether these arguments, as plan JSON has them, are worth a parse.
    fn wants(&mut self, _arguments: &str) -> bool {
        true
    }
    fn stored(&mut self, plan: &Plan, resource: &StateResource);
    fn change(&mut self, change: &Change);
    /// Called once the plan's inputs have been seen, which a plan has only as they are now.
    fn earlier_values(&mut self, plan: &Plan);
    fn message(&mut self, text: &str);
    /// Text as it was given, with the lines that no parser took.
    fn log(&mut self, text: &str);
    /// A source or variable file, which may not parse.
    fn source(&mut self, path: &str, text: &str);
}

pub fn evidence(evidence: &Evidence, surveyor: &mut impl Surveyor) {
    evidence.plans.iter().for_each(|it| plan(it, surveyor));
    let tolerated =
        evidence.tolerated.iter().flat_map(|warning| &warning.problems).map(|(path, problem)| (path, problem));
    for (path, problem) in evidence.diagnostics.iter().map(|error| (&error.path, &error.problem)).chain(tolerated) {
        let name = path.names().next_back().unwrap_or_default();
        <[Value; 2]>::from(problem.values()).iter().for_each(|value| surveyor.value(name, false, value));
    }
    for error in &evidence.other_errors {
        let texts = [&error.summary, &error.detail].into_iter().chain(error.snippet.iter().map(|it| &it.code));
        texts.clone().for_each(|text| surveyor.message(text));
        let feeding = error.snippet.as_ref().map(|it| hcl::read(&it.code, &|_| false).references).unwrap_or_default();
        let listed = error.snippet.iter().flat_map(|snippet| &snippet.values).cloned();
        for value in listed.chain(texts.flat_map(|text| Described::strings_in(text))) {
            let is_secret = feeding.contains(&value.expression.as_str()) && !is_setting_name(value.name());
            value.text().into_iter().for_each(|text| surveyor.value(value.name(), is_secret, &Value::from(text)));
        }
    }
    evidence.texts.iter().for_each(|text| surveyor.log(text.as_str()));
}

pub fn sources(sources: &[(Option<String>, String)], beside: &Listing, surveyor: &mut impl Surveyor) {
    sources.iter().for_each(|(path, text)| surveyor.source(path.as_deref().unwrap_or_default(), text));
    for (path, content) in beside.files.iter().filter(|(path, _)| is_variable_file(path)) {
        content.iter().for_each(|bytes| surveyor.source(path, &String::from_utf8_lossy(bytes)));
    }
}

fn plan(plan: &Plan, surveyor: &mut impl Surveyor) {
    inputs(plan, surveyor);
    let files = plan.configuration.sources.iter().flat_map(|sources| sources.texts());
    files.for_each(|file| surveyor.source(&file.path, &file.text));
    let is_data = |resource: &&StateResource| resource.address.as_str().contains("data.");
    plan.state.iter().filter(is_data).for_each(|resource| surveyor.stored(plan, resource));
    surveyor.earlier_values(plan);
    plan.state.iter().filter(|it| !is_data(it)).for_each(|resource| surveyor.stored(plan, resource));
    [&*plan.changes, &plan.drift, &plan.deferred, &plan.invocations]
        .into_iter()
        .flatten()
        .for_each(|it| surveyor.change(it));
    let outputs = plan.configuration.root.outputs.iter();
    let sensitive: HashSet<_> = outputs.filter(|output| output.sensitive).map(|output| &*output.name).collect();
    for output in &plan.outputs {
        let (name, sides) = (output.address.as_str().trim_start_matches("output."), output.values.peek());
        [&sides.before, &sides.after].into_iter().for_each(|side| surveyor.value(name, sensitive.contains(name), side));
    }
}

/// A plan's variables and configuration.
pub fn inputs(plan: &Plan, surveyor: &mut impl Surveyor) {
    let Configuration { root, providers, .. } = &plan.configuration;
    for (name, value) in &plan.variables {
        surveyor.variable(name, root.variable(name).is_some_and(|it| it.sensitive), value);
    }
    module(root, surveyor);
    providers.iter().for_each(|provider| arguments(&provider.arguments, &Module::default(), surveyor));
}

fn module(module: &Module, surveyor: &mut impl Surveyor) {
    for variable in &module.variables {
        variable.default.iter().for_each(|default| surveyor.value(&variable.name, variable.sensitive, default));
    }
    for output in module.outputs.iter().filter(|output| output.sensitive) {
        if let Expression::Constant(value) = &output.expression {
            surveyor.value(&output.name, true, value);
        }
    }
    // A write-only argument is in no change.
    for resource in module.resources.iter().filter(|resource| resource.place.is_none()) {
        if resource.arguments.text().contains("_wo\"") {
            arguments(&resource.arguments, &Module::default(), surveyor);
        }
    }
    for call in &module.calls {
        let takes_secret = call.module.variables.iter().any(|variable| variable.sensitive);
        if takes_secret || call.place.is_some() || surveyor.wants(call.arguments.text()) {
            arguments(&call.arguments, &call.module, surveyor);
        }
        self::module(&call.module, surveyor);
    }
}

/// The constants that a module or a provider is given.
fn arguments(arguments: &[Argument], callee: &Module, surveyor: &mut impl Surveyor) {
    for Argument { path, expression, .. } in arguments {
        if let (Some(name), Expression::Constant(value)) = (path.names().next_back(), expression) {
            surveyor.value(name, callee.variable(name).is_some_and(|variable| variable.sensitive), value);
        }
    }
}
