//! The things that inputs are made of. Everything here is raw: it may hold secrets.

mod action;
mod address;
mod change;
mod configuration;
mod diagnostic;
mod evidence;
mod log;
mod number;
mod path;
mod plan;
pub mod quote;
pub mod saved;
mod schema;
mod unit;
mod value;
mod value_json;
mod version;

pub use action::Action;
pub use address::{Address, Mode};
pub use change::{Change, Import, RawSide, Sides, Timing, Trigger, Values};
pub use configuration::{Argument, ConfigOutput, ConfigResource, Configuration, Expression, Module, ModuleCall};
pub use configuration::{ProviderConfig, Variable};
pub use diagnostic::{Check, Diagnostic, Kind, OtherError, Problem, Side};
pub use evidence::{Case, Evidence};
pub use log::{Event, Operation, Stage, Tolerated};
pub use number::Number;
pub use path::{Path, Step};
pub use plan::{Plan, PlanForm, RelevantAttribute, StateResource};
pub use schema::{Attribute, Block, BlockType, Nesting, Schemas, Type};
pub use unit::{Runner, Unit, UnitLabel};
pub use value::{List, ListKind, Object, ObjectKind, Value};
pub use version::{Component, Engine, Sighting, VersionSource, Versions, provider_name};
