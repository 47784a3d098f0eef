//! The faults that were reproduced with real providers, as cards.

use super::engine_words;
use super::words::prose;
use crate::catalogue::reproduced::{Fault, Reach, Start};
use crate::model::Check;
use crate::protocol::{ExternalLink, IssueCard};

/// One for each argument that no known issue is about.
pub fn cards() -> Vec<IssueCard> {
    let mut faults: Vec<_> = Fault::all().into_iter().filter(|fault| !fault.is_reported()).collect();
    faults.dedup_by_key(|fault| (fault.resource_type, fault.input));
    faults.into_iter().map(card).collect()
}

fn card(fault: &Fault) -> IssueCard {
    let (Fault { resource_type, input, .. }, [oldest, newest]) = (fault, fault.releases());
    let (id, provider) = (format!("{resource_type}.{input}"), resource_type.split('_').next().unwrap_or_default());
    let releases = if oldest == newest { oldest.to_string() } else { format!("{oldest} and {newest}") };
    IssueCard {
        provider: provider.into(),
        resource_types: vec![(*resource_type).into()],
        attributes: vec![(*input).into()],
        messages: vec![engine_words::of_check(Check::FinalPlan).into(), engine_words::of_kind(fault.kind).into()],
        pattern: Some(fault.pattern.into()),
        pattern_is_guess: false,
        summary: prose(&summary(fault)),
        workaround: None,
        releases: format!("Reproduced on {provider} {releases}"),
        is_fixed: false,
        links: vec![ExternalLink { label: "Reproduction".into(), url: format!("patterns/reproduced.html#{id}") }],
        id,
    }
}

fn summary(fault: &Fault) -> String {
    let Fault { input, fails, .. } = *fault;
    let starts = |start| fault.trials().any(|trial| trial.0 == start);
    let when = match (starts(Start::New), starts(Start::Changed), starts(Start::Unset)) {
        (true, false, false) => "in a new resource",
        (true, ..) => "in a new resource or an update",
        (false, true, true) => "in an update",
        (false, true, false) => "in an update that changes it",
        (false, false, _) => "in an update that first sets it",
    };
    let switch = fault.switch.map(|switch| format!(", with `{switch}` on")).unwrap_or_default();
    let outcome = match fails {
        "" => "the update turns into a replacement".into(),
        _ if fails == input => "it is planned as known".into(),
        _ => format!("`{fails}` is planned wrongly"),
    };
    let reach = match fault.reach() {
        Reach::Always => "",
        Reach::SomeSettings => " Other settings can avert it.",
        Reach::SomeValues => " Only some values set it off.",
    };
    format!("While `{input}` is unknown {when}{switch}, {outcome}.{reach}")
}
