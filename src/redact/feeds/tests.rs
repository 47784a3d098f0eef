//! In the fixture, each literal that feeds a secret starts with `plain`, and each that must stay with `visible`.

use std::rc::Rc;

use crate::input::{self, Input};
use crate::model::{Case, Evidence, Excerpt, Files, Listing, Plan};
use crate::redact::{Redactor, Secrets};

const VARIABLES: &str = include_str!("../../../tests/fixtures/secrets/feeds/terraform.tfvars");
const TEMPLATE: &str = include_str!("../../../tests/fixtures/secrets/feeds/conf.tftpl");

fn plan() -> Plan {
    let Ok(Input::Evidence(reading)) =
        input::read(include_bytes!("../../../tests/fixtures/secrets/feeds/tfplan").to_vec())
    else {
        panic!("the fixture is a plan")
    };
    let (mut plan, mut listing) = (reading.merged().plans.remove(0), Listing::default());
    listing.keep("terraform.tfvars", VARIABLES.as_bytes());
    listing.keep("t/conf.tftpl", TEMPLATE.as_bytes());
    plan.configuration.files = Files::new(Rc::new(listing), "", "");
    plan
}

/// Every line of every file, each redacted on its own.
fn quoted(plan: Plan) -> String {
    let sources = plan.configuration.sources.clone().unwrap();
    let evidence = Evidence { plans: vec![plan], ..Evidence::default() };
    let secrets = [
        Secrets::in_evidence(&evidence),
        Secrets::in_configuration(&evidence.plans[0]),
        Secrets::across_inputs(&Case::new(&[&evidence])),
    ];
    let redactor = Redactor::new(secrets.map(Rc::new).into(), Vec::new());
    let lines = sources.texts().map(|file| file.text.as_str()).chain([VARIABLES, TEMPLATE]).flat_map(str::lines);
    let quote =
        |line: &str| redactor.redact(Excerpt { first_line: 1, last_own_line: 1, text: line.into() }).text.clone();
    lines.map(quote).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_literal_that_feeds_a_secret_is_masked_and_no_other() {
    let text = quoted(plan());
    assert!(!text.contains("plain"), "{text}");
    for word in ["visiblelabel", "visibletitle", "visiblesize", "visibleweb", "eu-west-1", "local.words[var.env]"] {
        assert!(text.contains(word), "{word} in {text}");
    }
}

#[test]
fn the_sources_alone_show_the_same() {
    let text = quoted(Plan { configuration: plan().configuration, ..Plan::default() });
    assert!(!text.contains("plain"), "{text}");
}
