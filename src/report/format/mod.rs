//! The report format, member by member. It is released: read `docs/report-format.md` before you change anything here.

mod stored;
mod value;

use semver::Version;

pub use self::stored::{Members, Stored};
use self::stored::{ObjectWriter, Result, parsed, record, separate, unexpected, words, write_spelling};
use super::{Breach, ComparisonReport, Difference, OtherError, PlanReport, Report, ReportedError, Scope};
use crate::catalogue::{Blame, IssueMatch, MatchReason, Standing};
use crate::diff::{Aspect, Relation, Status, Warning};
use crate::explain::{Aftermath, Alternative, Basis, Cause, Confidence, Finding, Link, Phrase, Symptom, Term};
use crate::json::{self, Cursor};
use crate::model::{Action, Address, Change, Check, Component, Engine, Import, Kind, Path, PlanForm, Sides};
use crate::model::{Sighting, Value, Values, VersionSource, Versions};

record!(Report {
    format,
    plandiff,
    scope,
    engine,
    versions,
    findings,
    aftermath,
    diagnostics,
    other_errors,
    notes,
    plans,
    comparison,
});
record!(Sighting { component, version, source });
record!(Aftermath { applied, failed, not_started, destroyed, tainted, next_destroys, next_is_planned });
record!(ReportedError { diagnostic, address, path, kind });
record!(OtherError { summary, detail, address, place });
words!(Scope, Engine, VersionSource, Check, Kind);

record!(Finding {
    basis,
    confidence,
    address,
    pattern,
    cause,
    known_issues,
    verdict,
    blame,
    provider,
    symptoms,
    chain,
    evidence,
    alternatives,
});
record!(Cause { address, attribute });
record!(IssueMatch { id, url, fixed_in, fixed_component, reasons, standing, version_in_use });
record!(Symptom { diagnostic, address, path, kind, planned, actual, actual_is_prior: if_set, detail, side_effect });
record!(Link { address, path, note, inferred });
record!(Alternative { pattern, decided_by });
record!(Phrase { words, terms: if_set });
words!(Basis, Confidence, Blame, MatchReason, Standing);

record!(PlanReport { form, unchanged, left_out, resources, deferred, drift, outputs });
record!(Change {
    address, deposed, action as "actions", reason: if_set, replace_paths: if_set, moved_from: if_set, import: if_set,
    values,
} unsaved { provider });
record!(Import { id });
record!(Sides { before, after });
words!(PlanForm);

record!(ComparisonReport { relation, warnings, same, left_out, resources, outputs });
record!(Difference { address, deposed, status, applied, aspects, violations, surprises, a, b });
record!(Breach { path, kind, certain });
words!(Relation, Warning, Status, Aspect);

impl Stored for Version {
    fn store(&self, out: &mut String) {
        write_spelling(out, self);
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        parsed(cursor)
    }
}

impl Stored for Versions {
    fn store(&self, out: &mut String) {
        self.0.store(out);
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        Vec::load(cursor).map(Self)
    }
}

/// `"engine"`, or `{"provider": NAME}`.
impl Stored for Component {
    fn store(&self, out: &mut String) {
        let Self::Provider(name) = self else { return json::push_quoted(out, "engine") };
        let mut object = ObjectWriter::open(out);
        object.always("provider", name);
        object.close();
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        if cursor.peek()? == json::Token::Object {
            return Members::load(cursor)?.always("provider").map(Self::Provider);
        }
        if cursor.string()? == "engine" { Ok(Self::Engine) } else { Err(unexpected(cursor)) }
    }
}

impl Stored for Address {
    fn store(&self, out: &mut String) {
        json::push_quoted(out, self.as_str());
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        cursor.string().map(|text| Self::new(&text))
    }
}

/// As Terraform prints it, or null for the whole object.
impl Stored for Path {
    fn store(&self, out: &mut String) {
        (!self.is_empty()).then(|| self.to_string()).store(out);
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        Self::parse(&Option::<String>::load(cursor)?.unwrap_or_default()).ok_or_else(|| unexpected(cursor))
    }
}

/// As in plan JSON.
impl Stored for Action {
    fn store(&self, out: &mut String) {
        self.words().iter().map(|&word| word.to_owned()).collect::<Vec<_>>().store(out);
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        Vec::<String>::load(cursor).map(|words| Self::from_words(&words))
    }
}

impl Stored for Values {
    fn store(&self, out: &mut String) {
        self.peek().store(out);
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        Sides::load(cursor).map(|Sides { before, after }| Self::new(before, after))
    }
}

/// An object with one member, named for the kind of term. That of a value is `[PATH, VALUE]`.
impl Stored for Term {
    fn store(&self, out: &mut String) {
        let mut object = ObjectWriter::open(out);
        match self {
            Self::Address(address) => object.always("address", address),
            Self::Path(path) => object.always("path", path),
            Self::Name(text) => object.always("name", text),
            Self::Plain(text) => object.always("plain", text),
            Self::Value(path, value) => {
                let out = object.member("value");
                out.push('[');
                path.store(out);
                separate(out);
                value.store(out);
                out.push(']');
            }
        }
        object.close();
    }

    fn load(cursor: &mut Cursor<'_>) -> Result<Self> {
        let mut term = None;
        cursor.members(&mut |kind, cursor| {
            term = Some(match kind {
                "address" => Self::Address(Address::load(cursor)?),
                "path" => Self::Path(Path::load(cursor)?),
                "name" => Self::Name(String::load(cursor)?),
                "plain" => Self::Plain(String::load(cursor)?),
                "value" => match &mut cursor.list(|cursor| Ok((cursor.fork(), cursor.skip()?).0))?[..] {
                    [path, value] => Self::Value(Path::load(path)?, Value::load(value)?),
                    _ => return Err(unexpected(cursor)),
                },
                _ => return Err(unexpected(cursor)),
            });
            Ok(())
        })?;
        term.ok_or_else(|| unexpected(cursor))
    }
}
