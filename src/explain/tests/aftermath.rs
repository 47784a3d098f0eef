//! Where a failed apply left things.

use serde_json::json;

use super::harness::explained;
use super::inputs::{after_apply, change, changed, final_plan, plan};
use crate::model::Address;

fn names(addresses: &[Address]) -> Vec<&str> {
    addresses.iter().map(Address::as_str).collect()
}

fn plan_of(changes: &[(&str, &str)]) -> String {
    let side = |exists: bool, size: u8| if exists { json!({"size": size}) } else { json!(null) };
    let change = |&(address, actions): &(&str, &str)| {
        change(address, actions, side(actions != "create", 1), side(actions != "delete", 2))
    };
    plan(&changes.iter().map(change).collect::<Vec<_>>(), &[])
}

fn failed_apply() -> (String, String) {
    let plan = plan_of(&[
        ("zed_a.done", "update"),
        ("zed_a.half", "delete,create"),
        ("zed_a.new", "create"),
        ("zed_a.swapped", "create,delete"),
        ("zed_a.waiting", "delete"),
    ]);
    let progress = "zed_a.done: Modifying... [id=1]\nzed_a.done: Modifications complete after 1s [id=1]\n\
                    zed_a.half: Destroying... [id=2]\nzed_a.half: Destruction complete after 1s\n\
                    zed_a.swapped: Creating...\nzed_a.swapped: Creation complete after 1s [id=3]\n\
                    zed_a.swapped (deposed object 1a2b3c4d): Destroying... [id=4]\n\
                    zed_a.swapped: Destruction complete after 1s\nzed_a.new: Creating...\n\n";
    let problem = changed(".name", "a", "A");
    (plan, [progress, &final_plan("zed_a.half", &problem), &after_apply("zed_a.new", &problem)].concat())
}

#[test]
fn the_log_and_the_plan_tell_what_became_of_each_resource() {
    let (plan, log) = failed_apply();
    let state = explained(&[&plan, &log]).aftermath.unwrap();
    assert_eq!(names(&state.applied), ["zed_a.done", "zed_a.swapped"]);
    assert_eq!(names(&state.failed), ["zed_a.half", "zed_a.new"]);
    assert_eq!(names(&state.not_started), ["zed_a.waiting"]);
    assert_eq!(names(&state.destroyed), ["zed_a.half"]);
    assert_eq!(names(&state.tainted), ["zed_a.new"]);
    assert_eq!((names(&state.next_destroys), state.next_is_planned), (vec!["zed_a.waiting", "zed_a.new"], false));
}

#[test]
fn a_second_plan_has_the_last_word_on_what_is_destroyed_next() {
    let (plan, log) = failed_apply();
    let state = explained(&[&plan, &plan_of(&[("zed_a.other", "delete")]), &log]).aftermath.unwrap();
    assert_eq!((names(&state.next_destroys), state.next_is_planned), (vec!["zed_a.other"], true));
}

#[test]
fn without_progress_lines_nothing_is_said_to_be_unstarted() {
    let (plan, _) = failed_apply();
    assert_eq!(explained(&[&plan]).aftermath, None);
    let state = explained(&[&plan, &final_plan("zed_a.half", &changed(".name", "a", "b"))]).aftermath.unwrap();
    assert_eq!(state.not_started, []);
}
