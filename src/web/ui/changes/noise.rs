//! Noise: counted, folded if the user likes, and never hidden in silence.

use leptos::prelude::*;

use super::filters::awaited_review;
use crate::web::ui::state::{Explorer, Page};
use crate::web::ui::widgets::{
    Menu, code, counted, each, field, icon_button, list, live, number, option, remark, span,
};

#[component]
pub fn NoiseMenu() -> impl IntoView {
    let explorer = Page::current().explorer;
    let label = live(move || {
        let total = explorer.review.read().iter().flat_map(|review| &review.noise).map(|(_, count)| count).sum();
        let hidden = explorer.filter.read().without_noise.as_ref().map(|_| span("chosen", "hidden"));
        vec!["Noise".into_any(), span("count", number(total)), hidden.into_any()]
    });
    view! { <Menu id="noise-menu" label>{settings(explorer)}</Menu> }
}

fn settings(explorer: &'static Explorer) -> AnyView {
    let fold = move |folds| explorer.refold(&|folding| folding.noise = folds);
    let hide = move |hides: bool| {
        explorer.refine(&|filter| filter.without_noise = hides.then(|| explorer.folding.get_untracked()));
    };
    let hide_label = live(move || {
        let count = explorer.review.read().as_ref().map_or(0, |review| review.only_noise);
        format!("Hide the {} with only noise", counted(count, "resource"))
    });
    view! {
        <div class="noise">
            {live(move || counts(explorer))}
            {option(None, "Fold noise in the rows".into_any(), move || explorer.folding.read().noise, fold)}
            {option(None, hide_label, move || explorer.filter.read().without_noise.is_some(), hide)}
            {live(move || ignored_paths(explorer))}
        </div>
    }
    .into_any()
}

fn counts(explorer: &'static Explorer) -> AnyView {
    match &*explorer.review.read() {
        None => awaited_review(explorer),
        Some(review) if review.noise.is_empty() => remark("No difference here is noise."),
        Some(review) => list(
            "noise-counts",
            each(&review.noise, |(reason, count)| {
                vec![span("strong", number(*count)), " ".into_any(), reason.label().into_any()]
            }),
        ),
    }
}

fn ignored_paths(explorer: &'static Explorer) -> Vec<AnyView> {
    let add = move |typed: String| {
        let path = typed.trim_start_matches('.');
        if !path.is_empty() {
            explorer.set_ignored(path, true);
        }
    };
    let ignored = each(explorer.folding.get().ignore, |path| {
        let (shown, label) = (code(&path), format!("Stop ignoring {path}"));
        vec![shown, icon_button("icon-close", &label, move || explorer.set_ignored(&path, false))]
    });
    vec![field("Ignore a path", "tags.Team or rule[*].id", "", add), list("ignored", ignored)]
}
