//! Inputs that are analysed together, what the user has said about them, and what can be brought back.

use super::notes::{Note, Notes};
use crate::protocol::{InputId, Setup};

#[derive(Debug, Clone, PartialEq)]
pub struct Input<C> {
    pub id: InputId,
    pub name: String,
    pub content: C,
    /// It shows what was there before the change.
    pub is_baseline: bool,
}

/// Where the inputs of a layer are from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    Own,
    Example(&'static str),
    /// With its payload.
    Link(String),
    ReportFile(InputId),
}

impl Source {
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Link(_) | Self::ReportFile(_))
    }
}

/// Something that has left the page. Undo puts it back, and takes nothing away.
#[derive(Debug, Clone, PartialEq)]
pub enum Removed<C> {
    Input {
        input: Input<C>,
        position: usize,
        /// The removal took back a swap.
        was_swapped: bool,
    },
    /// A layer that the user closed.
    Layer(Layer<C>),
    /// The report files that gave way to a new input. Unlike the others, this outlasts further inputs.
    Displaced(Vec<Layer<C>>),
    /// The user's own layer, and those that covered it.
    Everything(Layer<C>, Vec<Layer<C>>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Layer<C> {
    pub source: Source,
    pub inputs: Vec<Input<C>>,
    pub swapped: bool,
    pub notes: Notes,
    /// The latest last.
    pub removed: Vec<Removed<C>>,
}

impl<C> Layer<C> {
    pub fn new(source: Source, inputs: Vec<Input<C>>) -> Self {
        Self { source, inputs, swapped: false, notes: Notes::default(), removed: Vec::new() }
    }

    pub fn position(&self, id: InputId) -> Option<usize> {
        self.inputs.iter().position(|input| input.id == id)
    }

    pub fn setup(&self) -> Setup {
        let versions = self.notes.in_force().filter_map(|note| match note {
            Note::Version(component, typed) => Some((component.clone(), typed.clone())),
            Note::Ignore(_) => None,
        });
        Setup {
            inputs: self.inputs.iter().map(|input| input.id).collect(),
            baseline: self.inputs.iter().filter(|input| input.is_baseline).map(|input| input.id).collect(),
            swapped: self.swapped,
            versions: versions.collect(),
            is_hurried: false,
        }
    }

    pub fn ignored_paths(&self) -> Vec<String> {
        let paths = self.notes.in_force().filter_map(|note| match note {
            Note::Ignore(path) => Some(path.clone()),
            Note::Version(..) => None,
        });
        paths.collect()
    }

    /// `kind`, with a number if an input has that name already.
    pub fn free_name(&self, kind: &str) -> String {
        let (mut name, mut number) = (kind.to_owned(), 1);
        while self.inputs.iter().any(|input| input.name == name) {
            number += 1;
            name = format!("{kind} {number}");
        }
        name
    }

    /// Takes an input out, with what it takes to put it back.
    pub fn take(&mut self, id: InputId) -> Option<Removed<C>> {
        let position = self.position(id)?;
        // The next two plans are not the two that were swapped.
        let was_swapped = self.notes.subject().plans.contains(&id) && std::mem::take(&mut self.swapped);
        Some(Removed::Input { input: self.inputs.remove(position), position, was_swapped })
    }

    pub fn swap(&mut self) {
        self.swapped = !self.swapped && !self.notes.subject().plans.is_empty();
    }

    pub fn set_version(&mut self, component: String, typed: String) {
        self.notes.remove(|note| matches!(note, Note::Version(other, _) if *other == component));
        if !typed.is_empty() {
            self.notes.add(Note::Version(component, typed));
        }
    }

    pub fn ignore(&mut self, path: String) {
        self.stop_ignoring(&path);
        self.notes.add(Note::Ignore(path));
    }

    pub fn stop_ignoring(&mut self, path: &str) {
        self.notes.remove(|note| matches!(note, Note::Ignore(other) if other == path));
    }
}
