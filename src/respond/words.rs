//! Sentences, counts and the names of things.

use crate::model::quote::{quote, visible};
use crate::model::{Kind, Value};
use crate::phrase::{Phrase, Term};
use crate::protocol::{Sentence, Span};
pub(crate) use crate::protocol::{counted, number};

/// A value in a sentence is cut to this many characters.
const VALUE_CHARS: usize = 72;
/// What is kept of the start that two long values share.
const SHARED_CHARS: usize = 28;

/// Our own words, in which backticks mark code.
pub fn prose(text: &str) -> Sentence {
    say(&Phrase { words: text.to_owned().into(), terms: Vec::new() })
}

pub fn say(phrase: &Phrase) -> Sentence {
    let skipped = shared_start(&phrase.terms);
    let mut terms = phrase.terms.iter().map(|term| span(term, skipped));
    let mut sentence = Sentence::new();
    for (piece, is_code) in phrase.words.split('`').zip([false, true].into_iter().cycle()) {
        let mut spans = Vec::new();
        for (at, words) in piece.split("{}").enumerate() {
            spans.extend((at > 0).then(|| terms.next().unwrap_or(Span::Words("{}".into()))));
            spans.push(Span::Words(visible(words)));
        }
        sentence.extend(if is_code { vec![Span::Code(spans.iter().map(Span::text).collect())] } else { spans });
    }
    sentence.retain(|span| !span.text().is_empty());
    sentence
}

fn span(term: &Term, skipped: usize) -> Span {
    match term {
        Term::Address(address) => Span::Code(visible(address.as_str())),
        Term::Path(path) if path.is_empty() => Span::Words("the whole object".into()),
        Term::Path(path) => Span::Code(path.bare()),
        Term::Value(_, Value::String(text)) if skipped > 0 => {
            Span::Code(shorten(&quote(&["…", &text[skipped..]].concat()), VALUE_CHARS))
        }
        Term::Value(_, value) => Span::Code(brief(value)),
        Term::Name(name) => Span::Code(shorten(&visible(name), 4 * VALUE_CHARS)),
        Term::Plain(text) => Span::Words(visible(text)),
    }
}

/// How many bytes to leave off the front of two long strings, so that the place where they differ is not cut away.
fn shared_start(terms: &[Term]) -> usize {
    let texts = terms.iter().filter_map(|term| if let Term::Value(_, value) = term { value.as_str() } else { None });
    let [left, right] = texts.collect::<Vec<_>>()[..] else { return 0 };
    if left.len().max(right.len()) < 2 * SHARED_CHARS || left == right {
        return 0;
    }
    let shared = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
    let cut = left.floor_char_boundary(shared.saturating_sub(SHARED_CHARS));
    // Between the parts of an ARN or a path reads better than inside a word.
    left[cut..left.floor_char_boundary(shared)].find([':', '/']).filter(|_| cut > 0).map_or(cut, |at| cut + at)
}

/// A value on one short line.
pub fn brief(value: &Value) -> String {
    let text = match value {
        Value::String(text) => quote(&text[..text.floor_char_boundary(8 * VALUE_CHARS)]),
        Value::Unknown | Value::NotShown | Value::Masked(_) => value.to_json().trim_matches('"').to_owned(),
        _ => visible(&value.to_json()),
    };
    shorten(&text, VALUE_CHARS)
}

pub fn shorten(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.into(), |(end, _)| [&text[..end], "…"].concat())
}

/// The form of a word that goes with a count.
pub fn agreeing(count: usize, one: &'static str, many: &'static str) -> &'static str {
    if count == 1 { one } else { many }
}

/// "1 place is", "2 places are".
pub fn are(count: usize, noun: &str) -> String {
    format!("{} {}", counted(count, noun), agreeing(count, "is", "are"))
}

/// A broken rule in a few words.
pub fn rule(kind: Option<Kind>) -> &'static str {
    match kind {
        Some(Kind::ActionChanged) => "the action changed",
        Some(Kind::ValueChanged) => "a known value changed",
        Some(Kind::BecameNull) => "a known value became null",
        Some(Kind::WasNull) => "null became something else",
        Some(Kind::BecameUnknown) => "a known value became unknown",
        Some(Kind::SensitiveChanged) => "a sensitive value changed",
        Some(Kind::TypeChanged) => "the type changed",
        Some(Kind::ElementAppeared) => "an element appeared",
        Some(Kind::ElementVanished) => "an element vanished",
        Some(Kind::SetUncorrelated) => "a set element has no match",
        Some(Kind::LengthChanged) => "the length changed",
        Some(Kind::BlockCountChanged) => "the number of blocks changed",
        Some(Kind::ObjectVanished) => "the object vanished",
        Some(Kind::ObjectAppeared) => "the object appeared",
        Some(Kind::PlanInvalid) => "the plan contradicts the configuration",
        Some(Kind::StillUnknown) => "still unknown after apply",
        None => "inconsistent",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Path;
    use crate::phrase::phrase;

    #[test]
    fn a_term_is_never_read_as_markup() {
        let sentence = say(&phrase!("Run `plan` on {}.", "a`b{}\x1b"));
        let texts: Vec<_> = sentence.iter().map(Span::text).collect();
        assert_eq!(texts, ["Run ", "plan", " on ", "a`b{}\\x1b", "."]);
    }

    #[test]
    fn long_values_keep_the_place_where_they_differ() {
        let (path, [old, new]) = (Path::default(), ["1", "2"].map(|end| Value::from("x".repeat(200) + end)));
        let sentence = say(&phrase!("{}{}", (&path, &old), (&path, &new)));
        assert!(sentence[0].text().ends_with("x1\"") && sentence[1].text().ends_with("x2\""), "{sentence:?}");
    }

    #[test]
    fn counts_are_grouped_in_thousands() {
        assert_eq!([counted(1, "error"), counted(1_002_030, "error")], ["1 error", "1,002,030 errors"]);
    }
}
