//! From the bytes of a file, as it was saved, to text.

use std::io::ErrorKind;

use super::{Content, InputError};
use crate::gzip;

/// A download of a `.gz` file is sometimes compressed once more.
const MAX_GZIP_LAYERS: usize = 3;

/// The first bytes of files that people try and that hold no text.
const SIGNATURES: [(&[u8], InputError); 10] = [
    (b"PK\x03\x04", InputError::Archive("zip")),
    (b"\x28\xb5\x2f\xfd", InputError::Archive("zstd")),
    (b"\xfd7zXZ\0", InputError::Archive("xz")),
    (b"BZh9", InputError::Archive("bzip2")),
    (b"7z\xbc\xaf", InputError::Archive("7z")),
    (gzip::MAGIC, InputError::Archive("gzip")),
    (b"\x89PNG", InputError::Picture("an image")),
    (b"\xff\xd8\xff", InputError::Picture("an image")),
    (b"GIF8", InputError::Picture("an image")),
    (b"%PDF-", InputError::Picture("a PDF")),
];

/// The content without its layers of gzip.
pub fn unpacked(mut content: Content, limit: usize) -> Result<Content, InputError> {
    if content.as_bytes().len() > limit {
        return Err(InputError::TooLarge);
    }
    for _ in 0..MAX_GZIP_LAYERS {
        if content.as_bytes().starts_with(gzip::MAGIC) {
            content = gunzip(content.as_bytes(), limit)?.into();
        }
    }
    Ok(content)
}

/// Clean UTF-8 is not copied. Its byte-order mark stays, and readers pass over it.
pub fn text(content: Content) -> Result<String, InputError> {
    refuse_known_binary(content.as_bytes())?;
    Ok(match (Wide::of(content.as_bytes()), content) {
        (Some(wide), content) => wide.decode(content.as_bytes()),
        (None, Content::Utf8(text)) => text,
        (None, Content::Unchecked(bytes)) => String::from_utf8(bytes).unwrap_or_else(|error| mixed(error.as_bytes())),
    })
}

fn gunzip(packed: &[u8], limit: usize) -> Result<Vec<u8>, InputError> {
    match gzip::unpack(packed, limit) {
        // Some tools pad a file with zeros.
        Ok((bytes, rest)) if rest.iter().all(|&byte| byte == 0) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => Err(InputError::TooLarge),
        Err(error) if error.kind() == ErrorKind::OutOfMemory => Err(InputError::OutOfMemory),
        _ => Err(InputError::DamagedGzip),
    }
}

fn refuse_known_binary(bytes: &[u8]) -> Result<(), InputError> {
    let head = &bytes[..bytes.len().min(64)];
    if bytes.get(257..262) == Some(b"ustar") && head.contains(&0) {
        return Err(InputError::Archive("tar"));
    }
    SIGNATURES.into_iter().find(|(start, _)| bytes.starts_with(start)).map_or(Ok(()), |(_, error)| Err(error))
}

/// UTF-16 or UTF-32, as PowerShell writes them.
#[derive(Clone, Copy)]
struct Wide {
    width: usize,
    big_endian: bool,
}

impl Wide {
    fn of(bytes: &[u8]) -> Option<Self> {
        let (width, big_endian) = match bytes {
            [0xff, 0xfe, 0, 0, ..] => (4, false),
            [0, 0, 0xfe, 0xff, ..] => (4, true),
            [0xff, 0xfe, ..] => (2, false),
            [0xfe, 0xff, ..] => (2, true),
            _ => {
                // Without a mark, the zero halves of ASCII characters give it away.
                let head = &bytes[..bytes.len().min(512)];
                let zeros = |first: usize| head.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
                let (even, odd) = (zeros(0), zeros(1));
                (even.abs_diff(odd) > head.len() / 4).then_some((2, even > odd))?
            }
        };
        Some(Self { width, big_endian })
    }

    fn decode(self, bytes: &[u8]) -> String {
        let push = |code: u32, byte: &u8| code << 8 | u32::from(*byte);
        let units = bytes
            .chunks_exact(self.width)
            .map(|unit| if self.big_endian { unit.iter().fold(0, push) } else { unit.iter().rev().fold(0, push) });
        let mut text = String::with_capacity(bytes.len() / self.width);
        if self.width == 4 {
            text.extend(units.map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)));
        } else {
            let chars = char::decode_utf16(units.map(|unit| u16::try_from(unit).unwrap_or_default()));
            text.extend(chars.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)));
        }
        text
    }
}

/// UTF-8 where it is valid, and Windows-1252 elsewhere.
fn mixed(bytes: &[u8]) -> String {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            let special = (0x80..0xa0).contains(&byte).then(|| FROM_0X80.chars().nth(usize::from(byte - 0x80)));
            text.push(special.flatten().unwrap_or(char::from(byte)));
        }
    }
    text
}
