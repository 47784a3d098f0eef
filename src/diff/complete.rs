//! Fills in what a plan text hides from the other plan of a comparison.
//!
//! What a text hides does not change in that plan. If both plans start from one state, it is therefore what the other
//! plan has before its change, and whatever only the other plan changes becomes a difference between the two results.

use std::cell::Cell;

use super::printed::{Omitted, agrees, in_other_plan, prints_as_unchanged, respell};
use crate::limits::{Limit, LimitsHit};
use crate::model::{Change, Edited, Edits, List, ListKind, Mark, Object, Step, Value, Values};

/// The change that `text` prints, with what it hides taken from `other`.
pub fn complete(text: &Change, other: &Change, limits: &LimitsHit) -> Change {
    let (ours, theirs) = (text.values.peek(), other.values.peek());
    let known = Known { before: Some(&theirs.before), after: Some(&theirs.after), edits: &other.edits };
    let completer = Completer { limits, tries: Cell::new(0), other };
    let Edited { before, after, edits } = completer.value([Some(&ours.before), Some(&ours.after)], &text.edits, known);
    Change { values: Values::new(before.unwrap_or_default(), after.unwrap_or_default()), edits, ..text.clone() }
}

/// What the other plan has at a place.
#[derive(Clone, Copy)]
struct Known<'a> {
    before: Option<&'a Value>,
    after: Option<&'a Value>,
    edits: &'a Edits,
}

impl<'a> Known<'a> {
    fn under(self, name: &str) -> Self {
        let step = Step::named(name);
        let child = |side: Option<&'a Value>| side?.child(&step);
        Self { before: child(self.before), after: child(self.after), edits: self.edits.below(&step) }
    }

    fn changes(self) -> bool {
        match (self.before, self.after) {
            (Some(before), Some(after)) => self.edits.changes() || before.differs(after),
            (before, after) => before.or(after).is_some(),
        }
    }

    /// A value that the text says is unchanged. The other plan's result stands for it where that prints the same.
    fn unchanged(self, value: Value) -> Edited {
        let after = self.after.filter(|after| prints_as_unchanged(&value, after)).unwrap_or(&value).clone();
        Edited::new([value, after], Edits::default())
    }
}

/// An element of a list that is being completed. One that the text hides is printed on neither side.
struct Element<'a> {
    printed: [Option<&'a Value>; 2],
    edits: &'a Edits,
    /// The same element in the other plan, before its change.
    prior: Option<&'a Value>,
}

impl<'a> Element<'a> {
    fn hidden(prior: &'a Value) -> Self {
        Self { printed: [None, None], edits: Edits::NONE, prior: Some(prior) }
    }

    fn after(&self) -> Option<&'a Value> {
        if self.printed == [None, None] { self.prior } else { self.printed[1] }
    }
}

struct Completer<'a> {
    limits: &'a LimitsHit,
    /// How many pairs of elements have been tried against each other.
    tries: Cell<usize>,
    other: &'a Change,
}

