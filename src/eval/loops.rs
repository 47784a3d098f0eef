//! `for` expressions.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::scope::Scope;
use super::{Data, Error, Evaluator, Key, Result, Role, Select, Type, Value};
use crate::hash::HashMap;
use crate::model::{BinaryOperator, For, Term, TermKind};

/// A shorter collection is simply gone through.
const MIN_INDEXED_LENGTH: usize = 16;

/// For a filter `a == b` where only `a` uses the loop's names: the positions of the elements, by their `a`.
///
/// Each instance of a resource often picks its own element out of all of them. This keeps that from being quadratic.
pub struct FilterIndex {
    /// The collection that it was made for.
    collection: Value,
    positions: HashMap<Rc<str>, Vec<usize>>,
}

/// One round that the filter lets through, or may.
struct Round {
    filter: Option<Value>,
    key: Option<Value>,
    value: Value,
}

impl Value {
    /// The key and the value that a loop sees in a round. In a set they are the same.
    pub(super) fn round(&self, position: usize) -> Option<[Self; 2]> {
        if let Data::Mapping(mapping) = &self.data {
            let (key, value) = self.taken_entry(mapping.parts.get(position)?);
            return Some([Self::from(key).sensitive_if(self.is_sensitive), value]);
        }
        let item = self.item(position)?;
        let index = || Self::from(position).starting_at(super::Origin::InstanceKey, None);
        Some([if self.is_set() { item.clone() } else { index() }, item])
    }

    /// The same for a collection whose elements are not known. It stands for every round.
    pub(super) fn some_round(&self) -> Result<[Self; 2]> {
        if self.is_null() || self.of_type().is_primitive() {
            return Err(Error::new("the value to loop over is null, or no collection").about([self]));
        }
        let hidden = if self.is_known() { Self::not_known(Type::Any, [self]) } else { self.clone() };
        Ok([Select::Shape, Select::Any].map(|select| hidden.hidden_part(select, Type::Any)))
    }
}

impl Evaluator {
    #[inline(never)]
    pub(super) fn for_expression(&self, each: &For, scope: &Scope<'_>) -> Result<Value> {
        let collection = self.term(&each.collection, scope)?;
        let Some(length) = collection.length() else {
            let [key, value] = collection.some_round()?;
            let (hidden, mut tests) = (key.clone(), vec![collection.shape()]);
            let round = self.round(each, [key, value], scope, &mut tests).ok().flatten();
            return Ok(hidden
                .made_of(round.into_iter().flat_map(|it| it.key.into_iter().chain([it.value])))
                .decided_by(tests));
        };

        let mut tests = vec![collection.shape()];
        let positions = self.matching(each, &collection, scope, &mut tests).unwrap_or_else(|| (0..length).collect());
        let mut rounds = Vec::new();
        for element in positions.into_iter().filter_map(|position| collection.round(position)) {
            if let Err(obstacle) = self.spend(1) {
                return Ok(Value::undetermined(obstacle));
            }
            rounds.extend(self.round(each, element, scope, &mut tests)?);
        }

        tests.extend(
            rounds.iter().filter_map(|round| round.key.clone()).filter(|it| !it.is_known() || it.is_sensitive()),
        );
        if tests.iter().any(|test| !test.is_known()) {
            // One unknown test is enough for the engine, whatever the others give.
            let hidden = tests.iter().find(|test| test.is_unknown()).map(|_| Value::unknown(Type::Any));
            let hidden = hidden.unwrap_or_else(|| Value::not_known(Type::Any, &tests));
            let values = rounds.into_iter().map(|round| round.value);
            let candidates = Value::null().made_of(values);
            return Ok(hidden.standing_for(vec![candidates], Role::MaySupply).decided_by(tests));
        }
        Ok(gather(rounds, each)?.shaped_by(tests))
    }

    /// `None` if the filter drops the element. The filter's value is added to `tests`.
    fn round(
        &self,
        each: &For,
        element: [Value; 2],
        scope: &Scope<'_>,
        tests: &mut Vec<Value>,
    ) -> Result<Option<Round>> {
        let bindings = bind(each, element);
        let inside = scope.with(&bindings);
        let filter = each.filter.as_ref().map(|filter| self.term(filter, &inside)?.convert(&Type::Bool)).transpose()?;
        tests.extend(filter.clone());
        let work_out = |term| match &filter {
            Some(filter) if !filter.is_known() => Ok(self.term_or_failure(term, &inside)),
            _ => self.term(term, &inside),
        };
        match &filter {
            Some(filter) if filter.is_null() => Err(Error::new("the filter is null").about([filter])),
            Some(filter) if filter.as_bool() == Some(false) => Ok(None),
            _ => {
                let (key, value) = (each.key.as_ref().map(work_out).transpose()?, work_out(&each.value)?);
                Ok(Some(Round { filter, key, value }))
            }
        }
    }

