//! The sentences around a problem, which name the check, the resource and the provider.

use super::problem::{self, CLOSING};
use super::scanner::{Match, Scanner, compare};
use super::{cty, place};
use crate::model::{Action, Address, Check, Diagnostic, Path, Problem, Step, Value};

/// Stands for the resource in a message whose beginning is missing.
const UNNAMED: &str = "(resource not shown)";

type Read = fn(&mut Scanner<'_>) -> Option<Message>;

const OPENINGS: [(&str, Read); 5] = [
    ("When expanding the plan for", |scanner| final_plan(scanner).map(Message::Error)),
    ("When applying changes to", |scanner| after_apply(scanner).map(Message::Error)),
    ("When applying the changes to", |scanner| after_apply(scanner).map(Message::Error)),
    ("After the apply operation, the provider still indicated an unknown value for", still_unknown),
    ("After applying a", wrong_presence),
];

/// How the messages that start with the provider's name start. The quote may be curled or escaped.
const PROVIDER_OPENINGS: [&str; 5] =
    ["Provider \"", "Provider “", "Provider \\", "Provider provider[", "Provider registry."];

const FINAL_PLAN_VERBS: [&str; 3] =
    ["produced an invalid new value for", "changed the planned action from", "the planned action changed from"];
const UNEXPECTED: &str = "produced an unexpected new value";

pub enum Message {
    Error(Diagnostic),
    /// The warning that a legacy resource is tolerated. Its problems follow on lines of their own.
    Tolerated(Check, Address),
}

/// A message, and how well its text could be read.
pub struct Parsed {
    pub message: Message,
    /// The bytes up to its end, or up to the first that made no sense.
    pub understood: usize,
    pub is_whole: bool,
}

/// Whether a message starts here, as far as the text goes.
pub fn opens(text: &str) -> bool {
    let mut openings = OPENINGS.iter().map(|(words, _)| words).chain(&PROVIDER_OPENINGS);
    openings.any(|words| !matches!(compare(text, words), Match::No))
}

pub fn parse(text: &str) -> Option<Parsed> {
    // Forums and word processors curl quotes. If they did, the provider's are curled too.
    if text.contains('“') && !text.contains(" \"") && !text.contains("\n\"") {
        return parse(&text.replace(['“', '”'], "\""));
    }
    let mut scanner = Scanner::new(text);
    let message = match OPENINGS.iter().find(|(words, _)| scanner.eat(words)) {
        Some((_, read)) => read(&mut scanner)?,
        None => scanner.eat("Provider").then(|| about_provider(&mut scanner))??,
    };
    // A person's sentence may start like a message, but names no resource and no problem.
    let is_prose = matches!(&message, Message::Error(error)
        if scanner.is_broken() && error.problem.kind().is_none() && !error.address.as_str().contains('.'));
    (!is_prose).then(|| finish(message, text, &scanner))
}

/// Reads a message from its middle on. `address` is the word before, if that is one.
pub fn parse_tail(text: &str, address: Option<&Address>) -> Option<Parsed> {
    let mut scanner = Scanner::new(text);
    let address = address.cloned().unwrap_or_else(|| Address::new(UNNAMED));
    let diagnostic = if scanner.eat(UNEXPECTED) {
        unexpected(&mut scanner, blank(Check::ResultAfterApply, address))
    } else if scanner.sees("to include new values") || FINAL_PLAN_VERBS.iter().any(|verb| scanner.sees(verb)) {
        replanned(&mut scanner, address)
    } else {
        return None;
    };
    diagnostic.problem.kind()?;
    Some(finish(Message::Error(diagnostic), text, &scanner))
}

fn finish(mut message: Message, text: &str, scanner: &Scanner<'_>) -> Parsed {
    if let Message::Error(diagnostic) = &mut message {
        diagnostic.cut_off = scanner.is_broken();
    }
    let understood = text.len() - scanner.broken_at.unwrap_or(scanner.rest.len());
    Parsed { message, understood, is_whole: !scanner.is_broken() }
}

fn blank(check: Check, address: Address) -> Diagnostic {
    let (path, problem) = (Path::default(), Problem::Other(String::new()));
    Diagnostic { check, address, provider: None, blames_engine: false, path, problem, cut_off: false }
}

/// The text before one of the phrases. If the message ends first, its next word, should that be an address.
fn subject<'a>(scanner: &mut Scanner<'a>, phrases: &[&str]) -> Option<&'a str> {
    scanner.until(phrases).map(|(text, _)| text).or_else(|| {
        let word = scanner.take(|c| !c.is_whitespace()).trim_end_matches(['.', ',']);
        scanner.fail();
        Address::parse_prefix(word).map(|_| word)
    })
}

