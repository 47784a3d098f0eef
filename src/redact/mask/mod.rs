//! Takes the secrets out of values and text.

mod other_side;

use std::ops::Range;
use std::rc::Rc;

use ecow::{EcoString, EcoVec};

pub(super) use self::other_side::opposite_masks;
use super::assignments::Genre;
use super::harvest::{MAX_ATTRIBUTE_WORD, documents};
use super::identifiers::Identifiers;
use super::looks::is_trivial;
use super::names::{digest_subject, is_attribute_like};
use super::stand_ins::StandIns;
use super::surroundings::Surroundings;
use super::yaml::Yaml;
use super::{PLACEHOLDER, Secrets, encoded, escapes, hcl, is_placeholder, range_of, shapes};
use crate::diff::embedded;
use crate::hash::{HashMap, HashSet};
use crate::model::{List, Number, Object, Step, Value};

/// Strings inside strings are decoded no deeper than this. Secrets are still searched for in what stays encoded.
const MAX_DECODINGS: usize = 4;

/// One pass of redaction.
pub struct Mask<'a> {
    known: &'a [Rc<Secrets>],
    extra: Extra<'a>,
    scope: Scope,
    decodings: usize,
    /// The texts that were masked because the other side has a secret in their place.
    counterparts: Vec<String>,
}

/// What a pass does besides masking secrets.
pub(super) enum Extra<'a> {
    Nothing,
    /// Masks every string and number.
    Withhold,
    Survey(&'a mut Identifiers),
    Replace(Box<StandIns>),
}

/// What is shared by the values that are shown next to each other.
#[derive(Default)]
struct Scope {
    /// For each attribute name, its secrets in the order in which they were met. Their numbers show that a secret
    /// changed, and nothing else: not its length, and not that another attribute holds the same.
    met: HashMap<String, HashMap<Value, u32>>,
    /// The marked strings, however short.
    marked: HashSet<Value>,
    /// The leaves of the documents that marked strings hold, by name. A provider may copy them into another document.
    leaves: HashMap<String, HashSet<Value>>,
}

impl Scope {
    fn note_marked(&mut self, value: &Value) {
        Surroundings::default().for_each_leaf(value, &mut |_, leaf| {
            let Value::Sensitive(secret) = leaf else { return };
            if secret.as_str().is_some_and(|text| text.len() > 1 && !is_trivial(text)) {
                self.marked.insert((**secret).clone());
            }
            secret.for_each_leaf(&mut |_, leaf| {
                for document in leaf.as_str().into_iter().flat_map(documents) {
                    Surroundings::default().for_each_leaf(&document, &mut |place, leaf| {
                        if matches!(leaf, Value::String(_) | Value::Number(_)) && !leaf.is_empty() {
                            self.leaves.entry(place.name.into()).or_default().insert(leaf.clone());
                        }
                    });
                }
            });
        });
    }

    fn is_marked_leaf(&self, place: Surroundings<'_>, leaf: &Value) -> bool {
        self.leaves.get(place.name).is_some_and(|leaves| leaves.contains(leaf))
    }
}

impl<'a> Mask<'a> {
    pub(super) fn new(known: &'a [Rc<Secrets>], extra: Extra<'a>) -> Self {
        Self { known, extra, scope: Scope::default(), decodings: 0, counterparts: Vec::new() }
    }

    /// The texts that one side has where the other has a secret.
    pub(super) fn counterparts(known: &'a [Rc<Secrets>], name: &str, mut sides: [Value; 2]) -> Vec<String> {
        let mut mask = Self::new(known, Extra::Nothing);
        mask.side_by_side(name, &mut sides.each_mut());
        mask.counterparts
    }

    /// Marks the attributes that the provider's schema calls sensitive.
    pub(super) fn mark_by_schema(&self, resource_type: &str, side: &mut Value) {
        for path in self.known.iter().flat_map(|known| known.attributes(resource_type)) {
            let secret = path.iter().try_fold(&mut *side, |value, step| match (value, step) {
                (Value::List(list), Step::Index(index)) => list.items.make_mut().get_mut(*index),
                (Value::Object(object), step) => object.get_mut(step.name()?),
                _ => None,
            });
            if let Some(secret) = secret.filter(|secret| **secret != Value::NotShown) {
                *secret = std::mem::take(secret).into_sensitive();
            }
        }
    }

