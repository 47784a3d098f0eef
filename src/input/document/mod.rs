//! Whole JSON documents: plans and provider schemas.

mod change;
mod configuration;
mod plan;
mod schema;
mod state;

use std::rc::Rc;

pub(super) use self::state::addresses;
use crate::json::{self, Cursor, Lazy, Slice};
use crate::model::Evidence;

type Result<T> = std::result::Result<T, json::Error>;

/// What a JSON object turned out to be.
pub enum Document {
    /// A plan, provider schemas, or both, as in HCP Terraform's redacted plan.
    Evidence(Box<Evidence>),
    /// A state file, as stored or as `show -json` prints it.
    State,
    /// A report that plandiff saved.
    Report,
    Other,
}

/// Reads the JSON object that starts at `start`, and returns the offset at which it ends.
pub fn read(text: &Rc<String>, start: usize) -> Result<(Document, usize)> {
    let mut cursor = Cursor::at(text, start);
    let document = plan::read(&mut cursor, &mut Source::new(text)).map_err(|error| {
        // Skipping notices damage only some way after it. A full check finds the place itself.
        Cursor::at(text, start).validate().err().unwrap_or(error)
    })?;
    Ok((document, cursor.offset()))
}

/// The document being read, for the parts that are kept as text.
struct Source<'a> {
    text: &'a Rc<String>,
    /// Thousands of changes name the same few providers.
    providers: Vec<Rc<str>>,
    /// Stands for every mask that marks nothing, so that later passes need not fetch those from all over the text.
    blank_mask: Slice,
}

impl<'a> Source<'a> {
    fn new(text: &'a Rc<String>) -> Self {
        Self { text, providers: Vec::new(), blank_mask: Slice::new(&Rc::new("{}".into()), 0..2) }
    }

    fn slice(&self, cursor: &mut Cursor<'_>) -> Result<Slice> {
        Ok(Slice::new(self.text, cursor.span()?))
    }

    fn mask(&self, cursor: &mut Cursor<'_>) -> Result<Slice> {
        let mask = self.slice(cursor)?;
        Ok(if json::holds(mask.as_str(), "true") { mask } else { self.blank_mask.clone() })
    }

    fn lazy<T>(&self, cursor: &mut Cursor<'_>, read: fn(&mut Cursor<'_>) -> Result<T>) -> Result<Lazy<T>> {
        Ok(Lazy::new(self.slice(cursor)?, read))
    }

    fn provider(&mut self, name: &str) -> Rc<str> {
        const RECENT: usize = 32;
        if let Some(known) = self.providers.iter().rev().take(RECENT).find(|known| ***known == *name) {
            return Rc::clone(known);
        }
        self.providers.push(name.into());
        Rc::clone(&self.providers[self.providers.len() - 1])
    }
}

/// Reads an object as a list of its members, with `read` for each.
fn named<'a, T>(cursor: &mut Cursor<'a>, mut read: impl FnMut(&str, &mut Cursor<'a>) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    cursor.members(&mut |name, cursor| read(name, cursor).map(|item| items.push(item)))?;
    Ok(items)
}

/// Reads the members of an object that are listed, and skips the others.
macro_rules! fields {
    ($cursor:ident { $($($name:literal)|+ => $read:expr),* $(,)? }) => {
        $cursor.members(&mut |name, $cursor| {
            match name {
                $($($name)|+ => $read,)*
                _ => $cursor.skip()?,
            }
            Ok(())
        })?
    };
}
pub(super) use fields;
