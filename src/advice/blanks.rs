//! Fills in the placeholders of the catalogue's sentences and code.

use semver::Version;

use super::quoting::{hcl_literal, hcl_path, is_identifier, is_resource};
use super::setting::Setting;
use super::{Code, Remedy, places, values};
use crate::catalogue::{Recipe, TypeAttributes, When};
use crate::explain::{Cause, Declared, Finding, Link, Symptom};
use crate::model::{Action, Address, Engine, Mode, Path, Step};
use crate::redact::is_masked;

/// What a finding offers to fill them with.
#[derive(Clone)]
pub struct Blanks<'a> {
    setting: Setting<'a>,
    address: Option<Address>,
    /// Those that tell something of their own, the first one first.
    symptoms: Vec<&'a Symptom>,
    attribute: Path,
    cause: Option<Cause>,
    /// The nearest other resource that the value comes from.
    upstream: Option<Address>,
    /// Its attribute, if a reference in the configuration leads from there.
    upstream_attribute: Option<Path>,
    /// The other resource that a remedy is about: the cause, unless [`Self::about`] picks another.
    source: Option<Cause>,
    chain: &'a [Link],
    declared: Option<&'a Declared>,
}

impl<'a> Blanks<'a> {
    pub fn of(finding: &'a Finding, setting: Setting<'a>) -> Self {
        let is_other = |address: &Address| Some(address) != finding.address.as_ref() && is_resource(address);
        let is_source = |link: &Link| is_other(&link.address) && link.address.mode() == Mode::Managed;
        let onward = finding.chain.iter().rposition(is_source).and_then(|at| finding.chain[at..].split_first());
        let certain = onward.filter(|(_, rest)| rest.iter().all(|link| !link.inferred));
        Self {
            setting,
            address: finding.address.clone(),
            symptoms: finding.symptoms.iter().filter(|symptom| !symptom.side_effect).collect(),
            attribute: finding.symptoms.first().map(|symptom| symptom.path.clone()).unwrap_or_default(),
            cause: finding.cause.clone(),
            upstream: onward.map(|(source, _)| source.address.clone()),
            upstream_attribute: certain.map(|(source, _)| source.path.clone()),
            source: finding.cause.clone().filter(|cause| is_other(&cause.address)),
            chain: &finding.chain,
            declared: finding.declared.as_ref(),
        }
    }

    pub fn example(engine: Engine) -> Self {
        let source =
            Cause { address: Address::new("example_source.main"), attribute: Path::attribute("its_attribute") };
        Self {
            setting: Setting { action: &|_| Some(Action::Update), ..Setting::of(engine) },
            address: Some(Address::new("example_thing.main")),
            symptoms: Vec::new(),
            attribute: Path::attribute("some_attribute"),
            cause: Some(Cause { attribute: Path::default(), ..source.clone() }),
            upstream: Some(source.address.clone()),
            upstream_attribute: Some(Path::default()),
            source: Some(source),
            chain: &[],
            declared: None,
        }
    }

    /// These blanks with their source at `place`, if the finding's value passes through there.
    pub fn about(&self, place: &TypeAttributes) -> Option<Self> {
        let causes = self.cause.iter().map(|cause| (&cause.address, &cause.attribute));
        let mut steps = causes.chain(self.chain.iter().map(|link| (&link.address, &link.path)));
        let (address, attribute) = steps.find(|(address, path)| {
            Some(*address) != self.address.as_ref() && place.covers(address.resource_type(), path)
        })?;
        Some(Self { source: Some(Cause { address: address.clone(), attribute: attribute.clone() }), ..self.clone() })
    }

    pub fn has_upstream(&self) -> bool {
        self.upstream.is_some()
    }

    /// `None` if the recipe is nothing without its code, and that cannot be filled in.
    pub fn remedy(&self, recipe: &Recipe) -> Option<Remedy> {
        let (mut text, tool) = (self.prose(recipe.text), self.setting.tool);
        let code = recipe.code().and_then(|(language, template)| {
            let is_protected = |it: &Declared| it.lifecycle_settings.iter().any(|name| name == "prevent_destroy");
            if self.declared.is_some_and(is_protected)
                && ["-replace=", "replace_triggered_by = [{{trigger"].iter().any(|it| template.contains(it))
            {
                text += " Its `prevent_destroy` forbids that, and must be taken out first.";
            }
            let adapted = if language == "shell" { tool.adapt(template) } else { template.into() };
            let filled = fill(&adapted, &|name| self.code(name));
            if filled.is_none() && self.hides_address(template) {
                text += " No command is given, because a part of the address is masked or was edited.";
            }
            Some(Code { language, text: if language == "shell" { tool.in_unit(filled?) } else { filled? } })
        });
        (code.is_some() || !recipe.when.contains(&When::HasCode)).then_some(Remedy { text, code })
    }

    pub fn prose(&self, template: &str) -> String {
        let named = |path: Option<&Path>, unnamed: &str| match path.map(schema_names).unwrap_or_default().join(".") {
            names if names.is_empty() => unnamed.to_owned(),
            names => format!("`{names}`"),
        };
        let words = |name: &str| match name {
            "engine" => Some(self.setting.tool.engine.name().to_owned()),
            "release" => Some(self.setting.provider_version.map_or_else(|| "yours".into(), Version::to_string)),
            // The example has no symptoms, and its attribute's name would read like a real one.
            "attribute" => Some(named(self.symptoms.first().map(|_| &self.attribute), "the attribute")),
            "cause_attribute" => Some(named(self.cause.as_ref().map(|it| &it.attribute), "the attribute at fault")),
            _ => None,
        };
        fill(template, &words).unwrap_or_default()
    }

