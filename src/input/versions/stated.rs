//! Versions as people write them: `- Provider(s): hashicorp/aws v5.1.0`, `I am using the AWS provider 5.1`.

use semver::Version;

use super::version;
use crate::model::Engine;

/// A longer line is program output, not something that a person wrote about versions.
const MAX_LINE: usize = 400;

/// Words that stand between a name and its version.
const FILLERS: [&str; 14] =
    ["version", "versions", "s", "v", "is", "at", "the", "of", "core", "cli", "plugin", "-", "+", "•"];
/// Words that join one statement to the next.
const JOINERS: [&str; 5] = ["and", "with", "&", "/", "affected"];
/// In a sentence, one of these must say that the version is the writer's own.
const IN_USE: [&str; 9] = ["using", "use", "running", "run", "on", "with", "upgraded", "updated", "after"];
/// With one of these, a version may be any that someone mentions.
const HEARSAY: [&str; 21] = [
    "fix",
    "fixed",
    "fixes",
    "released",
    "resolved",
    "solved",
    "works",
    "worked",
    "working",
    "downgrade",
    "downgraded",
    "downgrading",
    "before",
    "until",
    "try",
    "please",
    "should",
    "will",
    "requires",
    "required",
    "later",
];
/// These name a provider even without that word, because a cloud has no version of its own. Helm and Kubernetes do.
const CLOUDS: [&str; 8] = ["aws", "awscc", "azurerm", "azuread", "azapi", "google", "google-beta", "cloudflare"];

/// Whose version a statement gives.
#[derive(Debug, PartialEq, Eq)]
pub enum Named {
    Engine(Engine),
    /// The word that names it, or an empty one.
    Provider(String),
    /// The line has nothing but versions.
    Nobody,
}

/// The versions that `line` states to be in use.
pub fn statements(line: &str) -> Vec<(Named, Version)> {
    let has_number = line.as_bytes().windows(3).take(MAX_LINE).any(|it| matches!(it, [b'0'..=b'9', b'.', b'0'..=b'9']));
    if line.len() > MAX_LINE || !has_number {
        return Vec::new();
    }
    let line = line.to_lowercase();
    let words = line.split(|c: char| c.is_whitespace() || ":=|,;()@\"'`*#[]".contains(c));
    let words: Vec<_> = words.map(|word| word.trim_end_matches(['.', '!'])).filter(|word| !word.is_empty()).collect();
    if words.iter().any(|word| HEARSAY.contains(word)) {
        return Vec::new();
    }
    // A list ends with its last version, or with a platform. A sentence goes on, and needs a word such as "using".
    let ending = words.iter().rev().take_while(|word| version(word).is_none());
    let mut is_own = ending.filter(|word| !FILLERS.contains(word) && !word.contains('_')).count() < 2;
    let (mut found, mut start, mut is_in_use) = (Vec::new(), 0, false);
    for (at, word) in words.iter().enumerate() {
        let Some((version, "")) = version(word) else { continue };
        let is_former = words.get(at + 1) == Some(&"to");
        if is_former {
            continue;
        }
        let (before, named) = name(&words[start..at]);
        is_own &= before.iter().all(|word| FILLERS.contains(word) || JOINERS.contains(word));
        is_in_use |= before.iter().any(|word| IN_USE.contains(word));
        found.extend(named.filter(|_| is_own || is_in_use).map(|named| (named, version)));
        start = at + 1;
    }
    found
}

/// Reads a name backwards from the end of `words`, and returns the words before it.
fn name<'a>(words: &'a [&'a str]) -> (&'a [&'a str], Option<Named>) {
    // In "provider from 4.1 to 4.2", the second is the one in use.
    let ([words @ .., "from", _, "to"] | [words @ .., "to"] | words) = words;
    let is_provider = |word: &str| matches!(word, "provider" | "providers");
    let end = words.iter().rposition(|word| !FILLERS.contains(word) && !is_provider(word)).map_or(0, |at| at + 1);
    let says_provider = words[end..].iter().any(|word| is_provider(word));
    let Some((word, before)) = words[..end].split_last() else {
        return (&[], Some(if says_provider { Named::Provider(String::new()) } else { Named::Nobody }));
    };
    let last = word.rsplit('/').next().unwrap_or(word);
    let is_source = word.contains('/') && (word.starts_with("hashicorp/") || word.starts_with("registry."));
    let follows_provider = before.iter().rev().find(|word| !FILLERS.contains(word)).is_some_and(|it| is_provider(it));
    let named = match last {
        _ if last.starts_with("terraform-provider-") => Named::Provider(last.replacen("terraform-provider-", "", 1)),
        _ if says_provider && (IN_USE.contains(word) || JOINERS.contains(word)) => {
            return (&words[..end], Some(Named::Provider(String::new())));
        }
        _ if says_provider || follows_provider || is_source || CLOUDS.contains(&last) => Named::Provider(last.into()),
        "terraform" | "tf" => Named::Engine(Engine::Terraform),
        "opentofu" | "tofu" => Named::Engine(Engine::OpenTofu),
        _ => return (&words[..end], None),
    };
    // "Terraform AWS provider" and "provider aws" are each one name.
    let is_of_name = |word: &&str| FILLERS.contains(word) || is_provider(word) || *word == "terraform";
    (&before[..before.iter().rposition(|word| !is_of_name(word)).map_or(0, |at| at + 1)], Some(named))
}
