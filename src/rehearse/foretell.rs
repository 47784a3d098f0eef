//! What an attribute that the plan does not know will turn out to be, and how sure that is.

use super::made_up;
use crate::catalogue::names::OWN_NAME;
use crate::hash::HashSet;
use crate::model::{Action, Change, ListKind, Mode, Object, ObjectKind, Step, Type, Value};

/// The last words of attributes that tell one object from every other.
const IDENTIFYING: [&str; 8] = ["arn", "dns_name", "id", "private_ip", "public_ip", "self_link", "uid", "unique_id"];
/// Providers whose new objects are made of chance or of the clock.
const OF_CHANCE: [&str; 3] = ["random", "time", "tls"];
/// Words in the names of attributes that change with their object's arguments, and only then.
const DERIVED: [&str; 9] = ["etag", "hash", "json", "md5", "qualified", "rendered", "revision", "sha", "version"];

/// The surest first.
#[derive(Clone, PartialEq, Eq)]
pub enum Certainty {
    /// The plan tells the value.
    Real,
    /// It is made up, and the real one is sure to be new too.
    New,
    /// New, unless it is made of this name, which an object may have had before.
    NewUnlessNamed(String),
    /// It may stay what it was.
    Open,
    /// It has a value, which may be anything.
    Set,
    /// It may be anything, also null or empty.
    Unsure,
}

/// The two values that are tried.
#[derive(Clone)]
pub struct Pair<T> {
    /// It changes only what is sure to change. A failure with it is a failure of the apply.
    pub least: T,
    /// It changes all that may change.
    pub most: T,
}

impl<T> Pair<T> {
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Pair<U> {
        Pair { least: convert(&self.least), most: convert(&self.most) }
    }
}

impl<T: Clone> Pair<T> {
    pub fn alike(value: T) -> Self {
        Self { least: value.clone(), most: value }
    }
}

/// A resource or data source with unknown attributes that others use.
pub struct Origin<'a> {
    pub change: &'a Change,
    /// What it was when it was last applied or read.
    pub old: Option<&'a Value>,
    /// Other objects of its type.
    pub siblings: &'a [Value],
    /// Its arguments are sure to differ from those that `old` was made with.
    pub is_edited: bool,
    /// Keeps its made-up values apart from those of other origins. From 1.
    pub number: usize,
}

