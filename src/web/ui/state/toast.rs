//! A brief word on what just happened.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::Timer;
use crate::web::ui::browser;

const SHOWN_FOR: Duration = Duration::from_millis(2500);

#[derive(Clone, Copy, Default)]
pub struct Toast {
    text: RwSignal<String>,
    timer: Timer,
}

impl Toast {
    pub fn text(self) -> String {
        self.text.get()
    }

    pub fn say(self, text: String) {
        self.text.set(text);
        self.timer.start(SHOWN_FOR, move || self.text.set(String::new()));
    }

    /// Copies a text and says so. `what` names it: "the link".
    pub fn copy(self, what: &'static str, text: String) {
        spawn_local(async move {
            let copied = browser::copy(text).await;
            self.say(if copied { format!("Copied {what}") } else { format!("The browser refused to copy {what}") });
        });
    }
}
