//! From each edit to what it changes. The engine labelled these pull requests: see `scripts/check-edits`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use plandiff::{Analysis, Format, Gate, Input};
use serde_json::{Value, json};

use crate::support::{file, path};

const BASE: &str = "scripts/edits/shop/base";
const PULLS: [&str; 4] = ["values", "behind-unknowns", "refactoring", "comings-and-goings"];

/// A copy of the base in a folder of its own.
fn copy_of_base(folder: &str) -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("edits").join(folder);
    let _ = fs::remove_dir_all(&target);
    for entry in walkdir::WalkDir::new(path(BASE)).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file())
    {
        let copy = target.join(entry.path().strip_prefix(path(BASE)).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(entry.path(), copy).unwrap();
    }
    target
}

fn replace(folder: &Path, [name, old, new]: [&str; 3]) {
    let text = fs::read_to_string(folder.join(name)).unwrap();
    assert!(text.contains(old), "{name} lacks {old}");
    fs::write(folder.join(name), text.replacen(old, new, 1)).unwrap();
}

/// Makes the edits of a pull request, and puts its plan beside them.
fn edit(folder: &Path, pull: &str) {
    let pulls: Value = serde_json::from_slice(&file("scripts/edits/shop/pulls.json")).unwrap();
    for replacement in pulls[pull].as_array().unwrap().iter().flat_map(|edit| edit.as_array().unwrap()) {
        replace(folder, [0, 1, 2].map(|at| replacement[at].as_str().unwrap()));
    }
    fs::write(folder.join("tfplan"), plan_of(pull)).unwrap();
}

fn plan_of(pull: &str) -> Vec<u8> {
    file(&format!("tests/fixtures/edits/{pull}/tfplan"))
}

fn analyse(test: &str, pull: &str, baseline: &Path) -> Analysis {
    let folder = copy_of_base(&format!("{test}-{pull}"));
    edit(&folder, pull);
    Analysis::of([Input::from_path(folder).unwrap(), Input::from_path(baseline).unwrap().into_baseline()])
}

fn latest_plan(analysis: &Analysis) -> Value {
    let report: Value = serde_json::from_str(&analysis.render(&Format::Json).unwrap()).unwrap();
    report["plans"].as_array().unwrap().last().unwrap().clone()
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap())
}

fn assert_agrees_with_engine(plan: &Value, pull: &str) {
    let answers: Value = serde_json::from_slice(&file(&format!("tests/fixtures/edits/{pull}/labels.json"))).unwrap();
    for label in answers["labels"].as_array().unwrap() {
        let is_here = |edit: &&Value| {
            let holds =
                |lines: &Value| (lines["first"].as_u64()..=lines["last"].as_u64()).contains(&edit["line"].as_u64());
            label["lines"].as_array().unwrap().iter().any(|lines| lines["file"] == edit["file"] && holds(lines))
        };
        let found = plan["source_edits"]
            .as_array()
            .unwrap()
            .iter()
            .filter(is_here)
            .flat_map(|edit| strings(&edit["resources"]));
        let found: BTreeSet<_> =
            found.filter(|address| !strings(&answers["unlabelled"]).any(|it| it == *address)).collect();
        assert_eq!(found, strings(&label["resources"]).collect(), "{pull}: {}", label["lines"]);
    }
}

#[test]
fn each_edit_has_the_resources_that_the_engine_plans_for_it_alone() {
    for pull in PULLS {
        let analysis = analyse("engine", pull, &path(BASE));
        assert_agrees_with_engine(&latest_plan(&analysis), pull);
        assert!(!analysis.meets(Gate::Unexplained), "{pull}");
    }
}

#[test]
fn the_open_part_of_a_comment_fits_one_screen() {
    for pull in PULLS {
        let comment = analyse("comment", pull, &path(BASE)).render(&Format::Markdown).unwrap();
        let (open, _) = comment.split_once("<details>").unwrap();
        assert!(open.lines().count() < 25, "{open}");
        insta::assert_snapshot!(pull, open);
    }
}

#[test]
fn formatting_and_blocks_that_move_between_files_are_no_edits() {
    let old = copy_of_base("reformatted");
    let both = ["main.tf", "services.tf"].map(|name| fs::read_to_string(old.join(name)).unwrap()).join("\n# More.\n");
    fs::remove_file(old.join("main.tf")).unwrap();
    fs::write(old.join("services.tf"), both.replace(" = ", "   =   ")).unwrap();
    let analysis = Analysis::of([
        plan_of("base").into(),
        Input::from_path(path(BASE)).unwrap(),
        Input::from_path(old).unwrap().into_baseline(),
    ]);
    assert_eq!(latest_plan(&analysis)["source_edits"], json!([]));
}

#[test]
fn a_baseline_that_was_not_applied_shows_in_the_state() {
    let old = copy_of_base("unapplied");
    replace(&old, ["main.tf", "\"gold\"", "\"silver\""]);
    replace(&old, ["variables.tf", "default = 14", "default = 20"]);
    let analysis = analyse("unapplied", "values", &old);
    let plan = latest_plan(&analysis);
    assert_eq!(plan["unexplained"][0]["kind"], "unapplied");
    let effects = plan["unexplained"][0]["effects"].as_array().unwrap();
    let addresses: BTreeSet<_> = effects.iter().map(|effect| effect["address"].as_str().unwrap()).collect();
    let logs = ["admin", "api", "web"].map(|name| format!("terraform_data.logs[\"{name}\"]"));
    assert_eq!(addresses, logs.iter().map(String::as_str).chain(["terraform_data.network"]).collect());
    assert!(analysis.meets(Gate::Unexplained));
}

