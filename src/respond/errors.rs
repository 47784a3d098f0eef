//! Other errors as cards: one for each cause.

use super::Responder;
use super::source::source_lines;
use super::words::{prose, say, shorten};
use crate::advice::{ErrorStep, Setting, Tool, error_step};
use crate::catalogue::{self, ErrorFamily, Recipe};
use crate::errors::{Diagnosis, Order, Remedy, distinct};
use crate::explain::Link;
use crate::hash::HashMap;
use crate::model::quote::{visible, visible_line};
use crate::model::{Engine, Runner, Snippet, Unit};
use crate::protocol::{self, ChainKind, ChainNode, ErrorCard, PatternCard, Section, Span, Step};
use crate::report::OtherError;

/// Of one line of an error. The report file has all of it.
const LINE_CHARS: usize = 8_000;
const VERDICT_CHARS: usize = 240;

const DOWNLOADED: &str = "The line is in a downloaded module, and `init` would undo an edit there. Change what you pass to the module, or move to a version of the module that has the edit.";

impl Responder {
    /// The errors of each cause, in the order of their first.
    pub(super) fn errors_by_cause(&self) -> Vec<Vec<&OtherError>> {
        let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::default());
        for error in self.report.other_errors() {
            // A report from before errors had causes has each on its own.
            let at = error
                .cause
                .map_or(groups.len(), |cause| *positions.entry((&error.unit, cause)).or_insert(groups.len()));
            groups.resize_with(groups.len().max(at + 1), Vec::new);
            groups[at].push(error);
        }
        groups
    }

    pub(super) fn error_card(&self, errors: &[&OtherError]) -> ErrorCard {
        let (first, nothing) = (errors[0], Diagnosis::default());
        let (family, unit) = (first.family.as_deref().and_then(catalogue::error_family), first.unit.as_ref());
        let diagnosis = first.diagnosis.as_ref().unwrap_or(&nothing);
        let terragrunt = (self.report.runner() == Some(Runner::Terragrunt)).then(|| unit.map_or("", Unit::as_str));
        let tool = Tool { engine: self.report.engine(), terragrunt, shell: self.shell };
        let remedies: Vec<_> = errors.iter().flat_map(|error| &error.diagnosis).flat_map(|it| &it.remedies).collect();
        let steps = |recipes: fn(&ErrorFamily) -> &[Recipe]| steps(family.map_or(&[], recipes), &remedies, tool);
        let (mut unblock, mut prevent) = (steps(|it| &it.unblock), steps(|it| &it.prevent));
        if family.is_some_and(|it| it.is_in_sources) && first.snippet.as_ref().is_some_and(Snippet::is_downloaded) {
            let edits = if prevent.is_empty() { &mut unblock } else { &mut prevent };
            edits.push(Step { text: prose(DOWNLOADED), code: None });
        }
        let node = |link: &Link| ChainNode {
            place: self.entry_ref(&[Section::PlanA], unit, &link.address, &link.path),
            note: say(&link.note),
            inferred: link.inferred,
            source: link.location.as_ref().map(source_lines),
        };
        let own_words = || vec![Span::Words(visible(&shorten(&first.summary, VERDICT_CHARS)))];
        ErrorCard {
            unit: unit.map(|unit| visible(unit.as_str())),
            family: family.map(|family| (family.id.into(), family.title.into())),
            verdict: first.diagnosis.as_ref().map_or_else(own_words, |it| say(&it.verdict)),
            printed: printed(first),
            more: errors[1..].iter().map(|error| in_brief(error, first)).collect(),
            chain: diagnosis.chain.iter().map(node).collect(),
            chain_kind: match diagnosis.order {
                Order::Way => ChainKind::Way,
                Order::Loop => ChainKind::Loop,
                Order::None => ChainKind::Involved,
            },
            evidence: diagnosis.evidence.iter().map(say).collect(),
            unblock,
            prevent,
        }
    }
}

/// A remedy that this release does not have is left out: nothing that a report says may become a command.
fn steps(recipes: &[Recipe], remedies: &[&Remedy], tool: Tool<'_>) -> Vec<Step> {
    let one = |id: &str| {
        let alike: Vec<_> = remedies.iter().copied().filter(|remedy| remedy.id == id).collect();
        Some(step(error_step(recipes.iter().find(|recipe| recipe.id == id)?, &alike, tool)))
    };
    distinct(remedies.iter().map(|remedy| remedy.id.as_str())).into_iter().filter_map(one).collect()
}

fn step(ErrorStep { text, code }: ErrorStep) -> Step {
    Step { text: say(&text), code: code.map(|(language, text)| protocol::Snippet { language: language.into(), text }) }
}

fn printed(error: &OtherError) -> Vec<String> {
    let mut lines = vec![format!("Error: {}", error.summary)];
    let block = error.snippet.as_ref().and_then(Snippet::resource);
    lines.extend(
        error.address.iter().filter(|it| block.as_ref() != Some(it)).map(|address| format!("  with {address},")),
    );
    match &error.snippet {
        Some(snippet) => {
            let block = if snippet.block.is_empty() { String::new() } else { format!(", in {}", snippet.block) };
            lines.push(format!("  on {}{block}:", snippet.place()));
            let numbered = |(at, code)| format!("{:>4}: {code}", snippet.line.saturating_add(at));
            lines.extend(snippet.code.lines().enumerate().map(numbered));
            lines.extend(
                snippet
                    .values
                    .iter()
                    .map(|it| format!("    │ {}", format!("{} {}", it.expression, it.statement).trim())),
            );
        }
        None => lines.extend(error.place.iter().map(|place| format!("  on {place}"))),
    }
    lines.extend(error.detail.lines().filter(|line| !line.is_empty()).map(String::from));
    lines.iter().map(|line| visible_line(&shorten(line, LINE_CHARS))).collect()
}

/// Where an error is, and what it says that the first of its card does not.
fn in_brief(error: &OtherError, first: &OtherError) -> String {
    let place = [error.address.as_ref().map(ToString::to_string), error.place.clone()];
    let place = place.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let news = [(&error.summary, &first.summary), (&error.detail, &first.detail)]
        .into_iter()
        .find(|(own, first)| own != first);
    let news = news.and_then(|(own, _)| own.lines().next()).map(|text| shorten(text, VERDICT_CHARS));
    visible(&[Some(place).filter(|place| !place.is_empty()), news].into_iter().flatten().collect::<Vec<_>>().join(": "))
}

/// Each family, as a page of the catalogue.
pub(super) fn family_cards() -> impl Iterator<Item = PatternCard> {
    let tool = Setting::of(Engine::Terraform).tool;
    let steps = move |recipes: &[Recipe]| recipes.iter().map(|recipe| step(error_step(recipe, &[], tool))).collect();
    catalogue::error_families().iter().map(move |family| PatternCard {
        id: family.id.into(),
        title: family.title.into(),
        summary: prose(family.summary),
        in_error: prose(family.in_error),
        in_plan: Vec::new(),
        blame: None,
        rerun: None,
        unblock: steps(&family.unblock),
        prevent: steps(&family.prevent),
    })
}
