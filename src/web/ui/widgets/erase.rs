//! Control flow for views. Leptos compiles its machinery again for every type of view and of closure, so these give
//! it one type each, which keeps the download small.

use leptos::prelude::*;

type Draw = Box<dyn Fn() -> AnyView + Send + Sync>;

/// A view that is drawn again when a signal that it read changes.
pub fn live<V: IntoAny>(draw: impl Fn() -> V + Send + Sync + 'static) -> AnyView {
    fn mount(draw: Draw) -> AnyView {
        draw.into_any()
    }
    mount(Box::new(move || draw().into_any()))
}

/// A boolean attribute or property that follows the signals that it reads.
pub fn live_flag(read: impl Fn() -> bool + Send + Sync + 'static) -> Box<dyn Fn() -> bool + Send + Sync> {
    Box::new(read)
}

/// A text attribute or property that follows the signals that it reads.
pub fn live_text(read: impl Fn() -> String + Send + Sync + 'static) -> Box<dyn Fn() -> String + Send + Sync> {
    Box::new(read)
}

pub fn each<T, V: IntoAny>(items: impl IntoIterator<Item = T>, mut draw: impl FnMut(T) -> V) -> Vec<AnyView> {
    items.into_iter().map(|item| draw(item).into_any()).collect::<Vec<_>>()
}

pub fn when<V: IntoAny>(condition: bool, draw: impl FnOnce() -> V) -> Option<AnyView> {
    condition.then(|| draw().into_any())
}
