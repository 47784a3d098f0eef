//! Where a provider's bugs are reported.

use super::quoting::is_identifier;
use crate::catalogue;
use crate::model::provider_name;

const PUBLIC_REGISTRIES: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

/// A search of the tracker of the provider with this source address or short name. `words` are identifiers.
pub fn search_url(source: &str, words: &[&str]) -> Option<String> {
    // The two Google providers share one tracker.
    let name = Some(provider_name(source)).map(|name| if name == "google-beta" { "google" } else { name });
    let name = name.filter(|name| is_identifier(name))?;
    let namespace = match source.split('/').collect::<Vec<_>>()[..] {
        [_] => None,
        [namespace, _] => Some(namespace),
        [host, namespace, _] if PUBLIC_REGISTRIES.contains(&host) => Some(namespace),
        _ => return None,
    };
    let query = words.join("+");
    if let Some(project) = listed_repository(name, "https://gitlab.com/") {
        return Some(format!("{project}/-/issues?state=all&search={query}"));
    }
    let repository = match namespace {
        None | Some("-") => listed_repository(name, "https://github.com/")?.to_owned(),
        // The public registries take a provider only from a GitHub repository of this name.
        Some(owner) if is_account(owner) => {
            let owner = if owner == "opentofu" { "hashicorp" } else { owner };
            format!("https://github.com/{owner}/terraform-provider-{name}")
        }
        Some(_) => return None,
    };
    Some(format!("{repository}/issues?q={query}"))
}

fn is_account(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// The provider's own repository on `site`, if an entry of the catalogue links into it.
fn listed_repository(provider: &str, site: &str) -> Option<&'static str> {
    let repository = ["/terraform-provider-", provider, "/"].concat();
    let urls = catalogue::issues().iter().filter(|issue| issue.provider == provider).flat_map(|issue| &issue.urls);
    urls.filter(|url| url.starts_with(site)).find_map(|url| Some(&url[..url.find(&repository)? + repository.len() - 1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_provider_leads_to_its_repository() {
        for (source, repository) in [
            ("aws", "hashicorp/terraform-provider-aws"),
            ("registry.terraform.io/-/aws", "hashicorp/terraform-provider-aws"),
            ("registry.opentofu.org/opentofu/aws", "hashicorp/terraform-provider-aws"),
            ("registry.terraform.io/hashicorp/google-beta", "hashicorp/terraform-provider-google"),
            ("registry.terraform.io/acme/demo", "acme/terraform-provider-demo"),
        ] {
            let expected = format!("https://github.com/{repository}/issues?q=a_b+c");
            assert_eq!(search_url(source, &["a_b", "c"]), Some(expected));
        }
    }

    #[test]
    fn no_link_is_guessed() {
        for source in ["demo", "tf.example.com/acme/aws", "terraform.io/builtin/terraform", "a?b/demo", "acme/de mo"] {
            assert_eq!(search_url(source, &["a_b"]), None, "{source}");
        }
    }
}
