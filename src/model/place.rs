//! Places in the files of a configuration.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

/// One `.tf`, `.tofu` or `.tf.json` file.
#[derive(PartialEq, Eq)]
pub struct SourceFile {
    /// With forward slashes. Empty for text that was pasted.
    pub path: String,
    pub text: String,
    line_starts: OnceCell<Vec<usize>>,
}

impl SourceFile {
    pub fn new(path: String, text: String) -> Rc<Self> {
        Rc::new(Self { path, text, line_starts: OnceCell::new() })
    }

    /// Lines count from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        let starts = self.line_starts.get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at + 1).collect());
        starts.partition_point(|&start| start <= offset) + 1
    }
}

/// A block or an expression in its file. Its text may hold secrets.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub file: Rc<SourceFile>,
    pub bytes: Range<usize>,
}

impl Place {
    pub fn line(&self) -> usize {
        self.file.line_at(self.bytes.start)
    }

    pub fn last_line(&self) -> usize {
        self.file.line_at(self.bytes.end.saturating_sub(1).max(self.bytes.start))
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.path, self.line())
    }
}
