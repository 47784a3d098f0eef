//! What names an object, by the catalogue's facts on its provider.

use crate::catalogue::resources::identity;
use crate::model::{Change, Value};
use crate::why::infer::HANDLES;
use crate::why::likeness::text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Name<'a> {
    /// With dots: `metadata.name`.
    pub attribute: &'static str,
    pub text: &'a str,
}

/// The text at a dotted path. Of a list of blocks, the first is taken.
fn text_at<'a>(object: &'a Value, dotted: &str) -> Option<&'a str> {
    let member = |value: &'a Value, name| value.as_list().and_then(<[_]>::first).unwrap_or(value).get(name);
    text(dotted.split('.').try_fold(object, member)?)
}

/// The catalogue goes by the start of the type, which `google-beta` shares with `google`.
#[derive(Clone, Copy)]
pub struct Naming<'a>(&'a str);

impl<'a> Naming<'a> {
    pub fn of(change: &'a Change) -> Self {
        Self(change.address.implied_provider())
    }

    pub fn name(self, object: &Value) -> Option<Name<'_>> {
        let mut attributes = identity(self.0, |it| &it.names).chain(identity(self.0, |it| &it.lent_names));
        attributes.find_map(|attribute| Some(Name { attribute, text: text_at(object, attribute)? }))
    }

    pub fn is_label(self, attribute: &str) -> bool {
        identity(self.0, |it| &it.labels).any(|label| label == attribute)
    }

    pub fn scopes(self) -> impl Iterator<Item = &'static str> {
        identity(self.0, |it| &it.scopes)
    }

    /// The texts of an existing object that say where it is.
    pub fn whereabouts(self, object: &Value) -> Vec<&str> {
        self.scopes().chain(HANDLES).filter_map(|attribute| text_at(object, attribute)).collect()
    }

    /// Whether a create has the name that is the old object's id, in the same place. The two cannot both exist.
    pub fn shares_id(self, old: &Value, new: &Value) -> bool {
        let Some(name) = self.name(new).filter(|name| Some(*name) == self.name(old)) else { return false };
        let is_elsewhere = self.scopes().any(|scope| {
            let is_unknown = new.get(scope).is_some_and(|it| it.has_unknown() || it.hides_some());
            text_at(new, scope).is_some_and(|place| !is_unknown && text_at(old, scope) != Some(place))
        });
        let mut ids = HANDLES.into_iter().filter_map(|handle| text_at(old, handle));
        // What is attached to an object has no other id than the name that it borrows.
        let is_lent = identity(self.0, |it| &it.lent_names).any(|lent| lent == name.attribute);
        !is_elsewhere
            && ids.any(|id| {
                let prefix = id.strip_suffix(name.text).filter(|prefix| !is_lent || !prefix.is_empty());
                prefix.is_some_and(|prefix| identity(self.0, |it| &it.id_prefixes).any(|form| has_form(prefix, form)))
            })
    }
}

fn has_form(prefix: &str, form: &str) -> bool {
    let [parts, wanted]: [Vec<_>; 2] = [prefix, form].map(|text| text.split_inclusive([':', '/']).collect());
    let fits =
        |(part, wanted): (&&str, &&str)| wanted.strip_prefix('*').map_or(part == wanted, |end| part.ends_with(end));
    parts.len() == wanted.len() && parts.iter().zip(&wanted).all(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_an_id_only_in_the_forms_of_its_provider() {
        let shares_id = |provider, old: &str, new: &str| {
            Naming(provider).shares_id(&Value::from_json(old).unwrap(), &Value::from_json(new).unwrap())
        };
        let named = r#"{"name": "a/b"}"#;
        assert!(shares_id("aws", r#"{"name": "a/b", "arn": "arn:aws:x:r:1:thing/a/b"}"#, named));
        assert!(!shares_id("aws", r#"{"name": "a/b", "arn": "arn:aws:x:r:1:thing/parent/a/b"}"#, named));
        assert!(!shares_id("aws", r#"{"bucket": "b", "id": "b"}"#, r#"{"bucket": "b"}"#));
        assert!(shares_id("aws", r#"{"bucket": "b", "arn": "arn:aws:s3:::b"}"#, r#"{"bucket": "b"}"#));
        let old = r#"{"id": "web/a", "metadata": [{"name": "a", "namespace": "web"}]}"#;
        assert!(shares_id("kubernetes", old, r#"{"metadata": [{"name": "a", "namespace": "web"}]}"#));
        assert!(!shares_id("kubernetes", old, r#"{"metadata": [{"name": "a", "namespace": "api"}]}"#));
    }
}
