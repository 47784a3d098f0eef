//! Why a binary plan cannot be read.

use super::archive::MAX_ENTRIES;
use crate::input::MAX_INPUT_BYTES;
use crate::json::MAX_DEPTH;

/// Each message completes "This binary plan …".
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("is damaged or cut off, as happens when it is pasted or saved as text")]
    Damaged,
    #[error("unpacks to more than {} MiB", MAX_INPUT_BYTES >> 20)]
    TooLarge,
    #[error("holds more than {MAX_ENTRIES} files")]
    TooManyEntries,
    #[error("has a value that nests more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("has format {0}, which plandiff does not know")]
    UnknownFormat(u64),
    #[error("was made by a release before Terraform 1.0")]
    TooOld,
    #[error("has an action or a kind of value that plandiff does not know")]
    UnknownContent,
}

impl From<prost::DecodeError> for Fault {
    fn from(_: prost::DecodeError) -> Self {
        Self::Damaged
    }
}

impl From<crate::json::Error> for Fault {
    fn from(_: crate::json::Error) -> Self {
        Self::Damaged
    }
}
