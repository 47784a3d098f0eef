//! Plan text, from Terraform 0.12 on: whole, in fragments, or of several configurations at once.

mod body;
mod collect;
mod draft;
mod header;
mod heredoc;
mod literal;
mod row;
mod sides;

use self::body::Body;
use self::draft::{Draft, Section};
use self::header::Header;
use self::row::{Row, Sign};
use super::cue::Landmark;
use super::frame::Block;
use super::log::Context;
use super::{message, progress};
use crate::model::{Action, Change, Engine, Evidence, PlanForm};

/// How many configurations may print their plans at the same time.
const MAX_OPEN_UNITS: usize = 256;
/// The notes between a header and its body, an import's identity among them.
const MAX_NOTE_LINES: usize = 40;

/// The plans in a text, as far as it has been read.
#[derive(Default)]
pub struct PlanText {
    drafts: Vec<Draft>,
    /// The project that the last heading named, for plans whose lines name no unit.
    project: String,
    /// The unit of the first error.
    failed_unit: Option<String>,
    /// How many hidden list elements have been given a place.
    placeholders: usize,
}

impl PlanText {
    /// Reads the change whose header has its verb at `at`. False if the line is no header.
    pub fn header(&mut self, context: &mut Context<'_, '_>, at: usize) -> bool {
        let Some(subject) = progress::subject(&context.line[..at]) else { return false };
        let Some(mut header) = Header::parse(&subject, &context.line[at + 1..]) else { return false };
        let prefix = subject.prefix.trim_end();
        // Markdown takes the `#` for a heading, and some tools double it.
        let (is_marked, prefix) = (prefix.ends_with('#'), prefix.trim_end_matches(['#', '\\']));
        let start = context.block(prefix.len());
        let opened = [Some(start.clone()), start.loosened()].into_iter().flatten().find_map(|mut block| {
            let opening = read_notes(&mut header, &mut block)?;
            Some((opening, block))
        });
        let body = opened.map(|(opening, mut block)| {
            header.take_symbol(Row::of(&opening).symbol);
            let body = body::resource(&opening, &mut block, &mut self.placeholders);
            context.resume_after(&block);
            body
        });
        if body.is_none() && !is_marked {
            return false;
        }
        let (section, change) = header.into_change(body.unwrap_or_else(Body::hidden));
        self.add(start.frame.unit(), section, change);
        true
    }

    /// Reads a body that has no header. Its address then lacks the module and the key.
    pub fn body(&mut self, context: &mut Context<'_, '_>, at: usize) {
        let line = context.line;
        let before = line[..at].trim_end();
        let prefix = before.trim_end_matches(['+', '-', '/', '~', '!', '<', '=']);
        let opening = &line[prefix.len()..];
        if before.len() == prefix.len() || !line.trim_end().ends_with('{') || opening.len() > 512 {
            return;
        }
        let row = Row::of(opening);
        let Some(address) = message::block_address(row.text) else { return };
        let mut header = Header::of(address, Action::Update);
        header.take_symbol(row.symbol);
        let mut block = context.block(prefix.len());
        let body = body::resource(opening, &mut block, &mut self.placeholders);
        // A diff of a `.tf` file has `+ resource` and `- resource` too.
        if body.has_arrows || body.after.has_unknown() || !matches!(row.sign, Sign::Added | Sign::Removed) {
            context.resume_after(&block);
            let (section, change) = header.into_change(body);
            self.add(block.frame.unit(), section, change);
        }
    }

