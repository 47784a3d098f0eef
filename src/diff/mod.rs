//! What differs between two values or two plans, and whether the engine would allow it.

mod align;
mod applied;
mod characters;
mod compare;
mod comparison;
mod complete;
mod decimals;
mod drift;
pub mod embedded;
mod noise;
mod printed;
mod reconcile;
mod rules;
mod sets;
mod spelling;
mod tree;

pub use align::{counterparts, hunks};
pub use characters::changed_ranges;
pub use compare::compare;
pub use comparison::{Aspect, Compared, Comparison, Relation, Status, Violation, Warning};
pub use drift::reported_drift;
pub use noise::Noise;
pub use rules::{Types, check_action, check_object};
pub use sets::{note_known_sets, note_sets};
pub use spelling::Spelling;
pub use tree::{Children, Delta, Differ, Form, Inside, Node, Unseen};
