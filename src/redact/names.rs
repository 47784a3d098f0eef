//! The one matcher for names that say that their value is a secret.

use std::ops::Range;

use super::looks::{could_be_secret, is_plain, without_scheme};
use crate::json;

/// Every secret's name holds one of these stems. Each comes with the offset of its letters in [`TRIGRAMS`].
const STEMS: [(&str, usize); 10] = [
    ("pass", 1),
    ("pwd", 0),
    ("secret", 2),
    ("cred", 0),
    ("key", 0),
    ("token", 1),
    ("conn", 1),
    ("sensitive", 2),
    ("auth", 1),
    ("cookie", 2),
];
const TRIGRAMS: [[u8; 3]; 9] = [*b"ass", *b"pwd", *b"cre", *b"key", *b"oke", *b"onn", *b"nsi", *b"uth", *b"oki"];

/// Longer text is no name.
pub const MAX_NAME_LEN: usize = 128;

/// These also count at the end of a longer word, as in `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] = &["passphrase", "passwd", "password", "passwords", "secret", "token"];
const SECRET_WORDS: &[&str] = &["credential", "credentials", "dbpass", "pwd", "requirepass"];

/// At the end of a name, these stand for a credential or for the way to check one.
const CREDENTIAL_OR_MODE: &str = "auth authorization cookie";

/// Before `key`, these make a secret. Other words make a tag's key or a key's name.
const KEY_KINDS: &str = "access account admin api app auth client deploy encryption hmac jwt license master primary \
    private secondary secret session shared signing";

/// At the end of a name, these say that the value is about a secret, and is not one.
const ABOUT_WORDS: &str = "age algorithm arn arns attributes audience behavior cidrs class com count date days \
    description dir duration enabled endpoint expiration expiry expression fields file format frequency header id \
    identifier ids issuer kind length level lifetime limit location metadata method mode name names namespace path \
    paths period permissions policies policy prefix provider providers question ref region required role schedule \
    scope scopes seconds source stages status stdin store suffix target time timeout ttl type units uri url use used \
    validity version";

/// At the end of a name, these say that the value is an ordinary setting.
const SETTING_WORDS: &str = "address bucket command database db dbname domain engine env environment group host \
    hostname image port protocol repository schema server sslmode tag user username zone";

/// Before a secret's word, these make something else of it.
const LOOK_ALIKES: [[&str; 2]; 6] = [
    ["creation", "token"],
    ["existing", "secret"],
    ["idempotency", "token"],
    ["password", "key"],
    ["proxy", "pass"],
    ["pull", "secret"],
];

/// What a name says about its value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    #[default]
    Anything,
    /// A credential, unless it reads as the name of a mode: `authorization = "AWS_IAM"`.
    CredentialOrMode,
    /// A string is a secret. In an object, each entry's own name decides.
    Secret,
    /// All that is inside is secret, as in `sensitive_environment`.
    Secrets,
}

impl Holds {
    /// Whether text under such a name is a secret.
    pub fn covers(self, text: &str) -> bool {
        const SHORTEST_CREDENTIAL: usize = 8;
        match self {
            Self::Anything => false,
            Self::CredentialOrMode => match without_scheme(text) {
                Some(credential) => could_be_secret(credential),
                None => could_be_secret(text) && text.len() >= SHORTEST_CREDENTIAL && !is_plain(text),
            },
            Self::Secret | Self::Secrets => could_be_secret(text),
        }
    }
}

/// Judges the name of an attribute, a key, a variable or an option.
pub fn holds(name: &str) -> Holds {
    if name.len() > MAX_NAME_LEN || !any_stem(name, &mut |_| true) {
        return Holds::Anything;
    }
    let words = words(unqualified(name));
    let words: Vec<_> = words.split_whitespace().collect();
    let Some(&last) = words.last() else { return Holds::Anything };
    if is_among(ABOUT_WORDS, last) || words.array_windows().any(|pair| LOOK_ALIKES.contains(pair)) {
        return Holds::Anything;
    }
    let is_sensitive =
        matches!(words[..], ["sensitive", _, ..] | ["config" | "set", "sensitive"]) && !words.contains(&"policy");
    if is_sensitive || last == "passwords" {
        return Holds::Secrets;
    }
    let is_secret_word = |word: &&str| {
        SECRET_WORDS.contains(word)
            || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
            || word.strip_suffix("key").is_some_and(|kind| is_among(KEY_KINDS, kind))
    };
    let is_secret_pair = |pair: &[&str; 2]| match *pair {
        [kind, "key" | "keys"] => is_among(KEY_KINDS, kind),
        [first, second] => matches!((first, second), ("conn" | "connection", "str" | "string") | ("db", "pass")),
    };
    let is_secret = last == "pass" || words.iter().any(is_secret_word) || words.array_windows().any(is_secret_pair);
    match last {
        _ if is_secret => Holds::Secret,
        _ if is_among(CREDENTIAL_OR_MODE, last) => Holds::CredentialOrMode,
        _ => Holds::Anything,
    }
}

