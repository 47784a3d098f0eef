//! The top level of `show -json`.

use semver::Version;

use super::{Document, Result, Source, change, configuration, fields, named, schema, state};
use crate::json::Reader;
use crate::lists::CollectVec;
use crate::model::{Action, Address, Component, Engine, Evidence, Path, Plan, ProviderConfig, RelevantAttribute};
use crate::model::{Sighting, Value, VersionSource, provider_name};

/// The members that no other document has. Any may be missing, as empty lists are left out.
const PLAN_MEMBERS: [&str; 7] = [
    "planned_values",
    "resource_changes",
    "output_changes",
    "prior_state",
    "configuration",
    "errored",
    "plan_format_version",
];

pub(super) fn read(reader: &mut Reader<'_>, source: &mut Source<'_>) -> Result<Document> {
    let (mut plan, mut evidence) = (Plan::default(), Evidence::default());
    let (mut format, mut version) = (None, None);
    let (mut is_plan, mut is_state, mut is_report) = (false, false, false);
    reader.members(&mut |name, reader| {
        is_plan |= PLAN_MEMBERS.contains(&name);
        is_state |= matches!(name, "values" | "lineage");
        is_report |= name == "plandiff";
        match name {
            "format_version" | "plan_format_version" => format = reader.optional_string()?,
            "terraform_version" => version = reader.optional_string()?,
            "provider_schemas" => evidence.schemas = Some(schema::read(reader, source)?),
            _ => read_member(name, reader, source, &mut plan)?,
        }
        Ok(())
    })?;
    if is_report {
        return Ok(Document::Report);
    }
    let is_versioned = format.is_some() || version.is_some();
    if is_plan && (is_versioned || !plan.changes.is_empty()) {
        plan.engine = engine(&plan, source);
        evidence.versions = versions(version.as_deref(), &plan.configuration.providers);
        evidence.notes = notes(&plan, format.as_deref());
        evidence.plans.push(plan);
    } else if evidence.schemas.is_none() {
        return Ok(if is_state && is_versioned { Document::State } else { Document::Other });
    }
    Ok(Document::Evidence(Box::new(evidence)))
}

fn read_member(name: &str, reader: &mut Reader<'_>, source: &mut Source<'_>, plan: &mut Plan) -> Result<()> {
    match name {
        "resource_changes" => plan.changes = reader.list(|reader| change::resource(reader, source))?.into(),
        "resource_drift" => plan.drift = reader.list(|reader| change::resource(reader, source))?,
        "deferred_changes" => reader.elements(&mut |reader| {
            fields!(reader { "resource_change" => plan.deferred.push(change::resource(reader, source)?) });
            Ok(())
        })?,
        "output_changes" => plan.outputs = named(reader, |name, reader| change::output(name, reader, source))?,
        "variables" => plan.variables = named(reader, variable)?,
        "prior_state" => plan.state = state::read(reader, source)?,
        "configuration" => plan.configuration = configuration::read(reader, source)?,
        "relevant_attributes" => plan.relevant_attributes = source.lazy(reader, |reader| reader.list(relevant))?,
        "timestamp" => plan.timestamp = reader.optional_string()?,
        "errored" => plan.errored = reader.flag()?,
        "complete" => plan.incomplete = !reader.flag()?,
        _ => reader.skip()?,
    }
    Ok(())
}

fn variable(name: &str, reader: &mut Reader<'_>) -> Result<(String, Value)> {
    Ok((name.into(), Value::read(reader)?.get("value").cloned().unwrap_or_default()))
}

fn relevant(reader: &mut Reader<'_>) -> Result<RelevantAttribute> {
    let mut attribute = RelevantAttribute { resource: Address::new(""), path: Path::default() };
    fields!(reader {
        "resource" => attribute.resource = Address::new(&reader.string()?),
        "attribute" => attribute.path = change::path(reader)?,
    });
    Ok(attribute)
}

/// Nothing in the document names the engine, but each has its own registry.
fn engine(plan: &Plan, source: &Source<'_>) -> Option<Engine> {
    let configured = plan.configuration.providers.iter().filter_map(|provider| provider.full_name.as_deref());
    source.providers.iter().map(AsRef::as_ref).chain(configured).find_map(|name| match name.split('/').next() {
        Some("registry.opentofu.org") => Some(Engine::OpenTofu),
        Some("registry.terraform.io") => Some(Engine::Terraform),
        _ => None,
    })
}

fn versions(engine: Option<&str>, providers: &[ProviderConfig]) -> Vec<Sighting> {
    let pinned = providers.iter().filter_map(|provider| {
        let name = provider.full_name.as_deref().map_or(provider.name.as_str(), provider_name);
        Some((Component::Provider(name.into()), exact_version(provider.version_constraint.as_deref()?)?))
    });
    let mut sightings = Vec::new();
    for (component, version) in engine.and_then(exact_version).map(|v| (Component::Engine, v)).into_iter().chain(pinned)
    {
        let sighting = Sighting { component, version, source: VersionSource::Plan };
        if !sightings.contains(&sighting) {
            sightings.push(sighting);
        }
    }
    sightings
}

/// The one version that a constraint such as `>= 5.0.0, = 5.45.0` allows.
fn exact_version(constraint: &str) -> Option<Version> {
    constraint.split(',').find_map(|part| Version::parse(part.trim_matches([' ', '=', 'v'])).ok())
}

fn notes(plan: &Plan, format: Option<&str>) -> Vec<String> {
    let is_newer = format.is_some_and(|format| !format.starts_with("0.") && !format.starts_with("1."));
    let has_new_actions = plan.changes.iter().any(|change| change.action == Action::Unrecognised);
    [
        (is_newer, "The plan has a newer format than plandiff knows, so parts of it may be misread."),
        (has_new_actions, "The plan has actions that plandiff does not know. They are marked with a question mark."),
        (plan.errored, "Planning failed, so this plan lists only the changes that were worked out before the error."),
        (plan.incomplete && !plan.errored, "The plan is partial: it was made with -target, or has deferred changes."),
    ]
    .into_iter()
    .filter_map(|(holds, note)| holds.then_some(note))
    .map(String::from)
    .collect_vec()
}
