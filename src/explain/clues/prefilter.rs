//! Looks at a change's JSON text, so that most changes can be ruled out without being parsed.

use std::borrow::Cow;

use crate::json::{Cursor, holds};
use crate::model::{Change, ConfigResource, Object, RawSide, Step, Value};

/// More than any schema has. Clues hold each attribute against each other, so they need a bound.
const MAX_SCALARS: usize = 512;

/// The top-level attributes of one side that are strings or numbers, in order of name, as text.
///
/// Escapes in strings are left as they are: the text is for comparing and searching, and never shown.
#[derive(Default)]
pub struct Scalars<'a> {
    texts: Vec<(&'a str, Cow<'a, str>)>,
    /// The attributes that are null.
    pub nulls: Vec<&'a str>,
    /// The attributes that are true, or hold blocks.
    pub switched_on: Vec<&'a str>,
}

impl<'a> Scalars<'a> {
    pub fn before(change: &'a Change) -> Self {
        change.values.raw().map_or_else(|| Self::parsed(change.before()), |[before, _]| Self::raw(before)).bounded()
    }

    pub fn after(change: &'a Change) -> Self {
        change.values.raw().map_or_else(|| Self::parsed(change.after()), |[_, after]| Self::raw(after)).bounded()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &str)> {
        self.texts.iter().map(|(name, text)| (*name, text.as_ref()))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    fn bounded(mut self) -> Self {
        self.texts.truncate(MAX_SCALARS);
        self.nulls.truncate(MAX_SCALARS);
        self.switched_on.truncate(MAX_SCALARS);
        self
    }

    fn parsed(value: &'a Value) -> Self {
        let mut scalars = Self::default();
        for (name, value) in value.as_object().into_iter().flat_map(Object::iter) {
            let has_blocks = value.as_list().and_then(<[_]>::first).is_some_and(|first| first.as_object().is_some());
            match super::shape::scalar_text(value) {
                Some(text) => scalars.texts.push((name, text.into())),
                None if value.is_null() => scalars.nulls.push(name),
                None if has_blocks || *value == Value::Bool(true) => scalars.switched_on.push(name),
                None => {}
            }
        }
        scalars
    }

    fn raw(side: &'a RawSide) -> Self {
        let mut scalars = Self { texts: Vec::with_capacity(32), ..Self::default() };
        for_each_member(side.value.as_str(), &mut |name, json| match json.as_bytes() {
            [b'"', .., b'"'] => scalars.texts.push((name, json[1..json.len() - 1].into())),
            [b'0'..=b'9', ..] => scalars.texts.push((name, json.into())),
            [b'n', ..] => scalars.nulls.push(name),
            [b't', ..] => scalars.switched_on.push(name),
            [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"{") => scalars.switched_on.push(name),
            _ => {}
        });
        scalars
    }
}

/// Visits the members of a JSON object with the text of each. A damaged one is passed over as far as it can be read.
fn for_each_member<'a>(json: &'a str, visit: &mut dyn FnMut(&'a str, &'a str)) {
    let _ = Cursor::new(json).spelt_members(visit);
}

fn member<'a>(json: &'a str, name: &str) -> Option<&'a str> {
    let mut found = None;
    if holds(json, name) {
        for_each_member(json, &mut |candidate, json| found = found.or((candidate == name).then_some(json)));
    }
    found
}

/// False only if nothing in the planned result is unknown.
pub fn may_have_unknown(change: &Change) -> bool {
    change.values.raw().is_none_or(|[_, after]| holds(after.unknown.as_str(), "true"))
}

/// False only if nothing inside a list is unknown.
pub fn may_have_unknown_in_list(change: &Change) -> bool {
    let is_in_list = |mask: &str| {
        mask.find('[')
            .zip(mask.rfind(']'))
            .and_then(|(open, close)| mask.get(open..close))
            .is_some_and(|inside| holds(inside, "true"))
    };
    change.values.raw().is_none_or(|[_, after]| is_in_list(after.unknown.as_str()))
}

/// False only if nothing in that top-level attribute is unknown.
pub fn may_be_unknown(change: &Change, name: &str) -> bool {
    change
        .values
        .raw()
        .is_none_or(|[_, after]| member(after.unknown.as_str(), name).is_some_and(|mask| holds(mask, "true")))
}

/// False only if the JSON text of the planned top-level attribute on `path` is missing or fails `test`.
pub fn may_be_planned(change: &Change, path: &[Step], test: fn(&str) -> bool) -> bool {
    let name = path.first().and_then(Step::name).unwrap_or_default();
    change.values.raw().is_none_or(|[_, after]| member(after.value.as_str(), name).is_some_and(test))
}

/// False only if no top-level attribute that `block` may set is planned as JSON text that passes `test`.
pub fn may_set(block: &ConfigResource, change: &Change, test: fn(&str) -> bool) -> bool {
    let Some([_, after]) = change.values.raw() else { return true };
    let mut found = false;
    for_each_member(after.value.as_str(), &mut |name, json| {
        found = found || holds(block.arguments.text(), name) && test(json);
    });
    found
}

/// False only if `text` is nowhere in the planned result.
pub fn may_mention(change: &Change, text: &str) -> bool {
    change.values.raw().is_none_or(|[_, after]| holds(after.value.as_str(), text))
}

/// True only if the object had the string `text` before the change.
pub fn surely_had(change: &Change, text: &str) -> bool {
    change.values.raw().is_some_and(|[before, _]| holds(before.value.as_str(), &["\"", text, "\""].concat()))
}

/// Visits the names of the top-level attributes in the planned result. Those that are wholly unknown may be left out.
pub fn for_each_known(change: &Change, visit: &mut dyn FnMut(&str)) {
    match change.values.raw() {
        Some([_, after]) => for_each_member(after.value.as_str(), &mut |name, _| visit(name)),
        None => change.after().as_object().into_iter().flat_map(Object::iter).for_each(|(name, _)| visit(name)),
    }
}

/// How many known entries a top-level map has in the planned result.
pub fn count_entries(change: &Change, name: &str) -> usize {
    let Some([_, after]) = change.values.raw() else {
        return change.after().get(name).and_then(Value::as_object).map_or(0, Object::len);
    };
    let mut count = 0;
    for_each_member(member(after.value.as_str(), name).unwrap_or_default(), &mut |_, _| count += 1);
    count
}

/// Whether JSON text is, or has in it, a value that may be blank.
pub fn holds_blank(json: &str) -> bool {
    let starts_blank = |text: &[u8]| match text.trim_ascii_start() {
        [b'n' | b'f' | b'0', ..] | [b'"', b'"', ..] | [b'"', b'0', b'0', b'0', b'1', b'-', ..] => true,
        [b'[' | b'{', rest @ ..] => matches!(rest.trim_ascii_start(), [b']' | b'}', ..]),
        _ => false,
    };
    let json = json.as_bytes();
    starts_blank(json) || matches!(json, [b'[' | b'{', ..]) && json.split(|&byte| byte == b':').any(starts_blank)
}
