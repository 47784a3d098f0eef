//! A place where a finding shows, with its two values.

use leptos::prelude::*;

use crate::protocol::{Detail, DetailQuery, SymptomCard};
use crate::web::ui::diff::DiffTable;
use crate::web::ui::state::{Page, Pane, WINDOW_ROWS};
use crate::web::ui::widgets::{paragraph, reference};

#[component]
pub fn Symptom(symptom: SymptomCard) -> impl IntoView {
    let SymptomCard { place, problem, columns, rows, target, total_rows } = symptom;
    let is_cut_short = rows.len() < total_rows.min(WINDOW_ROWS);
    let pane = Pane::new(Page::current().worker);
    pane.preset(DetailQuery::new(target, WINDOW_ROWS), Detail { columns, rows, total_rows, ..Detail::default() });
    if is_cut_short {
        pane.amend(|_| ());
    }
    view! {
        <div class="symptom">
            <div class="symptom-head">{reference(&place)} {paragraph("muted", &problem)}</div>
            <div class="symptom-rows" on:scroll=move |event| pane.follow_scroll(event_target(&event))>
                <DiffTable pane in_finding=true />
            </div>
        </div>
    }
}
