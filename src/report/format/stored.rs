//! Writing a type as JSON and reading it back. Serde's derives would add 45 KB to the download for the same.

use std::borrow::Cow;
use std::fmt::Display;
use std::rc::Rc;
use std::str::FromStr;

use crate::json::{self, Cursor, Fault, Token};

pub type Result<T> = std::result::Result<T, json::Error>;

pub trait Stored: Sized {
    fn store(&self, out: &mut String);
    fn load(cursor: &mut Cursor<'_>) -> Result<Self>;
}

/// Stores a struct as an object: `record!(Type { field, other as "name", rare: if_set } unsaved { cache })`.
///
/// A field that is `if_set` is left out while it has its default. Every field must be listed, so a new one does not
/// compile until it is dealt with.
macro_rules! record {
    ($type:ident { $($field:ident $(as $name:literal)? $(: $rule:ident)?),* $(,)? } $(unsaved { $unsaved:ident })?) => {
        impl Stored for $type {
            fn store(&self, out: &mut String) {
                let Self { $($field,)* $($unsaved: _)? } = self;
                let mut object = ObjectWriter::open(out);
                $(record!(@use object $($rule)?, record!(@name $field $($name)?), $field);)*
                object.close();
            }

            fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
                let object = Members::load(cursor)?;
                Ok(Self {
                    $($field: record!(@use object $($rule)?, record!(@name $field $($name)?))?,)*
                    $($unsaved: None)?
                })
            }
        }
    };
    (@name $field:ident) => { stringify!($field) };
    (@name $field:ident $name:literal) => { $name };
    (@use $object:ident, $($argument:expr),*) => { $object.always($($argument),*) };
    (@use $object:ident $rule:ident, $($argument:expr),*) => { $object.$rule($($argument),*) };
}

/// Stores enums without fields as their names, which `strum` derives.
macro_rules! words {
    ($($type:ty),* $(,)?) => {$(
        impl Stored for $type {
            fn store(&self, out: &mut String) {
                json::push_quoted(out, self.into());
            }

            fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
                parsed(cursor)
            }
        }
    )*};
}
pub(super) use {record, words};

pub struct ObjectWriter<'a>(&'a mut String);

impl<'a> ObjectWriter<'a> {
    pub fn open(out: &'a mut String) -> Self {
        out.push('{');
        Self(out)
    }

    pub fn always(&mut self, name: &str, value: &impl Stored) {
        value.store(self.member(name));
    }

    pub fn if_set<T: Stored + Default + PartialEq>(&mut self, name: &str, value: &T) {
        if *value != T::default() {
            self.always(name, value);
        }
    }

    /// Starts a member, whose value the caller writes.
    pub fn member(&mut self, name: &str) -> &mut String {
        separate(self.0);
        json::push_quoted(self.0, name);
        self.0.push(':');
        self.0
    }

    pub fn close(self) {
        self.0.push('}');
    }
}

/// Writes a comma, unless an object or an array has just begun.
pub fn separate(out: &mut String) {
    if !out.ends_with(['{', '[']) {
        out.push(',');
    }
}

/// The members of an object, each with a reader at its value. Those that nobody asks for are ignored.
pub struct Members<'a> {
    all: Vec<(String, Cursor<'a>)>,
    lacks_member: json::Error,
}

impl<'a> Members<'a> {
    pub fn load(cursor: &mut Cursor<'a>) -> Result<Self> {
        let (mut all, lacks_member) = (Vec::new(), cursor.fail(Fault::Expected("an object with all its members")));
        cursor.members(&mut |name, cursor| {
            all.push((name.to_owned(), cursor.fork()));
            cursor.skip()
        })?;
        Ok(Self { all, lacks_member })
    }

    /// Only a member that may be null may be missing.
    pub fn always<T: Stored>(&self, name: &str) -> Result<T> {
        let (mut cursor, is_missing) = self.find(name).map_or((Cursor::new("null"), true), |cursor| (cursor, false));
        T::load(&mut cursor).map_err(|error| if is_missing { self.lacks_member } else { error })
    }

    pub fn if_set<T: Stored + Default>(&self, name: &str) -> Result<T> {
        self.find(name).map_or_else(|| Ok(T::default()), |mut cursor| T::load(&mut cursor))
    }

    pub fn find(&self, name: &str) -> Option<Cursor<'a>> {
        self.all.iter().find(|(other, _)| other == name).map(|(_, cursor)| cursor.clone())
    }
}

pub fn write_spelling(out: &mut String, value: &dyn Display) {
    json::push_quoted(out, &value.to_string());
}

/// Reads a string that spells a `T`.
pub fn parsed<T: FromStr>(cursor: &mut Cursor<'_>) -> Result<T> {
    cursor.string()?.parse().map_err(|_| unexpected(cursor))
}

pub fn unexpected(cursor: &Cursor<'_>) -> json::Error {
    cursor.fail(Fault::Expected("a value of another kind"))
}

impl Stored for bool {
    fn store(&self, out: &mut String) {
        out.push_str(if *self { "true" } else { "false" });
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        cursor.literal()?.parse().map_err(|_| unexpected(cursor))
    }
}

impl Stored for usize {
    fn store(&self, out: &mut String) {
        out.push_str(&self.to_string());
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        cursor.literal()?.parse().map_err(|_| unexpected(cursor))
    }
}

impl Stored for String {
    fn store(&self, out: &mut String) {
        json::push_quoted(out, self);
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        cursor.string().map(Cow::into_owned)
    }
}

impl Stored for Cow<'static, str> {
    fn store(&self, out: &mut String) {
        json::push_quoted(out, self);
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        String::load(cursor).map(Cow::Owned)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn store(&self, out: &mut String) {
        match self {
            Some(value) => value.store(out),
            None => out.push_str("null"),
        }
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        if cursor.take_null() { Ok(None) } else { T::load(cursor).map(Some) }
    }
}

impl<T: Stored> Stored for Rc<Vec<T>> {
    fn store(&self, out: &mut String) {
        Vec::store(self, out);
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        Vec::load(cursor).map(Self::new)
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn store(&self, out: &mut String) {
        out.push('[');
        for item in self {
            separate(out);
            item.store(out);
        }
        out.push(']');
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        if cursor.peek()? == Token::Array { cursor.list(T::load) } else { Err(unexpected(cursor)) }
    }
}
