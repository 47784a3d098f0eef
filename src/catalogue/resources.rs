//! What resource types are for: which hold data, which only compute, and which manage the same thing.

static RESOURCES: Resources = include!(concat!(env!("OUT_DIR"), "/resources.rs"));

/// The lists of types are sorted.
struct Resources {
    hold_data: &'static [&'static str],
    only_compute: &'static [&'static str],
    rivalries: &'static [Rivalry],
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
    RESOURCES.hold_data.binary_search(&resource_type).is_ok()
}

/// Whether a data source's result depends only on its arguments and on local files.
pub fn only_computes(data_type: &str) -> bool {
    RESOURCES.only_compute.binary_search(&data_type).is_ok()
}

pub fn rivalries() -> impl Iterator<Item = &'static Rivalry> {
    RESOURCES.rivalries.iter()
}
