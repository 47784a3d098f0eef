use semver::Version;

use crate::catalogue::*;
use crate::model::{Check, Component, Engine, Kind, Path, Sighting, Value, VersionSource, Versions};

/// A failure to look up. Its places are written `type.attribute`.
#[derive(Clone, Copy)]
struct Failure {
    blamed: &'static str,
    cause: Option<&'static str>,
    diagnostic: Check,
    kind: Kind,
    pattern: Option<&'static str>,
    is_unsure: bool,
    engine: Engine,
    /// Of the engine and of the providers alike.
    version: Option<&'static str>,
}

impl Failure {
    fn new(blamed: &'static str, kind: Kind, pattern: &'static str) -> Self {
        let (diagnostic, engine) = (Check::FinalPlan, Engine::Terraform);
        Self { blamed, cause: None, diagnostic, kind, pattern: Some(pattern), is_unsure: false, engine, version: None }
    }

    fn on(self, version: &'static str) -> Self {
        Self { version: Some(version), ..self }
    }

    fn matches(self) -> Vec<IssueMatch> {
        let place = |text: &'static str| {
            let (resource_type, path) = text.split_at(text.find('.').unwrap_or(text.len()));
            (resource_type.split('_').next().unwrap(), resource_type, Path::parse_prefix(path).0)
        };
        let places: Vec<_> = [self.blamed].into_iter().chain(self.cause).map(place).collect();
        let mut subjects =
            places.iter().map(|(provider, resource_type, path)| Subject { provider, resource_type, path });
        let components = places.iter().map(|place| Component::Provider(place.0.into())).chain([Component::Engine]);
        let sighting = |component| {
            Some(Sighting { component, version: self.version?.parse().unwrap(), source: VersionSource::LockFile })
        };
        matching(&Query {
            blamed: subjects.next().unwrap(),
            cause: subjects.next(),
            diagnostic: Some(self.diagnostic),
            kind: Some(self.kind),
            pattern: self.pattern,
            is_unsure: self.is_unsure,
            engine: self.engine,
            versions: &Versions(components.filter_map(sighting).collect()),
        })
    }

    fn standing(self, id: &str) -> Option<Standing> {
        self.matches().iter().find(|found| found.id == id).map(|found| found.standing)
    }
}

fn stale(cause: &'static str) -> Failure {
    Failure { cause: Some(cause), ..Failure::new("demo_item.target", Kind::ValueChanged, "upstream-value-changed") }
}

#[test]
fn every_entry_is_found_by_the_failure_that_it_describes() {
    // Entries for any type are left out: a few of them answer to the same question.
    for entry in issues().iter().filter(|entry| !entry.listed_only && entry.engine().is_none()) {
        let (Some(resource_type), Some(_)) = (entry.resource_types.first(), entry.diagnostic) else { continue };
        let path = entry.attributes.first().map(|dotted| Path::parse(&format!(".{dotted}")).unwrap());
        let found = matching(&Query {
            blamed: Subject { provider: entry.provider, resource_type, path: &path.unwrap_or_default() },
            cause: None,
            diagnostic: entry.diagnostic,
            kind: entry.kinds.first().copied(),
            pattern: entry.pattern.or(entry.pattern_guess),
            is_unsure: false,
            engine: Engine::Terraform,
            versions: &Versions::default(),
        });
        assert!(!found.is_empty(), "{}", entry.id);
    }
}

#[test]
fn a_version_that_conflicts_never_drops_the_match() {
    let failure = Failure::new(
        "aws_ecs_task_definition.container_definitions",
        Kind::SensitiveChanged,
        "unknown-planned-as-empty",
    );
    assert_eq!(failure.standing("aws-38466"), Some(Standing::VersionUnknown));
    assert_eq!(failure.on("4.52.0").standing("aws-38466"), Some(Standing::OlderThanBug));
    assert_eq!(failure.on("5.59.0").standing("aws-38466"), Some(Standing::Affected));
    assert_eq!(failure.on("5.60.0").standing("aws-38466"), Some(Standing::HasFix));
}

#[test]
fn without_a_lower_bound_a_version_is_only_older_than_the_fix() {
    let found = &stale("aws_batch_job_definition.arn").on("5.45.0").matches()[0];
    assert_eq!((found.id.as_str(), found.standing), ("aws-36894", Standing::OlderThanFix));
    assert!(found.reasons.contains(&MatchReason::UpstreamCause));
}

#[test]
fn a_fix_covers_only_its_attributes() {
    for version in ["5.45.0", "5.47.0"] {
        let standing = stale("aws_batch_job_definition.id").on(version).standing("aws-36894");
        assert_eq!(standing, Some(Standing::FixCoversOtherAttributes));
    }
}

#[test]
fn of_two_fixes_the_one_that_the_version_lacks_comes_first() {
    let failure = Failure::new("aws_vpc.tags_all", Kind::ElementAppeared, "merged-tags-unknown").on("4.67.0");
    let fixes: Vec<_> = failure.matches().into_iter().filter_map(|found| found.fixed_in).collect();
    assert_eq!(fixes[0], Version::new(5, 0, 0));
}

#[test]
fn a_bug_of_the_engine_matches_on_any_provider() {
    let failure = Failure::new("demo_item", Kind::ActionChanged, "core-replace-order");
    assert_eq!(failure.on("0.13.2").standing("terraform-26192"), Some(Standing::OlderThanFix));
    assert_eq!(Failure { engine: Engine::OpenTofu, ..failure }.matches(), [], "it was fixed before the fork");
    assert_eq!(Failure { pattern: None, ..failure }.matches(), []);
}

