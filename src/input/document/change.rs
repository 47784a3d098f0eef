//! `resource_changes` and `output_changes`.

use super::{Result, Source, fields};
use crate::json::{Cursor, Fault, Token};
use crate::model::{Action, Address, Change, Import, Path, RawSide, Step, Value, Values};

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
        "importing" => body.import = import(&Value::read(cursor)?),
    });
    // These values will be shown, so damage in them must be reported now.
    if body.action != Some(Action::NoOp) {
        body.before.value.validate()?;
        body.after.value.validate()?;
    }
    Ok(body)
}

fn import(importing: &Value) -> Option<Import> {
    importing.as_object().map(|fields| Import { id: fields.get("id").and_then(Value::as_str).map(str::to_owned) })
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
