//! The badges of a table, arranged like its rows.

use crate::hash::HashMap;
use crate::json::MAX_DEPTH;
use crate::model::Step;
use crate::protocol::Badge;

#[derive(Default)]
pub struct Marks {
    badges: Vec<Badge>,
    /// The row that the user was led to is here or below.
    pub leads_to_focus: bool,
    /// Something here or below must be seen whatever else would fold it.
    pub is_pinned: bool,
    below: HashMap<Step, Self>,
}

impl Marks {
    pub fn add(&mut self, path: &[Step], badge: Badge) {
        // A replacement breaks a rule on every computed attribute, and those are better folded.
        let pins = !matches!(badge, Badge::Violation { .. });
        let badges = &mut self.along(path, &|marks| marks.is_pinned |= pins).badges;
        if !badges.contains(&badge) {
            badges.push(badge);
        }
    }

    pub fn focus(&mut self, path: &[Step]) {
        self.along(path, &|marks| (marks.is_pinned, marks.leads_to_focus) = (true, true));
    }

    fn along(&mut self, path: &[Step], visit: &dyn Fn(&mut Self)) -> &mut Self {
        // No value nests deeper, and a longer path would only deepen the recursion over these.
        path.iter().take(MAX_DEPTH).fold(self, |marks, step| {
            let below = marks.below.entry(step.clone()).or_default();
            visit(below);
            below
        })
    }

    pub fn below(&self, step: &Step) -> Option<&Self> {
        self.below.get(step)
    }

    pub fn badges(&self) -> &[Badge] {
        &self.badges
    }

    /// For a row that stands for all that is inside it.
    pub fn all_badges(&self) -> Vec<Badge> {
        let mut below: Vec<_> = self.below.iter().collect();
        below.sort_by_key(|(step, _)| step.to_string());
        let mut all = self.badges.clone();
        for badge in below.into_iter().flat_map(|(_, marks)| marks.all_badges()) {
            if !all.contains(&badge) {
                all.push(badge);
            }
        }
        all
    }

    pub fn forces_replacement(&self) -> bool {
        self.badges.contains(&Badge::ForcesReplacement) || self.below.values().any(Self::forces_replacement)
    }
}
