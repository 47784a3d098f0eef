//! Takes the secrets out of values and text.

use std::ops::Range;
use std::rc::Rc;

use super::names::{could_be_secret, digest_subject, is_attribute_like, is_secret_name, is_trivial, name_of};
use super::stand_ins::StandIns;
use super::{PLACEHOLDER, Secrets, encoded, is_placeholder, shapes};
use crate::diff::embedded;
use crate::hash::{HashMap, HashSet};
use crate::model::{Number, Object, Value};

/// Strings inside strings are decoded no deeper than this. Secrets are still searched for in what stays encoded.
const MAX_DECODINGS: usize = 4;

/// One pass of redaction.
pub struct Mask<'a> {
    known: &'a [Rc<Secrets>],
    stand_ins: Option<StandIns>,
    scope: Scope,
    decodings: usize,
}

/// What is shared by the values that are shown next to each other.
#[derive(Default)]
struct Scope {
    /// For each attribute name, its secrets in the order in which they were met. Their numbers show that a secret
    /// changed, and nothing else: not its length, and not that another attribute holds the same.
    met: HashMap<String, HashMap<Value, u32>>,
    /// The marked strings, however short.
    marked: HashSet<Value>,
}

impl<'a> Mask<'a> {
    pub(super) fn new(known: &'a [Rc<Secrets>], stand_ins: Option<StandIns>) -> Self {
        Self { known, stand_ins, scope: Scope::default(), decodings: 0 }
    }

    /// Redacts values that are shown side by side, all of an attribute called `name`.
    pub fn side_by_side(&mut self, name: &str, sides: &mut [&mut Value]) {
        let outer = std::mem::take(&mut self.scope);
        // A value that one side marks is as secret on the others.
        for marked in 0..sides.len() {
            if sides[marked].has_sensitive() {
                let marks = sides[marked].clone();
                note_marked(&marks, &mut self.scope.marked);
                sides.iter_mut().for_each(|side| side.mark_like(&marks));
            }
        }
        sides.iter_mut().for_each(|side| self.value(name, side));
        self.scope = outer;
    }

    /// Redacts text that belongs to no attribute: a message, or the key in an address.
    pub(super) fn text(&mut self, text: &mut String) {
        self.inside_text("", text);
    }

    /// Redacts a map key or the name of an attribute.
    pub(super) fn key(&mut self, parent: &str, key: &mut String) {
        // Were `name` or `port` masked for being somebody's secret, no report could be read.
        if !is_attribute_like(key) || key.len() > 8 && self.is_known(key) {
            self.inside_text(parent, key);
        }
    }

    fn value(&mut self, name: &str, value: &mut Value) {
        if self.is_secret(name, value) {
            *value = self.masked(name, value);
            return;
        }
        match value {
            Value::String(text) => self.string(name, text),
            Value::Number(number) => {
                let replaced = self.stand_ins.as_mut().map(|stand_ins| stand_ins.replace(number.as_str()));
                replaced.as_deref().and_then(Number::parse).into_iter().for_each(|stand_in| *number = stand_in);
            }
            Value::List(list) => list.items.iter_mut().for_each(|item| self.value(name, item)),
            Value::Object(object) => self.object(name, object),
            _ => {}
        }
    }

    fn is_known(&self, text: &str) -> bool {
        self.known.iter().any(|known| known.is_text(text))
    }

    fn is_secret(&self, name: &str, value: &Value) -> bool {
        match value {
            Value::Sensitive(_) => true,
            Value::String(text) => {
                self.is_known(text)
                    || self.scope.marked.contains(value)
                    || (is_secret_name(name) && could_be_secret(text))
            }
            Value::Number(number) => {
                self.is_known(number.as_str()) || (number.as_str().len() > 5 && is_secret_name(name))
            }
            Value::List(_) | Value::Object(_) => self.known.iter().any(|known| known.is_collection(value)),
            _ => false,
        }
    }

    fn masked(&mut self, name: &str, secret: &Value) -> Value {
        match secret.unmarked() {
            nothing @ (Value::Null | Value::Unknown) => nothing.clone(),
            Value::NotShown => Value::Masked(self.number(name, secret)),
            content => Value::Masked(self.number(name, content)),
        }
    }

    fn number(&mut self, name: &str, secret: &Value) -> u32 {
        let met = self.scope.met.entry(name.into()).or_default();
        let next = u32::try_from(met.len()).unwrap_or_default();
        *met.entry(secret.clone()).or_insert(next)
    }

    fn object(&mut self, name: &str, object: &mut Object) {
        let label = Some(name_of("value", object)).filter(|label| is_secret_name(label)).map(str::to_owned);
        let blank = object.with_entries(Vec::new());
        let mut entries = std::mem::replace(object, blank).into_entries();
        for (key, value) in &mut entries {
            self.value(label.as_ref().filter(|_| key.eq_ignore_ascii_case("value")).unwrap_or(key), value);
            self.key(name, key);
        }
        self.digests(&mut entries);
        *object = object.with_entries(entries);
    }

