//! Secrets that give themselves away by their looks.

use std::ops::Range;

use super::names::{could_be_secret, is_secret_name};

/// How long keys and tokens are at least, and how they start.
const TOKENS: [(usize, &[&str]); 3] = [
    (20, &["AKIA", "ASIA", "xoxb-", "xoxp-", "xoxa-", "xapp-", "sk_live_", "rk_live_", "sk_test_"]),
    (25, &["ghp_", "gho_", "ghs_", "ghu_", "ghr_", "glpat-", "glrt-", "hvs.", "hvb.", "ya29.", "GOCSPX-"]),
    (39, &["AIza", "github_pat_", "npm_", "pypi-", "dop_v1_", "SG.", "sk-", "eyJ"]),
];

/// What comes before a secret, and how long the secret is at least.
const LEADS: [(&str, usize); 6] = [
    ("Bearer ", 16),
    ("Authorization: Basic ", 8),
    (".atlasv1.", 30),
    ("hooks.slack.com/services/", 20),
    ("sig=", 20),
    ("X-Amz-Signature=", 20),
];

/// No token, name or URL authority is looked at beyond this, which keeps the search linear.
const LOOK_AROUND: usize = 256;

/// The stretches of `text` that look like secrets.
pub fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let mut at = 0;
    let mut in_word = false;
    while let Some(&byte) = text.as_bytes().get(at) {
        let secret = match byte {
            b'-' if text[at..].starts_with("-----BEGIN ") => private_key(text, at),
            b':' if text[at..].starts_with("://") => url_password(text, at + 3),
            b':' | b'=' => assigned(text, at),
            b'.' => led(text, at),
            // The first letters of the tokens and leads.
            b'A' | b'B' | b'G' | b'S' | b'X' | b'd' | b'e' | b'g' | b'h' | b'n' | b'p' | b'r' | b's' | b'x' | b'y'
                if !in_word =>
            {
                token(text, at).or_else(|| led(text, at))
            }
            _ => None,
        };
        in_word = byte.is_ascii_alphanumeric();
        at = secret.as_ref().map_or(at + 1, |range| range.end.max(at + 1));
        found.extend(secret);
    }
}

/// The length of the run of token characters at the start of `text`.
fn token_len(text: &[u8], also: &[u8]) -> usize {
    text.iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.') || also.contains(byte))
        .count()
}

/// Like `starts_with`, but nearly every mismatch is settled without a call.
fn opens(text: &str, start: &str) -> bool {
    text.as_bytes().first_chunk::<2>() == start.as_bytes().first_chunk() && text.starts_with(start)
}

fn token(text: &str, at: usize) -> Option<Range<usize>> {
    let rest = &text[at..];
    let (least, _) =
        TOKENS.iter().find(|(least, starts)| rest.len() >= *least && starts.iter().any(|start| opens(rest, start)))?;
    let head = &rest[..token_len(&rest.as_bytes()[..rest.len().min(LOOK_AROUND)], b"")];
    // A name that merely starts like a token has no capitals, and base64 that starts like a JWT has no dots.
    let is_look_alike = (head.starts_with("sk-") && !head.contains(char::is_uppercase))
        || (head.starts_with("eyJ") && !head.contains('.'));
    (head.len() >= *least && !is_look_alike)
        .then(|| at..at + rest[..token_len(rest.as_bytes(), b"")].trim_end_matches('.').len())
}

fn led(text: &str, at: usize) -> Option<Range<usize>> {
    let (lead, least) = LEADS.iter().find(|(lead, _)| opens(&text[at..], lead))?;
    let start = at + lead.len();
    let len = token_len(&text.as_bytes()[start..], b"/+=%~");
    (len >= *least).then_some(start..start + len)
}

/// From `-----BEGIN … PRIVATE KEY-----` to its end line, or to the end of a text that is cut off.
fn private_key(text: &str, at: usize) -> Option<Range<usize>> {
    let label = text[at + 5..].split('-').next()?;
    label.contains("PRIVATE KEY").then_some(())?;
    let footer = text[at..].find("-----END ").map(|end| at + end + 5);
    let end = footer.and_then(|footer| Some(footer + text[footer..].find("-----")? + 5));
    Some(at..end.unwrap_or(text.len()))
}

/// The password in `scheme://user:password@host`, or a token in place of both.
fn url_password(text: &str, start: usize) -> Option<Range<usize>> {
    let authority = text[start..].split(['/', ' ', '"', '\'', '\n']).next()?;
    let credentials = &authority[..authority.rfind('@')?];
    let password = credentials.split_once(':').map_or(credentials, |(_, password)| password);
    let is_user_name = password.len() == credentials.len() && password.len() < 24;
    let end = start + credentials.len();
    (!is_user_name && could_be_secret(password)).then_some(end - password.len()..end)
}

/// The value in `password=x`, `Password: x` or `"password": "x"`, given the position of the sign.
fn assigned(text: &str, sign: usize) -> Option<Range<usize>> {
    let after = &text[sign + 1..];
    // A bare colon joins the parts of an ARN or of an IAM action.
    (text.as_bytes()[sign] == b'=' || after.starts_with([' ', '"', '\\'])).then_some(())?;
    let before = text[..sign].trim_end_matches([' ', '"', '\'', '\\']);
    let name_len = before.bytes().rev().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count();
    is_secret_name(&before[before.len() - name_len..]).then_some(())?;
    let value = after.trim_start_matches([' ', '\\']);
    let (value, ends): (_, &[char]) = match value.chars().next()? {
        '"' => (&value[1..], &['"', '\n']),
        '\'' => (&value[1..], &['\'', '\n']),
        '{' | '[' | '$' | '|' | '>' | '=' => return None,
        _ => (value, &[' ', '\n', '\r', ';', '&', '"', '\'']),
    };
    let (start, len) = (text.len() - value.len(), value.find(ends).unwrap_or(value.len()));
    could_be_secret(&value[..len]).then_some(start..start + len)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets(text: &str) -> Vec<&str> {
        let mut found = Vec::new();
        find(text, &mut found);
        found.into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn finds_the_usual_shapes() {
        let key = "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----";
        assert_eq!(secrets(&format!("key: |\n{key}\nnext")), [key]);
        assert_eq!(secrets("id AKIAIOSFODNN7EXAMPLE."), ["AKIAIOSFODNN7EXAMPLE"]);
        assert_eq!(secrets("postgres://app:p@ss@db:5432/x"), ["p@ss"]);
        assert_eq!(secrets("export DB_PASSWORD='a b'\nServer=x;Password=y1;"), ["a b", "y1"]);
        assert_eq!(secrets("Authorization: Bearer abcdefghijklmnop0123"), ["abcdefghijklmnop0123"]);
    }

    #[test]
    fn every_token_and_lead_is_looked_for() {
        let tokens = TOKENS.iter().flat_map(|(_, starts)| starts.iter());
        for start in tokens.chain(LEADS.iter().map(|(lead, _)| lead)) {
            assert_eq!(secrets(&format!("x {start}{}", "Ab.9".repeat(12))).len(), 1, "{start}");
        }
    }

    #[test]
    fn leaves_names_and_references_alone() {
        for text in [
            "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-AbCdEf",
            "ssh://git@example.com/repo.git",
            "TOKEN=$(cat file)",
            "password = (sensitive)",
            "-----BEGIN CERTIFICATE-----\nMIIE\n-----END CERTIFICATE-----",
        ] {
            assert_eq!(secrets(text), [""; 0], "{text}");
        }
    }
}
