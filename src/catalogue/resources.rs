//! What resource types are for: which hold data, which only compute, what names their objects, and which manage
//! the same thing.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{ByProvider, files};

/// The file `any` holds for every provider.
pub(super) static RESOURCES: LazyLock<ByProvider<Resources>> = LazyLock::new(|| ByProvider::new(files!("resources")));

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'static")]
pub(super) struct Resources {
    pub hold_data: Vec<&'static str>,
    pub only_compute: Vec<&'static str>,
    pub self_contained: Vec<&'static str>,
    pub secret_import_ids: Vec<&'static str>,
    pub identity: Identity,
    pub rivalries: Vec<Rivalries>,
}

/// What tells the objects of one provider apart. Attributes are written with dots and without indexes.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'static")]
pub struct Identity {
    /// Attributes that name an object.
    pub names: Vec<&'static str>,
    /// The same, but whatever is attached to the object has that attribute too, and takes the name as its own id.
    pub lent_names: Vec<&'static str>,
    /// Attributes that say where a name holds. A provider's configuration may set them for all its objects.
    pub scopes: Vec<&'static str>,
    /// Attributes that can change without making it another object.
    pub labels: Vec<&'static str>,
    /// What stands before the name in an id that only one object can have. `*` is any text without `:` or `/`.
    pub id_prefixes: Vec<&'static str>,
}

/// A [`Rivalry`] between each of the attributes and each of the separate types.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rivalries {
    owner: &'static str,
    attributes: Vec<&'static str>,
    separate: Vec<&'static str>,
    refers_by: &'static str,
}

impl Rivalries {
    pub fn each(&self) -> impl Iterator<Item = Rivalry> {
        let Self { owner, refers_by, .. } = *self;
        self.attributes.iter().flat_map(move |&attribute| {
            self.separate.iter().map(move |&separate| Rivalry { owner, attribute, separate, refers_by })
        })
    }
}

/// An attribute that lists all of something, and a resource type that manages one of those things on its own.
pub struct Rivalry {
    pub owner: &'static str,
    pub attribute: &'static str,
    pub separate: &'static str,
    /// The argument of the separate resource that holds the owner's id, name or ARN.
    pub refers_by: &'static str,
}

/// Whether destroying an object of this type loses something that no apply brings back.
pub fn holds_data(resource_type: &str) -> bool {
    RESOURCES.of_type(resource_type).is_some_and(|it| it.hold_data.contains(&resource_type))
}

/// Whether a data source's result depends only on its arguments and on local files.
pub fn only_computes(data_type: &str) -> bool {
    RESOURCES.of_type(data_type).is_some_and(|it| it.only_compute.contains(&data_type))
}

/// Whether no change to a managed resource can alter what a data source returns for the same arguments.
pub fn is_self_contained(data_type: &str) -> bool {
    RESOURCES.of_type(data_type).is_some_and(|it| it.self_contained.contains(&data_type))
}

/// The types whose import id is their secret.
pub fn secret_import_ids() -> &'static [&'static str] {
    static ALL: LazyLock<Vec<&str>> =
        LazyLock::new(|| RESOURCES.all().flat_map(|(_, it)| &it.secret_import_ids).copied().collect());
    &ALL
}

pub fn has_secret_import_id(resource_type: &str) -> bool {
    secret_import_ids().contains(&resource_type)
}

/// One list of the [`Identity`] of a provider's objects, the general entries first.
pub fn identity(provider: &str, list: fn(&Identity) -> &[&'static str]) -> impl Iterator<Item = &'static str> {
    let files = [RESOURCES.get("any"), RESOURCES.get(provider)].into_iter().flatten();
    files.flat_map(move |it| list(&it.identity)).copied()
}

pub fn rivalries() -> impl Iterator<Item = &'static Rivalry> {
    static ALL: LazyLock<Vec<Rivalry>> =
        LazyLock::new(|| RESOURCES.all().flat_map(|(_, it)| &it.rivalries).flat_map(Rivalries::each).collect());
    ALL.iter()
}
