//! From msgpack to the JSON text and masks that plan JSON has, so that both kinds of plan are handled alike.

use std::fmt::Write;

use rmpv::ValueRef;

use super::{Fault, wire};
use crate::json::{self, Slice};
use crate::model::{Number, Path, RawSide, Step, Value};

/// Whether the attribute that these names lead to is known to hold numbers.
pub type HoldsNumbers<'a> = &'a dyn Fn(&[&str]) -> bool;

/// The value, and its mask of unknowns.
pub fn side(packed: &wire::Packed, holds_numbers: HoldsNumbers<'_>) -> Result<RawSide, Fault> {
    // The library counts two levels for each container.
    let value = rmpv::decode::read_value_ref_with_max_depth(&mut &*packed.msgpack, 2 * json::MAX_DEPTH - 2).map_err(
        |error| match error {
            rmpv::decode::Error::DepthLimitExceeded => Fault::TooDeep,
            _ => Fault::Damaged,
        },
    )?;
    let json = String::with_capacity(packed.msgpack.len() * 3 / 2);
    let mut writer = Writer { json, names: Vec::new(), holds_numbers };
    writer.value(&value, None)?;
    let mut unknown = String::new();
    if has_unknown(&value) {
        write_unknown_mask(&value, &mut unknown);
    }
    Ok(RawSide { value: writer.json.into(), unknown: unknown.into(), sensitive: Slice::default() })
}

pub fn value(packed: &wire::Packed) -> Result<Value, Fault> {
    Ok(side(packed, &|_| false)?.parse())
}

/// An element of a set is its own key, so a path into one stops at the set.
pub fn path(path: &wire::Path) -> Path {
    let step = |step: &wire::Step| match (&step.attribute, &step.key) {
        (Some(name), _) => Some(Step::named(name)),
        (None, key) => key_step(&value(key.as_ref()?).ok()?),
    };
    path.steps.iter().map_while(step).collect()
}

/// Plan JSON does not tell a key from an attribute, and its paths are spelt by how the name looks.
pub fn key_step(key: &Value) -> Option<Step> {
    key.as_str().map(Step::named).or_else(|| Step::of_key(key))
}

/// The mask that marks `paths` in a value whose JSON text is `len` bytes long.
pub fn sensitive_mask(paths: &[Path], len: usize) -> Slice {
    let mut mask = String::new();
    let paths: Vec<&[Step]> = paths.iter().map(|path| &path[..path.len().min(json::MAX_DEPTH - 1)]).collect();
    write_sensitive_mask(paths, &mut { len }, &mut mask);
    mask.into()
}

/// `room` bounds the unmarked items in front of marked ones: a value has fewer items than bytes.
fn write_sensitive_mask(mut paths: Vec<&[Step]>, room: &mut usize, mask: &mut String) {
    let index = |path: &[Step]| if let Some(Step::Index(index)) = path.first() { Some(*index) } else { None };
    paths.sort_by_key(|&path| (index(path), path.first().and_then(Step::name)));
    let (first, last) = (paths.first().and_then(|path| index(path)), paths.last().and_then(|path| index(path)));
    if paths.iter().any(|path| path.is_empty()) || first.is_some() != last.is_some() || last > Some(*room) {
        return mask.push_str("true");
    }
    *room -= last.unwrap_or(0);
    mask.push(if last.is_some() { '[' } else { '{' });
    let mut written = 0;
    for group in paths.chunk_by(|left, right| left[0] == right[0]) {
        mask.push_str(if written > 0 { "," } else { "" });
        match &group[0][0] {
            Step::Index(index) => {
                mask.push_str(&"false,".repeat(index - written));
                written = *index;
            }
            Step::Attribute(name) | Step::Key(name) => write_name(name, mask),
        }
        write_sensitive_mask(group.iter().map(|path| &path[1..]).collect(), room, mask);
        written += 1;
    }
    mask.push(if last.is_some() { ']' } else { '}' });
}

/// A value of a dynamic type is stored as a pair: its type as JSON, and the value.
fn dynamic<'v, 'a>(value: &'v ValueRef<'a>) -> Option<(&'a [u8], &'v ValueRef<'a>)> {
    let ValueRef::Array(items) = value else { return None };
    let [ValueRef::Binary(value_type), inner] = &items[..] else { return None };
    Some((value_type, inner))
}

/// Every msgpack extension is an unknown value. Its content only narrows down what the value may become.
fn has_unknown(value: &ValueRef<'_>) -> bool {
    match value {
        ValueRef::Ext(..) => true,
        ValueRef::Array(items) => items.iter().any(has_unknown),
        ValueRef::Map(entries) => entries.iter().any(|(_, value)| has_unknown(value)),
        _ => false,
    }
}