    /// The only positions that the filter can let through, if an index tells them. What is sought is added to `tests`.
    fn matching(
        &self,
        each: &For,
        collection: &Value,
        scope: &Scope<'_>,
        tests: &mut Vec<Value>,
    ) -> Option<Vec<usize>> {
        if scope.level == 0 || collection.length()? < MIN_INDEXED_LENGTH {
            return None;
        }
        let (varying, fixed) = equality(each.filter.as_ref()?, each)?;
        let sought = self.term(fixed, scope).ok()?;
        let (indexes, identity) = (&scope.module.filter_indexes, std::ptr::from_ref(each).cast());
        let known = indexes.borrow().get(&identity).cloned();
        let index = known.unwrap_or_else(|| {
            let index = self.index(each, varying, collection, scope).map(Rc::new);
            indexes.borrow_mut().insert(identity, index.clone());
            index
        })?;
        let positions = index.positions.get(sought.as_str()?).cloned().unwrap_or_default();
        index.collection.shares_parts_with(collection).then(|| {
            tests.push(sought);
            positions
        })
    }

    /// `None` unless `varying` is a plain string for each element, and depends on nothing else that is bound.
    fn index(&self, each: &For, varying: &Term, collection: &Value, scope: &Scope<'_>) -> Option<FilterIndex> {
        let mut positions: HashMap<_, Vec<_>> = HashMap::default();
        for position in 0..collection.length()? {
            let bindings = bind(each, collection.round(position)?);
            let (value, is_alone) = self.noting_reads(scope, || self.term(varying, &scope.with(&bindings)));
            let value = value.ok().filter(|value| is_alone && !value.is_sensitive())?;
            positions.entry(value.as_str()?.into()).or_default().push(position);
        }
        Some(FilterIndex { collection: collection.clone(), positions })
    }
}

fn bind(each: &For, [key, value]: [Value; 2]) -> [(&str, Value); 2] {
    [(&each.value_name, value), (each.key_name.as_deref().unwrap_or_default(), key)]
}

/// The side that uses the loop's names and the side that does not, of an `==` that the filter needs to hold.
fn equality<'a>(filter: &'a Term, each: &For) -> Option<(&'a Term, &'a Term)> {
    let varies = |side: &Term| {
        let mut is_used = false;
        side.for_each(&mut |term| {
            let base = if let TermKind::Select(base, _) = &term.kind { base } else { term };
            is_used |= matches!(&base.kind, TermKind::Name(it) if *it == each.value_name || Some(it) == each.key_name.as_ref());
        });
        is_used
    };
    match &filter.kind {
        TermKind::Binary(BinaryOperator::And, both) => both.iter().find_map(|side| equality(side, each)),
        TermKind::Binary(BinaryOperator::Equal, sides) => match sides.each_ref().map(varies) {
            [true, false] => Some((&sides[0], &sides[1])),
            [false, true] => Some((&sides[1], &sides[0])),
            _ => None,
        },
        _ => None,
    }
}

fn gather(rounds: Vec<Round>, each: &For) -> Result<Value> {
    let kept = |value: Value, filter: Option<Value>| match filter {
        Some(filter) => value.decided_by([filter]),
        None => value,
    };
    if each.key.is_none() {
        return Ok(Value::tuple(rounds.into_iter().map(|round| kept(round.value, round.filter))));
    }
    let mut members: BTreeMap<Rc<str>, (Key, Vec<Value>)> = BTreeMap::new();
    for Round { filter, key, value } in rounds {
        let written = key.unwrap_or_else(Value::null);
        let key = Key::of(&written)?;
        let (_, group) = members.entry(Rc::clone(&key.name)).or_insert((key, Vec::new()));
        if !each.groups && !group.is_empty() {
            return Err(Error::new("two elements give the same key").about([&written]));
        }
        group.push(kept(value, filter));
    }
    let member =
        |(key, mut group): (Key, Vec<Value>)| (key, if each.groups { Value::tuple(group) } else { group.remove(0) });
    Ok(Value::object(members.into_values().map(member)))
}
