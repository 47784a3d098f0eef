//! Asking a plan for values, and for where they come from. The fixture is a real binary plan.

use plandiff::protocol::{Cell, Derivation, Question, Reply, Request, Section, Segment, Subject};
use plandiff::{Analysis, Input};

use crate::support::{Page, file, path, plain};

const PLAN: &str = "tests/fixtures/ask/tfplan";
const MASKED: &str = r#"{"$sensitive":0}"#;

fn value_in(module: &str, expression: &str) -> String {
    let evaluation = Analysis::new([file(PLAN)]).evaluate(expression, module);
    evaluation.json.or(evaluation.problem).unwrap()
}

fn ask(page: &mut Page, entry: Option<usize>, subject: Subject) -> Derivation {
    let Reply::Derivation(answer) = page.ask(Request::Ask(Question { section: Section::PlanA, entry, subject })) else {
        panic!("no answer")
    };
    *answer
}

/// All steps back from a row, a line for each value, remark and own line of the sources.
fn origin(address: &str, path: &str) -> String {
    fn write(page: &mut Page, answer: &Derivation, indent: &str, lines: &mut Vec<String>) {
        lines.extend(answer.remarks.iter().map(|remark| format!("{indent}{}", plain(remark))));
        for source in &answer.sources {
            let own: Vec<_> = source.lines.iter().filter(|line| line.is_own).map(|line| line.text.trim()).collect();
            lines.push(format!("{indent}{} {}", source.location, own.join(" ")).trim_end().into());
        }
        for ingredient in &answer.ingredients {
            let value = match &ingredient.value {
                Cell::Text(segments) if let [Segment::Plain(text)] = &segments[..] => text.clone(),
                other => format!("{other:?}"),
            };
            lines.push(format!("{indent}{} = {value}", ingredient.title));
            let next = ask(page, None, ingredient.subject.clone());
            write(page, &next, &format!("{indent}  "), lines);
        }
    }
    let (mut page, mut lines) = (Page::open([file(PLAN)]), Vec::new());
    let items = page.items(plandiff::protocol::Filter::default());
    let entry = items.iter().find(|item| item.address == address).unwrap().id.index;
    let answer = ask(&mut page, Some(entry), Subject::Row(path.into()));
    write(&mut page, &answer, "", &mut lines);
    lines.join("\n")
}

