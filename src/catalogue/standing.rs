//! How the release in use stands to an entry's range.

use semver::Version;

use super::{Issue, Standing};
use crate::model::{Engine, Versions};

/// OpenTofu forked from Terraform here, so it shares the bugs and fixes of all earlier releases.
static FORK: Version = Version::new(1, 6, 0);

impl Standing {
    /// Whether the version speaks against the entry.
    pub fn conflicts(self) -> bool {
        matches!(self, Self::HasFix | Self::OlderThanBug)
    }
}

impl Issue {
    /// Whether the bug can be in this engine at all, or in a provider.
    pub(super) fn concerns(&self, engine: Engine) -> bool {
        match self.engine() {
            Some(Engine::OpenTofu) => engine == Engine::OpenTofu,
            Some(Engine::Terraform) if engine == Engine::OpenTofu => {
                self.introduced_in.as_ref().is_none_or(|first| *first < FORK)
            }
            _ => true,
        }
    }

    /// The standing, and the version that it rests on. `provider` is the name that the user's provider goes by.
    pub(super) fn standing<'a>(
        &self,
        engine: Engine,
        provider: &str,
        versions: &'a Versions,
    ) -> (Standing, Option<&'a Version>) {
        let version = match self.engine() {
            None => versions.provider(provider).or_else(|| versions.provider(self.provider)),
            Some(own) if own == engine => versions.engine(),
            // Since the fork, the same number means different code.
            Some(_) if self.fixed_in.as_ref().is_some_and(|fixed| *fixed < FORK) => return (Standing::HasFix, None),
            Some(_) => return (Standing::NoRange, None),
        };
        let standing = match (version, &self.introduced_in, &self.fixed_in) {
            (_, None, None) => Standing::NoRange,
            (None, ..) => Standing::VersionUnknown,
            (Some(version), _, Some(fixed)) if version >= fixed => Standing::HasFix,
            (Some(version), Some(first), _) if version < first => Standing::OlderThanBug,
            (_, Some(_), _) => Standing::Affected,
            (_, None, Some(_)) => Standing::OlderThanFix,
        };
        (standing, version)
    }
}
