//! The inputs that were given, and the answers about them.

use crate::view::{InputId, Reply, Request};

#[derive(Default)]
pub struct Session {}

impl Session {
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads an input. Whether it could be used is told by the next analysis.
    pub fn add(&mut self, _id: InputId, _bytes: Vec<u8>) {}

    pub fn answer(&mut self, _request: Request) -> Reply {
        Reply::NotFound
    }
}
