//! Versions of the engine and of providers, from command output, lock files and bug reports.

mod stated;

use semver::Version;

use self::stated::Named;
use super::Reading;
use super::frame::is_gutter;
use crate::model::{Component, Engine, Object, Sighting, Value, VersionSource, provider_name};

/// How much of a line around a cue is looked at.
const WINDOW: usize = 200;
/// More distinct versions than any configuration has providers.
pub const MAX_SIGHTINGS: usize = 500;

/// How many lines under a heading about versions may list them.
const SECTION_LINES: usize = 12;

/// Whose version a heading or a block announces.
#[derive(Clone, PartialEq)]
enum Owner {
    Known(Component),
    /// "Provider version", perhaps after a word that is its name. The errors tell which provider is meant.
    Provider(String),
}

/// A version that one of the next lines should have.
struct Awaited {
    owner: Owner,
    source: VersionSource,
    /// It is an HCL block's `version = "…"`, not the text under a heading.
    is_argument: bool,
    lines_left: usize,
}

/// The lines under a heading about versions, such as "Terraform and AWS Provider Version".
#[derive(Default)]
struct Section {
    lines_left: usize,
    /// Whose the versions without a name are, in order.
    unnamed: Vec<Named>,
}

#[derive(Default)]
pub struct Versions {
    seen: Vec<(Owner, Version, VersionSource)>,
    /// What people say in their own words. It counts only where `seen` has nothing.
    stated: Vec<(Named, Version)>,
    awaited: Option<Awaited>,
    section: Section,
    /// The current line has been searched for statements.
    is_line_read: bool,
    engine: Option<Engine>,
}

impl Versions {
    /// Must see every line, before its cues.
    pub fn next_line(&mut self, line: &str) {
        self.is_line_read = false;
        if line.starts_with(['#', '*']) && line.len() < WINDOW {
            self.open_section(line);
        } else if self.section.lines_left > 0 {
            self.section.lines_left -= 1;
            self.read_statements(line);
        }
        let Some(mut awaited) = self.awaited.take() else { return };
        let text = line.trim_matches(|c| is_gutter(c) || is_markup(c));
        let found = if awaited.is_argument {
            let argument = text.split_once("version").and_then(|(_, rest)| rest.trim_start().strip_prefix('='));
            argument.and_then(|quoted| version(quoted.trim_start_matches([' ', '"', '='])))
        } else {
            version(text)
        };
        if let Some((version, _)) = found {
            return self.add(awaited.owner, version, awaited.source);
        }
        let is_filler = text.is_empty() || line.trim_start().starts_with("```");
        if awaited.lines_left > 0 && (is_filler || awaited.is_argument && !text.contains(['{', '}'])) {
            awaited.lines_left -= 1;
            self.awaited = Some(awaited);
        }
    }

    fn open_section(&mut self, heading: &str) {
        let words = heading.to_ascii_lowercase();
        if words.contains("version") && !words.contains(|c: char| c.is_ascii_digit()) {
            let names_both = words.contains("provider") && words.contains(" and ");
            let both = [Named::Engine(Engine::Terraform), Named::Provider(String::new())];
            self.section =
                Section { lines_left: SECTION_LINES, unnamed: both.into_iter().filter(|_| names_both).collect() };
        } else if heading.starts_with('#') {
            self.section = Section::default();
        } else if self.section.lines_left > 0 {
            self.read_statements(heading);
        }
    }

    fn read_statements(&mut self, line: &str) {
        if std::mem::replace(&mut self.is_line_read, true) || self.stated.len() >= MAX_SIGHTINGS {
            return;
        }
        for (named, version) in stated::statements(line) {
            let unnamed = &mut self.section.unnamed;
            // No engine has a major version above 1.
            if matches!(named, Named::Engine(_)) || version.major > 1 {
                unnamed.retain(|it| !matches!(it, Named::Engine(_)));
            }
            match named {
                Named::Nobody if unnamed.is_empty() || self.section.lines_left == 0 => {}
                Named::Nobody => self.stated.push((unnamed.remove(0), version)),
                named => self.stated.push((named, version)),
            }
        }
    }

    pub fn at_cue(&mut self, line: &str, at: usize) {
        self.read_statements(line);
        let before = &line[line.floor_char_boundary(at.saturating_sub(WINDOW))..at];
        let text = &line[at..line.floor_char_boundary(at + WINDOW)];
        let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        match word {
            "Terraform" | "terraform" | "TERRAFORM" => self.engine_named(Engine::Terraform, before, rest),
            "OpenTofu" => self.engine_named(Engine::OpenTofu, before, rest),
            "Provider" | "provider" => self.provider_named(before, rest),
            "Installing" | "Installed" | "Using" => {
                self.source_and_version(rest.trim_start_matches(" previously-installed"), VersionSource::InitOutput)
            }
            "source" if !before.ends_with(char::is_alphabetic) => {
                // A module's source has three parts, or a host and three.
                let source = rest.split('"').nth(1).filter(|source| source.matches('/').count() == 1);
                source
                    .filter(|source| !source.starts_with('.'))
                    .map(|source| self.await_argument(source, VersionSource::BugReport))
            }
            _ => None,
        };
    }