impl Origin<'_> {
    /// `used` has the rest of each path that leads into the value.
    pub fn foretell(&self, path: &[Step], used: &[&[Step]], kind: Option<&Type>) -> (Pair<Value>, Certainty) {
        let name = path.iter().rev().find_map(Step::name).unwrap_or_default();
        let has_it = |object: &&Value| object.at(path).is_some_and(|value| !value.is_unset() && !value.has_unknown());
        let own = self.old.filter(has_it);
        let Some(example) = own.or_else(|| self.siblings.iter().find(has_it)) else {
            return self.without_example(name, used, kind);
        };
        let value = example.extract(path).unwrap_or_default();
        if let Some(copied) = self.copied(example, &value) {
            return (Pair::alike(copied), Certainty::Real);
        }
        let (named, own_part) = self.renamed(example, &value);
        let other = made_up::varied(&named, name, if own.is_some() { 1 } else { self.number });
        let is_random = own_part.as_deref().map_or(self.is_identifying(name), looks_generated);
        let is_new = match self.change.action {
            _ if is_derived(name, &value) => self.is_edited,
            Action::Update | Action::Read => own.is_some() && named != value,
            _ => is_random || named != value || own.is_some() && self.holds_its_id(example, &value),
        };
        match (is_new, own) {
            (true, _) if named != value && !is_random => (Pair::alike(named), Certainty::New),
            (true, _) => (Pair::alike(other), Certainty::New),
            (false, Some(_)) => (Pair { least: value, most: other }, Certainty::Open),
            (false, None) => (Pair { least: value, most: other }, Certainty::Unsure),
        }
    }

    fn without_example(&self, name: &str, used: &[&[Step]], kind: Option<&Type>) -> (Pair<Value>, Certainty) {
        let invent = |number| match kind {
            Some(kind @ (Type::List(_) | Type::Set(_) | Type::Object(_))) => made_up::of_type(kind, name, number),
            Some(kind) if used.iter().all(|rest| rest.is_empty()) => made_up::of_type(kind, name, number),
            _ => shaped_by_use(name, used, number),
        };
        let values = Pair { least: invent(2 * self.number), most: invent(2 * self.number + 1) };
        if self.change.action.creates() && self.is_identifying(name) {
            let name = self.names().next().map(|(_, name)| name.to_owned());
            return (Pair::alike(values.least), name.map_or(Certainty::New, Certainty::NewUnlessNamed));
        }
        let is_set =
            self.change.address.mode() == Mode::Managed && self.old.is_none() && values.least.as_str().is_some();
        (values, if is_set { Certainty::Set } else { Certainty::Unsure })
    }

    fn is_identifying(&self, name: &str) -> bool {
        IDENTIFYING.contains(&name) || OF_CHANCE.contains(&self.change.provider_name())
    }

    /// The attributes that name the object, where the plan knows them.
    fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        let attributes = self.change.after().as_object().into_iter().flat_map(Object::iter);
        let texts = attributes.filter_map(|(attribute, value)| Some((attribute, value.as_str()?)));
        texts.filter(|(attribute, text)| OWN_NAME.matches(attribute) && !text.is_empty())
    }

    /// The planned name, if the value is a mere copy of the name in `example`.
    fn copied(&self, example: &Value, value: &Value) -> Option<Value> {
        let is_copied = |attribute: &str| example.get(attribute).is_some_and(|name| !name.differs(value));
        let (attribute, _) = self.names().find(|(attribute, _)| is_copied(attribute))?;
        self.change.after().extract(&[Step::named(attribute)])
    }

    /// The value with the planned name in place of the example's, and what follows the name if it has one.
    fn renamed(&self, example: &Value, value: &Value) -> (Value, Option<String>) {
        let rename = |(attribute, new): (&str, &str)| {
            let old = example.get(attribute)?.as_str().filter(|old| !old.is_empty())?;
            let (start, end) = value.as_str()?.rsplit_once(old)?;
            let mut renamed = Value::from([start, new, end].concat());
            renamed.mark_like(value);
            let is_whole_word = !start.ends_with(char::is_alphanumeric) && !end.starts_with(char::is_alphanumeric);
            is_whole_word.then(|| (renamed, Some(end.to_owned())))
        };
        self.names().find_map(rename).unwrap_or_else(|| (value.clone(), None))
    }

    fn holds_its_id(&self, example: &Value, value: &Value) -> bool {
        let id = example.get("id").and_then(Value::as_str).filter(|id| looks_generated(id));
        let is_lost = self.change.after().get("id").is_some_and(Value::is_unknown);
        is_lost && id.zip(value.as_str()).is_some_and(|(id, text)| text.contains(id))
    }
}

/// Whether `arguments` hold a value that `old` holds nowhere. Tags do not count.
pub fn is_edited(arguments: &Value, old: &Value) -> bool {
    let spelling = |leaf: &Value| leaf.as_str().map_or_else(|| leaf.to_json(), String::from);
    let (mut held, mut is_edited) = (HashSet::default(), false);
    old.for_each_leaf(&mut |_, leaf| _ = held.insert(spelling(leaf.unmarked())));
    arguments.for_each_leaf(&mut |path, leaf| {
        let is_value = matches!(leaf.unmarked(), Value::String(_) | Value::Number(_)) && !leaf.is_unset();
        is_edited |= is_value && path.names().next() != Some("tags") && !held.contains(&spelling(leaf.unmarked()));
    });
    is_edited
}

