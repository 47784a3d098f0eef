//! The source files of a configuration. The module `sources` parses them, and answers questions about them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::syntax::Block;
use super::{Listing, SourceFile};
use crate::hash::HashMap;
use crate::limits::LimitsHit;

#[derive(Default)]
pub struct Sources {
    /// By path. That of files without a directory is empty.
    pub directories: BTreeMap<String, Directory>,
    /// For each root module's directory, where its modules are, by the names of their calls joined with dots.
    pub manifests: HashMap<String, HashMap<String, String>>,
    pub files: Rc<Listing>,
    /// The same without OpenTofu's own files. `None` if there are none.
    pub for_terraform: OnceCell<Option<Rc<Sources>>>,
    /// Those that reading the files has hit so far.
    pub limits: LimitsHit,
}

/// The files of one module.
#[derive(Default)]
pub struct Directory {
    pub files: Vec<Rc<SourceFile>>,
    pub parsed: OnceCell<Parsed>,
}

#[derive(Default)]
pub struct Parsed {
    /// The top-level blocks of all files, with override files applied.
    pub blocks: Vec<Block>,
    /// A sentence for each file that does not parse.
    pub notes: Vec<String>,
}
