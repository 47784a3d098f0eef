//! Random sequences of actions, held against what the page promises.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Action, Removal, Role, Source, Workspace};
use crate::protocol::InputId;

/// Stands for a file: where it came from, what the worker would find in it, and a number that no other file has.
#[derive(Debug, Clone, Copy, PartialEq)]
struct File {
    giver: Giver,
    role: Role,
    serial: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Giver {
    User,
    Example,
    Link,
}

/// An action without the details that depend on the state. The number picks an input, an example or a name.
#[derive(Debug, Clone, Copy)]
enum Step {
    Drop(Role),
    Type(Option<Role>),
    EndTyping,
    RequestExample(usize),
    ReceiveExample(usize),
    OpenLink(Role),
    LeaveLink,
    Remove(usize),
    StartOver,
    Undo,
    Swap,
    SetVersion(usize),
    Ignore,
    /// Analyses take time, so any number of other steps may come between a change and this.
    FinishAnalysis,
}

const NAMES: [&str; 2] = ["one", "two"];

fn step() -> impl Strategy<Value = Step> {
    let role = || prop::sample::select(&[Role::Plan, Role::Plan, Role::Other, Role::Unusable, Role::Report][..]);
    prop_oneof![
        4 => role().prop_map(Step::Drop),
        2 => prop::option::of(role()).prop_map(Step::Type),
        1 => Just(Step::EndTyping),
        2 => (0..2_usize).prop_map(Step::RequestExample),
        2 => (0..2_usize).prop_map(Step::ReceiveExample),
        2 => prop::sample::select(&[Role::Report, Role::Unusable][..]).prop_map(Step::OpenLink),
        1 => Just(Step::LeaveLink),
        4 => (0..4_usize).prop_map(Step::Remove),
        1 => Just(Step::StartOver),
        2 => Just(Step::Undo),
        1 => Just(Step::Swap),
        2 => (0..2_usize).prop_map(Step::SetVersion),
        2 => Just(Step::Ignore),
        6 => Just(Step::FinishAnalysis),
    ]
}

/// A workspace, and a record of what was done to it.
#[derive(Default)]
struct Trial {
    workspace: Workspace<File>,
    serial: usize,
    contents: HashMap<InputId, File>,
    /// The names of the inputs that were shown when each setting was made. Every setting has its own text.
    shown_at: HashMap<String, Vec<String>>,
}

impl Trial {
    fn after(steps: &[Step]) -> Self {
        let mut trial = Self::default();
        steps.iter().for_each(|step| trial.take(*step));
        trial
    }

    fn take(&mut self, step: Step) {
        self.serial += 1;
        let Some(action) = self.action(step) else { return };
        let before = self.workspace.clone();
        self.workspace.apply(action);
        self.check_state();
        check_transition(step, &before, &self.workspace);
    }

    fn action(&mut self, step: Step) -> Option<Action<File>> {
        let (serial, inputs) = (self.serial, self.workspace.inputs());
        let file = |giver, role| File { giver, role, serial };
        let mut setting = || {
            self.shown_at.insert(serial.to_string(), inputs.iter().map(|input| input.name.clone()).collect());
            serial.to_string()
        };
        Some(match step {
            Step::Drop(role) => Action::AddFiles(vec![(format!("file {serial}"), file(Giver::User, role))]),
            Step::Type(role) => Action::Type(role.map(|role| file(Giver::User, role))),
            Step::EndTyping => Action::EndTyping,
            Step::RequestExample(name) => Action::RequestExample(NAMES[name]),
            Step::ReceiveExample(name) => {
                let files =
                    [Role::Plan, Role::Other].map(|role| (format!("{role:?} {serial}"), file(Giver::Example, role)));
                Action::ReceiveExample(NAMES[name], files.into())
            }
            Step::OpenLink(role) => Action::OpenLink(format!("r1={serial}"), file(Giver::Link, role)),
            Step::LeaveLink => Action::LeaveLink,
            Step::Remove(position) => Action::Remove(inputs.get(position)?.id),
            Step::StartOver => Action::StartOver,
            Step::Undo => Action::Undo,
            Step::Swap => Action::Swap,
            Step::SetVersion(name) => Action::SetVersion(NAMES[name].into(), setting()),
            Step::Ignore => Action::Ignore(setting()),
            Step::FinishAnalysis => {
                Action::Recognise(inputs.iter().map(|input| (input.id, input.content.role)).collect())
            }
        })
    }

