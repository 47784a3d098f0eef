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
                    && self.fixed_in.as_ref().is_none_or(|fixed| *fixed >= FORK)
            }
            _ => true,
        }
    }

    /// The first release with the fix in the line of `version`, or else in the newest line.
    pub fn fix_for(&self, version: Option<&Version>) -> Option<&Version> {
        let fixed = self.fixed_in.as_ref()?;
        // A fix is carried back to an older major version, or to an older minor version of the same.
        let is_its_line = |backport: &&Version| {
            version
                .is_some_and(|it| it.major == backport.major && (it.major < fixed.major || it.minor == backport.minor))
        };
        Some(self.backported_to.iter().find(is_its_line).unwrap_or(fixed))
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
            Some(_) => return (Standing::NoRange, None),
        };
        let standing = match (version, &self.introduced_in, self.fix_for(version)) {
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
