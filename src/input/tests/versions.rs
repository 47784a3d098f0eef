//! Every place that a version comes from.

use super::{assert_rows, outcome, outline, printer, try_evidence};

/// An error follows each text, as it tells which provider a bare "Provider version" means.
#[track_caller]
fn assert_versions(rows: &[(&str, &str)]) {
    let error = printer::final_plan("demo_item.a", ".a: was known, but now unknown");
    assert_rows(rows.iter().map(|(text, expected)| {
        let versions = try_evidence(format!("{text}\n\n{error}")).unwrap().versions;
        (text, versions.iter().map(outline::sighting).collect::<Vec<_>>().join(", "), expected)
    }));
}

#[test]
fn commands_and_files_tell_versions() {
    assert_versions(&[
        (
            "Terraform v1.5.7\non linux_amd64\n+ provider registry.terraform.io/acme/demo v4.2.0\n\n\
             Your version of Terraform is out of date! The latest version\nis 1.9.0.",
            "core 1.5.7 VersionOutput, demo 4.2.0 VersionOutput",
        ),
        ("Terraform v0.12.31\n+ provider.demo v2.70.0", "core 0.12.31 VersionOutput, demo 2.70.0 VersionOutput"),
        ("2024-05-01T10:00:00Z OpenTofu v1.8.0-beta1", "core 1.8.0-beta1 VersionOutput"),
        (
            r#"{"terraform_version": "1.9.2", "platform": "x", "provider_selections": {"example.com/acme/demo": "4.2.0"}}"#,
            "core 1.9.2 VersionOutput, demo 4.2.0 VersionOutput",
        ),
        (
            "provider \"registry.terraform.io/acme/demo\" {\n  version     = \"4.2.0\"\n  constraints = \">= 3.0.0\"\n}",
            "demo 4.2.0 LockFile",
        ),
        (
            "- Finding acme/demo versions matching \"~> 4.0\"...\n- Installing acme/demo v4.2.0...\n\
             - Installed acme/demo v4.2.0 (signed)\n- Using previously-installed acme/other v1.0.1",
            "demo 4.2.0 InitOutput, other 1.0.1 InitOutput",
        ),
        ("- Downloading plugin for provider \"demo\" (acme/demo) 2.70.0...", "demo 2.70.0 InitOutput"),
        ("2024-05-01T10:00:00.000Z [INFO]  Terraform version: 1.5.7", "core 1.5.7 VersionOutput"),
        ("[DEBUG] provider.terraform-provider-demo_v4.2.0_x5: started", "demo 4.2.0 InitOutput"),
        (
            r#"{"format_version":"1.2","terraform_version":"1.9.2","configuration":{"provider_config":{"a":{"name":"a","version_constraint":"4.2.0"},"b":{"name":"b","version_constraint":"~> 1.0.0"}}}}"#,
            "core 1.9.2 Plan, a 4.2.0 Plan",
        ),
    ]);
}

#[test]
fn bug_reports_tell_versions() {
    assert_versions(&[
        (
            "### Terraform Core Version\n\n1.5.7\n\n### Demo Provider Version\n\nv4.2",
            "core 1.5.7 BugReport, demo 4.2.0 BugReport",
        ),
        ("#### Terraform version\n\n```plaintext\n1.13.0\n```", "core 1.13.0 BugReport"),
        ("### Terraform Version\n\n1.1.9, 1.2.0", "core 1.1.9 BugReport"),
        (
            "Terraform version: v0.14.7\nProvider version: 0.2.1/windows_amd64",
            "core 0.14.7 BugReport, demo 0.2.1 BugReport",
        ),
        (
            "- **Terraform version**: `1.6.0`\n- **Provider version**: `4.2.0`",
            "core 1.6.0 BugReport, demo 4.2.0 BugReport",
        ),
        (
            "Terraform Provider Version: 2.0.0\nTerraform Version: OpenTofu v1.7.1",
            "demo 2.0.0 BugReport, core 1.7.1 VersionOutput",
        ),
        ("Demo provider version: registry.terraform.io/acme/demo v2.37.1", "demo 2.37.1 BugReport"),
        ("demo = {\n  source  = \"acme/demo\"\n  version = \"= 3.35.0\"\n}", "demo 3.35.0 BugReport"),
    ]);
}

#[test]
fn people_tell_versions_in_their_own_words() {
    let (both, provider) = ("core 1.5.7 BugReport, demo 4.2.0 BugReport", "demo 4.2.0 BugReport");
    assert_versions(&[
        (" - Provider(s): registry.terraform.io/acme/demo v4.2.0", provider),
        ("Terraform Demo provider v4.2.0", provider),
        ("terraform-provider-demo 4.2.0", provider),
        ("provider demo: 4.2", provider),
        ("| Terraform | 1.5.7 |\n| Demo provider | 4.2.0 |", both),
        ("We are using Terraform 1.5.7 and the demo provider at version 4.2.0.", both),
        ("It began after upgrading the demo provider from 4.1.0 to 4.2.0", provider),
        ("### Terraform and Demo Provider Version\n\n```console\nv1.5.7\nterraform-provider-demo v4.2.0\n```", both),
        ("### Terraform and Demo Provider Version\n\n1.5.7, 4.2.0", both),
        ("### Terraform and Demo Provider Version\n\n4.2.0", provider),
        ("## Versions\n\n* hashicorp/demo@4.2.0", provider),
        ("### Demo Provider Version\n\n4.2.0\n\nI am also using the demo provider 4.9.0", provider),
    ]);
}

#[test]
fn a_version_that_is_only_mentioned_is_not_taken() {
    assert_versions(&[
        ("This is fixed in provider version 4.3.0, and in Terraform v1.6.0", ""),
        ("This has been released in [v4.3.0 of the Terraform Demo Provider](https://example.com).", ""),
        ("demo = {\n  source  = \"acme/demo\"\n  version = \"~> 3.35.0\"\n}", ""),
        ("module \"m\" {\n  source  = \"acme/network/demo\"\n  version = \"5.1.0\"\n}", ""),
        ("### Demo Provider Version\n\ndemo-cli/2.7.25", ""),
        ("      ~ terraform_version = \"1.5.0\" -> \"1.6.0\"", ""),
        ("It works with the demo provider 4.1.0", ""),
        ("The demo provider 4.1.0 changed this.", ""),
        ("I am using the other provider 4.1.0", ""),
        ("I am using provider ~> 4.1", ""),
        ("## Versions\n\nDemo version: 1.27.0", ""),
        ("  required_version = \">= 1.3.0\"", ""),
    ]);
}

#[test]
fn versions_alone_are_usable_and_name_the_engine() {
    assert_eq!(outcome("OpenTofu v1.9.1\non linux_amd64\n"), "engine OpenTofu\ncore 1.9.1 VersionOutput");
}
