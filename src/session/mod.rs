//! The inputs that were given, and the answers about them.

mod analyser;
mod arrival;
mod baseline;
mod chips;
mod coverage;
mod error_keys;
mod fit;
mod hint;
mod inputs;
mod memo;
mod notes;
mod rehearsal;
mod runs;
mod selection;
mod share;
mod sources;
mod twins;
mod units;
mod versions;

use self::analyser::{Analyser, NOT_YET_CHECKED};
pub use self::arrival::Arrival;
use self::inputs::Loaded;
use self::selection::{Selection, WholeComment};
use crate::baseline::Misfit;
use crate::hash::HashMap;
use crate::input::{self, Folder, Input};
use crate::model::PlanForm;
use crate::protocol::{InputId, Reply, Request, Setup, Summary};
use crate::report::Reader;
use crate::respond::{self, Responder};

/// Each input is read once. An analysis then takes any of them, and reuses what it can of the one before.
#[derive(Default)]
pub struct Session {
    inputs: HashMap<InputId, Loaded>,
    comment: WholeComment,
    analyser: Analyser,
    responder: Option<Responder>,
}

impl Session {
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads an input. Whether it could be used is told by the next analysis.
    pub fn add(&mut self, id: InputId, bytes: Vec<u8>) {
        self.add_file(id, None, bytes);
    }

    /// `name` is a path with forward slashes.
    pub fn add_file(&mut self, id: InputId, name: Option<&str>, bytes: Vec<u8>) {
        self.inputs.insert(id, Loaded::new(input::read_named(name, bytes.into())));
    }

    pub fn add_folder(&mut self, id: InputId, folder: Folder) {
        self.inputs.insert(id, Loaded::new(folder.finish().map(Input::Evidence)));
    }

    /// Reads an input that came in chunks. `false` asks for it again, [`Arrival::whole`].
    pub fn receive(&mut self, id: InputId, arrival: Arrival) -> bool {
        arrival.read().map(|loaded| self.inputs.insert(id, loaded)).is_some()
    }

    pub fn answer(&mut self, request: Request) -> Reply {
        let responder = self.responder.as_ref();
        let reply = match request {
            Request::Analyse(setup) => Some(Reply::Summary(Box::new(self.analyse(&setup)))),
            Request::Catalogue => Some(Reply::Catalogue(respond::catalogue())),
            Request::Findings(from) => responder.map(|it| Reply::Findings(it.findings(from))),
            Request::Causes(from) => responder.and_then(|it| it.causes(from)).map(Reply::Causes),
            Request::Edits(from) => responder.and_then(|it| it.edits(from)).map(Reply::Edits),
            Request::List(query) => responder.map(|it| Reply::List(it.list(&query))),
            Request::Review(section, folding) => responder.map(|it| Reply::Review(it.review(section, &folding))),
            Request::Detail(query) => responder.and_then(|it| it.detail(&query)).map(Box::new).map(Reply::Detail),
            Request::Relatives(id) => responder.map(|it| Reply::Relatives(it.relatives(id))),
            Request::Ask(question) => responder.map(|it| Reply::Derivation(Box::new(it.answer(&question)))),
            Request::Modules(question) => responder.map(|it| Reply::Modules(it.modules(&question))),
            Request::Share(options) => responder.map(|it| Reply::Share(share::share(&it.report, &options))),
        };
        reply.unwrap_or(Reply::NotFound)
    }

    pub(crate) fn analyse(&mut self, setup: &Setup) -> Summary {
        self.responder = None;
        self.inputs.retain(|id, _| setup.inputs.contains(id));
        let selection = Selection::of(&self.inputs, setup, &mut self.comment);
        let report = match selection.shared {
            Some((_, report)) => Some(Reader::shared(report.clone())),
            None => self.analyser.report(&selection, setup),
        };
        self.responder = report.map(Responder::new);

        let mut summary = self.responder.as_ref().map(Responder::summary).unwrap_or_default();
        let misfit =
            if self.responder.is_some() { self.analyser.baseline_misfit.as_ref() } else { Some(&Misfit::NoPlan) };
        summary.inputs = setup
            .inputs
            .iter()
            .filter_map(|id| {
                Some(chips::chip(*id, self.inputs.get(id)?, &selection, misfit, self.analyser.sources_misfit()))
            })
            .collect::<Vec<_>>();
        summary.plans = selection.plan_sources();
        summary.has_configuration = selection.plans().any(|live| live.plan().form == PlanForm::Json)
            || selection.live.iter().any(|live| !live.sources.is_empty());
        summary.errors = error_keys::error_keys(&selection);
        let is_report = |id: &InputId| matches!(self.inputs.get(id), Some(Loaded::Report(_)));
        summary.reports = setup.inputs.iter().copied().filter(is_report).collect();
        if let Some(Responder { report, .. }) = &self.responder {
            summary.versions = versions::fields(report, &selection, setup);
            summary.hint = hint::hint(report, &selection, self.analyser.sources_misfit().is_some());
        }
        if selection.shared.is_none() && self.analyser.is_preliminary {
            (summary.is_preliminary, summary.headline) = (true, respond::words::prose(NOT_YET_CHECKED));
        }
        summary
    }

    /// The latest analysis, unless no input could be used.
    pub(crate) fn into_responder(self) -> Option<Responder> {
        self.responder
    }
}
