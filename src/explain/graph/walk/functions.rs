//! Which part of its arguments a function hands on. One that is not named here mixes all of them.

use std::rc::Rc;

use super::{Ask, Walk};
use crate::explain::graph::demand::{Pick, Select, past_lists, prefixed};
use crate::explain::graph::site::Site;
use crate::explain::graph::sources::Origin;
use crate::model::{Call, Step, Term, Value};

/// Whether the result depends on more than the arguments.
fn reads_the_world(function: &str) -> bool {
    function.starts_with("file")
        || matches!(
            function,
            "templatefile" | "abspath" | "pathexpand" | "timestamp" | "plantimestamp" | "uuid" | "bcrypt"
        )
}

impl<'a> Walk<'a> {
    pub(super) fn call(&mut self, call: &'a Call, site: &Site<'a>, ask: Ask<'_>) {
        self.functions.push(Rc::clone(&call.function));
        if reads_the_world(&call.function) {
            self.reach(Origin::Function, ask);
        }
        match (&*call.function, &call.arguments[..], call.expands) {
            ("tomap" | "tolist" | "sensitive" | "nonsensitive" | "ephemeralasnull", [value], false) => {
                self.term(value, site, ask);
            }
            ("try" | "coalesce" | "coalescelist", choices, false) => self.first_of(choices, site, ask),
            ("merge", objects, false) => self.merge(objects, site, ask),
            ("merge", [objects], true) => {
                let is_sure = !matches!(Pick::of_map(ask.wanted).0, Pick::At(_));
                self.term(
                    objects,
                    site,
                    ask.unless_sure(is_sure).wanting(&prefixed(Select::Each, &unordered(ask.wanted))),
                );
            }
            ("lookup", [members, key, default @ ..], false) => self.lookup(members, key, default, site, ask),
            ("element", [items, index], false) => {
                let at = Step::of_key(&self.known.value(index, site));
                let at = if let Some(Step::Index(at)) = at { Select::Position(at) } else { Select::Each };
                self.term(items, site, ask.unless_sure(at != Select::Each).wanting(&prefixed(at, ask.wanted)));
                self.term(index, site, ask.selecting());
            }
            ("one", [items], false) => self.term(items, site, ask.wanting(&prefixed(Select::Each, ask.wanted))),
            ("length" | "keys", [collection], false) => self.term(collection, site, ask.wanting(&[Select::Keys])),
            ("can", [tried], false) => self.term(tried, site, ask.selecting()),
            ("concat", lists, false) => self.concat(lists, site, ask),
            ("flatten", [lists], false) => self.rearranged(lists, Select::Flat, site, ask),
            // Which elements a set has depends on their values.
            ("toset" | "distinct" | "compact" | "setunion" | "setsubtract" | "setintersection", sets, _)
                if past_lists(ask.wanted) == [Select::Keys] =>
            {
                sets.iter().for_each(|set| self.term(set, site, ask.whole()));
            }
            ("values" | "toset" | "distinct" | "sort" | "reverse" | "compact" | "setunion", lists, false) => {
                lists.iter().for_each(|list| self.rearranged(list, Select::Each, site, ask));
            }
            ("slice" | "setsubtract" | "setintersection", [list, bounds @ ..], false) => {
                self.rearranged(list, Select::Each, site, ask.unless_sure(false));
                bounds.iter().for_each(|bound| self.term(bound, site, ask.selecting()));
            }
            ("zipmap", [keys, values], false) => {
                let (pick, wanted) = Pick::of_map(ask.wanted);
                self.term(values, site, ask.unless_sure(pick == Pick::All).wanting(&prefixed(Select::Each, wanted)));
                self.term(keys, site, if ask.wanted.is_empty() { ask } else { ask.selecting() });
            }
            (_, arguments, _) => arguments.iter().for_each(|argument| self.term(argument, site, ask.whole())),
        }
        self.functions.pop();
    }

