//! The part of a message that says what is inconsistent: `.tags: new element "Name" has appeared`.

use super::scanner::Scanner;
use super::{cty, place};
use crate::model::quote::quoted_len;
use crate::model::{Check, Path, Problem, Side, Step, Value};

/// The sentence that follows every problem.
pub const CLOSING: &str = "This is a bug in";

/// The longest path, and the longest sentence without its values.
const MAX_TEXT: usize = 4096;

type Read = fn(&mut Scanner<'_>) -> Option<Problem>;

/// Each problem's first words, and how to read the rest of it.
const PROBLEMS: [(&str, Read); 21] = [
    ("was known, but now unknown", |_| Some(Problem::BecameUnknown)),
    ("was present, but now absent", |_| Some(Problem::ObjectVanished)),
    ("was absent, but now present", |_| Some(Problem::ObjectAppeared)),
    // The path is that of the object that holds the block, and that object is still there.
    ("null block value after apply", |_| Some(Problem::Other("one of its blocks is null after apply".into()))),
    ("was null, but now", |scanner| Some(Problem::WasNull { actual: cty::value(scanner) })),
    ("was", changed),
    ("inconsistent values for sensitive", |scanner| {
        scanner.eat("attribute");
        Some(Problem::SensitiveChanged)
    }),
    ("wrong final value type:", |scanner| Some(Problem::TypeChanged { why: sentence(scanner).text })),
    ("new element", |scanner| element(scanner, "has appeared").map(Problem::ElementAppeared)),
    ("new block key", |scanner| element(scanner, "has appeared").map(Problem::ElementAppeared)),
    ("element", |scanner| element(scanner, "has vanished").map(Problem::ElementVanished)),
    ("block key", |scanner| element(scanner, "has vanished").map(Problem::ElementVanished)),
    ("planned set element", |scanner| Some(uncorrelated(scanner, Side::Planned))),
    ("actual set element", |scanner| Some(uncorrelated(scanner, Side::Actual))),
    ("length changed from", length),
    ("block set length changed from", length),
    ("block count changed from", |scanner| {
        counts(scanner).map(|(planned, actual)| Problem::BlockCountChanged { planned, actual })
    }),
    ("Root resource was", presence),
    ("Root object was", presence),
    ("root object was", presence),
    ("final value", |scanner| Some(broken_promise(scanner))),
];

/// Reads `PATH: problem`, or the problem alone, as the checks during apply word it.
pub fn at_path(scanner: &mut Scanner<'_>) -> (Path, Problem) {
    scanner.skip_filler();
    let is_bare = !scanner.sees(".") && !scanner.sees("[") && starts_problem(scanner.rest);
    let path = if is_bare { None } else { subject(scanner) };
    let start = scanner.clone();
    let problem = known(scanner).unwrap_or_else(|| {
        *scanner = start;
        Problem::Other(sentence(scanner).text)
    });
    (path.map(place::path).unwrap_or_default(), problem)
}

/// Reads `PATH: problem` as `check` words it.
pub fn under(check: Check, scanner: &mut Scanner<'_>) -> (Path, Problem) {
    if check != Check::InvalidPlan {
        return at_path(scanner);
    }
    let path = scanner.sees(".").then(|| subject(scanner)).flatten();
    (path.map(place::path).unwrap_or_default(), invalid_plan(scanner))
}

/// Reads a problem of the check that compares a plan with its configuration.
pub fn invalid_plan(scanner: &mut Scanner<'_>) -> Problem {
    let Sentence { text, planned, configured } = sentence(scanner);
    Problem::PlanInvalid { why: text, planned, configured }
}

/// The text up to the colon before the problem. If the message ends first, all that is left of it.
pub fn subject<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    scanner.skip_filler();
    let text = scanner.rest;
    let near = &text[..text.floor_char_boundary(MAX_TEXT)];
    let (mut at, mut first) = (0, None);
    while let Some(offset) = near[at..].find([':', '[']) {
        at += offset + 1;
        if near[..at].ends_with('[') {
            at += quoted_len(&near[at..]).unwrap_or(0);
        } else if near[at..].starts_with(char::is_whitespace) || starts_problem(&text[at..]) {
            // An attribute's name may hold a colon, so only a colon before a space or a problem ends the path.
            first = Some(at);
            break;
        } else if near[at..].starts_with("planned") || first.is_none() {
            first = Some(at);
        }
    }
    let Some(end) = first else {
        let word = near.split_whitespace().next().filter(|word| word.contains('.') && !word.ends_with('.'))?;
        scanner.rest = &text[word.len()..];
        scanner.fail();
        return Some(word);
    };
    scanner.rest = &text[end..];
    Some(&text[..end - 1])
}

