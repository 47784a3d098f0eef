//! The questions that patterns ask of the evidence.

pub mod apply;
mod closest;
pub mod configured_value;
pub mod culprit;
pub mod default_tags;
pub mod files;
pub mod functions;
pub mod history;
pub mod inconsistency;
pub mod knock_on;
pub mod knowledge;
pub mod names;
pub mod prefilter;
pub mod reproduced;
pub mod roles;
pub mod shape;
pub mod stale_values;
pub mod suspects;
pub mod text_index;
pub mod uses;
pub mod writers;

/// How well a pattern fits, the worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Worth naming as an alternative, and never as the answer.
    Remote,
    /// Nothing speaks against it.
    Plausible,
    /// It is the commonest reason for such an error, and nothing more is known.
    Typical,
    /// The values have a shape that this pattern gives and others seldom do.
    Shaped,
    /// The plan shows the mechanism.
    Traced,
    /// The error can mean nothing else, or a second input bears it out.
    Proven,
}