fn is_derived(name: &str, value: &Value) -> bool {
    let is_digest = |text: &str| matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_cue = |word: &str| DERIVED.contains(&word.trim_start_matches("base64").trim_end_matches(char::is_numeric));
    name.split('_').any(is_cue) || name == "id" && value.as_str().is_some_and(is_digest)
}

/// Whether the text has a long run of letters and digits, as the ids do that a service makes up.
fn looks_generated(text: &str) -> bool {
    let is_mixed = |run: &str| run.contains(char::is_numeric) && run.contains(char::is_alphabetic);
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= 8 && is_mixed(run))
}

/// A value that has every part that is used. Where none is, a name in the plural suggests a list.
fn shaped_by_use(name: &str, used: &[&[Step]], number: usize) -> Value {
    let steps: HashSet<_> = used.iter().filter_map(|rest| rest.first()).collect();
    let below = |step: &Step| {
        let rests: Vec<_> = used.iter().filter_map(|rest| rest.strip_prefix(std::slice::from_ref(step))).collect();
        shaped_by_use(step.name().unwrap_or(name.trim_end_matches('s')), &rests, number)
    };
    let last_index =
        steps.iter().filter_map(|step| if let Step::Index(index) = step { Some(*index) } else { None }).max();
    let is_plural = name.ends_with('s') && !["ss", "us", "dns", "ias"].iter().any(|ending| name.ends_with(ending));
    match last_index {
        Some(last @ ..MOST_ELEMENTS) => {
            Value::list(ListKind::Unspecified, (0..=last).map(|at| below(&Step::Index(at))))
        }
        None if !steps.is_empty() => {
            let entries = steps.iter().filter_map(|step| Some((step.name()?.to_owned(), below(step))));
            Value::object(ObjectKind::Unspecified, entries)
        }
        None if is_plural => made_up::list_of(made_up::text_for(name, number)),
        _ => made_up::text_for(name, number),
    }
}

/// Of a made-up list.
const MOST_ELEMENTS: usize = 100;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Address, Path, Values};

    /// The value that is sure to be tried for `attribute`, and whether the real one is sure to be new.
    fn foretold(action: Action, old: &str, name: &str, attribute: &str) -> (String, bool) {
        let old = Value::from_json(old).unwrap();
        let planned = [("name", name.into()), ("id", Value::Unknown)];
        let values = Values::new(old.clone(), Value::object(ObjectKind::Attributes, planned));
        let change = Change::new(Address::new("demo_thing.a"), action, values);
        let origin = Origin { change: &change, old: Some(&old), siblings: &[], is_edited: false, number: 1 };
        let (values, certainty) = origin.foretell(&Path::attribute(attribute), &[], None);
        (values.least.as_str().unwrap().into(), certainty == Certainty::New)
    }

    #[test]
    fn what_is_made_of_a_name_changes_only_with_the_name() {
        let role = r#"{"name": "app", "id": "app", "arn": "arn:demo:role/app"}"#;
        assert_eq!(foretold(Action::DeleteThenCreate, role, "web", "id"), ("web".into(), false));
        assert_eq!(foretold(Action::DeleteThenCreate, role, "web", "arn"), ("arn:demo:role/web".into(), true));
        assert_eq!(foretold(Action::DeleteThenCreate, role, "app", "arn"), ("arn:demo:role/app".into(), false));
    }

    #[test]
    fn a_generated_id_is_new_after_a_replacement_and_a_zone_need_not_be() {
        let server = r#"{"name": "app", "id": "i-0a1b2c3d", "url": "a/i-0a1b2c3d", "zone": "west-1"}"#;
        assert_eq!(foretold(Action::DeleteThenCreate, server, "app", "id"), ("i-0a1b2c4d".into(), true));
        assert!(foretold(Action::DeleteThenCreate, server, "app", "url").1);
        assert_eq!(foretold(Action::DeleteThenCreate, server, "app", "zone"), ("west-1".into(), false));
        assert_eq!(foretold(Action::Update, server, "app", "url"), ("a/i-0a1b2c3d".into(), false));
    }
}
