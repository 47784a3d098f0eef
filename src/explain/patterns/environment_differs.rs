//! Finds a value that comes from where the engine runs, when plan and apply ran in different places.
//!
//! ```text
//! source = abspath("site/index.html")
//! .source: was "/builds/job-1/site/index.html",
//! but now "/builds/job-2/site/index.html"
//! ```

use super::{Detector, Fit, Hypothesis};
use crate::catalogue::names::PROVIDER_SETTING;
use crate::explain::clues::configured_value::ConfiguredValue;
use crate::explain::clues::default_tags::{self, DefaultTags, DefaultsState};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::{functions, names, shape};
use crate::explain::facts::{Ground, Mechanism, Note};
use crate::model::{Kind, Path, Problem};

pub const DETECTOR: Detector = Detector { id: "environment-differs", explain, foresee: None };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    if !inconsistency.during_apply() || !inconsistency.is_about_content() || inconsistency.configured().is_constant() {
        return None;
    }
    default_tag(inconsistency).or_else(|| provider_setting(inconsistency)).or_else(|| directory(inconsistency))
}

/// An absolute path has the directory in it that the engine runs in.
fn directory(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { apply, address, path, planned, actual, .. } = inconsistency;
    let configured = inconsistency.configured();
    let moved = planned.as_str().zip(actual.as_str()).and_then(|(planned, actual)| shape::moved_paths(planned, actual));
    let hypothesis = |fit| Hypothesis::new(fit, Mechanism::OtherDirectory).caused_by(address, path);
    let uses_directory = configured.call(functions::directory_read);
    if !configured.is_proven() && uses_directory.is_none() {
        let is_same_file = |(old, new): &(&str, &str)| old.rsplit(['/', '\\']).next() == new.rsplit(['/', '\\']).next();
        let fit = if moved?.iter().all(is_same_file) && !configured.uses_a_change(apply) {
            Fit::Shaped
        } else {
            Fit::Plausible
        };
        return Some(hypothesis(fit).because(Ground::OnlyDirectoryDiffers));
    }
    let (source, function) = uses_directory.or_else(|| configured.call(functions::module_directory_read))?;
    // A hash or a secret hides the path, and then any other source of change counts as much.
    let has_other_source = configured.uses_a_change(apply)
        || configured.call(functions::file_read).is_some()
        || !configured.is_proven() && names::is_from_file(names::last(path));
    Some(
        hypothesis(if moved.is_none() && has_other_source { Fit::Plausible } else { Fit::Traced })
            .because(Ground::ReadsDirectory(function.into()))
            .through(&source.via())
            .at(address, path, Note::GotOtherDirectory),
    )
}

/// A resource that names no region or project takes the provider's, which may come from the environment.
fn provider_setting(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let Inconsistency { path, ref planned, ref actual, .. } = *inconsistency;
    if path.len() != 1
        || !PROVIDER_SETTING.matches(names::first(path))
        || !shape::is_real(planned)
        || !shape::is_real(actual)
    {
        return None;
    }
    let (fit, ground) = match inconsistency.configured() {
        set @ ConfiguredValue::Set { .. } if !set.is_fixed(inconsistency.apply) => return None,
        ConfiguredValue::Unset | ConfiguredValue::Set { .. } if inconsistency.had_only_known_inputs() => {
            (Fit::Traced, Ground::SettingIsFixed(path.clone()))
        }
        _ => (Fit::Typical, Ground::SettingIsInherited(path.clone())),
    };
    let hypothesis = Hypothesis::new(fit, Mechanism::OtherProviderSettings);
    Some(blame_provider(hypothesis, inconsistency, path).because(ground))
}

/// Some providers read default tags from environment variables.
fn default_tag(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    let own = inconsistency.own_tags()?;
    let own_tags = inconsistency.change.and_then(|change| change.after().at(&own));
    let key = match &inconsistency.error.problem {
        Problem::ElementAppeared(step) | Problem::ElementVanished(step) => step.name()?,
        _ => inconsistency.path.get(1)?.name()?,
    };
    let defaults = DefaultTags::of(inconsistency.apply, inconsistency.address);
    if own_tags.is_some_and(|tags| tags.has_unknown() || tags.get(key).is_some_and(shape::is_shown))
        || defaults
            .as_ref()
            .is_some_and(|defaults| matches!(defaults.state, DefaultsState::Unknown | DefaultsState::FromFile))
    {
        return None;
    }
    // A saved plan holds constants and variables, so a tag that is made of them cannot get another value.
    let is_unconfigured = own_tags.is_some()
        && defaults.as_ref().is_some_and(|defaults| {
            defaults.lacks(key) || defaults.state == DefaultsState::Fixed && inconsistency.is(Kind::ValueChanged)
        });
    let is_time = inconsistency.actual.as_str().is_some_and(shape::is_timestamp);
    let fit = if is_unconfigured && inconsistency.unknown_inputs().is_empty() {
        Fit::Traced
    } else if is_unconfigured || inconsistency.is(Kind::ValueChanged) && !is_time {
        Fit::Typical
    } else {
        Fit::Plausible
    };
    let ground = is_unconfigured.then(|| Ground::TagIsFixed(key.into()));
    let hypothesis = Hypothesis::new(fit, Mechanism::OtherDefaultTags);
    let hypothesis = blame_provider(hypothesis, inconsistency, &defaults.map(|it| it.path()).unwrap_or_default());
    Some(Hypothesis { covers: Some(Path::attribute(names::first(inconsistency.path))), ..hypothesis.because(ground) })
}

fn blame_provider(hypothesis: Hypothesis, inconsistency: &Inconsistency<'_>, setting: &Path) -> Hypothesis {
    let provider = default_tags::provider_address(inconsistency.apply, inconsistency.address);
    hypothesis.caused_by(&provider, setting).at(&provider, setting, Note::ConfiguredAgain).at(
        inconsistency.address,
        inconsistency.path,
        Note::GotOtherValue,
    )
}
