//! The worker's side of the bridge.

/// Starts answering the page.
pub fn serve() {}
