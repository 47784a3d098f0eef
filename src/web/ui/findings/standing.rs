//! Where a failed apply left things.

use leptos::prelude::*;

use crate::protocol::{EntryRef, Section, State, StateGroup};
use crate::web::ui::state::Place;
use crate::web::ui::widgets::{
    and_more, each, first_of, link, number, paragraph, part, reference, span, tone_class, when,
};

/// For an apply that failed in a way that no finding explains.
pub fn on_its_own(state: &State) -> AnyView {
    view! { <div class="card finding-body"><h2 class="visually-hidden">"The apply"</h2>{groups(state)} {next_destroys(state)}</div> }
        .into_any()
}

pub fn groups(state: &State) -> AnyView {
    let group = |group: &StateGroup| {
        view! {
            <dt>{span(tone_class(group.tone), &group.label)} {span("count", number(group.total))}</dt>
            <dd>{resources(group)}</dd>
        }
    };
    let groups = when(!state.groups.is_empty(), || view! { <dl>{each(&state.groups, group)}</dl> });
    part("standing", "Where things stand", vec![groups.into_any(), paragraph("muted", &state.remark)].into_any())
}

pub fn next_destroys(state: &State) -> Option<AnyView> {
    let group = state.next_destroys.as_ref()?;
    let warning = view! {
        <div class="notice danger next-destroys with-icon icon-warning">
            <div class="references">{span("strong", &group.label)} {sample(group).unwrap_or_else(|| resources(group))}</div>
        </div>
    };
    Some(warning.into_any())
}

/// A list that cannot be whole would only push the way out off the screen. Plan B's own list starts with all of these.
fn sample(destroys: &StateGroup) -> Option<Vec<AnyView>> {
    const NAMED: usize = 4;
    let is_in_b = |place: &EntryRef| place.entry.is_some_and(|entry| entry.section == Section::PlanB);
    if destroys.total <= destroys.resources.len() || !destroys.resources.iter().all(is_in_b) {
        return None;
    }
    let mut sample = each(destroys.resources.get(..NAMED)?, reference);
    sample.push(link("", &Place::Section(Section::PlanB), &and_more(destroys.total - NAMED)));
    Some(sample)
}

fn resources(group: &StateGroup) -> Vec<AnyView> {
    first_of(group.total, each(&group.resources, reference))
}
