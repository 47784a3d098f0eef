//! Variable files, and which of their lines gave a plan its values.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{json, native};
use crate::model::{Files, SourceFile, Term, Value};

/// The expression that each variable is set to, by its name.
pub type Assignments = BTreeMap<String, Rc<Term>>;

pub fn is_variable_file(path: &str) -> bool {
    path.ends_with(".tfvars") || path.ends_with(".tfvars.json")
}

/// The variable files that are sure to be used, of which the last counts most: those that the engine loads by itself,
/// then those that were given by name.
pub fn variable_files(files: &Files) -> Vec<String> {
    let is_automatic = |path: &String| {
        let name = path.trim_end_matches(".json");
        !path.contains('/') && (name == "terraform.tfvars" || name.ends_with(".auto.tfvars"))
    };
    let mut paths: Vec<_> = files.paths().filter(is_automatic).collect();
    paths.sort_by_key(|path| path.contains(".auto.tfvars"));
    paths.extend(files.named_variable_files());
    paths
}

/// The variable files that a plan with these values was made with.
///
/// A plan does not record `-var-file`. Another file is taken to be one if it explains a value that nothing else does,
/// and the plan agrees with more of it than not. Of files that explain the same equally well, none is taken.
pub fn variable_files_of(files: &Files, values: &[(String, Value)]) -> Vec<String> {
    let mut used = variable_files(files);
    let is_candidate = |path: &String| is_variable_file(path) && !path.contains(".terraform/") && !used.contains(path);
    let read = |path: String| (assignments(files, std::slice::from_ref(&path)), path);
    let mut others: Vec<_> = files.paths().filter(is_candidate).map(read).collect();
    while !others.is_empty() {
        let explained = agreeing(assignments(files, &used), values);
        let merit = |(all, _): &(Assignments, String)| {
            let agreeing = agreeing(all.clone(), values);
            let news = agreeing.keys().filter(|name| !explained.contains_key(*name)).count();
            let contrary = values.iter().filter(|(name, _)| all.contains_key(name)).count() - agreeing.len();
            (news > 0 && contrary < agreeing.len()).then_some((contrary == 0, news, agreeing.into_keys().collect()))
        };
        let merits: Vec<Option<(bool, usize, Vec<String>)>> = others.iter().map(merit).collect();
        let Some((at, best @ Some(_))) = merits.iter().enumerate().max_by_key(|(_, merit)| *merit) else { break };
        if merits.iter().filter(|merit| *merit == best).count() > 1 {
            break;
        }
        used.push(others.swap_remove(at).1);
    }
    used
}

/// What these variable files set. A later file overrides an earlier one.
pub fn assignments(files: &Files, paths: &[String]) -> Assignments {
    paths.iter().filter_map(|path| files.text(path)).flat_map(|file| parse(&file)).collect()
}

/// The assignments that gave a plan its values. One that `-var` overrode is not among them.
pub fn assignments_of(files: &Files, values: &[(String, Value)]) -> Assignments {
    agreeing(assignments(files, &variable_files_of(files, values)), values)
}

fn parse(file: &SourceFile) -> Vec<(String, Rc<Term>)> {
    let file = SourceFile::new(file.path.clone(), file.text.trim_start_matches('\u{feff}').into());
    let body =
        if file.text.trim_start().starts_with('{') { json::parse_variables(&file) } else { native::parse_body(&file) };
    body.map(|body| body.attributes).unwrap_or_default()
}

fn agreeing(mut assignments: Assignments, values: &[(String, Value)]) -> Assignments {
    let agrees = |term: &Term, value| term.literal().is_none_or(|written| can_become(&written, value));
    let taken = values.iter().filter_map(|(name, value)| Some((assignments.remove_entry(name)?, value)));
    taken.filter(|((_, term), value)| agrees(term, value)).map(|(assignment, _)| assignment).collect()
}

/// Whether a variable's type can turn the written value into the one in a plan. Some releases record it converted.
pub fn can_become(written: &Value, value: &Value) -> bool {
    let spelling = |value: &Value| value.as_str().map_or_else(|| value.to_json(), String::from);
    match (written, value.unmarked()) {
        (Value::List(written), Value::List(value)) => {
            let in_order = || written.items.iter().zip(&value.items).all(|(written, value)| can_become(written, value));
            let as_set = || {
                written.items.iter().all(|written| value.items.iter().any(|value| can_become(written, value)))
                    && value.items.len() <= written.items.len()
            };
            written.items.len() == value.items.len() && in_order() || as_set()
        }
        (Value::Object(written), Value::Object(value)) => {
            written.iter().all(|(name, written)| value.get(name).is_some_and(|value| can_become(written, value)))
        }
        (_, value) => written == value || !value.is_null() && spelling(written) == spelling(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Listing;

    /// Where each value of the plan is said to be set.
    fn places(texts: &[(&str, &str)], values: &str) -> Vec<String> {
        let mut listing = Listing::default();
        texts.iter().for_each(|(path, text)| listing.keep(path, text.as_bytes()));
        let Some(Value::Object(values)) = Value::from_json(values) else { panic!("not an object") };
        let values: Vec<_> = values.iter().map(|(name, value)| (name.into(), value.clone())).collect();
        let found = assignments_of(&Files::new(Rc::new(listing), "", ""), &values);
        found.iter().map(|(name, term)| format!("{name} {:?}", term.place)).collect()
    }

    #[test]
    fn files_override_each_other_in_the_order_of_the_engine() {
        let texts = [
            ("terraform.tfvars", "\u{feff}a = 1\nb = 1\nc = 1\nd = 1\ne = 1"),
            ("terraform.tfvars.json", r#"{"b": 1, "c": 1, "type": "${x}"}"#),
            ("a.auto.tfvars", "c = 1\nd = 1"),
            ("b.auto.tfvars", "d = 1"),
        ];
        let expected = [
            "a terraform.tfvars:1",
            "b terraform.tfvars.json:1",
            "c a.auto.tfvars:1",
            "d b.auto.tfvars:1",
            "type terraform.tfvars.json:1",
        ];
        assert_eq!(places(&texts, r#"{"a": "1", "b": 1, "c": 1, "d": 1, "e": 2, "type": "${x}"}"#), expected);
    }

    #[test]
    fn a_file_for_var_file_is_told_by_its_values() {
        let texts = [("env/dev.tfvars", "name = \"dev\"\nsize = 2"), ("env/prod.tfvars", "name = \"prod\"\nsize = 2")];
        assert_eq!(
            places(&texts, r#"{"name": "prod", "size": 2}"#),
            ["name env/prod.tfvars:1", "size env/prod.tfvars:2"]
        );
        assert_eq!(places(&texts, r#"{"name": "test", "size": 2}"#), [""; 0]);
    }
}
