//! What the errors of one apply share.

use super::known::KnownIssues;
use crate::explain::clues::apply::Apply;
use crate::explain::clues::suspects::Suspects;

pub struct Examiner<'a> {
    pub apply: &'a Apply<'a>,
    pub suspects: Suspects<'a>,
    pub known: KnownIssues<'a>,
}

impl<'a> Examiner<'a> {
    pub fn new(apply: &'a Apply<'a>) -> Self {
        Self { apply, suspects: Suspects::new(apply), known: KnownIssues::new(apply) }
    }
}
