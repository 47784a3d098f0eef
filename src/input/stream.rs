//! The lines that `plan -json` and `apply -json` print, which HCP Terraform's logs also hold.

use super::log::Found;
use super::message::{self, Message};
use crate::json::Cursor;
use crate::model::{Action, Address, Change, Engine, Event, Import, Object, Operation, Stage, Value, Values};

/// Reads the record at the start of `text`. False if it is none of the engine's.
pub fn read(text: &str, found: &mut Found) -> bool {
    let Ok(record) = Value::read(&mut Cursor::new(text)) else { return false };
    let Some(kind) = string(&record, &["type"]).filter(|_| record.get("@message").is_some()) else { return false };
    found.saw_engine_output = true;
    match kind {
        "version" => {
            for (name, engine) in [("terraform", Engine::Terraform), ("tofu", Engine::OpenTofu)] {
                string(&record, &[name]).inspect(|version| found.versions.add_engine(engine, version));
            }
        }
        "diagnostic" => diagnostic(record.get("diagnostic").unwrap_or(&Value::Null), found),
        "apply_start" => progress(&record, Stage::Started, found),
        "apply_complete" => progress(&record, Stage::Complete, found),
        "planned_change" | "resource_drift" => {
            if let Some(change) = record.get("change").and_then(change) {
                found.plans.streamed(change, kind == "resource_drift");
            }
        }
        "change_summary" if string(&record, &["changes", "operation"]) == Some("plan") => found.plans.end_stream(),
        "change_summary" => found.evidence.apply_completed = true,
        "outputs" => {
            let outputs = record.get("outputs").and_then(Value::as_object).into_iter().flat_map(Object::iter);
            outputs.filter_map(|(name, value)| output(name, value)).for_each(|it| found.plans.streamed_output(it));
        }
        // Output of `init` and of provisioners is plain text in a record.
        "log" | "init_output" => return false,
        _ => {}
    }
    true
}

fn string<'a>(value: &'a Value, names: &[&str]) -> Option<&'a str> {
    names.iter().try_fold(value, |value, name| value.get(name))?.as_str()
}

fn diagnostic(diagnostic: &Value, found: &mut Found) {
    if string(diagnostic, &["severity"]) != Some("error") {
        return;
    }
    let [summary, detail] = ["summary", "detail"].map(|name| string(diagnostic, &[name]).unwrap_or_default());
    if let Some(Message::Error(diagnostic)) = message::parse(detail).map(|parsed| parsed.message) {
        return found.add_diagnostic(diagnostic);
    }
    let mut error = message::from_parts(summary, detail);
    let block = || string(diagnostic, &["snippet", "context"]).and_then(message::block_address);
    error.address = string(diagnostic, &["address"]).map(Address::new).or_else(block);
    let line = diagnostic.get("range").and_then(|range| range.get("start")?.get("line"));
    if let (Some(file), Some(Value::Number(line))) = (string(diagnostic, &["range", "filename"]), line) {
        error.place = Some(format!("{file} line {line}"));
    }
    match message::in_other_error(&error) {
        Some(diagnostic) => found.add_diagnostic(diagnostic),
        None => found.evidence.other_errors.push(error),
    }
}

fn progress(record: &Value, stage: Stage, found: &mut Found) {
    let operation = match string(record, &["hook", "action"]) {
        Some("create") => Operation::Create,
        Some("update") => Operation::Modify,
        Some("delete") => Operation::Destroy,
        Some("read") => Operation::Read,
        _ => return,
    };
    if let Some(address) = string(record, &["hook", "resource", "addr"]).map(Address::new) {
        let id = string(record, &["hook", "id_value"]).map(String::from);
        found.add_event(Event { address, deposed: false, operation, stage, id }, false);
    }
}

fn change(record: &Value) -> Option<Change> {
    let action = action(string(record, &["action"])?);
    let address = Address::new(string(record, &["resource", "addr"])?);
    let mut change = Change::new(address, action, hidden(action));
    change.moved_from = string(record, &["previous_resource", "addr"]).map(Address::new);
    change.import = record.get("importing").map(|import| Import { id: string(import, &["id"]).map(String::from) });
    change.reason = string(record, &["reason"]).map(|reason| match reason {
        "tainted" | "cannot_update" => ["replace_because_", reason].concat(),
        "requested" => "replace_by_request".into(),
        "replace_triggered_by" => "replace_by_triggers".into(),
        _ => reason.into(),
    });
    Some(change)
}

fn output(name: &str, record: &Value) -> Option<Change> {
    let action = action(string(record, &["action"])?);
    Some(Change::new(Address::output(name), action, hidden(action)))
}

fn action(word: &str) -> Action {
    match word {
        "noop" | "move" | "import" => Action::NoOp,
        // The stream does not tell the order.
        "replace" => Action::DeleteThenCreate,
        "remove" => Action::Forget,
        _ => Action::from_words(&[word]),
    }
}

fn hidden(action: Action) -> Values {
    let side = |exists: bool| if exists { Value::NotShown } else { Value::Null };
    Values::new(
        side(!matches!(action, Action::Create | Action::Read)),
        side(!matches!(action, Action::Delete | Action::Forget)),
    )
}
