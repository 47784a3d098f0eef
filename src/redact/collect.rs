//! Goes through an input for its secrets, so that they can be followed to where nothing marks them.

use std::rc::Rc;

use super::assignments::Genre;
use super::harvest::Harvest;
use super::looks::is_plain;
use super::survey::{self, Surveyor};
use super::{FIRST_WITH_MARKS, Mask, Secrets, feeds, logs, prefilter};
use crate::catalogue::KnownSchema;
use crate::catalogue::resources::has_secret_import_id;
use crate::json::{self, Cursor, Token};
use crate::model::{
    Action, Block, Case, Change, Configuration, Evidence, Listing, Nesting, Path, Plan, RawSide, StateResource, Step,
    Value,
};
use crate::sources::is_variable_file;

impl Secrets {
    pub fn in_evidence(evidence: &Evidence) -> Self {
        let mut collector = Collector::default();
        survey::evidence(evidence, &mut collector);
        collector.harvest.found
    }

    /// In an input's sources, each with its path if it has one, and in the variable files beside them.
    pub fn in_sources(sources: &[(Option<String>, String)], beside: &Listing) -> Self {
        let mut collector = Collector::default();
        survey::sources(sources, beside, &mut collector);
        collector.harvest.found
    }

    /// In the configuration from before a change, whose lines are quoted beside those of `plan`.
    pub fn in_baseline(configuration: &Configuration, plan: &Plan) -> Self {
        let (mut collector, earlier) =
            (Collector::default(), Plan { configuration: configuration.clone(), ..plan.clone() });
        feeds::search(&earlier, &mut collector.harvest);
        collector.harvest.found
    }

    /// What a plan's sources show to be secret. They, or the files beside them, may come from another input.
    pub fn in_configuration(plan: &Plan) -> Self {
        let mut collector = Collector::default();
        if plan.configuration.sources.is_some() {
            survey::inputs(plan, &mut collector);
            feeds::search(plan, &mut collector.harvest);
        }
        collector.harvest.found
    }

    /// What only inputs taken together show to be secret.
    pub fn across_inputs(case: &Case<'_>) -> Self {
        let mut harvest = Harvest::default();
        harvest.found.withholding = case.withholding();
        // An error prints the elements of a set block even if the plan marks it.
        for (plan, error) in case.plans().flat_map(|plan| case.diagnostics.iter().map(move |error| (plan, error))) {
            if plan.change(&error.address).is_some_and(|change| change.after().is_sensitive_at(&error.path)) {
                <[Value; 2]>::from(error.problem.values()).iter().for_each(|value| harvest.all_of(value, false));
            }
        }
        let plans = case.plans().filter(|_| !case.schemas.is_empty());
        for change in plans.flat_map(|plan| [&*plan.changes, &plan.drift, &plan.deferred]).flatten() {
            let resource_type = change.address.resource_type();
            let Some(block) = case.schema(resource_type) else { continue };
            let sides = change.values.peek();
            for side in [&sides.before, &sides.after] {
                by_schema(block, side, &Path::default(), &mut |path, secret| {
                    harvest.all_of(secret, true);
                    harvest.found.add_attribute(resource_type, path);
                });
            }
        }
        let has_no_marks =
            |plan: &Plan| plan.lacks_schema_marks || case.versions.engine().is_some_and(|it| *it < FIRST_WITH_MARKS);
        for plan in case.plans() {
            // No engine marks an old value that was not refreshed, and OpenTofu no argument of a deferred read.
            let lacks_all = has_no_marks(plan);
            let may_lack_marks = |change: &&Change| lacks_all || may_have_unmarked_secret(change);
            let changes = [&*plan.changes, &plan.drift].into_iter().flatten();
            changes.filter(may_lack_marks).for_each(|change| by_known_schema(change, &mut harvest));
        }
        harvest.found
    }
}

