//! Links, report files and Markdown.

use plandiff::protocol::{Filter, Scope};
use plandiff::{Analysis, Format};
use serde_json::{Value, json};

use crate::support::{Page, error, file, path, plain, plan, report, stale_arn, update, with};

fn run_files(name: &str) -> Vec<Vec<u8>> {
    let files = std::fs::read_dir(path(&format!("tests/fixtures/runs/{name}"))).unwrap();
    files.map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect()
}

fn refusal(input: impl Into<Vec<u8>>) -> String {
    Analysis::new([input.into()]).unusable_inputs()[0].reason.clone()
}

#[test]
fn a_report_that_is_saved_and_loaded_gives_the_same_rows_and_findings() {
    let plans = ["actions/plan.json", "actions/plan.txt", "values/plan.json", "secrets/plan.json"];
    let plans = plans.map(|name| vec![file(&format!("tests/fixtures/{name}"))]);
    for inputs in plans.into_iter().chain([stale_arn(), run_files("forty-errors")]) {
        let mut live = Page::open(inputs);
        let share = live.share(Scope::All, false);
        for saved in [share.link, share.file] {
            let mut shared = Page::open([saved.into()]);
            assert_eq!(shared.summary.shared, Some(Scope::All));
            let without_reveals = format!("{:?}", live.all_rows()).replace("Revealable", "Plain");
            assert_eq!(format!("{:?}", shared.all_rows()), without_reveals);
            let words = |page: &Page| {
                let cards = page.summary.findings.iter().cloned();
                cards.map(|card| (card.verdict, card.unblock, card.issues, card.evidence)).collect::<Vec<_>>()
            };
            assert_eq!(words(&shared), words(&live));
        }
    }
}

/// The golden files were made by releases. They must open in every later one, so never make them again.
#[test]
fn every_golden_report_opens_whole() {
    let saved = std::fs::read_dir(path("tests/fixtures/golden")).unwrap().map(|entry| entry.unwrap().path());
    let saved: Vec<_> = saved.collect();
    assert!(saved.len() >= 20);
    for saved in saved {
        let golden: Value = serde_json::from_slice(&std::fs::read(saved.with_extension("json")).unwrap()).unwrap();
        let input = std::fs::read(&saved).unwrap();
        let mut again = report([input.clone()]);
        keep_members_of(&golden, &mut again);
        assert_eq!(again, golden, "{} did not open whole", saved.display());

        let Page { summary, .. } = Page::open([input]);
        assert_eq!(summary.findings.len(), golden["findings"].as_array().unwrap().len());
        assert_eq!(summary.sections.is_empty(), golden["plans"] == json!([]));
    }
}

#[test]
fn a_golden_link_shows_its_finding_and_rows() {
    let mut page = Page::open([file("tests/fixtures/golden/format-1.link")]);
    let finding = &page.summary.findings[0];
    assert_eq!(finding.pattern.as_deref(), Some("upstream-value-changed"));
    assert_eq!(finding.chain[0].place.address, "aws_batch_job_definition.render");
    assert!(page.lines("aws_batch_job_definition.render").contains(&"- revision = 2".into()));
}

#[test]
fn a_report_from_a_newer_release_shows_what_is_understood_and_says_so() {
    let known = report(stale_arn());
    let text = |report: &Value| Analysis::new([report.to_string().into()]).render(&Format::Text).unwrap();
    assert!(!text(&known).contains("newer plandiff"));
    let words = [
        "/scope",
        "/engine",
        "/versions/0/source",
        "/versions/0/component",
        "/diagnostics/0/diagnostic",
        "/diagnostics/0/kind",
        "/findings/0/basis",
        "/findings/0/confidence",
        "/findings/0/blame",
        "/findings/0/verdict/terms/0",
        "/findings/0/symptoms/0/kind",
        "/findings/0/symptoms/0/diagnostic",
        "/findings/0/known_issues/0/standing",
        "/findings/0/known_issues/0/reasons/0",
        "/plans/0/form",
        "/plans/0/resources/0/actions/0",
        "/comparison/relation",
        "/comparison/resources/0/status",
        "/comparison/resources/0/aspects/0",
    ];
    let with_new_word = |pointer| {
        let mut newer = known.clone();
        *newer.pointer_mut(pointer).unwrap() = json!("novel");
        (pointer, newer)
    };
    for (what, newer) in
        words.map(with_new_word).into_iter().chain([("a member", with(known.clone(), &json!({"novel": 1})))])
    {
        let shown = text(&newer);
        assert!(shown.contains("is from a newer plandiff, and is not shown"), "{what}: {shown}");
        assert!(shown.contains("aws_batch_job_definition.render"), "{what}: {shown}");
    }
}

