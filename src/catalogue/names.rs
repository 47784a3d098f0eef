//! Kinds of attribute names. `catalogue/names/attributes.toml` lists them, and says what each is.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{File, files};

static KINDS: LazyLock<BTreeMap<&str, NameKind>> =
    LazyLock::new(|| files!("names").flat_map(File::read::<BTreeMap<_, _>>).collect());

pub static REVISION: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["revision"]);
pub static RELEASE: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["release"]);
pub static HASH: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["hash"]);
pub static WRITE_STAMP: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["write_stamp"]);
pub static FILE_CONTENT: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["file_content"]);
pub static FILE_NAME: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["file_name"]);
pub static FILE_BODY: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["file_body"]);
pub static OUTPUT_FILE: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["output_file"]);
pub static IDENTIFIER: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["identifier"]);
pub static OWN_IDENTIFIER: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["own_identifier"]);
pub static OWN_NAME: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["own_name"]);
pub static REFERENCE_FORM: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["reference_form"]);
pub static COUNT: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["count"]);
pub static TAGS: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["tags"]);
pub static MERGED: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["merged"]);
pub static PROVIDER_DEFAULT: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["provider_default"]);
pub static PROVIDER_SETTING: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["provider_setting"]);
pub static REPLACE_SWITCH: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["replace_switch"]);
pub static WRITE_ONLY: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["write_only"]);
pub static OBJECT_HANDLE: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["object_handle"]);
pub static OBJECT_PLACE: LazyLock<&NameKind> = LazyLock::new(|| &KINDS["object_place"]);

/// A name is of the kind if any of the lists has it, and it has none of `except_words`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NameKind {
    about: &'static str,
    pub exact: Vec<&'static str>,
    words: Vec<&'static str>,
    last_words: Vec<&'static str>,
    /// Found anywhere, also inside a word.
    parts: Vec<&'static str>,
    prefixes: Vec<&'static str>,
    suffixes: Vec<&'static str>,
    except_words: Vec<&'static str>,
    examples: Vec<&'static str>,
    counter_examples: Vec<&'static str>,
}

impl NameKind {
    pub fn matches(&self, name: &str) -> bool {
        let is_in = |listed: &[&str], word: &str| listed.iter().any(|listed| listed.eq_ignore_ascii_case(word));
        let is_listed = self.exact.contains(&name)
            || words(name).any(|word| is_in(&self.words, word))
            || words(name).next_back().is_some_and(|word| is_in(&self.last_words, word))
            || self.parts.iter().any(|part| name.contains(part))
            || self.stem(name).is_some();
        is_listed && !words(name).any(|word| is_in(&self.except_words, word))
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
        assert!(!KINDS.is_empty());
        for (id, kind) in KINDS.iter() {
            assert!(!kind.about.is_empty() && !kind.examples.is_empty() && !kind.counter_examples.is_empty(), "{id}");
            kind.examples.iter().for_each(|name| assert!(kind.matches(name), "{name} is not matched"));
            kind.counter_examples.iter().for_each(|name| assert!(!kind.matches(name), "{name} is matched"));
        }
    }
}
