//! Writes trials as a root module of literals with a local state.
//!
//! It has only `terraform`, `variable`, `provider` and `resource` blocks. So there is no backend, module, data source,
//! import or provisioner for the engine to act on.

use std::collections::{BTreeMap, BTreeSet};

use super::trial::{Syntax, Trial, texts};
use crate::hash::{HashMap, HashSet};
use crate::json;
use crate::model::{Object, ObjectKind, Path, Step, Value};

const BUILT_IN_PROVIDER: &str = "terraform.io/builtin/terraform";
/// Unknown in every plan, and of any type.
const UNKNOWN: &str = "jsondecode(uuid())";
/// What the engine reads itself in a `resource` block.
const RESOURCE_SETTINGS: [&str; 8] =
    ["connection", "count", "depends_on", "dynamic", "for_each", "lifecycle", "provider", "provisioner"];
const PROVIDER_SETTINGS: [&str; 3] = ["alias", "for_each", "version"];
/// What the state has about one object, apart from its place among the others.
const STORED: [&str; 7] = [
    "attributes",
    "attributes_flat",
    "identity",
    "identity_schema_version",
    "private",
    "schema_version",
    "sensitive_attributes",
];
const LONGEST_PATH: usize = 1024;

/// Trial number 3 is the resource `t3` in the file `t3.tf`.
#[derive(Default)]
pub struct Script {
    pub files: Vec<(String, String)>,
    pub paths: BTreeSet<String>,
    /// For each trial, the argument or nested block on each line of its file.
    lines: Vec<Vec<Path>>,
    /// For each trial, the number of its provider block, which is in a file such as `p0.tf`.
    pub provider_blocks: Vec<usize>,
}

/// What a file of the script holds.
pub enum Written {
    Trial(usize),
    Provider(usize),
}