    fn code(&self, name: &str) -> Option<String> {
        let source = self.source.as_ref();
        match name {
            "command" => Some(self.setting.tool.command().into()),
            "resource" => self.block_header(),
            "lifecycle" => Some(places::lifecycle_opening(self.declared)),
            "attribute" => hcl_path(&self.attribute),
            "ignored" => self.ignored(),
            "trigger" => self.trigger(),
            "assignments" => values::assignments(&self.own_symptoms()),
            "rewrites" => values::rewrites(&self.symptoms),
            "fields" => values::fields(&self.symptoms),
            "planned" => hcl_literal(&self.symptoms.first().filter(|first| first.path.len() == 1)?.planned),
            "source" => reference(&source?.address),
            "source_name" => Some(type_and_name(&source?.address)?.1.into()),
            "source_value" => Some(format!("{}.{}", reference(&source?.address)?, hcl_path(&source?.attribute)?)),
            "source_place" => self.source_place(),
            "updated_source" => reference(&source?.address)
                .filter(|_| self.action(source.map(|it| &it.address)) == Some(Action::Update)),
            _ => self
                .setting
                .tool
                .shell
                .address(self.address_for(name).filter(|address| address.mode() == Mode::Managed)?),
        }
    }

    fn action(&self, address: Option<&Address>) -> Option<Action> {
        (self.setting.action)(address?)
    }

    fn own_symptoms(&self) -> Vec<&Symptom> {
        self.symptoms.iter().copied().filter(|symptom| Some(&symptom.address) == self.address.as_ref()).collect()
    }

    fn address_for(&self, name: &str) -> Option<&Address> {
        match name {
            "address" => self.address.as_ref(),
            "cause" => self.cause.as_ref().map(|cause| &cause.address).filter(|it| Some(*it) != self.address.as_ref()),
            "upstream" => self.upstream.as_ref(),
            _ => None,
        }
    }

    fn hides_address(&self, template: &str) -> bool {
        let is_hidden = |address: &Address| {
            is_masked(address.as_str()) || !is_resource(address) && address.resource_type().contains('_')
        };
        let mut names = template.split("{{").filter_map(|rest| Some(rest.split_once("}}")?.0));
        names.any(|name| self.address_for(name).is_some_and(is_hidden))
    }

    fn block_header(&self) -> Option<String> {
        let address = self.address.as_ref().filter(|address| address.mode() == Mode::Managed)?;
        let (resource_type, name) = type_and_name(address)?;
        Some(format!(
            "{}resource \"{resource_type}\" \"{name}\"",
            places::comment(self.declared.map(|it| &it.block), address)
        ))
    }

    /// Where the reference to the source is written: in the step of the chain that follows it.
    fn source_place(&self) -> Option<String> {
        let source = &self.source.as_ref()?.address;
        let user = self.chain.iter().rposition(|link| link.address == *source).and_then(|at| self.chain.get(at + 1));
        Some(places::comment(user.and_then(|link| link.location.as_ref()), source))
    }

    /// The argument at fault as `ignore_changes` takes it. A plan numbers the blocks of a set like those of a list, but
    /// only a list can be indexed, so the path ends before any index.
    fn ignored(&self) -> Option<String> {
        let own = self.cause.as_ref().filter(|cause| Some(&cause.address) == self.address.as_ref());
        let path = own.map_or(&self.attribute, |cause| &cause.attribute);
        hcl_path(path.split(|step| matches!(step, Step::Index(_))).next()?)
    }

    /// The engine fires a trigger only for an update or a replacement, and only within one module.
    fn trigger(&self) -> Option<String> {
        let (source, attribute) = (self.upstream.as_ref()?, self.upstream_attribute.as_ref()?);
        let fires = self.action(Some(source)).is_some_and(|action| action == Action::Update || action.replaces());
        let source = reference(source)
            .filter(|_| fires && Some(source.module()) == self.address.as_ref().map(Address::module))?;
        Some(schema_names(attribute).first().map_or_else(|| source.clone(), |name| format!("{source}.{name}")))
    }
}

/// The leading names of a path that can be the provider's own, and so no map key.
pub fn schema_names(path: &Path) -> Vec<&str> {
    let is_schemas = |name: &str| is_identifier(name) && !name.contains(|c: char| c.is_ascii_uppercase() || c == '-');
    let named = path.iter().filter(|step| !matches!(step, Step::Index(_)));
    named.map_while(|step| step.name().filter(|name| matches!(step, Step::Attribute(_)) && is_schemas(name))).collect()
}

fn type_and_name(address: &Address) -> Option<(&str, &str)> {
    let name = address.in_module().rsplit('.').next().filter(|name| is_resource(address) && is_identifier(name))?;
    Some((address.resource_type(), name))
}

/// How its own module refers to a resource. An instance has no such text, as the user's key may be any expression.
fn reference(address: &Address) -> Option<String> {
    type_and_name(address).filter(|_| address.key().is_empty()).map(|_| address.in_module().into())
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
