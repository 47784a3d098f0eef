//! The actions that Terraform 1.14 prints under the change that sets them off.

use super::body;
use super::row::{self, Row};
use crate::input::frame::Block;
use crate::model::quote::unquote;
use crate::model::{Action, Address, Change, Timing, Trigger, Value, Values};

/// Reads the actions that follow the body of `resource`, and leaves `block` after the last of them.
pub fn triggered_by(resource: &Address, block: &mut Block<'_>, placeholders: &mut usize) -> Vec<Change> {
    let (mut invocations, mut ahead) = (Vec::new(), block.clone());
    let (mut timing, mut named) = (None, None);
    while let Some(line) = ahead.next_line() {
        let text = Row::of(&line).text;
        let comment = text.trim_start_matches(['#', ' ']);
        if let Some(when) = comment.strip_prefix("Actions to be invoked ") {
            timing = Some(if when.starts_with("before") { Timing::Before } else { Timing::After });
        } else if let Some((timing, unnamed)) = timing.zip(address_in(resource.module(), text)) {
            ahead.take_lines();
            let body = body::resource(&line, &mut ahead, placeholders);
            let trigger = Some(Trigger { resource: resource.clone(), timing });
            let values = Values::new(Value::Null, configuration(&body.after));
            let address = named.take().unwrap_or(unnamed);
            invocations.push(Change {
                trigger,
                has_gaps: body.has_gaps,
                ..Change::new(address, Action::Invoke, values)
            });
            *block = ahead.clone();
        } else if let Some((address, "")) = Address::parse_prefix(comment).filter(|_| timing.is_some()) {
            named = Some(address);
        } else if !text.is_empty() {
            break;
        }
    }
    invocations
}

/// The arguments in the body of an action, as plan JSON gives them.
pub fn configuration(body: &Value) -> Value {
    body.get("config").and_then(|blocks| blocks.as_list()?.first()).cloned().unwrap_or_default()
}

/// The address of `action "type" "name" {`. Not all releases print it, and then it lacks its key.
fn address_in(module: &str, opening: &str) -> Option<Address> {
    let labels = opening.strip_prefix("action ").filter(|_| row::opens_resource(opening))?;
    let (action_type, rest) = unquote(labels)?;
    let (name, _) = unquote(rest.trim_start())?;
    let dot = if module.is_empty() { "" } else { "." };
    Some(Address::new(&format!("{module}{dot}action.{action_type}.{name}")))
}
