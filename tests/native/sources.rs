//! Binary plans and sources: the line at fault on the page, and no source text in an export.

use plandiff::protocol::{FindingCard, Reply, Request, Scope, Share, ShareOptions, SourceLines};
use plandiff::{Analysis, Format};
use serde_json::json;

use crate::support::{Page, error, file, plain, plan, update};

fn stale_arn() -> Vec<Vec<u8>> {
    ["tfplan", "apply.log"].map(|name| file(&format!("samples/stale-arn/{name}"))).into()
}

fn first_finding(page: &mut Page) -> FindingCard {
    let Reply::Findings(mut cards) = page.ask(Request::Findings(0)) else { panic!("no findings") };
    cards.remove(0)
}

fn share(page: &mut Page, source_lines: bool) -> Share {
    let options = ShareOptions { scope: Scope::All, source_lines, ..ShareOptions::default() };
    let Reply::Share(share) = page.ask(Request::Share(options)) else { panic!("nothing to share") };
    share
}

fn own_lines(source: &SourceLines) -> Vec<&str> {
    source.lines.iter().filter(|line| line.is_own).map(|line| line.text.trim()).collect()
}

#[test]
fn each_step_shows_its_line() {
    let card = first_finding(&mut Page::open(stale_arn()));
    let steps: Vec<_> = card.chain.iter().map(|node| node.source.as_ref().unwrap()).collect();
    assert_eq!(own_lines(steps[0]), [r#"resource "aws_batch_job_definition" "render" {"#]);
    assert_eq!(own_lines(steps[1]), ["RENDER_JOB = aws_batch_job_definition.render.arn"]);
    assert!(steps[1].lines.len() > 1 && !card.chain.iter().any(|node| node.inferred));

    for format in [Format::Text, Format::Markdown] {
        assert!(Analysis::new(stale_arn()).render(&format).unwrap().contains(&steps[1].location));
    }
}

const CONFIGURATION: &str = r#"variable "word" {
  sensitive = true
  default   = "CANARY-in-a-default"
}
resource "demo_item" "a" {
  owner = "a neighbour"
  size  = min(4321, length("CANARY-in-a-default"))
}
"#;

#[test]
fn source_text_is_exported_only_by_choice_and_masked() {
    let log = error("demo_item.a", ".size", "cty.NumberIntVal(19)", "cty.NumberIntVal(3)");
    let mut page = Page::open([log, CONFIGURATION.into()]);
    let shown = |page: &mut Page| {
        let card = first_finding(page);
        card.source.or_else(|| card.chain.last()?.source.clone()).unwrap()
    };
    let line = r#"size  = min(4321, length("(sensitive)"))"#;
    assert_eq!(own_lines(&shown(&mut page)), [line]);

    let Share { file, markdown, link, .. } = share(&mut page, false);
    assert!(![file, markdown].concat().contains("4321"));
    let without = shown(&mut Page::open([link.into()]));
    assert_eq!((without.location.as_str(), without.lines.len()), ("line 7", 0));

    let Share { file, link, contents, .. } = share(&mut page, true);
    assert!(!file.contains("CANARY") && !file.contains("neighbour"), "{file}");
    assert!(contents.concat().contains("source lines"));
    let mut shared = Page::open([link.into()]);
    assert_eq!(own_lines(&shown(&mut shared)), [line]);
    assert!(!share(&mut shared, false).file.contains("4321"));
}

#[test]
fn no_secret_of_a_binary_plan_is_exported() {
    for release in ["terraform-1.5.7", "terraform-1.15.5", "opentofu-1.11.5"] {
        let [binary, json] =
            ["tfplan", "plan.json.gz"].map(|name| file(&format!("tests/fixtures/binary/{release}/{name}")));
        let export =
            |inputs: &[&Vec<u8>]| Analysis::new(inputs.iter().copied().cloned()).render(&Format::Json).unwrap();
        let (alone, joined) = (export(&[&binary]), export(&[&json, &binary]));
        assert!(![&alone, &joined].iter().any(|export| export.contains("CANARY")), "{release}");
        assert_eq!(alone.contains("out/marked.txt"), release != "terraform-1.5.7");
        assert!(joined.contains("out/marked.txt") && !Analysis::new([json, binary]).compares_two_plans());
    }
}

#[test]
fn the_failed_plan_is_asked_for_before_it_is_overwritten() {
    let asks = |inputs: &[Vec<u8>]| {
        let card = first_finding(&mut Page::open(inputs.to_vec()));
        plain(&card.unblock[0].text).contains("keep the plan file")
    };
    assert!(asks(&stale_arn()[1..]) && !asks(&stale_arn()));
}

/// A plan with that many updates, in the first of which the provider hides an unknown value, and its sources.
fn plan_with_sources(updates: usize) -> [Vec<u8>; 2] {
    let addresses: Vec<_> = (0..updates).map(|at| format!("demo_item.r{at}")).collect();
    let change = update(json!({"size": 1, "image": ""}), json!({"size": 2, "image": ""}));
    let new = json!({"actions": ["create"], "before": null, "after": {}, "after_unknown": {"id": true}});
    let changes = addresses.iter().map(|address| (address.as_str(), change.clone())).chain([("demo_image.new", new)]);
    let block = |at| {
        let image = if at == 0 { "demo_image.new.id" } else { "\"\"" };
        format!("resource \"demo_item\" \"r{at}\" {{\n  size = 2\n  image = {image}\n}}\n")
    };
    let sources: String = (0..updates).map(block).chain(["resource \"demo_image\" \"new\" {}\n".into()]).collect();
    [plan(&changes.collect::<Vec<_>>()), sources.into()]
}

#[test]
fn a_hurried_summary_of_a_large_plan_says_what_it_lacks() {
    let mut page = Page::open(plan_with_sources(400));
    let whole = page.summary.clone();
    assert_eq!((whole.is_preliminary, whole.finding_count), (false, 1));

    page.change(|setup| setup.is_hurried = true);
    assert_eq!((page.summary.is_preliminary, page.summary.finding_count), (true, 0));
    assert!(plain(&page.summary.headline).starts_with("Not yet checked"));
    let shared = Page::open([page.share(Scope::All, false).link.into()]);
    assert!(plain(&shared.summary.headline).starts_with("Only a part of this plan could be examined."));

    page.change(|setup| setup.is_hurried = false);
    assert_eq!(page.summary, whole);
}

#[test]
fn a_small_plan_or_a_failed_one_is_never_hurried() {
    let log = error("demo_item.r0", ".image", "cty.StringVal(\"\")", "cty.StringVal(\"img-1\")");
    for inputs in [plan_with_sources(3).to_vec(), [plan_with_sources(400).to_vec(), vec![log]].concat()] {
        let mut page = Page::open(inputs);
        page.change(|setup| setup.is_hurried = true);
        assert_eq!((page.summary.is_preliminary, page.summary.finding_count), (false, 1));
    }
}
