//! The evidence of a finding.

use super::listed;
use crate::catalogue::reproduced::Fault;
use crate::explain::clues::culprit::Connection;
use crate::explain::clues::history::Witness;
use crate::explain::clues::stale_values::Staleness;
use crate::explain::facts::{Ground, ReplaceSign};
use crate::model::{Address, Path};
use crate::phrase::{Phrase, phrase};
use crate::rehearse::Values;

impl Ground {
    #[expect(clippy::too_many_lines, reason = "it is a table")]
    pub fn words(&self) -> Phrase {
        match self {
            Self::ReplanEndsAlike => phrase!("The second plan has what the error reports as the final value."),
            Self::AlwaysUnknown(input, function) => {
                phrase!("{} comes from {}, which is unknown in every plan.", input, function.as_str())
            }

            Self::NoOtherWayIn => {
                phrase!("By the sources, the value reads no file, and no input of the resource was unknown.")
            }
            Self::TwinAttributes(path, twin) => phrase!(
                "{} and {} hold the same value, and only the configuration shows which one is used. A fix for one may not cover the other.",
                path,
                twin
            ),
            Self::OnlyUsesIt(user) => phrase!("The error names {}, but that only uses the value.", user),
            Self::Connected { by, blamed, culprit, held } => {
                connection(*by, blamed, culprit)
                    + held.as_ref().map_or(phrase!("."), |held| phrase!(", and the planned value holds its {}.", held))
            }
            Self::Witnessed(witness, address) => phrase!(witnessed(*witness), address),
            Self::Stale(path, why) => staleness(path, why),
            Self::Rival(rival) => phrase!("{} fits just as well, and nothing tells the two apart.", rival),
            Self::OnlyRevisionDiffers => {
                phrase!("Only a revision in the value differs, as after an update of what it names.")
            }
            Self::NoHolderFound => phrase!("No resource in the plan was found to hold the old value."),
            Self::OnlyNumberRose => phrase!("Only a number in the value went up."),
            Self::HoldsIdentifier => phrase!("The attribute holds the identifier of another object."),
            Self::StoresWhatItIsGiven => phrase!(
                "This resource only stores what it is given, and older providers turn null into an empty value on create."
            ),
            Self::ProvidersKeepArguments => {
                phrase!("A provider seldom changes a configured value by itself, so it may have been given another.")
            }
            Self::InputMayHaveChanged => phrase!("An input may have changed."),
            Self::OnlyFeeder(path, feeder) => phrase!("The only resource that feeds {} is {}.", path, feeder),
            Self::EditShowsThrough(edited, source) => {
                phrase!("The planned value holds the old {} of {}, and the final value the new one.", edited, source)
            }
            Self::TextHidesAttribute => {
                phrase!("Plan text hides unchanged attributes, so it does not show which of them is at fault.")
            }
            Self::LegacyFillsNulls => {
                phrase!("Resources built on the legacy SDK do that to the attributes that are not set.")
            }
            Self::NotPlannedAgain(user) => {
                phrase!("{} has no change, so it is not planned again. The next plan will catch up.", user)
            }
            Self::MayBeIgnored(path) => {
                phrase!("`ignore_changes` on {} would avert it. Only the binary plan shows that setting.", path)
            }

            Self::ReadsFile(function) => phrase!(
                "The value comes from {}, and a saved plan does not hold the files that it reads.",
                function.as_str()
            ),
            Self::UsesNoResource => {
                phrase!("Its expression refers to no resource, and a saved plan does not hold the files that it reads.")
            }
            Self::NamedLikeFile => phrase!("An attribute of this name usually holds a file, or the hash of one."),
            Self::ReplanDiffersToo => phrase!("The second plan has another value too."),
            Self::FilesAreReadTwice => {
                phrase!("File functions do not wait for `depends_on`: they run at plan time, and again during apply.")
            }
            Self::RefersToFileName(attribute, writer) => {
                phrase!("The expression refers to {} of {}, and its value is known already.", attribute, writer)
            }
            Self::NamesSameFile(reader, attribute, writer) => {
                phrase!("{} names the same file as {} of {}.", reader, attribute, writer)
            }
            Self::WaitsForWriter(reader, writer) => phrase!("{} waits for {}, which writes a file.", reader, writer),
            Self::FunctionsMustBePure => {
                phrase!("A provider's function has to be pure. This one reads something that changed, or is random.")
            }
            Self::CalledAt(place) => phrase!("The call is at {}.", place.as_str()),
            Self::PlanChangesFile => phrase!("The plan changes the file's content, so the apply will fail."),
            Self::FailsIfFileDiffers => phrase!("The apply will fail if the new file differs from the old."),

            Self::OnlyDirectoryDiffers => phrase!(
                "The values differ only in an absolute path. `abspath()` and `path.cwd` are worked out again during apply."
            ),
            Self::ReadsDirectory(function) => {
                phrase!("The value comes from {}, which is worked out again during apply.", function.as_str())
            }
            Self::SettingIsFixed(setting) => phrase!(
                "Nothing in the configuration can have changed {}, and no input of the resource was unknown.",
                setting
            ),
            Self::SettingIsInherited(setting) => {
                phrase!("A resource that does not set {} takes it from the provider.", setting)
            }
            Self::TagIsFixed(key) => phrase!(
                "No tag is unknown in the plan, and nothing in the configuration can have changed {}.",
                key.as_str()
            ),

            Self::Forces(sign, input) => phrase!(forces(*sign), input),
            Self::UsualSuspects(inputs) => {
                phrase!("Inputs that are known to do this to this type of resource: ") + listed(inputs) + phrase!(".")
            }
            Self::OnlyUnknownInput => phrase!("No other input of the resource was unknown."),
            Self::OneOfUnknownInputs(count) => phrase!("It is one of {} unknown inputs.", count),
            Self::ReplanBlamesKnownInput(input) => {
                phrase!("The second plan puts the replacement down to {}, which was known.", input)
            }
            Self::KnownInputChanged(input) => {
                phrase!("{} was known and changed too, which may be the real reason.", input)
            }

            Self::OrderIsInherited => phrase!(
                "The order comes from `create_before_destroy`, which a resource inherits from those that depend on it."
            ),
            Self::OrderBugIsFixed => phrase!("The best-known way to lose it was fixed in 0.13.3, so this is another."),
            Self::InheritanceIsUnseen => phrase!(
                "It happens if `create_before_destroy` is inherited and not declared, which a plan does not show."
            ),
            Self::OnlyRefinementsDiffer => {
                phrase!("Both values are unknown, and differ only in what the engine has worked out about one.")
            }
            Self::OldMessageAboutBlocks => {
                phrase!("Releases up to 1.4.1 said this of blocks that were simply left out.")
            }
            Self::OldMessageAboutProviders => {
                phrase!("Old releases said this of providers that were built for newer ones.")
            }
            Self::OldEnough(engine, version) => phrase!("{} {} is old enough for that.", engine, version),
            Self::NowMeansProvider => phrase!("On a current release, the same message is the provider's fault."),
            Self::ErrorBlamesEngine => phrase!("The message itself blames the engine."),
            Self::IdleIsNotPlannedAgain => {
                phrase!("Current releases do not plan an unchanged resource again during apply.")
            }
            Self::StateDecidesExistence => {
                phrase!("Whether an object exists is read from state, and no provider decides it.")
            }
            Self::ReplacementIsBinding => phrase!("A replacement that was planned should be kept to."),

            Self::MostFieldsUnknown => phrase!("The plan has a block there in which most fields are unknown."),
            Self::OnlyAttributesAsBlocks => {
                phrase!("Your release has this fault only where an attribute is written as blocks.")
            }
            Self::DynamicOverUnknown => phrase!("It is a `dynamic` block whose `for_each` is known only after apply."),
            Self::BlockIsUnlisted => {
                phrase!("The plan's configuration has no such block, as is the case for `dynamic` ones.")
            }
            Self::EvaluatesToUnknown => {
                phrase!("Worked out from the sources, the argument is unknown, and no `ignore_changes` covers it.")
            }
            Self::ConditionMayExplain => {
                phrase!("A condition in the expression, or `ignore_changes`, could also explain it.")
            }
            Self::OwnTagsAreKnown(own) => phrase!("The plan shows none of the resource's own {} as unknown.", own),
            Self::MergesOwnAndDefaults(own) => phrase!(
                "It holds the resource's {} and the provider's defaults. `timestamp()` in either is the usual reason.",
                own
            ),

            Self::LeftToProvider(path) => {
                phrase!("The configuration does not set {}, so it is the provider's to compute.", path)
            }
            Self::EditChanges(edit, path) => phrase!("An update of {} is known to change {}.", edit, path),
            Self::WorkedOutFrom(path, input) => phrase!("The provider is known to work {} out from {}.", path, input),
            Self::LooksLikeCounter => phrase!("It looks like a counter that each update raises."),
            Self::UpdatesChangeIt => phrase!("An update is known to change it."),
            Self::NoVersion(path) => phrase!("The configuration does not set {}.", path),
            Self::VersionRange(path) => phrase!("The configuration gives {} as a range, and not as one release.", path),
            Self::VersionIsFixed(path) => {
                phrase!("The configuration gave {} the same value both times, so that value does not pin it.", path)
            }
            Self::PlansDoNotPin => phrase!("A saved plan holds the release that was found, but does not pin it."),
            Self::DefaultNeedsAnotherChange => phrase!(
                "State lacks such an attribute after a provider upgrade or an import, and the default is planned only beside another change."
            ),
            Self::TurnedOutUnchanged(input) => {
                phrase!("That change was {}, which was unknown, and must have turned out the same as before.", input)
            }
            Self::StateLacksNewAttributes => {
                phrase!("State lacks such an attribute after a provider upgrade or an import.")
            }
            Self::OnlyDefaultChanges => phrase!(
                "State has no value for it, the configuration does not set it, and no other known value changes."
            ),

            Self::SetGrew => phrase!("The set gained elements between plan and apply."),
            Self::FinalElementIsUnseen => phrase!("The error does not say what the element became."),
            Self::OnlyBlankFieldsDiffer => {
                phrase!("The two elements differ only in fields that are null, empty or unknown.")
            }
            Self::RealFieldDiffers => {
                phrase!("The closest element differs in a real value, so an input may have changed.")
            }
            Self::UnknownFieldAndFile => {
                phrase!("The element has an unknown field, but is also read from a file, which may have changed.")
            }
            Self::UnknownField => phrase!(
                "The element has an unknown field, and providers often plan the others differently once it is known."
            ),
            Self::ElementsHaveNoIdentity => {
                phrase!("An element of a set has no identity, so one changed field makes it another element.")
            }
            Self::EmptyFieldsPlannedAsNull => phrase!(
                "Fields that are empty in state are null in the plan, and nothing else about the element changes."
            ),

            Self::DiffersOnlyIn(spelling) => {
                phrase!("The two values differ only in ") + phrase!(spelling.words()) + phrase!(".")
            }
            Self::PlannedElsewhere(path) => phrase!("The new value of {} was planned at another position.", path),
            Self::BlanksAllDiffer(engine) => {
                phrase!("To {}, null, an empty value and a missing block are all different.", engine)
            }
            Self::RestIsSaved => phrase!("The values that it did return are saved in state."),
            Self::NotConfigured => phrase!("The configuration does not set it."),
            Self::UpdateMayChangeKey => {
                phrase!("This was an update, which may have changed what the object is looked up by.")
            }
            Self::SlowOrFailedWrite => phrase!(
                "Either the service is slow to show what was written, or the write failed and the provider hid the error."
            ),
            Self::NotSentOrNotReturned => {
                phrase!("Either it does not send the value, or the service leaves it out of its answer.")
            }

            Self::Reproduced(fault) => reproduced(fault),
            Self::KnownIssue => phrase!("A known issue describes this failure of this attribute."),
            Self::ReplacementGivesManyErrors => phrase!(
                "An update that becomes a replacement gives many errors like this one. Only the first says `changed the planned action`."
            ),
            Self::ErrorIsCutOff => phrase!("The error is cut off. The whole of it may tell more."),
            Self::FromAnotherRun(address) => phrase!(
                "The plan has no change for {}, so this error is from another run, and is explained on its own.",
                address
            ),
            Self::ReadFromTwoPlans => {
                phrase!("This is read from the two plans. The error of the apply would confirm it.")
            }
            Self::OtherReasonsToDiffer => phrase!(
                "That does not mean that an apply will fail: an edit, a changed file or drift between the two plans has the same effect."
            ),
            Self::OneOtherVictim => phrase!("One other resource is affected in the same way."),
            Self::OtherVictims(count) => phrase!("{} other resources are affected in the same way.", count),
            Self::ReplanShowsSameSigns => phrase!("The later plan shows the same signs, so its apply may fail too."),
            Self::Rehearsed(values, input) => {
                phrase!("Rehearsed: the installed provider planned this resource again, with ")
                    + phrase!(
                        if *values == Values::Real {
                            "the value that {} will have."
                        } else {
                            "a made-up value for {}."
                        },
                        input
                    )
            }
            Self::FailsOnlyIfChanged(input) => {
                phrase!("It fails only if {} changes: with the present value, the provider keeps to the plan.", input)
            }
        }
    }
}

