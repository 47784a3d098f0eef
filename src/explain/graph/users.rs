//! Who refers to what, between blocks. It only narrows a search: a [`Walk`](super::sources::Walk) has the last word.

use std::rc::Rc;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::reference::{Reference, next_name, within, written};
use crate::hash::HashSet;
use crate::json::Reader;
use crate::model::{Expression, Module};
use crate::order::Order;

struct Edge {
    /// A variable, an output, all outputs (`module.a.output`), a resource, or an attribute of one. It has no keys.
    used: String,
    user: Rc<str>,
    user_is_resource: bool,
}

/// Sorted by what is used.
pub struct Users(Vec<Edge>);

impl Users {
    pub fn of(root: &Module) -> Self {
        let mut users = Self(Vec::new());
        users.add_module(root, "");
        users.0.order_by(|left, right| left.used.cmp(&right.used));
        users
    }

    /// The resource blocks that may use a block. `attribute` leaves out those that name only other attributes.
    ///
    /// Blocks, variables and outputs in `seen` are passed over, so that many searches cost no more than one.
    pub fn of_block(&self, block: &str, attribute: Option<&str>, seen: &mut HashSet<Rc<str>>) -> Vec<Rc<str>> {
        let named = match attribute {
            Some(attribute) => self.exactly(&within(block, attribute)),
            None => self.matching(&[block, "."].concat(), |used, prefix| used.starts_with(prefix)),
        };
        let mut pending: Vec<_> = self.exactly(block).iter().chain(named).collect();
        let mut resources = Vec::new();
        while let Some(edge) = pending.pop() {
            if !seen.insert(Rc::clone(&edge.user)) {
                continue;
            }
            if edge.user_is_resource {
                resources.push(Rc::clone(&edge.user));
            } else {
                let all_outputs = edge.user.rsplit_once('.').map_or("", |(all, _)| all);
                pending.extend(self.exactly(&edge.user).iter().chain(self.exactly(all_outputs)));
            }
        }
        resources
    }

    /// Whether anything refers to that attribute of a block, or to all of the block.
    pub fn is_used(&self, block: &str, attribute: &str) -> bool {
        !self.exactly(block).is_empty() || !self.exactly(&within(block, attribute)).is_empty()
    }

    fn exactly(&self, used: &str) -> &[Edge] {
        self.matching(used, |left, right| left == right)
    }

    fn matching(&self, text: &str, matches: fn(&str, &str) -> bool) -> &[Edge] {
        let rest = &self.0[self.0.partition_point(|edge| edge.used.as_str() < text)..];
        &rest[..rest.partition_point(|edge| matches(&edge.used, text))]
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
        for reference in references {
            let parts = match reference {
                Reference::Resource { name, rest, .. } => [name, next_name(rest).0, "", ""],
                Reference::Variable { name, .. } => ["var", name, "", ""],
                Reference::Output { call, name, .. } => ["module", call, "output", name],
                _ => continue,
            };
            let mut name = String::with_capacity(at.len() + 64);
            for part in [at].into_iter().chain(parts).filter(|part| !part.is_empty()) {
                name.extend([if name.is_empty() { "" } else { "." }, part]);
            }
            self.0.push(Edge { used: name, user: Rc::clone(user), user_is_resource: is_resource });
        }
    }
}

fn listed(expression: Option<&Expression>) -> &[String] {
    if let Some(Expression::References(listed)) = expression { listed } else { &[] }
}

/// Picks the references out of the JSON text of a block's expressions, which is much faster than parsing it.
fn for_each_reference_list(json: &str, visit: &mut dyn FnMut(&[std::borrow::Cow<'_, str>])) {
    static NAME: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\"references\""));
    for at in NAME.find_iter(json.as_bytes()) {
        let list = json[at + NAME.needle().len()..]
            .trim_ascii_start()
            .strip_prefix(':')
            .map(|list| Reader::new(list).list(Reader::string));
        if let Some(Ok(listed)) = list {
            visit(&listed);
        }
    }
}