fn is_unknown(value: &ValueRef<'_>) -> bool {
    matches!(dynamic(value).map_or(value, |(_, inner)| inner), ValueRef::Ext(..))
}

fn write_unknown_mask(value: &ValueRef<'_>, mask: &mut String) {
    match dynamic(value).map_or(value, |(_, inner)| inner) {
        ValueRef::Ext(..) => mask.push_str("true"),
        ValueRef::Array(items) => {
            mask.push('[');
            for item in items {
                separate(mask);
                write_unknown_mask(item, mask);
            }
            mask.push(']');
        }
        ValueRef::Map(entries) => {
            mask.push('{');
            for (name, value) in entries.iter().filter(|(_, value)| has_unknown(value)) {
                separate(mask);
                write_name(text(name).unwrap_or_default(), mask);
                write_unknown_mask(value, mask);
            }
            mask.push('}');
        }
        _ => mask.push_str("false"),
    }
}

struct Writer<'a, 'n> {
    json: String,
    /// The names on the way to the value that is being written.
    names: Vec<&'a str>,
    holds_numbers: HoldsNumbers<'n>,
}

impl<'a> Writer<'a, '_> {
    /// `value_type` is known only inside a value of a dynamic type.
    fn value(&mut self, value: &'a ValueRef<'a>, value_type: Option<&Value>) -> Result<(), Fault> {
        if let Some((value_type, inner)) = dynamic(value) {
            let value_type = str::from_utf8(value_type).ok().and_then(Value::from_json).ok_or(Fault::Damaged)?;
            return self.value(inner, Some(&value_type));
        }
        match value {
            ValueRef::Nil | ValueRef::Ext(..) => self.json.push_str("null"),
            ValueRef::Boolean(flag) => self.print(flag),
            ValueRef::Integer(number) => self.print(number),
            ValueRef::F64(number) if number.is_finite() => self.print(number),
            ValueRef::String(_) => self.string(text(value)?, value_type),
            ValueRef::Array(items) => {
                self.json.push('[');
                for (index, item) in items.iter().enumerate() {
                    separate(&mut self.json);
                    self.value(item, value_type.and_then(|it| inner_type(it, |types| types.as_list()?.get(index))))?;
                }
                self.json.push(']');
            }
            ValueRef::Map(entries) => {
                self.json.push('{');
                for (name, value) in entries.iter().filter(|(_, value)| !is_unknown(value)) {
                    let name = text(name)?;
                    separate(&mut self.json);
                    write_name(name, &mut self.json);
                    self.names.push(name);
                    self.value(value, value_type.and_then(|it| inner_type(it, |types| types.get(name))))?;
                    self.names.pop();
                }
                self.json.push('}');
            }
            _ => return Err(Fault::UnknownContent),
        }
        Ok(())
    }

    /// A number that 64 bits cannot hold exactly, such as 0.1, is stored as a string. Only its type tells it from one.
    fn string(&mut self, text: &str, value_type: Option<&Value>) {
        let is_decimal = || {
            text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'))
                && (text.contains('.') || text.parse::<i64>().is_err())
                && Number::parse(text).is_some_and(|number| number.as_str() == text)
        };
        let is_number = match value_type {
            Some(value_type) => value_type.as_str() == Some("number") && Number::parse(text).is_some(),
            None => is_decimal() && (self.holds_numbers)(&self.names),
        };
        if is_number { self.json.push_str(text) } else { write_string(text, &mut self.json) }
    }

    fn print(&mut self, scalar: impl std::fmt::Display) {
        write!(self.json, "{scalar}").expect("a string takes any text");
    }
}

/// The type of one part of a collection. `pick` finds it among those of a tuple or an object.
fn inner_type<'t>(outer: &'t Value, pick: impl Fn(&'t Value) -> Option<&'t Value>) -> Option<&'t Value> {
    let [kind, inner, ..] = outer.as_list()? else { return None };
    if matches!(kind.as_str()?, "tuple" | "object") { pick(inner) } else { Some(inner) }
}

fn text<'v>(value: &'v ValueRef<'_>) -> Result<&'v str, Fault> {
    if let ValueRef::String(text) = value { text.as_str().ok_or(Fault::Damaged) } else { Err(Fault::Damaged) }
}

/// Writes a comma, unless this is the first item of its container.
pub fn separate(json: &mut String) {
    if !json.ends_with(['[', '{']) {
        json.push(',');
    }
}

fn write_name(name: &str, json: &mut String) {
    write_string(name, json);
    json.push(':');
}

fn write_string(text: &str, json: &mut String) {
    if json::needs_escapes(text) {
        json.push_str(&json::quote(text));
    } else {
        json.push('"');
        json.push_str(text);
        json.push('"');
    }
}
