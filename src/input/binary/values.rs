//! From msgpack to the JSON text and masks that plan JSON has, so that both kinds of plan are handled alike.

use std::fmt::Write;

use rmp::Marker;
use rmpv::ValueRef;

use super::{Fault, wire};
use crate::json::{self, Slice};
use crate::model::{Number, Path, RawSide, Step, Value};

/// Whether the attribute that these names lead to is known to hold numbers.
pub type HoldsNumbers<'a> = &'a dyn Fn(&[&str]) -> bool;

/// The value, and its mask of unknowns.
pub fn side(packed: &wire::Packed, holds_numbers: HoldsNumbers<'_>) -> Result<RawSide, Fault> {
    let json = String::with_capacity(packed.msgpack.len() * 3 / 2);
    let mut writer = Writer { rest: &packed.msgpack, json, unknown: String::new(), names: Vec::new(), holds_numbers };
    let unknown = if writer.value(None, 0)? == Known::Wholly { String::new() } else { writer.unknown };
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    Wholly,
    Partly,
    Not,
}

/// Writes a value and its mask of unknowns as it reads them.
struct Writer<'a, 'n> {
    rest: &'a [u8],
    json: String,
    unknown: String,
    /// The names on the way to the value that is being written.
    names: Vec<&'a str>,
    holds_numbers: HoldsNumbers<'n>,
}

impl<'a> Writer<'a, '_> {
    /// `value_type` is known only inside a value of a dynamic type.
    fn value(&mut self, value_type: Option<&Value>, depth: usize) -> Result<Known, Fault> {
        if depth >= json::MAX_DEPTH - 1 {
            return Err(Fault::TooDeep);
        }
        match self.peek()? {
            Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => self.array(value_type, depth + 1),
            Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => self.map(value_type, depth + 1),
            _ => self.scalar(value_type),
        }
    }

    fn array(&mut self, value_type: Option<&Value>, depth: usize) -> Result<Known, Fault> {
        let len = rmp::decode::read_array_len(&mut self.rest).map_err(|_| Fault::Damaged)? as usize;
        // A value of a dynamic type is stored as a pair: its type as JSON, and the value.
        if len == 2 && matches!(self.peek()?, Marker::Bin8 | Marker::Bin16 | Marker::Bin32) {
            let ValueRef::Binary(own_type) = self.read_scalar()? else { return Err(Fault::Damaged) };
            let own_type = str::from_utf8(own_type).ok().and_then(Value::from_json).ok_or(Fault::Damaged)?;
            return self.value(Some(&own_type), depth);
        }
        let mut known = Known::Wholly;
        self.write_to_both('[');
        for index in 0..len {
            if index > 0 {
                self.write_to_both(',');
            }
            let item_type = value_type.and_then(|it| inner_type(it, |types| types.as_list()?.get(index)));
            if self.value(item_type, depth)? != Known::Wholly {
                known = Known::Partly;
            }
        }
        self.write_to_both(']');
        Ok(known)
    }

    /// The value leaves out the members that are unknown, and the mask those that are known.
    fn map(&mut self, value_type: Option<&Value>, depth: usize) -> Result<Known, Fault> {
        let mut known = Known::Wholly;
        self.write_to_both('{');
        for _ in 0..rmp::decode::read_map_len(&mut self.rest).map_err(|_| Fault::Damaged)? {
            let name = self.read_string()?;
            let (json_len, mask_len) = (self.json.len(), self.unknown.len());
            separate(&mut self.json);
            write_name(name, &mut self.json);
            self.names.push(name);
            let member = self.value(value_type.and_then(|it| inner_type(it, |types| types.get(name))), depth)?;
            self.names.pop();
            if member == Known::Not {
                self.json.truncate(json_len);
            }
            if member == Known::Wholly {
                self.unknown.truncate(mask_len);
            } else {
                let mask = self.unknown.split_off(mask_len);
                separate(&mut self.unknown);
                write_name(name, &mut self.unknown);
                self.unknown.push_str(&mask);
                known = Known::Partly;
            }
        }
        self.write_to_both('}');
        Ok(known)
    }

    fn scalar(&mut self, value_type: Option<&Value>) -> Result<Known, Fault> {
        match self.read_scalar()? {
            // Every extension is an unknown value. Its content only narrows down what the value may become.
            ValueRef::Ext(..) => {
                self.json.push_str("null");
                self.unknown.push_str("true");
                return Ok(Known::Not);
            }
            ValueRef::Nil => self.json.push_str("null"),
            ValueRef::Boolean(flag) => self.print(flag),
            ValueRef::Integer(number) => self.print(number),
            ValueRef::F64(number) if number.is_finite() => self.print(number),
            ValueRef::String(text) => self.string(text.as_str().ok_or(Fault::Damaged)?, value_type),
            _ => return Err(Fault::UnknownContent),
        }
        self.unknown.push_str("false");
        Ok(Known::Wholly)
    }

    fn peek(&self) -> Result<Marker, Fault> {
        self.rest.first().copied().map(Marker::from_u8).ok_or(Fault::Damaged)
    }

    fn read_scalar(&mut self) -> Result<ValueRef<'a>, Fault> {
        rmpv::decode::read_value_ref(&mut self.rest).map_err(|_| Fault::Damaged)
    }

    fn read_string(&mut self) -> Result<&'a str, Fault> {
        let text;
        (text, self.rest) = rmp::decode::read_str_from_slice(self.rest).map_err(|_| Fault::Damaged)?;
        Ok(text)
    }

    fn write_to_both(&mut self, mark: char) {
        self.json.push(mark);
        self.unknown.push(mark);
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
    // Without an early end, the compiler can test many bytes at once.
    if text.bytes().fold(false, |found, byte| found | matches!(byte, ..b' ' | b'"' | b'\\')) {
        json.push_str(&json::quote(text));
    } else {
        json.push('"');
        json.push_str(text);
        json.push('"');
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_string_is_written_as_json_quotes_it(text in "[aé ]{0,40}[\\x00\\x1f\"\\\\~]?[aé]{0,20}") {
            let mut written = String::new();
            write_string(&text, &mut written);
            prop_assert_eq!(written, json::quote(&text));
        }
    }
}