    /// Redacts values that are shown side by side, all of an attribute called `name`.
    pub fn side_by_side(&mut self, name: &str, sides: &mut [&mut Value]) {
        let outer = std::mem::take(&mut self.scope);
        // A value that one side marks is as secret on the others.
        for marked in 0..sides.len() {
            if sides[marked].has_sensitive() {
                let marks = sides[marked].clone();
                self.scope.note_marked(&marks);
                sides.iter_mut().for_each(|side| side.mark_like(&marks));
            }
        }
        for side in sides.iter_mut() {
            if let Some(shown) = self.value(Surroundings::named(name), side) {
                **side = shown;
            }
        }
        if !self.scope.met.is_empty() {
            self.mask_other_sides(name, sides);
        }
        self.scope = outer;
    }

    /// Redacts the value of a variable, a local or an expression, which also loses what a secret is made of.
    pub fn computed(&mut self, name: &str, value: &mut Value) {
        self.mark_ingredients(value);
        self.side_by_side(name, &mut [value]);
    }

    fn mark_ingredients(&self, value: &mut Value) {
        let is_ingredient = |text: &str| {
            let mut lines = Vec::new();
            self.known.iter().filter(|_| text.contains('\n')).for_each(|known| known.lines.find(text, &mut lines));
            !lines.is_empty() || self.known.iter().any(|known| known.ingredients.contains(text))
        };
        match value {
            Value::String(text) if is_ingredient(text) => *value = std::mem::take(value).into_sensitive(),
            Value::List(list) => list.items.make_mut().iter_mut().for_each(|item| self.mark_ingredients(item)),
            Value::Object(object) => object.values_mut().for_each(|(_, member)| self.mark_ingredients(member)),
            _ => {}
        }
    }

    /// Redacts whole lines of a source file. Of several versions of one place, each loses what stands opposite a secret.
    pub fn source_lines(&mut self, versions: &mut [&mut String]) {
        let outer = std::mem::take(&mut self.scope);
        for text in versions.iter_mut() {
            let literals = self.in_source(text);
            self.with_more("", text, Genre::Data, literals);
        }
        let mut sides: Vec<_> = versions.iter().map(|text| Value::from(text.as_str())).collect();
        self.mask_other_sides("", &mut sides.iter_mut().collect::<Vec<_>>());
        self.scope = outer;
        for (text, side) in versions.iter_mut().zip(sides) {
            **text = side.as_str().map_or_else(|| side.to_json().replace('"', ""), str::to_owned);
        }
    }

    /// Redacts text that belongs to no attribute: a message, or the key in an address.
    pub(super) fn text(&mut self, text: &mut String) {
        let quoted = self.in_source(text);
        self.with_more("", text, Genre::Message, quoted);
    }

    /// Where text that may quote the sources has the literals of a secret.
    fn in_source(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        self.known.iter().for_each(|known| known.lines.find(text, &mut found));
        if text.contains(" = ") || text.contains("sensitive(") {
            let is_sensitive = |name: &str| self.known.iter().any(|known| known.sensitive_variables.contains(name));
            let reading = hcl::read(text, &is_sensitive);
            let literals = reading.literals.into_iter().filter(|literal| literal.is_secret(text));
            let parts = literals.map(|literal| literal.at).chain(reading.comments);
            found.extend(parts.flat_map(|at| lines_of(text, at)));
        }
        found
    }

    /// The names in an address. They hold no secret, but may hold an account id.
    pub(super) fn names(&mut self, names: &str) -> String {
        let mut names = names.to_owned();
        self.identifiers("", &mut names);
        names
    }

    fn identifiers(&mut self, name: &str, text: &mut String) {
        match &mut self.extra {
            Extra::Nothing | Extra::Withhold => {}
            Extra::Survey(found) => found.survey(name, text),
            Extra::Replace(stand_ins) => stand_ins.replace(text),
        }
    }

