//! The value of each kind of term.

use super::scope::Scope;
use super::{Data, Error, Evaluator, Holder, Key, Origin, Result, Type, Unknown, Value, operators};
use crate::model::{Place, Selector, Step, Term, TermKind};

/// The engines keep no more than this of the known start of an unknown string.
const MAX_PREFIX_BYTES: usize = 128;

impl Evaluator {
    pub(super) fn term(&self, term: &Term, scope: &Scope<'_>) -> Result<Value> {
        let is_costly = match &term.kind {
            TermKind::For(_) | TermKind::Call(_) | TermKind::Conditional(_) | TermKind::Object { .. } => true,
            TermKind::Select(_, selectors) => selectors.contains(&Selector::Splat),
            _ => false,
        };
        let work_out = || self.deeper(|| self.work_out(term, scope)).map_err(|error| error.at(&term.place));
        if scope.level == 0 || !is_costly {
            return work_out();
        }
        let (known, identity) = (&scope.module.constant_terms, std::ptr::from_ref(term).cast());
        if let Some(value) = known.borrow().get(&identity) {
            return Ok(value.clone());
        }
        let (result, is_constant) = self.noting_reads(scope, work_out);
        if let (Ok(value), true) = (&result, is_constant) {
            known.borrow_mut().insert(identity, value.clone());
        }
        result
    }

    /// Also returns whether `work` read none of the bindings of `scope`.
    pub(super) fn noting_reads<T>(&self, scope: &Scope<'_>, work: impl FnOnce() -> T) -> (T, bool) {
        let before = self.outermost_read.replace(usize::MAX);
        let result = work();
        let read = self.outermost_read.get();
        self.outermost_read.set(before.min(read));
        (result, read > scope.level)
    }

    /// For a term whose failure spoils only its own value.
    pub(super) fn term_or_failure(&self, term: &Term, scope: &Scope<'_>) -> Value {
        self.term(term, scope).unwrap_or_else(Value::failed)
    }

