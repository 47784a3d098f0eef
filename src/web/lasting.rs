//! A signal for state that lasts as long as the page.

use std::ops::DerefMut;
use std::panic::Location;
use std::sync::{RwLock, RwLockReadGuard};

use leptos::prelude::guards::WriteGuard;
use leptos::prelude::*;

/// Used like an `RwSignal`, but never disposed of. That spares the code to store and find each type in Leptos's arena.
pub struct Lasting<T: 'static> {
    value: &'static RwLock<T>,
    changed: Changed,
}

#[derive(Clone, Copy)]
struct Changed(&'static ArcTrigger);

pub fn forever<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

impl<T> Lasting<T> {
    pub fn new(value: T) -> Self {
        Self { value: forever(RwLock::new(value)), changed: Changed(forever(ArcTrigger::new())) }
    }
}

impl<T: Default> Default for Lasting<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> Clone for Lasting<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Lasting<T> {}

impl<T> ReadUntracked for Lasting<T> {
    type Value = RwLockReadGuard<'static, T>;

    fn try_read_untracked(&self) -> Option<Self::Value> {
        self.value.try_read().ok()
    }
}

impl<T> Write for Lasting<T> {
    type Value = T;

    fn try_write(&self) -> Option<impl UntrackableGuard<Target = T>> {
        Some(WriteGuard::new(self.changed, self.value.try_write().ok()?))
    }

    fn try_write_untracked(&self) -> Option<impl DerefMut<Target = T>> {
        self.value.try_write().ok()
    }
}

impl<T> Track for Lasting<T> {
    fn track(&self) {
        self.changed.0.track();
    }
}

impl<T> Notify for Lasting<T> {
    fn notify(&self) {
        self.changed.notify();
    }
}

impl Notify for Changed {
    fn notify(&self) {
        self.0.notify();
    }
}

impl<T> IsDisposed for Lasting<T> {
    fn is_disposed(&self) -> bool {
        false
    }
}

impl<T> DefinedAt for Lasting<T> {
    fn defined_at(&self) -> Option<&'static Location<'static>> {
        None
    }
}
