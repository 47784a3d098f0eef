//! A file, or another input that a saved plan does not hold, differs between plan and apply.

use super::{Fit, Hypothesis, Pattern, Prediction};
use crate::catalogue::Blame;
use crate::explain::clues::feed::Feed;
use crate::explain::clues::files::{self, Bond, Writer};
use crate::explain::clues::scene::Scene;
use crate::explain::clues::shape::{self, Haystack};
use crate::explain::clues::trouble::Trouble;
use crate::explain::clues::{glance, names};
use crate::explain::graph::Origin;
use crate::explain::phrase;
use crate::lists::CollectVec;
use crate::model::{Action, Address, Argument, Change, Expression, Kind, OtherError, Path};

pub const PATTERN: Pattern = Pattern {
    id: "input-changed-mid-run",
    explain,
    foresee: Some(foresee),
    decided_by: "Look in the configuration for `file()`, `templatefile()` or a file hash here. The plan as JSON would show no reference to another resource.",
};

fn explain(trouble: &Trouble<'_>) -> Option<Hypothesis> {
    if !trouble.during_apply() || !trouble.is_about_content() || trouble.feed().is_constant() {
        return None;
    }
    let Trouble { scene, address, path, .. } = *trouble;
    // Finding the writers takes a pass over the whole plan.
    let reader = trouble.change.filter(|_| trouble.feed().is_set() || may_hold_a_file(trouble));
    let writer = reader.and_then(|change| files::writer_for(scene, change, trouble.feed()));
    if let Some((bond, writer)) = writer.filter(|(bond, writer)| may_read(trouble, *bond, writer)) {
        let verdict = phrase!("{} rewrote a file during apply after ", &writer.address)
            + trouble.subject()
            + phrase!(" had been planned from its old content.");
        let hypothesis =
            blame_writer(Hypothesis::new(Fit::Traced, verdict), writer, bond, trouble.feed(), address, path);
        return Some(hypothesis.confirmed_by_replan(trouble));
    }
    let command = files::command_before(scene, address);
    let fit = fit(trouble, command.is_some())?;
    let verdict = trouble.subject()
        + phrase!(" changed")
        + trouble.old_and_new()
        + phrase!(" between plan and apply, probably because it is read from a file that changed.");
    let hypothesis = Hypothesis::new(fit, verdict)
        .because(is_self_contained(trouble.feed()).then(|| {
            phrase!("Its expression refers to no resource, and a saved plan does not hold the files that it reads.")
        }))
        .because(
            (!trouble.feed().is_set() && looks_like_a_file(trouble))
                .then(|| phrase!("An attribute of this name usually holds a file, or the hash of one.")),
        )
        .because(
            (command.is_none() && is_alone(trouble))
                .then(|| phrase!("The plan changes no other resource that could have changed the value.")),
        )
        .because(
            trouble
                .later_value()
                .filter(|later| scene.plan.is_some() && later.differs(&trouble.planned))
                .map(|_| phrase!("The second plan has another value too.")),
        );
    Some(match (command, trouble.feed().local()) {
        (Some(command), _) => hypothesis
            .caused_by(address, path)
            .because(phrase!(
                "File functions do not wait for `depends_on`: they run at plan time, and again during apply."
            ))
            .at(&command, &Path::default(), phrase!("runs a local command first"))
            .at(address, path, phrase!("read again during apply"))
            .inferred(true),
        (None, Some(local)) => hypothesis
            .caused_by(local, &Path::default())
            .at(local, &Path::default(), phrase!("worked out again during apply"))
            .at(address, path, phrase!("got another value")),
        (None, None) => hypothesis.caused_by(address, path),
    })
}

fn has_origin(feed: &Feed<'_>, test: fn(&Origin) -> bool) -> bool {
    feed.sources().iter().any(|source| test(&source.origin))
}

/// Whether an expression uses nothing but functions, directories and fixed values.
fn is_self_contained(feed: &Feed<'_>) -> bool {
    feed.is_set() && !has_origin(feed, |origin| matches!(origin, Origin::Resource(..) | Origin::Local(_)))
}

/// Whether an expression uses a resource that has a change in the plan.
fn uses_a_change(scene: &Scene<'_>, feed: &Feed<'_>) -> bool {
    feed.sources().iter().any(|source| match &source.origin {
        Origin::Resource(used, _) => {
            scene.plan.is_none() || scene.change(used).is_some_and(|used| used.action != Action::NoOp)
        }
        _ => false,
    })
}

