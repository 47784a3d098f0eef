//! The changes of a plan: to resources and outputs, and its actions and checks.

use super::{Result, Source, fields};
use crate::json::{Cursor, Fault, Token};
use crate::model::{Action, Address, Change, Import, Path, RawSide, Step, Trigger, Value, Values};

pub(super) fn resource(cursor: &mut Cursor<'_>, source: &mut Source<'_>) -> Result<Change> {
    let nameless = cursor.fail(Fault::Expected("a resource change with an address"));
    let (mut address, mut change) = (None, None);
    let (mut deposed, mut provider, mut reason, mut moved_from) = (None, None, None, None);
    fields!(cursor {
        "address" => address = Some(Address::new(&cursor.string()?)),
        "change" => change = Some(body(cursor, source)?),
        "deposed" => deposed = cursor.optional_string()?,
        "provider_name" => provider = Some(source.provider(&cursor.string()?)),
        "action_reason" => reason = cursor.optional_string()?,
        "previous_address" => moved_from = cursor.optional_string()?.as_deref().map(Address::new),
    });
    let address = address.ok_or(nameless)?;
    let moved_from = moved_from.filter(|previous| *previous != address);
    Ok(Change { deposed, provider, reason, moved_from, ..change.unwrap_or_default().at(address) })
}

pub(super) fn output(name: &str, cursor: &mut Cursor<'_>, source: &Source<'_>) -> Result<Change> {
    Ok(body(cursor, source)?.at(Address::output(name)))
}

/// The `change` member.
#[derive(Default)]
struct Body {
    action: Option<Action>,
    before: RawSide,
    after: RawSide,
    replace_paths: Vec<Path>,
    import: Option<Import>,
}

impl Body {
    fn at(self, address: Address) -> Change {
        let Self { action, before, after, replace_paths, import } = self;
        let action = action.unwrap_or(Action::Unrecognised);
        Change { replace_paths, import, ..Change::new(address, action, Values::lazy(before, after)) }
    }
}

fn body(cursor: &mut Cursor<'_>, source: &Source<'_>) -> Result<Body> {
    let mut body = Body::default();
    fields!(cursor {
        "actions" => body.action = Some(Action::from_words(&cursor.list(Cursor::string)?)),
        "before" => body.before.value = source.slice(cursor)?,
        "after" => body.after.value = source.slice(cursor)?,
        "after_unknown" => body.after.unknown = source.mask(cursor)?,
        "before_sensitive" => body.before.sensitive = source.mask(cursor)?,
        "after_sensitive" => body.after.sensitive = source.mask(cursor)?,
        "replace_paths" => body.replace_paths = cursor.list(path)?,
        "importing" => body.import = Import::from_json(&Value::read(cursor)?),
    });
    // These values will be shown, so damage in them must be reported now.
    if body.action != Some(Action::NoOp) {
        body.before.value.validate()?;
        body.after.value.validate()?;
    }
    Ok(body)
}

/// An element of `action_invocations`.
pub(super) fn invocation(cursor: &mut Cursor<'_>, source: &mut Source<'_>) -> Result<Change> {
    let nameless = cursor.fail(Fault::Expected("an action with an address"));
    let (mut address, mut provider, mut trigger, mut config) = (None, None, None, RawSide::default());
    fields!(cursor {
        "address" => address = Some(Address::new(&cursor.string()?)),
        "provider_name" => provider = Some(source.provider(&cursor.string()?)),
        "config_values" => config.value = source.slice(cursor)?,
        "config_unknown" => config.unknown = source.mask(cursor)?,
        "config_sensitive" => config.sensitive = source.mask(cursor)?,
        "lifecycle_action_trigger" => trigger = lifecycle_trigger(&Value::read(cursor)?),
    });
    config.value.validate()?;
    let values = Values::lazy(RawSide::default(), config);
    Ok(Change { provider, trigger, ..Change::new(address.ok_or(nameless)?, Action::Invoke, values) })
}

fn lifecycle_trigger(fields: &Value) -> Option<Trigger> {
    let text = |name| fields.get(name)?.as_str();
    Some(Trigger::new(text("triggering_resource_address")?, text("action_trigger_event")?))
}

/// The instances that fail, of an element of `checks`.
pub(super) fn failed_checks(check: &Value) -> Vec<Change> {
    let list = |object, name| Value::get(object, name).and_then(Value::as_list).unwrap_or_default();
    let failure = |instance| {
        Value::get(instance, "status")?.as_str().filter(|status| matches!(*status, "fail" | "error"))?;
        let address = Address::new(instance.get("address")?.get("to_display")?.as_str()?);
        let messages = list(instance, "problems").iter().filter_map(|problem| problem.get("message")?.as_str());
        Some(Change::failed_check(address, messages.map(String::from).collect()))
    };
    match list(check, "instances") {
        [] => failure(check).into_iter().collect(),
        instances => instances.iter().filter_map(failure).collect(),
    }
}

/// A path as an array of names and indexes.
pub(super) fn path(cursor: &mut Cursor<'_>) -> Result<Path> {
    let steps = cursor.list(|cursor| match cursor.peek()? {
        Token::String => Ok(Some(Step::named(&cursor.string()?))),
        Token::Literal => Ok(cursor.literal()?.parse().ok().map(Step::Index)),
        // An element of a set is its own key. The path stops at the set.
        Token::Object | Token::Array => cursor.skip().map(|()| None),
    })?;
    Ok(steps.into_iter().map_while(|step| step).collect())
}
