//! What differs between two values or two plans, and whether the engine would allow it.

mod align;
mod applied;
mod characters;
mod compare;
mod comparison;
pub mod embedded;
mod noise;
mod printed;
mod rules;
mod tree;

pub use align::{align, hunks};
pub use characters::changed_ranges;
pub use compare::compare;
pub use comparison::{Aspect, Compared, Comparison, Relation, Status, Violation, Warning};
pub use noise::Noise;
pub use printed::sides_against;
pub use tree::{Delta, Differ, Form, Inside, Node};