    /// Masks what a provider computed from a secret, such as `content_sha256`, and copies of that beside it.
    /// A hash lets anyone test a guess.
    fn digests(&mut self, entries: &mut [(String, Value)]) {
        let secrets = entries.iter().filter(|(_, value)| matches!(value, Value::Masked(_)));
        let secrets = secrets.map(|(key, _)| key.as_str()).collect::<Vec<_>>();
        let digests = entries.iter().filter(|(key, value)| {
            value.as_str().is_some() && digest_subject(key).is_some_and(|subject| secrets.contains(&subject))
        });
        let digests = digests.map(|(_, value)| value.clone()).collect::<Vec<_>>();
        for (key, value) in entries.iter_mut().filter(|(_, value)| digests.contains(value)) {
            *value = self.masked(key, value);
        }
    }

    /// Looks into what a string encodes. It keeps its spelling unless something in it has to go.
    fn string(&mut self, name: &str, text: &mut String) {
        self.decodings += 1;
        let is_decoded = self.decodings <= MAX_DECODINGS && (self.json(name, text) || self.base64(name, text));
        self.decodings -= 1;
        if !is_decoded {
            self.inside_text(name, text);
        }
    }

    fn json(&mut self, name: &str, text: &mut String) -> bool {
        let Some(original) = Value::embedded_in(text) else { return false };
        let mut document = original.clone();
        self.value(name, &mut document);
        // A secret can also span the document's structure, or hide under a repeated key.
        if document != original || self.holds_known(text.as_bytes()) {
            *text = document.to_json();
            let mut found = Vec::new();
            self.known.iter().for_each(|known| known.find(text.as_bytes(), &mut found));
            self.cut_out(name, text, found);
        }
        true
    }

    fn base64(&mut self, name: &str, text: &mut String) -> bool {
        let Some((encoding, original)) = embedded::decode(text).filter(|_| !self.holds_known(text.as_bytes())) else {
            return false;
        };
        let mut plain = original.clone();
        self.string(name, &mut plain);
        if plain != original {
            *text = if is_placeholder(&plain) { plain } else { encoding.encode(&plain) };
        }
        true
    }

    fn inside_text(&mut self, name: &str, text: &mut String) {
        let mut found = Vec::new();
        self.known.iter().for_each(|known| known.find(text.as_bytes(), &mut found));
        shapes::find(text, &mut found);
        found.extend(encoded::runs(text).filter(|run| self.encodes_secret(&text[run.clone()])));
        self.cut_out(name, text, found);
        if let Some(stand_ins) = &mut self.stand_ins {
            *text = stand_ins.replace(text);
        }
    }

    fn cut_out(&mut self, name: &str, text: &mut String, mut secrets: Vec<Range<usize>>) {
        let is_in_placeholder = |at: usize| text.as_bytes()[at.saturating_sub(1)..].starts_with(PLACEHOLDER.as_bytes());
        secrets.retain(|range| range.len() > PLACEHOLDER.len() || !is_in_placeholder(range.start));
        if secrets.is_empty() {
            return;
        }
        secrets.sort_by_key(|range| range.start);
        secrets.dedup_by(|next, merged| {
            let overlaps = next.start < merged.end;
            merged.end = if overlaps { merged.end.max(next.end) } else { merged.end };
            overlaps
        });
        let (mut out, mut done) = (String::new(), 0);
        for secret in secrets {
            let placeholder = Value::Masked(self.number(name, &text[secret.clone()].into())).to_json();
            out.extend([&text[done..secret.start], placeholder.trim_matches('"')]);
            done = secret.end;
        }
        *text = out + &text[done..];
    }

    fn holds_known(&self, text: &[u8]) -> bool {
        let mut found = Vec::new();
        self.known.iter().for_each(|known| known.find(text, &mut found));
        !found.is_empty()
    }

    fn encodes_secret(&self, run: &str) -> bool {
        encoded::readings(run).any(|bytes| {
            let mut shaped = Vec::new();
            str::from_utf8(&bytes).into_iter().for_each(|plain| shapes::find(plain, &mut shaped));
            !shaped.is_empty() || self.holds_known(&bytes)
        })
    }
}

fn note_marked(value: &Value, marked: &mut HashSet<Value>) {
    match value {
        Value::Sensitive(secret) if secret.as_str().is_some_and(|text| text.len() > 1 && !is_trivial(text)) => {
            marked.insert((**secret).clone());
        }
        Value::List(list) => list.items.iter().for_each(|item| note_marked(item, marked)),
        Value::Object(object) => object.iter().for_each(|(_, value)| note_marked(value, marked)),
        _ => {}
    }
}