impl Script {
    pub fn of(trials: &[&Trial<'_>], lock_file: &str) -> Self {
        let mut script = Self::of_providers(trials.iter().map(|trial| trial.subject.provider), lock_file);
        let (mut blocks, mut state) = (HashMap::default(), Vec::new());
        for (number, Trial { subject, setting }) in trials.iter().copied().enumerate() {
            let (local, next) = (local_name(subject.provider), blocks.len());
            let block = *blocks.entry((subject.provider, &setting.provider)).or_insert(next);
            if block == next {
                let settings = [("alias", quoted(&format!("p{block}")))];
                let written =
                    Block::new(&["provider", &local], &setting.provider, &PROVIDER_SETTINGS).with(&settings, None);
                script.add(&format!("p{block}"), &written, &subject.provider_syntax);
            }
            let (resource_type, name) = (subject.change.address.resource_type(), format!("t{number}"));
            let settings = [("provider", format!("{local}.p{block}"))];
            let written = Block::new(&["resource", resource_type, &name], &setting.own, &RESOURCE_SETTINGS)
                .with(&settings, Some(subject.ignore_changes));
            let lines = script.add(&name, &written, &subject.syntax);
            script.lines.push(lines);
            script.provider_blocks.push(block);

            let provider = format!("provider[{}].p{block}", json::quote(subject.provider));
            state.extend(subject.stored.map(|object| stored_resource(resource_type, &name, &provider, object)));
        }
        let state =
            format!(r#"{{"version": 4, "serial": 1, "lineage": "rehearsal", "resources": [{}]}}"#, state.join(","));
        script.files.push(("terraform.tfstate".into(), state));
        script
    }

    /// A module that only requires these providers, at the releases that the plan was made with.
    pub fn of_providers<'a>(sources: impl IntoIterator<Item = &'a str>, lock_file: &str) -> Self {
        let sources: BTreeMap<_, _> = sources.into_iter().map(|source| (local_name(source), source)).collect();
        let required =
            sources.iter().map(|(local, source)| format!("    {local} = {{ source = {} }}\n", quoted(source)));
        let main = format!(
            "terraform {{\n  required_providers {{\n{}  }}\n}}\n\nvariable \"zero\" {{\n  default = 0\n}}\n",
            required.collect::<String>()
        );
        // The engine takes the checksum of every provider in this file, which is slow for the large ones.
        let is_required = |entry: &&str| sources.values().any(|it| entry.contains(&format!("provider \"{it}\"")));
        let locked = lock_file.split_inclusive("\n}\n").filter(is_required).collect();
        Self { files: vec![("main.tf".into(), main), (".terraform.lock.hcl".into(), locked)], ..Self::default() }
    }

    /// What a file or a resource of that name stands for.
    pub fn written_as(name: &str) -> Option<Written> {
        let (letter, number) = name.split('.').next()?.split_at_checked(1)?;
        match (letter, number.parse().ok()?) {
            ("t", number) => Some(Written::Trial(number)),
            ("p", number) => Some(Written::Provider(number)),
            _ => None,
        }
    }

    /// What is written on a line of a trial's file. Lines count from 1.
    pub fn path_at(&self, trial: usize, line: usize) -> Option<&Path> {
        self.lines.get(trial)?.get(line.checked_sub(1)?)
    }

    fn add(&mut self, name: &str, block: &Block<'_>, syntax: &Syntax) -> Vec<Path> {
        let texts = block.arguments.iter().flat_map(|(_, value)| texts(value));
        self.paths.extend(texts.filter(|text| text.len() <= LONGEST_PATH && !text.contains('\n')).map(String::from));
        let (file, lines) = match syntax {
            Syntax::Native(nested) => (format!("{name}.tf"), block.native(nested)),
            Syntax::Json => (format!("{name}.tf.json"), vec![(Path::default(), block.json())]),
        };
        let (paths, lines): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
        self.files.push((file, lines.join("\n") + "\n"));
        paths
    }
}

/// A name for a provider that no other has, and that is valid as one.
fn local_name(source: &str) -> String {
    if source == BUILT_IN_PROVIDER {
        return "terraform".into();
    }
    let words = source.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    std::iter::once("p").chain(words).collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

fn stored_resource(resource_type: &str, name: &str, provider: &str, object: &Value) -> String {
    let members = STORED.iter().filter_map(|&name| Some((name.to_owned(), object.get(name)?.clone())));
    let object = Value::object(ObjectKind::Unspecified, members).to_json();
    let [resource_type, name, provider] = [resource_type, name, provider].map(json::quote);
    format!(
        r#"{{"mode": "managed", "type": {resource_type}, "name": {name}, "provider": {provider}, "instances": [{object}]}}"#
    )
}

struct Block<'a> {
    /// Its kind and its labels.
    heading: Vec<&'a str>,
    arguments: Vec<(&'a str, &'a Value)>,
    /// What the engine reads itself, as it is written.
    settings: &'a [(&'a str, String)],
    ignore_changes: &'a [Path],
}

type Lines = Vec<(Path, String)>;

impl<'a> Block<'a> {
    fn new(heading: &[&'a str], arguments: &'a Value, reserved: &[&str]) -> Self {
        let arguments = members(arguments).filter(|(name, _)| !reserved.contains(name)).collect();
        Self { heading: heading.into(), arguments, settings: &[], ignore_changes: &[] }
    }

    fn with(self, settings: &'a [(&'a str, String)], ignore_changes: Option<&'a [Path]>) -> Self {
        Self { settings, ignore_changes: ignore_changes.unwrap_or_default(), ..self }
    }

    fn ignores_all(&self) -> bool {
        self.ignore_changes.iter().any(|path| path.is_empty())
    }

    fn native(&self, nested: &HashSet<String>) -> Lines {
        let whole = |text: String| (Path::default(), text);
        let labels: Vec<_> = self.heading[1..].iter().map(|label| quoted(label)).collect();
        let mut lines = vec![whole(format!("{} {} {{", self.heading[0], labels.join(" ")))];
        lines.extend(self.settings.iter().map(|(name, text)| whole(format!("{name} = {text}"))));
        for (name, value) in &self.arguments {
            write_member(name, value, &Path::default(), nested, &mut lines);
        }
        if !self.ignore_changes.is_empty() {
            let listed = format!("[{}]", self.ignore_changes.iter().map(traversal).collect::<Vec<_>>().join(", "));
            let ignored = if self.ignores_all() { "all" } else { &listed };
            lines.push(whole(format!("lifecycle {{ ignore_changes = {ignored} }}")));
        }
        lines.push(whole("}".into()));
        lines
    }

    fn json(&self) -> String {
        let settings = self.settings.iter().map(|(name, text)| (*name, text.trim_matches('"').into()));
        let arguments = self.arguments.iter().map(|(name, value)| (*name, as_templates(value, false)));
        let object = |members: Vec<(&str, Value)>| Value::object(ObjectKind::Unspecified, members);
        let listed = self.ignore_changes.iter().map(|path| Value::from(traversal(path)));
        let ignored = if self.ignores_all() { "all".into() } else { Value::list(crate::model::ListKind::List, listed) };
        let lifecycle =
            (!self.ignore_changes.is_empty()).then(|| ("lifecycle", object(vec![("ignore_changes", ignored)])));
        let body = object(settings.chain(arguments).chain(lifecycle).collect());
        self.heading.iter().rev().fold(body, |inner, word| object(vec![(word, inner)])).to_json()
    }
}

