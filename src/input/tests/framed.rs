//! Output gives the same evidence however it is framed.

use super::framings::{self, REFLOWING, prefixed};
use super::printer::{self, STYLES, Style};
use super::{assert_rows, errors_in, evidence, outline, try_evidence};

const EXPECTED: &str = r#"FinalPlan module.app["eu 1"].demo_service.web .env["DB URL"]: "a \"b\" > c\n" -> "C:\\new"
ResultAfterApply demo_rule.in[0] .port: Uncorrelated(Planned, {from: 80, name: "plain http", to: null})"#;

fn two_errors(style: Style) -> String {
    let changed = r#".env["DB URL"]: was cty.StringVal("a \"b\" > c\n"), but now cty.StringVal("C:\\new")"#;
    let element = r#"{"from":cty.NumberIntVal(80), "name":cty.StringVal("plain http"), "to":cty.NullVal(cty.Number)}"#;
    let set = format!(
        ".port: planned set element cty.ObjectVal(map[string]cty.Value{element}) does not correlate with any element in actual"
    );
    [
        printer::final_plan(r#"module.app["eu 1"].demo_service.web"#, changed),
        printer::after_apply("demo_rule.in[0]", &set),
    ]
    .map(|detail| printer::error(&detail, 76, style))
    .concat()
}

#[test]
fn errors_survive_every_framing() {
    assert_rows(STYLES.into_iter().flat_map(|style| {
        let text = two_errors(style);
        let all: Vec<_> =
            framings::lossless(&text).chain(REFLOWING.map(|(name, frame)| (name, frame(&text)))).collect();
        all.into_iter().map(move |(name, text)| (format!("{name}, {style:?}"), errors_in(&text), EXPECTED))
    }));
}

#[test]
fn plan_text_survives_every_lossless_framing() {
    let plans = |text: &str| {
        try_evidence(text).map_or_else(|error| error.to_string(), |it| it.plans.iter().map(outline::plan).collect())
    };
    let plain = include_str!("../../../tests/fixtures/actions/plan.txt");
    let coloured = include_str!("../../../tests/fixtures/actions/plan.color.txt");
    assert_rows([("plain", plain), ("coloured", coloured)].into_iter().flat_map(|(style, text)| {
        let expected = plans(text);
        framings::lossless(text).map(move |(name, text)| (format!("{name}, {style}"), plans(&text), expected.clone()))
    }));
}

#[test]
fn progress_survives_every_lossless_framing() {
    let log = "demo_db.main: Modifying... [id=db-1]\ndemo_db.main: Modifications complete after 2s [id=db-1]\n";
    let expected = "Modify Started demo_db.main id=db-1\nModify Complete demo_db.main id=db-1";
    assert_rows(framings::lossless(log).map(|(name, text)| (name, super::outcome(text), expected)));
}

#[test]
fn interleaved_units_are_told_apart() {
    let unit = |name: &str, problem: &str| {
        let error = printer::error(&printer::final_plan(&format!("demo_item.{name}"), problem), 60, Style::Boxed);
        prefixed(&format!("10:00:~.1~ STDERR [{name}] terraform: "), &error)
    };
    let (one, other) =
        (unit("app1", ".a: was cty.True, but now null"), unit("app2", ".b: was null, but now cty.False"));
    let log: Vec<_> = one.lines().zip(other.lines()).flat_map(<[&str; 2]>::from).collect();
    assert_eq!(
        errors_in(&log.join("\n")),
        "FinalPlan demo_item.app1 .a: BecameNull(true)\nFinalPlan demo_item.app2 .b: WasNull(false)"
    );
}

#[test]
fn a_warning_on_the_other_stream_may_fall_between_any_two_lines() {
    let warning = "\
Warning: Applied changes may be incomplete

The plan was created with the -target option in effect, so some changes
requested in the configuration may have been ignored and the output values
may not be fully updated. Run the following command to verify that no other
changes are pending:
    terraform plan

Note that the -target option is not suitable for routine use, and is";
    let warning: Vec<_> = warning.lines().map(|line| format!("│ {line}")).collect();
    let errors = two_errors(Style::Boxed);
    assert_rows((0..warning.len()).map(|skipped| {
        let mixed = errors.lines().zip(warning.iter().cycle().skip(skipped)).flat_map(|(ours, theirs)| [ours, theirs]);
        (format!("from line {skipped}"), errors_in(&mixed.collect::<Vec<_>>().join("\n")), EXPECTED)
    }));
}

#[test]
fn a_line_outside_the_box_is_not_part_of_the_error() {
    let text = two_errors(Style::Boxed)
        .replace("│ \"registry", "Uploading\n│ \"registry")
        .replace("│ cty.", "Uploading\n│ cty.");
    assert_eq!(errors_in(&text), EXPECTED);
}

#[test]
fn breaks_may_be_escaped_while_quotes_are_not() {
    let text = r#"'Provider "demo" planned an invalid\nvalue for demo_item.a.b: planned for existence.\n'"#;
    assert_eq!(errors_in(text), "InvalidPlan demo_item.a .b: PlanInvalid(planned for existence)");
}

#[test]
fn a_relayed_line_is_no_error_of_its_own() {
    let found = evidence(&prefixed("Error: ", &two_errors(Style::Boxed)));
    assert_eq!((found.diagnostics.len(), found.other_errors), (2, Vec::new()));
}

#[test]
fn a_terminal_may_break_a_line_within_a_word() {
    let detail = printer::final_plan("demo_item.web", r#".image_id: was cty.StringVal("img-0a1b2c3d"), but now null"#);
    let error = printer::error(&detail, 400, Style::Boxed);
    assert_rows((30..120).map(|width| {
        let lines = error.lines().map(|line| line.chars().collect::<Vec<_>>());
        let broken: Vec<String> =
            lines.flat_map(|line| line.chunks(width).map(String::from_iter).collect::<Vec<_>>()).collect();
        let expected = r#"FinalPlan demo_item.web .image_id: BecameNull("img-0a1b2c3d")"#;
        (format!("width {width}"), errors_in(&broken.join("\n")), expected)
    }));
}

#[test]
fn a_wrapper_that_echoes_its_output_doubles_nothing() {
    let errors = two_errors(Style::Boxed);
    let lines: Vec<_> = errors.lines().map(crate::json::quote).collect();
    let (whole, lines) = (crate::json::quote(&errors), lines.join(", "));
    assert_rows([
        ("GitHub", errors_in(&format!("{errors}::debug::stderr: {}\n", errors.replace('\n', "%0A"))), EXPECTED),
        ("Ansible", errors_in(&format!(r#"{{"stderr": {whole}, "stderr_lines": [{lines}]}}"#)), EXPECTED),
    ]);
}

#[test]
fn a_controller_joins_the_summary_and_the_detail() {
    let detail = printer::after_apply("demo_item.a", "Root object was present, but now absent").replace("\n\n", "\n");
    let text =
        format!("Message:  apply failed: Provider produced inconsistent result after apply: {detail}\nReason: x");
    assert_eq!(outline::all(&evidence(&text)), "ResultAfterApply demo_item.a ObjectVanished");
}
