//! How the fields that many kinds of files share must be written.

use crate::catalogue::{Recipe, patterns};

/// What is wrong with a file, in words for its author.
pub type Verdict = Result<(), String>;

/// The placeholders in a pattern's sentences, commands and other code. `src/advice/blanks.rs` fills them in.
const IN_TEXT: &str = "engine release attribute cause_attribute";
const IN_SHELL: &str = "command address cause upstream";
const IN_HCL: &str = "resource lifecycle attribute ignored trigger assignments rewrites planned fields source \
                      source_name source_value source_place updated_source";
/// Those of a family of errors. Its handler fills them in, all but `command`.
const IN_ERRORS: &str = "command address alias from group id lock_id module name new_source old_source other_group place target to variable";

/// Fails with every faulty file, so that one run reports them all.
pub fn check<T>(files: impl IntoIterator<Item = (&'static str, T)>, mut check: impl FnMut(&str, T) -> Verdict) {
    let verdict = |(id, content)| {
        let is_id = require(is_name(id, "-"), "the file's name is its id, and may hold only a-z, 0-9 and -");
        is_id.and_then(|()| check(id, content)).map_err(|fault| format!("{id}.toml: {fault}"))
    };
    let verdicts: Vec<_> = files.into_iter().map(verdict).collect();
    assert!(!verdicts.is_empty());
    let faults: Vec<_> = verdicts.into_iter().filter_map(Result::err).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

pub fn require(holds: bool, fault: impl Into<String>) -> Verdict {
    if holds { Ok(()) } else { Err(fault.into()) }
}

fn is_name(text: &str, marks: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || marks.contains(c))
}

pub fn pattern_id(id: &str) -> Verdict {
    require(patterns().iter().any(|pattern| pattern.id == id), format!("there is no pattern {id:?}"))
}

pub fn resource_type(provider: &str, name: &str) -> Verdict {
    let is_own = name.strip_prefix(provider).is_some_and(|rest| rest.starts_with('_'));
    require(is_own && is_name(name, "_"), format!("{name:?} is not a resource type that starts with {provider}_"))
}

pub fn attribute(dotted: &str) -> Verdict {
    let is_step = |step: &str| is_name(&step.to_ascii_lowercase(), "_") && !step.starts_with(char::is_numeric);
    require(dotted.split('.').all(is_step), format!("write the attribute {dotted:?} with dots and without indexes"))
}

pub fn url(url: &str) -> Verdict {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._/#".contains(c);
    let holds = url.strip_prefix("https://").is_some_and(|rest| rest.contains('/') && rest.chars().all(is_plain));
    require(holds, format!("{url:?} is not a plain https:// link without a query"))
}

pub fn title(text: &str) -> Verdict {
    require(!text.is_empty() && !text.ends_with('.'), "`title` is a heading, without a full stop")
}

pub fn error_example(text: &str) -> Verdict {
    require(text.starts_with("Error: "), "`example` is an error as the engine prints it")
}

pub fn sentence(text: &str) -> Verdict {
    require(!text.contains(char::is_control), format!("{text:?} must be one line"))?;
    require(text.ends_with('.'), format!("{text:?} must be whole sentences, ending in a full stop"))?;
    require(text.matches('`').count().is_multiple_of(2), format!("{text:?} has a backtick without its partner"))
}

/// A sentence that is shown as it is.
pub fn plain_sentence(text: &str) -> Verdict {
    sentence(text).and_then(|()| placeholders(text, ""))
}

/// A sentence that is fitted to a finding.
pub fn advice(text: &str) -> Verdict {
    sentence(text).and_then(|()| placeholders(text, IN_TEXT))
}

pub fn finding_recipe(recipe: &Recipe) -> Verdict {
    require(recipe.id.is_empty(), "only the remedies of errors have an `id`")?;
    any_recipe(recipe, [IN_TEXT, IN_SHELL, IN_HCL])
}

pub fn error_recipe(recipe: &Recipe) -> Verdict {
    require(!recipe.id.is_empty() && recipe.when.is_empty(), "a remedy of an error has an `id`, and no `when`")?;
    any_recipe(recipe, [IN_ERRORS; 3])
}

fn any_recipe(recipe: &Recipe, [in_text, in_shell, in_hcl]: [&str; 3]) -> Verdict {
    require(recipe.all_code().count() <= 1, "a remedy has only one of `shell`, `hcl` and `diff`")?;
    sentence(recipe.text)?;
    placeholders(recipe.text, in_text)?;
    recipe
        .all_code()
        .try_for_each(|(language, code)| placeholders(code, if language == "shell" { in_shell } else { in_hcl }))
}

fn placeholders(text: &str, allowed: &str) -> Verdict {
    text.split("{{").skip(1).try_for_each(|rest| {
        let (name, _) = rest.split_once("}}").ok_or(format!("{text:?} has {{{{ without }}}}"))?;
        let fault = format!("{text:?} cannot use the placeholder {name:?}; it has [{allowed}]");
        require(allowed.split_whitespace().any(|it| it == name), fault)
    })
}

#[test]
fn the_usual_slips_are_caught() {
    let slips = [
        resource_type("demo", "aws_vpc"),
        attribute("rule[0].size"),
        pattern_id("no-such"),
        url("javascript://example.com/1"),
        sentence("Run `plan."),
        advice("Remove {{address}}."),
        placeholders("echo {{assignments}}", IN_SHELL),
    ];
    assert!(slips.iter().all(Result::is_err), "{slips:?}");
}

#[test]
#[should_panic(expected = "demo-1.toml: it is wrong")]
fn a_fault_names_its_file() {
    check([("demo-1", ())], |_, ()| require(false, "it is wrong"));
}
