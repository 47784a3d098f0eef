//! What differs between two values or two plans, and whether the engine would allow it.

mod comparison;

pub use comparison::{Aspect, Compared, Comparison, Relation, Status, Violation, Warning};
