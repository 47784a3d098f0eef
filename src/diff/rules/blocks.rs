//! The rules for nested blocks, which only a schema tells from attributes.

use super::values::has_hidden_positions;
use super::{Checker, Context};
use crate::model::{Block, BlockType, Nesting, Object, Problem, Step, Type, Value};

impl Checker<'_> {
    pub(super) fn block(&mut self, block: &Block, planned: &Value, actual: &Value, context: Context) {
        if !self.both_exist(planned, actual, context) {
            return;
        }
        let context = context.within(planned, actual);
        let sides = |name: &str| {
            let step = [Step::named(name)];
            let (planned, actual) = planned.at(&step).zip(actual.at(&step))?;
            let [step] = step;
            Some((step, planned, actual))
        };
        for (name, attribute) in &block.attributes {
            if let Some((step, planned, actual)) = sides(name) {
                let (kind, is_secret) = (&attribute.value_type, attribute.sensitive);
                self.at(step, |checker| checker.attribute(kind, is_secret, planned, actual, context));
            }
        }
        for (name, nested) in &block.blocks {
            if let Some((step, planned, actual)) = sides(name) {
                self.at(step, |checker| checker.blocks(nested, planned, actual, context.within(planned, actual)));
            }
        }
    }

    /// A collection of blocks that is null or unknown on either side is not compared.
    fn blocks(&mut self, nested: &BlockType, planned: &Value, actual: &Value, context: Context) {
        let check = |checker: &mut Self, planned: &Value, actual: &Value| {
            checker.block(&nested.block, planned, actual, context);
        };
        match (nested.nesting, planned.unmarked(), actual.unmarked()) {
            (Nesting::Single, planned, actual) => check(self, planned, actual),
            (_, Value::List(planned), Value::List(actual)) if has_hidden_positions(planned, actual) => {}
            (Nesting::Set, Value::List(planned), Value::List(actual)) => {
                self.set(&planned.items, &actual.items, &check, context);
            }
            (Nesting::List, Value::List(planned), Value::List(actual)) => {
                if !self.counts_agree(planned.items.len(), actual.items.len(), context) {
                    return;
                }
                for (index, (planned, actual)) in planned.items.iter().zip(&actual.items).enumerate() {
                    self.at(Step::Index(index), |checker| check(checker, planned, actual));
                }
            }
            (Nesting::Map, Value::Object(planned), Value::Object(actual)) => {
                self.labelled_blocks(&nested.block, planned, actual, context);
            }
            _ => {}
        }
    }

    /// The engine compares the labels only of blocks that hold a dynamic attribute; of others, just the count.
    fn labelled_blocks(&mut self, block: &Block, planned: &Object, actual: &Object, context: Context) {
        let compares_labels = has_dynamic(block);
        let is_counted = !(compares_labels || planned.partial || actual.partial);
        if is_counted && !self.counts_agree(planned.len(), actual.len(), context) {
            return;
        }
        for (label, planned, actual) in planned.zip(actual) {
            let step = Step::Key(label.into());
            match (planned, actual) {
                (Some(planned), Some(actual)) => {
                    self.at(step, |checker| checker.block(block, planned, actual, context));
                }
                (Some(_), None) if compares_labels => self.report(Problem::ElementVanished(step), context),
                (None, Some(_)) if compares_labels => self.report(Problem::ElementAppeared(step), context),
                _ => {}
            }
        }
    }

    fn counts_agree(&mut self, planned: usize, actual: usize, context: Context) -> bool {
        if planned != actual {
            self.report(Problem::BlockCountChanged { planned, actual }, context);
        }
        planned == actual
    }
}

fn has_dynamic(block: &Block) -> bool {
    block.attributes.iter().any(|(_, attribute)| matches!(attribute.value_type, Type::Dynamic))
        || block.blocks.iter().any(|(_, nested)| has_dynamic(&nested.block))
}