    /// Redacts a map key or the name of an attribute.
    pub(super) fn key(&mut self, parent: &str, key: &mut String) {
        // Were `name` or `port` masked for being somebody's secret, no report could be read.
        if !is_attribute_like(key) || key.len() > MAX_ATTRIBUTE_WORD && self.is_known(key) {
            self.inside_text(parent, key, Genre::Data);
        }
    }

    /// What to show in place of `value`. `None` if it may be shown as it is, so that nothing is copied.
    fn value(&mut self, place: Surroundings<'_>, value: &Value) -> Option<Value> {
        if self.is_secret(place, value) {
            return Some(self.masked(place.name, value));
        }
        match value {
            Value::String(text) => edited(text, |text| self.string(place.name, text)).map(Value::String),
            Value::Number(number) if !matches!(self.extra, Extra::Nothing) => {
                let stand_in = edited(number.as_str(), |digits| self.identifiers(place.name, digits))?;
                Number::parse(&stand_in).map(Value::Number)
            }
            Value::List(list) => self.list(place, list).map(Value::List),
            Value::Object(object) => self.object(place, object).map(Value::Object),
            _ => None,
        }
    }

    fn list(&mut self, place: Surroundings<'_>, list: &List) -> Option<List> {
        let mut shown = None;
        for (index, item) in list.items.iter().enumerate() {
            let holds = place.item(&list.items, index).holds;
            if let Some(item) = self.value(Surroundings { holds, ..place }, item) {
                shown.get_or_insert_with(|| list.clone()).items.make_mut()[index] = item;
            }
        }
        shown
    }

    fn is_known(&self, text: &str) -> bool {
        self.known.iter().any(|known| known.is_text(text))
    }