/// Whether a change may have an attribute that the catalogue knows to be sensitive.
fn may_have_unmarked_secret(change: &Change) -> bool {
    let Some(sides) = change.values.raw().filter(|_| !change.is_idle()) else { return false };
    let mut names = KnownSchema::of(change.address.resource_type()).sensitive_names();
    names.any(|name| sides.iter().any(|side| json::holds(side.value.as_str(), name)))
}

/// Collects the attributes that the catalogue knows to be sensitive.
fn by_known_schema(change: &Change, harvest: &mut Harvest) {
    let resource_type = change.address.resource_type();
    let schema = KnownSchema::of(resource_type);
    let Some(sides) = schema.has_sensitive().then(|| change.values.peek()) else { return };
    for side in [&sides.before, &sides.after] {
        side.for_each_leaf(&mut |path, leaf| {
            if schema.is_sensitive(path) && !leaf.is_unset() {
                harvest.all_of(leaf, true);
                harvest.found.add_attribute(resource_type, path);
            }
        });
    }
}

/// Visits the attributes that a provider's schema calls sensitive.
fn by_schema(block: &Block, value: &Value, path: &Path, visit: &mut dyn FnMut(&Path, &Value)) {
    let below = |name, step: Option<Step>| path.iter().cloned().chain([Step::named(name)]).chain(step).collect();
    for (name, _) in block.attributes.iter().filter(|(_, attribute)| attribute.sensitive) {
        value.get(name).into_iter().for_each(|secret| visit(&below(name, None), secret));
    }
    for (name, nested) in &block.blocks {
        let Some(value) = value.get(name) else { continue };
        let blocks: Vec<_> = match (nested.nesting, value.unmarked()) {
            (Nesting::Map, Value::Object(blocks)) => {
                blocks.iter().map(|(key, one)| (Some(Step::named(key)), one)).collect()
            }
            (_, Value::List(blocks)) => (0..).map(|index| Some(Step::Index(index))).zip(&blocks.items).collect(),
            (_, one) => vec![(None, one)],
        };
        blocks.into_iter().for_each(|(step, one)| by_schema(&nested.block, one, &below(name, step), visit));
    }
}

#[derive(Default)]
struct Collector {
    harvest: Harvest,
    /// The latest mask, as text and parsed. Resources of one type come together, and mostly share it.
    mask: (String, Value),
    verdicts: prefilter::Verdicts,
}

impl Surveyor for Collector {
    fn value(&mut self, name: &str, is_sensitive: bool, value: &Value) {
        if is_sensitive { self.harvest.all_of(value, true) } else { self.harvest.search(name, value) }
    }

    fn variable(&mut self, name: &str, is_sensitive: bool, value: &Value) {
        self.value(name, is_sensitive, value);
        if is_sensitive {
            self.harvest.found.add_sensitive_variable(name);
        } else {
            self.harvest.found.add_setting(name, value.clone());
        }
    }

    fn wants(&mut self, arguments: &str) -> bool {
        prefilter::named_strings(arguments, &mut self.verdicts).is_none()
    }

    fn stored(&mut self, plan: &Plan, resource: &StateResource) {
        let planned = || plan.change(&resource.address).and_then(|change| Some(&change.values.raw()?[0]));
        if resource.address.as_str().contains("data.") && planned().is_none() {
            self.side(&resource.values, false);
        } else if resource.values.has_marks()
            // A change's `before` is the same value, and mostly has the same mask.
            && !planned().is_some_and(|before| before.sensitive.is_spelt_like(&resource.values.sensitive))
        {
            self.marked_in(&resource.values);
        }
    }