    pub fn add_engine(&mut self, engine: Engine, text: &str) {
        self.engine.get_or_insert(engine);
        if let Some((version, _)) = version(text) {
            self.add(Owner::Known(Component::Engine), version, VersionSource::VersionOutput);
        }
    }

    fn engine_named(&mut self, engine: Engine, before: &str, rest: &str) -> Option<()> {
        if let Some((name, number)) = rest.strip_prefix("-provider-").and_then(|file| file.split_once("_v")) {
            // The plugin's file name, in a debug log or a stack trace.
            self.add(provider(name), version(number)?.0, VersionSource::InitOutput);
        } else if let Some((version, after)) = version(rest.trim_start_matches([' ', ':', '=', '\'', '"', '`', '*'])) {
            let after = after.trim_matches(|c| is_markup(c) || is_gutter(c) || c == '\'');
            (!ends_in_prose(before) && (after.is_empty() || after.starts_with("on ") || after.starts_with('+')))
                .then_some(())?;
            let source = if rest.starts_with(" v") { VersionSource::VersionOutput } else { VersionSource::BugReport };
            self.add(Owner::Known(Component::Engine), version, source);
            self.engine.get_or_insert(engine);
        } else if !ends_in_prose(before) && !is_argument(rest) {
            let rest =
                [" Core", " core", " CLI", " cli"].iter().find_map(|word| rest.strip_prefix(word)).unwrap_or(rest);
            // A debug log starts with the same words as a heading.
            let source =
                if before.contains("[INFO]") { VersionSource::VersionOutput } else { VersionSource::BugReport };
            self.heading(Owner::Known(Component::Engine), rest, source)?;
            if engine == Engine::OpenTofu {
                self.engine.get_or_insert(engine);
            }
        }
        Some(())
    }

    fn provider_named(&mut self, before: &str, rest: &str) -> Option<()> {
        if let Some(quoted) = rest.strip_prefix(" \"") {
            let (source, after) = quoted.split_once('"')?;
            if after.trim() == "{" {
                let is_locked = source.contains('/');
                self.await_argument(source, if is_locked { VersionSource::LockFile } else { VersionSource::BugReport });
            } else if before.ends_with("plugin for ") {
                self.add(provider(source), version(after.rsplit(' ').next()?)?.0, VersionSource::InitOutput);
            }
            return Some(());
        }
        if let Some((name, number)) = rest.strip_prefix('.').and_then(|rest| rest.split_once(" v")) {
            self.add(provider(name), version(number)?.0, VersionSource::VersionOutput);
            return Some(());
        }
        let source = if rest.contains(".io/") || rest.contains(".org/") {
            VersionSource::VersionOutput
        } else {
            VersionSource::BugReport
        };
        if !ends_in_prose(before) && self.source_and_version(rest.trim_start_matches(':'), source).is_some() {
            return Some(());
        }
        let name = before.trim_end().rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let is_heading = !ends_in_prose(before.trim_end().strip_suffix(name)?);
        let (name, after) = (name.to_ascii_lowercase(), rest.trim_start_matches([':', ' ', '*']));
        if is_heading && let Some((version, "")) = version(after.trim_end()) {
            self.add(Owner::Provider(name), version, VersionSource::BugReport);
            return Some(());
        }
        // In a sentence, only "version: 1.2" states one. "Fixed in provider version 1.2" does not.
        (is_heading || rest.contains(": "))
            .then(|| self.heading(Owner::Provider(name), rest, VersionSource::BugReport))?
    }

    /// Reads ` hashicorp/aws v5.45.0`.
    fn source_and_version(&mut self, text: &str, source: VersionSource) -> Option<()> {
        let mut words = text.split_whitespace();
        let name = words.next().filter(|name| name.contains('/'))?;
        self.add(provider(name), version(words.next()?)?.0, source);
        if name.starts_with("registry.opentofu.org/") {
            self.engine.get_or_insert(Engine::OpenTofu);
        }
        Some(())
    }

    /// Reads ` Version`, and then the version in this line or under it.
    fn heading(&mut self, owner: Owner, text: &str, source: VersionSource) -> Option<()> {
        let text = text.trim_start_matches([' ', '_']);
        let rest = text.get(7..).filter(|_| text[..7].eq_ignore_ascii_case("version"))?;
        let rest = rest.trim_start_matches("(s)").trim_start_matches('s');
        let rest =
            rest.split_once(':').filter(|(words, _)| words.split(' ').count() <= 2).map_or(rest, |(_, rest)| rest);
        let rest = rest.trim_start_matches(|c| is_gutter(c) || is_markup(c) || matches!(c, '=' | '\''));
        if rest.is_empty() {
            self.awaited = Some(Awaited { owner, source, is_argument: false, lines_left: 4 });
        } else if self.source_and_version(rest, source).is_none() {
            self.add(owner, version(rest)?.0, source);
        }
        Some(())
    }

    fn await_argument(&mut self, name: &str, source: VersionSource) {
        self.awaited = Some(Awaited { owner: provider(name), source, is_argument: true, lines_left: 3 });
        if name.starts_with("registry.opentofu.org/") {
            self.engine.get_or_insert(Engine::OpenTofu);
        }
    }

