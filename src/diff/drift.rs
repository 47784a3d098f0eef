//! Which of the changes made outside Terraform the engine reports.

use semver::Version;

use super::printed::prints_as_unchanged;
use crate::hash::HashMap;
use crate::model::{Change, Path, Plan, PlanForm, Step, Value};

const FIRST_WITH_RELEVANT_ATTRIBUTES: Version = Version::new(1, 2, 0);

/// The drift that plan text would show.
///
/// Plan JSON lists every object that a refresh touched, also where a provider only turned null into an empty value.
/// Unless the plan is refresh-only, the engine reports an object only if an attribute that feeds the plan has changed.
pub fn reported_drift<'a>(plan: &'a Plan, engine: Option<&Version>) -> Vec<&'a Change> {
    let is_refresh_only = plan.changes.is_empty();
    let reports_all = engine.is_some_and(|version| *version < FIRST_WITH_RELEVANT_ATTRIBUTES);
    let is_printed = matches!(plan.form, PlanForm::Text | PlanForm::Fragment | PlanForm::Stream);
    if plan.drift.is_empty() || is_printed || is_refresh_only || reports_all {
        return plan.drift.iter().collect();
    }
    if plan.changes.iter().chain(&plan.outputs).all(Change::is_idle) {
        return Vec::new();
    }
    let mut relevant: HashMap<&str, Vec<&Path>> = HashMap::default();
    plan.relevant_attributes.iter().for_each(|it| relevant.entry(it.resource.as_str()).or_default().push(&it.path));
    let is_reported = |drift: &&Change| {
        let paths = [drift.address.as_str(), ""].into_iter().filter_map(|address| relevant.get(address));
        paths.flatten().any(|path| {
            let sides = drift.values.peek();
            sides.after.is_null() || has_changed(&sides.before, &sides.after, path)
        })
    };
    plan.drift.iter().filter(is_reported).collect()
}

fn has_changed(before: &Value, after: &Value, path: &[Step]) -> bool {
    let [before, after] = [before, after].map(|side| side.at(path).unwrap_or(&Value::Null));
    !prints_as_unchanged(before, after)
}
