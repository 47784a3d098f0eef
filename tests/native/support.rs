//! Inputs to test with, and a page's way of asking about them.

use std::path::PathBuf;

use plandiff::protocol::{
    Detail, DetailQuery, EntryId, Filter, Folding, InputId, Item, ListQuery, Relatives, Reply, Request, Review, Row,
    Scope, Section, Setup, Share, ShareOptions, Span, Summary, Target,
};
use plandiff::{Analysis, Format, Session};
use serde_json::{Value, json};

pub fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(name)
}

pub fn file(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap()
}

/// The stale ARN: the plan, the plan after it, the log and the versions.
pub fn stale_arn() -> Vec<Vec<u8>> {
    let read = |name| file(&format!("tests/fixtures/cases/batch-job-definition-stale-arn/{name}"));
    ["plan.json", "replan.json", "apply.log", "versions.txt"].map(read).into()
}

/// Plan JSON with these addresses and `change` members.
pub fn plan(changes: &[(&str, Value)]) -> Vec<u8> {
    let changes: Vec<_> =
        changes.iter().map(|(address, change)| json!({"address": address, "change": change})).collect();
    json!({"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": changes}).to_string().into()
}

pub fn update(before: Value, after: Value) -> Value {
    let mut change = json!({"actions": ["update"]});
    (change["before"], change["after"]) = (before, after);
    change
}

/// `change` with more members.
pub fn with(mut change: Value, members: &Value) -> Value {
    change.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    change
}

/// An inconsistent final plan, with two values in cty's notation.
pub fn error(address: &str, path: &str, was: &str, now: &str) -> Vec<u8> {
    format!(
        "Error: Provider produced inconsistent final plan\n\nWhen expanding the plan for {address} to include new values \
         learned so far during apply, provider \"registry.terraform.io/example/demo\" produced an invalid new value for \
         {path}: was {was}, but now {now}.\n\nThis is a bug in the provider, which should be reported in the provider's \
         own issue tracker.\n"
    )
    .into()
}

pub fn report(inputs: impl IntoIterator<Item = Vec<u8>>) -> Value {
    serde_json::from_str(&Analysis::new(inputs).render(&Format::Json).unwrap()).unwrap()
}

pub fn plain(sentence: &[Span]) -> String {
    sentence.iter().map(Span::text).collect()
}

pub struct Page {
    session: Session,
    setup: Setup,
    pub summary: Summary,
}

impl Page {
    pub fn open(inputs: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let mut page = Self { session: Session::new(), setup: Setup::default(), summary: Summary::default() };
        inputs.into_iter().for_each(|input| page.add(input));
        page
    }

    pub fn add(&mut self, input: Vec<u8>) {
        let id = InputId(self.setup.inputs.len().try_into().unwrap());
        self.session.add(id, input);
        self.change(|setup| setup.inputs.push(id));
    }

    pub fn change(&mut self, edit: impl FnOnce(&mut Setup)) {
        edit(&mut self.setup);
        let Reply::Summary(summary) = self.session.answer(Request::Analyse(self.setup.clone())) else { unreachable!() };
        self.summary = *summary;
    }

    pub fn ask(&mut self, request: Request) -> Reply {
        self.session.answer(request)
    }

    pub fn section(&self) -> Section {
        self.summary.sections.first().map_or(Section::PlanA, |tab| tab.section)
    }

    pub fn items(&mut self, filter: Filter) -> Vec<Item> {
        let query = ListQuery { section: self.section(), filter, start: 0, count: usize::MAX, locate: None };
        let Reply::List(listing) = self.session.answer(Request::List(query)) else { unreachable!() };
        listing.items
    }

    pub fn addresses(&mut self, filter: Filter) -> Vec<String> {
        self.items(filter).into_iter().map(|item| item.address).collect()
    }

    pub fn query(&mut self, address: &str) -> DetailQuery {
        let item = self.items(Filter::default()).into_iter().find(|item| item.address == address).unwrap();
        DetailQuery::new(Target::Entry(item.id, None), 1000)
    }

    pub fn detail(&mut self, query: &DetailQuery) -> Detail {
        let Reply::Detail(detail) = self.session.answer(Request::Detail(query.clone())) else { unreachable!() };
        *detail
    }

    /// The rows of an item as a unified diff.
    pub fn lines(&mut self, address: &str) -> Vec<String> {
        let query = self.query(address);
        self.detail(&query).to_lines().split_off(1)
    }

    pub fn relatives(&mut self, id: EntryId) -> Relatives {
        let Reply::Relatives(relatives) = self.session.answer(Request::Relatives(id)) else { unreachable!() };
        relatives
    }

    pub fn review(&mut self, folding: Folding) -> Review {
        let Reply::Review(review) = self.session.answer(Request::Review(self.section(), folding)) else {
            unreachable!()
        };
        review
    }

    pub fn share(&mut self, scope: Scope, stand_ins: bool) -> Share {
        let options =
            ShareOptions { scope, stand_ins, base_url: "https://example.com/plandiff/".into(), ..Default::default() };
        let Reply::Share(share) = self.session.answer(Request::Share(options)) else { unreachable!() };
        share
    }

    /// Every row of every item, with all folds open.
    pub fn all_rows(&mut self) -> Vec<(String, Vec<Row>)> {
        let items = self.items(Filter::default());
        let open =
            |item: &Item| DetailQuery { open_all: true, ..DetailQuery::new(Target::Entry(item.id, None), 10_000) };
        items.into_iter().map(|item| (item.address.clone(), self.detail(&open(&item)).rows)).collect()
    }

    /// All that can leave the machine, as one text.
    pub fn exports(&mut self) -> String {
        let shares = [self.share(Scope::All, false), self.share(Scope::Findings, false)];
        shares.map(|share| share.file + &share.markdown).concat()
    }

    /// All that the page shows without a reveal, as one text.
    pub fn screen(&mut self) -> String {
        format!("{:?}{:?}{:?}", self.all_rows(), self.review(Folding::default()), self.summary)
    }
}
