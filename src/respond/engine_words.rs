//! What the engine prints for each check and each kind of problem, so that the catalogue can be searched by it.

use crate::model::{Check, Kind};

pub fn of_check(check: Check) -> &'static str {
    match check {
        Check::FinalPlan => "Error: Provider produced inconsistent final plan. An invalid new value for",
        Check::ResultAfterApply => "Error: Provider produced inconsistent result after apply. An unexpected new value",
        Check::InvalidPlan => "Error: Provider produced invalid plan",
        Check::InvalidResult => "Error: Provider returned invalid result object after apply",
        Check::InvalidRead => "Error: Provider produced invalid object, or null object",
    }
}

pub fn of_kind(kind: Kind) -> &'static str {
    match kind {
        Kind::ActionChanged => "changed the planned action from NoOp, Update, CreateThenDelete to DeleteThenCreate",
        Kind::ValueChanged => "was, but now",
        Kind::BecameNull => "was, but now null",
        Kind::WasNull => "was null, but now",
        Kind::BecameUnknown => "was known, but now unknown",
        Kind::SensitiveChanged => "inconsistent values for sensitive attribute",
        Kind::TypeChanged => "wrong final value type",
        Kind::ElementAppeared => "new element has appeared",
        Kind::ElementVanished => "element has vanished",
        Kind::SetUncorrelated => "planned set element does not correlate with any element in actual",
        Kind::LengthChanged => "length changed from",
        Kind::BlockCountChanged => "block count changed from",
        Kind::ObjectVanished => "Root object was present, but now absent",
        Kind::ObjectAppeared => "Root object was absent, but now present",
        Kind::PlanInvalid => "planned an invalid value for",
        Kind::StillUnknown => "still indicated an unknown value for",
    }
}