fn connection(by: Connection, blamed: &Path, culprit: &Address) -> Phrase {
    match by {
        Connection::Reference => phrase!("The configuration feeds {} from {}", blamed, culprit),
        Connection::State => phrase!("No input shows a reference, but state records a dependency on {}", culprit),
        Connection::Relevant => {
            phrase!("No input shows a reference, but the plan lists {} among what its changes depend on", culprit)
        }
        Connection::Values => phrase!("No input shows a reference, but {} changed in the same run", culprit),
    }
}

fn witnessed(witness: Witness) -> &'static str {
    match witness {
        Witness::Progress => "The log shows {} with one id before its update and another after.",
        Witness::Warning => "The log warns that {} produced an unexpected new value, which a legacy resource may do.",
        Witness::Replan => "The second plan starts from another value in {} than the first had planned.",
    }
}

fn staleness(path: &Path, why: &Staleness) -> Phrase {
    match why {
        Staleness::Blamed => phrase!("An error is traced to {}.", path),
        Staleness::KnownEffect { trigger, .. } => phrase!("An update of {} is known to change {}.", trigger, path),
        Staleness::TwinOf { other, .. } => {
            phrase!("{} has the same value as {} had, and that is known only after apply.", path, other)
        }
        Staleness::Revision => {
            phrase!("{} looks like a version that each update raises, and the configuration does not set it.", path)
        }
        Staleness::MadeFrom(input) => phrase!("{} still holds the old {}, which changes.", path, input),
        Staleness::Renamed(input) => {
            phrase!("{} is the old {}, which changes, and no other attribute.", path, input)
        }
        Staleness::OtherFormOf(input) => {
            phrase!("By its name, {} refers to the same object as {}, which changes.", path, input)
        }
        Staleness::TakenFrom { input, from, .. } => {
            phrase!("{} is a value of {}, and {} now refers to an object that has another.", path, from, input)
        }
        Staleness::CountOf(input) => phrase!("By its name, {} counts {}, which changes in size.", path, input),
        Staleness::SwitchedOnBy(input) => phrase!("{} is empty, and {} changes.", path, input),
    }
}

fn forces(sign: ReplaceSign) -> &'static str {
    match sign {
        ReplaceSign::Sometimes => "Some changes to {} are known to replace a resource of this type.",
        ReplaceSign::Peer => "In the same plan, {} forces the replacement of another resource of this type.",
        ReplaceSign::KnownEffect | ReplaceSign::Certain => {
            "A change to {} is known to replace a resource of this type."
        }
        ReplaceSign::Switch => "The resource is configured to be replaced when {} changes.",
        ReplaceSign::Replan => "The second plan replaces the resource because of {}.",
    }
}

fn reproduced(fault: &Fault) -> Phrase {
    let [oldest, newest] = fault.releases();
    let releases = if oldest == newest { phrase!("{}", newest) } else { phrase!("{} and {}", oldest, newest) };
    phrase!("A real apply of this type fails in this way while {} is unknown: reproduced on ", fault.input)
        + releases
        + phrase!(" of the provider.")
}
