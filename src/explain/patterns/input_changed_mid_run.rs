//! Finds a file that differs between plan and apply. A saved plan does not hold the files that it reads.
//!
//! ```text
//! source_code_hash = filebase64sha256("app.zip")
//! data.archive_file.app: Read complete after 0s
//! .source_code_hash: was "ypeBEs…", but now "PiPoFg…"
//! ```

use super::{Detector, Fit, Hypothesis, Prediction};
use crate::catalogue::Blame;
use crate::eval::Origin;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::configured_value::{self, ConfiguredValue};
use crate::explain::clues::default_tags::{DefaultTags, DefaultsState};
use crate::explain::clues::files::{self, Bond};
use crate::explain::clues::inconsistency::Inconsistency;
use crate::explain::clues::shape::{self, Haystack};
use crate::explain::clues::writers::Writer;
use crate::explain::clues::{functions, names, prefilter};
use crate::explain::facts::{Forecast, Ground, Mechanism, Note, Verdict};
use crate::model::{Address, Argument, Change, Expression, Kind, OtherError, Path};

pub const DETECTOR: Detector = Detector { id: "input-changed-mid-run", explain, foresee: Some(foresee) };

fn explain(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    if !inconsistency.during_apply() || !inconsistency.is_about_content() || inconsistency.configured().is_constant() {
        return None;
    }
    let Inconsistency { apply, address, path, .. } = *inconsistency;
    let call = inconsistency.configured().call(functions::file_read);
    let uses_directory = inconsistency.configured().call(functions::directory_read).is_some();
    if call.is_none() && (inconsistency.configured().is_proven() || uses_directory && !looks_like_a_file(inconsistency))
    {
        return None;
    }
    if let Some(hypothesis) = default_tags_from_file(inconsistency) {
        return Some(hypothesis);
    }
    // Finding the writers takes a pass over the whole plan.
    let reader = inconsistency.change.filter(|_| inconsistency.configured().is_set() || may_hold_a_file(inconsistency));
    let writer = reader.and_then(|change| files::writer_for(apply, change, inconsistency.configured()));
    if let Some((bond, writer)) = writer.filter(|(bond, writer)| may_read(inconsistency, *bond, writer)) {
        let verdict = Mechanism::FileRewrittenBy(writer.change.address.clone());
        let hypothesis = blame_writer(
            apply,
            Hypothesis::new(Fit::Traced, verdict),
            writer,
            bond,
            inconsistency.configured(),
            address,
            path,
        );
        return Some(hypothesis.confirmed_by_replan(inconsistency));
    }
    let command = files::command_before(apply, address);
    let fit = fit(inconsistency, command.is_some())?;
    let verdict = if call.is_some() { Mechanism::FileChanged } else { Mechanism::FileProbablyChanged };
    let hypothesis = Hypothesis::new(fit, verdict)
        .because(call.map(|(_, function)| Ground::ReadsFile(function.into())))
        .because((call.is_none() && is_self_contained(inconsistency.configured())).then_some(Ground::UsesNoResource))
        .because(
            (!inconsistency.configured().is_set() && looks_like_a_file(inconsistency)).then_some(Ground::NamedLikeFile),
        )
        .because(
            inconsistency
                .later_value()
                .filter(|later| apply.plan.is_some() && later.differs(&inconsistency.planned))
                .map(|_| Ground::ReplanDiffersToo),
        );
    Some(match (command, inconsistency.configured().local()) {
        (Some(command), _) => hypothesis
            .caused_by(address, path)
            .because(Ground::FilesAreReadTwice)
            .at(&command, &Path::default(), Note::RunsCommand)
            .at(address, path, Note::ReadAgain)
            .inferred(true),
        (None, Some(local)) => hypothesis
            .caused_by(local, &Path::default())
            .at(local, &Path::default(), Note::WorkedOutAgain)
            .at(address, path, Note::GotOtherValue),
        (None, None) => match call.filter(|(source, _)| !source.hops.is_empty()) {
            Some((source, _)) => {
                hypothesis.caused_by(address, path).through(&source.via()).at(address, path, Note::GotOtherValue)
            }
            None => hypothesis.caused_by(address, path),
        },
    })
}

