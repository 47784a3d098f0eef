//! Views that follow signals.
//!
//! Leptos compiles its machinery anew for each type of closure and of view that it is given. These give it one type,
//! without which the page is above the ceiling on its download.

use leptos::prelude::*;

/// A view that is drawn again when a signal that it read changes.
pub fn live<V: IntoAny>(draw: impl Fn() -> V + Send + Sync + 'static) -> AnyView {
    let draw: Box<dyn Fn() -> AnyView + Send + Sync> = Box::new(move || draw().into_any());
    draw.into_any()
}

/// Draws its children while a condition holds, like `<Show>`.
#[component]
pub fn If(#[prop(into)] when: Signal<bool>, children: ChildrenFn) -> impl IntoView {
    let holds = Memo::new(move |_| when.get());
    live(move || if holds.get() { children() } else { ().into_any() })
}

/// A `<For>` that also draws an item again, in place, when it changes under the same key. So items keep their
/// elements, and with them the focus, while the list changes.
pub fn keyed<T: Clone + PartialEq + Send + Sync + 'static>(
    items: impl Fn() -> Vec<T> + Send + Sync + 'static,
    key: fn(&T) -> String,
    draw: impl Fn(&T) -> AnyView + Copy + Send + Sync + 'static,
) -> AnyView {
    let items = Memo::new(move |_| items().into_iter().map(|item| (key(&item), item)).collect::<Vec<_>>());
    let keys = Signal::derive(move || items.read().iter().map(|(key, _)| key.clone()).collect());
    let child = Callback::new(move |own: String| {
        let item = Memo::new(move |_| items.read().iter().find(|(key, _)| *key == own).map(|(_, item)| item.clone()));
        live(move || item.get().as_ref().map(draw))
    });
    for_each_key(keys, child)
}

fn for_each_key(keys: Signal<Vec<String>>, child: Callback<String, AnyView>) -> AnyView {
    view! { <For each=move || keys.get() key=String::clone children=move |key| child.run(key) /> }.into_any()
}