#[test]
fn a_report_of_the_deepest_values_opens_again() {
    let nested = |open: &str, leaf: &str, close: &str, depth| open.repeat(depth) + leaf + &close.repeat(depth);
    let [was, now] = ["a", "b"].map(|leaf| format!("cty.StringVal(\"{leaf}\")"));
    let errors = [70, 127, 300].map(|depth| {
        let [was, now] = [&was, &now].map(|leaf| nested("cty.ListVal([]cty.Value{", leaf, "})", depth));
        error("demo_item.a", ".deep", &was, &now)
    });
    let blocks = nested("      ~ rule {\n", "      ~ a = 1 -> 2\n", "# (1 unchanged block hidden)\n}\n", 200);
    let text =
        format!("  # demo_item.a will be updated in-place\n  ~ resource \"demo_item\" \"a\" {{\n{blocks}    }}\n");
    for input in errors.into_iter().chain([text.into()]) {
        let saved = Analysis::new([input]).render(&Format::Json).unwrap();
        assert_eq!(Analysis::new([saved.clone().into()]).render(&Format::Json), Some(saved));
    }
}

/// A later release may add members, but may lose none.
fn keep_members_of(golden: &Value, value: &mut Value) {
    match (golden, value) {
        (Value::Object(golden), Value::Object(members)) => {
            members.retain(|name, member| golden.get(name).inspect(|golden| keep_members_of(golden, member)).is_some());
        }
        (Value::Array(golden), Value::Array(items)) => {
            golden.iter().zip(items).for_each(|(golden, item)| keep_members_of(golden, item));
        }
        _ => {}
    }
}

#[test]
fn a_single_failure_fits_in_a_chat_message() {
    let sample = ["tfplan", "apply.log"].map(|name| file(&format!("samples/stale-arn/{name}"))).into();
    for inputs in
        ["false-to-null", "replace-order", "forty-errors"].map(run_files).into_iter().chain([sample, stale_arn()])
    {
        let share = Page::open(inputs).share(Scope::Findings, false);
        assert!(share.link.len() <= 3_000 && share.warning.is_none(), "{} characters", share.link.len());
    }
}

#[test]
fn sharing_the_findings_leaves_out_what_they_do_not_involve() {
    let log = error("demo_item.a", ".size", "cty.NumberIntVal(2)", "cty.NumberIntVal(3)");
    let change = || update(json!({"size": 1, "owner": "private"}), json!({"size": 2, "owner": "private"}));
    let share = Page::open([plan(&[("demo_item.a", change()), ("demo_item.other", change())]), log])
        .share(Scope::Findings, false);
    assert!(!share.file.contains("private") && !share.file.contains("demo_item.other"), "{}", share.file);

    let mut shared = Page::open([share.link.into()]);
    assert_eq!(shared.lines("demo_item.a"), ["- size = 1", "+ size = 2  # finding 1"]);
    assert_eq!(plain(&shared.summary.sections[0].about[0]), "1 other change is not shared.");
}

#[test]
fn a_damaged_link_or_file_says_what_happened() {
    let share = Page::open(stale_arn()).share(Scope::All, false);
    assert!(refusal(&share.link[..500]).starts_with("This link is cut off"));
    let altered = [&share.link[..share.link.len() - 5], "AAAAA"].concat();
    assert!(refusal(altered).starts_with("This link was altered"));
    assert!(refusal(share.link.replace("#r1=", "#r2=")).contains("from a newer plandiff"));
    assert!(refusal(share.file.replacen("\"format\":1", "\"format\":7", 1)).starts_with("This report is in format 7"));
    assert!(refusal(share.file.replacen("\"reported\"", "17", 1)).starts_with("This report is damaged at line 1"));
}

