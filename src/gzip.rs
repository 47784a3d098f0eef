//! Gzip, with a bound on what is unpacked.

use std::io::{self, Read};

use flate2::Compression;
use flate2::bufread::{GzDecoder, GzEncoder};

pub const MAGIC: &[u8] = b"\x1f\x8b";

pub fn pack(plain: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(plain, Compression::default()).read_to_end(&mut packed).expect("a slice can be read");
    packed
}

/// Unpacks every gzip member at the start of `packed`, and returns what follows them too.
///
/// More than `limit` bytes is an error of the kind [`io::ErrorKind::FileTooLarge`].
pub fn unpack(mut packed: &[u8], limit: usize) -> io::Result<(Vec<u8>, &[u8])> {
    let mut plain = Vec::new();
    while packed.starts_with(MAGIC) {
        let room = limit - plain.len();
        GzDecoder::new(&mut packed).take(room as u64 + 1).read_to_end(&mut plain)?;
        if plain.len() > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
    }
    Ok((plain, packed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_all_members() {
        let twice = [&pack(&[0; 60]).repeat(2)[..], b"rest"].concat();
        assert_eq!(unpack(&twice, 120).unwrap(), (vec![0; 120], &b"rest"[..]));
        assert_eq!(unpack(&twice, 119).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}
