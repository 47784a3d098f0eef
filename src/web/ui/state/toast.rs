//! A brief word on what just happened.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::web::lasting::Lasting;
use crate::web::ui::browser;

const SHOWN_FOR: Duration = Duration::from_millis(2500);

#[derive(Clone, Copy)]
pub struct Toast {
    text: Lasting<String>,
    shown: Lasting<usize>,
}

impl Toast {
    pub fn new() -> Self {
        Self { text: Lasting::default(), shown: Lasting::new(0) }
    }

    pub fn text(self) -> String {
        self.text.get()
    }

    pub fn say(self, text: String) {
        let turn = self.shown.get_untracked() + 1;
        self.shown.set(turn);
        self.text.set(text);
        browser::after(SHOWN_FOR, move || {
            if self.shown.get_untracked() == turn {
                self.text.set(String::new());
            }
        });
    }

    /// Copies a text and says so. `what` names it: "the link".
    pub fn copy(self, what: &'static str, text: String) {
        spawn_local(async move {
            let copied = browser::copy(text).await;
            self.say(if copied { format!("Copied {what}") } else { format!("The browser refused to copy {what}") });
        });
    }
}
