//! Joins the configuration that was given on its own with the plans and errors that it explains.

use std::rc::Rc;

use super::fit::{self, Misfit};
use super::inputs::{Live, SourceTexts};
use super::memo::{Identity, Memo};
use super::selection::Selection;
use crate::errors;
use crate::live::{LivePlan, LiveUnit};
use crate::model::{Address, Case, Diagnostic, Evidence, Listing, Plan, PlanForm, Unit};
use crate::sources::Sources;

/// The configuration in all inputs together.
#[derive(Default)]
pub struct GivenSources(Memo<Vec<Identity<SourceTexts>>, Option<Rc<Sources>>>);

impl GivenSources {
    pub fn of(&mut self, selection: &Selection<'_>) -> Option<&Rc<Sources>> {
        let given: Vec<_> = selection.live.iter().copied().filter(|live| live.has_configuration()).collect();
        self.0.get(given.iter().map(|live| Identity::of(&live.sources)).collect(), || sources_in(&given)).as_ref()
    }
}

pub fn sources_in(inputs: &[&Live]) -> Option<Rc<Sources>> {
    let mut files = Listing::default();
    inputs.iter().for_each(|live| files.append(live.files.clone()));
    let texts = inputs.iter().flat_map(|live| live.sources.iter().cloned());
    (!inputs.is_empty()).then(|| Rc::new(Sources::new(texts).with_files(files)))
}

/// One unit's plans with the sources as their configuration.
#[derive(Default)]
pub struct Attached {
    /// A and B.
    pub plans: [Option<Rc<LivePlan>>; 2],
    /// For errors without a plan: a fragment without changes, which only carries the configuration.
    pub stand_in: Option<Rc<LivePlan>>,
    /// Where the sources do not fit.
    pub notes: Vec<String>,
    /// The files that would have been used, and do not parse.
    pub gaps: Vec<String>,
    /// Why the sources are used for no plan.
    pub misfit: Option<Misfit>,
}

#[derive(Default)]
pub struct Attacher(Memo<Key, Attached>);

#[derive(PartialEq)]
struct Key {
    plans: [Option<Identity<LivePlan>>; 2],
    sources: Option<Identity<Sources>>,
    blamed: Vec<Address>,
    has_errors: bool,
    errors: Vec<Diagnostic>,
}

impl Attacher {
    pub fn latest(&self) -> Option<&Attached> {
        self.0.latest()
    }

    pub fn attach(&mut self, unit: &LiveUnit, case: &Case<'_>, sources: Option<&Rc<Sources>>) -> &Attached {
        let others = errors::addresses(&case.other_errors, sources.map(|it| &**it));
        let blamed: Vec<_> = case.diagnostics.iter().map(|error| &error.address).chain(&others).collect();
        let key = Key {
            plans: unit.plans.each_ref().map(|live| live.as_ref().map(Identity::of)),
            sources: sources.map(Identity::of),
            blamed: blamed.iter().copied().cloned().collect(),
            has_errors: case.has_errors(),
            errors: case.diagnostics.iter().copied().filter(|_| sources.is_some()).cloned().collect(),
        };
        self.0.get(key, || match sources {
            Some(sources) => attached(unit, &blamed, case, sources),
            None => Attached { plans: unit.plans.clone(), ..Attached::default() },
        })
    }
}

fn attached(unit: &LiveUnit, blamed: &[&Address], case: &Case<'_>, sources: &Rc<Sources>) -> Attached {
    let (mut notes, mut gaps, mut misfits) = (Vec::new(), Vec::new(), Vec::new());
    let mut attach = |live: &Rc<LivePlan>| {
        // A binary plan holds the very sources that it was made from.
        if live.plan().binary.is_some() {
            let mut plan = live.plan().clone();
            plan.configuration.files = sources.files_beside(&plan, unit.unit.as_ref().map(Unit::as_str));
            misfits.push(sources.are_other_than_those_of(&plan).then_some(Misfit::NeedlessSources));
            return live.combined(plan, &[]);
        }
        let (plan, remarks) = sources.attach(live.plan(), blamed, unit.unit.as_ref().map(Unit::as_str));
        gaps.extend(plan.configuration.sources.iter().flat_map(|used| used.notes_about(&plan, blamed)));
        // The errors are about the first plan.
        let misfit = fit::sources::judge(live.plan(), &plan, if misfits.is_empty() { &case.diagnostics } else { &[] });
        let is_believed = misfit.is_none();
        misfits.push(misfit);
        notes.extend(remarks.into_iter().filter(|_| is_believed));
        if is_believed { live.combined(plan, &[]) } else { Rc::clone(live) }
    };
    let plans = unit.plans.each_ref().map(|live| live.as_ref().map(&mut attach));
    let stand_in = (plans.iter().all(Option::is_none) && case.has_errors()).then(|| {
        let nothing = Plan { form: PlanForm::Fragment, ..Plan::default() };
        attach(&LivePlan::all_in(&Rc::new(Evidence { plans: vec![nothing], ..Evidence::default() }))[0])
    });
    // Sources that were mended after the failure are those of plan B, which is as it should be.
    let misfit = misfits.iter().all(Option::is_some).then(|| misfits.into_iter().flatten().next()).flatten();
    notes.extend(misfit.as_ref().and_then(Misfit::note));
    Attached { plans, stand_in, notes, gaps, misfit }
}
