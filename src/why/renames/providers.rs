//! Whether an old object and a create belong to one provider configuration.
//!
//! After a move to another one, the engine looks for the object in the wrong account or region, and forgets it.

use super::identity::Naming;
use crate::model::{Change, Engine, Expression, ProviderConfig, Value};
use crate::why::inquiry::Inquiry;
use crate::why::likeness::{mention_count, text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Providers {
    Same,
    Different,
    /// There are several configurations, and the input does not show which one made the old object.
    NotShown,
}

pub fn compare(inquiry: &Inquiry<'_>, old: &Change, new: &Change) -> Providers {
    let key = inquiry.tracer.block(&new.address).map(|block| block.provider_key.as_str());
    let Some(binary) = &inquiry.plan.binary else {
        return key.map_or(Providers::Same, |key| by_values(inquiry, old, new, key));
    };
    let [from, to] = [old, new].map(|change| binary.provider_configurations.get(&change.address));
    match key {
        _ if from != to => Providers::Different,
        // OpenTofu's `for_each` on a provider: the plan does not record the instance.
        Some(key) if key.contains('[') => Providers::NotShown,
        _ => Providers::Same,
    }
}

/// The same for all creates that [`compare`] treats alike.
pub fn class<'a>(inquiry: &Inquiry<'a>, new: &Change) -> Option<&'a str> {
    Some(&inquiry.tracer.block(&new.address)?.provider_key)
}

/// Plan JSON names only the configuration of the create. The old object's id may show the region or the project.
fn by_values(inquiry: &Inquiry<'_>, old: &Change, new: &Change, key: &str) -> Providers {
    let all = inquiry.plan.configuration.providers.iter();
    // A module lists the configurations that it is handed under keys of its own, without arguments.
    let configured = all.filter(|it| !it.key.contains(':') || !it.arguments.is_empty());
    let (own, others): (Vec<_>, Vec<_>) =
        configured.filter(|it| it.name == provider_of(key)).partition(|it| it.key == key);
    let may_repeat = key.contains('.') && inquiry.plan.engine == Some(Engine::OpenTofu);
    let is_alone = others.len() + own.len() <= 1 && !key.rsplit(':').next().unwrap_or(key).contains('.');
    let keeps_key = inquiry.tracer.block(&old.address).is_some_and(|block| block.provider_key == key);
    let naming = Naming::of(new);
    let holds = |provider: &&ProviderConfig| holds(inquiry, naming, provider, old.before());
    match own.first().and_then(holds) {
        _ if is_alone => Providers::Same,
        Some(false) if others.iter().any(|it| holds(it) == Some(true)) => Providers::Different,
        Some(true) if others.iter().all(|it| holds(it) == Some(false)) => Providers::Same,
        _ if keeps_key && !may_repeat => Providers::Same,
        _ => Providers::NotShown,
    }
}

/// `aws`, for `module.app:aws.west`.
fn provider_of(key: &str) -> &str {
    key.rsplit(':').next().and_then(|local| local.split('.').next()).unwrap_or(key)
}

/// Whether an object is where a configuration points. `None` if the plan does not show where that is.
fn holds(inquiry: &Inquiry<'_>, naming: Naming<'_>, provider: &ProviderConfig, object: &Value) -> Option<bool> {
    let value = |expression: &'_ Expression| -> Option<String> {
        if let Expression::Constant(value) = expression {
            return text(value).map(String::from);
        }
        let [reference] = &expression.references()[..] else { return None };
        let name = reference.strip_prefix("var.").filter(|_| !provider.key.contains(':'))?;
        text(&inquiry.plan.variables.iter().find(|(variable, _)| variable == name)?.1).map(String::from)
    };
    let scopes = provider.arguments.iter().filter(|it| naming.scopes().any(|scope| it.path.names().eq([scope])));
    let places: Vec<_> = scopes.map(|argument| value(&argument.expression)).collect::<Option<_>>()?;
    let whereabouts = Value::from(naming.whereabouts(object).join(" "));
    (!places.is_empty()).then(|| places.iter().all(|place| mention_count(&whereabouts, place) > 0))
}
