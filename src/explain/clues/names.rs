//! What an attribute's name suggests about its value.

use crate::model::{Address, Path, Step};

/// The top-level attribute that a path leads into.
pub fn first(path: &[Step]) -> &str {
    path.first().and_then(Step::name).unwrap_or_default()
}

pub fn last(path: &Path) -> &str {
    path.names().next_back().unwrap_or_default()
}

/// The path as the catalogue writes it: names joined by dots, without indexes.
pub fn dotted(path: &Path) -> String {
    path.names().collect::<Vec<_>>().join(".")
}

/// Whether one path lies within the other if indexes are ignored, as they must be inside a set.
pub fn overlap(left: &Path, right: &Path) -> bool {
    left.names().zip(right.names()).all(|(left, right)| left == right)
}

/// Whether the path is, or lies within, an attribute that the catalogue names.
pub fn is_within(path: &Path, dotted: &str) -> bool {
    let mut names = path.names();
    dotted.split('.').all(|name| names.next() == Some(name))
}

fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    name.as_bytes().split(|byte| matches!(byte, b'_' | b'-' | b'.')).filter(|word| !word.is_empty())
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).any(|word| wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted.as_bytes())))
}

pub fn share_word(left: &str, right: &str) -> bool {
    words(left).any(|word| word.len() > 2 && words(right).any(|other| other.eq_ignore_ascii_case(word)))
}

/// Names a counter or token that a service renews on each write, and not a release or a choice among versions.
pub fn is_version(name: &str) -> bool {
    const CHOSEN: [&str; 16] = [
        "default",
        "engine",
        "api",
        "schema",
        "tls",
        "ssl",
        "http",
        "ip",
        "platform",
        "runtime",
        "kubernetes",
        "min",
        "minimum",
        "max",
        "format",
        "protocol",
    ];
    has_word(name, &["version", "revision", "etag", "generation", "serial", "qualified"]) && !has_word(name, &CHOSEN)
}

pub fn is_hash(name: &str) -> bool {
    ["hash", "md5", "sha1", "sha256", "sha512", "checksum", "digest", "etag", "crc32"]
        .iter()
        .any(|part| name.contains(part))
}

/// Names something that a service works out anew on each write.
pub fn is_volatile(name: &str) -> bool {
    is_version(name) || is_hash(name) || has_word(name, &["modified", "updated", "update", "timestamp", "fingerprint"])
}

/// Names something that is usually read from a file, or is the hash of one.
pub fn is_from_file(name: &str) -> bool {
    has_word(name, &["content", "contents", "source", "file", "template", "script", "etag"]) && !is_identifier(name)
        || name.contains("md5")
        || name.starts_with("user_data")
}

/// Names the way to reach or refer to an object.
pub fn is_identifier(name: &str) -> bool {
    let kinds =
        ["id", "ids", "arn", "arns", "url", "uri", "endpoint", "link", "address", "ip", "dns", "fqdn", "hostname"];
    words(name).last().is_some_and(|last| kinds.iter().any(|kind| kind.as_bytes() == last))
}

/// What an attribute such as `key_id` or `key_arn` refers to.
pub fn referent(name: &str) -> Option<&str> {
    name.rsplit_once('_')
        .filter(|(_, form)| matches!(*form, "id" | "arn" | "name" | "url" | "uri"))
        .map(|(what, _)| what)
}

/// The collection that an attribute such as `nodes_count` counts.
pub fn counted(name: &str) -> Option<&str> {
    name.strip_suffix("_count")
}

/// Names the object's own place in the network or the account, which a provider leaves unknown at the least doubt.
pub fn is_own_address(name: &str) -> bool {
    matches!(name, "id" | "arn") || has_word(name, &["public", "private"]) && is_identifier(name)
}

/// For a map that a provider merges from the resource's own and its defaults, the name of the resource's own.
pub fn merged_from(name: &str) -> Option<&str> {
    let own = name
        .strip_suffix("_all")
        .or_else(|| ["effective_", "terraform_", "all_"].iter().find_map(|prefix| name.strip_prefix(prefix)));
    own.filter(|own| is_tags(own))
}

pub fn is_tags(name: &str) -> bool {
    has_word(name, &["tags", "labels", "annotations"])
}

/// Whether the address is that of a resource or data source, and not of a local or a provider.
pub fn is_resource(address: &Address) -> bool {
    !matches!(address.resource_type(), "" | "local" | "var" | "output")
}