    /// What stood before a change where one of the secrets so far stands after it.
    fn earlier_values(&mut self, plan: &Plan) {
        if !self.harvest.found.has_values() {
            return;
        }
        let mut present = Secrets::default();
        present.extend(&self.harvest.found);
        let present = [Rc::new(present)];
        for change in plan.changes.iter().filter(|change| change.action != Action::NoOp) {
            let sides = change.values.peek();
            let Some((before, after)) = sides.before.as_object().zip(sides.after.as_object()) else { continue };
            for (name, before, after) in before.zip(after) {
                if let Some((before, after)) = before.zip(after).filter(|(before, after)| before != after) {
                    let earlier = Mask::counterparts(&present, name, [before.clone(), after.clone()]);
                    earlier.iter().filter(|text| !is_plain(text)).for_each(|text| self.harvest.found.add(text));
                }
            }
        }
    }

    fn change(&mut self, change: &Change) {
        if let Some(id) = change.import.as_ref().and_then(|import| import.id.as_deref()) {
            self.value("", has_secret_import_id(change.address.resource_type()), &id.into());
        }
        let Some([before, after]) = change.values.raw() else {
            self.harvest.search("", change.before());
            return self.harvest.search("", change.after());
        };
        let is_changing = change.action != Action::NoOp;
        self.side(before, is_changing);
        if is_changing {
            self.side(after, is_changing);
        } else if !before.sensitive.is_spelt_like(&after.sensitive) {
            self.marked_in(after);
        }
    }

    fn message(&mut self, text: &str) {
        self.harvest.search_text(text, Genre::Message);
        self.harvest.search_source(text, false);
    }

    fn log(&mut self, text: &str) {
        logs::search(text, &mut self.harvest);
    }

    fn source(&mut self, path: &str, text: &str) {
        self.harvest.search_source(text, is_variable_file(path));
    }
}

impl Collector {
    /// Nearly every resource has a hash or a certificate. One that does not change is parsed only for encoded text.
    fn side(&mut self, side: &RawSide, is_changing: bool) {
        self.marked_in(side);
        let json = side.value.as_str();
        let is_encoded = is_changing && prefilter::may_hold_encoded(json) || prefilter::may_hold_encoded_text(json);
        match prefilter::named_strings(json, &mut self.verdicts).filter(|_| !is_encoded) {
            Some(named) => named.iter().for_each(|(name, value)| self.harvest.search(name, value)),
            None => self.harvest.search("", &Value::from_json(json).unwrap_or_default()),
        }
    }

    /// Reads only the parts of a value that its mask covers.
    fn marked_in(&mut self, side: &RawSide) {
        if !side.has_marks() {
            return;
        }
        let json = side.sensitive.as_str();
        let mut mask = std::mem::take(&mut self.mask);
        if mask.0 != json {
            mask = (json.into(), Value::from_json(json).unwrap_or(Value::Bool(true)));
        }
        // A damaged value is never shown, and what comes before the damage has been collected.
        let _ = self.under_mask("", &mut side.value.cursor(), Some(&mask.1));
        self.mask = mask;
    }

    fn under_mask(&mut self, name: &str, cursor: &mut Cursor<'_>, mask: Option<&Value>) -> Result<(), json::Error> {
        let Some(mask) = mask.filter(|mask| mask.any(&|flag| *flag == Value::Bool(true))) else { return cursor.skip() };
        match (cursor.peek()?, mask) {
            (Token::Object, Value::Object(masks)) => {
                cursor.members(&mut |name, cursor| self.under_mask(name, cursor, masks.get(name)))
            }
            (Token::Array, Value::List(masks)) => {
                let mut masks = masks.items.iter();
                cursor.elements(&mut |cursor| self.under_mask(name, cursor, masks.next()))
            }
            _ => {
                let marked = Value::read(cursor)?;
                // Parameter stores mark every `value`. Following a port or a version would mask half of a plan.
                if !(name == "value" && marked.as_str().is_some_and(is_port_or_version)) {
                    self.harvest.all_of(&marked, true);
                }
                Ok(())
            }
        }
    }
}

fn is_port_or_version(text: &str) -> bool {
    let is_small = |number: &str| number.len() <= 3 && number.parse::<u16>().is_ok();
    text.parse::<u16>().is_ok() || (text.matches('.').count() <= 2 && text.split('.').all(is_small))
}