fn default_tags_from_file(inconsistency: &Inconsistency<'_>) -> Option<Hypothesis> {
    inconsistency.own_tags()?;
    let defaults =
        DefaultTags::of(inconsistency.apply, inconsistency.address).filter(|it| it.state == DefaultsState::FromFile)?;
    let verdict = Mechanism::DefaultTagsFromFile(defaults.path());
    let hypothesis = Hypothesis::new(Fit::Traced, verdict).caused_by(&defaults.provider, &defaults.path());
    Some(Hypothesis { covers: Some(Path::attribute(names::first(inconsistency.path))), ..hypothesis })
}

fn has_origin(configured: &ConfiguredValue<'_>, test: fn(&Origin) -> bool) -> bool {
    configured.sources().iter().any(|source| test(&source.origin))
}

/// Plan JSON names no functions, but a module's directory is mostly used to read a file in it.
fn may_be_in_a_path(origin: &Origin) -> bool {
    matches!(origin, Origin::Environment("path.module" | "path.root"))
}

/// Whether an expression uses nothing but functions, directories and fixed values.
fn is_self_contained(configured: &ConfiguredValue<'_>) -> bool {
    configured.is_set()
        && !has_origin(configured, |origin| matches!(origin, Origin::Resource(..) | Origin::Undefined(_)))
}

fn looks_like_a_file(inconsistency: &Inconsistency<'_>) -> bool {
    let is_digest = inconsistency.planned.as_str().is_some_and(shape::is_digest);
    names::is_from_file(names::last(inconsistency.path)) || is_digest && inconsistency.configured().is_set()
}

fn may_hold_a_file(inconsistency: &Inconsistency<'_>) -> bool {
    looks_like_a_file(inconsistency) || names::is_hash(names::last(inconsistency.path))
}

fn is_alone(inconsistency: &Inconsistency<'_>) -> bool {
    !inconsistency.apply.may_have_culprit(inconsistency.may_hold_blank())
}

fn may_read(inconsistency: &Inconsistency<'_>, bond: Bond, writer: &Writer) -> bool {
    let configured = inconsistency.configured();
    match bond {
        // An expression that yields the name of the file has not read it.
        Bond::Reference => Haystack::of(&inconsistency.planned).count(writer.base_name()) == 0,
        _ if configured.uses_a_change(inconsistency.apply) => false,
        Bond::SameFile => may_hold_a_file(inconsistency) || is_self_contained(configured),
        Bond::Dependency => is_self_contained(configured) || configured.is_set() && looks_like_a_file(inconsistency),
    }
}