    pub fn landmark(&mut self, context: &mut Context<'_, '_>, at: usize, landmark: Landmark) {
        let (before, text) = context.line.split_at(at);
        let engine = [Engine::Terraform, Engine::OpenTofu].into_iter().find(|engine| before.ends_with(engine.name()));
        let mut block = context.block(before.len() - engine.map_or(0, |engine| engine.name().len()));
        let unit = block.frame.unit().to_owned();
        match landmark {
            Landmark::Project if before.len() < 512 && before.contains("dir: ") => self.project = before.into(),
            Landmark::Project => {}
            Landmark::Drift => drop(self.draft(&unit, &|draft| !draft.is_blank())),
            Landmark::Actions | Landmark::FailedActions => {
                let draft =
                    self.draft(&unit, &|draft| draft.is_closed || draft.has_heading || !draft.plan.changes.is_empty());
                (draft.has_heading, draft.plan.engine) = (true, engine);
                draft.plan.errored = landmark == Landmark::FailedActions;
            }
            Landmark::Totals => {
                if let Some(totals) = draft::totals(text) {
                    // Tools repeat the totals in a summary.
                    let draft = self.draft(&unit, &|_| false);
                    draft.totals.get_or_insert(totals);
                    draft.is_closed = true;
                }
            }
            Landmark::Outputs => {
                let outputs = body::outputs(&mut block, &mut self.placeholders);
                context.resume_after(&block);
                self.draft(&unit, &|draft| !draft.plan.outputs.is_empty()).plan.outputs = outputs;
            }
            Landmark::NoChanges => self.draft(&unit, &|draft| draft.is_closed || !draft.plan.changes.is_empty()).end(),
            Landmark::RefreshOnly => self.draft(&unit, &|_| false).end_as_refresh(),
            Landmark::End => self.draft(&unit, &|_| false).end(),
            Landmark::Partial => self.draft(&unit, &|_| false).plan.incomplete = true,
        }
    }

    pub fn streamed(&mut self, change: Change, is_drift: bool) {
        // The stream lists a deposed object under the address of the current one, so an address may come twice.
        let draft = self.draft("", &|draft| draft.is_closed);
        draft.plan.form = PlanForm::Stream;
        draft.add_streamed(if is_drift { Section::Drift } else { Section::Changes }, change);
    }

    pub fn streamed_output(&mut self, output: Change) {
        self.draft("", &|_| false).plan.outputs.push(output);
    }

    pub fn end_stream(&mut self) {
        let draft = self.draft("", &|draft| draft.is_closed);
        draft.plan.form = PlanForm::Stream;
        draft.end();
    }

    pub fn failed_in(&mut self, unit: &str) {
        self.failed_unit.get_or_insert_with(|| if unit.is_empty() { self.project.clone() } else { unit.into() });
    }

    pub fn finish(self, evidence: &mut Evidence) {
        collect::plans(self.drafts, self.failed_unit.as_deref(), evidence);
    }

    fn add(&mut self, unit: &str, section: Section, change: Change) {
        self.draft(unit, &|draft| draft.is_closed || draft.has(section, &change)).add(section, change);
    }

    /// The unit's latest plan, or a new one if that `is_over`.
    fn draft(&mut self, unit: &str, is_over: &dyn Fn(&Draft) -> bool) -> &mut Draft {
        let unit = if unit.is_empty() { &self.project } else { unit };
        let recent = self.drafts.len().saturating_sub(MAX_OPEN_UNITS);
        let latest = self.drafts[recent..].iter().rposition(|draft| draft.unit == unit).map(|at| recent + at);
        let at = latest.filter(|at| !is_over(&self.drafts[*at])).unwrap_or_else(|| {
            self.drafts.push(Draft::of(unit));
            self.drafts.len() - 1
        });
        &mut self.drafts[at]
    }
}

/// Reads the notes under a header, and returns the line that opens the body.
fn read_notes(header: &mut Header, block: &mut Block<'_>) -> Option<String> {
    for _ in 0..MAX_NOTE_LINES {
        let line = block.next_line()?;
        let text = Row::of(&line).text;
        if row::opens_resource(text) {
            block.take_lines();
            return Some(line);
        }
        let note = text.trim_start_matches(['#', ' ']);
        if header::is_header(text) || !(text.is_empty() || text.starts_with('#') || note.starts_with('(')) {
            return None;
        }
        header.take_note(note);
    }
    None
}
