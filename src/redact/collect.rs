//! Goes through an input for its secrets, so that they can be followed to where nothing marks them.

use super::names::{could_be_secret, is_attribute_like, is_secret_name, name_of};
use super::secrets::{Builder, Secrets};
use super::shapes;
use crate::diff::embedded;
use crate::json::{self, Cursor, Token};
use crate::model::{
    Action, Argument, Block, Case, Change, Evidence, Expression, Module, Nesting, Plan, RawSide, Value,
};

impl Secrets {
    pub fn in_evidence(evidence: &Evidence) -> Self {
        let mut collector = Collector::default();
        evidence.plans.iter().for_each(|plan| collector.plan(plan));
        let tolerated =
            evidence.tolerated.iter().flat_map(|warning| &warning.problems).map(|(path, problem)| (path, problem));
        for (path, problem) in evidence.diagnostics.iter().map(|error| (&error.path, &error.problem)).chain(tolerated) {
            let name = path.names().next_back().unwrap_or_default();
            <[Value; 2]>::from(problem.values()).iter().for_each(|value| collector.search(name, value));
        }
        collector.found.finish()
    }

    /// What only inputs taken together show to be secret.
    pub fn across_inputs(case: &Case<'_>) -> Self {
        let mut collector = Collector::default();
        // An error prints the elements of a set block even if the plan marks it.
        for (plan, error) in case.plans().flat_map(|plan| case.diagnostics.iter().map(move |error| (plan, error))) {
            if plan.change(&error.address).is_some_and(|change| change.after().is_sensitive_at(&error.path)) {
                <[Value; 2]>::from(error.problem.values()).iter().for_each(|value| collector.all_of(value, false));
            }
        }
        for change in case.plans().filter(|_| !case.schemas.is_empty()).flat_map(|plan| plan.changes.iter()) {
            if let Some(block) = case.schema(change.address.resource_type()) {
                let sides = change.values.peek();
                [&sides.before, &sides.after].into_iter().for_each(|side| collector.by_schema(block, side));
            }
        }
        collector.found.finish()
    }
}

#[derive(Default)]
struct Collector {
    found: Builder,
    /// The latest mask, as text and parsed. Resources of one type come together, and mostly share it.
    mask: (String, Value),
}

impl Collector {
    fn plan(&mut self, plan: &Plan) {
        [&*plan.changes, &plan.drift, &plan.deferred, &plan.invocations]
            .into_iter()
            .flatten()
            .for_each(|change| self.change(change));
        for resource in plan.state.iter().filter(|resource| resource.values.has_marks()) {
            // A change's `before` is the same value, and mostly has the same mask.
            let before = plan.change(&resource.address).and_then(|change| Some(&change.values.raw()?[0]));
            if !before.is_some_and(|before| before.sensitive.is_spelt_like(&resource.values.sensitive)) {
                self.marked_in(&resource.values);
            }
        }
        let root = &plan.configuration.root;
        for output in &plan.outputs {
            let name = output.address.as_str().trim_start_matches("output.");
            let is_declared = root.outputs.iter().any(|declared| declared.sensitive && declared.name == name);
            let sides = output.values.peek();
            [&sides.before, &sides.after].into_iter().for_each(|side| self.declared(name, is_declared, side));
        }
        plan.variables.iter().for_each(|(name, value)| self.passed(name, value, root));
        self.module(root);
        plan.configuration
            .providers
            .iter()
            .for_each(|provider| self.constants(&provider.arguments, &Module::default()));
    }

    fn change(&mut self, change: &Change) {
        let Some([before, after]) = change.values.raw() else {
            self.search("", change.before());
            return self.search("", change.after());
        };
        self.marked_in(before);
        if change.action != Action::NoOp || !before.sensitive.is_spelt_like(&after.sensitive) {
            self.marked_in(after);
        }
        // What does not change is seldom shown, and where the plan has masks, they cover its secrets.
        let is_worth_searching = change.action != Action::NoOp || after.sensitive.as_str().is_empty();
        for side in [before, after].into_iter().filter(|_| is_worth_searching) {
            let json = side.value.as_str();
            if has_name_hint(json) {
                self.search("", &Value::from_json(json).unwrap_or_default());
            }
        }
    }

    fn module(&mut self, module: &Module) {
        for variable in &module.variables {
            variable.default.iter().for_each(|default| self.declared(&variable.name, variable.sensitive, default));
        }
        for output in module.outputs.iter().filter(|output| output.sensitive) {
            if let Expression::Constant(value) = &output.expression {
                self.all_of(value, true);
            }
        }
        for call in &module.calls {
            if call.module.variables.iter().any(|variable| variable.sensitive || is_secret_name(&variable.name)) {
                self.constants(&call.arguments, &call.module);
            }
            self.module(&call.module);
        }
    }

    /// The constants that are passed to a module, or to a provider.
    fn constants(&mut self, arguments: &[Argument], callee: &Module) {
        for Argument { path, expression } in arguments {
            if let (Some(name), Expression::Constant(value)) = (path.names().next_back(), expression) {
                self.passed(name, value, callee);
            }
        }
    }

    fn passed(&mut self, name: &str, value: &Value, callee: &Module) {
        self.declared(name, callee.variables.iter().any(|variable| variable.sensitive && variable.name == name), value);
    }