/// The provider at the end of `…, provider "NAME"`.
fn provider_in(text: &str) -> Option<String> {
    let mut scanner = Scanner::new(text);
    scanner.until(&["provider"])?;
    place::provider(scanner.rest)
}

fn final_plan(scanner: &mut Scanner<'_>) -> Option<Diagnostic> {
    let address = place::address(subject(scanner, &["to include new"])?)?;
    Some(replanned(scanner, address))
}

fn replanned(scanner: &mut Scanner<'_>, address: Address) -> Diagnostic {
    let mut diagnostic = blank(Check::FinalPlan, address);
    let Some((between, verb)) = scanner.until(&FINAL_PLAN_VERBS) else {
        scanner.fail();
        diagnostic.provider = provider_in(scanner.rest).filter(|_| scanner.rest.matches('"').count() >= 2);
        return diagnostic;
    };
    diagnostic.provider = provider_in(between);
    diagnostic.blames_engine = verb == 2;
    if verb == 0 {
        (diagnostic.path, diagnostic.problem) = problem::at_path(scanner);
    } else {
        let planned = action(scanner);
        scanner.expect("to");
        diagnostic.problem = Problem::ActionChanged { planned, actual: action(scanner) };
    }
    diagnostic
}

fn action(scanner: &mut Scanner<'_>) -> Action {
    use Action::{Create, CreateThenDelete, CreateThenForget, Delete, DeleteThenCreate, Forget, ForgetThenCreate};
    let longest_first =
        [DeleteThenCreate, CreateThenDelete, CreateThenForget, ForgetThenCreate, Create, Delete, Forget];
    let mut all = longest_first.into_iter().chain([Action::Update, Action::NoOp, Action::Read]);
    // `DeleteTh` is `DeleteThenCreate` cut off, not `Delete`.
    let found = all.find(|action| scanner.eat(action.name())).filter(|_| !scanner.rest.starts_with('T'));
    found.unwrap_or_else(|| {
        scanner.fail();
        Action::Unrecognised
    })
}

fn after_apply(scanner: &mut Scanner<'_>) -> Option<Diagnostic> {
    let address = place::address(subject(scanner, &[", provider", "provider \""])?)?;
    let mut diagnostic = blank(Check::ResultAfterApply, address);
    let Some((provider, _)) = scanner.until(&[UNEXPECTED]) else {
        scanner.fail();
        return Some(diagnostic);
    };
    diagnostic.provider = place::provider(provider);
    Some(unexpected(scanner, diagnostic))
}

fn unexpected(scanner: &mut Scanner<'_>, diagnostic: Diagnostic) -> Diagnostic {
    let _ = scanner.eat(":") || scanner.eat("for");
    let (path, problem) = problem::at_path(scanner);
    Diagnostic { path, problem, ..diagnostic }
}

fn still_unknown(scanner: &mut Scanner<'_>) -> Option<Message> {
    let (address, path) = place::address_and_path(subject(scanner, &[". All values", "All values must"])?)?;
    Some(Message::Error(Diagnostic { path, problem: Problem::StillUnknown, ..blank(Check::InvalidResult, address) }))
}

fn wrong_presence(scanner: &mut Scanner<'_>) -> Option<Message> {
    let verbs = ["plan, the provider returned a null object for", "plan, the provider returned a non-null object for"];
    let problem =
        if scanner.until_within(32, &verbs)?.1 == 0 { Problem::ObjectVanished } else { Problem::ObjectAppeared };
    let address = place::address(subject(scanner, &[". Only destroying", ". Destroying should"])?)?;
    Some(Message::Error(Diagnostic { problem, ..blank(Check::InvalidResult, address) }))
}

