//! Kinds of attribute names. `catalogue/names/attributes.toml` lists them, and says what each is.

include!(concat!(env!("OUT_DIR"), "/names.rs"));

/// A name is of the kind if any of the lists has it, and it has none of `except_words`.
pub struct NameKind {
    pub exact: &'static [&'static str],
    words: &'static [&'static str],
    last_words: &'static [&'static str],
    /// Found anywhere, also inside a word.
    parts: &'static [&'static str],
    prefixes: &'static [&'static str],
    suffixes: &'static [&'static str],
    except_words: &'static [&'static str],
}

impl NameKind {
    pub fn matches(&self, name: &str) -> bool {
        let is_in = |listed: &[&str], word: &str| listed.iter().any(|listed| listed.eq_ignore_ascii_case(word));
        let is_listed = self.exact.contains(&name)
            || words(name).any(|word| is_in(self.words, word))
            || words(name).next_back().is_some_and(|word| is_in(self.last_words, word))
            || self.parts.iter().any(|part| name.contains(part))
            || self.stem(name).is_some();
        is_listed && !words(name).any(|word| is_in(self.except_words, word))
    }

    /// What is left of a name without one of the kind's prefixes or suffixes.
    pub fn stem<'a>(&self, name: &'a str) -> Option<&'a str> {
        let without_suffix = self.suffixes.iter().find_map(|suffix| name.strip_suffix(suffix));
        without_suffix.or_else(|| self.prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)))
    }
}

pub fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(['_', '-', '.']).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_has_its_examples_and_not_its_counter_examples() {
        assert!(!EXAMPLES.is_empty());
        for (kind, examples, counter_examples) in EXAMPLES {
            examples.iter().for_each(|name| assert!(kind.matches(name), "{name} is not matched"));
            counter_examples.iter().for_each(|name| assert!(!kind.matches(name), "{name} is matched"));
        }
    }
}
