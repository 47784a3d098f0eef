//! From bytes to evidence.

mod document;

use std::rc::Rc;

use self::document::Document;
use crate::model::Evidence;

/// The largest input, before and after decompression.
pub const MAX_INPUT_BYTES: usize = 1 << 30;

pub enum Input {
    Evidence(Box<Evidence>),
    /// The JSON of a report that plandiff saved.
    Report(Rc<String>),
    /// Text that is, or starts with, a link to a shared report.
    Link(String),
}

/// Why an input cannot be used. The message is one or two whole sentences, and quotes nothing from the input.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error("This is nothing that plandiff can read.")]
    Unrecognised,
}

/// Recognises an input by its content and reads it.
pub fn read(bytes: Vec<u8>) -> Result<Input, InputError> {
    let text = Rc::new(String::from_utf8(bytes).map_err(|_| InputError::Unrecognised)?);
    match document::read(&text, 0) {
        Ok((Document::Evidence(evidence), _)) => Ok(Input::Evidence(evidence)),
        Ok((Document::Report, _)) => Ok(Input::Report(text)),
        _ => Err(InputError::Unrecognised),
    }
}
