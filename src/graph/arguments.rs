//! What the arguments of a resource are, and where they come from.

use super::Tracer;
use crate::eval::{Follow, Select, Source, Value};
use crate::hash::HashSet;
use crate::model::{self, Address, Expression, Path, Step};

/// In a longer list, an element that has left its place is not searched for.
const MAX_SEARCHED: usize = 200;

impl Tracer<'_> {
    /// Where the value of an expression in the block of `user` comes from.
    pub fn sources(self, user: &Address, expression: &Expression) -> Vec<Source> {
        let value = self.planned().in_resource(user, expression);
        value.map(|value| self.planned().sources(&value, &[], Follow::All)).unwrap_or_default()
    }

    /// Where the value at `path` of the planned object `user` comes from.
    pub fn sources_at(self, user: &Address, path: &Path) -> Vec<Source> {
        let Some(arguments) = self.planned().arguments(user) else { return Vec::new() };
        self.planned().sources(&arguments, &self.selection(user, &arguments, path), Follow::All)
    }

    /// The way through `arguments` to what the planned object `user` has at `path`.
    ///
    /// The elements of a set are written in one order and planned in another, so each is looked for by its value.
    pub fn selection(self, user: &Address, arguments: &Value, path: &Path) -> Vec<Select> {
        let (mut argument, mut selection) = (Some(arguments.clone()), Vec::new());
        for (depth, step) in path.iter().enumerate() {
            let select = match (step, &argument) {
                (Step::Index(index), Some(list)) if list.as_slice().is_some() => {
                    let planned = self.plan.change(user).and_then(|change| change.after().at(&path[..=depth]));
                    position(list, *index, planned).map_or(Select::Each, Select::Index)
                }
                (Step::Index(_), _) => Select::Each,
                (named, _) => named.into(),
            };
            argument = argument.and_then(|it| it.part(&select));
            selection.push(select);
        }
        selection
    }

    /// The resources that `user` refers to, or names in `depends_on`.
    pub fn used_by(self, user: &Address) -> Vec<Address> {
        let (sources, mut seen) =
            (self.planned().sources(&self.all_inputs(user), &[], Follow::All), HashSet::default());
        sources
            .iter()
            .filter_map(Source::resource)
            .filter(|used| *used != user && seen.insert(*used))
            .cloned()
            .collect()
    }

    /// For each of `users`, whether it uses a resource that `is_wanted`. What they share is searched once.
    pub(super) fn which_use(self, users: &[Address], is_wanted: &dyn Fn(&Address) -> bool) -> Vec<bool> {
        let inputs: Vec<_> = users.iter().map(|user| self.all_inputs(user)).collect();
        Value::which_use(&inputs, is_wanted, &self.planned().limits)
    }

    /// The arguments of a resource, with what the engine itself reads in its block.
    fn all_inputs(self, user: &Address) -> Value {
        let Some(block) = self.block(user) else { return Value::null() };
        let evaluator = self.planned();
        let repetition = evaluator.repetition(user.module(), user.in_module());
        // Plan JSON does not say which part of a `for_each` gives the keys.
        let keys = repetition.map(|each| if block.place.is_some() { each.shape() } else { each });
        let triggers = block.lifecycle.iter().flat_map(|lifecycle| &lifecycle.replace_triggered_by);
        let settings = block.depends_on.iter().chain(triggers).filter_map(|it| evaluator.in_resource(user, it));
        Value::tuple(evaluator.arguments(user).into_iter().chain(keys).chain(settings))
    }
}

/// The position in `list` of the element that became `planned`, which stands at `index`.
fn position(list: &Value, index: usize, planned: Option<&model::Value>) -> Option<usize> {
    let items = list.as_slice()?;
    let fits =
        |at: &usize| items.get(*at).zip(planned).is_some_and(|(item, planned)| item.mismatches(planned).is_empty());
    let mut fitting = (0..items.len()).filter(fits);
    match items.len() {
        1 => Some(0),
        ..=MAX_SEARCHED => fitting.next().filter(|_| fitting.next().is_none()),
        _ => Some(index).filter(fits),
    }
}
