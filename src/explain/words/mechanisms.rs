//! The verdicts on errors.

use super::{from_to, quote_or};
use crate::explain::Symptom;
use crate::explain::facts::{Breach, Mechanism, Moved, UnknownTags};
use crate::model::{Check, Engine, Value};
use crate::phrase::{Phrase, phrase, sentence};

impl Mechanism {
    #[expect(clippy::too_many_lines, reason = "it is a table")]
    pub(super) fn words(&self, symptom: &Symptom, engine: Engine) -> Phrase {
        let Symptom { address, path, .. } = symptom;
        let (it, values) = (subject(symptom), values(symptom));
        let planned = |otherwise| quote_or(path, &symptom.planned, otherwise);
        let actual = |otherwise| quote_or(path, final_value(symptom), otherwise);
        let changed = |rest| sentence![it.clone(), " changed", values.clone(), rest];
        let replaced = |input: Phrase| {
            let rest = " was unknown, and the real value turned out to force a replacement.";
            sentence![phrase!("{} was planned as an update while ", address), input, rest]
        };
        let reversed = |order: &'static str| {
            let rest = " and reversed that order during apply, which no provider can cause.";
            sentence![phrase!("{} planned to ", engine), phrase!(order, address), rest]
        };
        let lost = |verb: &'static str| {
            let rest = " {} and then could not read it back, so it may exist without being in state.";
            sentence!["The provider ", verb, phrase!(rest, address)]
        };
        match self {
            Self::Upstream { moved: Moved { address: source, path, was, now }, twin, is_silent } => sentence![
                phrase!("{} changed its {}", source, path),
                twin.as_ref().map(|twin| phrase!(" or {}", twin)).unwrap_or_default(),
                from_to(path, was, now).unwrap_or_default(),
                " during apply without having planned to, ",
                if *is_silent {
                    phrase!("so {} kept the old value without any error.", address)
                } else {
                    phrase!("and {} was planned with the old value.", address)
                },
            ],
            Self::HiddenUpstream { source, edited } => {
                let rest =
                    " comes from an attribute of {} that was planned as unchanged, and then changed along with {}.";
                it + phrase!(rest, source, edited)
            }
            Self::UnnamedUpstream => changed(phrase!(
                " during apply, because it comes from another resource, which changed it without having planned to."
            )),

            Self::FileRewrittenBy(writer) => sentence![
                phrase!("{} rewrote a file during apply after ", writer),
                it,
                " had been planned from its old content.",
            ],
            Self::FileChanged => {
                changed(phrase!(" between plan and apply, because it is read from a file that changed."))
            }
            Self::FileProbablyChanged => {
                changed(phrase!(" between plan and apply, probably because it is read from a file that changed."))
            }
            Self::DefaultTagsFromFile(tags) => changed(phrase!(
                " between plan and apply, because the provider's {} are read from a file that changed.",
                tags
            )),
            Self::OtherDirectory => changed(phrase!(", because plan and apply ran in different directories.")),
            Self::OtherProviderSettings => {
                changed(phrase!(", because the provider had other settings during apply than in the plan."))
            }
            Self::OtherDefaultTags => {
                changed(phrase!(", because the provider got other default tags from its environment during apply."))
            }
            Self::Unpinned => {
                sentence![
                    it,
                    " is not pinned, and moved on",
                    values,
                    " when the provider looked it up again during apply."
                ]
            }

            Self::ReplacedFor(input) => replaced(phrase!("{}", input)),
            Self::ReplacedForSomeInput(Some(input)) => replaced(phrase!("an input, such as {},", input)),
            Self::ReplacedForSomeInput(None) => replaced(phrase!("one of its inputs")),
            Self::SideEffectOfReplacement => {
                phrase!("{} was planned as an update, and had to be replaced once an unknown input was known.", address)
            }
            Self::StandInBlock { became } => sentence![
                phrase!("{} was planned with one stand-in {} block", address, path),
                " for a collection that was still unknown, and got ",
                became.map_or(phrase!("the real ones"), |count| phrase!("{}", count)),
                " during apply.",
            ],
            Self::ContradictsUnknown => sentence![
                "The provider planned ",
                planned("a value of its own"),
                " for ",
                it,
                ", although the configured value is not known yet.",
            ],
            Self::BlankForUnknown => sentence![
                "The provider planned ",
                it,
                " as ",
                planned("empty"),
                " while its value was still unknown, and put in ",
                actual("the real one"),
                " during apply.",
            ],
            Self::ValueForUnknown => sentence![
                "The provider planned ",
                it,
                " as known although what feeds it was not, and changed it during apply.",
            ],
            Self::BlankWhileUnknown(input) => {
                let rest = phrase!(" while {} was unknown, and gave it a value during apply.", input);
                sentence!["The provider planned ", it, " as ", planned("empty"), rest]
            }
            Self::FinalWhileUnknown(input) => {
                let rest = phrase!(" as final while {} was unknown, and changed it during apply.", input);
                sentence!["The provider planned ", it, rest]
            }
            Self::MergedWithout(merged, unknown) => sentence![
                phrase!("The provider planned {} of {} as final while ", merged, address),
                match unknown {
                    UnknownTags::Own(tags) => phrase!("{} were still unknown", tags),
                    UnknownTags::Defaults(tags) => phrase!("{} in the provider block were still unknown", tags),
                    UnknownTags::SomeDefault => phrase!("a default tag of the provider was still unknown"),
                    UnknownTags::OwnOrDefault => phrase!("one of the tags was still unknown"),
                },
                ", and changed it during apply.",
            ],

            Self::RecomputedFrom(input) => {
                let rest = phrase!(" as final, but worked it out anew once {} was known.", input);
                sentence!["The provider planned ", it, rest]
            }
            Self::Recomputed => sentence!["The provider planned ", it, " as final, but then changed it", values, "."],
            Self::BecameUnknown => {
                sentence![
                    "The provider planned ",
                    it,
                    " as final, and found only during apply that the change affects it."
                ]
            }
            Self::DefaultDropped => {
                let rest = " for {}, which the state of {} does not have yet, and dropped it again during apply.";
                sentence!["The provider planned its default of ", planned("a value"), phrase!(rest, path, address)]
            }
            Self::FirstRead => {
                let start = "The state of {} has no {} yet, so the provider planned null for it, and then read ";
                sentence![phrase!(start, address, path), actual("a value"), "."]
            }
            Self::ElementMismatch => phrase!(
                "The provider gave an element of {} of {} other fields than it had planned, so the two no longer match.",
                path,
                address
            ),

            Self::Respelt(Check::InvalidPlan) => {
                sentence!["The provider planned ", it, " in another spelling than the configured one."]
            }
            Self::Respelt(Check::FinalPlan) => sentence!["During apply the provider respelt ", it, values, "."],
            Self::Respelt(_) => sentence!["The provider or its service rewrote ", it, values, "."],
            Self::Reordered(holder) => {
                phrase!("The elements of {} of {} came back in another order than the planned one.", holder, address)
            }
            Self::BlankExchanged(check) => {
                let but = match check {
                    Check::InvalidPlan => ", where the configuration has ",
                    Check::FinalPlan => ", and during apply ",
                    _ => ", but read back ",
                };
                sentence![
                    "The provider planned ",
                    planned("one form of empty value"),
                    " for ",
                    it,
                    but,
                    actual("another"),
                    "."
                ]
            }
            Self::HiddenBlankExchanged => {
                sentence!["The provider read back ", it, " as another empty value than it had planned."]
            }
            Self::ShapeChanged => sentence![it, " came back in another shape, as an empty block does."],
            Self::EmptyEntryAppeared => {
                sentence!["The provider read back an empty entry in ", it, ", where it had planned none."]
            }
            Self::EmptyEntryVanished => {
                sentence!["The provider planned an empty entry in ", it, ", but read it back as absent."]
            }
            Self::LeftUnknown => sentence![
                "The provider applied the change, but never filled in ",
                it,
                ", which it had planned as known after apply.",
            ],
            Self::ServiceAdded => {
                sentence!["The service added to ", it, ", and the provider had not planned for that."]
            }
            Self::ServiceFilled => sentence![
                "The service filled in ",
                actual("a value"),
                " for ",
                it,
                ", which the provider had planned as ",
                planned("empty"),
                ".",
            ],
            Self::LostAfterCreate => lost("created"),
            Self::LostAfterWrite => lost("wrote"),
            Self::SecretNotReadBack => sentence![
                "The provider read back another ",
                it,
                " than it sent, as happens where a service never returns a secret.",
            ],
            Self::LessReadBack => sentence!["The provider read back less of ", it, " than it had planned."],
            Self::NothingReadBack => {
                sentence![
                    "The provider planned ",
                    planned("a value"),
                    " for ",
                    it,
                    ", but read back ",
                    actual("nothing"),
                    "."
                ]
            }

            Self::NoLongerCreatesFirst => reversed("create the new {} before destroying the old one"),
            Self::NoLongerDestroysFirst => reversed("destroy the old {} before creating the new one"),
            Self::EngineRejectedPlan => sentence![
                phrase!("{} rejected the plan for ", engine),
                it,
                " with a message that its own bugs are known to give.",
            ],
            Self::EngineChangedAction { planned, actual } => {
                phrase!("{} planned {} for {} and arrived at {} during apply.", engine, planned, address, actual)
            }

            Self::Unexplained { breach, may_hide_inner_value: false } => {
                sentence![reported(*breach, symptom), ", and no known pattern says why."]
            }
            Self::Unexplained { breach, .. } => sentence![reported(*breach, symptom), hidden(&symptom.planned)],
        }
    }
}

