//! What the page knows, and every way to change it.
//!
//! The state lasts as long as the page, so it is shared by `&'static` reference, which any event handler can hold.

mod explorer;
mod findings;
mod inputs;
mod pane;
mod report;
mod route;
mod toast;
mod viewport;
mod worker;

use leptos::prelude::*;

pub use self::explorer::{Explorer, ITEM_HEIGHT};
pub use self::findings::{Findings, is_alarm};
pub use self::inputs::{Inputs, Origin};
pub use self::pane::{Pane, Side, WINDOW_ROWS};
pub use self::report::{Report, Travel};
pub use self::route::{Place, Route, Router};
pub use self::toast::Toast;
pub use self::viewport::ROW_HEIGHT;
use self::viewport::Viewport;
pub use self::worker::{Lane, Setback, Worker};
use crate::web::lasting::{Lasting, forever};

/// A dialog over the page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sheet {
    /// With the finding that the link should open at.
    Share(Option<usize>),
    Help,
}

pub struct Page {
    pub worker: Worker,
    pub router: Router,
    pub findings: Findings,
    pub explorer: &'static Explorer,
    pub report: &'static Report,
    pub inputs: &'static Inputs,
    pub toast: Toast,
    pub sheet: Lasting<Option<Sheet>>,
}

impl Page {
    /// Makes the state, and lets every component below the caller [`Page::current`] it.
    pub fn provide() -> &'static Self {
        let page = Self::new(Worker::new(), Router::new());
        provide_context(page);
        page
    }

    fn new(worker: Worker, router: Router) -> &'static Self {
        let (findings, explorer) = (Findings::new(worker), forever(Explorer::new(worker, router)));
        let report = forever(Report::new(router, findings, explorer));
        let inputs = forever(Inputs::new(worker, router, report));
        let (toast, sheet) = (Toast::new(), Lasting::new(None));
        forever(Self { worker, router, findings, explorer, report, inputs, toast, sheet })
    }

    pub fn current() -> &'static Self {
        expect_context()
    }
}
