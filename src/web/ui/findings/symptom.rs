//! A place where a finding shows, with its two values.

use leptos::prelude::*;

use crate::view::{Detail, DetailQuery, SymptomCard};
use crate::web::ui::diff::DiffTable;
use crate::web::ui::state::{PAGE_ROWS, Page, Pane};
use crate::web::ui::widgets::{paragraph, reference};

#[component]
pub fn Symptom(symptom: SymptomCard) -> impl IntoView {
    let SymptomCard { place, problem, columns, rows, target, total_rows } = symptom;
    let pane = Pane::new(Page::current().worker);
    pane.preset(DetailQuery::new(target, PAGE_ROWS), Detail { columns, rows, total_rows, ..Detail::default() });
    view! {
        <div class="symptom">
            <div class="symptom-head">{reference(&place)} {paragraph("muted", &problem)}</div>
            <DiffTable pane in_finding=true />
        </div>
    }
}
