//! A value that is worked out when it is first needed.

use std::cell::LazyCell;
use std::ops::Deref;
use std::rc::Rc;

type Make<T> = Box<dyn FnOnce() -> T>;

/// Clones share the value, so it is worked out once at most.
pub struct OnDemand<T>(Rc<LazyCell<T, Make<T>>>);

impl<T> OnDemand<T> {
    pub fn new(make: impl FnOnce() -> T + 'static) -> Self {
        Self(Rc::new(LazyCell::new(Box::new(make))))
    }
}

impl<T> Clone for OnDemand<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T: Default + 'static> Default for OnDemand<T> {
    fn default() -> Self {
        Self::new(T::default)
    }
}

impl<T: 'static> From<T> for OnDemand<T> {
    fn from(value: T) -> Self {
        Self::new(|| value)
    }
}

impl<T> Deref for OnDemand<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
