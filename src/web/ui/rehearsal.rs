//! Draws a made-up result where nobody sees it. The first time, a browser has code to compile and fonts and icons to
//! load, which takes as long again as the drawing; this has it do that while the user is still looking for their files.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;

use super::browser;
use super::changes::SideBySide;
use super::findings::FindingList;
use super::header::Header;
use super::intake::{Chips, Versions};
use super::state::Page;
use crate::protocol::{Reply, Request};
use crate::web::bridge::Status;

pub fn start(page: &'static Page) {
    let answer = page.worker.bridge.ask(Request::Rehearsal);
    spawn_local(async move {
        let Ok(Reply::Rehearsal(rehearsal)) = answer.await else { return };
        let stand_in = page.showing(*rehearsal);
        let parts: [fn() -> AnyView; 3] = [top, || FindingList().into_any(), || SideBySide().into_any()];
        for part in parts {
            browser::after(Duration::ZERO, move || {
                if page.worker.bridge.status().get_untracked() == Status::Idle && !page.report.has_result() {
                    lay_out(stand_in, part);
                }
            });
        }
    });
}

fn top() -> AnyView {
    vec![Header().into_any(), Chips().into_any(), Versions().into_any()].into_any()
}

/// It is in the document only during this call, so it is never painted, read out or focused.
fn lay_out(page: &'static Page, part: fn() -> AnyView) -> Option<()> {
    let stage: HtmlElement = document().create_element("div").ok()?.unchecked_into();
    stage.set_class_name("rehearsal");
    document().body()?.append_child(&stage).ok()?;
    let mounted = mount_to(stage.clone(), move || {
        provide_context(page);
        part()
    });
    // Measuring makes the browser lay it out now.
    stage.offset_height();
    drop(mounted);
    stage.remove();
    Some(())
}
