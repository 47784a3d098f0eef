//! The errors that the engine raises when a provider contradicts itself.

use serde::{Deserialize, Serialize};

use super::{Action, Address, Path, Step, Value};

/// Which of the engine's checks failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    /// The plan made during apply contradicts the saved one.
    FinalPlan,
    /// The provider's result contradicts the plan.
    ResultAfterApply,
    /// The plan contradicts the configuration.
    InvalidPlan,
    /// The result is not a whole, known object.
    InvalidResult,
    /// An answer other than the result of an apply is malformed: that to a read, a refresh, an import or an upgrade.
    InvalidRead,
}

impl Check {
    /// How the heading of each check's error starts.
    pub const HEADINGS: [(&str, Self); 13] = [
        ("Provider produced inconsistent result", Self::ResultAfterApply),
        ("Provider produced an inconsistent result", Self::ResultAfterApply),
        ("Provider produced inconsistent", Self::FinalPlan),
        ("Provider produced an inconsistent", Self::FinalPlan),
        ("Terraform produced inconsistent", Self::FinalPlan),
        ("OpenTofu produced inconsistent", Self::FinalPlan),
        ("Provider produced invalid plan", Self::InvalidPlan),
        ("Provider produced invalid object", Self::InvalidResult),
        ("Provider returned invalid result object", Self::InvalidResult),
        ("Provider produced null object", Self::InvalidRead),
        ("Provider produced invalid identity", Self::InvalidRead),
        ("Provider produced different identity", Self::InvalidRead),
        ("Provider produced an identity that", Self::InvalidRead),
    ];

    /// Whether only an apply runs it.
    pub fn is_of_apply(self) -> bool {
        !matches!(self, Self::InvalidPlan | Self::InvalidRead)
    }

    /// The check whose heading `summary` holds.
    pub fn of_heading(summary: &str) -> Option<Self> {
        Self::HEADINGS.iter().find(|(words, _)| summary.contains(words)).map(|(_, check)| *check)
    }
}

/// One consistency error about one resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub check: Check,
    pub address: Address,
    /// The provider's source address, or its short name where the message has no more.
    pub provider: Option<String>,
    /// The message says "This is a bug in Terraform".
    pub blames_engine: bool,
    pub path: Path,
    pub problem: Problem,
    /// The text ends early. Values hold what could be read, and [`Value::NotShown`] for the rest.
    pub cut_off: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Planned,
    Actual,
}

/// What is inconsistent, with all that the engine says about it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Problem {
    ActionChanged {
        planned: Action,
        actual: Action,
    },
    ValueChanged {
        planned: Value,
        actual: Value,
    },
    BecameNull {
        planned: Value,
    },
    WasNull {
        actual: Value,
    },
    BecameUnknown,
    SensitiveChanged,
    TypeChanged {
        why: String,
    },
    ElementAppeared(Step),
    ElementVanished(Step),
    /// This element, of that side, has no partner on the other.
    SetUncorrelated {
        side: Side,
        element: Value,
    },
    LengthChanged {
        planned: usize,
        actual: usize,
    },
    BlockCountChanged {
        planned: usize,
        actual: usize,
    },
    ObjectVanished,
    ObjectAppeared,
    /// `why` is the engine's sentence without the values that it prints.
    PlanInvalid {
        why: String,
        planned: Option<Value>,
        configured: Option<Value>,
    },
    StillUnknown,
    /// The plan had narrowed an unknown value, and the real one is outside that range.
    BrokenPromise {
        actual: Value,
        /// Such as ("starts with", "db-").
        promised: Vec<(&'static str, Value)>,
    },
    /// A message that has none of the shapes above, or is cut off before its shape shows.
    Other(String),
}

/// The kind of a [`Problem`], without its details.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    ActionChanged,
    ValueChanged,
    BecameNull,
    WasNull,
    BecameUnknown,
    SensitiveChanged,
    TypeChanged,
    ElementAppeared,
    ElementVanished,
    SetUncorrelated,
    LengthChanged,
    BlockCountChanged,
    ObjectVanished,
    ObjectAppeared,
    PlanInvalid,
    StillUnknown,
}

impl Problem {
    pub fn kind(&self) -> Option<Kind> {
        Some(match self {
            Self::ActionChanged { .. } => Kind::ActionChanged,
            Self::ValueChanged { .. } => Kind::ValueChanged,
            Self::BecameNull { .. } => Kind::BecameNull,
            Self::WasNull { .. } => Kind::WasNull,
            Self::BecameUnknown => Kind::BecameUnknown,
            Self::SensitiveChanged => Kind::SensitiveChanged,
            Self::TypeChanged { .. } => Kind::TypeChanged,
            Self::ElementAppeared(_) => Kind::ElementAppeared,
            Self::ElementVanished(_) => Kind::ElementVanished,
            Self::SetUncorrelated { .. } => Kind::SetUncorrelated,
            Self::LengthChanged { .. } => Kind::LengthChanged,
            Self::BlockCountChanged { .. } => Kind::BlockCountChanged,
            Self::ObjectVanished => Kind::ObjectVanished,
            Self::ObjectAppeared => Kind::ObjectAppeared,
            Self::PlanInvalid { .. } => Kind::PlanInvalid,
            Self::StillUnknown => Kind::StillUnknown,
            Self::BrokenPromise { .. } | Self::Other(_) => return None,
        })
    }

    /// The planned and the actual value, as far as the problem itself tells them.
    pub fn values(&self) -> (Value, Value) {
        let or_hidden = |value: &Option<Value>| value.clone().unwrap_or(Value::NotShown);
        match self {
            Self::ValueChanged { planned, actual } => (planned.clone(), actual.clone()),
            Self::BecameNull { planned } => (planned.clone(), Value::Null),
            Self::WasNull { actual } => (Value::Null, actual.clone()),
            Self::BecameUnknown => (Value::NotShown, Value::Unknown),
            Self::SensitiveChanged => Value::changed_secret(),
            Self::SetUncorrelated { side: Side::Planned, element } => (element.clone(), Value::NotShown),
            Self::SetUncorrelated { side: Side::Actual, element } => (Value::NotShown, element.clone()),
            Self::ObjectVanished => (Value::NotShown, Value::Null),
            Self::ObjectAppeared => (Value::Null, Value::NotShown),
            Self::PlanInvalid { planned, configured, .. } => (or_hidden(planned), or_hidden(configured)),
            Self::StillUnknown => (Value::Unknown, Value::Unknown),
            Self::BrokenPromise { actual, .. } => (Value::Unknown, actual.clone()),
            _ => (Value::NotShown, Value::NotShown),
        }
    }
}
