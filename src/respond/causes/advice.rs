//! What to do about a cause, and the `moved` blocks as they are pasted.

use std::collections::BTreeMap;

use crate::catalogue::{CausePattern, cause_patterns};
use crate::explain::{block_of, phrase};
use crate::hash::HashSet;
use crate::model::WhyKind;
use crate::model::quote::visible;
use crate::protocol::{CauseAdvice, PatternCard, Snippet, Step};
use crate::respond::Responder;
use crate::respond::words::{prose, say};
use crate::why::{Advice, MovedBlock};

pub(super) fn card(advice: &Advice) -> CauseAdvice {
    let pattern = cause_patterns().iter().find(|pattern| pattern.id == advice.pattern);
    // A block in a module's source holds for all instances of the module, so it is given once.
    let (mut by_module, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::default());
    for MovedBlock { from, to, module } in &advice.moved {
        let prefix = module.as_ref().map(|module| format!("{module}.")).unwrap_or_default();
        let [from, to] = [from, to].map(|end| end.as_str().strip_prefix(&prefix).unwrap_or(end.as_str()));
        let module = module.as_ref().map(block_of);
        if seen.insert((module.clone(), from, to)) {
            by_module.entry(module).or_default().push(block(from, to));
        }
    }
    let mut steps = Vec::new();
    for (module, blocks) in by_module {
        let place =
            module.map_or_else(|| phrase!("In the root module:"), |it| phrase!("In the source of {}:", it.as_str()));
        let text = if steps.is_empty() { advice.text.clone() + phrase!(" ") + place } else { place };
        steps.push(Step { text: say(&text), code: Some(hcl(&blocks.join("\n\n"))) });
    }
    steps.extend(steps.is_empty().then(|| Step { text: say(&advice.text), code: None }));
    CauseAdvice { pattern: pattern.map(|pattern| (pattern.id.into(), pattern.title.into())), steps }
}

fn block(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {}\n  to   = {}\n}}", visible(from), visible(to))
}

fn hcl(text: &str) -> Snippet {
    Snippet { language: "hcl".into(), text: text.into() }
}

impl Responder {
    /// The `moved` blocks for the renames of the latest plan, as a file for the root module.
    pub fn moved_file(&self) -> String {
        let Some(section) = self.latest_plan() else { return String::new() };
        let outlines = self.report.cause_outlines(section).iter().enumerate();
        let renames = outlines.filter(|(_, outline)| outline.kind == Some(WhyKind::Renamed));
        let mut by_unit = BTreeMap::<_, Vec<_>>::new();
        for cause in renames.filter_map(|(index, _)| self.report.cause(section, index)) {
            let blocks = cause.advice.iter().flat_map(|advice| &advice.moved);
            let unit = cause.unit.as_ref().map(|unit| format!("# In the unit {}\n", visible(unit.as_str())));
            by_unit.entry(unit).or_default().extend(blocks.map(|it| block(it.from.as_str(), it.to.as_str()) + "\n"));
        }
        let pieces: Vec<_> = by_unit
            .into_iter()
            .filter(|(_, blocks)| !blocks.is_empty())
            .flat_map(|(unit, blocks)| unit.into_iter().chain(blocks))
            .collect();
        pieces.join("\n")
    }
}

/// The kinds of needless change, for the catalogue's pages.
pub fn pattern_cards() -> impl Iterator<Item = PatternCard> {
    cause_patterns().iter().map(|CausePattern { id, title, summary, in_plan, remedies }| PatternCard {
        id: (*id).into(),
        title: (*title).into(),
        summary: prose(summary),
        in_error: Vec::new(),
        in_plan: prose(in_plan),
        blame: None,
        rerun: None,
        unblock: Vec::new(),
        prevent: remedies.iter().map(|(text, code)| Step { text: prose(text), code: code.map(hcl) }).collect(),
    })
}
