//! The provider merges its default tags with a resource's own while one of them is unknown.

use super::{Fit, Hypothesis, Pattern, Prediction};
use crate::explain::clues::apply::Apply;
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{configured_value, names, prefilter, shape};
use crate::explain::graph::Origin;
use crate::explain::phrase;
use crate::model::{Address, Argument, Change, Expression, Kind, Path, ProviderConfig, Value, quote::quote};

pub const PATTERN: Pattern = Pattern {
    id: "merged-tags-unknown",
    explain,
    foresee: Some(foresee),
    decided_by: "The plan would show a tag as known after apply, and the merged tags as known.",
};

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, .. } = *inconsistency;
    let merged = Path::attribute(names::first(inconsistency.path));
    let own =
        Path::attribute(names::merged_from(names::first(inconsistency.path)).filter(|_| inconsistency.during_apply())?);
    // If the resource's own tags changed, the merged ones only follow.
    if inconsistency.siblings.iter().any(|error| error.path.starts_with(&own)) {
        return None;
    }
    let verdict = |unknown| {
        phrase!("The provider planned {} of {} as final while ", &merged, address)
            + unknown
            + phrase!(", and changed it during apply.")
    };
    let change = inconsistency.change;
    let hypothesis = if change.is_some_and(|change| is_unknown(change, &own)) {
        Hypothesis::new(Fit::Traced, verdict(phrase!("{} were still unknown", &own)))
            .caused_by(address, &own)
            .fed_by_unknown(apply, address, &own, phrase!("unknown in the plan"))
            .at(address, &merged, phrase!("planned without them"))
    } else if let Some(defaults) = Defaults::of(apply, address) {
        let unknown = phrase!("{} in the provider block were still unknown", &defaults.argument.path);
        defaults.blame(Hypothesis::new(Fit::Traced, verdict(unknown)), address, &merged)
    } else {
        let fit = if inconsistency.is(Kind::BecameUnknown) { Fit::Plausible } else { Fit::Shaped };
        Hypothesis::new(fit, verdict(phrase!("one of the tags was still unknown"))).caused_by(address, &own).because(
            phrase!(
                "It holds the resource's {} and the provider's defaults. `timestamp()` in either is the usual reason.",
                &own
            ),
        )
    };
    Some(Hypothesis { covers: Some(merged), ..hypothesis.confirmed_by_replan(inconsistency) })
}

fn is_unknown(change: &Change, own: &Path) -> bool {
    change.after().at(own).is_some_and(Value::has_unknown)
}

/// Default tags, in a provider's configuration, that may not be known until apply.
struct Defaults<'a> {
    provider: &'a ProviderConfig,
    argument: &'a Argument,
    /// They refer to a value that is unknown in the plan.
    are_unknown: bool,
}

impl<'a> Defaults<'a> {
    fn of(apply: &Apply<'a>, address: &Address) -> Option<Self> {
        let tracer = apply.tracer?;
        let providers = &tracer.plan.configuration.providers;
        let key = &tracer.block(address)?.provider_key;
        let inherited = key.rsplit(':').next().unwrap_or_default();
        let provider = [key.as_str(), inherited]
            .into_iter()
            .find_map(|key| providers.iter().find(|provider| provider.key == key))?;
        let argument = provider.arguments.iter().find(|argument| is_default_tags(argument))?;
        let sources = tracer.sources(&Address::new(""), &argument.expression);
        let are_unknown = sources.iter().any(|source| configured_value::is_unknown(apply, source));
        let are_opaque = sources.iter().any(|source| matches!(source.origin, Origin::Function | Origin::Local(_)));
        (are_unknown || are_opaque).then_some(Self { provider, argument, are_unknown })
    }

    fn blame(&self, hypothesis: Hypothesis, address: &Address, merged: &Path) -> Hypothesis {
        let name = self.provider.full_name.as_ref().unwrap_or(&self.provider.name);
        let provider = Address::new(&["provider[", &quote(name), "]"].concat());
        let note =
            if self.are_unknown { "refers to a value that is unknown" } else { "may call `timestamp()` or its like" };
        hypothesis
            .caused_by(&provider, &self.argument.path)
            .at(&provider, &self.argument.path, phrase!(note))
            .at(address, merged, phrase!("planned without them"))
            .inferred(!self.are_unknown)
    }
}

fn is_default_tags(argument: &Argument) -> bool {
    let name = names::first(&argument.path);
    name.starts_with("default_") && names::is_tags(name) && !matches!(argument.expression, Expression::Constant(_))
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let providers = apply.plan.iter().flat_map(|plan| &plan.configuration.providers);
    let has_defaults = providers.flat_map(|provider| provider.arguments.iter()).any(is_default_tags);
    let mut predictions = Vec::new();
    for change in apply.replanned().filter(|change| has_defaults || prefilter::may_have_unknown(change)) {
        let mut found = None;
        prefilter::for_each_known(change, &mut |name| {
            if let Some(own) = names::merged_from(name).filter(|_| found.is_none()) {
                found = predict(apply, change, &Path::attribute(own), &Path::attribute(name), has_defaults);
            }
        });
        predictions.extend(found);
    }
    predictions
}

fn predict(apply: &Apply<'_>, change: &Change, own: &Path, merged: &Path, has_defaults: bool) -> Option<Prediction> {
    let address = &change.address;
    let is_final = || change.after().at(merged).is_some_and(|tags| shape::is_shown(tags) && !tags.has_unknown());
    let hypothesis = if prefilter::may_be_unknown(change, names::first(own)) && is_unknown(change, own) && is_final() {
        let verdict = phrase!(
            "{} of {} is planned as final although its {} are not known yet, so it will change during apply.",
            merged,
            address,
            own
        );
        // On an update, the unknown tags may turn out to be the old ones.
        Hypothesis::new(if change.action.creates() { Fit::Traced } else { Fit::Shaped }, verdict)
            .caused_by(address, own)
            .fed_by_unknown(apply, address, own, phrase!("unknown in the plan"))
            .at(address, merged, phrase!("planned without them"))
    } else {
        let defaults = has_defaults.then(|| Defaults::of(apply, address)).flatten()?;
        let count = |path: &Path| prefilter::count_entries(change, names::first(path));
        if count(merged) > count(own) || !is_final() {
            return None;
        }
        let verdict = phrase!(
            "{} of {} is planned without the provider's {}, so it will change during apply if those are not known yet.",
            merged,
            address,
            &defaults.argument.path
        );
        defaults.blame(Hypothesis::new(Fit::Shaped, verdict), address, merged)
    };
    Some(hypothesis.fails(change, merged, Kind::ElementAppeared))
}