    /// A later choice surely counts only if those before it lead nowhere, as a resource with a `count` of 0 does.
    fn first_of(&mut self, choices: &'a [Term], site: &Site<'a>, ask: Ask<'_>) {
        let before = (self.found.len(), self.followed.len());
        for choice in choices {
            self.term(choice, site, ask.unless_sure((self.found.len(), self.followed.len()) == before));
        }
    }

    /// Of the objects that have the wanted member, the last supplies it.
    fn merge(&mut self, objects: &'a [Term], site: &Site<'a>, ask: Ask<'_>) {
        let (Pick::Named(name), _) = Pick::of_map(ask.wanted) else {
            let wanted = unordered(ask.wanted);
            let ask = ask.unless_sure(wanted == past_lists(ask.wanted)).wanting(&wanted);
            return objects.iter().for_each(|object| self.term(object, site, ask));
        };
        let mut is_sure = true;
        for (at, object) in objects.iter().enumerate().rev() {
            match has_member(&self.known.value(object, site), &name) {
                Some(false) => {}
                Some(true) => return self.term(object, site, ask.unless_sure(is_sure)),
                None => {
                    self.term(object, site, ask.unless_sure(is_sure && at == 0));
                    is_sure = false;
                }
            }
        }
    }

    fn lookup(&mut self, members: &'a Term, key: &'a Term, default: &'a [Term], site: &Site<'a>, ask: Ask<'_>) {
        let step = Step::of_key(&self.known.value(key, site));
        let is_there = step.as_ref().and_then(|step| has_member(&self.known.value(members, site), step.name()?));
        let is_sure = step.is_some();
        let wanted = prefixed(step.map_or(Select::Each, Select::Step), ask.wanted);
        self.term(members, site, ask.unless_sure(is_sure).wanting(&wanted));
        if is_there != Some(true) {
            default.iter().for_each(|default| self.term(default, site, ask.unless_sure(is_there.is_some())));
        }
        self.term(key, site, ask.selecting());
    }

    fn concat(&mut self, lists: &'a [Term], site: &Site<'a>, ask: Ask<'_>) {
        let lengths: Option<Vec<_>> =
            lists.iter().map(|list| self.known.value(list, site).as_list().map(<[_]>::len)).collect();
        if let ((Pick::At(at), wanted), Some(lengths)) = (Pick::of_list(ask.wanted), lengths) {
            let mut at = at.checked_rem(lengths.iter().sum()).unwrap_or_default();
            for (list, length) in lists.iter().zip(lengths) {
                if at < length {
                    return self.term(list, site, ask.wanting(&prefixed(Select::Position(at), wanted)));
                }
                at -= length;
            }
        }
        lists.iter().for_each(|list| self.rearranged(list, Select::Each, site, ask));
    }

    /// The result is a list of the elements of `list`, in an order that is not worked out. `each` selects them.
    fn rearranged(&mut self, list: &'a Term, each: Select, site: &Site<'a>, ask: Ask<'_>) {
        match Pick::of_list(ask.wanted) {
            (Pick::Keys, _) if each == Select::Each => self.term(list, site, ask),
            (Pick::Keys, _) => self.term(list, site, ask.wanting(&[each, Select::Keys])),
            (pick, wanted) => {
                self.term(list, site, ask.unless_sure(pick == Pick::All).wanting(&prefixed(each, wanted)));
            }
        }
    }
}

/// The demand on an object whose members are mixed with those of others.
fn unordered(wanted: &[Select]) -> Vec<Select> {
    match past_lists(wanted) {
        [Select::Position(_), rest @ ..] => prefixed(Select::Each, rest),
        wanted => wanted.to_vec(),
    }
}

fn has_member(object: &Value, name: &str) -> Option<bool> {
    match object {
        Value::Null => Some(false),
        Value::Object(members) => {
            Some(members.get(name)).filter(|it| *it != Some(&Value::NotShown)).map(|it| it.is_some())
        }
        _ => None,
    }
}
