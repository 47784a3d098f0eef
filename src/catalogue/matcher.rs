//! Which known issues describe a failure. A wrong match is worse than none.

use super::{Blame, Issue, IssueBasis, IssueMatch, Kinship, MatchReason, Standing, issues, kinship, pattern};
use crate::model::{Check, Engine, Kind, Path, Step, Versions, provider_name};

const MAX_MATCHES: usize = 3;

/// The patterns in which a resource's plan holds a value that its own apply then changes.
const STALE_VALUE: [&str; 2] = ["upstream-value-changed", "computed-not-unknown"];

/// An attribute of a resource.
#[derive(Debug, Clone, Copy)]
pub struct Subject<'a> {
    /// A short name or a source address.
    pub provider: &'a str,
    pub resource_type: &'a str,
    /// Empty for the whole object or its action, and where the attribute is not known.
    pub path: &'a Path,
}

#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// What the error names.
    pub blamed: Subject<'a>,
    /// What is really at fault: another resource's attribute, or the blamed resource's own input.
    pub cause: Option<Subject<'a>>,
    pub diagnostic: Option<Check>,
    pub kind: Option<Kind>,
    /// Bugs of the engine match only by this.
    pub pattern: Option<&'a str>,
    /// The pattern is a guess, or there is none, so it rules no entry out.
    pub is_unsure: bool,
    pub engine: Engine,
    pub versions: &'a Versions,
}

/// How an entry and a query compare in one respect.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Agreement {
    Same,
    Differs,
    /// One of the two does not say.
    Open,
}

impl Agreement {
    fn of(both_say: bool, same: bool) -> Self {
        match (both_say, same) {
            (false, _) => Self::Open,
            (true, true) => Self::Same,
            (true, false) => Self::Differs,
        }
    }
}

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// The same attribute, or the same fault in the whole object.
    Specific,
    /// The same mechanism, without an attribute to go by.
    Mechanism,
    /// The same mechanism was fixed for other attributes.
    OtherAttribute,
    /// Only related, for this reason.
    Related(Relation),
    /// Only the same error heading on the same resource type, or on some bug of the engine.
    Vague,
}

/// The closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    UsedBy,
    SiblingType,
    Unsure,
}

/// What speaks against a match of a given strength, the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Doubt {
    conflicts: usize,
    left_open: usize,
    is_bare: bool,
    basis: IssueBasis,
}

/// An entry held against one subject of a query.
struct Candidate<'a> {
    issue: &'static Issue,
    query: &'a Query<'a>,
    subject: Subject<'a>,
    /// The subject is not the resource that the error names.
    upstream: bool,
    resource_type: Agreement,
    /// The entry has a sibling of the subject's type, and not that type. `resource_type` is then `Same`.
    is_sibling: bool,
    attribute: Agreement,
    diagnostic: Agreement,
    kind: Agreement,
    pattern: Agreement,
}

/// The entries that describe a failure, the best first. A version that conflicts ranks lower, but still matches.
pub fn matching(query: &Query<'_>) -> Vec<IssueMatch> {
    let mut found: Vec<((Strength, Doubt), IssueMatch)> = Vec::new();
    for issue in issues().iter().filter(|issue| !issue.listed_only && issue.concerns(query.engine)) {
        let subjects = query.cause.into_iter().chain([query.blamed]);
        let ranked = subjects.filter_map(|subject| Candidate::new(issue, query, subject)?.ranked());
        if let Some(best) = ranked.min_by_key(|(rank, _)| *rank) {
            found.insert(found.partition_point(|(rank, _)| *rank <= best.0), best);
        }
    }
    let best = found.first().map(|((strength, _), _)| *strength);
    found.retain(|((strength, _), _)| *strength <= Strength::Mechanism || Some(*strength) == best);
    found.into_iter().take(MAX_MATCHES).map(|(_, found)| found).collect()
}

impl<'a> Candidate<'a> {
    fn new(issue: &'static Issue, query: &'a Query<'a>, subject: Subject<'a>) -> Option<Self> {
        let is_own = |name: &str| name.trim_end_matches("-beta") == issue.provider;
        if issue.engine().is_none() && !is_own(provider_name(subject.provider)) {
            return None;
        }
        let (types, attributes, kinds) = (&issue.resource_types, &issue.attributes, &issue.kinds);
        let kin = types.iter().filter_map(|name| kinship(name, subject.resource_type)).min();
        let same_attribute = attributes.iter().any(|name| is_attribute(name, subject.path));
        let same_kind = query.kind.is_some_and(|kind| kinds.contains(&kind));
        let same_diagnostic = issue.diagnostic == query.diagnostic;
        Some(Self {
            issue,
            query,
            subject,
            upstream: subject.resource_type != query.blamed.resource_type,
            resource_type: Agreement::of(!types.is_empty(), kin.is_some()),
            is_sibling: kin == Some(Kinship::Sibling),
            attribute: Agreement::of(!attributes.is_empty() && !subject.path.is_empty(), same_attribute),
            diagnostic: Agreement::of(issue.diagnostic.is_some() && query.diagnostic.is_some(), same_diagnostic),
            kind: Agreement::of(!kinds.is_empty() && query.kind.is_some(), same_kind),
            pattern: Agreement::of(issue.pattern.is_some() && query.pattern.is_some(), issue.pattern == query.pattern),
        })
    }

