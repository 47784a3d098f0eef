//! `catalogue/names/attributes.toml`.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::Deserialize;

use super::check::{self, Entry, Faults, Verdict, require};

/// By the name of the static that the crate gets, in lower case.
pub type File = BTreeMap<String, NameKind>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NameKind {
    about: String,
    exact: Vec<String>,
    words: Vec<String>,
    last_words: Vec<String>,
    parts: Vec<String>,
    prefixes: Vec<String>,
    suffixes: Vec<String>,
    except_words: Vec<String>,
    examples: Vec<String>,
    counter_examples: Vec<String>,
}

pub fn load(folder: &Path, faults: &mut Faults) -> io::Result<Vec<Entry<File>>> {
    faults.read(folder, |file: &Entry<File>| {
        file.data.iter().try_for_each(|(name, kind)| kind.validate().map_err(|fault| format!("{name}: {fault}")))
    })
}

impl NameKind {
    fn validate(&self) -> Verdict {
        check::sentence("about", &self.about)?;
        require(!self.examples.is_empty() && !self.counter_examples.is_empty(), "give examples and counter_examples")
    }
}

/// A static for each kind, and a list of them all with their examples for the tests.
pub fn source(files: &[Entry<File>]) -> String {
    let (mut statics, mut examples) = (Vec::new(), Vec::new());
    for (name, kind) in files.iter().flat_map(|file| &file.data) {
        let NameKind { exact, words, last_words, parts, prefixes, suffixes, except_words, .. } = kind;
        let name = name.to_uppercase();
        statics.push(format!(
            "pub static {name}: NameKind = NameKind {{ exact: &{exact:?}, words: &{words:?}, \
             last_words: &{last_words:?}, parts: &{parts:?}, prefixes: &{prefixes:?}, suffixes: &{suffixes:?}, \
             except_words: &{except_words:?} }};\n"
        ));
        examples.push(format!("(&{name}, &{:?}, &{:?}),", kind.examples, kind.counter_examples));
    }
    let (statics, examples) = (statics.concat(), examples.concat());
    format!("{statics}#[cfg(test)] static EXAMPLES: &[(&NameKind, &[&str], &[&str])] = &[{examples}];")
}
