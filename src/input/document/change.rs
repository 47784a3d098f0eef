//! `resource_changes` and `output_changes`.

use super::{Result, Source, fields};
use crate::json::{Fault, Reader, Token};
use crate::model::{Action, Address, Change, Import, Path, RawSide, Step, Value, Values};

pub(super) fn resource(reader: &mut Reader<'_>, source: &mut Source<'_>) -> Result<Change> {
    let nameless = reader.fail(Fault::Expected("a resource change with an address"));
    let (mut address, mut change) = (None, None);
    let (mut deposed, mut provider, mut reason, mut moved_from) = (None, None, None, None);
    fields!(reader {
        "address" => address = Some(Address::new(&reader.string()?)),
        "change" => change = Some(body(reader, source)?),
        "deposed" => deposed = reader.optional_string()?,
        "provider_name" => provider = Some(source.provider(&reader.string()?)),
        "action_reason" => reason = reader.optional_string()?,
        "previous_address" => moved_from = reader.optional_string()?.as_deref().map(Address::new),
    });
    let address = address.ok_or(nameless)?;
    let moved_from = moved_from.filter(|previous| *previous != address);
    Ok(Change { deposed, provider, reason, moved_from, ..change.unwrap_or_default().at(address) })
}

pub(super) fn output(name: &str, reader: &mut Reader<'_>, source: &Source<'_>) -> Result<Change> {
    Ok(body(reader, source)?.at(Address::output(name)))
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

fn body(reader: &mut Reader<'_>, source: &Source<'_>) -> Result<Body> {
    let mut body = Body::default();
    fields!(reader {
        "actions" => body.action = Some(Action::from_words(&reader.list(Reader::string)?)),
        "before" => body.before.value = source.slice(reader)?,
        "after" => body.after.value = source.slice(reader)?,
        "after_unknown" => body.after.unknown = source.mask(reader)?,
        "before_sensitive" => body.before.sensitive = source.mask(reader)?,
        "after_sensitive" => body.after.sensitive = source.mask(reader)?,
        "replace_paths" => body.replace_paths = reader.list(path)?,
        "importing" => body.import = import(&Value::read(reader)?),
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
pub(super) fn path(reader: &mut Reader<'_>) -> Result<Path> {
    let steps = reader.list(|reader| match reader.peek()? {
        Token::String => Ok(Some(Step::named(&reader.string()?))),
        Token::Literal => Ok(reader.literal()?.parse().ok().map(Step::Index)),
        // An element of a set is its own key. The path stops at the set.
        Token::Object | Token::Array => reader.skip().map(|()| None),
    })?;
    Ok(steps.into_iter().map_while(|step| step).collect())
}
