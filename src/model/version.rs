//! Which releases of the engine and of providers were in use.

use semver::Version;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    #[default]
    Terraform,
    #[serde(rename = "opentofu")]
    OpenTofu,
}

impl Engine {
    /// The engine whose registry a provider's source address names.
    pub fn of_provider(source: &str) -> Option<Self> {
        match source.split('/').next() {
            Some("registry.opentofu.org") => Some(Self::OpenTofu),
            Some("registry.terraform.io") => Some(Self::Terraform),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Terraform => "Terraform",
            Self::OpenTofu => "OpenTofu",
        }
    }

    pub fn command(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::OpenTofu => "tofu",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Component {
    /// Terraform or OpenTofu.
    Engine,
    /// A provider by its short name: `aws`.
    Provider(String),
}

/// Where a version was seen, the most trusted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VersionSource {
    /// The user typed it in.
    Typed,
    /// `terraform_version`, or an exact provider constraint.
    Plan,
    VersionOutput,
    InitOutput,
    LockFile,
    /// The headings of a bug report.
    BugReport,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    pub component: Component,
    pub version: Version,
    pub source: VersionSource,
}

/// Every version seen in all inputs. They may disagree.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions(#[serde(deserialize_with = "super::saved::known_items")] pub Vec<Sighting>);

impl Versions {
    /// The most trusted sighting; of equals, the first.
    pub fn best(&self, component: &Component) -> Option<&Sighting> {
        self.0.iter().filter(|sighting| sighting.component == *component).min_by_key(|sighting| sighting.source)
    }

    pub fn engine(&self) -> Option<&Version> {
        self.best(&Component::Engine).map(|sighting| &sighting.version)
    }

    pub fn provider(&self, name: &str) -> Option<&Version> {
        self.best(&Component::Provider(name.into())).map(|sighting| &sighting.version)
    }
}

/// The short name in a provider's source address, or in Terraform 0.12's `aws.alias`.
pub fn provider_name(source: &str) -> &str {
    let last = source.rsplit('/').next().unwrap_or(source);
    last.split('.').next().unwrap_or(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_provider_has_the_same_short_name() {
        for source in ["aws", "aws.west", "registry.terraform.io/-/aws", "registry.opentofu.org/hashicorp/aws"] {
            assert_eq!(provider_name(source), "aws");
        }
    }
}
