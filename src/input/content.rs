//! The bytes of an input, as they arrive.

/// A browser hands a file over in chunks. Checking each while it is in the processor's cache is many times faster than
/// checking the whole afterwards.
pub enum Content {
    Utf8(String),
    Unchecked(Vec<u8>),
}

impl Content {
    pub fn with_capacity(bytes: usize) -> Self {
        Self::Utf8(String::with_capacity(bytes))
    }

    /// A chunk that ends inside a character only leaves the check for later.
    pub fn append(&mut self, chunk: &[u8]) {
        match self {
            Self::Unchecked(bytes) => bytes.extend_from_slice(chunk),
            Self::Utf8(text) => {
                if let Ok(chunk) = simdutf8::basic::from_utf8(chunk) {
                    return text.push_str(chunk);
                }
                *self = Self::Unchecked(std::mem::take(text).into());
                self.append(chunk);
            }
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Utf8(text) => text.as_bytes(),
            Self::Unchecked(bytes) => bytes,
        }
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Unchecked(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::decode;

    #[test]
    fn where_the_chunks_end_makes_no_difference() {
        let utf16: Vec<_> = "plain text".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["a é € 😀 z".as_bytes(), b"caf\xe9 au lait", &utf16, &crate::gzip::pack(b"packed")] {
            for size in 1..=bytes.len() {
                let mut content = Content::with_capacity(bytes.len());
                bytes.chunks(size).for_each(|chunk| content.append(chunk));
                let text = |content| decode::unpacked(content, 99).and_then(decode::text);
                assert_eq!(text(content), text(bytes.to_vec().into()));
            }
        }
    }
}