    fn is_secret(&self, place: Surroundings<'_>, value: &Value) -> bool {
        let is_secret_leaf = |text: &str| {
            (matches!(self.extra, Extra::Withhold) && !text.is_empty())
                || self.is_known(text)
                || place.secret(value).is_some()
                || self.scope.marked.contains(value)
                || (self.decodings > 0 && self.scope.is_marked_leaf(place, value))
        };
        match value {
            Value::Sensitive(_) => true,
            Value::String(text) => is_secret_leaf(text),
            Value::Number(number) => is_secret_leaf(number.as_str()),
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

    fn object(&mut self, place: Surroundings<'_>, object: &Object) -> Option<Object> {
        let (mut entries, mut is_edited) = (object.clone().into_entries(), false);
        for (index, (key, value)) in object.iter().enumerate() {
            let shown_value = self.value(place.entry(key, object), value);
            let shown_key = edited(key, |key| self.key(place.name, key));
            if shown_key.is_some() || shown_value.is_some() {
                let entry = (shown_key.unwrap_or_else(|| key.into()), shown_value.unwrap_or_else(|| value.clone()));
                (entries.make_mut()[index], is_edited) = (entry, true);
            }
        }
        is_edited |= self.digests(&mut entries);
        is_edited.then(|| object.with_entries(entries))
    }

    /// Masks what a provider computed from a secret, such as `content_sha256`, and copies of that beside it.
    /// A hash lets anyone test a guess. Returns whether there is any.
    fn digests(&mut self, entries: &mut EcoVec<(EcoString, Value)>) -> bool {
        let secrets = entries.iter().filter(|(_, value)| matches!(value, Value::Masked(_)));
        let secrets: HashSet<_> = secrets.map(|(key, _)| key.as_str()).collect();
        if secrets.is_empty() {
            return false;
        }
        let digests = entries.iter().filter(|(key, value)| {
            value.as_str().is_some() && digest_subject(key).is_some_and(|subject| secrets.contains(subject))
        });
        let digests: Vec<_> = digests.map(|(_, value)| value.clone()).collect();
        for (key, value) in entries.make_mut().iter_mut().filter(|(_, value)| digests.contains(value)) {
            *value = self.masked(key, value);
        }
        !digests.is_empty()
    }

    /// Looks into what a string encodes. It keeps its spelling unless something in it has to go.
    fn string(&mut self, name: &str, text: &mut String) {
        self.decodings += 1;
        let is_decoded = self.decodings <= MAX_DECODINGS && (self.json(name, text) || self.base64(name, text));
        self.decodings -= 1;
        if !is_decoded {
            self.inside_text(name, text, Genre::Data);
        }
    }

    fn json(&mut self, name: &str, text: &mut String) -> bool {
        let Some(original) = Value::embedded_in(text) else { return false };
        let document = self.value(Surroundings::named(name), &original).unwrap_or_else(|| original.clone());
        // A secret can also span the document's structure, or hide under a repeated key.
        if document != original
            || self.holds_known(text)
            || escapes::layers(text).any(|layer| self.holds_known(&layer.text))
        {
            *text = document.to_json();
            let found = encoded::search(text, &mut |plain, found| self.find_known(plain, found));
            self.cut_out(name, text, found);
        }
        true
    }

    fn base64(&mut self, name: &str, text: &mut String) -> bool {
        let Some((encoding, original)) = embedded::decode(text).filter(|_| !self.holds_known(text)) else {
            return false;
        };
        let mut plain = original.clone();
        self.string(name, &mut plain);
        if plain != original {
            *text = if is_placeholder(&plain) { plain } else { encoding.encode(&plain) };
        }
        true
    }

    fn inside_text(&mut self, name: &str, text: &mut String, genre: Genre) {
        self.with_more(name, text, genre, Vec::new());
    }

    /// `found` are stretches of the text that go in any case.
    fn with_more(&mut self, name: &str, text: &mut String, genre: Genre, mut found: Vec<Range<usize>>) {
        found.extend(encoded::search(text, &mut |plain, found| {
            self.find_known(plain, found);
            shapes::find(plain, genre, &mut |_, secret| found.push(secret));
        }));
        if let Some(yaml) = (!self.scope.leaves.is_empty() && text.contains('\n')).then(|| Yaml::read(text)).flatten() {
            found
                .extend(yaml.find(&|place, leaf| self.scope.is_marked_leaf(place, leaf)).into_iter().map(|(_, at)| at));
        }
        self.cut_out(name, text, found);
        self.identifiers(name, text);
        if let Extra::Replace(stand_ins) = &self.extra {
            let unreplaced = stand_ins.find_encoded(text);
            self.cut_out(name, text, unreplaced);
        }
    }

    fn find_known(&self, text: &str, found: &mut Vec<Range<usize>>) {
        self.known.iter().for_each(|known| known.find(text, found));
    }

    fn holds_known(&self, text: &str) -> bool {
        let mut found = Vec::new();
        self.find_known(text, &mut found);
        !found.is_empty()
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
}

/// What `edit` makes of a text, if it changes it.
fn edited(text: &str, edit: impl FnOnce(&mut String)) -> Option<EcoString> {
    let mut copy = text.to_owned();
    edit(&mut copy);
    (copy != text).then(|| copy.into())
}

/// The lines of a stretch without their indentation, so that masking them keeps the numbers of the lines after them.
fn lines_of(text: &str, stretch: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let lines = text[stretch].lines().map(str::trim).filter(|line| !line.is_empty() && !is_placeholder(line));
    lines.map(|line| range_of(line, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_way_to_a_secret_is_copied() {
        let raw = Value::from_json(r#"{"rules": [1, 2], "env": [{"DB_PASSWORD": "k7Qm2xVt9pLw"}]}"#).unwrap();
        let mut shown = raw.clone();
        Mask::new(&[], Extra::Nothing).side_by_side("", &mut [&mut shown]);
        assert_eq!(shown.to_json(), r#"{"env":[{"DB_PASSWORD":"(sensitive)"}],"rules":[1,2]}"#);
        assert!(raw.to_json().contains("k7Qm2xVt9pLw"));
        let [ours, theirs] = [&raw, &shown].map(|value| value.get("rules").and_then(Value::as_list).unwrap());
        assert!(std::ptr::eq(ours, theirs));
    }
}
