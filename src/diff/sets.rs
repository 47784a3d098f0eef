//! Which lists of a resource are sets, by its provider's schema.

use crate::catalogue::KnownSchema;
use crate::model::{Action, Block, Change, Edits, Nesting, Step, Type, Value};

/// Notes the sets in the result of a change, so that their order is known to mean nothing also in a saved report.
pub fn note_sets(change: &mut Change, schema: &Block) {
    if !matches!(change.action, Action::Read | Action::Delete | Action::Forget) {
        in_block(schema, &change.values.peek_after(), &mut change.edits);
    }
}

/// The same for the sets that the catalogue knows of. It takes no schema, but covers only top-level ones.
pub fn note_known_sets(change: &mut Change) {
    for name in KnownSchema::of(change.address.resource_type()).sets() {
        let has_order = |value: &Value| value.as_list().is_some_and(|items| items.len() > 1);
        if change.action.is_replanned() && change.after().get(name).is_some_and(has_order) {
            change.edits.update(Step::named(name), |edits| edits.is_set = true);
        }
    }
}

fn in_block(block: &Block, value: &Value, edits: &mut Edits) {
    for (name, attribute) in &block.attributes {
        at(Step::named(name), value, edits, &|value, edits| in_value(&attribute.value_type, value, edits));
    }
    for (name, nested) in &block.blocks {
        let visit = |value: &Value, edits: &mut Edits| in_block(&nested.block, value, edits);
        at(Step::named(name), value, edits, &|value, edits| match nested.nesting {
            Nesting::Single => visit(value, edits),
            nesting => in_collection(nesting == Nesting::Set, value, edits, &visit),
        });
    }
}

fn in_value(kind: &Type, value: &Value, edits: &mut Edits) {
    match kind {
        Type::List(element) | Type::Set(element) | Type::Map(element) => {
            in_collection(matches!(kind, Type::Set(_)), value, edits, &|value, edits| in_value(element, value, edits));
        }
        Type::Object(attributes) => {
            for (name, kind) in attributes {
                at(Step::named(name), value, edits, &|value, edits| in_value(kind, value, edits));
            }
        }
        _ => {}
    }
}

type Visit<'a> = &'a dyn Fn(&Value, &mut Edits);

fn in_collection(is_set: bool, value: &Value, edits: &mut Edits, visit: Visit<'_>) {
    match value {
        Value::List(list) => {
            edits.is_set = is_set && list.items.len() > 1;
            (0..list.items.len()).for_each(|index| at(Step::Index(index), value, edits, visit));
        }
        Value::Object(map) => map.iter().for_each(|(key, _)| at(Step::named(key), value, edits, visit)),
        _ => {}
    }
}

fn at(step: Step, parent: &Value, edits: &mut Edits, visit: Visit<'_>) {
    if let Some(child) = parent.child(&step) {
        edits.update(step, |below| visit(child, below));
    }
}
