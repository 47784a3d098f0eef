//! One of the configurations in a run of several: a Terragrunt unit, an Atlantis project, a folder.

use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// A unit's name, such as `prod/app`. Cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Unit(Rc<str>);

impl Unit {
    pub fn new(name: &str) -> Self {
        Self(name.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A tool that runs the engine once for each unit. Where both are in use, Terragrunt runs inside Atlantis.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Runner {
    Terragrunt,
    Atlantis,
}

/// How an input names a unit.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct UnitLabel {
    pub unit: Unit,
    /// Without one, the name is that of a folder or a word in brackets, which may also be a stage of a pipeline.
    pub runner: Option<Runner>,
}

impl UnitLabel {
    pub fn new(name: &str, runner: Option<Runner>) -> Self {
        Self { unit: Unit::new(name), runner }
    }
}
