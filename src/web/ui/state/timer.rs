//! A task that runs later, unless another takes its place first.

use std::time::Duration;

use leptos::prelude::*;

/// It stops with the component that made it.
#[derive(Clone, Copy)]
pub struct Timer(StoredValue<Option<TimeoutHandle>>);

impl Default for Timer {
    fn default() -> Self {
        let timer = Self(StoredValue::new(None));
        on_cleanup(move || timer.stop());
        timer
    }
}

impl Timer {
    pub fn start(self, delay: Duration, task: impl FnOnce() + 'static) {
        self.stop();
        self.0.set_value(set_timeout_with_handle(task, delay).ok());
    }

    pub fn stop(self) {
        if let Some(Some(handle)) = self.0.try_get_value() {
            handle.clear();
        }
    }
}