#[test]
fn an_edited_secret_reaches_no_export() {
    let analysis = analyse("secrets", "refactoring", &path(BASE));
    for format in [Format::Text, Format::Markdown, Format::Json] {
        let export = analysis.render(&format).unwrap();
        assert!(export.contains("var.db_password") && export.contains("var.webhook"));
        assert!(
            !["old-pw", "new-pw", "first-hook", "second-hook"].iter().any(|secret| export.contains(secret)),
            "{export}"
        );
    }
}

#[test]
fn two_binary_plans_show_the_edits_between_them_and_break_no_rule() {
    for plans in [["base", "values"], ["values", "base"], ["values", "comings-and-goings"]] {
        let analysis = Analysis::new(plans.map(plan_of));
        let text = analysis.render(&Format::Text).unwrap();
        assert!(text.contains(r#"var.services["api"].cpu"#), "{text}");
        assert!(!text.contains("not allowed") && !analysis.meets(Gate::Possible), "{text}");
    }
}

#[test]
fn an_edit_is_not_blamed_for_a_template_that_the_baseline_lacks() {
    let analysis = Analysis::of([plan_of("behind-unknowns").into(), Input::from(plan_of("values")).into_baseline()]);
    let plan = latest_plan(&analysis);
    let edits = plan["source_edits"].as_array().unwrap();
    let cpu = edits.iter().find(|edit| edit["symbol"] == r#"var.services["api"].cpu"#).unwrap();
    assert_eq!(cpu["resources"], json!([]));
}

#[test]
fn a_shared_report_keeps_the_edits() {
    let analysis = analyse("shared", "values", &path(BASE));
    let shared = Analysis::new([analysis.render(&Format::Link(String::new())).unwrap().into()]);
    assert_eq!(shared.render(&Format::Text), analysis.render(&Format::Text));
}

#[test]
fn a_baseline_of_another_project_is_refused() {
    let analysis = analyse("foreign", "values", &path("scripts/moves/look-alikes"));
    assert!(analysis.unusable_inputs()[0].reason.contains("another project"));
    assert!(!analysis.has_baseline());
}

fn run(folder: &Path, program: &str, arguments: &[&str]) -> Output {
    Command::new(program).current_dir(folder).args(arguments).output().unwrap()
}

#[test]
fn a_revision_is_read_from_git() {
    let (folder, plandiff) = (copy_of_base("repository/infra"), env!("CARGO_BIN_EXE_plandiff"));
    let top = folder.parent().unwrap();
    let _ = fs::remove_dir_all(top.join(".git"));
    ["init", "add .", "commit -m Start"].into_iter().for_each(|words| git(top, words));
    edit(&folder, "behind-unknowns");
    for (directory, plan) in [(top, "infra/tfplan"), (&folder, "tfplan"), (top, "infra")] {
        let output =
            run(directory, plandiff, &[plan, "--base-rev", "HEAD", "--format", "json", "--fail-on", "unexplained"]);
        assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&output.stderr));
        assert_agrees_with_engine(
            &serde_json::from_slice::<Value>(&output.stdout).unwrap()["plans"][0],
            "behind-unknowns",
        );
    }
    for (options, message) in
        [(["--base-rev", "nowhere"], "no such commit"), (["--fail-on", "unexplained"], "needs a baseline")]
    {
        let output = run(&folder, plandiff, &[&["tfplan"], &options[..]].concat());
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message));
    }
}

/// Runs `git` with these words.
fn git(folder: &Path, words: &str) {
    let all = format!("-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false {words}");
    assert!(run(folder, "git", &all.split(' ').collect::<Vec<_>>()).status.success(), "{words}");
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_pins() {
    let folder = copy_of_base("with-submodule");
    let modules = folder.join("modules");
    for repository in [&modules, &folder] {
        let _ = fs::remove_dir_all(repository.join(".git"));
        ["init", "add .", "commit -m Start"].into_iter().for_each(|words| git(repository, words));
    }
    edit(&folder, "values");
    let inputs = [Input::from_path(&folder).unwrap(), Input::from_revision(&folder, "HEAD").unwrap()];
    assert_agrees_with_engine(&latest_plan(&Analysis::of(inputs)), "values");
}

#[test]
fn line_endings_that_git_converts_are_no_edit() {
    let folder = copy_of_base("converted");
    let _ = fs::remove_dir_all(folder.join(".git"));
    let git = |words| git(&folder, words);
    ["init", "config core.autocrlf true", "add ."].into_iter().for_each(git);
    git("commit -m Start");
    ["rm -rq .", "reset --hard"].into_iter().for_each(git);
    assert!(fs::read_to_string(folder.join("templates/task.tftpl")).unwrap().contains("\r\n"));

    let inputs = [
        Input::named("tfplan", plan_of("base")),
        Input::from_path(&folder).unwrap(),
        Input::from_revision(&folder, "HEAD").unwrap(),
    ];
    let edits = latest_plan(&Analysis::of(inputs))["source_edits"].clone();
    let files: Vec<_> = edits.as_array().unwrap().iter().map(|edit| edit["file"].as_str().unwrap()).collect();
    assert!(!files.contains(&"templates/task.tftpl"), "{files:?}");
}
