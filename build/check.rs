//! Reading data files, and the checks that all kinds of them share.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;

/// What is wrong with a file, in words for its author.
pub type Verdict = Result<(), String>;

/// A data file, and its name without the extension.
pub struct Entry<T> {
    pub id: String,
    pub data: T,
}

/// Every fault found so far, so that one build reports them all.
#[derive(Default)]
pub struct Faults(Vec<String>);

impl Faults {
    pub fn add(&mut self, path: &Path, fault: &str) {
        self.0.push(format!("{}: {fault}", path.display()));
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|fault| fault.lines())
    }

    /// The files in `folder` that pass `check`, by id.
    pub fn read<T: DeserializeOwned>(
        &mut self,
        folder: &Path,
        mut check: impl FnMut(&Entry<T>) -> Verdict,
    ) -> io::Result<Vec<Entry<T>>> {
        let mut entries = Vec::new();
        for path in children(folder)? {
            match read(&path).and_then(|entry| check(&entry).map(|()| entry)) {
                Ok(entry) => entries.push(entry),
                Err(fault) => self.add(&path, &fault),
            }
        }
        Ok(entries)
    }
}

/// What `folder` holds, in order, without the hidden files that editors and file managers leave.
pub fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Entry<T>, String> {
    let id = file_name(path).strip_suffix(".toml").ok_or("the file's name must end in .toml")?;
    require(is_name(id, "-"), "the file's name is its id, and may hold only a-z, 0-9 and -")?;
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    let data = toml::from_str(&text.replace("\r\n", "\n")).map_err(|error| error.to_string())?;
    Ok(Entry { id: id.into(), data })
}

pub fn require(holds: bool, fault: impl Into<String>) -> Verdict {
    if holds { Ok(()) } else { Err(fault.into()) }
}

fn is_name(text: &str, marks: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || marks.contains(c))
}

pub fn one_of(field: &str, word: &str, words: &[&str]) -> Verdict {
    require(words.contains(&word), format!("`{field}` is {word:?}, which is none of {}", words.join(", ")))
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

pub fn sentence(field: &str, text: &str) -> Verdict {
    require(!text.contains(char::is_control), format!("`{field}` must be one line"))?;
    require(text.ends_with('.'), format!("`{field}` must be whole sentences, ending in a full stop"))?;
    require(text.matches('`').count().is_multiple_of(2), format!("`{field}` has a backtick without its partner"))
}
