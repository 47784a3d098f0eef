//! Questions to the plans behind a report. Whatever is computed from a secret is masked with it.

use std::rc::Rc;

use super::Reader;
use crate::ask::{Answer, Asker, Shown};
use crate::eval::{Holder, Screen};
use crate::live::LivePlan;
use crate::model::{Action, Address, Change, Path, Plan, Value, Values};
use crate::protocol::{Question, Subject};
use crate::redact::{Redact, Redactor, Safe};
use crate::report::{Entry, EntryId, Part, Section};

/// Where an answer goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    OwnScreen,
    Export,
}

impl Reader {
    pub fn answer(&self, question: &Question, audience: Audience) -> Safe<Answer> {
        let answer = self.asker(question, audience).map(|asker| match &question.subject {
            Subject::Expression { text, module } => asker.expression(text, module),
            Subject::Named { name, path, feeds_secret } => {
                asker.named(&Address::new(name), &Path::parse_prefix(path).0, *feeds_secret)
            }
            Subject::Row(path) => match self.asked_entry(question) {
                Some(entry) => asker.named(entry.address(), &Path::parse(path).unwrap_or_default(), false),
                None => Answer::none("The plan has no such resource."),
            },
        });
        redacted(&self.redactor, audience, answer.unwrap_or_else(Answer::none))
    }

    /// The module instances that an expression can be asked in.
    pub fn modules(&self, question: &Question) -> Safe<Vec<Address>> {
        self.redactor.redact(self.asker(question, Audience::OwnScreen).map(|asker| asker.modules()).unwrap_or_default())
    }

    /// Whether an item's right side is planned from a configuration that is at hand.
    pub fn can_trace(&self, id: EntryId) -> bool {
        let is_planned = |entry: Entry<'_>| {
            let plan = id.section.plan_position().and_then(|side| self.live_plan(entry.unit(), side));
            let has_configuration = plan.is_some_and(|live| {
                live.plan()
                    .configuration
                    .module_of(entry.address())
                    .is_some_and(|it| !it.resources.is_empty() || !it.outputs.is_empty())
            });
            has_configuration && entry.deposed().is_none() && matches!(entry.part(), Part::Resources | Part::Outputs)
        };
        self.report.entry(id).is_some_and(is_planned)
    }

    fn asked_entry(&self, question: &Question) -> Option<Entry<'_>> {
        self.report.entry(EntryId { section: question.section, index: question.entry? })
    }

    fn asker(&self, question: &Question, audience: Audience) -> Result<Asker, &'static str> {
        let (plan, redactor) = (Rc::new(self.asked_plan(question)?.plan().clone()), self.redactor.clone());
        let changes = Rc::clone(&plan);
        Ok(Asker::new(
            plan,
            Screen::new(move |holder, value| match holder {
                Holder::Name(name) => {
                    redacted(&redactor, audience, Shown { name: name.into(), value }).into_inner().value
                }
                Holder::Resource(address) => {
                    redacted(&redactor, audience, as_change(&changes, address, value)).after().clone()
                }
            }),
        ))
    }

    /// That of the entry's unit. A comparison is asked about plan B.
    fn asked_plan(&self, question: &Question) -> Result<&Rc<LivePlan>, &'static str> {
        let units = self.live.as_ref().ok_or("A shared report holds no configuration. Give the plan itself.")?;
        let (side, entry) = (usize::from(question.section != Section::PlanA), self.asked_entry(question));
        let units = units.iter().filter(|unit| entry.as_ref().is_none_or(|entry| entry.unit() == unit.unit.as_ref()));
        let mut plans = units.filter_map(|unit| unit.plans[side].as_ref());
        let plan = plans.next().ok_or("These inputs hold no plan.")?;
        plans.next().map_or(Ok(plan), |_| Err("These inputs hold the plans of several units. Choose one of them."))
    }
}

fn redacted<T: Redact>(redactor: &Redactor, audience: Audience, data: T) -> Safe<T> {
    if audience == Audience::Export { redactor.redact_for_export(data) } else { redactor.redact(data) }
}

/// A resource's type and its former values tell more of what is secret in it.
fn as_change(plan: &Plan, address: &Address, planned: Value) -> Change {
    let before = plan.change(address).map(|change| change.values.peek_before()).unwrap_or_default();
    Change::new(address.clone(), Action::Update, Values::new(before, planned))
}
