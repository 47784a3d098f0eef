//! Where the findings speak of each resource.

use crate::explain::Finding;
use crate::hash::HashMap;
use crate::model::{Address, Path, Unit};
use crate::redact::redact_fields;

/// A place that a finding speaks of.
#[derive(Clone)]
pub struct Mention {
    pub finding: usize,
    pub path: Path,
}

redact_fields!(Mention { path } harmless { finding });

pub struct Mentions(HashMap<(Option<Unit>, Address), Vec<Mention>>);

impl Mentions {
    pub fn in_findings(findings: &[Finding]) -> Self {
        let (mut all, whole) = (HashMap::<_, Vec<_>>::default(), Path::default());
        for (index, finding) in findings.iter().enumerate() {
            let symptoms =
                finding.symptoms.iter().map(|it| (&it.address, if it.side_effect { &whole } else { &it.path }));
            let chain = finding.chain.iter().map(|link| (&link.address, &link.path));
            let cause = finding.cause.iter().map(|cause| (&cause.address, &cause.attribute));
            for (address, path) in symptoms.chain(chain).chain(cause).chain(finding.address.iter().zip([&whole])) {
                let mention = Mention { finding: index, path: path.clone() };
                all.entry((finding.unit.clone(), address.clone())).or_default().push(mention);
            }
        }
        Self(all)
    }

    /// In the order of the findings.
    pub fn of(&self, unit: Option<&Unit>, address: &Address) -> &[Mention] {
        self.0.get(&(unit.cloned(), address.clone())).map_or(&[], Vec::as_slice)
    }
}