/// Whether a name is like `db_password`, `JWTSecret` or `AUTH-TOKEN`.
pub fn is_secret_name(name: &str) -> bool {
    holds(name) != Holds::Anything
}

/// Whether a name is like `username`, `DB_HOST` or `region`, which secrets often come with.
pub fn is_setting_name(name: &str) -> bool {
    words(name)
        .split_whitespace()
        .next_back()
        .is_some_and(|last| is_among(SETTING_WORDS, last) || is_among(ABOUT_WORDS, last))
}

/// Whether `check` passes at any offset where a secret's name may stand. This takes one fast pass over the text.
pub fn any_stem(text: &str, check: &mut dyn FnMut(usize) -> bool) -> bool {
    let is_stem_at = |at: usize| {
        let letter = text.as_bytes()[at].to_ascii_lowercase();
        STEMS.iter().filter(|&&(stem, offset)| stem.as_bytes()[offset] == letter).any(|&(stem, offset)| {
            let found = at.checked_sub(offset).and_then(|start| text.as_bytes().get(start..start + stem.len()));
            found.is_some_and(|found| found.eq_ignore_ascii_case(stem.as_bytes()))
        })
    };
    json::any_trigram(text.as_bytes(), TRIGRAMS, &mut |at| is_stem_at(at) && check(at))
}

/// The name that the letter at `at` is a part of.
pub fn name_around(text: &str, at: usize) -> Range<usize> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
    let before = text[..at].bytes().rev().take(MAX_NAME_LEN).take_while(is_part).count();
    let name = at - before..at + text[at..].bytes().take(MAX_NAME_LEN).take_while(is_part).count();
    // Prose writes `API key` as two words.
    let kind = text[..name.start].strip_suffix(' ').filter(|_| text[name.clone()].eq_ignore_ascii_case("key"));
    let kind = kind.map(|lead| {
        &lead[lead.len() - lead.bytes().rev().take(MAX_NAME_LEN).take_while(u8::is_ascii_alphabetic).count()..]
    });
    match kind.filter(|kind| is_among(KEY_KINDS, &kind.to_ascii_lowercase())) {
        Some(kind) => name.start - kind.len() - 1..name.end,
        None => name,
    }
}

/// Where `text` has the names of secrets.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut done) = (Vec::new(), 0);
    any_stem(text, &mut |at| {
        if at >= done {
            let name = name_around(text, at);
            done = name.end;
            found.extend(is_secret_name(&text[name.clone()]).then_some(name));
        }
        false
    });
    found
}

/// `content` for a name like `content_base64sha256`.
pub fn digest_subject(name: &str) -> Option<&str> {
    let (subject, suffix) = name.rsplit_once('_')?;
    let algorithm = suffix.trim_start_matches("base64").trim_end_matches(|c: char| c.is_ascii_digit());
    ["checksum", "crc", "digest", "hash", "md", "sha"].contains(&algorithm).then_some(subject)
}

/// Whether a key is spelt as schemas spell their attributes.
pub fn is_attribute_like(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}

/// Whether `word` is in a list that spaces divide.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// A name without the host that qualifies it: `sub` for `token.actions.githubusercontent.com:sub`.
fn unqualified(name: &str) -> &str {
    name.split_once([':', '/']).filter(|(host, _)| host.contains('.')).map_or(name, |(_, rest)| rest)
}

/// The name in lower case, with spaces between its words.
pub fn words(name: &str) -> String {
    let bytes = name.as_bytes();
    let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    let mut words = String::with_capacity(name.len() + 4);
    for (at, byte) in bytes.iter().enumerate() {
        if byte.is_ascii_uppercase() && at > 0 && (is_lower(at - 1) || is_lower(at + 1)) {
            words.push(' ');
        }
        words.push(if byte.is_ascii_alphabetic() { byte.to_ascii_lowercase().into() } else { ' ' });
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_the_names_of_secrets_alone_and_in_text() {
        let names = "db_password PGPASSWORD apiKey X-Auth-Token private_key_pem secret_string DB_PASS JWTSecret APIToken \
            primary_connection_string access_key accesskey MYSQL_PWD sensitive_content auth.rootPassword credentials";
        for name in names.split(' ') {
            assert!(is_secret_name(name), "{name}");
            for padding in 0..20 {
                let text = format!("{}{name}=x", " ".repeat(padding));
                assert_eq!(find(&text).first(), Some(&(padding..padding + name.len())), "{text}");
            }
        }
    }

    #[test]
    fn tells_secrets_from_facts_about_them() {
        let names = "secret_arn kms_key_id key http_tokens password_length public_key bypass existingSecret sensitive \
            token.actions.githubusercontent.com:sub case_sensitive creation_token pass_through --password-stdin \
            secrets-store.csi.k8s.io/used";
        for name in names.split(' ') {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn every_stem_has_its_trigram() {
        for (stem, offset) in STEMS {
            assert!(TRIGRAMS.iter().any(|letters| stem.as_bytes()[offset..].starts_with(letters)), "{stem}");
        }
    }
}
