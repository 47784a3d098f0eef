//! Looks at a change's JSON text, so that most changes can be ruled out without being parsed.
//!
//! A prefilter may only save work. Each says `true` for a change that has no text, which is how the tests switch
//! them off, and whoever calls one must go on to ask the parsed value.

use crate::json::{Cursor, are_equal, holds};
use crate::model::{Change, ConfigResource, RawSide, Step, Values};

fn after_passes(change: &Change, test: impl FnOnce(&RawSide) -> bool) -> bool {
    change.values.raw().is_none_or(|[_, after]| test(after))
}

/// Whether a member of a JSON object passes `test`, given its name and its text. A damaged object does.
fn any_member(json: &str, test: impl Fn(&str, &str) -> bool) -> bool {
    let mut found = false;
    let read = Cursor::new(json).spelt_members(&mut |name, json| found = found || test(name, json));
    found || read.is_err()
}

/// False only if nothing in the planned result is unknown.
pub fn may_have_unknown(change: &Change) -> bool {
    after_passes(change, |after| holds(after.unknown.as_str(), "true"))
}

/// False only if nothing inside a list is unknown.
pub fn may_have_unknown_in_list(change: &Change) -> bool {
    after_passes(change, |after| {
        let mask = after.unknown.as_str();
        let inside = mask.find('[').zip(mask.rfind(']')).and_then(|(open, close)| mask.get(open..close));
        inside.is_some_and(|inside| holds(inside, "true"))
    })
}

/// False only if nothing is unknown in any top-level attribute whose name passes `test`.
pub fn may_have_unknown_in(change: &Change, test: fn(&str) -> bool) -> bool {
    may_have_unknown(change)
        && after_passes(change, |after| {
            any_member(after.unknown.as_str(), |name, mask| holds(mask, "true") && test(name))
        })
}

/// False only if the JSON text of the planned top-level attribute on `path` is missing or fails `test`.
pub fn may_be_planned(change: &Change, path: &[Step], test: fn(&str) -> bool) -> bool {
    let wanted = path.first().and_then(Step::name).unwrap_or_default();
    after_passes(change, |after| any_member(after.value.as_str(), |name, json| name == wanted && test(json)))
}

/// False only if no top-level attribute with a known value has a name that passes `test`.
pub fn may_have_attribute(change: &Change, test: impl Fn(&str) -> bool) -> bool {
    after_passes(change, |after| any_member(after.value.as_str(), |name, _| test(name)))
}

/// False only if no top-level attribute that `block` may set is planned as JSON text that passes `test`.
pub fn may_set(block: &ConfigResource, change: &Change, test: fn(&str) -> bool) -> bool {
    // Arguments from the sources have no JSON text.
    let arguments = block.arguments.text();
    let may_be_set = |name: &str| arguments.is_empty() || holds(arguments, name);
    after_passes(change, |after| any_member(after.value.as_str(), |name, json| may_be_set(name) && test(json)))
}

/// False only if `block` does not set the attribute at that dotted path.
pub fn may_name(block: &ConfigResource, dotted: &str) -> bool {
    let arguments = block.arguments.text();
    arguments.is_empty() || dotted.split('.').all(|name| holds(arguments, name))
}

/// False only if `text` is nowhere in the planned result. It must be a text that JSON writes without escapes.
pub fn may_mention(change: &Change, text: &str) -> bool {
    after_passes(change, |after| holds(after.value.as_str(), text))
}

/// The change without the top-level attributes that stay as they are, unless they are `wanted`. Less is then parsed.
pub fn without_unchanged(change: &Change, wanted: impl Fn(&str) -> bool) -> Option<Change> {
    let [before, after] = change.values.raw()?;
    let [old, new, unknown] = [&before.value, &after.value, &after.unknown].map(|json| {
        let mut members = Vec::new();
        json.cursor().spelt_members(&mut |name, json| members.push((name, json))).ok().map(|()| members)
    });
    let (old, new, unknown) = (old?, new?, unknown.unwrap_or_default());
    // The engines sort the members. One that is not found for lack of that is kept.
    let find = |members: &[(&str, &str)], name: &str, test: &dyn Fn(&str) -> bool| {
        members.binary_search_by_key(&name, |member| member.0).is_ok_and(|at| test(members[at].1))
    };
    let is_unchanged = |&&(name, json): &&(&str, &str)| {
        find(&new, name, &|other| are_equal(json.as_bytes(), other.as_bytes()))
            && !unknown.iter().any(|&(masked, mask)| masked == name && holds(mask, "true"))
            && !name.contains('\\')
            && !wanted(name)
    };
    let dropped: Vec<_> = old.iter().filter(is_unchanged).map(|member| member.0).collect();
    let narrowed = |side: &RawSide, members: &[(&str, &str)]| {
        let kept = members.iter().filter(|member| dropped.binary_search(&member.0).is_err());
        let kept: Vec<_> = kept.map(|(name, json)| ["\"", name, "\":", json].concat()).collect();
        RawSide { value: ["{", &kept.join(","), "}"].concat().into(), ..side.clone() }
    };
    Some(Change { values: Values::lazy(narrowed(before, &old), narrowed(after, &new)), ..change.clone() })
}

/// Whether JSON text is, or has in it, a value that may be blank.
pub fn holds_blank(json: &str) -> bool {
    let starts_blank = |text: &str| {
        let text = text.trim_ascii_start();
        let is_empty_collection =
            || text.strip_prefix(['[', '{']).is_some_and(|rest| rest.trim_ascii_start().starts_with([']', '}']));
        text.starts_with(['n', 'f', '0'])
            || text.starts_with("\"\"")
            || text.starts_with("\"0001-")
            || is_empty_collection()
    };
    starts_blank(json) || json.starts_with(['[', '{']) && json.split(':').any(starts_blank)
}
