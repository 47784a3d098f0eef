//! The engine's errors and warnings.

mod cty;
mod gather;
mod malformed;
mod other;
mod place;
mod problem;
mod scanner;
mod template;

pub use gather::{message, tail, tolerated_problems};
pub use malformed::in_other_error;
pub use other::{Heading, block_address, from_parts, heading, is_summary, other_error};
pub use template::{Message, opens, parse};
