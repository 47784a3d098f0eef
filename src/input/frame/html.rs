//! Output in the source of a web page or a mail.

use crate::json::occurrences;

/// Any other word in angle brackets may be what someone put for a name.
const TAGS: [&str; 9] = ["span", "pre", "code", "div", "p", "b", "i", "a", "font"];
const MAX_TAG: usize = 512;

/// The text without markup. `None` unless the engine's own words have markup, as that in a value proves nothing.
pub fn to_text(html: &str) -> Option<String> {
    let is_engines = |quote: &str| {
        occurrences(html, quote).any(|at| {
            ["cty.StringVal(", " resource "].iter().any(|words| html[..at].ends_with(words))
                || ["registry.", "provider["].iter().any(|words| html[at + quote.len()..].starts_with(words))
        })
    };
    let precedes_tag = |end: &str| {
        let near = |at: usize| &html[at..html.floor_char_boundary(at + MAX_TAG)];
        occurrences(html, end).any(|at| tag(near(at + end.len() - 1)).is_some())
    };
    let has_markup = ["&quot;", "&#34;"].into_iter().any(is_engines)
        || ["inconsistent final plan<", "result after apply<", " tracker.<"].into_iter().any(precedes_tag);
    has_markup.then(|| strip(html))
}

/// The text without entities and common tags.
pub fn strip(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = rest.find('<') {
        text.push_str(&rest[..at]);
        let (meant, len) = tag(&rest[at..rest.floor_char_boundary(at + MAX_TAG)]).unwrap_or(("<", 1));
        text.push_str(meant);
        rest = &rest[at + len..];
    }
    html_escape::decode_html_entities(&(text + rest)).into_owned()
}

/// What the tag at the start of `text` stands for, and its length.
fn tag(text: &str) -> Option<(&'static str, usize)> {
    let (inside, after) = text.strip_prefix('<')?.split_once('>')?;
    let name = inside.trim_matches('/').split(' ').next()?;
    let breaks_line = name == "br" && !after.starts_with(['\r', '\n']);
    (name == "br" || TAGS.contains(&name)).then(|| (if breaks_line { "\n" } else { "" }, inside.len() + 2))
}
