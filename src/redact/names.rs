//! Names that say that their value is a secret.

use crate::model::Object;

const SECRET_WORDS: &[&str] =
    &["apikey", "credential", "credentials", "pass", "passphrase", "passwd", "password", "pwd", "secret", "token"];

/// Before `key`, these make a secret; others make a tag's key or a key's name.
const KEY_KINDS: &[&str] = &[
    "access",
    "account",
    "admin",
    "api",
    "app",
    "auth",
    "client",
    "encryption",
    "license",
    "master",
    "primary",
    "private",
    "secondary",
    "shared",
    "signing",
];

/// At the end of a name, these say that the value is about a secret, and is not one.
const ABOUT_WORDS: &str = "algorithm arn arns behavior count date days description duration enabled endpoint expiration \
    expiry file format header id identifier ids kind length method mode name names namespace path policy prefix provider \
    ref region required role source stages status time ttl type units uri url validity version";

/// Values that point at a secret kept elsewhere, or stand in for one.
const REFERENCES: &[&str] =
    &["arn:", "@Microsoft.KeyVault(", "projects/", "/subscriptions/", "{{", "${", "$(", "(sensitive", "(known"];

/// Whether the name of an attribute, a key or a variable is like `db_password`, `apiKey` or `AUTH-TOKEN`.
pub fn is_secret_name(name: &str) -> bool {
    if !has_stem(name) {
        return false;
    }
    let name = words(name);
    let words = || name.split(' ').filter(|word| !word.is_empty());
    let has_secret_word = words().any(|word| SECRET_WORDS.contains(&word) || word.ends_with("password"));
    let is_secret_pair = |pair| match pair {
        (kind, "key") => KEY_KINDS.contains(&kind),
        _ => pair == ("connection", "string"),
    };
    (has_secret_word || words().zip(words().skip(1)).any(is_secret_pair))
        && !ABOUT_WORDS.split(' ').any(|about| Some(about) == words().next_back())
}

/// Every secret's name has one of these in it, which rules most others out at once.
fn has_stem(name: &str) -> bool {
    let mut letters = [0; 3];
    name.bytes().any(|byte| {
        letters = [letters[1], letters[2], byte | 0x20];
        matches!(&letters, b"ass" | b"cre" | b"key" | b"nne" | b"oke" | b"pwd")
    })
}

/// The name that says what an entry holds. In `{ name = "DB_PASSWORD", value = "…" }`, that is not its key.
pub fn name_of<'a>(key: &'a str, object: &'a Object) -> &'a str {
    let label = || ["name", "Name", "key", "Key"].into_iter().find_map(|field| object.get(field)?.as_str());
    key.eq_ignore_ascii_case("value").then(label).flatten().unwrap_or(key)
}

/// `content` for a name like `content_base64sha256`.
pub fn digest_subject(name: &str) -> Option<&str> {
    let (subject, suffix) = name.rsplit_once('_')?;
    let algorithm = suffix.trim_start_matches("base64").trim_end_matches(|c: char| c.is_ascii_digit());
    ["checksum", "crc", "digest", "hash", "md", "sha"].contains(&algorithm).then_some(subject)
}

/// Whether a string under a secret's name is worth hiding.
pub fn could_be_secret(text: &str) -> bool {
    !is_trivial(text) && !REFERENCES.iter().any(|start| text.starts_with(start))
}

/// Text that says nothing, and so is in every report.
pub fn is_trivial(text: &str) -> bool {
    let text = text.trim();
    ["", "true", "false", "null", "none", "enabled", "disabled"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether a key is spelt as schemas spell their attributes.
pub fn is_attribute_like(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}

/// The name in lower case, with spaces between its words.
fn words(name: &str) -> String {
    let mut after_lower = false;
    let mut words = String::with_capacity(name.len() + 4);
    for c in name.chars() {
        if after_lower && c.is_ascii_uppercase() {
            words.push(' ');
        }
        after_lower = c.is_ascii_lowercase();
        words.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_secrets_from_facts_about_them() {
        for name in [
            "db_password",
            "PGPASSWORD",
            "apiKey",
            "X-Auth-Token",
            "private_key_pem",
            "secret_string",
            "primary_connection_string",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in ["secret_arn", "kms_key_id", "key", "http_tokens", "password_length", "public_key", "bypass"] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
