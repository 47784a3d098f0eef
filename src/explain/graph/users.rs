//! Who refers to what, between blocks. It only narrows a search: a [`Walk`](super::sources::Walk) has the last word.

use std::rc::Rc;

use super::reference::{Reference, next_name, within, written};
use crate::hash::{HashMap, HashSet};
use crate::json::{Cursor, occurrences};
use crate::model::{Expression, Module};

struct Edge {
    /// Of a resource. Empty where all of it is meant.
    attribute: Box<str>,
    user: Rc<str>,
    user_is_resource: bool,
}

impl Edge {
    fn may_be_of(&self, attribute: Option<&str>) -> bool {
        self.attribute.is_empty() || attribute.is_none_or(|attribute| *self.attribute == *attribute)
    }
}

/// By what is used: a variable, an output, all outputs (`module.a.output`) or a resource. It has no keys.
pub struct Users(HashMap<String, Vec<Edge>>);

impl Users {
    pub fn of(root: &Module) -> Self {
        let mut users = Self(HashMap::default());
        users.add_module(root, "");
        users
    }

    /// The resource blocks that may use a block. `attribute` leaves out those that name only other attributes.
    ///
    /// Blocks, variables and outputs in `seen` are passed over, so that many searches cost no more than one.
    pub fn of_block(&self, block: &str, attribute: Option<&str>, seen: &mut HashSet<Rc<str>>) -> Vec<Rc<str>> {
        let mut pending = self.of_name(block).iter().filter(|edge| edge.may_be_of(attribute)).collect::<Vec<_>>();
        let mut resources = Vec::new();
        while let Some(edge) = pending.pop() {
            if !seen.insert(Rc::clone(&edge.user)) {
                continue;
            }
            if edge.user_is_resource {
                resources.push(Rc::clone(&edge.user));
            } else {
                let all_outputs = edge.user.rsplit_once('.').map_or("", |(all, _)| all);
                pending.extend(self.of_name(&edge.user).iter().chain(self.of_name(all_outputs)));
            }
        }
        resources
    }

    /// Whether anything refers to that attribute of a block, or to all of the block.
    pub fn is_used(&self, block: &str, attribute: &str) -> bool {
        self.of_name(block).iter().any(|edge| edge.may_be_of(Some(attribute)))
    }

    fn of_name(&self, used: &str) -> &[Edge] {
        self.0.get(used).map_or(&[], Vec::as_slice)
    }

    fn add_module(&mut self, module: &Module, at: &str) {
        for resource in &module.resources {
            let user = within(at, &resource.address).into();
            for_each_reference_list(resource.arguments.text(), &mut |listed| {
                self.add(&mut written(listed), at, &user, true);
            });
            let repetition = listed(resource.repetition.as_ref());
            self.add(&mut written(repetition).chain(written(&resource.depends_on)), at, &user, true);
        }
        for output in &module.outputs {
            let user = within(at, &["output.", &output.name].concat()).into();
            self.add(&mut written(listed(Some(&output.expression))), at, &user, false);
        }
        for call in &module.calls {
            let inner = within(at, &["module.", &call.name].concat());
            for argument in call.arguments.iter() {
                let user = [&inner, ".var.", argument.path.names().next().unwrap_or_default()].concat().into();
                let own = listed(Some(&argument.expression));
                let repetition = call.repetition.as_ref().filter(|_| own.iter().any(|text| text == "each.value"));
                self.add(&mut written(own).chain(written(listed(repetition))), at, &user, false);
            }
            self.add_module(&call.module, &inner);
        }
    }

    fn add(
        &mut self,
        references: &mut dyn Iterator<Item = Reference<'_>>,
        at: &str,
        user: &Rc<str>,
        is_resource: bool,
    ) {
        let dot = if at.is_empty() { "" } else { "." };
        for reference in references {
            let (target, attribute) = match reference {
                Reference::Resource { name, rest, .. } => ([at, dot, name].concat(), next_name(rest).0),
                Reference::Variable { name, .. } => ([at, dot, "var.", name].concat(), ""),
                Reference::Output { call, name: "", .. } => ([at, dot, "module.", call, ".output"].concat(), ""),
                Reference::Output { call, name, .. } => ([at, dot, "module.", call, ".output.", name].concat(), ""),
                _ => continue,
            };
            let edge = Edge { attribute: attribute.into(), user: Rc::clone(user), user_is_resource: is_resource };
            self.0.entry(target).or_default().push(edge);
        }
    }
}

fn listed(expression: Option<&Expression>) -> &[String] {
    if let Some(Expression::References(listed)) = expression { listed } else { &[] }
}

/// Picks the references out of the JSON text of a block's expressions, which is much faster than parsing it.
fn for_each_reference_list(json: &str, visit: &mut dyn FnMut(&[std::borrow::Cow<'_, str>])) {
    const NAME: &str = "\"references\"";
    for at in occurrences(json, NAME) {
        let list = json[at + NAME.len()..]
            .trim_ascii_start()
            .strip_prefix(':')
            .map(|list| Cursor::new(list).list(Cursor::string));
        if let Some(Ok(listed)) = list {
            visit(&listed);
        }
    }
}