#[test]
fn an_expression_has_its_planned_value_in_any_module_instance() {
    assert_eq!(value_in("", "local.tags"), r#"{"Name":"SHOP-PROD","Owner":"platform"}"#);
    assert_eq!(value_in("", "[toset([2, 1]), terraform_data.app.id]"), r#"[[1,2],{"$unknown":true}]"#);
    assert_eq!(value_in(r#"module.queue["orders"]"#, "var.name"), r#""shop-prod-orders""#);
}

#[test]
fn a_power_counts_with_more_digits_than_it_is_written_with() {
    assert_eq!(value_in("", "[pow(2, 64), pow(2, 64) + 1]"), "[18446744073709552000,18446744073709551617]");
}

#[test]
fn the_files_beside_a_plan_are_read() {
    let analysis = Analysis::of([Input::from_path(path("tests/fixtures/ask")).unwrap()]);
    for (expression, expected) in [
        (r#"fileset(path.module, "**/*.{tftpl,txt}")"#, r#"["files/hosts.tftpl","files/self.tftpl","files/word.txt"]"#),
        (r#"templatefile("files/hosts.tftpl", { hosts = ["a", local.name] })"#, r#""host a\nhost shop-prod\n""#),
        (r#"templatestring("$${a + 1}!", { a = 1 })"#, r#""2!""#),
        (r#"[file("./files/word.txt"), filemd5("files/word.txt")]"#, r#"["hi\n","764efa883dda1e11db47671c4a3bbd9e"]"#),
        (r#"[fileexists("files/none"), try(file("files/none"), "none")]"#, r#"[false,"none"]"#),
        (r#"try(file("../elsewhere"), "none")"#, "it reads a file that was not given. Add the folder"),
        (r#"templatefile("files/self.tftpl", {})"#, "goes past a limit"),
    ] {
        let evaluation = analysis.evaluate(expression, "");
        let answer = evaluation.json.or(evaluation.problem).unwrap();
        assert!(answer.contains(expected), "{expression}: {answer}");
    }
}

#[test]
fn a_question_without_an_answer_says_why() {
    for (module, expression, reason) in [
        ("", "local.name +", "The expression cannot be parsed: expected an expression."),
        ("", "local.nmae", "The configuration does not declare `local.nmae`."),
        ("", "upper(terraform_data.ap.id)", "The configuration does not declare `terraform_data.ap`."),
        ("", "local.tags.Team", "The engine would refuse this: the object has no such attribute."),
        ("", "provider::aws::arn_parse(1)", "plandiff cannot run the function `provider::aws::arn_parse`."),
        ("", r#"format("%9999999999s", 1)"#, "goes past a limit"),
        ("", "setproduct(range(999), range(999), range(999))", "goes past a limit"),
        ("queue", "var.name", r#"such as `module.queue["mail"]`."#),
    ] {
        let answer = value_in(module, expression);
        assert!(answer.contains(reason), "{expression}: {answer}");
    }
}

#[test]
fn what_is_computed_from_a_secret_is_masked() {
    // Only its name tells that the second is a secret, and the third is inside a text.
    let secrets = ["var.pin", "var.db_password", "jsondecode(terraform_data.app.input.settings).password"];
    for form in [
        "X",
        "upper(X)",
        "substr(X, 0, 2)",
        "length(X)",
        r#"X == "guess""#,
        r#"X == "guess" ? 1 : 2"#,
        "nonsensitive(sha256(X))",
        r#"can(regex("^w", X))"#,
        r#"try(regex("^x", X), "no")"#,
        r#"[for letter in split("", X) : 1]"#,
        r#"[for guess in ["a"] : guess if X == guess]"#,
        "{ (X) = 1 }",
        r#""%{ for letter in split("", X) }.%{ endfor }""#,
        r#"lookup({}, X, "none")"#,
        "base64decode(base64encode(strrev(X)))",
    ] {
        for secret in secrets {
            assert_eq!(value_in("", &form.replace('X', secret)), MASKED, "{form} of {secret}");
        }
    }
    assert_eq!(value_in("", "upper(terraform_data.app.input.settings)"), MASKED);
}

#[test]
fn what_stands_beside_a_secret_is_shown() {
    assert_eq!(value_in("", "[local.name, var.pin]"), format!(r#"["shop-prod",{MASKED}]"#));
    assert_eq!(value_in("", "jsondecode(terraform_data.app.input.settings).host"), r#""shop-prod.example.com""#);
}

#[test]
fn a_value_unfolds_step_by_step_to_its_lines() {
    insta::assert_snapshot!(origin("terraform_data.app", "input.queue"), @r#"
    main.tf:37 queue    = module.queue["mail"].url
    module.queue["mail"].output.url = "https://queues.example.com/shop-prod-mail"
      queue/main.tf:6 value = "https://queues.example.com/${var.name}"
      module.queue["mail"].var.name = "shop-prod-mail"
        main.tf:30 for_each = toset(["mail", "orders"]) name     = "${local.name}-${each.key}"
        local.name = "shop-prod"
          main.tf:15 name = "shop-${var.environment}"
          var.environment = "prod"
            main.tf:2 default = "prod"
    "#);
}

#[test]
fn a_part_of_a_json_text_has_its_own_origin() {
    let steps = origin("terraform_data.app", "input.settings.host");
    assert!(steps.contains("var.environment") && !steps.contains("var.db_password ="), "{steps}");
}

#[test]
fn an_unknown_value_leads_to_where_it_starts() {
    insta::assert_snapshot!(origin("terraform_data.worker", "input"), @r#"
    main.tf:44 input = terraform_data.app.id
    terraform_data.app.id = Unknown
      No argument sets it. The provider chooses it during apply.
      main.tf:34 resource "terraform_data" "app" {
    "#);
}

#[test]
fn no_step_shows_a_secret() {
    for path in ["", "input", "input.pin", "input.settings", "input.settings.password"] {
        let steps = origin("terraform_data.app", path);
        assert!(steps.contains("Sensitive") && !steps.contains("417") && !steps.contains("Zebra"), "{steps}");
    }
}

#[test]
fn no_name_on_the_way_shows_a_secret() {
    let mut page = Page::open([file(PLAN)]);
    for text in ["terraform_data.app.output[strrev(var.db_password)]", "file(strrev(var.db_password))"] {
        let answer =
            format!("{:?}", ask(&mut page, None, Subject::Expression { text: text.into(), module: String::new() }));
        assert!(answer.contains("var.db_password") && !answer.contains("arbeZ"), "{answer}");
    }
}

#[test]
fn a_long_list_is_searched_like_a_short_one() {
    let search = r#"[for list in [formatlist("%d", concat(range(50), [7]))] :
        [index(list, "7"), contains(list, "49"), contains(list, "50"), contains(list, 7), can(index(list, "50"))]]"#;
    assert_eq!(value_in("", search), "[[7,true,false,false,false]]");
}

#[test]
fn no_splice_of_two_expressions_goes_without_an_answer() {
    let table = String::from_utf8(file("tests/fixtures/console.tsv")).unwrap().replace("var.", "local.tags.");
    let calls: Vec<_> = table.lines().filter_map(|row| row.split_once('\t')?.0.split_once('(')).collect();
    let analysis = Analysis::new([file(PLAN)]);
    for (position, (function, _)) in calls.iter().enumerate() {
        let expression = format!("{function}({}", calls[position * 31 % calls.len()].1);
        let evaluation = analysis.evaluate(&expression, "");
        assert!(evaluation.json.is_some() || evaluation.problem.is_some(), "{expression}");
    }
}