/// The messages that start with the provider, by the words that follow it.
const PROVIDER_VERBS: [(&str, Read); 9] = [
    ("planned an invalid value for", invalid_plan),
    ("has indicated \"requires replacement\" on", missing_replace_path),
    ("returned a value for the write-only attribute \"", write_only),
    ("produced an invalid value after apply for", invalid_object),
    ("produced an invalid nil value after apply for", no_object),
    ("produced a null value for", no_object),
    ("did not return an error when applying changes for", |scanner| {
        let address = place::address(subject(scanner, &[", but it also"])?)?;
        Some(Message::Error(Diagnostic { problem: Problem::ObjectVanished, ..blank(Check::ResultAfterApply, address) }))
    }),
    ("produced an invalid plan for", |scanner| tolerated(scanner, Check::InvalidPlan)),
    ("produced an unexpected new value for", |scanner| tolerated(scanner, Check::ResultAfterApply)),
];

fn about_provider(scanner: &mut Scanner<'_>) -> Option<Message> {
    let (provider, verb) = scanner.until_within(400, &PROVIDER_VERBS.map(|(words, _)| words))?;
    let mut message = PROVIDER_VERBS[verb].1(scanner)?;
    if let Message::Error(diagnostic) = &mut message {
        diagnostic.provider = place::provider(provider);
    }
    Some(message)
}

fn tolerated(scanner: &mut Scanner<'_>, check: Check) -> Option<Message> {
    // The same words with `during refresh` report ordinary drift.
    let (address, _) = scanner.until(&[", but we are tolerating", "during refresh"]).filter(|found| found.1 == 0)?;
    Some(Message::Tolerated(check, place::address(address)?))
}

fn invalid_plan(scanner: &mut Scanner<'_>) -> Option<Message> {
    let subject = problem::subject(scanner)?;
    if let Some((address, _)) = Scanner::new(subject).until(&["during refresh"]) {
        let (path, problem) = problem::at_path(scanner);
        return Some(Message::Error(Diagnostic {
            path,
            problem,
            ..blank(Check::InvalidResult, place::address(address)?)
        }));
    }
    let (address, path) = place::address_and_path(subject)?;
    let problem = problem::invalid_plan(scanner);
    Some(Message::Error(Diagnostic { path, problem, ..blank(Check::InvalidPlan, address) }))
}

fn plan_invalid(why: &str) -> Problem {
    Problem::PlanInvalid { why: why.into(), planned: None, configured: None }
}

fn missing_replace_path(scanner: &mut Scanner<'_>) -> Option<Message> {
    let address = place::address(subject(scanner, &["for a non-existent attribute path"])?)?;
    let mut diagnostic = blank(Check::InvalidPlan, address);
    diagnostic.problem = plan_invalid("replacement is required for an attribute that does not exist");
    while let Some((_, step @ (0 | 1))) = scanner.until_within(64, &["{Name:", "{Key:", "}}", CLOSING]) {
        let step = if step == 0 {
            scanner.string_before("}").map(Step::Attribute)
        } else {
            match cty::value(scanner) {
                Value::String(key) => Some(Step::Key(key)),
                Value::Number(index) => index.as_str().parse().ok().map(Step::Index),
                _ => None,
            }
        };
        diagnostic.path.push(step?);
    }
    Some(Message::Error(diagnostic))
}

fn write_only(scanner: &mut Scanner<'_>) -> Option<Message> {
    let (subject, phase) = scanner.until(&["\" during planning", "\" after apply"])?;
    let (address, path) = place::address_and_path(subject)?;
    let why = "a value was returned for a write-only attribute";
    let (check, problem) = if phase == 0 {
        (Check::InvalidPlan, plan_invalid(why))
    } else {
        (Check::InvalidResult, Problem::Other(why.into()))
    };
    Some(Message::Error(Diagnostic { path, problem, ..blank(check, address) }))
}

fn invalid_object(scanner: &mut Scanner<'_>) -> Option<Message> {
    let (address, path) = place::address_and_path(problem::subject(scanner)?)?;
    let problem = Problem::TypeChanged { why: problem::sentence(scanner).text };
    Some(Message::Error(Diagnostic { path, problem, ..blank(Check::InvalidResult, address) }))
}

fn no_object(scanner: &mut Scanner<'_>) -> Option<Message> {
    let text = scanner.until(&[CLOSING]).map_or_else(|| scanner.take(|c| !c.is_whitespace()), |(text, _)| text);
    let address = place::address(text.trim_end().trim_end_matches('.'))?;
    Some(Message::Error(Diagnostic { problem: Problem::ObjectVanished, ..blank(Check::InvalidResult, address) }))
}
