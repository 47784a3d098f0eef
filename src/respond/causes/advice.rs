//! What to do about a cause, and the `moved` blocks as they are pasted.

use std::collections::BTreeMap;

use crate::advice::Tool;
use crate::catalogue::{CausePattern, cause_patterns};
use crate::hash::HashSet;
use crate::model::instances::block_of;
use crate::model::quote::visible;
use crate::model::{Runner, Unit, WhyKind};
use crate::phrase::{Phrase, phrase};
use crate::protocol::{CauseAdvice, PatternCard, Snippet, Step};
use crate::redact::{is_masked, may_be_stand_in};
use crate::respond::Responder;
use crate::respond::words::{prose, say};
use crate::why::{Advice, MovedBlock, has_moved_blocks};

impl Responder {
    pub(super) fn advice_card(&self, advice: &Advice, unit: Option<&Unit>) -> CauseAdvice {
        let pattern = cause_patterns().iter().find(|pattern| pattern.id == advice.pattern);
        let (exact, masked): (Vec<_>, Vec<_>) = advice.moved.iter().partition(|block| self.is_exact(block));
        let mut steps = if self.needs_commands(advice) { self.commands(&exact, unit) } else { blocks(&exact) };
        steps.extend(masked.iter().map(|block| (by_hand(block), None)));
        match steps.first_mut() {
            Some((text, _)) => *text = advice.text.clone() + phrase!(" ") + text.clone(),
            None => steps.push((advice.text.clone(), None)),
        }
        CauseAdvice {
            source: None,
            pattern: pattern.map(|pattern| (pattern.id.into(), pattern.title.into())),
            steps: steps.into_iter().map(|(text, code)| Step { text: say(&text), code }).collect(),
        }
    }

    /// A masked key or a stand-in would move the object to an address that does not exist.
    fn is_exact(&self, block: &MovedBlock) -> bool {
        let is_altered = |end: &str| is_masked(end) || self.report.has_stand_ins() && may_be_stand_in(end);
        !is_altered(block.from.as_str()) && !is_altered(block.to.as_str())
    }

    /// The release may be known from another input than the plan.
    fn needs_commands(&self, advice: &Advice) -> bool {
        advice.by_command || self.report.versions().engine().is_some_and(|release| !has_moved_blocks(release))
    }

    fn tool<'a>(&self, unit: Option<&'a Unit>) -> Tool<'a> {
        let terragrunt = (self.report.runner() == Some(Runner::Terragrunt)).then(|| unit.map_or("", Unit::as_str));
        Tool { engine: self.report.engine(), terragrunt, shell: self.shell }
    }

    fn commands(&self, moves: &[&MovedBlock], unit: Option<&Unit>) -> Vec<(Phrase, Option<Snippet>)> {
        let tool = self.tool(unit);
        let (mut lines, mut unwritten) = (Vec::new(), Vec::new());
        for block in moves {
            match tool.state_mv(&block.from, &block.to) {
                Some(line) => lines.push(line),
                None => unwritten.push((by_hand(block), None)),
            }
        }
        let text = phrase!("This release of the engine cannot do that with a `moved` block. Run this, and plan again:");
        let code = Snippet { language: "shell".into(), text: lines.join("\n") };
        (!lines.is_empty()).then_some((text, Some(code))).into_iter().chain(unwritten).collect()
    }

    /// The `moved` blocks for the renames of the latest plan, as a file for the root module.
    ///
    /// A move that cannot be written as a block is a comment.
    pub fn moved_file(&self) -> String {
        let Some(section) = self.latest_plan() else { return String::new() };
        let outlines = self.report.cause_outlines(section).iter().enumerate();
        let renames = outlines.filter(|(_, outline)| outline.kind == Some(WhyKind::Renamed));
        let mut by_unit = BTreeMap::<_, Vec<_>>::new();
        for cause in renames.filter_map(|(index, _)| self.report.cause(section, index)) {
            let unit = cause.unit.as_ref().map(|unit| format!("# In the unit {}\n", visible(unit.as_str())));
            let pieces = cause.advice.iter().flat_map(|advice| advice.moved.iter().map(move |it| (advice, it)));
            let pieces = pieces.map(|(advice, it)| self.moved_piece(advice, it, cause.unit.as_ref()) + "\n");
            by_unit.entry(unit).or_default().extend(pieces);
        }
        let pieces: Vec<_> = by_unit
            .into_iter()
            .filter(|(_, blocks)| !blocks.is_empty())
            .flat_map(|(unit, blocks)| unit.into_iter().chain(blocks))
            .collect();
        pieces.join("\n")
    }

    fn moved_piece(&self, advice: &Advice, moved: &MovedBlock, unit: Option<&Unit>) -> String {
        let MovedBlock { from, to, .. } = moved;
        let written = if self.needs_commands(advice) {
            self.tool(unit).state_mv(from, to).map(|line| format!("# This release refuses a block here. Run: {line}"))
        } else {
            Some(block(from.as_str(), to.as_str()))
        };
        written.filter(|_| self.is_exact(moved)).unwrap_or_else(|| {
            format!(
                "# Write this move by hand, with the real key: {} to {}",
                visible(from.as_str()),
                visible(to.as_str())
            )
        })
    }
}

fn by_hand(block: &MovedBlock) -> Phrase {
    phrase!("Write the move from {} to {} by hand, because the real key cannot be shown.", block.from, block.to)
}

fn blocks(moves: &[&MovedBlock]) -> Vec<(Phrase, Option<Snippet>)> {
    // A block in a module's source holds for all instances of the module, so it is given once.
    let (mut by_module, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::default());
    for MovedBlock { from, to, module } in moves {
        let prefix = module.as_ref().map(|module| format!("{module}.")).unwrap_or_default();
        let [from, to] = [from, to].map(|end| end.as_str().strip_prefix(&prefix).unwrap_or(end.as_str()));
        let module = module.as_ref().map(block_of);
        if seen.insert((module.clone(), from, to)) {
            by_module.entry(module).or_default().push(block(from, to));
        }
    }
    let step = |(module, blocks): (Option<String>, Vec<String>)| {
        let place =
            module.map_or_else(|| phrase!("In the root module:"), |it| phrase!("In the source of {}:", it.as_str()));
        (place, Some(hcl(&blocks.join("\n\n"))))
    };
    by_module.into_iter().map(step).collect()
}

fn block(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {}\n  to   = {}\n}}", visible(from), visible(to))
}

fn hcl(text: &str) -> Snippet {
    Snippet { language: "hcl".into(), text: text.into() }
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
        prevent: remedies
            .iter()
            .map(|it| Step { text: prose(it.text), code: it.code().map(|(_, code)| hcl(code)) })
            .collect(),
    })
}