/// "`path` of `address`".
fn subject(Symptom { address, path, .. }: &Symptom) -> Phrase {
    if path.is_empty() { phrase!("{}", address) } else { phrase!("{} of {}", path, address) }
}

fn final_value(symptom: &Symptom) -> &Value {
    if symptom.actual_is_prior { &Value::NotShown } else { &symptom.actual }
}

/// " from X to Y", or nothing.
fn values(symptom: &Symptom) -> Phrase {
    from_to(&symptom.path, &symptom.planned, final_value(symptom)).unwrap_or_default()
}

/// What the error says, and no more.
fn reported(breach: Breach, symptom: &Symptom) -> Phrase {
    let (it, values) = (subject(symptom), values(symptom));
    match breach {
        Breach::Action { planned, actual } => {
            phrase!("The action for {} changed from {} to {} during apply", symptom.address, planned, actual)
        }
        Breach::EmptyRead => sentence!["The provider returned nothing when it read ", it],
        Breach::Of(Check::FinalPlan) => sentence![it, " changed", values, " between plan and apply"],
        Breach::Of(Check::ResultAfterApply) => sentence![it, " changed", values, " when it was applied"],
        Breach::Of(Check::InvalidPlan) => sentence!["The provider's plan for ", it, " contradicts the configuration"],
        Breach::Of(Check::InvalidResult) => sentence!["The provider returned an invalid result for ", it],
        Breach::Of(Check::InvalidRead) => sentence!["The provider gave a malformed answer about ", it],
    }
}

fn hidden(planned: &Value) -> &'static str {
    if matches!(planned.unmarked(), Value::Object(_) | Value::List(_)) {
        ". The engine hides all of it because it holds a secret, so any inner value may differ. It need not be the secret."
    } else {
        ". If that is a nested object, one secret inside it makes the engine hide all of it. Any inner value may then \
         differ, and it need not be the secret."
    }
}
