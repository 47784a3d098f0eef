//! Keeps the page still during a click.
//!
//! A field reports its text when a press elsewhere takes its focus. If the page moved at once, the release would land
//! on something else, and the click would be lost.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;

use super::Timer;

/// Some presses never report their release, such as one that opens a context menu.
const LONGEST_CLICK: Duration = Duration::from_secs(2);

type Task = Box<dyn FnOnce()>;

/// Holds the tasks that wait for the release, or `None` while nothing is pressed.
#[derive(Clone, Copy)]
pub struct Press(StoredValue<Option<Vec<Task>>, LocalStorage>);

impl Press {
    pub fn watch() -> Self {
        let (press, timer) = (Self(StoredValue::new_local(None)), Timer::default());
        window_event_listener(ev::mousedown, move |event| {
            if event.button() == 0 {
                press.0.write_value().get_or_insert_default();
                timer.start(LONGEST_CLICK, move || press.release());
            }
        });
        // The click follows in the same task as the release.
        window_event_listener(ev::mouseup, move |_| timer.start(Duration::ZERO, move || press.release()));
        press
    }

    /// Runs a task that may move things on the page: now, or once the click that is under way has landed.
    pub fn after(self, task: impl FnOnce() + 'static) {
        if let Some(waiting) = &mut *self.0.write_value() {
            return waiting.push(Box::new(task));
        }
        task();
    }

    fn release(self) {
        let waiting = self.0.write_value().take();
        for task in waiting.into_iter().flatten() {
            task();
        }
    }
}