    fn strength(&self) -> Option<Strength> {
        match self.strength_as_it_stands() {
            Some(Strength::Specific) if self.is_sibling => Some(Strength::Related(Relation::SiblingType)),
            Some(_) if self.is_sibling => None,
            Some(strength) => Some(strength),
            None if self.is_common_user() => Some(Strength::Related(Relation::UsedBy)),
            None => {
                let is_same_place = [self.resource_type, self.attribute] == [Agreement::Same; 2] && !self.is_sibling;
                (is_same_place && self.query.is_unsure).then_some(Strength::Related(Relation::Unsure))
            }
        }
    }

    /// An error alone names the resource that uses a stale value, while the entry is about the one that planned it.
    fn is_common_user(&self) -> bool {
        let Query { blamed, cause, diagnostic, pattern, is_unsure, .. } = *self.query;
        let is_traced = cause.is_some_and(|cause| cause.resource_type != blamed.resource_type);
        let is_user = |(name, attribute): (&str, &str)| {
            kinship(name, blamed.resource_type) == Some(Kinship::Same) && is_attribute(attribute, blamed.path)
        };
        diagnostic == Some(Check::FinalPlan)
            && !is_traced
            && (is_unsure || pattern == Some(STALE_VALUE[0]))
            && self.issue.used_by.iter().filter_map(|place| place.split_once('.')).any(is_user)
    }

    fn strength_as_it_stands(&self) -> Option<Strength> {
        if self.resource_type == Agreement::Differs {
            None
        } else if self.upstream {
            self.strength_upstream()
        } else if self.diagnostic == Agreement::Differs || !self.mechanism_allows() {
            None
        } else if self.resource_type == Agreement::Open {
            self.strength_on_any_type()
        } else {
            self.strength_on_type()
        }
    }

    /// A stale value fails as whatever its consumer makes of it, so the kind says nothing here.
    fn strength_upstream(&self) -> Option<Strength> {
        let is_stale = |pattern: &str| STALE_VALUE.contains(&pattern);
        let mechanism = self.issue.pattern.or(self.issue.pattern_guess);
        if self.resource_type != Agreement::Same || !mechanism.into_iter().chain(self.query.pattern).all(is_stale) {
            return None;
        }
        match self.attribute {
            Agreement::Same => Some(Strength::Specific),
            Agreement::Open => (self.pattern == Agreement::Same).then_some(Strength::Mechanism),
            Agreement::Differs => self.other_attribute(),
        }
    }

    fn strength_on_any_type(&self) -> Option<Strength> {
        if self.issue.attributes.is_empty() {
            (self.pattern == Agreement::Same && self.kind != Agreement::Differs).then_some(self.strength_of_pattern())
        } else {
            (self.attribute == Agreement::Same && self.kind_allows()).then_some(Strength::Specific)
        }
    }

    fn strength_on_type(&self) -> Option<Strength> {
        let whole_object = self.query.kind.is_some_and(is_about_whole_object);
        let other_input = self.query.cause.is_some_and(|cause| self.names_other_attribute(cause));
        match self.attribute {
            Agreement::Same => self.kind_allows().then_some(Strength::Specific),
            Agreement::Differs => self.other_attribute(),
            Agreement::Open if other_input || self.kind == Agreement::Differs => None,
            Agreement::Open if self.kind == Agreement::Same && whole_object => Some(Strength::Specific),
            Agreement::Open if self.pattern == Agreement::Same => Some(self.strength_of_pattern()),
            Agreement::Open => {
                let is_bare = self.issue.attributes.is_empty() && self.issue.pattern.is_none();
                // Such an entry says nothing about a failure whose mechanism is known.
                let is_unexplained = self.query.pattern.is_none() || self.query.pattern == self.issue.pattern_guess;
                (is_bare && is_unexplained && self.diagnostic == Agreement::Same).then_some(Strength::Vague)
            }
        }
    }

    fn strength_of_pattern(&self) -> Strength {
        if self.issue.has_mechanism() { Strength::Mechanism } else { Strength::Vague }
    }

