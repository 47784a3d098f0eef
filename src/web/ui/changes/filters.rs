//! The summary by action and the other ways to narrow the list.

use leptos::prelude::*;

use super::modules::module_tree;
use super::noise::NoiseMenu;
use super::verb;
use crate::protocol::{Filter, Group, Review, Verb};
use crate::web::ui::state::{Explorer, Page};
use crate::web::ui::widgets::{
    Menu, SearchBox, button, code, counted, each, live, live_text, number, remark, span, toggle, when,
};

/// A menu draws no more choices than this; the search finds the rest.
pub const MOST_CHOICES: usize = 200;
/// The largest groups are shown without opening their menu.
const FEATURED_GROUPS: usize = 3;

#[component]
pub fn Filters() -> impl IntoView {
    let page = Page::current();
    let explorer = page.explorer;
    let search = move |words: String| explorer.refine(&|filter| filter.search.clone_from(&words));
    let clear = move || button("plain", "Clear filters", move || explorer.clear_filter());
    view! {
        <div class="filters">
            <div class="filter-row verbs">{live(move || verbs(page))}</div>
            <div class="filter-row">
                <SearchBox
                    label="Search addresses, attributes, values"
                    words=live_text(move || explorer.filter.read().search.clone())
                    on_search=Box::new(search)
                />
                {menu(explorer, "module-menu", "Module", |filter| filter.module.as_deref(), module_tree)}
                {menu(explorer, "type-menu", "Type", |filter| filter.resource_type.as_deref(), resource_types)}
                {menu(explorer, "group-menu", "Same change", |_| None, all_groups)}
                <NoiseMenu />
                {live(move || when(explorer.is_filtered(), clear))}
            </div>
            <div class="filter-row groups">{live(move || featured_groups(explorer))}</div>
        </div>
    }
}

fn verbs(page: &'static Page) -> Vec<AnyView> {
    let explorer = page.explorer;
    let (summary, filter, section) = (page.report.summary.read(), explorer.filter.read(), explorer.section());
    let counts = summary.sections.iter().filter(|tab| Some(tab.section) == section).flat_map(|tab| &tab.counts);
    let mut toggles = each(counts, |&(verb, count)| {
        let content = vec![span("strong", number(count)), " ".into_any(), verb.label().into_any()];
        let class = format!("pill {}", verb::class(verb));
        toggle(&class, filter.verbs.contains(&verb), content, move || explorer.refine(&|filter| flip(filter, verb)))
    });
    toggles.extend(when(summary.finding_count > 0, || {
        let flip = move || explorer.refine(&|filter| filter.with_finding = !filter.with_finding);
        toggle("pill with-finding", filter.with_finding, vec!["has a finding".into_any()], flip)
    }));
    toggles
}

fn flip(filter: &mut Filter, verb: Verb) {
    match filter.verbs.iter().position(|other| *other == verb) {
        Some(position) => drop(filter.verbs.remove(position)),
        None => filter.verbs.push(verb),
    }
}

type Choices = fn(&'static Explorer, &Filter, &Review) -> Vec<AnyView>;

/// A menu of choices from the section's review. Its button shows what is `chosen`.
fn menu(
    explorer: &'static Explorer,
    id: &'static str,
    name: &'static str,
    chosen: fn(&Filter) -> Option<&str>,
    choices: Choices,
) -> AnyView {
    let label = live(move || {
        let shown = |chosen: &str| span("chosen", if chosen.is_empty() { "root" } else { chosen });
        vec![name.into_any(), chosen(&explorer.filter.read()).map(shown).into_any()]
    });
    let content = move || match &*explorer.review.read() {
        Some(review) => choices(explorer, &explorer.filter.read(), review).into_any(),
        None => awaited_review(explorer),
    };
    view! { <Menu id label>{content()}</Menu> }.into_any()
}

/// Stands in for a review. An analysis that was cancelled may have overtaken the first request for it.
pub fn awaited_review(explorer: &'static Explorer) -> AnyView {
    explorer.want_review();
    remark("Reading all changes…")
}

/// A choice for a filter that takes one value. Making it again takes it back.
pub fn choice(
    explorer: &'static Explorer,
    class: &str,
    field: fn(&mut Filter) -> &mut Option<String>,
    (value, is_chosen): (&str, bool),
    content: Vec<AnyView>,
) -> AnyView {
    let next = (!is_chosen).then(|| value.to_owned());
    toggle(class, is_chosen, content, move || explorer.refine(&|filter| field(filter).clone_from(&next)))
}

/// Ends a menu, saying what it leaves out.
pub fn ending(total: usize, when_empty: &str) -> Option<AnyView> {
    match total {
        0 => Some(remark(when_empty)),
        1..=MOST_CHOICES => None,
        _ => Some(remark(format!("{} more. Search for those.", number(total - MOST_CHOICES)))),
    }
}

fn resource_types(explorer: &'static Explorer, filter: &Filter, review: &Review) -> Vec<AnyView> {
    let mut choices = each(review.resource_types.iter().take(MOST_CHOICES), |(name, count)| {
        let is_chosen = filter.resource_type.as_ref() == Some(name);
        let content = vec![code(name), span("count", number(*count))];
        choice(explorer, "choice", |filter| &mut filter.resource_type, (name, is_chosen), content)
    });
    choices.extend(ending(review.resource_types.len(), "No resource changes here."));
    choices
}

fn all_groups(explorer: &'static Explorer, filter: &Filter, review: &Review) -> Vec<AnyView> {
    let mut choices = each(review.groups.iter().take(MOST_CHOICES), |one| group(explorer, "choice", filter, one));
    choices.extend(ending(review.groups.len(), "No change is the same on several resources."));
    choices
}

fn featured_groups(explorer: &'static Explorer) -> Vec<AnyView> {
    let (filter, review) = (explorer.filter.read(), explorer.review.read());
    let groups = review.iter().flat_map(|review| &review.groups).enumerate();
    let featured = groups.filter(|(rank, one)| *rank < FEATURED_GROUPS || filter.group.as_ref() == Some(&one.key));
    each(featured, |(_, one)| group(explorer, "group", &filter, one))
}

fn group(explorer: &'static Explorer, class: &str, filter: &Filter, group: &Group) -> AnyView {
    let words = format!(" {} on {}", group.change, counted(group.count, "resource"));
    let mut content = vec![view! { <span>{code(&group.path)}{words}</span> }.into_any()];
    content.extend(group.values.as_ref().map(|[from, to]| span("group-values", format!("{from} → {to}"))));
    let is_chosen = filter.group.as_ref() == Some(&group.key);
    choice(explorer, class, |filter| &mut filter.group, (&group.key, is_chosen), content)
}
