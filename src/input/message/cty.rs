//! Values as go-cty prints them: `cty.ListVal([]cty.Value{cty.StringVal("a")})`.

use super::scanner::Scanner;
use crate::json::MAX_DEPTH;
use crate::model::{ListKind, Number, Object, ObjectKind, Value};

const MAX_PLACEHOLDER: usize = 80;

#[derive(Clone, Copy)]
enum Form {
    Bool(bool),
    String,
    Number,
    QuotedNumber,
    Null,
    Unknown,
    List(ListKind),
    Object(ObjectKind),
    EmptyList(ListKind),
    EmptyObject(ObjectKind),
}

/// A name that ends in a bracket takes arguments.
const FORMS: [(&str, Form); 20] = [
    ("StringVal(", Form::String),
    ("NullVal(", Form::Null),
    ("UnknownVal(", Form::Unknown),
    ("True", Form::Bool(true)),
    ("False", Form::Bool(false)),
    ("NumberIntVal(", Form::Number),
    ("NumberFloatVal(", Form::Number),
    ("MustParseNumberVal(", Form::QuotedNumber),
    ("ObjectVal(", Form::Object(ObjectKind::Attributes)),
    ("MapVal(", Form::Object(ObjectKind::Map)),
    ("ListVal(", Form::List(ListKind::List)),
    ("TupleVal(", Form::List(ListKind::List)),
    ("SetVal(", Form::List(ListKind::Set)),
    ("ListValEmpty(", Form::EmptyList(ListKind::List)),
    ("SetValEmpty(", Form::EmptyList(ListKind::Set)),
    ("MapValEmpty(", Form::EmptyObject(ObjectKind::Map)),
    ("EmptyTupleVal", Form::EmptyList(ListKind::List)),
    ("EmptyObjectVal", Form::EmptyObject(ObjectKind::Attributes)),
    ("DynamicVal", Form::Unknown),
    ("NilVal", Form::Null),
];

/// Methods that narrow an unknown. A [`Value`] has no place for them: see [`promises`].
const REFINEMENTS: [&str; 10] = [
    ".RefineNotNull(",
    ".Refine(",
    ".NotNull(",
    ".Null(",
    ".StringPrefixFull(",
    ".NumberLowerBound(",
    ".NumberUpperBound(",
    ".CollectionLengthLowerBound(",
    ".CollectionLengthUpperBound(",
    ".NewValue(",
];

/// Reads a value. What cannot be read is [`Value::NotShown`], and the scanner is then broken.
pub fn value(scanner: &mut Scanner<'_>) -> Value {
    let mut own = Scanner::new(scanner.rest);
    let value = nested(&mut own, 0);
    *scanner = Scanner { rest: own.rest, broken_at: scanner.broken_at.or(own.broken_at) };
    value
}

/// Reads an unknown value, and returns what its refinements say of the value to come.
pub fn promises(scanner: &mut Scanner<'_>) -> Vec<(&'static str, Value)> {
    const PROMISES: [(&str, &str); 6] = [
        ("NotNull(", "is not"),
        ("StringPrefixFull(", "starts with"),
        ("NumberLowerBound(", "has the lower bound"),
        ("NumberUpperBound(", "has the upper bound"),
        ("CollectionLengthLowerBound(", "has a length of at least"),
        ("CollectionLengthUpperBound(", "has a length of at most"),
    ];
    let text = scanner.rest;
    value(scanner);
    let mut methods = Scanner::new(&text[..text.len() - scanner.rest.len()]);
    let mut promised = Vec::new();
    while let Some((_, at)) = methods.until(&PROMISES.map(|(method, _)| method)) {
        let bound = match at {
            0 => Some(Value::Null),
            1 => methods.string_before(")").map(Value::from),
            2 | 3 => Some(value(&mut methods)),
            _ => methods.count().map(|count| Value::Number(count.into())),
        };
        promised.extend(bound.map(|bound| (PROMISES[at].1, bound)));
    }
    promised
}

