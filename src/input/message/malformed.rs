//! The errors about an answer that is malformed in itself: a null object, a wrong type, a write-only value.

use super::problem::{self, CLOSING};
use super::scanner::Scanner;
use super::template::{blank, subject, unnamed};
use super::{cty, place};
use crate::model::{Address, Check, Diagnostic, OtherError, Path, Problem, Step, Value};

type Read = fn(&mut Scanner<'_>) -> Option<Diagnostic>;

/// The words after the provider's name, and how to read what follows them.
pub const VERBS: [(&str, Read); 15] = [
    ("planned an invalid value for", invalid_plan),
    ("planned a non-null destroy value for", |scanner| {
        let why = "an object was planned for a resource that is being destroyed";
        Some(error(Check::InvalidPlan, last_address(scanner)?, plan_invalid(why)))
    }),
    ("has indicated \"requires replacement\"", missing_replace_path),
    ("returned a value for the write-only attribute \"", write_only),
    ("produced an invalid value after apply for", |scanner| wrong_type(scanner, Check::InvalidResult)),
    ("produced an invalid value for", |scanner| wrong_type(scanner, Check::InvalidRead)),
    ("produced an invalid nil value after apply for", |scanner| {
        Some(error(Check::InvalidResult, last_address(scanner)?, Problem::ObjectVanished))
    }),
    ("produced a null value for", |scanner| {
        Some(error(Check::InvalidRead, last_address(scanner)?, Problem::ObjectVanished))
    }),
    ("produced a value for", |scanner| {
        let address = place::address(subject(scanner, &["that is not wholly known"])?)?;
        Some(error(Check::InvalidRead, address, Problem::StillUnknown))
    }),
    ("did not return an error when applying changes for", |scanner| {
        let address = place::address(subject(scanner, &[", but it also"])?)?;
        Some(error(Check::ResultAfterApply, address, Problem::ObjectVanished))
    }),
    ("returned an identity with", identity_with),
    ("planned an identity with", identity_with),
    ("returned an identity for", |scanner| {
        let address = place::address(subject(scanner, &["that doesn't match the identity schema:"])?)?;
        let why = problem::sentence(scanner).text;
        Some(invalid_read(address, &format!("its identity does not match the schema: {why}")))
    }),
    ("returned a different identity for", other_identity),
    ("planned an different identity for", other_identity),
];

fn error(check: Check, address: Address, problem: Problem) -> Diagnostic {
    Diagnostic { problem, ..blank(check, address) }
}

fn invalid_read(address: Address, why: &str) -> Diagnostic {
    error(Check::InvalidRead, address, Problem::Other(why.into()))
}

fn plan_invalid(why: &str) -> Problem {
    Problem::PlanInvalid { why: why.into(), planned: None, configured: None }
}

/// The address that ends a sentence.
fn last_address(scanner: &mut Scanner<'_>) -> Option<Address> {
    let text = scanner.until(&[CLOSING, "during refresh"]).map(|(text, _)| text);
    let text = text.unwrap_or_else(|| scanner.take(|c| !c.is_whitespace()));
    place::address(text.trim_end().trim_end_matches('.'))
}

fn invalid_plan(scanner: &mut Scanner<'_>) -> Option<Diagnostic> {
    let subject = problem::subject(scanner)?;
    if let Some((address, _)) = Scanner::new(subject).until(&["during refresh"]) {
        let (path, problem) = malformed_at(scanner);
        return Some(Diagnostic { path, ..error(Check::InvalidRead, place::address(address)?, problem) });
    }
    let (address, path) = place::address_and_path(subject)?;
    Some(Diagnostic { path, ..error(Check::InvalidPlan, address, problem::invalid_plan(scanner)) })
}

/// Reads `.size: number required`, or such a sentence without a path.
fn malformed_at(scanner: &mut Scanner<'_>) -> (Path, Problem) {
    let path = scanner.sees(".").then(|| problem::subject(scanner)).flatten();
    (path.map(place::path).unwrap_or_default(), Problem::Other(problem::sentence(scanner).text))
}

fn wrong_type(scanner: &mut Scanner<'_>, check: Check) -> Option<Diagnostic> {
    let (address, path) = place::address_and_path(problem::subject(scanner)?)?;
    Some(Diagnostic { path, ..error(check, address, Problem::TypeChanged { why: problem::sentence(scanner).text }) })
}

fn missing_replace_path(scanner: &mut Scanner<'_>) -> Option<Diagnostic> {
    const PATH: &str = "for a non-existent attribute path";
    let address = if scanner.eat("on") { place::address(subject(scanner, &[PATH])?)? } else { unnamed() };
    scanner.eat(PATH);
    let why = "replacement is required for an attribute that does not exist";
    let mut diagnostic = error(Check::InvalidPlan, address, plan_invalid(why));
    while let Some((_, step @ (0 | 1))) = scanner.until_within(64, &["{Name:", "{Key:", "}}", CLOSING]) {
        let step = if step == 0 {
            scanner.string_before("}").map(|name| Step::Attribute(name.into()))
        } else {
            match cty::value(scanner) {
                Value::String(key) => Some(Step::Key(key)),
                Value::Number(index) => index.as_str().parse().ok().map(Step::Index),
                _ => None,
            }
        };
        diagnostic.path.push(step?);
    }
    Some(diagnostic)
}

fn write_only(scanner: &mut Scanner<'_>) -> Option<Diagnostic> {
    let (subject, phase) = scanner.until(&["\" during planning", "\" after apply", "\" during", "\". Write-only"])?;
    let (address, path) = place::address_and_path(subject)?;
    let why = "a value was returned for a write-only attribute";
    let diagnostic = match phase {
        0 => error(Check::InvalidPlan, address, plan_invalid(why)),
        1 => error(Check::InvalidResult, address, Problem::Other(why.into())),
        _ => invalid_read(address, why),
    };
    Some(Diagnostic { path, ..diagnostic })
}

/// Reads `unknown values for ADDRESS`, or `marks for the move from OLD to ADDRESS`.
fn identity_with(scanner: &mut Scanner<'_>) -> Option<Diagnostic> {
    let (fault, _) = scanner.until_within(64, &["for"])?;
    if scanner.eat("the move from") {
        scanner.take(|c| !c.is_whitespace());
        scanner.expect("to");
    }
    let why = format!("its identity has {}", fault.trim().replace('\n', " "));
    Some(invalid_read(last_address(scanner)?, &why))
}

fn other_identity(scanner: &mut Scanner<'_>) -> Option<Diagnostic> {
    let address = place::address(subject(scanner, &["than the previously", "during refresh"])?)?;
    Some(invalid_read(address, "its identity is not the one in the state"))
}

/// The errors of this kind whose first words are too common to search a log for, such as "The".
pub fn in_other_error(other: &OtherError) -> Option<Diagnostic> {
    let mut scanner = Scanner::new(&other.detail);
    if !scanner.eat("The") && !scanner.eat("While attempting to") {
        return None;
    }
    let verbs = [
        "returned a value for the write-only attribute \"",
        "provider upgraded the state for",
        "provider changed the state for",
        "returned an invalid value during an across type move operation",
        "produced an inconsistent result:",
    ];
    let (address, (path, problem)) = match scanner.until_within(400, &verbs)?.1 {
        0 => return write_only(&mut scanner),
        1 | 2 => {
            let address = subject(&mut scanner, &["from a previous version", ", but produced"])?;
            scanner.until(&["invalid result:"])?;
            (place::address(address)?, malformed_at(&mut scanner))
        }
        3 => {
            let target = if scanner.eat("to") { last_address(&mut scanner) } else { other.address.clone() };
            return Some(invalid_read(target.unwrap_or_else(unnamed), "it is invalid after a move to another type"));
        }
        _ => (other.address.clone().filter(|_| other.summary.contains("ephemeral"))?, malformed_at(&mut scanner)),
    };
    Some(Diagnostic { path, ..error(Check::InvalidRead, address, problem) })
}
