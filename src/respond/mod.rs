//! Answers the questions in [`crate::protocol`] from a report. Only redacted data gets here, but for [`reveal`].

mod answers;
mod catalogue;
mod causes;
mod cells;
mod detail;
mod digest;
mod edits;
mod engine_words;
mod errors;
mod facets;
mod findings;
mod folds;
mod headline;
mod items;
mod list;
mod marks;
mod remarks;
mod reproduced;
mod reveal;
mod review;
mod row_position;
mod rows;
mod search;
mod source;
mod summary;
mod units;
pub mod words;

use std::cell::RefCell;

pub use self::catalogue::catalogue;
use self::digest::Digests;
pub use self::folds::is_ignore_pattern;
use self::search::ItemText;
use crate::advice::Shell;
use crate::hash::HashMap;
use crate::protocol::{Detail, DetailQuery, EntryId};
use crate::report::Reader;

/// Up to this many changes, causes and predictions take too little time to keep the first rows waiting.
pub const MOST_CHANGES_AT_ONCE: usize = 300;

/// A report, and what has been worked out about it so far.
pub struct Responder {
    pub report: Reader,
    /// What the commands in advice are written for.
    pub shell: Shell,
    digests: RefCell<Digests>,
    /// The text of the items that have been searched.
    searchable: RefCell<HashMap<EntryId, ItemText>>,
    /// All rows of the table that is being scrolled.
    scrolled: RefCell<Option<(DetailQuery, Detail)>>,
}

impl Responder {
    pub fn new(report: Reader) -> Self {
        let (shell, digests, searchable, scrolled) = Default::default();
        Self { report, shell, digests, searchable, scrolled }
    }
}