fn fit(inconsistency: &Inconsistency<'_>, follows_command: bool) -> Option<Fit> {
    let Inconsistency { apply, planned, actual, .. } = inconsistency;
    let configured = inconsistency.configured();
    let reads_files = has_origin(configured, |origin| {
        may_be_in_a_path(origin) || matches!(origin, Origin::Function | Origin::File(_))
    });
    // A provider has its own ways to get these wrong, whatever the input.
    let may_be_provider = !inconsistency.is_builtin()
        && (shape::is_blank(planned)
            || shape::is_blank(actual)
            || inconsistency.is(Kind::SetUncorrelated) && planned.has_unknown());
    let are_paths =
        planned.as_str().zip(actual.as_str()).is_some_and(|(old, new)| shape::moved_paths(old, new).is_some());
    let has_digests = [planned, actual].iter().any(|value| value.as_str().is_some_and(shape::is_digest));
    Some(match configured {
        ConfiguredValue::Unset if inconsistency.is_computed() && !looks_like_a_file(inconsistency) => return None,
        ConfiguredValue::Unseen | ConfiguredValue::Unset if looks_like_a_file(inconsistency) && !may_be_provider => {
            if has_digests {
                Fit::Shaped
            } else {
                Fit::Typical
            }
        }
        ConfiguredValue::Unseen if is_alone(inconsistency) && !may_be_provider => Fit::Plausible,
        ConfiguredValue::Unseen if inconsistency.is(Kind::TypeChanged) && inconsistency.is_builtin() => Fit::Plausible,
        ConfiguredValue::Unseen | ConfiguredValue::Unset => Fit::Remote,
        ConfiguredValue::Set { is_proven: true, .. } => {
            let has_other_source =
                configured.uses_a_change(apply) || may_be_provider && !inconsistency.unknown_inputs().is_empty();
            if has_other_source { Fit::Typical } else { Fit::Traced }
        }
        // Plan JSON does not tell a function that reads a file from one that gives a directory.
        ConfiguredValue::Set { .. } if are_paths => Fit::Plausible,
        ConfiguredValue::Set { .. } if configured.uses_a_change(apply) => {
            if has_origin(configured, may_be_in_a_path) {
                Fit::Plausible
            } else {
                Fit::Remote
            }
        }
        ConfiguredValue::Set { .. } if may_be_provider && !follows_command => Fit::Plausible,
        ConfiguredValue::Set { .. } if configured.local().is_none() => {
            let is_file = reads_files || follows_command || looks_like_a_file(inconsistency);
            match (is_self_contained(configured), is_file) {
                (true, true) => Fit::Traced,
                (true, false) | (false, true) => Fit::Typical,
                (false, false) => Fit::Plausible,
            }
        }
        ConfiguredValue::Set { .. } if has_digests && looks_like_a_file(inconsistency) => Fit::Shaped,
        ConfiguredValue::Set { .. }
            if follows_command || looks_like_a_file(inconsistency) || is_alone(inconsistency) =>
        {
            Fit::Typical
        }
        ConfiguredValue::Set { .. } => Fit::Plausible,
    })
}

fn blame_writer(
    apply: &Apply<'_>,
    hypothesis: Hypothesis,
    writer: &Writer,
    bond: Bond,
    configured: &ConfiguredValue<'_>,
    reader: &Address,
    path: &Path,
) -> Hypothesis {
    let source = &writer.change.address;
    let ground = match bond {
        Bond::Reference => Ground::RefersToFileName(writer.attribute.clone(), source.clone()),
        Bond::SameFile => Ground::NamesSameFile(reader.clone(), writer.attribute.clone(), source.clone()),
        Bond::Dependency => Ground::WaitsForWriter(reader.clone(), source.clone()),
    };
    hypothesis
        .caused_by(source, &writer.attribute)
        .because(ground)
        .because(Ground::FilesAreReadTwice)
        .at(source, &writer.attribute, Note::WritesFile)
        .through(&files::referenced_writer(apply, configured).map(|(_, via)| via).unwrap_or_default())
        .at(reader, path, Note::PlannedFromOldFile)
        .inferred(bond != Bond::Reference)
}

/// From 1.13, Terraform notices the change itself, and names the function instead of the provider.
pub fn from_function_error(apply: &Apply<'_>, error: &OtherError, function: &str) -> Hypothesis {
    if function.contains("::") || !function.contains("file") {
        let verdict = Verdict::ImpureFunction(function.into());
        let hypothesis = Hypothesis::new(Fit::Shaped, verdict).because(Ground::FunctionsMustBePure);
        return Hypothesis { blame: Some(Blame::Provider), ..hypothesis };
    }
    let verdict = Verdict::FunctionReadChangedFile(function.into(), error.address.clone());
    let hypothesis =
        Hypothesis::new(Fit::Proven, verdict).because(error.snippet.as_ref().map(|it| Ground::CalledAt(it.place())));
    let Some(address) = &error.address else { return hypothesis };
    let blamed = apply.change(address).and_then(|change| {
        let arguments = apply.tracer?.block(address)?.arguments.iter();
        arguments.filter_map(|argument| file_read(apply, change, argument)).max_by_key(|read| read.bond)
    });
    match (blamed, files::command_before(apply, address)) {
        (Some(read), _) => {
            blame_writer(apply, hypothesis, read.writer, read.bond, &read.configured, address, read.path)
        }
        (None, Some(command)) => hypothesis
            .caused_by(address, &Path::default())
            .at(&command, &Path::default(), Note::RunsCommand)
            .at(address, &Path::default(), Note::ReadsFileAgain)
            .inferred(true),
        (None, None) => hypothesis.caused_by(address, &Path::default()),
    }
}

