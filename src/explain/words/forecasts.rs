//! The warnings before an apply. Only a mechanism that the plan shows in full says "will".

use crate::explain::Symptom;
use crate::explain::clues::Fit;
use crate::explain::facts::Forecast;
use crate::model::{Engine, Path};
use crate::phrase::{Phrase, phrase, sentence};

const WILL_FAIL: &str = ", so the apply will fail.";

impl Forecast {
    #[expect(clippy::too_many_lines, reason = "it is a table")]
    pub(super) fn words(&self, fit: Fit, symptom: &Symptom, engine: Engine) -> Phrase {
        let Symptom { address, path, .. } = symptom;
        let is_sure = fit >= Fit::Traced;
        let either = |sure: &'static str, unsure: &'static str| if is_sure { sure } else { unsure };
        let is_planned = |rest| phrase!("{} of {} is planned ", path, address) + rest;
        match self {
            Self::StaleUse { source, stale, is_silent } => {
                let start = either(
                    "Updating {} will change its {}, which is planned as unchanged, ",
                    "Updating {} may change its {}, which is planned as unchanged. If it does, ",
                );
                let outcome = if *is_silent {
                    either(
                        "so {} will keep the old value without any error.",
                        "{} will keep the old value without any error.",
                    )
                } else {
                    either("and {} will then fail during apply.", "{} will fail during apply.")
                };
                phrase!(start, source, stale) + phrase!(outcome, address)
            }
            Self::CopiedNull { source, null } => {
                let words = "{} copies {} of {} as null, and will fail if creating that turns it into an empty value.";
                phrase!(words, address, null, source)
            }
            Self::FileRewrittenBy(writer) => {
                is_planned(phrase!("from a file that {} will rewrite during apply.", writer))
            }
            Self::OrderReversed => {
                phrase!("This release of {} may reverse the order in which {} is replaced, and stop.", engine, address)
            }
            Self::StandInBlock => {
                let words =
                    "{} has one unknown {} block that may stand for several, and the apply will fail if it does.";
                phrase!(words, address, path)
            }
            Self::ReplacedFor(input) => {
                let rest = either(
                    "the new value of {} will force a replacement once it is known, so the apply will fail.",
                    "will have to be replaced if {}, which is not known yet, turns out different.",
                );
                phrase!("{} is planned as an update, but ", address) + phrase!(rest, input)
            }
            Self::OldValueForUnknown => is_planned(sentence![
                "with its old value although its new one is not known yet",
                either(WILL_FAIL, ", so the apply will fail if they differ."),
            ]),
            Self::ValueForUnknown(planned) => is_planned(sentence![
                phrase!("as {} although it is made from a value that is not known yet", (path, planned)),
                either(WILL_FAIL, ", so the apply will fail if it gets that value."),
            ]),
            Self::ZeroTimeWhileUnknown(input) => is_planned(phrase!(
                "in the year 1 while {} is unknown, so it will change and the apply will fail.",
                input
            )),
            Self::MergedWithoutOwn(tags) => {
                let rest = either(
                    "as final although its {} are not known yet, so the apply will fail.",
                    "as final, so the apply will fail if its unknown {} turn out different.",
                );
                is_planned(phrase!(rest, tags))
            }
            Self::MergedWithoutDefaults(tags) => is_planned(sentence![
                phrase!("without the provider's {}", tags),
                either(
                    ", which are not known yet, so the apply will fail.",
                    ", so the apply will fail if those are not known yet."
                ),
            ]),
            Self::DefaultDroppedIfSame(input) => {
                let start = phrase!("The provider adds a default for {} to {}", path, address);
                start + phrase!(", and will drop it again during apply if {} turns out unchanged.", input)
            }
            Self::ElementMismatch => sentence![
                phrase!("An element of {} of {}", path, address),
                " is planned anew around an unknown value, and may not match once that is known.",
            ],
            Self::ResultRejectedAfter(edit) => {
                let start = either(
                    "Updating {} of {} will change its {}, which is planned as unchanged, so",
                    "Updating {} of {} may change its {}, which is planned as unchanged. If it does,",
                );
                sentence![phrase!(start, edit, address, path), " the apply will fail after it has made the change."]
            }
            Self::GainsElementsFrom(input) => {
                is_planned(phrase!("while {} is unknown, so it may gain elements during apply.", input))
            }
            Self::RecomputedFrom(input) => {
                let rest = either(
                    "as unchanged, but the provider will work it out anew once {} is known, so the apply will fail.",
                    "as unchanged. The apply will fail if the provider works it out anew once {} is known.",
                );
                is_planned(phrase!(rest, input))
            }
            Self::Reproduced(input) => reproduced(fit, symptom, input),
            Self::Rehearsed { input, is_replacement, needs_a_change } => {
                let outcome = match (is_sure, needs_a_change) {
                    (true, _) => phrase!(WILL_FAIL),
                    (false, true) => phrase!(". The apply fails only if {} changes.", input),
                    (false, false) => phrase!(". That happens for some values, so the apply may fail."),
                };
                rehearsed(symptom, input, *is_replacement) + outcome
            }
        }
    }
}

fn reproduced(fit: Fit, Symptom { address, path, .. }: &Symptom, input: &Path) -> Phrase {
    let sign = if path.is_empty() {
        phrase!(
            "{} is planned as an update, but a new value of {}, which is not known yet, replaces it",
            address,
            input
        )
    } else if path == input {
        phrase!("{} of {} is planned as known although what feeds it is not", input, address)
    } else {
        phrase!("{} of {} is planned as final, but depends on {}, which is not known yet", path, address, input)
    };
    sign + phrase!(match fit {
        Fit::Traced => WILL_FAIL,
        Fit::Shaped => ". On some releases or settings the apply then fails.",
        _ => ". The apply will fail if that turns out different.",
    })
}

fn rehearsed(Symptom { address, path, .. }: &Symptom, input: &Path, is_replacement: bool) -> Phrase {
    if is_replacement {
        phrase!("{} is planned as an update, but the provider replaces it once {} is known", address, input)
    } else if path.overlaps(input) {
        phrase!("{} of {} is planned as known, but the provider changes it during apply", path, address)
    } else {
        phrase!("{} of {} is planned as final, but the provider changes it once {} is known", path, address, input)
    }
}
