//! The engine's errors and warnings.

mod bare;
mod crash;
mod cty;
mod gather;
mod malformed;
mod other;
mod place;
mod problem;
mod scanner;
mod template;
mod tolerated;

pub use bare::bare_problems;
pub use crash::crash;
pub use gather::{message, tail};
pub use malformed::in_other_error;
pub use other::{Heading, block_address, from_parts, heading, is_summary, other_error};
pub use template::{Message, opens, parse};
pub use tolerated::{tolerated_note, tolerated_problems};
