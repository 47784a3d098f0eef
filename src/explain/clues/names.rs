//! What an attribute's name suggests about its value.

use crate::catalogue::names::{self as kinds, words};
use crate::model::{Address, Path, Step};

/// Shorter words, such as `id`, are in too many names to connect two of them.
const SHORTEST_WORD: usize = 3;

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

pub fn share_word(left: &str, right: &str) -> bool {
    words(left).any(|word| word.len() >= SHORTEST_WORD && words(right).any(|other| other.eq_ignore_ascii_case(word)))
}

/// Names a counter or token that a service renews on each write.
pub fn is_revision(name: &str) -> bool {
    kinds::REVISION.matches(name)
}

pub fn is_release(name: &str) -> bool {
    kinds::RELEASE.matches(name)
}

pub fn is_hash(name: &str) -> bool {
    kinds::HASH.matches(name)
}

/// Names something that a service works out anew on each write.
pub fn is_volatile(name: &str) -> bool {
    is_revision(name) || is_hash(name) || kinds::WRITE_STAMP.matches(name)
}

/// Names something that is usually read from a file, or is the hash of one.
pub fn is_from_file(name: &str) -> bool {
    kinds::FILE_CONTENT.matches(name)
}

pub fn is_identifier(name: &str) -> bool {
    kinds::IDENTIFIER.matches(name)
}

/// What an attribute such as `key_id` or `key_arn` refers to.
pub fn referent(name: &str) -> Option<&str> {
    kinds::REFERENCE_FORM.stem(name)
}

/// The collection that an attribute such as `nodes_count` counts.
pub fn counted(name: &str) -> Option<&str> {
    kinds::COUNT.stem(name)
}

/// Names the object's own place in the network or the account.
pub fn is_own_address(name: &str) -> bool {
    kinds::OWN_IDENTIFIER.matches(name) && is_identifier(name)
}

/// For a map that a provider merges from the resource's own and its defaults, the name of the resource's own.
pub fn merged_from(name: &str) -> Option<&str> {
    kinds::MERGED.stem(name).filter(|own| is_tags(own))
}

pub fn is_tags(name: &str) -> bool {
    kinds::TAGS.matches(name)
}

/// Whether the address is that of a resource or data source, and not of a local or a provider.
pub fn is_resource(address: &Address) -> bool {
    !matches!(address.resource_type(), "" | "local" | "var" | "output")
}
