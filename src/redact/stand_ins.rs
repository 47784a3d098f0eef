//! Consistent replacements for what identifies an organisation without being a secret.

use crate::hash::HashMap;
use std::net::{Ipv4Addr, Ipv6Addr};

/// 198.18.0.0/15 is set aside for tests, so no stand-in is anyone's address.
const FIRST_IPV4: Ipv4Addr = Ipv4Addr::new(198, 18, 0, 0);
const SUBSCRIPTIONS: &str = "/subscriptions/";
const GUID_LEN: usize = 36;
/// Longer than anything that is replaced.
const LONGEST: usize = 46;

#[derive(Default)]
pub(super) struct StandIns {
    numbers: HashMap<String, u32>,
}

impl StandIns {
    pub fn replace(&mut self, text: &str) -> String {
        let (mut out, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(next) = rest.chars().next() {
            let word = &rest[..rest.bytes().take_while(u8::is_ascii_alphanumeric).count().max(next.len_utf8())];
            let replaced = next.is_ascii_hexdigit().then(|| self.at_start(rest, &out)).flatten();
            let (shown, len) = replaced.as_ref().map_or((word, word.len()), |(stand_in, len)| (stand_in, *len));
            out.push_str(shown);
            rest = &rest[len..];
        }
        out
    }

    /// The stand-in for what `text` starts with, and the length of that.
    fn at_start(&mut self, text: &str, before: &str) -> Option<(String, usize)> {
        let run = |separator: &str, is_digit: fn(&u8) -> bool| {
            let len =
                text.bytes().take(LONGEST).take_while(|byte| is_digit(byte) || separator.as_bytes() == [*byte]).count();
            let run = text[..len].trim_end_matches(['.', '-']);
            Some(run).filter(|_| !text[run.len()..].starts_with(|c: char| c.is_ascii_alphanumeric()))
        };
        if let Some(guid) =
            run("-", u8::is_ascii_hexdigit).filter(|run| run.len() == GUID_LEN && before.ends_with(SUBSCRIPTIONS))
        {
            return Some((format!("00000000-0000-0000-0000-{:012}", self.number(guid)), guid.len()));
        }
        if let Some(account) = run("", u8::is_ascii_digit).filter(|run| run.len() == 12) {
            return Some((format!("{:012}", self.number(account)), account.len()));
        }
        // EC2 spells the address with dashes in host names.
        let separator = if before.ends_with("ip-") || before.ends_with("ec2-") { "-" } else { "." };
        if let Some(spelt) = run(separator, u8::is_ascii_digit)
            && let Ok(address) = spelt.replace('-', ".").parse::<Ipv4Addr>()
            && !(address.is_unspecified() || address.is_loopback())
        {
            let stand_in = Ipv4Addr::from_bits(FIRST_IPV4.to_bits() + self.number(&address.to_string()));
            return Some((stand_in.to_string().replace('.', separator), spelt.len()));
        }
        let spelt = run(":", u8::is_ascii_hexdigit).filter(|run| run.len() > 5 && run.parse::<Ipv6Addr>().is_ok())?;
        Some((format!("2001:db8::{:x}", self.number(spelt)), spelt.len()))
    }

    fn number(&mut self, original: &str) -> u32 {
        let next = u32::try_from(self.numbers.len()).unwrap_or_default() + 1;
        *self.numbers.entry(original.into()).or_insert(next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_original_gets_the_same_stand_in() {
        let text = "arn:aws:iam::123456789012:role/a 10.0.3.7/32 ip-10-0-3-7.internal 123456789012.dkr 2a05:d018::1/64 0.0.0.0/0 v1.2.3";
        assert_eq!(
            StandIns::default().replace(text),
            "arn:aws:iam::000000000001:role/a 198.18.0.2/32 ip-198-18-0-2.internal 000000000001.dkr 2001:db8::3/64 0.0.0.0/0 v1.2.3"
        );
    }
}