    fn check_state(&mut self) {
        let (inputs, setup) = (self.workspace.inputs(), self.workspace.setup());
        let giver = match self.workspace.source() {
            Source::Own | Source::Shared(None) => Giver::User,
            Source::Example(_) => Giver::Example,
            Source::Shared(Some(_)) => Giver::Link,
        };
        for input in inputs {
            assert_eq!(input.content.giver, giver, "inputs of two sources are mixed");
            assert_eq!(*self.contents.entry(input.id).or_insert(input.content), input.content, "an id is reused");
        }
        assert!(!inputs.is_empty() || self.workspace.source() == Source::Own, "an empty layer is open");
        assert!(!setup.swapped || inputs.iter().any(|input| input.role == Role::Plan), "a swap outlived its plans");
        for setting in setup.versions.into_iter().map(|(_, typed)| typed).chain(self.workspace.ignored_paths()) {
            let is_owned = inputs.iter().any(|input| self.shown_at[&setting].contains(&input.name));
            assert!(is_owned, "a setting outlived its inputs");
        }
    }
}

fn check_transition(step: Step, before: &Workspace<File>, after: &Workspace<File>) {
    let kept = |id| after.layers.own.input(id).is_some() || after.inputs().iter().any(|input| input.id == id);
    let mut lost = before.layers.own.inputs().iter().map(|input| input.id).filter(|id| !kept(*id));
    match step {
        Step::Remove(_) | Step::StartOver if before.layers != after.layers => {
            let mut undone = after.clone();
            undone.apply(Action::Undo);
            assert_eq!(undone.layers, before.layers, "a removal cannot be undone");
            assert!(before.layers.shared.is_none() || lost.next().is_none(), "closing a report lost an input");
        }
        Step::Type(_) => assert!(lost.all(|id| Some(id) == before.draft), "typing lost another input"),
        // Only a report file leaves the user's own inputs and comes back to them by itself.
        Step::Undo => assert!(lost.all(|id| before.layers.own.input(id).unwrap().content.role == Role::Report)),
        _ => assert_eq!(lost.next(), None, "{step:?} lost an input"),
    }
    if matches!(step, Step::Drop(_) | Step::Type(Some(_))) {
        assert_eq!((after.source(), after.awaited_example()), (Source::Own, None), "a new input is not shown");
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_input_is_lost_or_mixed_up(steps in prop::collection::vec(step(), 0..40)) {
        Trial::after(&steps);
    }

    #[test]
    fn closing_a_link_brings_back_what_it_covered(
        steps in prop::collection::vec(step(), 0..30),
        role in prop::sample::select(&[Role::Report, Role::Unusable][..]),
        close in prop::sample::select(&[Step::LeaveLink, Step::Remove(0), Step::StartOver][..]),
    ) {
        let mut trial = Trial::after(&steps);
        trial.workspace.layers.shared = None;
        let covered = trial.workspace.layers.clone();
        for step in [Step::OpenLink(role), Step::FinishAnalysis, Step::Ignore, close] {
            trial.take(step);
        }
        prop_assert_eq!(trial.workspace.layers, covered);
    }
}

#[test]
fn settings_end_with_the_plan_although_other_inputs_stay() {
    let given = [Step::Drop(Role::Plan), Step::Drop(Role::Other), Step::Drop(Role::Unusable), Step::FinishAnalysis];
    let mut trial = Trial::after(&[&given[..], &[Step::SetVersion(0), Step::Ignore, Step::Remove(1)]].concat());
    let settings = |trial: &Trial| (trial.workspace.setup().versions.len(), trial.workspace.ignored_paths().len());
    assert_eq!(settings(&trial), (1, 1));
    trial.take(Step::Undo);
    trial.take(Step::Remove(0));
    assert_eq!(settings(&trial), (0, 0));
    assert_eq!(trial.workspace.last_removal(), Some(&Removal::Input("file 1".into())));
}

#[test]
fn an_example_that_arrives_after_a_new_input_is_dropped() {
    let trial = Trial::after(&[Step::RequestExample(0), Step::Drop(Role::Other), Step::ReceiveExample(0)]);
    assert_eq!((trial.workspace.source(), trial.workspace.inputs().len()), (Source::Own, 1));
}

#[test]
fn of_two_examples_the_one_requested_last_is_shown() {
    let requests = [Step::RequestExample(0), Step::RequestExample(1)];
    for arrivals in [[0, 1], [1, 0]] {
        let trial = Trial::after(&[requests, arrivals.map(Step::ReceiveExample)].concat());
        assert_eq!(trial.workspace.source(), Source::Example("two"));
    }
}

#[test]
fn a_report_file_gives_way_to_the_next_input() {
    let mut trial = Trial::after(&[Step::Drop(Role::Report), Step::FinishAnalysis]);
    assert_eq!(trial.workspace.source(), Source::Shared(None));
    trial.take(Step::Drop(Role::Plan));
    assert_eq!(trial.workspace.inputs().len(), 1);
}
