//! Reading ahead through the lines that belong together.

use std::cell::Cell;

use super::{Frame, Lines};

/// How many lines in a row may be someone else's before a block counts as ended.
const MAX_FOREIGN_LINES: usize = 500;

/// How many more bytes may be read ahead. It keeps the work linear in the input, whatever the input.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn for_input(len: usize) -> Self {
        Self(Cell::new(len.saturating_mul(12).saturating_add(32 << 20)))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    fn spend(&self, bytes: usize) {
        self.0.set(self.0.get().saturating_sub(bytes));
    }
}

/// The lines after a cue that have its frame, without that frame.
#[derive(Clone)]
pub struct Block<'a> {
    pub frame: Frame,
    ahead: Lines<'a>,
    /// Where the search for cues goes on.
    resume: Lines<'a>,
    has_left_lines: bool,
    budget: &'a Budget,
}

impl<'a> Block<'a> {
    pub fn new(frame: Frame, after: Lines<'a>, budget: &'a Budget) -> Self {
        Self { frame, ahead: after.clone(), resume: after, has_left_lines: false, budget }
    }

    /// This block with only as much of its frame as the next line has; `None` if that changes nothing.
    pub fn loosened(&self) -> Option<Self> {
        let mut ahead = self.ahead.clone();
        let next = ahead.by_ref().take(3).find(|line| !line.trim().is_empty());
        self.budget.spend(self.ahead.remaining() - ahead.remaining());
        Some(Self { frame: self.frame.shared_with(&next?)?, ..self.clone() })
    }

    /// The lines so far need no search for cues, unless one among them was left to others.
    pub fn take_lines(&mut self) {
        if !self.has_left_lines {
            self.resume = self.ahead.clone();
        }
    }

    /// The last line is not this block's after all.
    pub fn leave_line(&mut self) {
        self.has_left_lines = true;
    }

    pub fn resume(&self) -> Lines<'a> {
        self.resume.clone()
    }

    pub fn next_line(&mut self) -> Option<String> {
        for skipped in 0..MAX_FOREIGN_LINES {
            let before = self.ahead.remaining();
            let line = self.ahead.next().filter(|_| !self.budget.is_spent())?;
            self.budget.spend(before - self.ahead.remaining() + 32);
            match self.frame.strip(&line) {
                // Copying from a CI system's page puts each line's number on a line of its own.
                Some(content) if !content.is_empty() && content.bytes().all(|byte| byte.is_ascii_digit()) => {}
                Some(content) => return Some(content.into_owned()),
                None if skipped == 0 && self.frame.is_overflow(&line) => return Some(line.into_owned()),
                None => self.leave_line(),
            }
        }
        None
    }
}
