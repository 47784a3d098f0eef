//! Parts of a document that are kept as text until someone asks for them.

use std::cell::OnceCell;
use std::ops::{Deref, Range};
use std::rc::Rc;

use super::scan::are_equal;
use super::{Cursor, Error};

/// A range of a shared document. The default is empty, which stands for a value that is not there.
#[derive(Clone, Default)]
pub struct Slice(Option<(Rc<String>, Range<usize>)>);

impl Slice {
    pub fn new(document: &Rc<String>, range: Range<usize>) -> Self {
        Self(Some((Rc::clone(document), range)))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_ref().map_or("", |(document, range)| &document[range.clone()])
    }

    pub fn is_spelt_like(&self, other: &Self) -> bool {
        are_equal(self.as_bytes(), other.as_bytes())
    }

    fn as_bytes(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |(document, range)| &document.as_bytes()[range.clone()])
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(self.as_str())
    }

    /// Checks what skipping did not. An error's offset counts from the start of the document.
    pub fn validate(&self) -> Result<(), Error> {
        self.0.as_ref().map_or(Ok(()), |(document, range)| Cursor::at(document, range.start).validate())
    }
}

impl From<String> for Slice {
    fn from(text: String) -> Self {
        let len = text.len();
        Self((len > 0).then(|| (Rc::new(text), 0..len)))
    }
}

type Read<T> = fn(&mut Cursor<'_>) -> Result<T, Error>;

/// A `T` that is read from its slice on first use. A slice that is missing or damaged gives `T::default()`.
#[derive(Clone)]
pub struct Lazy<T> {
    slice: Slice,
    read: Read<T>,
    value: OnceCell<T>,
}

impl<T> Lazy<T> {
    pub fn new(slice: Slice, read: Read<T>) -> Self {
        Self { slice, read, value: OnceCell::new() }
    }

    /// The JSON text, for a quick look that avoids the parse.
    pub fn text(&self) -> &str {
        self.slice.as_str()
    }
}

impl<T: Default> Default for Lazy<T> {
    fn default() -> Self {
        Self::new(Slice::default(), |_| Ok(T::default()))
    }
}

/// A value that did not come from JSON. It has no text.
impl<T: Default> From<T> for Lazy<T> {
    fn from(value: T) -> Self {
        Self { value: value.into(), ..Self::default() }
    }
}

impl<T: Default> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.get_or_init(|| (self.read)(&mut self.slice.cursor()).unwrap_or_default())
    }
}
