//! Gzip and zlib. `flate2` would do, but its checksum tables alone add 16 KB to the download.

use std::sync::LazyLock;

use crc::{CRC_32_ISO_HDLC, Crc, Table};
use miniz_oxide::deflate::{compress_to_vec, compress_to_vec_zlib};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::{
    TINFL_FLAG_PARSE_ZLIB_HEADER, TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF,
};
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// The magic, the deflate method, no flags, no time, an unknown system.
const GZIP_HEADER: &[u8] = b"\x1f\x8b\x08\0\0\0\0\0\0\xff";
const BEST: u8 = 9;
/// The most that the output is grown by at a time.
const STEP_BYTES: usize = 1 << 18;

/// Why packed data could not be unpacked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    CutOff,
    Damaged,
    TooLarge,
    OutOfMemory,
}

pub fn zlib(plain: &[u8]) -> Vec<u8> {
    compress_to_vec_zlib(plain, BEST)
}

/// Whatever follows the stream is ignored.
pub fn unzlib(packed: &[u8], limit: usize) -> Result<Vec<u8>, Fault> {
    let mut plain = Vec::new();
    inflate(packed, TINFL_FLAG_PARSE_ZLIB_HEADER, &mut plain, limit).map(|_| plain)
}

pub fn gzip(plain: &[u8]) -> Vec<u8> {
    [GZIP_HEADER, &compress_to_vec(plain, BEST), &trailer(plain)].concat()
}

/// Unpacks every gzip member at the start of `packed`, and returns what follows them too.
pub fn gunzip(mut packed: &[u8], limit: usize) -> Result<(Vec<u8>, &[u8]), Fault> {
    // The trailer states the size. It may lie, and deflate packs at most about a thousandfold.
    let stated = packed.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize);
    let mut plain = Vec::new();
    let _ = plain.try_reserve_exact(stated.min(packed.len().saturating_mul(1032)).min(limit) + STEP_BYTES);
    loop {
        let start = plain.len();
        let rest = inflate(after_header(packed).ok_or(Fault::Damaged)?, 0, &mut plain, limit)?;
        packed = rest.strip_prefix(&trailer(&plain[start..])).ok_or(Fault::Damaged)?;
        if !packed.starts_with(GZIP_MAGIC) {
            return Ok((plain, packed));
        }
    }
}

/// Passes over a gzip header, as RFC 1952 lays it out.
fn after_header(packed: &[u8]) -> Option<&[u8]> {
    const CHECKSUM: u8 = 2;
    const EXTRA: u8 = 4;
    const NAME: u8 = 8;
    const COMMENT: u8 = 16;

    let (&[0x1f, 0x8b, 8, flags, ..], mut rest) = packed.split_first_chunk::<10>()? else { return None };
    if flags & EXTRA != 0 {
        let (len, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(*len))..)?;
    }
    for _ in 0..(flags & (NAME | COMMENT)).count_ones() {
        rest = &rest[rest.iter().position(|&byte| byte == 0)? + 1..];
    }
    rest.get(if flags & CHECKSUM == 0 { 0 } else { 2 }..)
}

/// The checksum, and the low 32 bits of the length.
fn trailer(plain: &[u8]) -> [u8; 8] {
    // As a constant, the table would be downloaded.
    static CRC: LazyLock<Crc<u32, Table<16>>> = LazyLock::new(|| Crc::<u32, Table<16>>::new(&CRC_32_ISO_HDLC));
    (u64::from(CRC.checksum(plain)) | (plain.len() as u64) << 32).to_le_bytes()
}

/// Appends one stream to `plain`, and returns what follows the stream.
fn inflate<'a>(mut packed: &'a [u8], flags: u32, plain: &mut Vec<u8>, limit: usize) -> Result<&'a [u8], Fault> {
    let (mut state, start) = (Box::<DecompressorOxide>::default(), plain.len());
    loop {
        let (end, flags) = (plain.len(), flags | TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF);
        let step = (end - start).clamp(1 << 10, STEP_BYTES);
        plain.try_reserve(step).map_err(|_| Fault::OutOfMemory)?;
        plain.resize(end + step, 0);
        let (status, read, written) = decompress(&mut state, packed, &mut plain[start..], end - start, flags);
        plain.truncate(end + written);
        packed = &packed[read..];
        match status {
            _ if plain.len() > limit => return Err(Fault::TooLarge),
            TINFLStatus::Done => return Ok(packed),
            TINFLStatus::HasMoreOutput => {}
            TINFLStatus::FailedCannotMakeProgress => return Err(Fault::CutOff),
            _ => return Err(Fault::Damaged),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use flate2::{Compression, GzBuilder};
    use proptest::prelude::*;

    use super::*;

    fn with_full_header(plain: &[u8]) -> Vec<u8> {
        let header = GzBuilder::new().filename("plan.json").comment("saved").extra([0, 1, 0]);
        let mut encoder = header.write(Vec::new(), Compression::fast());
        encoder.write_all(plain).unwrap();
        encoder.finish().unwrap()
    }

    proptest! {
        #[test]
        fn agrees_with_another_implementation(piece in any::<Vec<u8>>(), times in 0..9000_usize) {
            let plain = piece.repeat(times);
            let members = [&with_full_header(&plain)[..], &gzip(&piece), b"rest"].concat();
            prop_assert_eq!(gunzip(&members, 1 << 20), Ok(([&plain[..], &piece].concat(), &b"rest"[..])));

            let mut theirs = Vec::new();
            flate2::read::GzDecoder::new(&gzip(&piece)[..]).read_to_end(&mut theirs).unwrap();
            prop_assert_eq!(theirs, piece);
        }
    }

    #[test]
    fn every_cut_and_every_changed_byte_of_the_content_is_noticed() {
        let packed = gzip(b"some text, some text, and then some other text");
        for at in 0..packed.len() {
            assert!(gunzip(&packed[..at], 100).is_err(), "cut at {at}");
            let mut changed = packed.clone();
            changed[at] ^= 1;
            assert!(at < GZIP_HEADER.len() || gunzip(&changed, 100).is_err(), "changed at {at}");
        }
    }

    #[test]
    fn the_limit_counts_all_members() {
        let twice = gzip(&[0; 60]).repeat(2);
        assert_eq!(gunzip(&twice, 120).map(|(plain, _)| plain.len()), Ok(120));
        assert_eq!(gunzip(&twice, 119), Err(Fault::TooLarge));
    }
}