/// An argument that was planned from a file that is yet to be written.
struct FileRead<'w, 'a> {
    path: &'a Path,
    configured: ConfiguredValue<'a>,
    writer: &'w Writer,
    bond: Bond,
    /// It is seen to read the file, and the plan gives that file other content.
    is_sure: bool,
}

fn file_read<'w, 'a>(apply: &'w Apply<'a>, change: &Change, argument: &'a Argument) -> Option<FileRead<'w, 'a>> {
    let (path, name) = (&argument.path, names::last(&argument.path));
    if matches!(argument.expression, Expression::Constant(_)) || !prefilter::may_be_planned(change, path, |_| true) {
        return None;
    }
    let configured = ConfiguredValue::of(apply, &change.address, path);
    let reads_a_file = configured.call(functions::file_read).is_some();
    if configured.is_proven() && !reads_a_file || configured_value::is_ignored(apply, change, path) {
        return None;
    }
    let is_referred_to = files::referenced_writer(apply, &configured).is_some();
    let is_suspect =
        (reads_a_file || names::is_hash(name) || names::is_from_file(name)) && !configured.uses_a_change(apply);
    let (bond, writer) =
        (is_referred_to || is_suspect).then(|| files::writer_for(apply, change, &configured)).flatten()?;
    let planned = change.after().at(path).filter(|planned| shape::is_real(planned) && !planned.has_unknown())?;
    let is_old_content = || {
        let old = writer.old_content().unwrap_or_default().trim();
        planned.as_str().is_some_and(|text| text.trim() == old || shape::is_distinctive(old) && text.contains(old))
    };
    let is_read = match bond {
        Bond::Reference => Haystack::of(planned).count(writer.base_name()) == 0,
        _ => planned.as_str().is_some_and(shape::is_digest) || is_old_content(),
    };
    let is_sure = writer.changes_content(apply)
        && (bond == Bond::Reference && reads_a_file || is_old_content() && (reads_a_file || bond == Bond::Reference));
    is_read.then_some(FileRead { path, configured, writer, bond, is_sure })
}

fn foresee(apply: &Apply<'_>) -> Vec<Prediction> {
    let Some(tracer) = apply.tracer.filter(|_| !apply.writers().is_empty()) else { return Vec::new() };
    let predict = |change: &Change| {
        let address = &change.address;
        let read = tracer.block(address)?.arguments.iter().find_map(|argument| file_read(apply, change, argument))?;
        let verdict = Forecast::FileRewrittenBy(read.writer.change.address.clone());
        let hypothesis = if read.is_sure {
            Hypothesis::new(Fit::Traced, verdict).because(Ground::PlanChangesFile)
        } else {
            Hypothesis::new(Fit::Plausible, verdict).because(Ground::FailsIfFileDiffers)
        };
        let hypothesis = blame_writer(apply, hypothesis, read.writer, read.bond, &read.configured, address, read.path);
        let hypothesis = hypothesis.inferred(!read.is_sure && read.bond != Bond::Reference);
        Some(hypothesis.fails(change, read.path, Kind::ValueChanged))
    };
    apply.replanned().filter_map(predict).collect()
}