/// The arguments of a block. A name that cannot be written is one that no schema has.
fn members(block: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let all = block.as_object().into_iter().flat_map(Object::iter);
    all.filter(|(name, value)| !value.is_null() && matches!(Step::named(name), Step::Attribute(_)))
}

fn write_member(name: &str, value: &Value, within: &Path, nested: &HashSet<String>, lines: &mut Lines) {
    let path = within.join(Step::named(name));
    let is_block = nested.contains(&path.names().collect::<Vec<_>>().join("."));
    let Some(blocks) = value.as_list().filter(|_| is_block) else {
        // Variables are unknown while the engine validates, which stops everything at a refusal. So this puts the
        // refusal off until the resource is planned, where it stops no other.
        return lines.push((path, format!("{name} = [{}][var.zero]", expression(value))));
    };
    for (index, block) in blocks.iter().enumerate() {
        let path = path.join(Step::Index(index));
        lines.push((path.clone(), format!("{name} {{")));
        members(block).for_each(|(name, value)| write_member(name, value, &path, nested, lines));
        lines.push((path, "}".into()));
    }
}

/// On one line.
fn expression(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_json(),
        Value::Unknown | Value::NotShown | Value::Masked(_) => UNKNOWN.into(),
        Value::String(text) => quoted(text),
        Value::Sensitive(inner) => format!("sensitive({})", expression(inner)),
        Value::List(list) => format!("[{}]", join(list.items.iter().map(expression).collect())),
        Value::Object(object) => {
            let entry = |(name, value)| format!("{} = {}", quoted(name), expression(value));
            format!("{{ {} }}", join(object.iter().map(entry).collect()))
        }
    }
}

/// For JSON syntax, where a collection may stand for blocks, and every string is a template.
fn as_templates(value: &Value, is_sensitive: bool) -> Value {
    match value {
        Value::Sensitive(inner) => as_templates(inner, true),
        Value::List(list) => Value::list(list.kind, list.items.iter().map(|it| as_templates(it, is_sensitive))),
        Value::Object(object) => {
            let entry = |(name, value)| (literal_template(name), as_templates(value, is_sensitive));
            Value::object(object.kind, object.iter().map(entry))
        }
        Value::Null => Value::Null,
        leaf if is_sensitive => Value::from(format!("${{sensitive({})}}", expression(leaf))),
        leaf => Value::from(format!("${{{}}}", expression(leaf))),
    }
}

/// A template that gives exactly `text`.
fn literal_template(text: &str) -> String {
    if text.contains(['$', '%']) { format!("${{{}}}", quoted(text)) } else { text.into() }
}

/// A string in which nothing is a template. Doubling the `$` of `${` would go wrong after a further `$`.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' | '$' | '%' => format!("\\u{:04x}", u32::from(c)),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn traversal(path: &Path) -> String {
    let step = |step: &Step| match step {
        Step::Key(key) => format!("[{}]", quoted(key)),
        other => other.to_string(),
    };
    path.iter().map(step).collect::<String>().trim_start_matches('.').into()
}