    fn other_attribute(&self) -> Option<Strength> {
        let is_stale = self.issue.pattern.is_some_and(|pattern| STALE_VALUE.contains(&pattern));
        (is_stale && self.pattern == Agreement::Same && self.issue.fixed_in.is_some())
            .then_some(Strength::OtherAttribute)
    }

    fn names_other_attribute(&self, cause: Subject<'_>) -> bool {
        let attributes = &self.issue.attributes;
        !cause.path.is_empty()
            && !attributes.is_empty()
            && !attributes.iter().any(|name| is_attribute(name, cause.path))
    }

    /// One mechanism can show as several kinds, and a sensitive value hides which it was.
    fn kind_allows(&self) -> bool {
        let is_hidden = self.query.kind == Some(Kind::SensitiveChanged) || self.issue.kinds == [Kind::SensitiveChanged];
        self.kind != Agreement::Differs
            || self.pattern == Agreement::Same
            || (is_hidden && self.pattern != Agreement::Differs)
    }

    fn mechanism_allows(&self) -> bool {
        let is_providers = |id: &str| pattern(id).is_none_or(|pattern| pattern.blame == Blame::Provider);
        let is_same_message = [self.resource_type, self.attribute, self.kind] == [Agreement::Same; 3];
        let mechanism = self.issue.pattern.or(self.issue.pattern_guess);
        match self.pattern {
            Agreement::Same => true,
            // A fixed bug with the very same message is worth ruling out.
            Agreement::Differs => is_same_message && self.issue.fixed_in.is_some(),
            Agreement::Open if mechanism.is_some() && mechanism == self.query.pattern => true,
            // The fault is known to lie elsewhere than in this resource's provider.
            Agreement::Open if self.query.pattern.is_some_and(|id| !is_providers(id)) => false,
            // Once the value is traced to another resource, a bug of the one that only uses it is beside the point.
            Agreement::Open if self.query.pattern == Some(STALE_VALUE[0]) => {
                self.attribute == Agreement::Same && self.query.cause.is_none()
            }
            Agreement::Open => mechanism.is_none_or(is_providers) || is_same_message,
        }
    }

    fn ranked(&self) -> Option<((Strength, Doubt), IssueMatch)> {
        let (issue, query, strength) = (self.issue, self.query, self.strength()?);
        let (mut standing, version) =
            issue.standing(query.engine, provider_name(self.subject.provider), query.versions);
        if strength == Strength::OtherAttribute {
            standing = Standing::FixCoversOtherAttributes;
        }
        let is_by_user = strength == Strength::Related(Relation::UsedBy);
        let fits = [
            (MatchReason::Provider, issue.engine().is_none()),
            (MatchReason::ResourceType, self.resource_type == Agreement::Same && !self.is_sibling),
            (MatchReason::Attribute, self.attribute == Agreement::Same && !is_by_user),
            (MatchReason::Diagnostic, self.diagnostic == Agreement::Same),
            (MatchReason::Kind, self.kind == Agreement::Same),
            (MatchReason::Pattern, self.pattern == Agreement::Same),
            (MatchReason::UpstreamCause, self.upstream),
            (MatchReason::UsedBy, is_by_user),
            (MatchReason::SiblingType, self.is_sibling),
            (MatchReason::Unsure, strength == Strength::Related(Relation::Unsure)),
        ];
        let reasons: Vec<_> = fits.iter().filter(|(_, holds)| *holds).map(|(reason, _)| *reason).collect();
        let doubt = Doubt {
            conflicts: usize::from(standing.conflicts()) + usize::from(self.pattern == Agreement::Differs),
            left_open: fits.len() - reasons.len(),
            is_bare: issue.summary.is_none(),
            basis: issue.basis,
        };
        let found = IssueMatch {
            id: issue.id.into(),
            url: (*issue.urls.first()?).into(),
            fixed_in: issue.fix_for(version).cloned(),
            fixed_component: issue.provider.into(),
            reasons,
            standing,
            version_in_use: version.cloned(),
        };
        Some(((strength, doubt), found))
    }
}

fn is_about_whole_object(kind: Kind) -> bool {
    matches!(kind, Kind::ActionChanged | Kind::ObjectVanished | Kind::ObjectAppeared)
}

/// Whether one of the two lies within the other, or `listed` is the path's last attributes.
pub(super) fn is_attribute(listed: &str, path: &Path) -> bool {
    let from_start = listed.split('.').zip(path.names()).all(|(ours, theirs)| ours == theirs);
    // A map's key is the user's word, so it is not taken for an attribute of the same name.
    let mut attributes = path.iter().rev().filter(|step| matches!(step, Step::Attribute(_))).map(Step::name);
    path.names().next().is_some()
        && (from_start || listed.rsplit('.').all(|ours| attributes.next() == Some(Some(ours))))
}