impl Completer<'_> {
    fn value(&self, printed: [Option<&Value>; 2], edits: &Edits, known: Known<'_>) -> Edited {
        let respelt = |value: &Value, exact: Option<&Value>, omitted| {
            exact.map_or_else(|| value.clone(), |exact| respell(value, exact, omitted))
        };
        match printed {
            [Some(before), Some(after)] if edits.is_json => self.document([before, after], edits, known),
            [Some(before), Some(after)] if !edits.changes() && before == after => {
                known.unchanged(respelt(before, known.before, Omitted::AsOther))
            }
            [Some(Value::Object(before)), Some(Value::Object(after))] => self.object([before, after], edits, known),
            [Some(Value::List(before)), Some(Value::List(after))] => self.list([before, after], edits, known),
            [before, after] => {
                let is_only_here = !self.other.has_gaps && !known.changes();
                // A secret that only this plan changes must not be taken for the one that the other keeps.
                let exact = known.after.filter(|_| !(is_only_here && matches!(after, Some(Value::Sensitive(_)))));
                let mut value = Edited {
                    before: before.map(|before| respelt(before, known.before, Omitted::AsOther)),
                    after: after.map(|after| respelt(after, exact, Omitted::Unset)),
                    edits: edits.clone(),
                };
                let looks_alike = value.before.as_ref().zip(value.after.as_ref()).is_some_and(|(a, b)| !a.differs(b));
                if is_only_here && looks_alike && edits.changes() && edits.mark != Some(Mark::Sensitivity) {
                    value.edits.mark = Some(Mark::UnseenInThisPlan);
                }
                value
            }
        }
    }

    /// JSON that the text shows in part. The other plan may have it as a string.
    fn document(&self, printed: [&Value; 2], edits: &Edits, known: Known<'_>) -> Edited {
        let parsed = [known.before, known.after].map(|side| match side? {
            Value::String(text) => Value::embedded_in(text),
            _ => None,
        });
        let opened =
            Known { before: parsed[0].as_ref().or(known.before), after: parsed[1].as_ref().or(known.after), ..known };
        let mut edits = edits.clone();
        edits.is_json = false;
        let mut text = self.value(printed.map(Some), &edits, opened).into_json_text();
        if !text.edits.is_json {
            for (side, exact) in [(&mut text.before, known.before), (&mut text.after, known.after)] {
                side.as_mut()
                    .zip(exact)
                    .into_iter()
                    .for_each(|(side, exact)| *side = respell(side, exact, Omitted::Unknown));
            }
        }
        text
    }

    fn object(&self, printed: [&Object; 2], edits: &Edits, known: Known<'_>) -> Edited {
        let [prior, result] = [known.before, known.after].map(|side| match side {
            Some(Value::Object(object)) => Some(object),
            _ => None,
        });
        let is_partial = printed[0].partial;
        let is_complete = prior.is_some_and(|prior| !prior.partial);
        let shown = printed[0].zip(printed[1]).map(|(name, ..)| {
            let (sides, edits) = (printed.map(|side| side.shown(name)), edits.below(&Step::named(name)));
            let mut member = self.value(sides, edits, known.under(name));
            if is_partial && is_complete {
                // Nothing is hidden any more, so null need not stand in for a key that is not there.
                let lacks = |side: Option<&Object>| side.is_some_and(|side| side.get(name).is_none());
                let has_null = result.and_then(|result| result.shown(name)).is_some_and(Value::is_null);
                member.before.take_if(|before| before.is_null() && lacks(prior));
                member
                    .after
                    .take_if(|it| it.is_null() && (lacks(result) || edits.mark == Some(Mark::Removed) && !has_null));
            }
            (name, member)
        });
        let is_hidden = |name: &str| is_partial && printed.iter().all(|side| side.shown(name).is_none());
        let hidden = prior.into_iter().flat_map(Object::iter).filter(|(name, _)| is_hidden(name));
        let hidden = hidden.map(|(name, value)| (name, known.under(name).unchanged(value.clone())));
        let members = shown.chain(hidden).map(|(name, member)| (name.to_owned(), member));
        let mut object = Edited::object(printed[0].kind, is_partial && !is_complete, members);
        object.edits.mark = edits.mark;
        object
    }

    fn list(&self, [before, after]: [&List; 2], edits: &Edits, known: Known<'_>) -> Edited {
        if [known.before, known.after].iter().any(|side| matches!(side, Some(Value::Object(_)))) {
            // Text does not tell a single block from a list of one.
            let blocks = Edited::new([before, after].map(|list| Value::List(list.clone())), edits.clone());
            if let Some(Edited { before, after, edits }) = blocks.only_element() {
                return self.value([before.as_ref(), after.as_ref()], &edits, known);
            }
        }
        let [prior, result] = [known.before, known.after].map(|side| match side {
            Some(Value::List(list)) => Some(list),
            _ => None,
        });
        let results = result.map_or(&[][..], |result| &result.items);
        let printed = printed_elements(&before.items, &after.items, edits);
        let (kind, elements) = match prior {
            Some(prior) => self.among(printed, before, prior, results),
            None => (before.kind, printed),
        };

        let afters: Vec<_> = elements.iter().filter_map(Element::after).cloned().collect();
        let mut partners = in_other_plan(&afters, results).into_iter();
        let complete = |element: Element<'_>| {
            let partner = element.after().and_then(|_| partners.next()?);
            let edits = partner.map_or(Edits::NONE, |at| known.edits.below(&Step::Index(at)));
            let known = Known { before: element.prior, after: partner.map(|at| &results[at]), edits };
            match (element.printed, element.prior) {
                ([None, None], Some(prior)) => known.unchanged(prior.clone()),
                (printed @ [Some(before), Some(after)], _) if element.edits.changes() || before != after => {
                    self.value(printed, element.edits, known)
                }
                (printed, _) => {
                    let Edited { before, after, edits } = self.value(printed, element.edits, known);
                    Edited { before: before.map(in_full), after: after.map(in_full), edits }
                }
            }
        };
        let mut list = Edited::list(kind, elements.into_iter().map(complete));
        list.edits.mark = edits.mark;
        // A null element that gets a value is printed as an addition, and one that becomes null as a removal.
        for (side, exact) in [(&mut list.before, known.before), (&mut list.after, known.after)] {
            let has_nulls = |exact: &&Value| exact.as_list().is_some_and(|items| items.contains(&Value::Null));
            if let Some((side, exact)) = side.as_mut().zip(exact.filter(has_nulls))
                && agrees(side, exact, Omitted::Unknown)
            {
                *side = exact.clone();
            }
        }
        list
    }

    /// Finds the printed elements in the other plan's `prior` list, and adds those of it that the text hides.
    fn among<'a>(
        &self,
        mut printed: Vec<Element<'a>>,
        before: &List,
        prior: &'a List,
        results: &[Value],
    ) -> (ListKind, Vec<Element<'a>>) {
        let is_counted = |list: &List| list.kind != ListKind::SomeBlocks;
        let mut positions = if is_counted(before) && is_counted(prior) && before.items.len() == prior.items.len() {
            (0..prior.items.len()).map(Some).collect()
        } else {
            self.positions(&printed, &prior.items, Some(results))
        };
        // Following the other plan may have passed over the only place that a later element has.
        if positions.contains(&None) {
            positions = self.positions(&printed, &prior.items, None);
        }
        for (element, position) in printed.iter_mut().filter(|element| element.printed[0].is_some()).zip(&positions) {
            element.prior = position.map(|at| &prior.items[at]);
        }
        // The two start from other states if the other plan lacks what this one changes, or has nothing to do and
        // already has what this one adds.
        let is_in_prior = |added: &Value| {
            let mut hidden = (0..prior.items.len()).filter(|at| !positions.contains(&Some(*at)));
            hidden.any(|at| self.agrees(added, &prior.items[at], Omitted::Unset))
        };
        let added = printed.iter().filter(|element| element.printed[0].is_none());
        let mut added = added.filter_map(Element::after).filter(|added| !added.has_unknown() && !added.has_sensitive());
        if is_counted(before)
            || is_counted(prior) && positions.contains(&None)
            || self.other.is_idle() && added.any(is_in_prior)
        {
            return (before.kind, printed);
        }

        let (added, kept): (Vec<_>, Vec<_>) = printed.into_iter().partition(|element| element.printed[0].is_none());
        let mut elements: Vec<_> = prior.items.iter().map(Element::hidden).collect();
        for (element, position) in kept.into_iter().zip(positions) {
            match position {
                Some(at) => elements[at] = element,
                None => elements.push(element),
            }
        }
        (prior.kind, self.with_added(elements, added, results))
    }

    /// Where in `prior` each printed element stands that is not added.
    fn positions(&self, printed: &[Element<'_>], prior: &[Value], results: Option<&[Value]>) -> Vec<Option<usize>> {
        let mut from = 0;
        let next = |element| self.position(element, prior, results, from).inspect(|at| from = at + 1);
        printed.iter().filter(|element| element.printed[0].is_some()).map(next).collect()
    }

    /// Where a printed element stands in `prior`, from `from` on. Given the other plan's `results`, one that it treats
    /// in the same way comes before others that look alike.
    fn position(
        &self,
        element: &Element<'_>,
        prior: &[Value],
        results: Option<&[Value]>,
        from: usize,
    ) -> Option<usize> {
        let [before, after] = element.printed;
        let before = before.filter(|before| **before != Value::NotShown)?;
        let omitted = if after.is_some() { Omitted::Unknown } else { Omitted::Unset };
        let mut first = None;
        for at in (from..prior.len()).filter(|&at| self.agrees(before, &prior[at], omitted)) {
            let Some(results) = results else { return Some(at) };
            let is_treated_alike = match (after, results.get(at)) {
                (Some(after), Some(result)) => self.agrees(after, result, omitted),
                (Some(_), None) => false,
                (None, result) => result != Some(&prior[at]),
            };
            if is_treated_alike {
                return Some(at);
            }
            first = first.or(Some(at));
        }
        first
    }

    /// Text does not say where in a set an element is added, so it goes where the other plan has it, or else last.
    fn with_added<'a>(&self, kept: Vec<Element<'a>>, added: Vec<Element<'a>>, results: &[Value]) -> Vec<Element<'a>> {
        let (mut all, mut kept, mut count) = (Vec::new(), kept.into_iter().peekable(), 0);
        let mut unmatched = Vec::new();
        for element in added {
            // A place that a kept element fills is not that of an added one, even if the two look alike.
            let fills = |kept: &Element<'_>, result: Option<&Value>| match (kept.after(), result) {
                (Some(kept), Some(result)) => {
                    prints_as_unchanged(kept, result) || self.agrees(kept, result, Omitted::Unknown)
                }
                (kept, _) => kept.is_none(),
            };
            while let Some(next) = kept.next_if(|next| fills(next, results.get(count))) {
                count += usize::from(next.after().is_some());
                all.push(next);
            }
            let is_twin = |at: &usize| element.after().is_some_and(|it| self.agrees(it, &results[*at], Omitted::Unset));
            let Some(position) = (count..results.len()).find(is_twin) else {
                unmatched.push(element);
                continue;
            };
            while count < position
                && let Some(next) = kept.next()
            {
                count += usize::from(next.after().is_some());
                all.push(next);
            }
            count += 1;
            all.push(element);
        }
        all.into_iter().chain(kept).chain(unmatched).collect()
    }

    fn agrees(&self, printed: &Value, exact: &Value, omitted: Omitted) -> bool {
        self.tries.set(self.tries.get() + 1);
        self.limits.allows(Limit::PrintedElements, self.tries.get()) && agrees(printed, exact, omitted)
    }
}

/// Text prints an element in full unless it marks it with `~`, so nothing in such an element is hidden.
fn in_full(value: Value) -> Value {
    match value {
        Value::List(list) => Value::list(list.kind, list.items.into_iter().map(in_full)),
        Value::Object(object) => {
            let kind = object.kind;
            Value::object(kind, object.into_entries().into_iter().map(|(name, value)| (name, in_full(value))))
        }
        other => other,
    }
}

/// The elements of a printed list, as the engine paired them.
fn printed_elements<'a>(before: &'a [Value], after: &'a [Value], edits: &'a Edits) -> Vec<Element<'a>> {
    let in_order = || {
        let within = |items: &[Value], at| (at < items.len()).then_some(at);
        (0..before.len().max(after.len())).map(|at| [within(before, at), within(after, at)]).collect()
    };
    let element = |[ours, theirs]: [Option<usize>; 2]| Element {
        printed: [ours.map(|at| &before[at]), theirs.map(|at| &after[at])],
        edits: ours.and(theirs).map_or(Edits::NONE, |at| edits.below(&Step::Index(at))),
        prior: None,
    };
    edits.pairing([before.len(), after.len()]).unwrap_or_else(in_order).into_iter().map(element).collect()
}