    pub(super) fn terms<'t>(&self, terms: impl IntoIterator<Item = &'t Term>, scope: &Scope<'_>) -> Result<Vec<Value>> {
        terms.into_iter().map(|term| self.term(term, scope)).collect()
    }

    /// This is on the stack once for each level of a chain, and a browser gives a worker little stack. So what it calls
    /// is not inlined: its frame would then have room for every kind of term.
    fn work_out(&self, term: &Term, scope: &Scope<'_>) -> Result<Value> {
        let place = &term.place;
        match &term.kind {
            TermKind::Constant(constant) => Ok(literal(self.screened(Holder::Name(""), constant.into()), place)),
            TermKind::Name(name) => self.reference(name, &[], place, scope),
            TermKind::Select(base, selectors) => match &base.kind {
                TermKind::Name(name) => self.reference(name, selectors, place, scope),
                _ => self.select(self.term(base, scope)?, selectors, scope),
            },
            TermKind::Tuple(items) => {
                Ok(written(Value::tuple(self.terms(items.iter().map(|it| &**it), scope)?), place))
            }
            TermKind::Object { named, computed } => self.object(named, computed, place, scope),
            TermKind::Call(call) => self.call(call, place, scope),
            TermKind::Conditional(terms) => self.conditional(terms, scope),
            TermKind::For(each) => self.for_expression(each, scope),
            TermKind::Template(parts) if parts.is_empty() => Ok(literal("".into(), place)),
            TermKind::Template(parts) => self.concatenate(self.terms(parts, scope)?),
            TermKind::Join(list) => self.join(&self.term(list, scope)?),
            TermKind::Unary(operator, operand) => operators::unary(*operator, self.term(operand, scope)?),
            TermKind::Binary(operator, operands) => {
                operators::binary(*operator, operands.each_ref().map(|operand| self.term(operand, scope)))
            }
            TermKind::Dynamic { iterator, collection, content } => {
                self.repeated(iterator, collection, scope, |inside| self.term_or_failure(content, inside))
            }
        }
    }

    pub(super) fn select(&self, mut value: Value, selectors: &[Selector], scope: &Scope<'_>) -> Result<Value> {
        for (at, selector) in selectors.iter().enumerate() {
            value = match selector {
                Selector::Step(Step::Attribute(name)) => value.attribute(name)?,
                Selector::Step(Step::Key(key)) => value.element(&key.as_str().into())?,
                Selector::Step(Step::Index(index)) => value.element(&(*index).into())?,
                Selector::Computed(key) => {
                    let key = self.term(key, scope)?;
                    value.element(&key)?.decided_by([key])
                }
                Selector::Splat => {
                    if let Err(obstacle) = self.spend(value.length().unwrap_or(1)) {
                        return Ok(Value::undetermined(obstacle));
                    }
                    return value.splat(|item| self.select(item, &selectors[at + 1..], scope));
                }
            };
        }
        Ok(value)
    }

    #[inline(never)]
    fn object(
        &self,
        named: &[(String, Term)],
        computed: &[[Term; 2]],
        place: &Place,
        scope: &Scope<'_>,
    ) -> Result<Value> {
        let mut members = Vec::new();
        for (name, term) in named {
            members.push((term.place.bytes.start, literal(name.as_str().into(), &term.place), self.term(term, scope)?));
        }
        for [key, term] in computed {
            members.push((term.place.bytes.start, self.term(key, scope)?, self.term(term, scope)?));
        }
        if members.iter().any(|(_, key, _)| !key.is_known()) {
            let (keys, values): (Vec<_>, Vec<_>) = members.into_iter().map(|(_, key, value)| (key, value)).unzip();
            return Ok(Value::not_known(Type::Any, &keys).made_of(keys.into_iter().chain(values)));
        }
        members.sort_by_key(|member| member.0);
        let is_sensitive = members.iter().any(|(_, key, _)| key.is_sensitive());
        let entries = members.into_iter().map(|(_, key, value)| Ok((Key::of(&key)?, value)));
        let object = Value::object(entries.collect::<Result<Vec<_>>>()?).sensitive_if(is_sensitive);
        Ok(if object.length() == Some(0) { literal(object, place) } else { object })
    }

    #[inline(never)]
    fn conditional(&self, [condition, yes, no]: &[Term; 3], scope: &Scope<'_>) -> Result<Value> {
        let condition = self.term(condition, scope)?.convert(&Type::Bool)?;
        if condition.is_null() {
            return Err(Error::new("the condition is null").about([&condition]));
        }
        let branches = [yes, no].map(|branch| self.term(branch, scope));
        operators::choose(condition, branches, self.may_fail())
    }

    #[inline(never)]
    fn join(&self, list: &Value) -> Result<Value> {
        let Some(items) = list.items().map(Iterator::collect) else {
            return Ok(Value::not_known(Type::String, [list]));
        };
        Ok(self.concatenate(items)?.decided_by([list.shape()]))
    }

    #[inline(never)]
    fn concatenate(&self, parts: Vec<Value>) -> Result<Value> {
        if let Err(obstacle) = self.spend(parts.iter().map(Value::size).fold(0, usize::saturating_add)) {
            return Ok(Value::undetermined(obstacle));
        }
        let (mut text, mut is_whole) = (String::new(), true);
        for part in &parts {
            match part.convert(&Type::String)?.data() {
                Data::String(more) if is_whole => text.push_str(more),
                Data::Null(_) => return Err(Error::new("a template cannot hold null").about([part])),
                Data::String(_) => {}
                _ => is_whole = false,
            }
        }
        let value = if is_whole {
            text.into()
        } else if parts.iter().any(Value::is_unknown) {
            text.truncate(text.floor_char_boundary(MAX_PREFIX_BYTES));
            Unknown::string_starting_with(&text).into()
        } else {
            Value::not_known(Type::String, &parts)
        };
        Ok(value.made_of(parts))
    }
}

pub(super) fn literal(value: Value, place: &Place) -> Value {
    value.starting_at(Origin::Literal, Some(place))
}

/// A list whose length is that which is written at `place`.
pub(super) fn written(list: Value, place: &Place) -> Value {
    if list.length() == Some(0) { literal(list, place) } else { list.shaped_by([literal(Value::null(), place)]) }
}
