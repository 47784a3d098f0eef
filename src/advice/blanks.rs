//! Fills in the placeholders of the catalogue's sentences and code.

use super::quoting::{hcl_literal, hcl_path, hcl_string, is_identifier, is_resource, shell_address};
use super::{Code, Remedy};
use crate::catalogue::Recipe;
use crate::explain::{Finding, Link, Symptom};
use crate::model::{Address, Check, Engine, Kind, Mode, Path, Step};
use crate::redact::is_masked;

/// What a finding offers to fill them with.
pub struct Blanks<'a> {
    engine: Engine,
    address: Option<Address>,
    symptom: Option<&'a Symptom>,
    attribute: Path,
    cause: Option<Address>,
    cause_attribute: Path,
    /// The nearest other resource that the value comes from.
    upstream: Option<Address>,
    /// Its attribute, if a reference in the configuration leads from there.
    upstream_attribute: Option<Path>,
}

impl<'a> Blanks<'a> {
    pub fn of(finding: &'a Finding, engine: Engine) -> Self {
        let (symptom, cause) = (finding.symptoms.first(), finding.cause.as_ref());
        let is_source = |link: &Link| {
            let address = &link.address;
            Some(address) != finding.address.as_ref() && is_resource(address) && address.mode() == Mode::Managed
        };
        let onward = finding.chain.iter().rposition(is_source).and_then(|at| finding.chain[at..].split_first());
        let certain = onward.filter(|(_, rest)| rest.iter().all(|link| !link.inferred));
        Self {
            engine,
            address: finding.address.clone(),
            symptom: symptom.filter(|symptom| Some(&symptom.address) == finding.address.as_ref()),
            attribute: symptom.map(|symptom| symptom.path.clone()).unwrap_or_default(),
            cause: cause.map(|cause| cause.address.clone()),
            cause_attribute: cause.map(|cause| cause.attribute.clone()).unwrap_or_default(),
            upstream: onward.map(|(source, _)| source.address.clone()),
            upstream_attribute: certain.map(|(source, _)| source.path.clone()),
        }
    }

    pub fn example(engine: Engine) -> Self {
        let source = Address::new("example_source.main");
        Self {
            engine,
            address: Some(Address::new("example_thing.main")),
            symptom: None,
            attribute: Path::attribute("some_attribute"),
            cause: Some(source.clone()),
            cause_attribute: Path::default(),
            upstream: Some(source),
            upstream_attribute: Some(Path::default()),
        }
    }

    pub fn remedy(&self, recipe: &Recipe) -> Remedy {
        let mut text = self.prose(recipe.text);
        let code = recipe.code.and_then(|(language, template)| {
            let filled = fill(template, &|name| self.code(name));
            if filled.is_none() && self.hides_address(template) {
                text += " No command is given, because a part of the address is masked as a secret.";
            }
            Some(Code { language, text: filled? })
        });
        Remedy { text, code }
    }

    pub fn prose(&self, template: &str) -> String {
        let named = |path: &Path, unnamed: &str| match schema_names(path).join(".") {
            names if names.is_empty() => unnamed.to_owned(),
            names => ["`", &names, "`"].concat(),
        };
        let words = |name: &str| match name {
            "engine" => Some(self.engine.name().to_owned()),
            // The example's name would read like a real one.
            "attribute" if self.symptom.is_none() => Some("the attribute".into()),
            "attribute" => Some(named(&self.attribute, "the attribute")),
            "cause_attribute" => Some(named(&self.cause_attribute, "the attribute at fault")),
            _ => None,
        };
        fill(template, &words).unwrap_or_default()
    }

    fn code(&self, name: &str) -> Option<String> {
        match name {
            "command" => Some(self.engine.command().into()),
            "resource" => self.block_header(),
            "attribute" => hcl_path(&self.attribute),
            "input" => hcl_path(&self.cause_attribute).filter(|_| self.cause == self.address),
            "trigger" => self.trigger(),
            "assignment" => assignment(self.symptom?),
            _ => shell_address(self.address_for(name)?),
        }
    }

    fn address_for(&self, name: &str) -> Option<&Address> {
        match name {
            "address" => self.address.as_ref(),
            "cause" => self.cause.as_ref().filter(|_| self.cause != self.address),
            "upstream" => self.upstream.as_ref(),
            _ => None,
        }
    }

    fn hides_address(&self, template: &str) -> bool {
        let mut names = template.split("{{").filter_map(|rest| Some(rest.split_once("}}")?.0));
        names.any(|name| self.address_for(name).is_some_and(|address| is_masked(address.as_str())))
    }

    fn block_header(&self) -> Option<String> {
        let (resource_type, name) = local_name(self.address.as_ref()?)?;
        Some(format!("resource \"{resource_type}\" \"{name}\""))
    }

    /// Only where the reference holds for every instance of the resource.
    fn trigger(&self) -> Option<String> {
        let (source, attribute) = (self.upstream.as_ref()?, self.upstream_attribute.as_ref()?);
        if source.module() != self.address.as_ref()?.module() || !source.key().is_empty() {
            return None;
        }
        let (resource_type, name) = local_name(source)?;
        let mut steps = vec![resource_type, name];
        steps.extend(schema_names(attribute).first());
        Some(steps.join("."))
    }
}

/// The leading names of a path that can be the provider's own, and so no map key.
pub fn schema_names(path: &Path) -> Vec<&str> {
    let is_schemas = |name: &str| is_identifier(name) && !name.contains(|c: char| c.is_ascii_uppercase() || c == '-');
    let named = path.iter().filter(|step| !matches!(step, Step::Index(_)));
    named.map_while(|step| step.name().filter(|name| matches!(step, Step::Attribute(_)) && is_schemas(name))).collect()
}

/// The type and name of a managed resource.
fn local_name(address: &Address) -> Option<(&str, &str)> {
    let names = address.in_module().split_once('.').filter(|_| is_resource(address));
    names.filter(|(_, name)| is_identifier(name))
}

/// The line that sets an attribute to the value that the provider gave it.
fn assignment(symptom: &Symptom) -> Option<String> {
    // A count is about blocks, which are not assigned.
    let is_argument = symptom.kind != Some(Kind::BlockCountChanged);
    let (last, parent) = symptom.path.split_last().filter(|(last, _)| is_argument && **last != Step::some_element())?;
    let name = match last {
        Step::Attribute(name) if is_identifier(name) => name.clone(),
        step => hcl_string(step.name()?)?,
    };
    let place = if parent.is_empty() { String::new() } else { format!("# In {}:\n", hcl_path(parent)?) };
    let providers = if symptom.diagnostic == Some(Check::InvalidPlan) { &symptom.planned } else { &symptom.actual };
    Some(format!("{place}{name} = {}", hcl_literal(providers)?))
}

/// One pass, so that what is filled in is never taken for a placeholder.
fn fill(template: &str, value: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let mut pieces = template.split("{{");
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once("}}")?;
        filled += &value(name)?;
        filled += rest;
    }
    Some(filled)
}