#[test]
fn a_likeness_in_one_respect_is_no_match() {
    let failure = Failure::new("aws_lambda_function.skip_destroy", Kind::BecameNull, "new-attribute-default");
    assert!(failure.standing("aws-29777").is_some());
    for other in [
        Failure { blamed: "aws_lambda_alias.skip_destroy", ..failure },
        Failure { blamed: "aws_lambda_function.publish", ..failure },
        Failure { blamed: r#"aws_lambda_function.tags["skip_destroy"]"#, ..failure },
        Failure { diagnostic: Check::ResultAfterApply, ..failure },
    ] {
        assert_eq!(other.standing("aws-29777"), None, "{}", other.blamed);
    }
}

#[test]
fn a_guessed_pattern_is_never_a_reason() {
    let found = &Failure::new("aws_route_table.route", Kind::SetUncorrelated, "set-element-mismatch").matches()[0];
    assert_eq!(issue(&found.id).unwrap().pattern_guess, Some("set-element-mismatch"));
    assert!(!found.reasons.contains(&MatchReason::Pattern));
}

#[test]
fn a_fact_holds_within_its_releases() {
    let fact = &facts("aws_secretsmanager_secret_version").next().unwrap().forces_replacement[0];
    let applies = [44, 45, 49, 50].map(|minor| fact.applies_to(Some(&Version::new(6, minor, 0))));
    assert_eq!(applies, [false, true, true, false]);
    assert!(fact.applies_to(None));
}

#[test]
fn a_condition_looks_into_blocks_and_takes_empty_for_unset() {
    let condition = Condition { attribute: "pool.strategy", is: vec!["", "FIT"] };
    let holds = |json| condition.holds(&Value::from_json(json).unwrap());
    assert!(holds(r#"{"pool": [{"strategy": "FIT"}]}"#) && holds(r#"{"pool": [{"strategy": null}]}"#));
    assert!(!holds(r#"{"pool": [{"strategy": "SPOT"}]}"#) && !condition.holds(&Value::Unknown));
}

#[test]
fn a_bug_of_the_resource_that_only_uses_a_stale_value_is_no_match() {
    let failure = Failure { blamed: "aws_ssm_parameter.value", ..stale("aws_dynamodb_table.stream_arn") };
    assert_eq!(failure.matches()[0].id, "aws-27664");
    assert_eq!(failure.standing("aws-42877"), None);
    assert!(Failure { cause: None, ..failure }.standing("aws-42877").is_some());
}

#[test]
fn an_entry_that_shares_only_the_heading_is_not_offered_once_the_pattern_is_known() {
    let failure = Failure::new("aws_lambda_function.role", Kind::WasNull, "unknown-planned-as-empty");
    assert!(failure.standing("aws-17884").is_none());
    assert!(Failure { pattern: None, ..failure }.standing("aws-17884").is_some());
}

fn reasons(failure: Failure, id: &str) -> Option<Vec<MatchReason>> {
    failure.matches().into_iter().find(|found| found.id == id).map(|found| found.reasons)
}

#[test]
fn a_stale_value_is_found_from_what_commonly_uses_it() {
    let user =
        Failure::new("aws_eks_node_group.launch_template[0].version", Kind::ValueChanged, "upstream-value-changed");
    let found = reasons(user, "aws-22264").unwrap();
    assert!(found.contains(&MatchReason::UsedBy) && !found.contains(&MatchReason::Attribute));
    for other in [
        Failure { cause: Some("aws_ssm_parameter.version"), ..user },
        Failure { pattern: Some("input-changed-mid-run"), ..user },
        Failure { blamed: "aws_eks_node_group.launch_template[0].id", ..user },
    ] {
        assert_eq!(reasons(other, "aws-22264"), None);
    }
}

#[test]
fn another_name_of_a_type_is_that_type_and_a_sibling_is_only_related() {
    let is_related =
        |failure: Failure, id| failure.matches().iter().find(|found| found.id == id).map(IssueMatch::is_only_related);
    assert_eq!(
        is_related(stale("kubernetes_config_map_v1.metadata[0].resource_version"), "kubernetes-1315"),
        Some(false)
    );
    assert_eq!(is_related(stale("azurerm_key_vault_certificate.version"), "azurerm-8745"), Some(true));
    assert_eq!(is_related(stale("azurerm_key_vault_certificate.thumbprint"), "azurerm-8745"), None);
    assert_eq!(kinship("google_compute_instance", "google_compute_instance_template"), None);
    assert_eq!(kinship("azurerm_linux_web_app", "azurerm_windows_function_app_slot"), Some(Kinship::Sibling));
}

#[test]
fn an_unsure_pattern_rules_no_entry_out() {
    let sure = Failure::new("aws_lambda_function.skip_destroy", Kind::ValueChanged, "input-changed-mid-run");
    assert_eq!(reasons(sure, "aws-29777"), None);
    assert!(reasons(Failure { is_unsure: true, ..sure }, "aws-29777").unwrap().contains(&MatchReason::Unsure));
}

#[test]
fn each_release_line_has_its_own_fix() {
    static BACKPORTS: [Version; 2] = [Version::new(5, 9, 1), Version::new(6, 1, 4)];
    let entry =
        Issue { fixed_in: Some(Version::new(6, 2, 0)), backported_to: BACKPORTS.to_vec(), ..issues()[0].clone() };
    let fix = |version: &str| entry.fix_for(version.parse().ok().as_ref()).unwrap().to_string();
    assert_eq!(
        ["4.0.0", "5.3.0", "6.0.9", "6.1.0", "6.3.0", ""].map(fix),
        ["6.2.0", "5.9.1", "6.2.0", "6.1.4", "6.2.0", "6.2.0"]
    );
}