fn looks_like_a_file(trouble: &Trouble<'_>) -> bool {
    let is_digest = trouble.planned.as_str().is_some_and(shape::is_digest);
    names::is_from_file(names::last(trouble.path)) || is_digest && trouble.feed().is_set()
}

fn may_hold_a_file(trouble: &Trouble<'_>) -> bool {
    looks_like_a_file(trouble) || names::is_hash(names::last(trouble.path))
}

fn is_alone(trouble: &Trouble<'_>) -> bool {
    !trouble.scene.may_have_culprit(trouble.may_hold_blank())
}

fn may_read(trouble: &Trouble<'_>, bond: Bond, writer: &Writer) -> bool {
    let feed = trouble.feed();
    match bond {
        // An expression that yields the name of the file has not read it.
        Bond::Reference => Haystack::of(&trouble.planned).count(writer.base_name()) == 0,
        _ if uses_a_change(trouble.scene, feed) => false,
        Bond::SameFile => may_hold_a_file(trouble) || is_self_contained(feed),
        Bond::Dependency => is_self_contained(feed) || feed.is_set() && looks_like_a_file(trouble),
    }
}

fn fit(trouble: &Trouble<'_>, follows_command: bool) -> Option<Fit> {
    let Trouble { scene, planned, actual, .. } = trouble;
    let feed = trouble.feed();
    let reads_files = has_origin(feed, |origin| matches!(origin, Origin::Directory | Origin::Function));
    // A provider has its own ways to get these wrong, whatever the input.
    let may_be_provider = !trouble.is_builtin()
        && (shape::is_blank(planned)
            || shape::is_blank(actual)
            || trouble.is(Kind::SetUncorrelated) && planned.has_unknown());
    let has_digests = [planned, actual].iter().any(|value| value.as_str().is_some_and(shape::is_digest));
    Some(match feed {
        Feed::Unset if trouble.is_computed() && !looks_like_a_file(trouble) => return None,
        Feed::Unseen | Feed::Unset if looks_like_a_file(trouble) && !may_be_provider => {
            if has_digests || is_alone(trouble) { Fit::Shaped } else { Fit::Typical }
        }
        Feed::Unseen if is_alone(trouble) && !may_be_provider => Fit::Plausible,
        Feed::Unseen if trouble.is(Kind::TypeChanged) && trouble.is_builtin() => Fit::Plausible,
        Feed::Unseen | Feed::Unset => Fit::Remote,
        Feed::Set { .. } if uses_a_change(scene, feed) => {
            if has_origin(feed, |origin| *origin == Origin::Directory) {
                Fit::Plausible
            } else {
                Fit::Remote
            }
        }
        Feed::Set { .. } if may_be_provider && !follows_command => Fit::Plausible,
        Feed::Set { .. } if feed.local().is_none() => {
            let is_file = reads_files || follows_command || looks_like_a_file(trouble);
            // A plan made after the failure looks the same, with the culprit already at rest.
            match (is_self_contained(feed), is_file) {
                (_, true) => Fit::Traced,
                (true, false) => Fit::Shaped,
                (false, false) => Fit::Plausible,
            }
        }
        Feed::Set { .. } if follows_command || looks_like_a_file(trouble) || is_alone(trouble) => Fit::Shaped,
        Feed::Set { .. } => Fit::Plausible,
    })
}

fn blame_writer(
    hypothesis: Hypothesis,
    writer: &Writer,
    bond: Bond,
    feed: &Feed<'_>,
    reader: &Address,
    path: &Path,
) -> Hypothesis {
    let source = &writer.address;
    let evidence = match bond {
        Bond::Reference => {
            phrase!("The expression refers to {} of {}, and its value is known already.", &writer.attribute, source)
        }
        Bond::SameFile => phrase!("{} names the same file as {} of {}.", reader, &writer.attribute, source),
        Bond::Dependency => phrase!("{} waits for {}, which writes a file.", reader, source),
    };
    hypothesis
        .caused_by(source, &writer.attribute)
        .because(evidence)
        .because(phrase!("File functions do not wait for `depends_on`: they run at plan time, and again during apply."))
        .at(source, &writer.attribute, phrase!("writes the file during apply"))
        .through(writer.route(feed).unwrap_or_default())
        .at(reader, path, phrase!("planned from the old file"))
        .inferred(bond != Bond::Reference)
}

