//! An input that arrives in chunks, as a browser hands over a file.

use super::inputs::Loaded;
use crate::input::{self, Content, PlannedValuesFilter};

pub struct Arrival {
    filter: PlannedValuesFilter,
    content: Content,
    name: Option<String>,
}

impl Arrival {
    /// Keeps no more of a plan than is needed.
    pub fn filtered(size: usize) -> Self {
        Self { filter: PlannedValuesFilter::default(), content: Content::with_capacity(size), name: None }
    }

    pub fn whole(size: usize) -> Self {
        Self { filter: PlannedValuesFilter::Idle, ..Self::filtered(size) }
    }

    /// `name` is a path with forward slashes.
    #[must_use]
    pub fn named(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    pub fn append(&mut self, chunk: &[u8]) {
        for part in self.filter.keep(chunk) {
            self.content.append(part);
        }
    }

    /// `None` if what was dropped may have mattered: an error names a column, and a repeat is found by its text.
    pub(super) fn read(self) -> Option<Loaded> {
        let loaded = Loaded::new(input::read_named(self.name.as_deref(), self.content));
        let is_sound = matches!(&loaded, Loaded::Evidence(live) if live.plans.len() == 1 && live.left_out.is_none());
        (is_sound || !self.filter.has_dropped()).then_some(loaded)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = r#"{"format_version":"1.2","planned_values":{"root_module":{}},"resource_changes":[]}"#;

    fn is_read(mut arrival: Arrival, text: &str) -> bool {
        text.as_bytes().chunks(50).for_each(|chunk| arrival.append(chunk));
        arrival.read().is_some()
    }

    #[test]
    fn all_but_one_sound_plan_is_asked_for_again() {
        assert!(is_read(Arrival::filtered(0), PLAN));
        let damaged = PLAN.replace("[]", "[oops]");
        for text in [&PLAN[..50], &damaged, &[PLAN, PLAN].join("\n"), &[&damaged, PLAN].join("\n")] {
            assert!(!is_read(Arrival::filtered(0), text), "{text}");
            assert!(is_read(Arrival::whole(0), text), "{text}");
        }
    }
}