fn starts_problem(text: &str) -> bool {
    PROBLEMS.iter().any(|(words, _)| Scanner::new(text).sees(words))
}

fn known(scanner: &mut Scanner<'_>) -> Option<Problem> {
    PROBLEMS.iter().find(|(words, _)| scanner.eat(words)).and_then(|(_, read)| read(scanner))
}

fn presence(scanner: &mut Scanner<'_>) -> Option<Problem> {
    if scanner.eat("present") {
        scanner.expect(", but now absent");
        return Some(Problem::ObjectVanished);
    }
    scanner.eat("absent, but now present").then_some(Problem::ObjectAppeared)
}

fn changed(scanner: &mut Scanner<'_>) -> Option<Problem> {
    let has_value = scanner.sees("cty.");
    let planned = cty::value(scanner);
    // Markdown or an edit may have left something between the values.
    if scanner.until_within(usize::MAX, &["but now"]).is_none() {
        scanner.fail();
        return has_value.then_some(Problem::ValueChanged { planned, actual: Value::NotShown });
    }
    Some(if scanner.eat("null") {
        Problem::BecameNull { planned }
    } else {
        Problem::ValueChanged { planned, actual: cty::value(scanner) }
    })
}

fn broken_promise(scanner: &mut Scanner<'_>) -> Problem {
    let actual = cty::value(scanner);
    scanner.expect("does not conform to planning placeholder");
    Problem::BrokenPromise { actual, promised: cty::promises(scanner) }
}

fn element(scanner: &mut Scanner<'_>, verb: &str) -> Option<Step> {
    let step = match scanner.string_before("has") {
        Some(key) => Step::Key(key.into()),
        None if scanner.rest.starts_with(|c: char| c.is_ascii_digit()) => Step::Index(scanner.count()?),
        None => {
            return scanner.until_within(128, &[verb]).map(|(key, _)| Step::Key(key.trim().replace('\n', " ").into()));
        }
    };
    scanner.expect(verb);
    Some(step)
}

fn uncorrelated(scanner: &mut Scanner<'_>, side: Side) -> Problem {
    let element = cty::value(scanner);
    scanner.expect("does not correlate with any element in");
    scanner.expect(if side == Side::Planned { "actual" } else { "plan" });
    Problem::SetUncorrelated { side, element }
}

fn length(scanner: &mut Scanner<'_>) -> Option<Problem> {
    counts(scanner).map(|(planned, actual)| Problem::LengthChanged { planned, actual })
}

fn counts(scanner: &mut Scanner<'_>) -> Option<(usize, usize)> {
    let planned = scanner.count()?;
    scanner.eat("to").then(|| Some((planned, scanner.count()?)))?
}

/// Free text, with the values taken out of it, as they may be secrets.
#[derive(Default)]
pub struct Sentence {
    pub text: String,
    planned: Option<Value>,
    configured: Option<Value>,
}

/// Reads up to the full stop. A text that ends without one is broken.
pub fn sentence(scanner: &mut Scanner<'_>) -> Sentence {
    let mut sentence = Sentence::default();
    let text = &mut sentence.text;
    scanner.skip_filler();
    while !ends_sentence(scanner.rest) {
        let Some(c) = scanner.rest.chars().next().filter(|_| text.len() < MAX_TEXT) else {
            scanner.fail();
            break;
        };
        if c == 'c' && scanner.sees("cty.") {
            match cty::value(scanner) {
                Value::Number(count) if text.ends_with('(') => text.push_str(count.as_str()),
                value if text.trim_end().ends_with("planned value") => sentence.planned = Some(value),
                value if text.trim_end().ends_with("config value") => sentence.configured = Some(value),
                _ => {}
            }
            if scanner.is_broken() {
                break;
            }
        } else if c.is_whitespace() {
            scanner.rest = scanner.rest.trim_start();
            text.extend((!text.ends_with(' ') && !text.is_empty()).then_some(' '));
        } else {
            let near = &scanner.rest[..scanner.rest.floor_char_boundary(MAX_TEXT)];
            let (piece, rest) = scanner.rest.split_at(quoted_len(near).unwrap_or(c.len_utf8()));
            text.push_str(&piece.replace('\n', " "));
            scanner.rest = rest;
        }
    }
    text.truncate(text.trim_end().len());
    if text.is_empty() {
        scanner.fail();
    }
    sentence
}

fn ends_sentence(text: &str) -> bool {
    let is_end = |rest: &str| !rest.starts_with(char::is_alphanumeric) || Scanner::new(rest).sees(CLOSING);
    text.strip_prefix('.').is_some_and(is_end) || text.starts_with(CLOSING)
}
