//! Where a failed apply left things.

use leptos::prelude::*;

use crate::view::{State, StateGroup};
use crate::web::ui::widgets::{each, number, paragraph, part, reference, span, tone_class, when};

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
            <div class="references">{span("strong", &group.label)} {resources(group)}</div>
        </div>
    };
    Some(warning.into_any())
}

fn resources(group: &StateGroup) -> Vec<AnyView> {
    let mut resources = each(&group.resources, reference);
    let more = group.total.saturating_sub(group.resources.len());
    resources.extend(when(more > 0, || span("muted", format!("and {} more", number(more)))));
    resources
}