    fn declared(&mut self, name: &str, is_sensitive: bool, value: &Value) {
        if is_sensitive { self.all_of(value, true) } else { self.search(name, value) }
    }

    fn by_schema(&mut self, block: &Block, value: &Value) {
        let secrets = block.attributes.iter().filter(|(_, attribute)| attribute.sensitive);
        secrets.filter_map(|(name, _)| value.get(name)).for_each(|secret| self.all_of(secret, true));
        for (nested, value) in block.blocks.iter().filter_map(|(name, nested)| Some((nested, value.get(name)?))) {
            match (nested.nesting, value.unmarked()) {
                (Nesting::Map, Value::Object(blocks)) => {
                    blocks.iter().for_each(|(_, one)| self.by_schema(&nested.block, one));
                }
                (_, Value::List(blocks)) => blocks.items.iter().for_each(|one| self.by_schema(&nested.block, one)),
                (_, one) => self.by_schema(&nested.block, one),
            }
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
                    self.all_of(&marked, true);
                }
                Ok(())
            }
        }
    }

    /// Looks through a value for what is marked, or named like a secret.
    fn search(&mut self, name: &str, value: &Value) {
        match value {
            Value::Sensitive(secret) => self.all_of(secret, true),
            Value::String(text) => match Value::embedded_in(text) {
                Some(document) => self.search("", &document),
                None if is_secret_name(name) && could_be_secret(text) => self.found.add(text),
                None => {}
            },
            Value::List(list) => list.items.iter().for_each(|item| self.search(name, item)),
            Value::Object(object) => object.iter().for_each(|(key, value)| self.search(name_of(key, object), value)),
            _ => {}
        }
    }

    /// Takes all of a sensitive value for secret. Its keys are too, unless they are those of blocks.
    fn all_of(&mut self, value: &Value, with_keys: bool) {
        match value.unmarked() {
            Value::String(text) => self.text(text),
            Value::Number(number) => self.found.add(number.as_str()),
            collection if collection.is_empty() => {}
            collection @ Value::List(list) => {
                self.found.add_collection(collection);
                list.items.iter().for_each(|item| self.all_of(item, false));
            }
            collection @ Value::Object(object) => {
                self.found.add_collection(collection);
                for (key, value) in object.iter() {
                    // A key like `username` or `master_password` describes its value, and would be met everywhere.
                    if with_keys
                        && (!is_attribute_like(key) || (key.len() > 8 && !key.contains('_') && !is_secret_name(key)))
                    {
                        self.found.add(key);
                    }
                    self.all_of(value, true);
                }
            }
            _ => {}
        }
    }

    /// A string is often marked for a part of it, which may be copied alone.
    fn text(&mut self, secret: &str) {
        self.found.add(secret);
        if let Some((_, plain)) = embedded::decode(secret) {
            self.found.add(&plain);
        }
        if let Some(document) = Value::embedded_in(secret) {
            self.search("", &document);
            document.for_each_leaf(&mut |_, leaf| {
                leaf.as_str().into_iter().filter(|text| !is_plain_name(text)).for_each(|text| self.found.add(text));
            });
        } else if secret.contains([':', '=']) {
            let mut parts = Vec::new();
            shapes::find(secret, &mut parts);
            parts.into_iter().for_each(|part| self.found.add(&secret[part]));
        }
    }
}

/// Parts of the usual names of secrets rule most values out unread. Others are still masked where they stand.
fn has_name_hint(json: &str) -> bool {
    const HINTS: [&[u8]; 9] = [b"assw", b"ASSW", b"ecret", b"ECRET", b"oken\"", b"OKEN", b"_KEY", b"iKey", b"i_key"];
    // Each hint has one of these pairs as its second and third letter, or its third and fourth.
    json::any_pair(json.as_bytes(), [*b"sw", *b"cr", *b"ke"], &|at| {
        let starts_hint = |back| {
            json.as_bytes()
                .get(at.wrapping_sub(back)..)
                .is_some_and(|rest| HINTS.iter().any(|hint| rest.starts_with(hint)))
        };
        starts_hint(1) || starts_hint(2)
    })
}

fn is_port_or_version(text: &str) -> bool {
    let is_small = |number: &str| number.len() <= 3 && number.parse::<u16>().is_ok();
    text.parse::<u16>().is_ok() || (text.matches('.').count() <= 2 && text.split('.').all(is_small))
}

/// Whether text is a word, a region, a host or a path, which should stay readable outside the secret that holds it.
fn is_plain_name(text: &str) -> bool {
    let is_wordy = text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'1'..=b'3'));
    text.len() < 12 || is_wordy || text.contains(['/', '.', ' ']) || !could_be_secret(text)
}

#[cfg(test)]
mod tests {
    use super::has_name_hint;

    #[test]
    fn a_hint_is_found_wherever_it_stands() {
        for padding in (0..20).map(|len| " ".repeat(len)) {
            let has_hint = |name: &str| has_name_hint(&format!("{{{padding}\"{name}\":\"x\"}}"));
            for name in ["password", "PASSWD", "secret", "SECRET", "token", "TOKEN", "API_KEY", "apiKey", "api_key"] {
                assert!(has_hint(name), "{name}");
            }
            assert!(!["kms_key_id", "description", "http_tokens", "answer"].into_iter().any(has_hint));
        }
    }
}
