//! The versions in use, which can be typed or corrected.

use leptos::prelude::*;

use crate::protocol::VersionField;
use crate::web::ui::state::{Inputs, Page};
use crate::web::ui::widgets::{each, field, list, live, span};

#[component]
pub fn Versions() -> impl IntoView {
    let &Page { inputs, report, .. } = Page::current();
    live(move || {
        let summary = report.summary.read();
        let versions = summary.versions.iter().filter(|_| report.has_result());
        match summary.shared {
            Some(_) => list("versions", versions.filter_map(fixed).collect::<Vec<_>>()),
            None => list("versions", each(versions, |version| editable(inputs, version))),
        }
    })
}

fn fixed(version: &VersionField) -> Option<AnyView> {
    Some(span("muted", format!("{} {}", version.label, version.version.as_ref()?)))
}

fn editable(inputs: &'static Inputs, version: &VersionField) -> Vec<AnyView> {
    let component = version.component.clone();
    let value = inputs.typed_version(&component).or_else(|| version.version.clone()).unwrap_or_default();
    vec![
        field(&version.label, "version", &value, move |typed| inputs.set_version(&component, typed)),
        span(if version.invalid { "version-remark invalid" } else { "version-remark" }, &version.remark),
    ]
}
