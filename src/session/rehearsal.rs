//! A made-up analysis. A browser compiles wasm only when it is first called, and optimises only what runs often; this
//! has it do both while the user is still looking for their files.

use std::sync::LazyLock;

use super::{Arrival, Session};
use crate::protocol::{DetailQuery, EntryId, Filter, InputId, ListQuery, Rehearsal, Section, Setup, Target};

const RESOURCES: usize = 240;
/// One resource in this many changes.
const CHANGING: usize = 6;

const VALUES: &str = r#"{"id":"i","password":"secret-value","policy":"{\"a\":[1]}","role":"old","version":1,
    "tags":{"Environment":"production","ManagedBy":"terraform","Name":"rehearsal"},"timeouts":null}"#;
/// One about an argument, and one that only the provider can have caused: they take different ways.
const ERRORS: &str = r#"Error: Provider produced inconsistent final plan

When expanding the plan for module.a.aws_lambda_function.r0 to include new values learned so far during apply, provider
"registry.terraform.io/hashicorp/aws" produced an invalid new value for .role: was cty.StringVal("a"), but now
cty.StringVal("b").

│ Error: Provider produced inconsistent final plan
│
│ When expanding the plan for module.a.aws_lambda_function.r6 to include new values learned so far during apply, provider
│ "registry.terraform.io/hashicorp/aws" produced an invalid new value for .id: was cty.StringVal("a"), but now
│ cty.StringVal("b").
"#;

/// Two plans and their errors take the way of a real analysis, up to the first rows.
pub fn rehearse() -> Option<Rehearsal> {
    static INPUTS: LazyLock<[String; 3]> = LazyLock::new(|| [plan("a"), plan("b"), ERRORS.into()]);
    let (mut session, inputs, section) = (Session::new(), [0, 1, 2].map(InputId), Section::Comparison);
    for (id, text) in inputs.iter().zip(&*INPUTS) {
        let mut arrival = Arrival::filtered(text.len());
        arrival.append(text.as_bytes());
        session.receive(*id, arrival);
    }
    let summary = session.analyse(&Setup { inputs: inputs.into(), ..Setup::default() });
    let responder = session.into_responder()?;
    let listing = responder.list(&ListQuery { section, filter: Filter::default(), start: 0, count: 3, locate: None });
    let detail = responder.detail(&DetailQuery::new(Target::Entry(EntryId { section, index: 0 }, None), 10))?;
    Some(Rehearsal { summary, listing, detail })
}

fn plan(role: &str) -> String {
    const MASK: &str = r#"{"password":true}"#;
    let [mut changes, mut state, mut blocks] = [const { Vec::new() }; 3];
    for index in 0..RESOURCES {
        let name = format!("aws_lambda_function.r{index}");
        let (action, role, unknown) =
            if index % CHANGING == 0 { ("update", role, r#"{"arn":true}"#) } else { ("no-op", "old", "{}") };
        let after = VALUES.replace("old", role);
        changes.push(format!(
            r#"{{"address":"module.a.{name}","provider_name":"aws","change":{{"actions":["{action}"],"before":{VALUES},
            "after":{after},"after_unknown":{unknown},"before_sensitive":{MASK},"after_sensitive":{MASK}}}}}"#
        ));
        state.push(format!(r#"{{"address":"module.a.{name}","values":{VALUES},"sensitive_values":{MASK}}}"#));
        blocks.push(format!(r#"{{"address":"{name}","expressions":{{"role":{{"references":["{name}0.id"]}}}}}}"#));
    }
    let [changes, state, blocks] = [changes, state, blocks].map(|list| list.join(","));
    format!(
        r#"{{"format_version":"1.2","terraform_version":"1.9.0","planned_values":[{state}],"resource_changes":[{changes}],
        "prior_state":{{"values":{{"root_module":{{"resources":[{state}]}}}}}},
        "configuration":{{"root_module":{{"module_calls":{{"a":{{"module":{{"resources":[{blocks}]}}}}}}}}}}}}"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Basis;

    #[test]
    fn it_takes_the_way_of_a_real_failure() {
        let Rehearsal { summary, listing, detail } = rehearse().unwrap();
        assert_eq!(summary.findings[0].basis, Basis::Reported);
        let reported = summary.findings.iter().filter(|card| card.basis == Basis::Reported);
        assert_eq!(reported.clone().count(), 2);
        assert!(reported.clone().any(|card| card.upstream.is_some()));
        assert_eq!(listing.total, RESOURCES / CHANGING);
        assert!(detail.rows.iter().any(|row| row.label == "role"));
    }
}
