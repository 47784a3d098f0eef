//! The engine as the judge: each argument and output of a real plan is worked out, and held against the plan.
//!
//! `PLANDIFF_PLANS=DIR cargo test --lib real_plans -- --nocapture` prints the same for every `tfplan` below `DIR`.

use std::fmt::Write;
use std::path::Path;
use std::rc::Rc;

use walkdir::WalkDir;

use crate::eval::{Evaluator, Relation, Value, World};
use crate::input::{self, Input};
use crate::model::{self, Action, Address, Files, Listing, Plan};

#[derive(Default)]
struct Tally {
    arguments: usize,
    undetermined: usize,
    lines: String,
}

impl Tally {
    fn add(
        &mut self,
        address: &Address,
        arguments: &Value,
        object: &model::Value,
        is_ignored: &dyn Fn(&model::Path) -> bool,
    ) {
        self.arguments += arguments.length().unwrap_or(0);
        self.undetermined += arguments.entries().into_iter().flatten().filter(|it| it.1.has_undetermined()).count();
        for mismatch in arguments.mismatches(object).into_iter().filter(|it| !is_ignored(&it.path)) {
            let held = object.extract(&mismatch.path).unwrap_or_default().to_json();
            let detail = match mismatch.argument.obstacle() {
                Some(obstacle) if mismatch.relation == Relation::Undetermined => obstacle.to_string(),
                _ => format!("{:.70} against {held:.70}", mismatch.argument.to_plain().to_json()),
            };
            writeln!(self.lines, "  {:?} {address}{}: {detail}", mismatch.relation, mismatch.path).unwrap();
        }
    }

    fn add_plan(&mut self, plan: &Rc<Plan>) {
        let evaluator = Evaluator::new(Rc::clone(plan), World::Planned);
        for change in plan.changes.iter().filter(|it| !matches!(it.action, Action::Delete | Action::Forget)) {
            let (address, block) = (&change.address, plan.configuration.resource(&change.address).unwrap());
            self.add(address, &evaluator.arguments(address).unwrap(), change.after(), &|path| block.ignores(path));
        }
        for change in plan.outputs.iter().filter(|it| it.action != Action::Delete) {
            let value = Value::object([("value".into(), evaluator.named("", change.address.as_str()).unwrap())]);
            let planned = model::Value::object(model::ObjectKind::Attributes, [("value", change.after().clone())]);
            self.add(&change.address, &value, &planned, &|_| false);
        }
        assert_eq!(evaluator.limits.to_set(), [].into());
    }
}

/// The binary plan, with the files beside it or in `src` beside it.
fn read(path: &Path) -> Option<Rc<Plan>> {
    let Ok(Input::Evidence(reading)) = input::read(std::fs::read(path).unwrap()) else { return None };
    let mut plan = reading.merged().plans.remove(0);
    let folder = Some(path.with_file_name("src")).filter(|it| it.is_dir()).unwrap_or_else(|| path.with_file_name(""));
    let mut listing = Listing::default();
    for file in WalkDir::new(&folder).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        listing
            .keep(file.path().strip_prefix(&folder).unwrap().to_str().unwrap(), &std::fs::read(file.path()).unwrap());
    }
    plan.configuration.files = Files::new(listing.into(), "", "");
    Some(plan.into())
}

fn judged(folder: &Path) -> String {
    let mut tally = Tally::default();
    for file in WalkDir::new(folder).sort_by_file_name().into_iter().flatten().filter(|it| it.file_name() == "tfplan") {
        let before = tally.lines.len();
        read(file.path()).iter().for_each(|plan| tally.add_plan(plan));
        if tally.lines.len() > before {
            tally.lines.insert_str(before, &format!("{}\n", file.path().strip_prefix(folder).unwrap().display()));
        }
    }
    let Tally { arguments, undetermined, lines } = tally;
    format!("{lines}{} of {arguments} arguments and outputs are worked out.", arguments - undetermined)
}

/// Each line of the snapshot is a file that a fixture lacks, or the provider's own doing.
#[test]
fn real_plans_hold_what_their_sources_give() {
    if let Some(folder) = std::env::var_os("PLANDIFF_PLANS") {
        println!("{}", judged(Path::new(&folder)));
    }
    insta::assert_snapshot!(judged(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")));
}