fn nested(scanner: &mut Scanner<'_>, depth: usize) -> Value {
    let Some(mut value) = base(scanner, depth) else {
        scanner.fail();
        return Value::NotShown;
    };
    while !scanner.is_broken() && scanner.sees(".") {
        if scanner.eat(".Mark(") || scanner.eat(".WithMarks(") {
            // A mark that is cut off may have been the one that matters.
            let marks = arguments(scanner).unwrap_or("sensitive");
            if marks.contains("ensitive") || marks.contains("Ephemeral") {
                value = value.into_sensitive();
            }
        } else if REFINEMENTS.iter().any(|method| scanner.eat(method)) {
            arguments(scanner);
        } else {
            break;
        }
    }
    value
}

fn base(scanner: &mut Scanner<'_>, depth: usize) -> Option<Value> {
    if depth >= MAX_DEPTH || !scanner.eat("cty.") {
        return None;
    }
    let &(name, form) = FORMS.iter().find(|(name, _)| scanner.eat(name))?;
    if matches!(form, Form::String | Form::Number | Form::QuotedNumber) && skip_placeholder(scanner) {
        return Some(Value::NotShown);
    }
    let value = match form {
        Form::Bool(flag) => Value::Bool(flag),
        Form::String => Value::from(scanner.string_before(")")?),
        Form::Number => {
            let digits = scanner.take(|c| c.is_ascii_digit() || matches!(c, '.' | 'e' | '+' | '-' | '\n'));
            Value::Number(Number::parse(&digits.replace('\n', "")).filter(|_| scanner.sees(")"))?)
        }
        Form::QuotedNumber => Value::Number(Number::parse(&scanner.string_before(")")?.replace(' ', ""))?),
        Form::Null => Value::Null,
        Form::Unknown => Value::Unknown,
        Form::List(kind) => list(scanner, kind, depth)?,
        Form::Object(kind) => object(scanner, kind, depth)?,
        Form::EmptyList(kind) => Value::list(kind, Vec::new()),
        Form::EmptyObject(kind) => Value::empty_object(kind),
    };
    if name.ends_with('(') && !scanner.is_broken() {
        arguments(scanner);
    }
    Some(value)
}

/// Passes over `<account id>)` or `***)`, which a person or a CI system has put for a call's argument.
fn skip_placeholder(scanner: &mut Scanner<'_>) -> bool {
    let is_literal = |text: &str| {
        text.contains('"') || text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".e+-".contains(c))
    };
    let near = &scanner.rest[..scanner.rest.floor_char_boundary(MAX_PLACEHOLDER)];
    let placeholder = near.split_once(')').filter(|(text, _)| !is_literal(text));
    placeholder.inspect(|(text, _)| scanner.rest = &scanner.rest[text.len() + 1..]).is_some()
}

fn list(scanner: &mut Scanner<'_>, kind: ListKind, depth: usize) -> Option<Value> {
    // Markdown eats the `[]` of `[]cty.Value{`.
    scanner.until_within(32, &["{"])?;
    let mut items = Vec::new();
    while !scanner.is_broken() && !scanner.eat("}") {
        items.push(nested(scanner, depth + 1));
        scanner.eat(",");
    }
    if scanner.is_broken() {
        items.retain(|item| *item != Value::NotShown);
        return Some(Value::list(ListKind::SomeBlocks, items));
    }
    Some(Value::list(kind, items))
}

fn object(scanner: &mut Scanner<'_>, kind: ObjectKind, depth: usize) -> Option<Value> {
    scanner.until_within(32, &["{"])?;
    let mut entries = Vec::new();
    while !scanner.is_broken() && !scanner.eat("}") {
        match scanner.string_before(":") {
            Some(name) if scanner.eat(":") => entries.push((name, nested(scanner, depth + 1))),
            _ => drop(scanner.fail()),
        }
        scanner.eat(",");
    }
    let mut object = Object::new(kind, entries);
    object.partial = scanner.is_broken();
    Some(Value::Object(object))
}

/// Passes over types or marks up to the bracket that closes a call, and returns them.
fn arguments<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    let (mut depth, mut in_string, mut is_escaped) = (1_usize, false, false);
    let end = scanner.rest.find(|c| {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => in_string = !in_string,
            '(' if !in_string => depth += 1,
            ')' if !in_string => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    let Some(end) = end else {
        scanner.fail();
        return None;
    };
    let (inside, rest) = scanner.rest.split_at(end);
    scanner.rest = &rest[1..];
    Some(inside)
}
