//! A report in a URL's fragment, which browsers never send: `BASE#r1=` and the JSON, zlib-compressed, in base64url.

use std::io::{ErrorKind, Read};

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};

use super::{FORMAT, Report, ReportError, SavedReport, from_json};

const MAX_UNPACKED_MIB: usize = 256;

/// Text that was appended to a link leaves stray bits.
const BASE64: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

pub fn to_link(report: &SavedReport, base_url: &str) -> String {
    let base = base_url.split('#').next().unwrap_or_default();
    format!("{base}#r{FORMAT}={}", pack(&report.0))
}

fn pack(json: &str) -> String {
    let mut packed = Vec::new();
    ZlibEncoder::new(json.as_bytes(), Compression::best()).read_to_end(&mut packed).expect("a slice can be read");
    BASE64.encode(packed)
}

pub fn from_link(link: &str) -> Result<Report, ReportError> {
    let (format, payload) = link.match_indices("#r").find_map(|(at, _)| fragment(&link[at + 2..])).unwrap_or((0, ""));
    if format > FORMAT {
        return Err(ReportError::Newer(format));
    }
    from_json(&unpack(payload, MAX_UNPACKED_MIB)?).map_err(|error| match error {
        ReportError::Damaged { .. } => ReportError::Altered,
        other => other,
    })
}

fn fragment(text: &str) -> Option<(usize, &str)> {
    let (format, payload) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    // Some apps escape the `=` of a link that passes through them.
    Some((format.parse().ok()?, ["=", "%3D", "%3d"].iter().find_map(|equals| payload.strip_prefix(equals))?))
}

/// A zlib stream says where it ends and carries a checksum. So whatever follows it can be read along and ignored, and
/// the line breaks and backslashes that mail and Markdown put into it can be dropped.
fn unpack(payload: &str, limit_mib: usize) -> Result<String, ReportError> {
    let pieces = payload.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'\\');
    let mut digits = pieces.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).collect::<Vec<_>>();
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    let packed = BASE64.decode(digits).map_err(|_| ReportError::Altered)?;
    let (mut json, limit) = (Vec::new(), limit_mib << 20);
    match ZlibDecoder::new(&packed[..]).take(limit as u64 + 1).read_to_end(&mut json).map_err(|error| error.kind()) {
        Ok(len) if len <= limit => String::from_utf8(json).map_err(|_| ReportError::Altered),
        Ok(_) | Err(ErrorKind::OutOfMemory) => Err(ReportError::TooLarge(limit_mib)),
        Err(ErrorKind::UnexpectedEof) => Err(ReportError::CutOff),
        Err(_) => Err(ReportError::Altered),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_chat_app_appends_or_wraps_is_ignored() {
        for text in ["a", "ab", "abc", "abcd"] {
            let packed = pack(text);
            for tail in [").", "&finding=2", " see this", "x", "xy", "%29", "|link>"] {
                assert_eq!(unpack(&[&packed, tail].concat(), 1).as_deref(), Ok(text), "{tail}");
            }
            assert_eq!(unpack(&[&packed[..5], "\r\n  ", &packed[5..]].concat(), 1).as_deref(), Ok(text));
        }
    }

    #[test]
    fn every_cut_is_noticed() {
        let packed = pack("some text that is long enough to need a few blocks of base64");
        for len in 0..packed.len() - 1 {
            assert_eq!(unpack(&packed[..len], 1), Err(ReportError::CutOff), "{len}");
        }
    }

    #[test]
    fn unpacking_is_bounded() {
        assert_eq!(unpack(&pack(&" ".repeat(2 << 20)), 1), Err(ReportError::TooLarge(1)));
    }

    #[test]
    fn a_newer_format_says_so() {
        assert_eq!(from_link("https://example.com/#r2=anything").err(), Some(ReportError::Newer(2)));
    }
}
