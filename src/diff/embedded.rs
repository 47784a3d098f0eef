//! Text that hides in a string as base64, gzipped or not.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::gzip;

/// Shorter strings are too often base64 by accident.
const MIN_ENCODED_LEN: usize = 16;
const MAX_DECODED_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Base64,
    GzipBase64,
}

impl Encoding {
    pub fn encode(self, text: &str) -> String {
        match self {
            Self::Base64 => STANDARD.encode(text),
            Self::GzipBase64 => STANDARD.encode(gzip::pack(text.as_bytes())),
        }
    }
}

/// The readable text that all of `encoded` stands for.
pub fn decode(encoded: &str) -> Option<(Encoding, String)> {
    if encoded.len() < MIN_ENCODED_LEN || !encoded.len().is_multiple_of(4) {
        return None;
    }
    let bytes = STANDARD.decode(encoded).ok()?;
    let (encoding, bytes) = gunzip(&bytes).map_or((Encoding::Base64, bytes), |plain| (Encoding::GzipBase64, plain));
    let text = String::from_utf8(bytes).ok()?;
    text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace()).then_some((encoding, text))
}

pub fn gunzip(bytes: &[u8]) -> Option<Vec<u8>> {
    bytes.starts_with(gzip::MAGIC).then(|| Some(gzip::unpack(bytes, MAX_DECODED_BYTES).ok()?.0))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_scripts_in_both_encodings() {
        for encoding in [Encoding::Base64, Encoding::GzipBase64] {
            let script = "#!/bin/sh\necho hello\n";
            assert_eq!(decode(&encoding.encode(script)), Some((encoding, script.into())));
        }
    }

    #[test]
    fn leaves_hashes_and_names_alone() {
        assert_eq!(decode("47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU="), None);
        assert_eq!(decode("productionserver"), None);
    }
}