    fn add(&mut self, owner: Owner, version: Version, source: VersionSource) {
        let sighting = (owner, version, source);
        if self.seen.len() < MAX_SIGHTINGS && !self.seen.contains(&sighting) {
            self.seen.push(sighting);
        }
    }

    pub fn finish(self, reading: &mut Reading) {
        let blamed = reading.diagnostics().map(|diagnostic| {
            diagnostic.provider.as_deref().map_or_else(|| diagnostic.address.implied_provider(), provider_name)
        });
        let mut sightings = Vec::<Sighting>::new();
        for (owner, version, source) in self.seen {
            let component = match owner {
                Owner::Known(component) => component,
                Owner::Provider(name) => match meant_provider(&name, blamed.clone()) {
                    Some(name) => Component::Provider(name.into()),
                    None => continue,
                },
            };
            // In a thread, what others paste further down does not outrank what the reporter stated.
            let mut earlier = sightings.iter().filter(|sighting| sighting.component == component);
            let is_bug_report = earlier.any(|sighting| sighting.source == VersionSource::BugReport);
            let sighting =
                Sighting { component, version, source: if is_bug_report { VersionSource::BugReport } else { source } };
            if !sightings.contains(&sighting) {
                sightings.push(sighting);
            }
        }
        let mut engine = self.engine;
        for (named, version) in self.stated {
            let component = match &named {
                Named::Engine(_) => Component::Engine,
                // The word may be any, so it must name a provider that an error blames.
                Named::Provider(word) => match meant_provider(word, blamed.clone()) {
                    Some(name) if blamed.clone().any(|it| it == name) => Component::Provider(name.into()),
                    _ => continue,
                },
                Named::Nobody => continue,
            };
            if sightings.iter().all(|sighting| sighting.component != component) {
                sightings.push(Sighting { component, version, source: VersionSource::BugReport });
                engine = engine.or((named == Named::Engine(Engine::OpenTofu)).then_some(Engine::OpenTofu));
            }
        }
        drop(blamed);
        let evidence = reading.common();
        evidence.versions.extend(sightings);
        evidence.engine = evidence.engine.or(engine);
    }
}

/// The provider that a heading means by the word before "provider".
fn meant_provider<'a: 'b, 'b>(word: &'b str, mut blamed: impl Iterator<Item = &'a str> + Clone) -> Option<&'b str> {
    if matches!(word, "" | "terraform" | "opentofu" | "the" | "and" | "with" | "using" | "affected" | "my")
        || word.starts_with(|c: char| c.is_ascii_digit())
    {
        return blamed.next().filter(|name| !name.is_empty());
    }
    let word = if word == "gcp" {
        "google"
    } else if word == "k8s" {
        "kubernetes"
    } else {
        word
    };
    // "Azure" for `azurerm`.
    blamed.clone().find(|name| *name == word).or_else(|| blamed.find(|name| name.starts_with(word))).or(Some(word))
}

/// The output of `terraform version -json`.
pub fn from_json(json: &str) -> Option<Vec<Sighting>> {
    let document = json.contains("\"provider_selections\"").then(|| Value::from_json(json))??;
    let providers = document.get("provider_selections").and_then(Value::as_object).into_iter().flat_map(Object::iter);
    let providers = providers.map(|(source, number)| (Component::Provider(provider_name(source).into()), number));
    let all = [(Component::Engine, document.get("terraform_version")?)].into_iter().chain(providers);
    let sighting = |(component, number): (Component, &Value)| {
        Some(Sighting { component, version: version(number.as_str()?)?.0, source: VersionSource::VersionOutput })
    };
    Some(all.filter_map(sighting).collect())
}

fn provider(source: &str) -> Owner {
    Owner::Known(Component::Provider(provider_name(source.trim_matches(is_markup)).into()))
}

/// `terraform_version = "1.5.0"` is an argument of a resource that manages some other installation.
fn is_argument(after_name: &str) -> bool {
    after_name.strip_prefix("_version ").is_some_and(|rest| rest.trim_start().starts_with('='))
}

fn is_markup(c: char) -> bool {
    matches!(c, '`' | '*' | '•' | '-' | '#' | '"' | ':')
}

/// Whether the words before a cue are a sentence, in which a version may be any that someone mentions.
fn ends_in_prose(before: &str) -> bool {
    let word = before.split_whitespace().next_back().unwrap_or_default();
    let is_command = matches!(word, "version" | "-v" | "--version");
    !is_command
        && word.contains(char::is_lowercase)
        && word.chars().all(|c| c.is_alphabetic() || matches!(c, '\'' | ','))
}

/// Reads `v1.5.7`, `4.57` or `1.6.0-beta1`, and returns what follows it.
fn version(text: &str) -> Option<(Version, &str)> {
    let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
    let len = text.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '-')).unwrap_or(text.len());
    let number = text[..len].trim_end_matches(['.', '-']);
    let version = Version::parse(number).or_else(|_| Version::parse(&[number, ".0"].concat())).ok()?;
    Some((version, &text[number.len()..]))
}
