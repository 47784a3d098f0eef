//! An expression takes an element that its collection lacks, most often `[0]` of a resource whose `count` is 0.

use super::Family;
use crate::errors::access::Access;
use crate::errors::diagnosis::link;
use crate::errors::distinct;
use crate::errors::{Diagnosis, Remedy, Scene};
use crate::explain::Link;
use crate::model::quote::quote;
use crate::model::{Described, Path, Step, Value};
use crate::phrase::Phrase;
use crate::phrase::phrase;

pub enum InvalidIndex {
    /// The collection, if the error names it.
    Empty(Option<String>),
    NoSuchKey,
    Set,
}

const EMPTY: [&str; 4] = ["is empty ", "with no attributes", "with no elements", "with 0 elements"];

impl Family for InvalidIndex {
    const ID: &'static str = "invalid-index";

    fn read(scene: &Scene<'_>) -> Option<Self> {
        let said = &scene.said;
        if said.has_any(&["Elements of a set are identified", "Cannot index a set value"]) {
            return Some(Self::Set);
        }
        let is_cut_off = scene.error.summary == "Invalid index" && scene.error.detail.is_empty();
        if !is_cut_off && !said.has("given key does not identify an element") {
            return None;
        }
        let is_indexed =
            |name: &&str| [format!("{name}["), format!("{name}.0")].iter().any(|it| scene.code().contains(it));
        let empty = scene.values().iter().filter(|value| EMPTY.iter().any(|words| value.statement.contains(words)));
        Some(match empty.map(|value| value.expression.as_str()).find(is_indexed) {
            Some(name) => Self::Empty(Some(name.into())),
            None if said.has("the collection has no elements") => Self::Empty(None),
            None => Self::NoSuchKey,
        })
    }

    fn diagnose(self, scene: &Scene<'_>) -> Diagnosis {
        match self {
            Self::Empty(Some(name)) => empty(scene, &name),
            Self::Empty(None) => {
                Diagnosis::new(phrase!("An expression takes an element of a collection that has none."))
                    .offer("fall-back")
            }
            Self::NoSuchKey => no_such_key(scene),
            Self::Set => Diagnosis::new(phrase!(
                "An expression takes an element of a set by its position, and a set has no order."
            ))
            .offer("from-set"),
        }
    }
}

fn empty(scene: &Scene<'_>, name: &str) -> Diagnosis {
    let access = Access::all(scene.code(), name).find(|access| access.key.is_some());
    let is_block = is_block(name);
    let verdict = if is_block {
        phrase!(
            "{} has no instances in this run, since its `count` or `for_each` makes none or it is not in the state.",
            name
        )
    } else {
        phrase!("{} is empty, so no element can be taken from it.", name)
    };
    let remedy = match access {
        Some(access) if is_block && access.key == Some("0") => {
            Remedy::new("one").editing(scene.edit(access.bytes.clone(), &access.of_only_element()))
        }
        access => fall_back(scene, access),
    };
    let repetition = repetition(scene, name);
    Diagnosis::new(verdict)
        .starting_at(repetition.iter().map(|link| link.address.clone()))
        .through(repetition)
        .offer(remedy)
        .offer_if(is_block, "same-condition")
        .with_cause(
            [scene.error.snippet.as_ref().and_then(|it| it.file.rsplit_once('/')).map_or("", |it| it.0), name]
                .join(" "),
        )
}

fn no_such_key(scene: &Scene<'_>) -> Diagnosis {
    let accesses = scene.values().iter().filter(|value| !value.expression.is_empty()).flat_map(|value| {
        Access::all(scene.code(), &value.expression).filter(|it| it.key.is_some()).map(move |access| (value, access))
    });
    let mut accesses: Vec<_> = accesses.collect();
    // Of several, the error does not say which one fails.
    let Some((collection, access)) = accesses.pop().filter(|_| accesses.is_empty()) else {
        return Diagnosis::new(phrase!("An expression uses a key that its collection lacks."))
            .offer("check-key")
            .offer("fall-back");
    };
    let key = access.key.unwrap_or_default();
    let described = scene.values().iter().find(|value| value.expression == key);
    let value = described.and_then(|it| Some((Path::from_iter([Step::named(it.name())]), Value::from(it.text()?))));
    let verdict = phrase!("{} has no element for {}", collection.expression.as_str(), key)
        + value.map_or(phrase!("."), |(path, value)| phrase!(", which is {}.", (&path, &value)));
    Diagnosis::new(verdict)
        .because(keys_in_sources(scene, collection))
        .offer("check-key")
        .offer(fall_back(scene, Some(access)))
}

/// The run may have had other variables than the sources do, so the keys count only if there are as many as it saw.
fn keys_in_sources(scene: &Scene<'_>, collection: &Described) -> Option<Phrase> {
    let values = scene.spots().into_iter().filter_map(|spot| spot.evaluate(spot.module, &collection.expression));
    let keys = values
        .filter(|value| !value.is_sensitive())
        .filter_map(|value| Some(value.entries()?.map(|(key, _)| quote(&key.name)).collect::<Vec<_>>()));
    let [keys] = &distinct(keys.filter(|keys| collection.statement.contains(&format!("with {} ", keys.len()))))[..]
    else {
        return None;
    };
    Some(phrase!("In the sources, its keys are {}.", keys.join(", ").as_str()))
}

fn fall_back(scene: &Scene<'_>, access: Option<Access<'_>>) -> Remedy {
    let edit = access.and_then(|it| scene.edit(it.bytes.clone(), &format!("try({}, null)", &scene.code()[it.bytes])));
    Remedy::new("fall-back").editing(edit)
}

/// Whether the reference is to a whole resource or module call.
fn is_block(name: &str) -> bool {
    match name.split('.').collect::<Vec<_>>()[..] {
        ["module", _] | ["data", _, _] => true,
        [resource_type, _] => resource_type.contains('_'),
        _ => false,
    }
}

/// The `count` or `for_each` of the block that has no instances.
fn repetition(scene: &Scene<'_>, name: &str) -> Option<Link> {
    let (site, written) = (scene.sites().first()?, scene.run.written()?);
    let (expression, block) = match name.strip_prefix("module.") {
        Some(call) => site.module.call(call).map(|it| (&it.repetition, &it.place))?,
        None => site.module.resource(name).map(|it| (&it.repetition, &it.place))?,
    };
    let location = match expression.as_ref()?.place() {
        Some(place) => written.location(place),
        None => written.heading(block.as_ref()?),
    };
    Some(link(&[site.prefix, name].concat(), phrase!("this decides how many instances it has"), Some(location)))
}
