//! `catalogue/schemas/<provider>.txt` and `catalogue/reproduced/<provider>.toml`, which a script writes.
//!
//! They have thousands of entries, and so are embedded as sorted lines of text: Rust values would be twice the size.

use std::path::Path;
use std::{fs, io};

use semver::Version;
use serde::Deserialize;

use super::check::{self, Entry, Faults, Verdict, require};
use super::issues::KINDS;
use super::patterns::Pattern;

const TRIALS: [&str; 6] = ["new", "changed", "unset", "new-element", "changed-element", "unset-element"];

#[derive(Deserialize)]
struct Reproduced {
    faults: Vec<Fault>,
}

/// The fields that only the page of reproductions needs are left out.
#[derive(Deserialize)]
struct Fault {
    r#type: String,
    input: String,
    when: Vec<String>,
    #[serde(default)]
    switch: String,
    #[serde(default)]
    some_values: bool,
    #[serde(default)]
    depends_on: Vec<String>,
    fails: String,
    kind: String,
    pattern: String,
    reproduced_in: Vec<Version>,
    #[serde(default)]
    passed_in: Vec<Version>,
}

impl Fault {
    fn validate(&self, provider: &str, patterns: &[&str]) -> Verdict {
        check::resource_type(provider, &self.r#type)?;
        check::attribute(&self.input)?;
        self.when.iter().try_for_each(|word| check::one_of("when", word, &TRIALS))?;
        check::one_of("kind", &self.kind, &KINDS)?;
        check::one_of("pattern", &self.pattern, patterns)?;
        require(!self.when.is_empty() && !self.reproduced_in.is_empty(), "a fault needs `when` and `reproduced_in`")
    }

    /// The columns that `src/catalogue/reproduced.rs` reads.
    fn line(&self) -> String {
        let passed = self.passed_in.iter().max();
        let since_then = || self.reproduced_in.iter().filter(|release| Some(*release) > passed);
        let [oldest, newest, passed] =
            [since_then().min(), since_then().max(), passed].map(|it| it.map(Version::to_string).unwrap_or_default());
        let reach = match () {
            () if self.some_values => "some_values",
            () if self.depends_on.is_empty() => "always",
            () => "some_settings",
        };
        let Self { r#type, input, switch, fails, kind, pattern, .. } = self;
        // Most faults are in the input itself.
        let fails = if fails == input { "=" } else { fails };
        let when = self.when.join(" ");
        [r#type, input, fails, switch, &when, reach, kind, pattern, &oldest, &newest, &passed].join("\t")
    }
}

pub fn reproduced(folder: &Path, patterns: &[Entry<Pattern>], faults: &mut Faults) -> io::Result<String> {
    let patterns: Vec<_> = patterns.iter().map(|pattern| pattern.id.as_str()).collect();
    let files = faults.read(folder, |Entry { id, data }: &Entry<Reproduced>| {
        data.faults.iter().try_for_each(|fault| fault.validate(id, &patterns))
    })?;
    Ok(sorted(files.iter().flat_map(|file| &file.data.faults).map(Fault::line).collect()))
}

pub fn schemas(folder: &Path) -> io::Result<String> {
    let mut lines = Vec::new();
    for path in check::children(folder)? {
        lines.extend(fs::read_to_string(path)?.lines().filter(|line| !line.starts_with('#')).map(String::from));
    }
    Ok(sorted(lines))
}

fn sorted(mut lines: Vec<String>) -> String {
    lines.sort();
    lines.join("\n")
}