#[test]
fn a_shared_report_is_not_combined_with_other_inputs() {
    let link = Page::open(stale_arn()).share(Scope::All, false).link;
    let mut page = Page::open([link.into(), plan(&[("demo_item.a", update(json!({"a": 1}), json!({"a": 2})))])]);
    assert!(plain(page.summary.inputs[0].error.as_ref().unwrap()).contains("cannot be combined"));
    assert_eq!(page.addresses(Filter::default()), ["demo_item.a"]);
}

#[test]
fn links_to_issues_come_from_the_catalogue_only() {
    let forged =
        Page::open(stale_arn()).share(Scope::All, false).file.replace("https://github.com", "https://forged.example");
    let mut page = Page::open([forged.clone().into()]);
    assert!(page.summary.findings[0].issues[0].issue.links[0].url.starts_with("https://github.com/"));
    assert!(!(page.screen() + &page.exports()).contains("forged.example"));
    assert!(!Analysis::new([forged.into()]).render(&Format::Text).unwrap().contains("forged.example"));
}

#[test]
fn markdown_fits_in_a_comment_and_says_what_it_left_out() {
    let addresses: Vec<_> = (0..3_000).map(|index| format!("demo_item.a[{index}]")).collect();
    let changes: Vec<_> =
        addresses.iter().map(|it| (it.as_str(), update(json!({"a": it}), json!({"a": "é"})))).collect();
    let markdown = Analysis::new([plan(&changes)]).render(&Format::Markdown).unwrap();
    let left_out = 3_000 - markdown.matches("```diff").count();
    assert!((60_000..=65_536).contains(&markdown.len()));
    assert!(markdown.replace(',', "").contains(&format!("**Left out to fit in a comment:** {left_out} changes.")));
}

#[test]
fn a_finding_about_a_huge_value_still_fits_in_a_comment() {
    let [was, now] = ["Word", "word"].map(|word| format!("cty.StringVal(\"{}\")", word.repeat(20_000)));
    let log = format!(
        "When applying changes to demo_item.a, provider \"provider[\\\"example/demo\\\"]\" produced an unexpected new \
         value: .text: was {was}, but now {now}."
    );
    let markdown = Analysis::new([log.into()]).render(&Format::Markdown).unwrap();
    assert!(markdown.contains("… (shortened)") && !markdown.contains("Left out"), "{markdown}");
}

#[test]
fn text_from_an_input_stays_text() {
    let hostile = "\u{1b}[2J\u{202e}\n```\n# <img src=x> [a](https://example.com) @team";
    let address = format!("demo_item.a[{}]", json!(hostile));
    let change =
        update(json!({"map": {hostile: "a"}, "text": hostile}), json!({"map": {hostile: hostile}, "text": ""}));
    let analysis = Analysis::new([plan(&[(&address, change)])]);
    for format in [Format::Text, Format::Markdown] {
        let output = analysis.render(&format).unwrap();
        assert!(!output.contains(['\u{1b}', '\u{202e}']) && !output.contains("\n# <img"), "{output}");
    }
    let markdown = analysis.render(&Format::Markdown).unwrap();
    let outside_fences: String = markdown.split("````").step_by(2).collect();
    assert!(!outside_fences.contains("<img") && markdown.contains("<img"), "{markdown}");
}

#[test]
fn a_completed_apply_is_not_said_to_be_ahead() {
    let plan = plan(&[("demo_item.a", update(json!({"size": 1}), json!({"size": 2})))]);
    let log = "demo_item.a: Modifying... [id=a]\ndemo_item.a: Modifications complete after 1s [id=a]\n\n\
        Apply complete! Resources: 0 added, 1 changed, 0 destroyed.\n";
    let mut page = Page::open([plan]);
    assert!(plain(&page.summary.headline).ends_with("The apply may still fail."));
    page.add(log.into());
    for page in [Page::open([file("tests/fixtures/golden/applied.link")]), page] {
        assert_eq!(plain(&page.summary.headline), "The log shows an apply that completed without an error.");
    }
}
