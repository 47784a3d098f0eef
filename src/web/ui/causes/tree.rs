//! The tree from a cause to what it changes.

use leptos::prelude::*;

use crate::protocol::{Branch, Branches, EntryRef};
use crate::web::ui::changes::verb;
use crate::web::ui::widgets::{button, list, reference, sentence, span};

/// A fold leads to the list, through `show_all`.
pub fn draw(branches: &Branches, show_all: impl Fn() + Copy + 'static) -> AnyView {
    let shown = branches.shown.iter().map(|branch| (node(branch), draw(&branch.below, show_all)).into_any());
    let fold = branches.folded.first().map(|(worst, _)| {
        let (class, label) = (format!("branch {}", verb::class(*worst)), branches.fold_label());
        view! { <div class=class>{button("plain branch-fold", &label, show_all)}</div> }.into_any()
    });
    list("branches", shown.chain(fold))
}

fn node(Branch { item, because, is_incidental, .. }: &Branch) -> AnyView {
    let class = format!("branch {}", if *is_incidental { "verb-none" } else { verb::class(item.verb) });
    let place = EntryRef { address: item.address.clone(), path: String::new(), entry: Some(item.id) };
    view! {
        <div class=class>
            {verb::symbol(item)}
            <span class="branch-title">
                {reference(&place)} " " {span("action", &item.action)} " " {verb::data_mark(item)}
            </span>
            {(!because.is_empty()).then(|| view! { <span class="branch-because">"because " {sentence(because)}</span> })}
        </div>
    }
    .into_any()
}