/// From 1.13, Terraform notices the change itself, and names the function instead of the provider.
pub fn from_function_error(scene: &Scene<'_>, error: &OtherError, function: &str) -> Hypothesis {
    if function.contains("::") || !function.contains("file") {
        let verdict =
            phrase!("{} gave another result during apply than in the plan, for the same arguments.", function);
        let hypothesis = Hypothesis::new(Fit::Shaped, verdict).because(phrase!(
            "A provider's function has to be pure. This one reads something that changed, or is random."
        ));
        return Hypothesis { blame: Some(Blame::Provider), ..hypothesis };
    }
    let verdict = phrase!("A file that {} reads changed between plan and apply", function)
        + error.address.as_ref().map_or(phrase!("."), |address| phrase!(", in {}.", address));
    let hypothesis = Hypothesis::new(Fit::Proven, verdict)
        .because(error.place.as_deref().map(|place| phrase!("The call is at {}.", place)));
    let Some(address) = &error.address else { return hypothesis };
    let blamed = scene.change(address).and_then(|change| {
        let arguments = scene.tracer?.block(address)?.arguments.iter();
        arguments.filter_map(|argument| file_read(scene, change, argument)).max_by_key(|read| read.bond)
    });
    match (blamed, files::command_before(scene, address)) {
        (Some(read), _) => blame_writer(hypothesis, read.writer, read.bond, &read.feed, address, read.path),
        (None, Some(command)) => hypothesis
            .caused_by(address, &Path::default())
            .at(&command, &Path::default(), phrase!("runs a local command first"))
            .at(address, &Path::default(), phrase!("reads the file again during apply"))
            .inferred(true),
        (None, None) => hypothesis.caused_by(address, &Path::default()),
    }
}

/// An argument that was planned from a file that is yet to be written.
struct FileRead<'w, 'a> {
    path: &'a Path,
    feed: Feed<'a>,
    writer: &'w Writer,
    bond: Bond,
}

fn file_read<'w, 'a>(scene: &'w Scene<'a>, change: &Change, argument: &'a Argument) -> Option<FileRead<'w, 'a>> {
    let (path, name) = (&argument.path, names::last(&argument.path));
    if matches!(argument.expression, Expression::Constant(_)) || !glance::may_be_planned(change, path, |_| true) {
        return None;
    }
    let feed = Feed::of(scene, &change.address, path);
    let is_referred_to = scene.writers().iter().any(|writer| writer.route(&feed).is_some());
    let is_suspect = (names::is_hash(name) || names::is_from_file(name)) && !uses_a_change(scene, &feed);
    let (bond, writer) = (is_referred_to || is_suspect).then(|| files::writer_for(scene, change, &feed)).flatten()?;
    let planned = change.after().at(path).filter(|planned| shape::is_real(planned) && !planned.has_unknown())?;
    let is_old_content = || {
        let old = scene
            .change(&writer.address)
            .and_then(|writer| writer.before().get("content")?.as_str())
            .unwrap_or_default()
            .trim();
        planned.as_str().is_some_and(|text| text.trim() == old || shape::is_distinctive(old) && text.contains(old))
    };
    let is_read = match bond {
        Bond::Reference => Haystack::of(planned).count(writer.base_name()) == 0,
        _ => planned.as_str().is_some_and(shape::is_digest) || is_old_content(),
    };
    is_read.then_some(FileRead { path, feed, writer, bond })
}

fn foresee(scene: &Scene<'_>) -> Vec<Prediction> {
    let Some(tracer) = scene.tracer.filter(|_| !scene.writers().is_empty()) else { return Vec::new() };
    let predict = |change: &Change| {
        let address = &change.address;
        let read = tracer.block(address)?.arguments.iter().find_map(|argument| file_read(scene, change, argument))?;
        let verdict = phrase!(
            "{} of {} is planned from a file that {} will rewrite during apply.",
            read.path,
            address,
            &read.writer.address
        );
        let hypothesis = Hypothesis::new(Fit::Plausible, verdict)
            .because(phrase!("The apply fails if the new file differs from the old."));
        let hypothesis = blame_writer(hypothesis, read.writer, read.bond, &read.feed, address, read.path);
        Some(hypothesis.fails(change, read.path, Kind::ValueChanged))
    };
    scene.replanned().filter_map(predict).collect_vec()
}
