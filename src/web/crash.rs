//! Panics: what the page shows of one, and what may go into a bug report.

use std::panic;

use super::host;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash {
    /// It may quote an input, so it is only ever shown on this screen.
    pub message: String,
    /// The source file and line. A fault other than a panic, such as a stack overflow, has none.
    pub place: Option<String>,
}

impl Crash {
    pub fn without_place(message: &str) -> Self {
        Self { message: message.to_owned(), place: None }
    }

    /// Holds only the version and the place.
    pub fn bug_report(&self) -> String {
        let place = self.place.as_deref().unwrap_or("an unknown place");
        format!("plandiff {} (build {}) crashed at {place}", env!("CARGO_PKG_VERSION"), host::build_version())
    }
}

/// Has the page's script show a panic of the page itself, which can draw nothing afterwards.
pub fn show_panics() {
    panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or_default().to_owned();
        let crash = Crash { message, place: panic.location().map(ToString::to_string) };
        host::show_crash(&crash.message, &crash.bug_report());
    }));
}
