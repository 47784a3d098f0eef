//! Which part of a value is used.

use crate::model::{Path, Step};

/// One step towards the part that is used. No steps stand for the whole value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Select {
    Step(Step),
    /// The element at that place in the order of the collection. Past the end, it starts again.
    Position(usize),
    /// Every element or member.
    Each,
    /// Every element, through any depth of lists. What is no list is taken as it is.
    Flat,
    /// Only how many elements there are, or what their keys are.
    Keys,
}

/// What a demand asks of the collection that it meets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Pick {
    Named(String),
    At(usize),
    All,
    /// An element that cannot be told from the others, such as that of a set.
    Any,
    Keys,
}

impl Pick {
    /// Also returns what is asked of the elements.
    pub fn of_list(wanted: &[Select]) -> (Self, &[Select]) {
        let Some((first, rest)) = wanted.split_first() else { return (Self::All, wanted) };
        match first {
            Select::Step(Step::Index(index)) | Select::Position(index) => (Self::At(*index), rest),
            Select::Step(Step::Attribute(_) | Step::Key(_)) => (Self::Any, rest),
            Select::Each => (Self::All, rest),
            Select::Flat => (Self::All, wanted),
            Select::Keys => (Self::Keys, &[]),
        }
    }

    /// Also returns what is asked of the members.
    pub fn of_map(wanted: &[Select]) -> (Self, &[Select]) {
        match past_lists(wanted) {
            [Select::Step(Step::Index(index)), rest @ ..] => (Self::Named(index.to_string()), rest),
            [Select::Step(Step::Attribute(name) | Step::Key(name)), rest @ ..] => (Self::Named(name.clone()), rest),
            wanted => Self::of_list(wanted),
        }
    }
}

/// The demand on something that is no list.
pub fn past_lists(wanted: &[Select]) -> &[Select] {
    &wanted[wanted.iter().take_while(|select| **select == Select::Flat).count()..]
}

pub fn prefixed(first: Select, rest: &[Select]) -> Vec<Select> {
    std::iter::once(first).chain(rest.iter().cloned()).collect()
}

pub fn of_path(path: &[Step]) -> Vec<Select> {
    path.iter().cloned().map(Select::Step).collect()
}

/// The attribute of one object that is used, as far as a path can say.
pub fn path(wanted: &[Select]) -> Path {
    // A splat takes a single object for a list of one.
    let on_object = wanted.iter().skip_while(|select| matches!(select, Select::Flat | Select::Position(_)));
    on_object.map_while(|select| if let Select::Step(step) = select { Some(step.clone()) } else { None }).collect()
}

/// Splits off a name that is written out, as that after `var` is.
pub fn name(wanted: &[Select]) -> Option<(&str, &[Select])> {
    let (Select::Step(step), rest) = wanted.split_first()? else { return None };
    Some((step.name()?, rest))
}
