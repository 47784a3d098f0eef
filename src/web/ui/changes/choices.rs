//! What the menus of filters have in common.

use leptos::prelude::*;

use crate::protocol::Filter;
use crate::web::ui::state::Explorer;
use crate::web::ui::widgets::{number, remark, toggle};

/// A menu draws no more choices than this; the search finds the rest.
const MOST_CHOICES: usize = 200;

/// A choice for a filter that takes one value. Making it again takes it back.
pub fn choice(
    explorer: &'static Explorer,
    class: &str,
    field: fn(&mut Filter) -> &mut Option<String>,
    (value, is_chosen): (&str, bool),
    content: impl IntoAny,
) -> AnyView {
    let next = (!is_chosen).then(|| value.to_owned());
    toggle(class, is_chosen, content, move || explorer.refine(|filter| field(filter).clone_from(&next)))
}

/// The content of a menu, which says what it leaves out.
pub fn choices(all: impl ExactSizeIterator<Item = AnyView>, when_empty: &str) -> AnyView {
    let ending = match all.len() {
        0 => Some(remark(when_empty)),
        1..=MOST_CHOICES => None,
        total => Some(remark(format!("{} more. Search for those.", number(total - MOST_CHOICES)))),
    };
    all.take(MOST_CHOICES).chain(ending).collect_view().into_any()
}

/// Stands in for a review, and asks for it: a cancelled analysis may have overtaken the first request.
pub fn awaited_review(explorer: &'static Explorer) -> AnyView {
    explorer.want_review();
    remark("Reading all changes…")
}
