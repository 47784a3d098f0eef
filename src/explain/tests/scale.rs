//! Inputs at which quadratic work would take minutes.

use serde_json::json;

use super::harness::explained;
use super::inputs::{block, change, changed, final_plan, plan};

const COUNT: usize = 3000;

#[test]
fn thousands_of_instances_with_one_culprit_block_are_one_finding() {
    let (mut changes, mut log) = (Vec::new(), String::new());
    for at in 0..COUNT {
        let (old, user) = (format!("zed:job{at}:1"), format!("zed_user.u[{at}]"));
        let values = |size: u8| json!({"id": old, "size": size});
        changes.push(change(&format!("zed_job.j[{at}]"), "update", values(1), values(2)));
        changes.push(change(&user, "update", json!({"job": old, "size": 1}), json!({"job": old, "size": 2})));
        log += &final_plan(&user, &changed(".job", &old, &format!("zed:job{at}:2")));
    }
    let plan =
        plan(&changes, &[block("zed_job.j", &[]), block("zed_user.u", &[("job", &["zed_job.j", "count.index"])])]);
    for inputs in [&[&*plan][..], &[&plan, &log], &[&log]] {
        let findings = explained(inputs).findings;
        assert_eq!(findings.iter().map(|finding| finding.symptoms.len()).collect::<Vec<_>>(), [COUNT]);
    }
}

#[test]
fn thousands_of_errors_on_one_resource_are_all_kept() {
    let log: String =
        (0..COUNT).map(|at| final_plan("zed_a.x", &format!(".tags_all: new element \"k{at}\" has appeared"))).collect();
    let findings = explained(&[&log]).findings;
    assert_eq!(findings.iter().map(|finding| finding.symptoms.len()).collect::<Vec<_>>(), [COUNT]);
}
