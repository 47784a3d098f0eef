//! The sentences around a problem, which name the check, the resource and the provider.

use super::scanner::{Match, Scanner, compare};
use super::{malformed, place, problem};
use crate::model::{Action, Address, Check, Diagnostic, Path, Problem};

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
    let address = address.cloned().unwrap_or_else(unnamed);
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

/// Stands for the resource in a message that does not name it.
pub fn unnamed() -> Address {
    Address::new("(resource not shown)")
}

pub fn blank(check: Check, address: Address) -> Diagnostic {
    let (path, problem) = (Path::default(), Problem::Other(String::new()));
    Diagnostic { check, address, provider: None, blames_engine: false, path, problem, cut_off: false }
}

/// The text before one of the phrases. If the message ends first, its next word, should that be an address.
pub fn subject<'a>(scanner: &mut Scanner<'a>, phrases: &[&str]) -> Option<&'a str> {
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

/// The warnings that start with the provider, by the words that follow it.
const TOLERATED: [(&str, Check); 2] = [
    ("produced an invalid plan for", Check::InvalidPlan),
    ("produced an unexpected new value for", Check::ResultAfterApply),
];

fn about_provider(scanner: &mut Scanner<'_>) -> Option<Message> {
    let errors = malformed::VERBS.iter().map(|(words, _)| *words);
    let verbs: Vec<_> = errors.chain(TOLERATED.map(|(words, _)| words)).collect();
    let (provider, verb) = scanner.until_within(400, &verbs)?;
    match malformed::VERBS.get(verb) {
        Some((_, read)) => Some(Message::Error(Diagnostic { provider: place::provider(provider), ..read(scanner)? })),
        None => tolerated(scanner, TOLERATED[verb - malformed::VERBS.len()].1),
    }
}

fn tolerated(scanner: &mut Scanner<'_>, check: Check) -> Option<Message> {
    // The same words with `during refresh` report ordinary drift.
    let (address, _) = scanner.until(&[", but we are tolerating", "during refresh"]).filter(|found| found.1 == 0)?;
    Some(Message::Tolerated(check, place::address(address)?))
}
